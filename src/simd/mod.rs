//! The vector layer: the operations that the pipeline is written in, once per instruction set.
//!
//! A vector holds one 4×4 tile of 16-bit lanes, or two with AVX-512. It is made of 128-bit
//! *blocks*, each half a tile, and only look-ups move lanes between blocks. Wider values take
//! several vectors, in the order in which packing and zipping convert for free:
//!
//! ```text
//! a block's pixels    0 1 2 3 4 5 6 7      two rows of four
//! 16-bit lanes       [0 1 2 3 4 5 6 7]
//! 32-bit lanes       [0 1 2 3] [4 5 6 7]
//! 64-bit lanes       [0 1] [2 3] [4 5] [6 7]
//! ```
//!
//! The pipeline is written in [`Vector`]s, such as [`U16`] and [`I32`], whose operators follow from
//! their lanes' type. Beneath them, each instruction set implements [`Raw`] and [`Simd`].
//!
//! A [`Simd`] token proves that the CPU has the instructions, and so does every vector, since only
//! a token can make the first one. That keeps the pipeline safe code. Everything here must be
//! inlined into [`Simd::run`], or it is compiled without them.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod backend;
mod gather;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;
mod prefetch;
mod rounding;
mod stream;
#[cfg(test)]
mod tests;
mod vector;

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

pub use backend::Backend;
pub(crate) use backend::{InstructionSet, dispatch};
pub(crate) use gather::Gather;
pub(crate) use prefetch::{prefetch, prefetch_to_write};
pub(crate) use rounding::with_default_rounding;
pub(crate) use stream::{stream, stream_to_uninit};
pub(crate) use vector::{F32, F64, I16, I32, I64, Lane, U16, U32, Vector};

/// One tile's worth of a vector, in memory.
#[derive(Clone, Copy, Debug, Default, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C, align(32))]
pub(crate) struct Lanes(pub [u16; 16]);

impl Lanes {
    #[inline(always)]
    pub const fn from_64(lanes: [i64; 4]) -> Self {
        zerocopy::transmute!(lanes)
    }

    #[inline(always)]
    pub fn as_32(&self) -> &[u32; 8] {
        zerocopy::transmute_ref!(self)
    }

    #[inline(always)]
    pub fn as_64(&self) -> &[i64; 4] {
        zerocopy::transmute_ref!(self)
    }
}

const LANE_BITS: Lanes =
    Lanes([1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768]);

/// An instruction set.
pub(crate) trait Simd: Copy {
    /// Tiles in a vector.
    const TILES: usize;
    type V: Raw;
    /// The same CPU with one tile in a vector, for work that goes from tile to tile.
    type Tile: TileSimd;

    fn tile(self) -> Self::Tile;
    /// Runs `stage`, which must be `#[inline(always)]`, as a function with these instructions.
    fn run<N: Named, R>(self, stage: impl FnOnce() -> R) -> R;

    fn splat16(self, value: u16) -> Self::V;
    fn splat32(self, value: u32) -> Self::V;
    fn splat64(self, value: i64) -> Self::V;
    /// From the first [`TILES`](Self::TILES) of `tiles`.
    fn load(self, tiles: &[Lanes]) -> Self::V;
    /// Into the first [`TILES`](Self::TILES) of `tiles`.
    fn store(self, tiles: &mut [Lanes], vector: Self::V);
    /// See [`per_tile`]. `second` counts only with two tiles in a vector.
    fn join(self, first: RawTile<Self>, second: RawTile<Self>) -> Self::V;

    /// The 64-bit lane number `lane` of each of the first tiles, in all of that tile's lanes.
    #[inline(always)]
    fn spread64(self, tiles: &[Lanes], lane: usize) -> Self::V {
        per_tile!(self, i from 0 => I64::splat(self.tile(), tiles[i].as_64()[lane])).raw()
    }

    /// Each of the first words in all of its own tile's lanes.
    #[inline(always)]
    fn spread32(self, words: &[u32; 2]) -> Self::V {
        self.splat32(words[0])
    }

    /// Whether any bit is set.
    fn any(self, vector: Self::V) -> bool;
    /// A bit for each 16-bit lane of a mask.
    fn bits(self, mask: Self::V) -> u32;

    /// The mask with those bits. Any beyond its lanes are ignored.
    #[inline(always)]
    fn mask(self, bits: u32) -> Self::V {
        let lanes = self.tile().get(&LANE_BITS);
        let lanes = self.join(lanes, lanes);
        let [first, second] = each!(i in 0..2 => self.tile().splat16((bits >> (16 * i)) as u16));
        self.join(first, second).and(lanes).eq16(lanes)
    }

    /// The entry that each 16-bit lane names, below 16.
    fn look_up_16(self, table: &[u8; 16], index: Self::V) -> Self::V;
    /// The entry that each 16-bit lane names, below 64.
    fn look_up_64(self, table: &[u16; 64], index: Self::V) -> Self::V;
    /// The same below 32, if that takes just one instruction.
    #[inline(always)]
    fn try_look_up_32(self, _table: &[u16; 32], _index: Self::V) -> Option<Self::V> {
        None
    }
    /// The word that each 32-bit lane names, below 16, in its own tile's table.
    fn look_up_words(self, tables: [&[u32; 16]; 2], index: Self::V) -> Self::V;
}

pub(crate) type RawTile<S> = <<S as Simd>::Tile as Simd>::V;

/// An instruction set with one tile in a vector.
pub(crate) trait TileSimd: Simd {
    /// How many 16-bit lanes of a mask are set.
    fn count(self, mask: Self::V) -> u32;
    /// Each of four values in the four 16-bit lanes of its row.
    fn splat_rows(self, rows: &[u16; 4]) -> Self::V;
    /// The lane of `tile` that each 16-bit lane names, below 16.
    fn permute(self, tile: &Lanes, index: Self::V) -> Self::V;

    /// The word at each offset, in 32-bit lanes.
    ///
    /// # Safety
    /// `table` must be readable at each offset.
    unsafe fn gather32(self, table: *const u32, offsets: &[u32; 8]) -> Self::V;

    /// The two words at each offset, in 64-bit lanes.
    ///
    /// # Safety
    /// `table` must be readable at each offset and the next three.
    unsafe fn gather64(self, table: *const u32, offsets: [u32; 4]) -> Self::V;

    #[inline(always)]
    fn get(self, lanes: &Lanes) -> Self::V {
        self.load(std::slice::from_ref(lanes))
    }

    #[inline(always)]
    fn lanes(self, vector: Self::V) -> Lanes {
        let mut lanes = [Lanes::default()];
        self.store(&mut lanes, vector);
        lanes[0]
    }
}

/// A vector as the CPU has it. An operation's name gives the lanes' width. Integers wrap unless it
/// says `sat`. A comparison gives a mask: all ones or all zeros in each lane.
pub(crate) trait Raw: Copy {
    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    /// `self & !other`.
    fn without(self, other: Self) -> Self;
    /// `set` where this mask is set, and `clear` elsewhere.
    fn select(self, set: Self, clear: Self) -> Self;

    fn add16(self, other: Self) -> Self;
    fn sub16(self, other: Self) -> Self;
    fn add_sat_i16(self, other: Self) -> Self;
    fn add_sat_u16(self, other: Self) -> Self;
    fn sub_sat_u16(self, other: Self) -> Self;
    fn mul16(self, other: Self) -> Self;
    fn mul_high_i16(self, other: Self) -> Self;
    fn min_i16(self, other: Self) -> Self;
    fn max_i16(self, other: Self) -> Self;
    fn min_u16(self, other: Self) -> Self;
    fn max_u16(self, other: Self) -> Self;
    fn eq16(self, other: Self) -> Self;
    fn gt_i16(self, other: Self) -> Self;
    fn shl16(self, bits: u32) -> Self;
    fn shr_u16(self, bits: u32) -> Self;
    fn shr_i16(self, bits: u32) -> Self;

    fn add32(self, other: Self) -> Self;
    fn sub32(self, other: Self) -> Self;
    fn mul32(self, other: Self) -> Self;
    fn min_i32(self, other: Self) -> Self;
    fn max_i32(self, other: Self) -> Self;
    fn min_u32(self, other: Self) -> Self;
    fn eq32(self, other: Self) -> Self;
    fn gt_i32(self, other: Self) -> Self;
    fn shr_u32(self, bits: u32) -> Self;
    fn shr_i32(self, bits: u32) -> Self;
    /// A count from 32 up, or a negative one, gives 0.
    fn shl_each32(self, bits: Self) -> Self;
    /// A count from 32 up, or a negative one, gives 0.
    fn shr_each_u32(self, bits: Self) -> Self;
    /// Counts are below 32.
    fn shr_each_i32(self, bits: Self) -> Self;

    fn add64(self, other: Self) -> Self;
    fn abs64(self) -> Self;
    /// The full products of the unsigned low halves of 64-bit lanes.
    fn mul_low_halves(self, other: Self) -> Self;

    /// The sum of the two products in each 16-bit lane, of its unsigned bytes and of `weights`
    /// up to 16.
    fn dot_u8(self, weights: Self) -> Self;
    /// The sum of the two signed 16-bit products in each 32-bit lane.
    fn dot_i16(self, other: Self) -> Self;

    fn add_f32(self, other: Self) -> Self;
    fn sub_f32(self, other: Self) -> Self;
    fn mul_f32(self, other: Self) -> Self;
    fn div_f32(self, other: Self) -> Self;
    fn i32_to_f32(self) -> Self;
    /// Anything for values beyond `i32`.
    fn ceil_to_i32(self) -> Self;
    fn add_f64(self, other: Self) -> Self;
    fn sub_f64(self, other: Self) -> Self;

    /// Signed 32-bit lanes as signed 16-bit ones, saturated.
    fn pack_i16(self, next: Self) -> Self;
    /// Signed 32-bit lanes as unsigned 16-bit ones, saturated.
    fn pack_u16(self, next: Self) -> Self;
    /// The low halves of 64-bit lanes, as 32-bit ones.
    fn low_halves(self, next: Self) -> Self;
    /// The high halves of 64-bit lanes, as 32-bit ones.
    fn high_halves(self, next: Self) -> Self;
    /// 32-bit lanes with these 16-bit lanes as low halves and those of `high` above them.
    fn zip16(self, high: Self) -> [Self; 2];
    /// 64-bit lanes with these 32-bit lanes as low halves and those of `high` above them.
    fn zip32(self, high: Self) -> [Self; 2];
    /// From 64-bit lanes of two 4-byte texels each, a vector of 16-bit lanes for each byte of a
    /// texel, with the first texel's in the low byte and the second's in the high one.
    fn split_channels(pairs: [Self; 4]) -> [Self; 4];
    /// The byte of its own block that each byte of `index` names, below 16.
    fn shuffle8(self, index: Self) -> Self;
    /// The first 64-bit lanes of a tile's two blocks, in both of them. Then likewise the second ones.
    fn cross64(self) -> [Self; 2];
}

/// An array with `$body` for each `$index`. Closures passed to `map` are not reliably inlined.
macro_rules! each {
    ($index:ident in [$($value:expr),*] => $body:expr) => { [$({ let $index = $value; $body }),*] };
    ($index:ident in 0..2 => $body:expr) => { each!($index in [0usize, 1] => $body) };
    ($index:ident in 0..3 => $body:expr) => { each!($index in [0usize, 1, 2] => $body) };
    ($index:ident in 0..4 => $body:expr) => { each!($index in [0usize, 1, 2, 3] => $body) };
}

/// A vector of `$simd` from one-tile vectors: `$body` with `$tile` at `$first`, and at the next
/// index if the vector has room.
macro_rules! per_tile {
    ($simd:expr, $tile:ident from $first:expr => $body:expr) => {{
        let $tile = $first;
        let first = $body;
        let $tile = $tile + 1;
        let second = if $crate::simd::tiles_of($simd) == 1 { first } else { $body };
        $crate::simd::Vector::join($simd, first, second)
    }};
}

/// A type that [`stage`] declares in its caller, so that a profile shows that function's name.
pub(crate) trait Named {
    /// # Safety
    /// The CPU must have what an [`avx2::Avx2`] token proves.
    #[cfg(target_arch = "x86_64")]
    unsafe fn avx2<R>(stage: impl FnOnce() -> R) -> R;
    /// # Safety
    /// The CPU must have what an [`avx512::Avx512`] token proves.
    #[cfg(target_arch = "x86_64")]
    unsafe fn avx512<R>(stage: impl FnOnce() -> R) -> R;
}

/// Runs `$body` as a function of its own with the instructions of `$simd`.
macro_rules! stage {
    ($simd:ident, $body:expr) => {{
        struct Stage;
        #[allow(unsafe_code, reason = "only a token's `run` calls these")]
        impl $crate::simd::Named for Stage {
            #[cfg(target_arch = "x86_64")]
            #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
            #[inline(never)]
            unsafe fn avx2<R>(stage: impl FnOnce() -> R) -> R {
                stage()
            }

            #[cfg(target_arch = "x86_64")]
            #[target_feature(enable = "avx512f,avx512bw,avx512cd,avx512dq,avx512vl")]
            #[target_feature(enable = "bmi1,bmi2,lzcnt,popcnt")]
            #[inline(never)]
            unsafe fn avx512<R>(stage: impl FnOnce() -> R) -> R {
                stage()
            }
        }
        $simd.run::<Stage, _>(
            #[inline(always)]
            move || $body,
        )
    }};
}

pub(crate) use {each, per_tile, stage};

#[inline(always)]
pub(crate) fn tiles_of<S: Simd>(_: S) -> usize {
    S::TILES
}
