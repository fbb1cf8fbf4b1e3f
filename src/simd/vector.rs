//! Vectors that know their lanes' type. They only pick the [`Raw`] operation, and cost nothing.
//!
//! Integers wrap, `>>` keeps the sign of signed ones, and a number stands for itself in every lane.
//! A comparison gives a *mask*: all ones or all zeros in each lane.

use std::marker::PhantomData;
use std::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Neg, Shl, Shr, Sub};

use zerocopy::transmute;

use super::{Lanes, Raw, Simd, TileSimd, each};

#[derive(Clone, Copy)]
pub(crate) struct Vector<S: Simd, L> {
    simd: S,
    raw: S::V,
    lane: PhantomData<L>,
}

pub(crate) type U16<S> = Vector<S, u16>;
pub(crate) type I16<S> = Vector<S, i16>;
pub(crate) type U32<S> = Vector<S, u32>;
pub(crate) type I32<S> = Vector<S, i32>;
pub(crate) type I64<S> = Vector<S, i64>;
pub(crate) type F32<S> = Vector<S, f32>;
pub(crate) type F64<S> = Vector<S, f64>;

/// What a lane can hold.
pub(crate) trait Lane: Copy {
    /// As many as fill one tile's vector.
    type Array;

    fn splat<S: Simd>(self, simd: S) -> S::V;
    fn lanes(array: Self::Array) -> Lanes;
}

/// A 32-bit integer.
pub(crate) trait Word: Lane {}
impl Word for u32 {}
impl Word for i32 {}

/// A vector of `L`, or one `L` for all lanes.
pub(crate) trait Operand<S: Simd, L> {
    fn raw_for(self, simd: S) -> S::V;
}

impl<S: Simd, L> Operand<S, L> for Vector<S, L> {
    #[inline(always)]
    fn raw_for(self, _: S) -> S::V {
        self.raw
    }
}

macro_rules! lanes {
    ($($lane:ty: $splat:ident;)*) => {$(
        impl Lane for $lane {
            type Array = [Self; 32 / size_of::<Self>()];

            #[inline(always)]
            #[allow(clippy::useless_transmute, reason = "some lanes are of the type that is splat")]
            fn splat<S: Simd>(self, simd: S) -> S::V {
                simd.$splat(transmute!(self))
            }

            #[inline(always)]
            fn lanes(array: Self::Array) -> Lanes {
                transmute!(array)
            }
        }

        impl<S: Simd> Operand<S, $lane> for $lane {
            #[inline(always)]
            fn raw_for(self, simd: S) -> S::V {
                self.splat(simd)
            }
        }
    )*};
}

lanes! {
    u16: splat16; i16: splat16;
    u32: splat32; i32: splat32; f32: splat32;
    i64: splat64; f64: splat64;
}

/// Gives each lane type its operators, shifts by a number, and other methods, as raw operations.
macro_rules! operations {
    ($($lane:ty {
        $($operator:ident: $raw:ident),*;
        $($shift:ident: $raw_shift:ident),*;
        $($(#[$doc:meta])* $method:ident: $raw_method:ident),*
    })*) => {$(pastey::paste! {
        $(impl<S: Simd, R: Operand<S, $lane>> $operator<R> for Vector<S, $lane> {
            type Output = Self;

            #[inline(always)]
            fn [<$operator:lower>](self, other: R) -> Self {
                self.with(self.raw.$raw(other.raw_for(self.simd)))
            }
        })*

        $(impl<S: Simd> $shift<u32> for Vector<S, $lane> {
            type Output = Self;

            #[inline(always)]
            fn [<$shift:lower>](self, bits: u32) -> Self {
                self.with(self.raw.$raw_shift(bits))
            }
        })*

        impl<S: Simd> Vector<S, $lane> {$(
            $(#[$doc])*
            #[inline(always)]
            pub fn $method(self, other: impl Operand<S, $lane>) -> Self {
                self.with(self.raw.$raw_method(other.raw_for(self.simd)))
            }
        )*}
    })*};
}

operations! {
    u16 {
        Add: add16, Sub: sub16, Mul: mul16;
        Shl: shl16, Shr: shr_u16;
        min: min_u16, max: max_u16, eq: eq16, saturating_add: add_sat_u16, saturating_sub: sub_sat_u16,
        /// The sum of the products of each lane's two bytes with weights up to 16.
        dot: dot_u8,
        /// The bytes of its own block that the other's bytes name, below 16.
        shuffle: shuffle8
    }
    i16 {
        Add: add16, Sub: sub16, Mul: mul16;
        Shl: shl16, Shr: shr_i16;
        min: min_i16, max: max_i16, eq: eq16, gt: gt_i16, saturating_add: add_sat_i16,
        /// The high half of the product.
        mul_high: mul_high_i16
    }
    u32 {
        Add: add32, Sub: sub32, Mul: mul32;
        Shr: shr_u32;
        min: min_u32, eq: eq32,
        /// A count from 32 up gives 0.
        shl_each: shl_each32,
        /// A count from 32 up gives 0.
        shr_each: shr_each_u32
    }
    i32 {
        Add: add32, Sub: sub32, Mul: mul32;
        Shr: shr_i32;
        min: min_i32, max: max_i32, gt: gt_i32,
        /// Counts are below 32.
        shr_each: shr_each_i32,
        /// The sum of the products of each lane's two signed halves.
        dot: dot_i16
    }
    i64 {
        Add: add64;;
        /// The whole product of the unsigned low halves.
        mul_low_halves: mul_low_halves
    }
    f32 { Add: add_f32, Sub: sub_f32, Mul: mul_f32, Div: div_f32;; }
    f64 { Add: add_f64, Sub: sub_f64;; }
}

macro_rules! bitwise {
    ($($operator:ident: $raw:ident),*) => {pastey::paste! {$(
        impl<S: Simd, L: Lane, R: Operand<S, L>> $operator<R> for Vector<S, L> {
            type Output = Self;

            #[inline(always)]
            fn [<$operator:lower>](self, other: R) -> Self {
                self.with(self.raw.$raw(other.raw_for(self.simd)))
            }
        }
    )*}};
}
bitwise!(BitAnd: and, BitOr: or, BitXor: xor);

/// What a pair of integer types of one width has.
macro_rules! signs {
    ($($unsigned:ty, $signed:ty;)*) => {$(
        signs!(@each $unsigned, signed: $signed);
        signs!(@each $signed, unsigned: $unsigned);
    )*};
    (@each $lane:ty, $cast:ident: $other:ty) => {
        impl<S: Simd> Vector<S, $lane> {
            #[inline(always)]
            pub fn $cast(self) -> Vector<S, $other> {
                self.cast()
            }
        }

        impl<S: Simd> Sub<Vector<S, $lane>> for $lane {
            type Output = Vector<S, $lane>;

            #[inline(always)]
            fn sub(self, other: Self::Output) -> Self::Output {
                Vector::splat(other.simd, self) - other
            }
        }

        impl<S: Simd> Neg for Vector<S, $lane> {
            type Output = Self;

            #[inline(always)]
            fn neg(self) -> Self {
                0 - self
            }
        }
    };
}
signs!(u16, i16; u32, i32;);

impl<S: Simd, L: Lane> Vector<S, L> {
    #[inline(always)]
    pub(super) fn of_raw(simd: S, raw: S::V) -> Self {
        Self { simd, raw, lane: PhantomData }
    }

    #[inline(always)]
    pub(super) fn raw(self) -> S::V {
        self.raw
    }

    #[inline(always)]
    fn with<M: Lane>(self, raw: S::V) -> Vector<S, M> {
        Vector::of_raw(self.simd, raw)
    }

    #[inline(always)]
    pub fn splat(simd: S, value: L) -> Self {
        Self::of_raw(simd, value.splat(simd))
    }

    /// From the first [`TILES`](Simd::TILES) of `tiles`.
    #[inline(always)]
    pub fn load(simd: S, tiles: &[Lanes]) -> Self {
        Self::of_raw(simd, simd.load(tiles))
    }

    /// Into the first [`TILES`](Simd::TILES) of `tiles`.
    #[inline(always)]
    pub fn store(self, tiles: &mut [Lanes]) {
        self.simd.store(tiles, self.raw);
    }

    /// `second` counts only with two tiles in a vector.
    #[inline(always)]
    pub fn join(simd: S, first: Vector<S::Tile, L>, second: Vector<S::Tile, L>) -> Self {
        Self::of_raw(simd, simd.join(first.raw, second.raw))
    }

    /// The same `tile` in each place.
    #[inline(always)]
    pub fn repeat(simd: S, tile: Vector<S::Tile, L>) -> Self {
        Self::join(simd, tile, tile)
    }

    /// The same bits, as other lanes.
    #[inline(always)]
    pub fn cast<M: Lane>(self) -> Vector<S, M> {
        self.with(self.raw)
    }

    /// `self & !other`.
    #[inline(always)]
    pub fn without(self, other: impl Operand<S, L>) -> Self {
        self.with(self.raw.without(other.raw_for(self.simd)))
    }

    /// `set` where this mask is set, and `clear` elsewhere.
    #[inline(always)]
    pub fn select<M: Lane>(self, set: Vector<S, M>, clear: impl Operand<S, M>) -> Vector<S, M> {
        self.with(self.raw.select(set.raw, clear.raw_for(self.simd)))
    }

    /// Whether any bit is set.
    #[inline(always)]
    pub fn any(self) -> bool {
        self.simd.any(self.raw)
    }
}

impl<T: TileSimd, L: Lane> Vector<T, L> {
    #[inline(always)]
    pub fn new(simd: T, lanes: L::Array) -> Self {
        Self::get(simd, &L::lanes(lanes))
    }

    #[inline(always)]
    pub fn get(simd: T, lanes: &Lanes) -> Self {
        Self::of_raw(simd, simd.get(lanes))
    }

    #[inline(always)]
    pub fn lanes(self) -> Lanes {
        self.simd.lanes(self.raw)
    }
}

impl<S: Simd> U16<S> {
    /// Takes the lanes as signed, and saturates them.
    #[inline(always)]
    pub fn pack([first, second]: [Vector<S, impl Word>; 2]) -> Self {
        first.with(first.raw.pack_u16(second.raw))
    }

    /// With these as the low halves, and `high` above them.
    #[inline(always)]
    pub fn zip(self, high: impl Operand<S, u16>) -> [U32<S>; 2] {
        let halves = self.raw.zip16(high.raw_for(self.simd));
        each!(i in 0..2 => self.with(halves[i]))
    }

    /// The mask with a lane for each of `bits`. Any beyond its lanes are ignored.
    #[inline(always)]
    pub fn mask(simd: S, bits: u32) -> Self {
        Self::of_raw(simd, simd.mask(bits))
    }

    /// A bit for each lane of this mask.
    #[inline(always)]
    pub fn bits(self) -> u32 {
        self.simd.bits(self.raw)
    }

    /// The entry that each lane names.
    #[inline(always)]
    pub fn look_up_16(self, table: &[u8; 16]) -> Self {
        self.with(self.simd.look_up_16(table, self.raw))
    }

    /// The entry that each lane names.
    #[inline(always)]
    pub fn look_up_64(self, table: &[u16; 64]) -> Self {
        self.with(self.simd.look_up_64(table, self.raw))
    }

    /// The same, if that takes just one instruction.
    #[inline(always)]
    pub fn try_look_up_32(self, table: &[u16; 32]) -> Option<Self> {
        Some(self.with(self.simd.try_look_up_32(table, self.raw)?))
    }

    /// From two 4-byte texels in each lane, a vector for each of their bytes, with the first
    /// texel's in the low byte and the second's in the high one.
    #[inline(always)]
    pub fn split_channels(pairs: [I64<S>; 4]) -> [Self; 4] {
        let channels = Raw::split_channels(each!(i in 0..4 => pairs[i].raw));
        each!(i in 0..4 => pairs[0].with(channels[i]))
    }
}

impl<T: TileSimd> U16<T> {
    /// Each of four values in the four lanes of its row.
    #[inline(always)]
    pub fn splat_rows(simd: T, rows: &[u16; 4]) -> Self {
        Self::of_raw(simd, simd.splat_rows(rows))
    }

    /// How many lanes of this mask are set.
    #[inline(always)]
    pub fn count(self) -> u32 {
        self.simd.count(self.raw)
    }

    /// The lane of `tile` that each lane names.
    #[inline(always)]
    pub fn look_up_lanes(self, tile: &Lanes) -> Self {
        self.with(self.simd.permute(tile, self.raw))
    }
}

impl<S: Simd> I16<S> {
    /// Takes the lanes as signed, and saturates them.
    #[inline(always)]
    pub fn pack([first, second]: [Vector<S, impl Word>; 2]) -> Self {
        first.with(first.raw.pack_i16(second.raw))
    }

    /// Limited to 0..=255.
    #[inline(always)]
    pub fn saturate(self) -> U16<S> {
        self.max(0).min(255).unsigned()
    }
}

impl<S: Simd> U32<S> {
    #[inline(always)]
    pub fn low_halves([first, second]: [I64<S>; 2]) -> Self {
        first.with(first.raw.low_halves(second.raw))
    }

    /// With these as the low halves, and `high` above them.
    #[inline(always)]
    pub fn zip(self, high: impl Operand<S, u32>) -> [I64<S>; 2] {
        let halves = self.raw.zip32(high.raw_for(self.simd));
        each!(i in 0..2 => self.with(halves[i]))
    }

    /// From the first of `words`, of which there are at least 16.
    #[inline(always)]
    pub fn from_words(simd: S, words: &[u32]) -> Self {
        let words: [u32; 16] = *words.first_chunk().expect("there is room for a last vector");
        let tiles: [Lanes; 2] = transmute!(words);
        Self::load(simd, &tiles)
    }

    /// Into the first of `words`.
    #[inline(always)]
    pub fn to_words(self, words: &mut [u32]) {
        let mut tiles = [Lanes::default(); 2];
        self.store(&mut tiles);
        let lanes: [u32; 16] = transmute!(tiles);
        words[..8 * S::TILES].copy_from_slice(&lanes[..8 * S::TILES]);
    }

    /// Each of the first words in all of its own tile's lanes.
    #[inline(always)]
    pub fn spread(simd: S, words: &[u32]) -> Self {
        Self::of_raw(simd, simd.spread32(words.first_chunk().expect("a word for each tile")))
    }

    /// From a tile's 16 words, a vector for each of their bytes, with all 16 in each block.
    #[inline(always)]
    pub fn tables_of_bytes(words: [Self; 2]) -> [U16<S>; 4] {
        const BY_BYTE: [u8; 16] = [0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15];
        let simd = words[0].simd;
        let order = U16::repeat(simd, U16::new(simd.tile(), transmute!([BY_BYTE; 2])));
        let [first, second] = each!(i in 0..2 => words[i].raw.shuffle8(order.raw));
        let zipped = first.zip32(second);
        let [[a, b], [c, d]] = each!(i in 0..2 => zipped[i].cross64());
        each!(table in [a, b, c, d] => words[0].with(table))
    }

    /// The word that each lane names, in its own tile's table.
    #[inline(always)]
    pub fn look_up_16(self, tables: [&[u32; 16]; 2]) -> Self {
        self.with(self.simd.look_up_words(tables, self.raw))
    }
}

impl<S: Simd> I32<S> {
    #[inline(always)]
    pub fn high_halves([first, second]: [I64<S>; 2]) -> Self {
        first.with(first.raw.high_halves(second.raw))
    }

    #[inline(always)]
    pub fn to_f32(self) -> F32<S> {
        self.with(self.raw.i32_to_f32())
    }
}

impl<S: Simd> I64<S> {
    /// Lane number `lane` of each of the first tiles, in all of that tile's lanes.
    #[inline(always)]
    pub fn spread(simd: S, tiles: &[Lanes], lane: usize) -> Self {
        Self::of_raw(simd, simd.spread64(tiles, lane))
    }

    #[inline(always)]
    pub fn abs(self) -> Self {
        self.with(self.raw.abs64())
    }
}

impl<S: Simd> F32<S> {
    /// Anything for values beyond `i32`.
    #[inline(always)]
    pub fn ceil(self) -> I32<S> {
        self.with(self.raw.ceil_to_i32())
    }
}
