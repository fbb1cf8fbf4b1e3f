//! Frame buffer memory, part of which is partitioned into bands.
//!
//! The chip's memory is one array of words. The vector renderer wants rows that threads can own,
//! stored tile by tile. So the whole rows of the current layout move into [`Band`]s, and the array
//! keeps the rest. Every word still has its address.

use std::ops::Range;

use crate::chip::{FrameLayout, FrameRam, Place};
use crate::pipeline::Band;

/// No coordinate reaches a row beyond, except by running off its buffer.
pub(super) const MAX_ROWS: i32 = 1024;
pub(super) const LEAST_BAND_ROWS: u32 = 8;
pub(super) const MAX_BANDS: usize = MAX_ROWS as usize / LEAST_BAND_ROWS as usize;

/// Which words are in the bands.
#[derive(Clone, Copy, Default)]
pub(super) struct Grid {
    pub layout: FrameLayout,
    /// How many rows of each buffer.
    pub rows: [i32; 3],
}

impl Grid {
    /// Whether the pixel, under `layout`, is in a band as itself.
    #[inline(always)]
    pub fn holds(&self, layout: FrameLayout, Place { buffer, x, row }: Place) -> bool {
        layout == self.layout
            && (x as u32) < layout.pitch
            && (row as u32) < self.rows[usize::from(buffer)] as u32
    }

    /// Where a word is in the bands, if it is.
    #[inline]
    fn place(&self, word: i32) -> Option<Place> {
        let FrameLayout { pitch, buffer_words } = self.layout;
        let buffer = (word as u32).checked_div(buffer_words).filter(|&buffer| buffer < 3)?;
        let within = word as u32 - buffer * buffer_words;
        let place = Place {
            buffer: buffer as u8,
            x: within.checked_rem(pitch)? as i32,
            row: (within / pitch) as i32,
        };
        self.holds(self.layout, place).then_some(place)
    }
}

pub(super) struct FrameMemory {
    words: Box<[u16]>,
    pub grid: Grid,
    /// They are empty while the threads have them.
    pub bands: Box<[Band]>,
    /// log₂ of the rows in a band.
    pub band_shift: u32,
}

impl FrameMemory {
    pub fn new(bytes: usize, band_rows: u32) -> Self {
        let bands = (0..MAX_ROWS as u32 / band_rows).map(|_| Band::default()).collect();
        Self {
            words: vec![0; bytes / 2].into(),
            grid: Grid::default(),
            bands,
            band_shift: band_rows.ilog2(),
        }
    }

    /// Moves the whole rows of `layout` into the bands.
    pub fn partition(&mut self, layout: FrameLayout) {
        self.join();
        let FrameLayout { pitch, buffer_words } = layout;
        let rows = [0, 1, 2].map(|buffer| {
            let words =
                (self.words.len() as u32).saturating_sub(buffer * buffer_words).min(buffer_words);
            (words.checked_div(pitch).unwrap_or(0) as i32).min(MAX_ROWS)
        });
        self.grid = Grid { layout, rows };
        let band_rows = 1 << self.band_shift;
        for (top, band) in (0..rows[0]).step_by(band_rows as usize).zip(&mut self.bands) {
            band.reshape(top..top + band_rows, pitch as usize);
        }
        self.for_each_row(|band, buffer, row, words| band.write_row(buffer, 0, row, words));
    }

    /// Moves everything back into the array.
    pub fn join(&mut self) -> &mut [u16] {
        self.for_each_row(|band, buffer, row, words| band.read_row(buffer, 0, row, words));
        self.grid = Grid::default();
        &mut self.words
    }

    fn for_each_row(&mut self, copy: impl Fn(&mut Band, u8, i32, &mut [u16])) {
        let Grid { layout, rows } = self.grid;
        for (buffer, rows) in (0..).zip(rows) {
            for row in 0..rows {
                let words = &mut self.words[layout.word(Place { buffer, x: 0, row }) as usize..];
                copy(
                    &mut self.bands[row as usize >> self.band_shift],
                    buffer,
                    row,
                    &mut words[..layout.pitch as usize],
                );
            }
        }
    }

    /// The bands that hold `rows`.
    #[inline]
    pub fn bands_of(&self, rows: &Range<i32>) -> Range<usize> {
        rows.start as usize >> self.band_shift..((rows.end - 1) as usize >> self.band_shift) + 1
    }

    /// The words from a pixel that the grid [holds](Grid::holds), within its tile.
    #[inline(always)]
    pub fn pixels<const N: usize>(&mut self, Place { buffer, x, row }: Place) -> &mut [u16; N] {
        self.bands[row as usize >> self.band_shift].words(buffer, x as usize, row)
    }

    /// Parts `count` words from address `first` on into stretches. Gives where each is, and which
    /// of those words it has.
    pub fn stretches(
        &self,
        first: i32,
        count: usize,
    ) -> impl Iterator<Item = (Home, Range<usize>)> + use<> {
        let (grid, size, mut done) = (self.grid, self.words.len() as i32, 0);
        let FrameLayout { pitch, buffer_words } = grid.layout;
        std::iter::from_fn(move || {
            let word = first + done as i32;
            let (home, end) = match grid.place(word) {
                Some(place) => (Home::Band(place), word - place.x + pitch as i32),
                None if word < 0 => (Home::Nowhere, 0),
                None if word >= size => (Home::Nowhere, i32::MAX),
                None => {
                    let starts = (1..3).map(|buffer| buffer * buffer_words as i32);
                    (
                        Home::Array(word as usize),
                        starts.filter(|&start| start > word).fold(size, i32::min),
                    )
                }
            };
            let part = done..count.min(done + (end - word) as usize);
            done = part.end;
            (!part.is_empty()).then_some((home, part))
        })
    }

    /// Whether any of `count` words from address `first` on exists.
    pub fn has_any(&self, first: i32, count: usize) -> bool {
        first < self.words.len() as i32 && first + count as i32 > 0
    }

    /// Copies the words from address `first` on.
    pub fn read(&mut self, first: i32, out: &mut [u16]) {
        for (home, part) in self.stretches(first, out.len()) {
            let out = &mut out[part];
            match home {
                Home::Band(Place { buffer, x, row }) => {
                    self.band(row).read_row(buffer, x as usize, row, out)
                }
                Home::Array(word) => out.copy_from_slice(&self.words[word..][..out.len()]),
                Home::Nowhere => out.fill(0xFFFF),
            }
        }
    }

    /// [Stores](FrameRam::store_pixel) the pixels from `place` on. The grid has the chip's layout.
    pub fn write(&mut self, place: Place, words: &[u16]) {
        let (layout, first) = (self.grid.layout, self.grid.layout.word(place));
        for (home, part) in self.stretches(first, words.len()) {
            let (own, words) = (Place { x: place.x + part.start as i32, ..place }, &words[part]);
            match home {
                Home::Band(at)
                    if self.samples(at.row).is_some() && !self.grid.holds(layout, own) =>
                {
                    self.write_strays(at, words)
                }
                Home::Band(Place { buffer, x, row }) => {
                    self.band(row).write_row(buffer, x as usize, row, words)
                }
                Home::Array(word) => self.array(word, words.len()).copy_from_slice(words),
                Home::Nowhere => {}
            }
        }
    }

    /// Stores pixels that have left their row or buffer, and landed from `at` on.
    fn write_strays(&mut self, at: Place, words: &[u16]) {
        let (band, mut old) = (self.band(at.row), [0; 1024]);
        let old = &mut old[..words.len()];
        band.read_row(at.buffer, at.x as usize, at.row, old);
        band.write_row(at.buffer, at.x as usize, at.row, words);
        let mut end = 0;
        while let Some(start) = (end..old.len()).find(|&i| old[i] != words[i]) {
            end = (start..old.len()).find(|&i| old[i] == words[i]).unwrap_or(old.len());
            band.samples().copy(Place { x: at.x + start as i32, ..at }, &words[start..end]);
        }
    }

    /// Words that are in no band, and so are the host's at any time.
    pub fn array(&mut self, first: usize, count: usize) -> &mut [u16] {
        &mut self.words[first..][..count]
    }

    /// The one that holds `row`.
    pub fn band(&mut self, row: i32) -> &mut Band {
        &mut self.bands[row as usize >> self.band_shift]
    }
}

/// Where some words lie.
#[derive(Clone, Copy)]
pub(super) enum Home {
    Band(Place),
    Array(usize),
    Nowhere,
}

impl FrameRam for FrameMemory {
    fn words(&self) -> usize {
        self.words.len()
    }

    #[inline]
    fn load(&self, word: i32) -> u16 {
        match self.grid.place(word) {
            Some(Place { buffer, x, row }) => {
                self.bands[row as usize >> self.band_shift].word(buffer, x as usize, row)
            }
            None => self.words.load(word),
        }
    }

    #[inline]
    fn store(&mut self, word: i32, value: u16) {
        match self.grid.place(word) {
            Some(place) => *self.pixels(place) = [value],
            None => self.words.store(word, value),
        }
    }

    #[inline]
    fn mark_drawn(&mut self, place: Place) {
        if self.grid.holds(self.grid.layout, place) {
            self.band(place.row).mark_drawn(place);
        }
    }

    /// No sample was drawn for a pixel that has left its row or buffer. So if it changes the word
    /// where it lands, the samples there copy it.
    #[inline]
    fn store_pixel(&mut self, place: Place, word: i32, value: u16) {
        let Some(landed) = self.grid.place(word) else { return self.words.store(word, value) };
        let [old] = std::mem::replace(self.pixels(landed), [value]);
        if old != value
            && !self.grid.holds(self.grid.layout, place)
            && let Some(samples) = self.samples(landed.row)
        {
            samples.copy(landed, &[value]);
        }
    }
}
