//! AVX2: a tile in a register.

use std::arch::x86_64::*;

use super::{Lanes, Raw, Simd, TileSimd, each};

#[derive(Clone, Copy)]
pub(crate) struct Avx2(());

#[derive(Clone, Copy)]
pub(crate) struct V256(pub(super) __m256i);

impl Avx2 {
    pub fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt");
        present.then_some(Self(()))
    }
}

/// Defines operations as intrinsics on the registers inside their arguments.
macro_rules! operations {
    ($($name:ident($this:ident $(, $other:ident)* $(; $count:ident)?) = $body:expr;)*) => {$(
        #[inline(always)]
        fn $name(self $(, $other: Self)* $(, $count: u32)?) -> Self {
            let ($this, $($other,)*) = (self.0, $($other.0,)*);
            // SAFETY: a vector exists only where its instructions do.
            Self(unsafe {
                $(let $count = _mm_cvtsi32_si128($count as i32);)?
                $body
            })
        }
    )*};
}
pub(super) use operations;

/// In each block, the two texels of two pixels become each channel's pairs for those pixels.
/// It is read as a volatile, or the compiler merges this shuffle with its neighbours into more.
pub(super) static BY_CHANNEL: __m128i =
    zerocopy::transmute!([0u8, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15]);

impl Raw for V256 {
    operations! {
        and(a, b) = _mm256_and_si256(a, b);
        or(a, b) = _mm256_or_si256(a, b);
        xor(a, b) = _mm256_xor_si256(a, b);
        without(a, b) = _mm256_andnot_si256(b, a);
        select(mask, set, clear) = _mm256_blendv_epi8(clear, set, mask);

        add16(a, b) = _mm256_add_epi16(a, b);
        sub16(a, b) = _mm256_sub_epi16(a, b);
        add_sat_i16(a, b) = _mm256_adds_epi16(a, b);
        add_sat_u16(a, b) = _mm256_adds_epu16(a, b);
        sub_sat_u16(a, b) = _mm256_subs_epu16(a, b);
        mul16(a, b) = _mm256_mullo_epi16(a, b);
        mul_high_i16(a, b) = _mm256_mulhi_epi16(a, b);
        min_i16(a, b) = _mm256_min_epi16(a, b);
        max_i16(a, b) = _mm256_max_epi16(a, b);
        min_u16(a, b) = _mm256_min_epu16(a, b);
        max_u16(a, b) = _mm256_max_epu16(a, b);
        eq16(a, b) = _mm256_cmpeq_epi16(a, b);
        gt_i16(a, b) = _mm256_cmpgt_epi16(a, b);
        shl16(a; bits) = _mm256_sll_epi16(a, bits);
        shr_u16(a; bits) = _mm256_srl_epi16(a, bits);
        shr_i16(a; bits) = _mm256_sra_epi16(a, bits);

        add32(a, b) = _mm256_add_epi32(a, b);
        sub32(a, b) = _mm256_sub_epi32(a, b);
        mul32(a, b) = _mm256_mullo_epi32(a, b);
        min_i32(a, b) = _mm256_min_epi32(a, b);
        max_i32(a, b) = _mm256_max_epi32(a, b);
        min_u32(a, b) = _mm256_min_epu32(a, b);
        eq32(a, b) = _mm256_cmpeq_epi32(a, b);
        gt_i32(a, b) = _mm256_cmpgt_epi32(a, b);
        shr_u32(a; bits) = _mm256_srl_epi32(a, bits);
        shr_i32(a; bits) = _mm256_sra_epi32(a, bits);
        shl_each32(a, bits) = _mm256_sllv_epi32(a, bits);
        shr_each_u32(a, bits) = _mm256_srlv_epi32(a, bits);
        shr_each_i32(a, bits) = _mm256_srav_epi32(a, bits);

        add64(a, b) = _mm256_add_epi64(a, b);
        abs64(a) = {
            let sign = _mm256_cmpgt_epi64(_mm256_setzero_si256(), a);
            _mm256_sub_epi64(_mm256_xor_si256(a, sign), sign)
        };
        mul_low_halves(a, b) = _mm256_mul_epu32(a, b);
        dot_u8(a, weights) = _mm256_maddubs_epi16(a, weights);
        dot_i16(a, b) = _mm256_madd_epi16(a, b);

        add_f32(a, b) = _mm256_castps_si256(_mm256_add_ps(_mm256_castsi256_ps(a), _mm256_castsi256_ps(b)));
        sub_f32(a, b) = _mm256_castps_si256(_mm256_sub_ps(_mm256_castsi256_ps(a), _mm256_castsi256_ps(b)));
        mul_f32(a, b) = _mm256_castps_si256(_mm256_mul_ps(_mm256_castsi256_ps(a), _mm256_castsi256_ps(b)));
        div_f32(a, b) = _mm256_castps_si256(_mm256_div_ps(_mm256_castsi256_ps(a), _mm256_castsi256_ps(b)));
        i32_to_f32(a) = _mm256_castps_si256(_mm256_cvtepi32_ps(a));
        ceil_to_i32(a) = _mm256_cvttps_epi32(_mm256_ceil_ps(_mm256_castsi256_ps(a)));
        add_f64(a, b) = _mm256_castpd_si256(_mm256_add_pd(_mm256_castsi256_pd(a), _mm256_castsi256_pd(b)));
        sub_f64(a, b) = _mm256_castpd_si256(_mm256_sub_pd(_mm256_castsi256_pd(a), _mm256_castsi256_pd(b)));

        shuffle8(a, index) = _mm256_shuffle_epi8(a, index);
        pack_i16(a, b) = _mm256_packs_epi32(a, b);
        pack_u16(a, b) = _mm256_packus_epi32(a, b);
        low_halves(a, b) = _mm256_castps_si256(_mm256_shuffle_ps::<0x88>(_mm256_castsi256_ps(a), _mm256_castsi256_ps(b)));
        high_halves(a, b) = _mm256_castps_si256(_mm256_shuffle_ps::<0xDD>(_mm256_castsi256_ps(a), _mm256_castsi256_ps(b)));
    }

    #[inline(always)]
    fn zip16(self, high: Self) -> [Self; 2] {
        // SAFETY: a vector exists only where AVX2 does.
        unsafe {
            [
                Self(_mm256_unpacklo_epi16(self.0, high.0)),
                Self(_mm256_unpackhi_epi16(self.0, high.0)),
            ]
        }
    }

    #[inline(always)]
    fn zip32(self, high: Self) -> [Self; 2] {
        // SAFETY: a vector exists only where AVX2 does.
        unsafe {
            [
                Self(_mm256_unpacklo_epi32(self.0, high.0)),
                Self(_mm256_unpackhi_epi32(self.0, high.0)),
            ]
        }
    }

    #[inline(always)]
    fn cross64(self) -> [Self; 2] {
        // SAFETY: a vector exists only where AVX2 does.
        unsafe {
            [
                Self(_mm256_permute4x64_epi64::<0x88>(self.0)),
                Self(_mm256_permute4x64_epi64::<0xDD>(self.0)),
            ]
        }
    }

    #[inline(always)]
    fn split_channels(pairs: [Self; 4]) -> [Self; 4] {
        // SAFETY: a vector exists only where AVX2 does.
        unsafe {
            let order = _mm256_broadcastsi128_si256(std::ptr::read_volatile(&BY_CHANNEL));
            let [a, b, c, d] = each!(i in 0..4 => Self(_mm256_shuffle_epi8(pairs[i].0, order)));
            let (first, second) = (a.zip32(b), c.zip32(d));
            [
                Self(_mm256_unpacklo_epi64(first[0].0, second[0].0)),
                Self(_mm256_unpackhi_epi64(first[0].0, second[0].0)),
                Self(_mm256_unpacklo_epi64(first[1].0, second[1].0)),
                Self(_mm256_unpackhi_epi64(first[1].0, second[1].0)),
            ]
        }
    }
}

impl Simd for Avx2 {
    const TILES: usize = 1;
    type V = V256;
    type Tile = Self;

    #[inline(always)]
    fn tile(self) -> Self {
        self
    }

    #[inline(always)]
    fn run<N: super::Named, R>(self, stage: impl FnOnce() -> R) -> R {
        // SAFETY: the token proves that the CPU has these features.
        unsafe { N::avx2(stage) }
    }

    #[inline(always)]
    fn splat16(self, value: u16) -> V256 {
        // SAFETY: the token proves AVX2.
        V256(unsafe { _mm256_set1_epi16(value as i16) })
    }

    #[inline(always)]
    fn splat32(self, value: u32) -> V256 {
        // SAFETY: the token proves AVX2.
        V256(unsafe { _mm256_set1_epi32(value as i32) })
    }

    #[inline(always)]
    fn splat64(self, value: i64) -> V256 {
        // SAFETY: the token proves AVX2.
        V256(unsafe { _mm256_set1_epi64x(value) })
    }

    #[inline(always)]
    fn load(self, tiles: &[Lanes]) -> V256 {
        // SAFETY: the token proves AVX2, and `Lanes` has a register's size and alignment.
        V256(unsafe { _mm256_load_si256(std::ptr::from_ref(&tiles[0]).cast()) })
    }

    #[inline(always)]
    fn store(self, tiles: &mut [Lanes], vector: V256) {
        // SAFETY: the token proves AVX2, and `Lanes` has a register's size and alignment.
        unsafe { _mm256_store_si256(std::ptr::from_mut(&mut tiles[0]).cast(), vector.0) }
    }

    #[inline(always)]
    fn join(self, first: V256, _: V256) -> V256 {
        first
    }

    #[inline(always)]
    fn any(self, vector: V256) -> bool {
        // SAFETY: the token proves AVX2.
        unsafe { _mm256_testz_si256(vector.0, vector.0) == 0 }
    }

    #[inline(always)]
    fn bits(self, mask: V256) -> u32 {
        // SAFETY: the token proves AVX2.
        unsafe {
            let [low, high] =
                [_mm256_castsi256_si128(mask.0), _mm256_extracti128_si256::<1>(mask.0)];
            _mm_movemask_epi8(_mm_packs_epi16(low, high)) as u32
        }
    }

    #[inline(always)]
    fn look_up_16(self, table: &[u8; 16], index: V256) -> V256 {
        // A set top bit makes the high byte 0.
        self.shuffle(table, index.or(self.splat16(0x8000)))
    }

    #[inline(always)]
    fn look_up_words(self, [table, _]: [&[u32; 16]; 2], index: V256) -> V256 {
        // SAFETY: the token proves AVX2, and each load reads half of `table`.
        V256(unsafe {
            let [low, high] = each!(half in 0..2 => {
                _mm256_permutevar8x32_ps(_mm256_loadu_ps(table[8 * half..].as_ptr().cast()), index.0)
            });
            let is_high = _mm256_castsi256_ps(_mm256_slli_epi32::<28>(index.0));
            _mm256_castps_si256(_mm256_blendv_ps(low, high, is_high))
        })
    }

    #[inline(always)]
    fn look_up_64(self, table: &[u16; 64], index: V256) -> V256 {
        let parts: &[[u8; 16]; 8] = zerocopy::transmute_ref!(table);
        let bytes =
            index.and(self.splat16(7)).mul16(self.splat16(0x0202)).add16(self.splat16(0x0100));
        let part = index.shr_u16(3);
        // SAFETY: the token proves AVX2.
        let first = unsafe { _mm256_cvtsi256_si32(part.0) } as usize & 7;
        // Neighbouring pixels mostly name neighbouring entries.
        if self.count(part.eq16(self.splat16(first as u16))) == 16 {
            return self.shuffle(&parts[first], bytes);
        }
        let mut entries = self.splat16(0);
        for (number, table) in (0..).zip(parts) {
            entries = entries.or(self.shuffle(table, bytes).and(part.eq16(self.splat16(number))));
        }
        entries
    }
}

impl Avx2 {
    #[inline(always)]
    fn shuffle(self, table: &[u8; 16], bytes: V256) -> V256 {
        // SAFETY: the token proves AVX2, and the load reads exactly `table`.
        V256(unsafe {
            _mm256_shuffle_epi8(
                _mm256_broadcastsi128_si256(_mm_loadu_si128(table.as_ptr().cast())),
                bytes.0,
            )
        })
    }
}

impl TileSimd for Avx2 {
    #[inline(always)]
    fn count(self, mask: V256) -> u32 {
        // SAFETY: the token proves AVX2.
        unsafe { _mm256_movemask_epi8(mask.0) }.count_ones() / 2
    }

    #[inline(always)]
    fn splat_rows(self, rows: &[u16; 4]) -> V256 {
        const ORDER: Lanes = Lanes::from_64([
            0x0100_0100_0100_0100,
            0x0302_0302_0302_0302,
            0x0504_0504_0504_0504,
            0x0706_0706_0706_0706,
        ]);
        // SAFETY: the token proves AVX2.
        V256(unsafe {
            _mm256_shuffle_epi8(self.splat64(zerocopy::transmute!(*rows)).0, self.get(&ORDER).0)
        })
    }

    #[inline(always)]
    fn permute(self, tile: &Lanes, index: V256) -> V256 {
        let [first, second]: &[[u8; 16]; 2] = zerocopy::transmute_ref!(tile);
        // A shuffle goes by the low four bits of each byte.
        let bytes = index.mul16(self.splat16(0x0202)).add16(self.splat16(0x0100));
        index
            .gt_i16(self.splat16(7))
            .select(self.shuffle(second, bytes), self.shuffle(first, bytes))
    }

    #[inline(always)]
    unsafe fn gather32(self, table: *const u32, offsets: &[u32; 8]) -> V256 {
        // SAFETY: the token proves AVX2, and the caller vouches for the offsets.
        unsafe {
            let [a, b, c, d, e, f, g, h] =
                each!(i in [0, 1, 2, 3, 4, 5, 6, 7] => *table.add(offsets[i] as usize) as i32);
            V256(_mm256_setr_epi32(a, b, c, d, e, f, g, h))
        }
    }

    #[inline(always)]
    unsafe fn gather64(self, table: *const u32, offsets: [u32; 4]) -> V256 {
        // SAFETY: the token proves AVX2, and the caller vouches for the offsets.
        unsafe {
            // Loading whole blocks and dropping half of each takes fewer shuffles than inserting.
            let [a, b] = each!(i in 0..2 => {
                _mm256_loadu2_m128i(table.add(offsets[i + 2] as usize).cast(), table.add(offsets[i] as usize).cast())
            });
            V256(_mm256_unpacklo_epi64(a, b))
        }
    }
}
