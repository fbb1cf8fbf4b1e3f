//! Table look-ups at offsets that vectors have computed.
//!
//! They are plain loads: gather instructions are slower on most CPUs, and very slow on some. The
//! offsets are clamped as vectors when they are stored, so the loads need no checks.

use super::{I64, Lanes, Simd, TileSimd, U32, each, per_tile, prefetch};

/// Offsets into `table` for the pixels of some tiles, as 32-bit lanes.
#[derive(Clone, Copy)]
pub(crate) struct Gather<'a> {
    table: &'a [u32],
    pitch: usize,
    /// Each offset leaves room in `table` for [`SPAN`](Self::SPAN) words, and as many `pitch` words on.
    offsets: [&'a [Lanes]; 2],
}

impl<'a> Gather<'a> {
    /// The words that a look-up may read, so a table ends in this many less one of padding.
    pub const SPAN: usize = 4;

    /// Fills `storage` with what `offsets` gives for the first tile of each vector.
    #[inline(always)]
    pub fn new<S: Simd>(
        table: &'a [u32],
        pitch: usize,
        storage: [&'a mut [Lanes]; 2],
        mut offsets: impl FnMut(usize) -> [U32<S>; 2],
    ) -> Self {
        let last = table.len().checked_sub(pitch).and_then(|room| room.checked_sub(Self::SPAN));
        let last = last.expect("a table holds one look-up").min(u32::MAX as usize) as u32;
        let [first_rows, second_rows] = storage;
        let tiles = first_rows.len() / S::TILES * S::TILES;
        let (first_rows, second_rows) = (&mut first_rows[..tiles], &mut second_rows[..tiles]);
        for vector in 0..tiles / S::TILES {
            let tile = vector * S::TILES;
            let [first, second] = offsets(tile);
            first.min(last).store(&mut first_rows[tile..]);
            second.min(last).store(&mut second_rows[tile..]);
            // An image is seldom in the cache. A pixel from each row of a tile asks for most of it.
            // Those of the vector before come from memory, which is cheaper than from a register.
            for tile in
                (0..S::TILES).filter(|_| pitch > 0 && vector > 0).map(|i| tile - S::TILES + i)
            {
                let [first, second] = [first_rows[tile].as_32(), second_rows[tile].as_32()];
                let word = |offset: u32| table.as_ptr().wrapping_add(offset as usize);
                each!(at in [word(first[0]), word(first[5]), word(second[2]), word(second[7]).wrapping_add(pitch)] => prefetch(at));
            }
        }
        Self { table, pitch, offsets: [first_rows, second_rows] }
    }

    /// Those of each pixel of `tile`.
    #[inline(always)]
    pub fn offsets(self, tile: usize) -> [u32; 16] {
        let [[first, third], [second, fourth]]: [[[u32; 4]; 2]; 2] =
            zerocopy::transmute!(each!(half in 0..2 => self.offsets[half][tile]));
        zerocopy::transmute!([first, second, third, fourth])
    }

    /// The word at each offset of the vector that starts at `tile`.
    #[inline(always)]
    pub fn words<S: Simd>(self, simd: S, tile: usize) -> [U32<S>; 2] {
        let tiles = each!(half in 0..2 => &self.offsets[half][tile..][..S::TILES]);
        // SAFETY: `new` has clamped every offset.
        each!(half in 0..2 => per_tile!(simd, i from 0 => unsafe {
            U32::of_raw(simd.tile(), simd.tile().gather32(self.table.as_ptr(), tiles[half][i].as_32()))
        }))
    }

    /// The two words at each offset, then those one `pitch` further on, and so on for `ROWS` rows.
    #[inline(always)]
    pub fn pairs<S: Simd, const ROWS: usize>(self, simd: S, tile: usize) -> [[I64<S>; ROWS]; 4] {
        const { assert!(ROWS == 1 || ROWS == 2) };
        // A check among the loads would make the compiler keep them all, on the stack.
        let tiles = each!(half in 0..2 => &self.offsets[half][tile..][..S::TILES]);
        each!(part in 0..4 => {
            let [first, last] = each!(i in [0, S::TILES - 1] => {
                let offsets = tiles[part / 2][i].as_32();
                each!(lane in [0, 1, 4, 5] => offsets[part % 2 * 2 + lane])
            });
            let mut rows = [I64::splat(simd, 0); ROWS];
            for (row, pairs) in rows.iter_mut().enumerate() {
                let table = self.table.as_ptr().wrapping_add(row * self.pitch);
                // SAFETY: `new` has clamped every offset.
                *pairs = per_tile!(simd, i from 0 => unsafe {
                    I64::of_raw(simd.tile(), simd.tile().gather64(table, [first, last][i]))
                });
            }
            rows
        })
    }
}
