//! AVX-512 (F, BW, CD, DQ and VL, which every such CPU has): two tiles in a register.

use std::arch::x86_64::*;

use super::avx2::{Avx2, BY_CHANNEL, V256, operations};
use super::{Lanes, Raw, Simd, each};

#[derive(Clone, Copy)]
pub(crate) struct Avx512(Avx2);

#[derive(Clone, Copy)]
pub(crate) struct V512(__m512i);

impl Avx512 {
    pub fn detect() -> Option<Self> {
        // The compiler takes FMA and F16C to come with AVX-512.
        let present = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512cd")
            && is_x86_feature_detected!("avx512dq")
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("fma")
            && is_x86_feature_detected!("f16c");
        Avx2::detect().filter(|_| present).map(Self)
    }
}

impl Raw for V512 {
    operations! {
        and(a, b) = _mm512_and_si512(a, b);
        or(a, b) = _mm512_or_si512(a, b);
        xor(a, b) = _mm512_xor_si512(a, b);
        without(a, b) = _mm512_andnot_si512(b, a);
        select(mask, set, clear) = _mm512_ternarylogic_epi32::<0xCA>(mask, set, clear);

        add16(a, b) = _mm512_add_epi16(a, b);
        sub16(a, b) = _mm512_sub_epi16(a, b);
        add_sat_i16(a, b) = _mm512_adds_epi16(a, b);
        add_sat_u16(a, b) = _mm512_adds_epu16(a, b);
        sub_sat_u16(a, b) = _mm512_subs_epu16(a, b);
        mul16(a, b) = _mm512_mullo_epi16(a, b);
        mul_high_i16(a, b) = _mm512_mulhi_epi16(a, b);
        min_i16(a, b) = _mm512_min_epi16(a, b);
        max_i16(a, b) = _mm512_max_epi16(a, b);
        min_u16(a, b) = _mm512_min_epu16(a, b);
        max_u16(a, b) = _mm512_max_epu16(a, b);
        eq16(a, b) = _mm512_movm_epi16(_mm512_cmpeq_epi16_mask(a, b));
        gt_i16(a, b) = _mm512_movm_epi16(_mm512_cmpgt_epi16_mask(a, b));
        shl16(a; bits) = _mm512_sll_epi16(a, bits);
        shr_u16(a; bits) = _mm512_srl_epi16(a, bits);
        shr_i16(a; bits) = _mm512_sra_epi16(a, bits);

        add32(a, b) = _mm512_add_epi32(a, b);
        sub32(a, b) = _mm512_sub_epi32(a, b);
        mul32(a, b) = _mm512_mullo_epi32(a, b);
        min_i32(a, b) = _mm512_min_epi32(a, b);
        max_i32(a, b) = _mm512_max_epi32(a, b);
        min_u32(a, b) = _mm512_min_epu32(a, b);
        eq32(a, b) = _mm512_movm_epi32(_mm512_cmpeq_epi32_mask(a, b));
        gt_i32(a, b) = _mm512_movm_epi32(_mm512_cmpgt_epi32_mask(a, b));
        shr_u32(a; bits) = _mm512_srl_epi32(a, bits);
        shr_i32(a; bits) = _mm512_sra_epi32(a, bits);
        shl_each32(a, bits) = _mm512_sllv_epi32(a, bits);
        shr_each_u32(a, bits) = _mm512_srlv_epi32(a, bits);
        shr_each_i32(a, bits) = _mm512_srav_epi32(a, bits);

        add64(a, b) = _mm512_add_epi64(a, b);
        abs64(a) = _mm512_abs_epi64(a);
        mul_low_halves(a, b) = _mm512_mul_epu32(a, b);
        dot_u8(a, weights) = _mm512_maddubs_epi16(a, weights);
        dot_i16(a, b) = _mm512_madd_epi16(a, b);

        add_f32(a, b) = _mm512_castps_si512(_mm512_add_ps(_mm512_castsi512_ps(a), _mm512_castsi512_ps(b)));
        sub_f32(a, b) = _mm512_castps_si512(_mm512_sub_ps(_mm512_castsi512_ps(a), _mm512_castsi512_ps(b)));
        mul_f32(a, b) = _mm512_castps_si512(_mm512_mul_ps(_mm512_castsi512_ps(a), _mm512_castsi512_ps(b)));
        div_f32(a, b) = _mm512_castps_si512(_mm512_div_ps(_mm512_castsi512_ps(a), _mm512_castsi512_ps(b)));
        i32_to_f32(a) = _mm512_castps_si512(_mm512_cvtepi32_ps(a));
        ceil_to_i32(a) = _mm512_cvt_roundps_epi32::<{ _MM_FROUND_TO_POS_INF | _MM_FROUND_NO_EXC }>(_mm512_castsi512_ps(a));
        add_f64(a, b) = _mm512_castpd_si512(_mm512_add_pd(_mm512_castsi512_pd(a), _mm512_castsi512_pd(b)));
        sub_f64(a, b) = _mm512_castpd_si512(_mm512_sub_pd(_mm512_castsi512_pd(a), _mm512_castsi512_pd(b)));

        shuffle8(a, index) = _mm512_shuffle_epi8(a, index);
        pack_i16(a, b) = _mm512_packs_epi32(a, b);
        pack_u16(a, b) = _mm512_packus_epi32(a, b);
        low_halves(a, b) = _mm512_castps_si512(_mm512_shuffle_ps::<0x88>(_mm512_castsi512_ps(a), _mm512_castsi512_ps(b)));
        high_halves(a, b) = _mm512_castps_si512(_mm512_shuffle_ps::<0xDD>(_mm512_castsi512_ps(a), _mm512_castsi512_ps(b)));
    }

    #[inline(always)]
    fn zip16(self, high: Self) -> [Self; 2] {
        // SAFETY: a vector exists only where AVX-512 does.
        unsafe {
            [
                Self(_mm512_unpacklo_epi16(self.0, high.0)),
                Self(_mm512_unpackhi_epi16(self.0, high.0)),
            ]
        }
    }

    #[inline(always)]
    fn zip32(self, high: Self) -> [Self; 2] {
        // SAFETY: a vector exists only where AVX-512 does.
        unsafe {
            [
                Self(_mm512_unpacklo_epi32(self.0, high.0)),
                Self(_mm512_unpackhi_epi32(self.0, high.0)),
            ]
        }
    }

    #[inline(always)]
    fn cross64(self) -> [Self; 2] {
        // SAFETY: a vector exists only where AVX-512 does.
        unsafe {
            [
                Self(_mm512_permutex_epi64::<0x88>(self.0)),
                Self(_mm512_permutex_epi64::<0xDD>(self.0)),
            ]
        }
    }

    #[inline(always)]
    fn split_channels(pairs: [Self; 4]) -> [Self; 4] {
        // SAFETY: a vector exists only where AVX-512 does.
        unsafe {
            let order = _mm512_broadcast_i32x4(std::ptr::read_volatile(&BY_CHANNEL));
            let [a, b, c, d] = each!(i in 0..4 => Self(_mm512_shuffle_epi8(pairs[i].0, order)));
            let (first, second) = (a.zip32(b), c.zip32(d));
            [
                Self(_mm512_unpacklo_epi64(first[0].0, second[0].0)),
                Self(_mm512_unpackhi_epi64(first[0].0, second[0].0)),
                Self(_mm512_unpacklo_epi64(first[1].0, second[1].0)),
                Self(_mm512_unpackhi_epi64(first[1].0, second[1].0)),
            ]
        }
    }
}

impl Simd for Avx512 {
    const TILES: usize = 2;
    type V = V512;
    type Tile = Avx2;

    #[inline(always)]
    fn tile(self) -> Avx2 {
        self.0
    }

    #[inline(always)]
    fn run<N: super::Named, R>(self, stage: impl FnOnce() -> R) -> R {
        // SAFETY: the token proves that the CPU has these features.
        unsafe { N::avx512(stage) }
    }

    #[inline(always)]
    fn splat16(self, value: u16) -> V512 {
        // SAFETY: the token proves AVX-512.
        V512(unsafe { _mm512_set1_epi16(value as i16) })
    }

    #[inline(always)]
    fn splat32(self, value: u32) -> V512 {
        // SAFETY: the token proves AVX-512.
        V512(unsafe { _mm512_set1_epi32(value as i32) })
    }

    #[inline(always)]
    fn splat64(self, value: i64) -> V512 {
        // SAFETY: the token proves AVX-512.
        V512(unsafe { _mm512_set1_epi64(value) })
    }

    #[inline(always)]
    fn load(self, tiles: &[Lanes]) -> V512 {
        // SAFETY: the token proves AVX-512, and two `Lanes` have a register's size.
        V512(unsafe { _mm512_loadu_si512(tiles[..2].as_ptr().cast()) })
    }

    #[inline(always)]
    fn store(self, tiles: &mut [Lanes], vector: V512) {
        // SAFETY: the token proves AVX-512, and two `Lanes` have a register's size.
        unsafe { _mm512_storeu_si512(tiles[..2].as_mut_ptr().cast(), vector.0) }
    }

    #[inline(always)]
    fn join(self, first: V256, second: V256) -> V512 {
        // SAFETY: the token proves AVX-512.
        V512(unsafe { _mm512_inserti64x4::<1>(_mm512_castsi256_si512(first.0), second.0) })
    }

    #[inline(always)]
    fn spread64(self, tiles: &[Lanes], lane: usize) -> V512 {
        let [first, second] = [lane as i64, lane as i64 + 4];
        // SAFETY: the token proves AVX-512.
        V512(unsafe {
            let lanes =
                _mm512_setr_epi64(first, first, first, first, second, second, second, second);
            _mm512_permutexvar_epi64(lanes, self.load(tiles).0)
        })
    }

    #[inline(always)]
    fn spread32(self, words: &[u32; 2]) -> V512 {
        let both = self.splat64(zerocopy::transmute!(*words));
        let order = self.join(self.0.splat32(0x0302_0100), self.0.splat32(0x0706_0504));
        both.shuffle8(order)
    }

    #[inline(always)]
    fn any(self, vector: V512) -> bool {
        // SAFETY: the token proves AVX-512.
        unsafe { _mm512_test_epi32_mask(vector.0, vector.0) != 0 }
    }

    #[inline(always)]
    fn bits(self, mask: V512) -> u32 {
        // SAFETY: the token proves AVX-512.
        unsafe { _mm512_movepi16_mask(mask.0) }
    }

    #[inline(always)]
    fn mask(self, bits: u32) -> V512 {
        // SAFETY: the token proves AVX-512.
        V512(unsafe { _mm512_movm_epi16(bits) })
    }

    #[inline(always)]
    fn look_up_16(self, table: &[u8; 16], index: V512) -> V512 {
        // SAFETY: the token proves AVX-512, and the load reads exactly `table`.
        V512(unsafe {
            let table = _mm512_broadcast_i32x4(_mm_loadu_si128(table.as_ptr().cast()));
            // A set top bit makes the high byte 0.
            _mm512_shuffle_epi8(table, index.or(self.splat16(0x8000)).0)
        })
    }

    #[inline(always)]
    fn look_up_words(self, tables: [&[u32; 16]; 2], index: V512) -> V512 {
        let index = index.or(self.join(self.0.splat32(0), self.0.splat32(16)));
        // SAFETY: the token proves AVX-512, and each load reads exactly a table.
        V512(unsafe {
            let [first, second] = each!(i in 0..2 => _mm512_loadu_si512(tables[i].as_ptr().cast()));
            _mm512_permutex2var_epi32(first, index.0, second)
        })
    }

    #[inline(always)]
    fn try_look_up_32(self, table: &[u16; 32], index: V512) -> Option<V512> {
        // SAFETY: the token proves AVX-512, and the load reads exactly `table`.
        Some(V512(unsafe {
            _mm512_permutexvar_epi16(index.0, _mm512_loadu_si512(table.as_ptr().cast()))
        }))
    }

    #[inline(always)]
    fn look_up_64(self, table: &[u16; 64], index: V512) -> V512 {
        // SAFETY: the token proves AVX-512, and each load reads half of `table`.
        V512(unsafe {
            let [low, high] =
                each!(half in 0..2 => _mm512_loadu_si512(table[32 * half..].as_ptr().cast()));
            _mm512_permutex2var_epi16(low, index.0, high)
        })
    }
}
