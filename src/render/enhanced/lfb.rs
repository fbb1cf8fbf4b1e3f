//! The linear frame buffer and the samples. A direct write goes to all of a pixel's samples, and
//! may later turn out to have [put back](crate::enhancement::Readback) what was read.

use std::array::from_fn;

use super::room::has_room;
use super::shape_of;
use crate::chip::{Chip, Color, FrameLayout, FrameRam, LfbByte, Place};
use crate::enhancement::TileAt;
use crate::regs::FbzMode;
use crate::render::Renderer;
use crate::render::memory::Grid;
use crate::statistics::Drain;

/// Stores that follow a read this closely are taken to alternate with reads.
const PROMPT_STORES: u8 = 8;

impl Renderer {
    /// Stores a pixel's word: that of `color`, or else an aux word.
    #[inline(always)]
    pub fn store_pixel(&mut self, chip: &Chip, place: Place, word: u16, color: Option<Color>) {
        if self.enhancement.is_some() {
            self.store_samples(chip, place, [(word, color)]);
        }
        self.store(chip.layout(), place, [word]);
    }

    /// The same for neighbouring `colors`, which dither has made `words`. They lie at a multiple of
    /// their number.
    #[inline(always)]
    pub fn store_rgb565<const N: usize>(
        &mut self,
        chip: &Chip,
        place: Place,
        colors: [u16; N],
        words: [u16; N],
    ) {
        if self.enhancement.is_some() {
            self.store_samples::<N>(
                chip,
                place,
                from_fn(|i| (words[i], Some(Color::from_rgb565(colors[i].into())))),
            );
        }
        self.store(chip.layout(), place, words);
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
        self.enhanced.prompt_stores = 1;
        self.store_pixel(chip, place, word, Some(Color::from_rgb565(word.into())));
    }

    #[inline(never)]
    fn store_samples<const N: usize>(
        &mut self,
        chip: &Chip,
        place: Place,
        pixels: [(u16, Option<Color>); N],
    ) {
        if self.enhanced.shape != shape_of(chip) || self.memory.grid.layout != chip.layout() {
            self.follow_layout(chip);
        }
        let (Some(enhancement), true) =
            (self.sampling(), self.memory.grid.holds(chip.layout(), place))
        else {
            // The card's own store copies it to wherever it lands.
            return self.touch_samples(!0);
        };
        if pixels[0].1.is_some() {
            self.begin_frame(chip, place.buffer);
        }
        self.touch_samples(1 << place.buffer);
        self.prepared = None;
        let at = |i: usize| Place { x: place.x + i as i32, ..place };
        let values: [u32; N] = from_fn(|i| {
            let (word, color) = pixels[i];
            // Dither can change a word on its way back.
            let undithered = color.map_or(word, |color| color.reduce(FbzMode::empty(), 0, 0));
            self.enhanced.readback.write(at(i), undithered);
            color.filter(|_| enhancement.true_color).map_or(word.into(), u32::from)
        });

        if self.enhanced.prompt_stores > 0 && self.queue.is_idle() {
            self.enhanced.prompt_stores -= 1;
            let band = self.memory.band(place.row);
            (0..N).for_each(|i| band.mark_drawn(at(i)));
            band.samples().spread(place, &values);
        } else {
            self.queue.open.spread(place, values, place.row as usize >> self.memory.band_shift);
        }
    }

    /// The guest reads the pair at `place`. Nothing is queued.
    #[inline(never)]
    pub(in crate::render) fn keep_samples(&mut self, layout: FrameLayout, place: Place) {
        let grid = Grid { layout, rows: self.enhanced.rows };
        if self.enhanced.shape.is_none_or(|(own, _)| !grid.holds(own, place)) {
            return;
        }
        // Saving a state takes the pixels out of the bands.
        if self.memory.grid.layout != layout {
            self.memory.partition(layout);
        }
        if self.enhanced.readback.is_due_before(place) {
            self.put_back();
        }
        (self.prepared, self.enhanced.prompt_stores) = (None, PROMPT_STORES);
        let (buffer, is_color, memory) =
            (place.buffer, self.is_color(place.buffer), &mut self.memory);
        self.enhanced.readback.read(place, is_color, |tile @ [x, y]: TileAt, is_milestone| {
            if is_milestone && !has_room(0) {
                return None;
            }
            if is_color {
                memory.mend_tiles(buffer, x.into()..usize::from(x) + 1, 4 * i32::from(y));
            }
            let band = memory.band(place.row);
            Some((*band.tile(place), band.samples().keep(buffer, tile)))
        });
    }

    /// Gives their old samples to the pixels that the guest has put back.
    pub(super) fn put_back(&mut self) {
        let (mut readback, triple_buffered) =
            (std::mem::take(&mut self.enhanced.readback), self.is_color(2));
        readback.settle(triple_buffered, |kept| {
            self.finish(Drain::LfbRead);
            self.touch_samples(1 << kept.buffer);
            self.memory.band(4 * i32::from(kept.tile[1])).samples().restore(kept);
        });
        self.enhanced.readback = readback;
    }
}
