//! Direct writes to the linear frame buffer, which go to all of a pixel's samples.
//!
//! The exception is a pixel that the guest has just read, and writes back unchanged. It keeps its
//! detail. Without the read it does not, or a solid panel would keep specks wherever it happens to
//! match what was beneath.

use std::ops::Range;

use crate::chip::{Chip, Color, FrameRam, LfbByte, Place};
use crate::regs::FbzMode;
use crate::render::Renderer;
use crate::render::memory::MAX_ROWS;
use crate::statistics::Drain;

/// For each row of each buffer, the columns that were read since the last swap or fill.
#[derive(Default)]
pub(in crate::render) struct Reads(Vec<Range<u16>>);

impl Reads {
    /// The guest reads the pixel at `place` and the next. The LFB has no place beyond 1023.
    pub fn add(&mut self, place: Place) {
        self.0.resize(3 * MAX_ROWS as usize, 0..0);
        let (read, x) = (&mut self.0[Self::index(place)], place.x as u16);
        let start = if Range::is_empty(read) { x } else { read.start.min(x) };
        *read = start..read.end.max(x + 2);
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    fn has(&self, place: Place) -> bool {
        self.0.get(Self::index(place)).is_some_and(|read| read.contains(&(place.x as u16)))
    }

    fn index(Place { buffer, row, .. }: Place) -> usize {
        usize::from(buffer) * MAX_ROWS as usize + row as usize
    }
}

impl Renderer {
    /// Stores a pixel's word: that of `color`, or else an aux word.
    #[inline(always)]
    pub fn store_pixel(&mut self, chip: &Chip, place: Place, word: u16, color: Option<Color>) {
        if self.enhancement.is_some() {
            self.store_samples(chip, place, word, color);
        }
        self.store(chip.layout(), place, [word]);
    }

    #[inline(never)]
    pub(in crate::render) fn store_byte_with_samples(
        &mut self,
        chip: &Chip,
        place: Place,
        byte: LfbByte,
    ) {
        self.finish(Drain::LfbRead);
        let word = byte.in_word(self.memory.load(chip.layout().word(place)));
        self.store_samples_at_once(chip, place, word, Some(Color::from_rgb565(word.into())));
        self.store(chip.layout(), place, [word]);
    }

    #[inline(never)]
    fn store_samples(&mut self, chip: &Chip, place: Place, word: u16, color: Option<Color>) {
        self.follow_layout(chip);
        if self.only_reference
            || !self.memory.grid.holds(chip.layout(), place)
            || self.enhanced.reads.has(place)
        {
            return self.store_samples_at_once(chip, place, word, color);
        }
        self.touch_samples(1 << place.buffer);
        let band = place.row as usize >> self.memory.band_shift;
        self.queue.open.spread(place, self.sample_value(word, color), band);
    }

    fn store_samples_at_once(
        &mut self,
        chip: &Chip,
        place: Place,
        word: u16,
        color: Option<Color>,
    ) {
        self.follow_layout(chip);
        if !self.memory.grid.holds(chip.layout(), place) {
            // The card's own store copies it to wherever it lands.
            return self.touch_samples(!0);
        }
        self.finish(Drain::LfbRead);
        // Dither can change a word on its way back.
        let undithered = color.map_or(word, |color| color.reduce(FbzMode::empty(), 0, 0));
        let [old] = *self.memory.pixels(place);
        if !(self.enhanced.reads.has(place) && (old == word || old == undithered)) {
            self.touch_samples(1 << place.buffer);
            let value = self.sample_value(word, color);
            self.memory.samples(place.row).into_iter().for_each(|it| it.spread(place, &[value]));
        }
    }

    fn sample_value(&self, word: u16, color: Option<Color>) -> u32 {
        let true_color = self.enhancement.is_some_and(|it| it.true_color);
        color.filter(|_| true_color).map_or(word.into(), u32::from)
    }
}
