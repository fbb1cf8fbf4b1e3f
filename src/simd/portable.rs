//! Plain Rust, which the compiler vectorises as far as it can. It also defines each operation.

use zerocopy::transmute;

use super::{Lanes, Raw, Simd, TileSimd, each};

#[derive(Clone, Copy)]
pub(crate) struct Portable;

/// Defines operations lane by lane.
macro_rules! lanewise {
    ($($name:ident($this:ident $(, $other:ident)* : $lane:ty $(; $count:ident)?) = $body:expr;)*) => {$(
        #[inline(always)]
        fn $name(self $(, $other: Self)* $(, $count: u32)?) -> Self {
            type All = [$lane; 32 / size_of::<$lane>()];
            let mut all: All = transmute!(self);
            $(let $other: All = transmute!($other);)*
            for _lane in 0..all.len() {
                let ($this, $($other,)*) = (all[_lane], $($other[_lane],)*);
                all[_lane] = $body;
            }
            transmute!(all)
        }
    )*};
}

/// Defines operations that make one vector of narrow lanes from two of wide ones.
macro_rules! narrowing {
    ($($name:ident($value:ident: $wide:ty) -> $narrow:ty = $body:expr;)*) => {$(
        #[inline(always)]
        fn $name(self, next: Self) -> Self {
            const N: usize = 16 / size_of::<$wide>();
            let (first, second): ([[$wide; N]; 2], [[$wide; N]; 2]) = (transmute!(self), transmute!(next));
            let wide: [$wide; 4 * N] = transmute!([first[0], second[0], first[1], second[1]]);
            let mut narrow = [0; 4 * N];
            for lane in 0..4 * N {
                let $value = wide[lane];
                narrow[lane] = $body as $narrow;
            }
            transmute!(narrow)
        }
    )*};
}

macro_rules! zipping {
    ($($name:ident($lane:ty);)*) => {$(
        #[inline(always)]
        fn $name(self, high: Self) -> [Self; 2] {
            const N: usize = 32 / size_of::<$lane>();
            let (low, high): ([$lane; N], [$lane; N]) = (transmute!(self), transmute!(high));
            let mut pairs = [[0; 2]; N];
            for lane in 0..N {
                pairs[lane] = [low[lane], high[lane]];
            }
            let blocks: [[u8; 16]; 4] = transmute!(pairs);
            [transmute!([blocks[0], blocks[2]]), transmute!([blocks[1], blocks[3]])]
        }
    )*};
}

impl Raw for Lanes {
    lanewise! {
        and(a, b: u16) = a & b;
        or(a, b: u16) = a | b;
        xor(a, b: u16) = a ^ b;
        without(a, b: u16) = a & !b;
        select(mask, set, clear: u16) = mask & set | !mask & clear;

        add16(a, b: u16) = a.wrapping_add(b);
        sub16(a, b: u16) = a.wrapping_sub(b);
        add_sat_i16(a, b: i16) = a.saturating_add(b);
        add_sat_u16(a, b: u16) = a.saturating_add(b);
        sub_sat_u16(a, b: u16) = a.saturating_sub(b);
        mul16(a, b: u16) = a.wrapping_mul(b);
        mul_high_i16(a, b: i16) = ((i32::from(a) * i32::from(b)) >> 16) as i16;
        min_i16(a, b: i16) = a.min(b);
        max_i16(a, b: i16) = a.max(b);
        min_u16(a, b: u16) = a.min(b);
        max_u16(a, b: u16) = a.max(b);
        eq16(a, b: i16) = -i16::from(a == b);
        gt_i16(a, b: i16) = -i16::from(a > b);
        shl16(a: u16; bits) = a << bits;
        shr_u16(a: u16; bits) = a >> bits;
        shr_i16(a: i16; bits) = a >> bits;

        add32(a, b: u32) = a.wrapping_add(b);
        sub32(a, b: u32) = a.wrapping_sub(b);
        mul32(a, b: u32) = a.wrapping_mul(b);
        min_i32(a, b: i32) = a.min(b);
        max_i32(a, b: i32) = a.max(b);
        min_u32(a, b: u32) = a.min(b);
        eq32(a, b: i32) = -i32::from(a == b);
        gt_i32(a, b: i32) = -i32::from(a > b);
        shr_u32(a: u32; bits) = a >> bits;
        shr_i32(a: i32; bits) = a >> bits;
        shl_each32(a, bits: u32) = a.unbounded_shl(bits);
        shr_each_u32(a, bits: u32) = a.unbounded_shr(bits);
        shr_each_i32(a, bits: i32) = a.wrapping_shr(bits as u32);

        add64(a, b: i64) = a.wrapping_add(b);
        abs64(a: i64) = a.wrapping_abs();
        mul_low_halves(a, b: u64) = u64::from(a as u32) * u64::from(b as u32);
        dot_u8(a, weights: u16) = ((a & 255) * (weights & 255)).wrapping_add((a >> 8) * (weights >> 8));
        dot_i16(a, b: i32) = (i32::from(a as i16) * i32::from(b as i16)).wrapping_add((a >> 16) * (b >> 16));

        add_f32(a, b: f32) = a + b;
        sub_f32(a, b: f32) = a - b;
        mul_f32(a, b: f32) = a * b;
        div_f32(a, b: f32) = a / b;
        i32_to_f32(a: u32) = (a as i32 as f32).to_bits();
        ceil_to_i32(a: u32) = {
            let (value, whole) = (f32::from_bits(a), f32::from_bits(a) as i32);
            (whole as u32).wrapping_add(u32::from((whole as f32) < value))
        };
        add_f64(a, b: f64) = a + b;
        sub_f64(a, b: f64) = a - b;
    }

    narrowing! {
        pack_i16(value: i32) -> i16 = value.clamp(i16::MIN.into(), i16::MAX.into());
        pack_u16(value: i32) -> u16 = value.clamp(0, u16::MAX.into());
        low_halves(value: u64) -> u32 = value;
        high_halves(value: u64) -> u32 = value >> 32;
    }

    zipping! {
        zip16(u16);
        zip32(u32);
    }

    #[inline(always)]
    fn shuffle8(self, index: Self) -> Self {
        let (bytes, index): ([u8; 32], [u8; 32]) = (transmute!(self), transmute!(index));
        let shuffled: [u8; 32] =
            std::array::from_fn(|i| bytes[i / 16 * 16 + usize::from(index[i]) % 16]);
        transmute!(shuffled)
    }

    #[inline(always)]
    fn cross64(self) -> [Self; 2] {
        let lanes = self.as_64();
        each!(i in 0..2 => transmute!([[lanes[i], lanes[i + 2]]; 2]))
    }

    #[inline(always)]
    fn split_channels([a, b, c, d]: [Self; 4]) -> [Self; 4] {
        // Blue and green, then red and alpha, of the first texels and of the second ones.
        let [first, second] = each!(texels in [[a.low_halves(b), c.low_halves(d)], [a.high_halves(b), c.high_halves(d)]] => {
            let low = each!(half in 0..2 => texels[half].shl_each32(Portable.splat32(16)).shr_i32(16));
            [low[0].pack_i16(low[1]), texels[0].shr_i32(16).pack_i16(texels[1].shr_i32(16))]
        });
        let low_bytes = Portable.splat16(0xFF);
        let [[blue, green], [red, alpha]] = each!(i in 0..2 => {
            [first[i].and(low_bytes).or(second[i].shl16(8)), first[i].shr_u16(8).or(second[i].without(low_bytes))]
        });
        [blue, green, red, alpha]
    }
}

impl Simd for Portable {
    const TILES: usize = 1;
    type V = Lanes;
    type Tile = Self;

    #[inline(always)]
    fn tile(self) -> Self {
        self
    }

    #[inline(never)]
    fn run<N: super::Named, R>(self, stage: impl FnOnce() -> R) -> R {
        stage()
    }

    #[inline(always)]
    fn splat16(self, value: u16) -> Lanes {
        Lanes([value; 16])
    }

    #[inline(always)]
    fn splat32(self, value: u32) -> Lanes {
        transmute!([value; 8])
    }

    #[inline(always)]
    fn splat64(self, value: i64) -> Lanes {
        transmute!([value; 4])
    }

    #[inline(always)]
    fn load(self, tiles: &[Lanes]) -> Lanes {
        tiles[0]
    }

    #[inline(always)]
    fn store(self, tiles: &mut [Lanes], vector: Lanes) {
        tiles[0] = vector;
    }

    #[inline(always)]
    fn join(self, first: Lanes, _: Lanes) -> Lanes {
        first
    }

    #[inline(always)]
    fn any(self, vector: Lanes) -> bool {
        vector.0 != [0; 16]
    }

    #[inline(always)]
    fn bits(self, mask: Lanes) -> u32 {
        mask.and(super::LANE_BITS).0.iter().fold(0, |bits, lane| bits | lane).into()
    }

    #[inline(always)]
    fn look_up_16(self, table: &[u8; 16], index: Lanes) -> Lanes {
        Lanes(index.0.map(|index| table[usize::from(index) % 16].into()))
    }

    #[inline(always)]
    fn look_up_words(self, [table, _]: [&[u32; 16]; 2], index: Lanes) -> Lanes {
        transmute!(index.as_32().map(|index| table[index as usize % 16]))
    }

    #[inline(always)]
    fn look_up_64(self, table: &[u16; 64], index: Lanes) -> Lanes {
        Lanes(index.0.map(|index| table[usize::from(index) % 64]))
    }
}

impl TileSimd for Portable {
    #[inline(always)]
    fn count(self, mask: Lanes) -> u32 {
        mask.0.iter().map(|lane| lane >> 15).sum::<u16>().into()
    }

    #[inline(always)]
    fn splat_rows(self, rows: &[u16; 4]) -> Lanes {
        transmute!(rows.map(|row| [row; 4]))
    }

    #[inline(always)]
    fn permute(self, tile: &Lanes, index: Lanes) -> Lanes {
        Lanes(index.0.map(|index| tile.0[usize::from(index) % 16]))
    }

    #[inline(always)]
    unsafe fn gather32(self, table: *const u32, offsets: &[u32; 8]) -> Lanes {
        // SAFETY: the caller vouches for the offsets.
        transmute!(offsets.map(|offset| unsafe { *table.add(offset as usize) }))
    }

    #[inline(always)]
    unsafe fn gather64(self, table: *const u32, offsets: [u32; 4]) -> Lanes {
        // SAFETY: the caller vouches for the offsets.
        let pair =
            |offset: u32| unsafe { table.add(offset as usize).cast::<i64>().read_unaligned() };
        Lanes::from_64(offsets.map(pair))
    }
}
