//! Some rows of the frame buffer, stored tile by tile. One thread at a time owns a band.

use std::ops::{Deref, DerefMut, Range};

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, transmute_mut, transmute_ref};

use crate::chip::{Counters, Place};
use crate::enhancement::{Enhancement, Samples, Surface, TileMarks};
use crate::simd::Lanes;

#[derive(Clone, Copy, Default, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C, align(64))]
struct CacheLine([Lanes; 2]);

/// A vector of two tiles that starts at an even one lies in one cache line.
#[derive(Default)]
pub(super) struct Tiles(Vec<CacheLine>);

impl Deref for Tiles {
    type Target = [Lanes];

    #[inline(always)]
    fn deref(&self) -> &[Lanes] {
        let pairs: &[[Lanes; 2]] = transmute_ref!(self.0.as_slice());
        pairs.as_flattened()
    }
}

impl DerefMut for Tiles {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [Lanes] {
        let pairs: &mut [[Lanes; 2]] = transmute_mut!(self.0.as_mut_slice());
        pairs.as_flattened_mut()
    }
}

/// The same rows of each of the three buffers.
#[derive(Default)]
pub(crate) struct Band {
    pub rows: Range<i32>,
    pub(super) tiles_per_row: usize,
    pub(super) tiles_per_buffer: usize,
    pub(super) tiles: Tiles,
    /// What drawing into it has counted.
    pub counters: Counters,
    /// For a band of samples in true colour: how many of its buffers have their blue apart.
    pub true_color_buffers: u8,
    /// With an enhanced picture.
    pub samples: Option<Box<Samples>>,
    /// With several samples a pixel: those of each tile of the three buffers.
    pub marks: Vec<TileMarks>,
}

impl Band {
    pub const MAX_ROWS: usize = 64;
    /// At the greatest scale.
    pub(super) const MAX_COLUMNS: usize = 1024 * Enhancement::MAX_SCALE as usize;
    /// In one buffer.
    pub(super) const MAX_TILES: usize = Self::MAX_ROWS * Self::MAX_COLUMNS / 16;
    /// What to add to a buffer's number for that of its blue.
    pub const BLUE: u8 = 3;

    /// Makes it hold `rows` of `pitch` words, both in whole tiles. The pixels are then arbitrary.
    pub fn reshape(&mut self, rows: Range<i32>, pitch: usize) {
        self.tiles_per_buffer = rows.len() * pitch / 16;
        let tiles = usize::from(3 + self.true_color_buffers) * self.tiles_per_buffer;
        self.tiles.0.resize(tiles / 2, CacheLine::default());
        (self.rows, self.tiles_per_row) = (rows, pitch / 4);
    }

    pub fn pitch(&self) -> usize {
        4 * self.tiles_per_row
    }

    #[inline(always)]
    pub fn samples(&mut self) -> &mut Samples {
        self.samples.as_mut().expect("commands come only for samples that are there")
    }

    /// Itself, or the band of its samples.
    #[inline(always)]
    pub fn or_samples(&mut self, samples: bool) -> &mut Self {
        if samples { &mut self.samples().band } else { self }
    }

    /// The band whose tiles a triangle on `surface` is cut into.
    #[inline(always)]
    pub fn tiled_for(&mut self, surface: Surface) -> &mut Self {
        self.or_samples(matches!(surface, Surface::Samples(_)))
    }

    /// The index of the tile at (0, `row`) in buffer 0.
    #[inline(always)]
    pub(super) fn row_start(&self, row: i32) -> usize {
        (row - self.rows.start) as usize / 4 * self.tiles_per_row
    }

    /// What to add to an index in buffer 0 to get into `buffer`.
    #[inline(always)]
    pub(super) fn buffer_start(&self, buffer: u8) -> usize {
        usize::from(buffer) * self.tiles_per_buffer
    }

    /// The tiles that hold `row`.
    #[inline(always)]
    pub(super) fn tile_row(&mut self, buffer: u8, row: i32) -> &mut [Lanes] {
        let start = self.buffer_start(buffer) + self.row_start(row);
        &mut self.tiles[start..start + self.tiles_per_row]
    }

    /// The index of a pixel's tile, and its lane there.
    #[inline(always)]
    pub fn locate(&self, buffer: u8, x: usize, row: i32) -> (usize, usize) {
        (self.buffer_start(buffer) + self.row_start(row) + x / 4, row as usize % 4 * 4 + x % 4)
    }

    /// Both by the indices that [`locate`](Self::locate) gives.
    #[inline(always)]
    pub fn tiles_and_marks(&mut self) -> (&mut [Lanes], &mut [TileMarks]) {
        (&mut self.tiles, &mut self.marks)
    }

    #[inline(always)]
    pub fn tile(&mut self, Place { buffer, x, row }: Place) -> &mut Lanes {
        let (tile, _) = self.locate(buffer, x as usize, row);
        &mut self.tiles[tile]
    }

    #[inline(always)]
    pub fn word(&self, buffer: u8, x: usize, row: i32) -> u16 {
        let (tile, lane) = self.locate(buffer, x, row);
        self.tiles[tile].0[lane]
    }

    /// The words from column `x` on, which is a multiple of their number.
    #[inline(always)]
    pub fn words<const N: usize>(&mut self, buffer: u8, x: usize, row: i32) -> &mut [u16; N] {
        let (tile, lane) = self.locate(buffer, x, row);
        &mut self.tiles[tile].0.as_chunks_mut().0[lane / N]
    }

    /// The runs of four pixels that make up `row`, from number `first` on.
    #[inline(always)]
    fn quads(&mut self, buffer: u8, first: usize, row: i32) -> impl Iterator<Item = &mut [u16; 4]> {
        self.tile_row(buffer, row)[first..].iter_mut().map(move |tile| {
            let rows: &mut [[u16; 4]; 4] = transmute_mut!(tile);
            &mut rows[row as usize % 4]
        })
    }

    /// Copies `row` into `words`, from column `x` on.
    #[inline]
    pub fn read_row(&mut self, buffer: u8, x: usize, row: i32, words: &mut [u16]) {
        let end = x + words.len();
        let (head, body) = words.split_at_mut((x.wrapping_neg() % 4).min(end - x));
        let (quads, tail) = body.as_chunks_mut();
        let whole = self.quads(buffer, x.div_ceil(4), row);
        quads.iter_mut().zip(whole).for_each(|(to, from)| *to = *from);
        for (x, word) in (x..).zip(head).chain((end - tail.len()..).zip(tail)) {
            *word = self.word(buffer, x, row);
        }
    }

    /// Copies `words` into `row`, from column `x` on.
    pub fn write_row(&mut self, buffer: u8, x: usize, row: i32, words: &[u16]) {
        let (head, body) = words.split_at((x.wrapping_neg() % 4).min(words.len()));
        let (quads, tail) = body.as_chunks();
        self.quads(buffer, x.div_ceil(4), row).zip(quads).for_each(|(to, from)| *to = *from);
        for (x, &word) in (x..).zip(head).chain((x + words.len() - tail.len()..).zip(tail)) {
            *self.words(buffer, x, row) = [word];
        }
    }
}
