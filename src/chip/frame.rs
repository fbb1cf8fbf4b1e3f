//! Where pixels lie in frame buffer memory.

use super::Color;

/// How the driver has laid the buffers out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct FrameLayout {
    /// Words from one row to the next.
    pub pitch: u32,
    /// Words from one buffer to the next.
    pub buffer_words: u32,
}

/// A pixel of a buffer. Nothing keeps `x` within its row or `row` within its buffer.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Place {
    pub buffer: u8,
    pub x: i32,
    pub row: i32,
}

impl FrameLayout {
    /// The index of the pixel's word, which may lie outside the memory.
    #[inline]
    pub fn word(self, place: Place) -> i32 {
        i32::from(place.buffer) * self.buffer_words as i32 + place.row * self.pitch as i32 + place.x
    }
}

/// Frame buffer memory by the word. It does not wrap: outside it, writes vanish and reads give all
/// ones, which is how drivers find its size.
pub(crate) trait FrameRam {
    fn words(&self) -> usize;
    fn load(&self, word: i32) -> u16;
    fn store(&mut self, word: i32, value: u16);

    /// Stores the word of the pixel at `place`, for memory that cares whether that is its own.
    #[inline]
    fn store_pixel(&mut self, _place: Place, word: i32, value: u16) {
        self.store(word, value);
    }

    /// Hears that this pixel's colour owes nothing to the one that was there.
    #[inline]
    fn mark_drawn(&mut self, _place: Place) {}

    /// The colour at a word, in memory that keeps 8 bits a channel.
    #[inline]
    fn true_color(&self, _word: i32) -> Option<Color> {
        None
    }

    /// Says whether this is such memory, and so has taken the colour.
    #[inline]
    fn store_true_color(&mut self, _word: i32, _color: Color) -> bool {
        false
    }
}

impl FrameRam for [u16] {
    fn words(&self) -> usize {
        self.len()
    }

    #[inline]
    fn load(&self, word: i32) -> u16 {
        self.get(word as usize).copied().unwrap_or(0xFFFF)
    }

    #[inline]
    fn store(&mut self, word: i32, value: u16) {
        if let Some(stored) = self.get_mut(word as usize) {
            *stored = value;
        }
    }
}
