//! NEON, which every 64-bit Arm CPU has: a tile in two registers.

use std::arch::aarch64::*;

use zerocopy::transmute;

use super::{Lanes, Raw, Simd, TileSimd, each};

#[derive(Clone, Copy)]
pub(crate) struct Neon;

#[derive(Clone, Copy)]
pub(crate) struct Blocks([uint8x16_t; 2]);

/// Defines operations as intrinsics on each block, seen as the given type.
macro_rules! operations {
    ($($name:ident($this:ident $(, $other:ident)* : $type:ty $(; $count:ident)?) = $body:expr;)*) => {$(
        #[inline(always)]
        #[allow(clippy::useless_transmute, reason = "some operations see blocks as they are stored")]
        fn $name(self $(, $other: Self)* $(, $count: u32)?) -> Self {
            Self(each!(block in 0..2 => {
                let $this: $type = transmute!(self.0[block]);
                $(let $other: $type = transmute!($other.0[block]);)*
                // SAFETY: the target has NEON.
                transmute!(unsafe { $body })
            }))
        }
    )*};
}

impl Blocks {
    operations! {
        zip16_first(a, b: uint16x8_t) = vzip1q_u16(a, b);
        zip16_second(a, b: uint16x8_t) = vzip2q_u16(a, b);
        zip32_first(a, b: uint32x4_t) = vzip1q_u32(a, b);
        zip32_second(a, b: uint32x4_t) = vzip2q_u32(a, b);
        even_bytes(a, b: uint8x16_t) = vuzp1q_u8(a, b);
        odd_bytes(a, b: uint8x16_t) = vuzp2q_u8(a, b);
    }
}

impl Raw for Blocks {
    operations! {
        and(a, b: uint8x16_t) = vandq_u8(a, b);
        or(a, b: uint8x16_t) = vorrq_u8(a, b);
        xor(a, b: uint8x16_t) = veorq_u8(a, b);
        without(a, b: uint8x16_t) = vbicq_u8(a, b);
        select(mask, set, clear: uint8x16_t) = vbslq_u8(mask, set, clear);

        add16(a, b: uint16x8_t) = vaddq_u16(a, b);
        sub16(a, b: uint16x8_t) = vsubq_u16(a, b);
        add_sat_i16(a, b: int16x8_t) = vqaddq_s16(a, b);
        add_sat_u16(a, b: uint16x8_t) = vqaddq_u16(a, b);
        sub_sat_u16(a, b: uint16x8_t) = vqsubq_u16(a, b);
        mul16(a, b: uint16x8_t) = vmulq_u16(a, b);
        mul_high_i16(a, b: int16x8_t) = vuzp2q_s16(
            vreinterpretq_s16_s32(vmull_s16(vget_low_s16(a), vget_low_s16(b))),
            vreinterpretq_s16_s32(vmull_high_s16(a, b)),
        );
        min_i16(a, b: int16x8_t) = vminq_s16(a, b);
        max_i16(a, b: int16x8_t) = vmaxq_s16(a, b);
        min_u16(a, b: uint16x8_t) = vminq_u16(a, b);
        max_u16(a, b: uint16x8_t) = vmaxq_u16(a, b);
        eq16(a, b: uint16x8_t) = vceqq_u16(a, b);
        gt_i16(a, b: int16x8_t) = vcgtq_s16(a, b);
        shl16(a: uint16x8_t; bits) = vshlq_u16(a, vdupq_n_s16(bits as i16));
        shr_u16(a: uint16x8_t; bits) = vshlq_u16(a, vdupq_n_s16(-(bits as i16)));
        shr_i16(a: int16x8_t; bits) = vshlq_s16(a, vdupq_n_s16(-(bits as i16)));

        add32(a, b: uint32x4_t) = vaddq_u32(a, b);
        sub32(a, b: uint32x4_t) = vsubq_u32(a, b);
        mul32(a, b: uint32x4_t) = vmulq_u32(a, b);
        min_i32(a, b: int32x4_t) = vminq_s32(a, b);
        max_i32(a, b: int32x4_t) = vmaxq_s32(a, b);
        min_u32(a, b: uint32x4_t) = vminq_u32(a, b);
        eq32(a, b: uint32x4_t) = vceqq_u32(a, b);
        gt_i32(a, b: int32x4_t) = vcgtq_s32(a, b);
        shr_u32(a: uint32x4_t; bits) = vshlq_u32(a, vdupq_n_s32(-(bits as i32)));
        shr_i32(a: int32x4_t; bits) = vshlq_s32(a, vdupq_n_s32(-(bits as i32)));
        shl_each32(a, bits: uint32x4_t) = vshlq_u32(a, vreinterpretq_s32_u32(vminq_u32(bits, vdupq_n_u32(32))));
        shr_each_u32(a, bits: uint32x4_t) =
            vshlq_u32(a, vnegq_s32(vreinterpretq_s32_u32(vminq_u32(bits, vdupq_n_u32(32)))));
        shr_each_i32(a, bits: int32x4_t) = vshlq_s32(a, vnegq_s32(bits));

        add64(a, b: int64x2_t) = vaddq_s64(a, b);
        abs64(a: int64x2_t) = vabsq_s64(a);
        mul_low_halves(a, b: uint64x2_t) = vmull_u32(vmovn_u64(a), vmovn_u64(b));
        dot_u8(a, b: uint8x16_t) = vpaddq_u16(vmull_u8(vget_low_u8(a), vget_low_u8(b)), vmull_high_u8(a, b));
        dot_i16(a, b: int16x8_t) = vpaddq_s32(vmull_s16(vget_low_s16(a), vget_low_s16(b)), vmull_high_s16(a, b));

        add_f32(a, b: float32x4_t) = vaddq_f32(a, b);
        sub_f32(a, b: float32x4_t) = vsubq_f32(a, b);
        mul_f32(a, b: float32x4_t) = vmulq_f32(a, b);
        div_f32(a, b: float32x4_t) = vdivq_f32(a, b);
        i32_to_f32(a: int32x4_t) = vcvtq_f32_s32(a);
        ceil_to_i32(a: float32x4_t) = vcvtpq_s32_f32(a);
        add_f64(a, b: float64x2_t) = vaddq_f64(a, b);
        sub_f64(a, b: float64x2_t) = vsubq_f64(a, b);

        shuffle8(a, index: uint8x16_t) = vqtbl1q_u8(a, index);
        pack_i16(a, b: int32x4_t) = vqmovn_high_s32(vqmovn_s32(a), b);
        pack_u16(a, b: int32x4_t) = vqmovun_high_s32(vqmovun_s32(a), b);
        low_halves(a, b: uint32x4_t) = vuzp1q_u32(a, b);
        high_halves(a, b: uint32x4_t) = vuzp2q_u32(a, b);
    }

    #[inline(always)]
    fn zip16(self, high: Self) -> [Self; 2] {
        [self.zip16_first(high), self.zip16_second(high)]
    }

    #[inline(always)]
    fn zip32(self, high: Self) -> [Self; 2] {
        [self.zip32_first(high), self.zip32_second(high)]
    }

    #[inline(always)]
    fn cross64(self) -> [Self; 2] {
        let lanes: [u64; 4] = transmute!(self.0);
        each!(i in 0..2 => Self(transmute!([[lanes[i], lanes[i + 2]]; 2])))
    }

    #[inline(always)]
    fn split_channels([a, b, c, d]: [Self; 4]) -> [Self; 4] {
        let (even, odd) = ([a.even_bytes(b), c.even_bytes(d)], [a.odd_bytes(b), c.odd_bytes(d)]);
        [
            even[0].even_bytes(even[1]),
            odd[0].even_bytes(odd[1]),
            even[0].odd_bytes(even[1]),
            odd[0].odd_bytes(odd[1]),
        ]
    }
}

impl Simd for Neon {
    const TILES: usize = 1;
    type V = Blocks;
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
    fn splat16(self, value: u16) -> Blocks {
        Blocks(transmute!([value; 16]))
    }

    #[inline(always)]
    fn splat32(self, value: u32) -> Blocks {
        Blocks(transmute!([value; 8]))
    }

    #[inline(always)]
    fn splat64(self, value: i64) -> Blocks {
        Blocks(transmute!([value; 4]))
    }

    #[inline(always)]
    fn load(self, tiles: &[Lanes]) -> Blocks {
        Blocks(transmute!(tiles[0]))
    }

    #[inline(always)]
    fn store(self, tiles: &mut [Lanes], vector: Blocks) {
        tiles[0] = transmute!(vector.0);
    }

    #[inline(always)]
    fn join(self, first: Blocks, _: Blocks) -> Blocks {
        first
    }

    #[inline(always)]
    fn any(self, vector: Blocks) -> bool {
        // SAFETY: the target has NEON.
        unsafe { vmaxvq_u8(vorrq_u8(vector.0[0], vector.0[1])) != 0 }
    }

    #[inline(always)]
    fn bits(self, mask: Blocks) -> u32 {
        let [first, second]: [uint16x8_t; 2] = transmute!(mask.and(self.get(&super::LANE_BITS)).0);
        // SAFETY: the target has NEON.
        unsafe { vaddvq_u16(vorrq_u16(first, second)) }.into()
    }

    #[inline(always)]
    fn look_up_16(self, table: &[u8; 16], index: Blocks) -> Blocks {
        // An index past the table makes the high byte 0.
        let bytes = index.or(self.splat16(0x8000));
        // SAFETY: the target has NEON.
        Blocks(each!(block in 0..2 => unsafe { vqtbl1q_u8(transmute!(*table), bytes.0[block]) }))
    }

    #[inline(always)]
    fn look_up_words(self, [table, _]: [&[u32; 16]; 2], index: Blocks) -> Blocks {
        let bytes = index.mul32(self.splat32(0x0404_0404)).add32(self.splat32(0x0302_0100));
        // SAFETY: the target has NEON, and the load reads exactly `table`.
        unsafe {
            let table = vld1q_u8_x4(table.as_ptr().cast());
            Blocks(each!(block in 0..2 => vqtbl4q_u8(table, bytes.0[block])))
        }
    }

    #[inline(always)]
    fn look_up_64(self, table: &[u16; 64], index: Blocks) -> Blocks {
        let bytes = index.mul16(self.splat16(0x0202)).add16(self.splat16(0x0100));
        let beyond = bytes.xor(self.splat16(0x4040));
        // SAFETY: the target has NEON, and each load reads half of `table`.
        unsafe {
            let [low, high] =
                each!(half in 0..2 => vld1q_u8_x4(table[32 * half..].as_ptr().cast()));
            Blocks(
                each!(block in 0..2 => vqtbx4q_u8(vqtbl4q_u8(low, bytes.0[block]), high, beyond.0[block])),
            )
        }
    }
}

impl TileSimd for Neon {
    #[inline(always)]
    fn count(self, mask: Blocks) -> u32 {
        let [first, second]: [int16x8_t; 2] = transmute!(mask.0);
        // SAFETY: the target has NEON.
        unsafe { vaddvq_s16(vaddq_s16(first, second)) }.unsigned_abs().into()
    }

    #[inline(always)]
    fn splat_rows(self, rows: &[u16; 4]) -> Blocks {
        Blocks(transmute!(each!(row in 0..4 => [rows[row]; 4])))
    }

    #[inline(always)]
    fn permute(self, tile: &Lanes, index: Blocks) -> Blocks {
        let bytes = index.mul16(self.splat16(0x0202)).add16(self.splat16(0x0100));
        let [first, second] = self.get(tile).0;
        // SAFETY: the target has NEON.
        Blocks(
            each!(block in 0..2 => unsafe { vqtbl2q_u8(uint8x16x2_t(first, second), bytes.0[block]) }),
        )
    }

    #[inline(always)]
    unsafe fn gather32(self, table: *const u32, offsets: &[u32; 8]) -> Blocks {
        // SAFETY: the caller vouches for the offsets.
        self.get(&unsafe { super::portable::Portable.gather32(table, offsets) })
    }

    #[inline(always)]
    unsafe fn gather64(self, table: *const u32, offsets: [u32; 4]) -> Blocks {
        // SAFETY: the caller vouches for the offsets.
        self.get(&unsafe { super::portable::Portable.gather64(table, offsets) })
    }
}
