//! The work list: the tiles that are being shaded.
//!
//! Tiles of different triangles may coincide. That is safe because each step that reads or writes
//! the frame buffer goes through the list in order, a tile at a time.

use zerocopy::FromZeros;

use crate::enhancement::Enhancement;
use crate::pipeline::Band;
use crate::simd::{I32, Simd, TileSimd};

/// Enough to spread each step's overhead, and few enough for the planes to stay in the L1 cache.
pub(crate) const CAPACITY: usize = 64;

/// Added to a tile's distance from vertex A, so that unsigned multiplications serve.
pub(crate) const BIAS: i32 = 8192;

const _: () = {
    assert!(CAPACITY <= u8::MAX as usize, "slots and ends are bytes");
    assert!(Band::MAX_TILES <= 1 << 16, "a tile's place has 16 bits");
    // Vertices lie within 2048 pixels of the origin, and a row has at most 1024.
    let scale = Enhancement::MAX_SCALE;
    assert!(
        2048 * scale <= BIAS && BIAS + (2048 + 1024) * scale < 1 << 15,
        "distances are positive i16"
    );
};

/// A word for each listed tile, and room for a last vector of them.
pub(crate) type Words = [u32; CAPACITY + 16];

/// Some of the listed tiles, a bit each.
pub(crate) type Tiles = u64;
const _: () = assert!(CAPACITY == Tiles::BITS as usize);

#[inline(always)]
pub(crate) fn members(mut tiles: Tiles) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let first = std::num::NonZero::new(tiles)?.trailing_zeros();
        tiles &= tiles - 1;
        Some(first as usize)
    })
}

/// A listed tile: four 16-bit numbers, so that one addition gives the next tile of a row.
#[derive(Clone, Copy, PartialEq, Eq, FromZeros)]
pub(crate) struct Tile(u64);

impl Tile {
    /// `dx` and `dy` are the pixels and lines from vertex A's pixel to its first one, plus [`BIAS`].
    #[inline(always)]
    pub fn new(dx: i32, dy: i32, place: usize, triangle: u16) -> Self {
        Self(dx as u64 | (dy as u64) << 16 | (place as u64) << 32 | u64::from(triangle) << 48)
    }

    /// What moves a tile by so much in `dx`, `dy` and place.
    #[inline(always)]
    pub fn step(dx: i32, dy: i32, places: usize) -> u64 {
        (i64::from(dx) + (i64::from(dy) << 16) + ((places as i64) << 32)) as u64
    }

    #[inline(always)]
    pub fn plus(self, step: u64) -> Self {
        Self(self.0.wrapping_add(step))
    }

    /// The first of the four that it lies among.
    #[inline(always)]
    pub fn first_of_quad(self) -> Self {
        Self(self.0 - (self.place() as u64 % 4) * Self::step(4, 0, 1))
    }

    #[inline(always)]
    pub fn unplaced(self) -> Self {
        Self(self.0 & !(0xFFFF << 32))
    }

    /// Its triangle's index in the batch.
    #[inline(always)]
    pub fn triangle(self) -> u16 {
        (self.0 >> 48) as u16
    }

    #[inline(always)]
    pub fn dx(&self) -> i32 {
        i32::from(self.0 as u16) - BIAS
    }

    #[inline(always)]
    pub fn dy(&self) -> i32 {
        i32::from((self.0 >> 16) as u16) - BIAS
    }

    /// `dx` in the low half of every 32-bit lane, and `dy` in the high half.
    #[inline(always)]
    pub fn both_distances<T: TileSimd>(&self, simd: T) -> I32<T> {
        I32::splat(simd, self.0 as i32)
    }

    /// `dx` and `dy`, each in every 32-bit lane.
    #[inline(always)]
    pub fn distances<T: TileSimd>(&self, simd: T) -> [I32<T>; 2] {
        let both = self.both_distances(simd);
        [both & 0xFFFF, (both.unsigned() >> 16).signed()]
    }

    /// Its index in the band's buffer 0.
    #[inline(always)]
    pub fn place(&self) -> usize {
        usize::from((self.0 >> 32) as u16)
    }
}

/// The way in which a folded tile's 16 pixels follow each other.
#[derive(Clone, Copy, FromZeros)]
#[repr(u8)]
pub(crate) enum Direction {
    None = 0,
    Across,
    Down,
}

#[derive(FromZeros)]
pub(crate) struct List {
    pub tiles: [Tile; CAPACITY + 1],
    /// Which of the list's triangles each belongs to.
    pub slots: [u8; CAPACITY + 1],
    pub len: usize,
    /// For each slot, the triangle's index in its batch.
    pub triangles: [u16; CAPACITY],
    /// And the first tile beyond its own.
    ends: [u8; CAPACITY],
    /// A bit for each pixel that has passed the depth test. Only the backlog's lists have them.
    pub masks: [u16; CAPACITY + 2],
    pub folded: Direction,
}

impl List {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len.min(CAPACITY)
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.len = 0;
    }

    /// Takes its first `count` tiles, in which each triangle's follow each other.
    #[inline(always)]
    pub fn take(&mut self, count: usize) {
        let tiles = &self.tiles[..count.max(1)];
        let (mut slot, mut last) = (0, tiles[0].triangle());
        (self.len, self.triangles[0]) = (count, last);
        if tiles[tiles.len() - 1].triangle() == last {
            self.ends[0] = tiles.len() as u8;
            return self.slots.fill(0);
        }
        for (end, (to, tile)) in (1..).zip(self.slots.iter_mut().zip(tiles)) {
            (slot, last) = (slot + u8::from(tile.triangle() != last), tile.triangle());
            let index = usize::from(slot) % CAPACITY;
            (*to, self.triangles[index], self.ends[index]) = (slot, last, end);
        }
    }

    /// Becomes some of another list's tiles.
    pub fn take_from(&mut self, list: &Self, tiles: Tiles) {
        self.tiles.iter_mut().zip(members(tiles)).for_each(|(to, tile)| *to = list.tiles[tile]);
        self.take(tiles.count_ones() as usize);
        self.pad();
        self.folded = Direction::None;
    }

    /// Each tile's `dx` in the low half, and `dy` in the high half.
    #[inline(always)]
    pub fn distances(&self) -> Words {
        let mut words = [0; _];
        words.iter_mut().zip(&self.tiles[..CAPACITY]).for_each(|(to, tile)| *to = tile.0 as u32);
        words
    }

    #[inline(always)]
    pub fn all(&self) -> Tiles {
        !(Tiles::MAX.unbounded_shl(self.len() as u32))
    }

    #[inline(always)]
    pub fn slot(&self, tile: usize) -> usize {
        usize::from(self.slots[tile]) % CAPACITY
    }

    /// Each triangle's index in its batch, with its tiles.
    #[inline(always)]
    pub fn by_triangle(&self) -> impl Iterator<Item = (u16, &[Tile])> {
        self.triangles().iter().zip(&self.ends).scan(0, |start, (&triangle, &end)| {
            Some((triangle, &self.tiles[std::mem::replace(start, end.into())..end.into()]))
        })
    }

    /// The triangles that have tiles in the list, by slot.
    #[inline(always)]
    pub fn triangles(&self) -> &[u16] {
        &self.triangles[..self.len().checked_sub(1).map_or(0, |last| self.slot(last) + 1)]
    }

    /// Repeats the last tile, for a vector of two that is only half full.
    #[inline(always)]
    pub fn pad(&mut self) {
        let (next, last) = (self.len(), self.len().saturating_sub(1));
        (self.tiles[next], self.slots[next]) = (self.tiles[last], self.slots[last]);
    }
}

/// The first tile of each vector that covers `tiles` tiles.
#[inline(always)]
pub(crate) fn vectors<S: Simd>(tiles: usize) -> impl Iterator<Item = usize> {
    // With this bound in sight, the compiler drops the planes' checks.
    (0..CAPACITY / S::TILES).map(|vector| vector * S::TILES).take_while(move |&tile| tile < tiles)
}
