//! Direct access to the frame buffer: for the LFB, scan-out, saved states and testbenches.

use std::ops::Range;

use super::{Enhanced, Renderer};
use crate::chip::{Chip, FrameLayout, FrameRam, LfbByte, Place};
use crate::statistics::Drain;

impl Renderer {
    /// Stores neighbouring words from `place` on, which lies at a multiple of their number.
    #[inline(always)]
    pub fn store<const N: usize>(&mut self, layout: FrameLayout, place: Place, words: [u16; N]) {
        if !self.memory.grid.holds(layout, place) {
            return self.store_anywhere(layout, place, &words);
        }
        self.touched |= 1 << place.buffer;
        if self.queue.is_idle() {
            *self.memory.pixels(place) = words;
        } else {
            self.queue.open.store(place, words, place.row as usize >> self.memory.band_shift);
            self.submit_if_full();
        }
    }

    #[inline(never)]
    fn store_anywhere(&mut self, layout: FrameLayout, place: Place, words: &[u16]) {
        self.finish(Drain::Overhang);
        self.touched = !0;
        for (x, &value) in (place.x..).zip(words) {
            let place = Place { x, ..place };
            self.memory.store_pixel(place, layout.word(place), value);
        }
    }

    /// Replaces one byte of the word at `place`.
    pub fn store_byte(&mut self, chip: &Chip, place: Place, byte: LfbByte) {
        let layout = chip.layout();
        if self.is_enhanced() {
            return self.store_byte_with_samples(chip, place, byte);
        }
        if self.memory.grid.holds(layout, place) && !self.queue.is_idle() {
            self.touched |= 1 << place.buffer;
            self.queue.open.store_byte(place, byte, place.row as usize >> self.memory.band_shift);
            return self.submit_if_full();
        }
        self.finish(Drain::Overhang);
        let word = byte.in_word(self.memory.load(layout.word(place)));
        self.store(layout, place, [word]);
    }

    #[inline]
    pub fn count_direct_pixels(&mut self, pixels: u32) {
        self.counters.pixels_out += pixels;
    }

    /// The word at `place` and the next. The first read waits for the queue, and later ones go
    /// straight to the memory until more is queued.
    #[inline(always)]
    pub fn load_pair(&mut self, layout: FrameLayout, place: Place) -> [u16; 2] {
        self.finish(Drain::LfbRead);
        if self.is_enhanced() {
            self.keep_samples(layout, place);
        }
        if place.x % 2 == 0 && self.memory.grid.holds(layout, place) {
            *self.memory.pixels(place)
        } else {
            self.load_pair_anywhere(layout.word(place))
        }
    }

    #[inline(never)]
    fn load_pair_anywhere(&self, word: i32) -> [u16; 2] {
        [self.memory.load(word), self.memory.load(word + 1)]
    }

    /// Copies the first `width` words of each of `rows` into `out`.
    pub fn read_rows(
        &mut self,
        layout: FrameLayout,
        buffer: u8,
        rows: Range<u32>,
        width: usize,
        out: &mut [u16],
    ) {
        let rows = rows.start as i32..rows.end as i32;
        if width == 0 || rows.is_empty() {
            return;
        }
        if self.memory.grid.holds(layout, Place { buffer, x: width as i32 - 1, row: rows.end - 1 })
        {
            let bands = self.memory.bands_of(&rows);
            return self.queue.read(&mut self.memory.bands, buffer, bands, |band| {
                for row in band.rows.start.max(rows.start)..band.rows.end.min(rows.end) {
                    band.read_row(
                        buffer,
                        0,
                        row,
                        &mut out[(row - rows.start) as usize * width..][..width],
                    );
                }
            });
        }
        self.finish(Drain::Overhang);
        for (row, line) in rows.zip(out.chunks_mut(width)) {
            self.memory.read(layout.word(Place { buffer, x: 0, row }), line);
        }
    }

    /// Whether a picture of `size` from `buffer` may have changed since this was last asked.
    pub fn take_touched(
        &mut self,
        layout: FrameLayout,
        buffer: u8,
        [width, height]: [u32; 2],
    ) -> bool {
        let overflows = width > layout.pitch || height * layout.pitch > layout.buffer_words;
        std::mem::take(&mut self.touched) & if overflows { !0 } else { 1 << buffer } != 0
    }

    /// Copies the words from address `first` on.
    pub fn read_words(&mut self, first: i32, out: &mut [u16]) {
        self.finish(Drain::Host);
        self.memory.read(first, out);
    }

    /// Stores words from address `first` on. Any samples start again, as copies of the pixels.
    pub fn write_words(&mut self, first: i32, words: impl Iterator<Item = u16>) {
        self.finish(Drain::Host);
        (first..).zip(words).for_each(|(address, word)| self.memory.store(address, word));
        (self.enhanced, self.prepared, self.touched) = (Enhanced::default(), None, !0);
    }

    /// All of the memory, in the order of its addresses.
    pub fn contents(&mut self) -> &mut [u16] {
        self.finish(Drain::Host);
        self.prepared = None;
        self.memory.join()
    }
}
