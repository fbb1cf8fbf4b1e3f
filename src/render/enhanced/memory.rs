//! The samples in the frame buffer memory's bands.

use std::ops::Range;

use crate::chip::{Color, FrameRam, Place};
use crate::enhancement::{Enhancement, Samples};
use crate::reference::SAMPLE_LAYOUT;
use crate::render::memory::FrameMemory;

impl FrameMemory {
    /// Gives each band new samples, which are copies of its pixels.
    pub(super) fn copy_to_samples(&mut self, enhancement: Enhancement, triple_buffered: bool) {
        let (rows, mut line) = (self.grid.rows, [0; 1024]);
        let line = &mut line[..self.grid.layout.pitch as usize];
        for band in &mut self.bands[..(rows[0] as usize).div_ceil(1 << self.band_shift)] {
            let color_buffers = 2 + u8::from(triple_buffered && band.rows.start < rows[2]);
            let mut samples = Samples::new(band, enhancement, color_buffers);
            for (buffer, rows) in (0..).zip(rows) {
                for row in band.rows.start..band.rows.end.min(rows) {
                    band.read_row(buffer, 0, row, line);
                    if line.iter().any(|&word| word != 0) {
                        samples.copy(Place { buffer, x: 0, row }, line);
                    }
                }
            }
            if !samples.band.marks.is_empty() {
                band.keep_marks();
            }
            band.samples = Some(Box::new(samples));
        }
    }

    /// Makes the aux buffer's samples read as all ones where it lies beyond the memory.
    pub(super) fn pad_aux_samples(&mut self) {
        let ([rows, _, aux_rows], pitch) = (self.grid.rows, self.grid.layout.pitch as usize);
        for row in aux_rows..rows {
            self.samples(row)
                .into_iter()
                .for_each(|it| it.copy(Place { buffer: 2, x: 0, row }, &[!0; 1024][..pitch]));
        }
    }

    /// Mends some of the card's tiles whose first row is `top`.
    pub(super) fn mend_tiles(&mut self, buffer: u8, tiles: Range<usize>, top: i32) {
        let (before, rest) = self.bands.split_at_mut(top as usize >> self.band_shift);
        let [band, after @ ..] = rest else { return };
        if !band.marks.is_empty() {
            let above = before.last().map(|it| it.marks_of(buffer, band.rows.start - 1));
            let below = after.first().filter(|it| !it.marks.is_empty());
            let below = below.map(|it| it.marks_of(buffer, band.rows.end));
            band.mend_tiles(buffer, tiles, top, [above, below].map(Option::unwrap_or_default));
        }
    }

    /// Those of the band that holds the card's row `row`.
    pub(in crate::render) fn samples(&mut self, row: i32) -> Option<&mut Samples> {
        self.bands[row as usize >> self.band_shift].samples.as_deref_mut()
    }
}

/// The samples by their addresses in [`SAMPLE_LAYOUT`]. Like the card's memory, it does not wrap.
pub(super) struct SampleRam<'a> {
    pub memory: &'a mut FrameMemory,
    pub scale: i32,
}

impl SampleRam<'_> {
    /// The sample at `word`, and the card's row that it is in.
    fn locate(&self, word: i32) -> Option<(Place, i32)> {
        let (pitch, buffer_words) = (SAMPLE_LAYOUT.pitch as i32, SAMPLE_LAYOUT.buffer_words as i32);
        let (buffer, row) = ((word / buffer_words) as u8, word % buffer_words / pitch);
        let exists = row / self.scale < self.memory.grid.rows[usize::from(buffer)];
        exists.then_some((Place { buffer, x: word % pitch, row }, row / self.scale))
    }

    fn get(&self, word: i32) -> Option<(&Samples, Place)> {
        let (place, row) = self.locate(word)?;
        Some((self.memory.bands[row as usize >> self.memory.band_shift].samples.as_ref()?, place))
    }

    fn get_mut(&mut self, word: i32) -> Option<(&mut Samples, Place)> {
        let (place, row) = self.locate(word)?;
        Some((self.memory.samples(row)?, place))
    }
}

impl FrameRam for SampleRam<'_> {
    fn words(&self) -> usize {
        3 * SAMPLE_LAYOUT.buffer_words as usize
    }

    fn load(&self, word: i32) -> u16 {
        self.get(word).map_or(0xFFFF, |(it, at)| it.band.word(at.buffer, at.x as usize, at.row))
    }

    fn store(&mut self, word: i32, value: u16) {
        if let Some((samples, Place { buffer, x, row })) = self.get_mut(word) {
            *samples.band.words(buffer, x as usize, row) = [value];
        }
    }

    fn mark_drawn(&mut self, place: Place) {
        if let Some((samples, place)) = self.get_mut(SAMPLE_LAYOUT.word(place)) {
            samples.band.mark_drawn(place);
        }
    }

    fn true_color(&self, word: i32) -> Option<Color> {
        self.get(word).and_then(|(samples, place)| samples.true_color(place))
    }

    fn store_true_color(&mut self, word: i32, color: Color) -> bool {
        self.get_mut(word).is_some_and(|(samples, place)| samples.store_true_color(place, color))
    }
}
