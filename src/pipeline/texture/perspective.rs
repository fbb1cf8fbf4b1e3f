//! The TMU's reciprocal and logarithm of W.

use zerocopy::FromZeros;

use crate::chip::Gradient;
use crate::chip::reciprocal::{LOGARITHMS, RECIPROCALS, Reciprocal, interpolate};
use crate::pipeline::pairs;
use crate::pipeline::plan::plane::Values;
use crate::pipeline::raster::list::{CAPACITY, List, vectors};
use crate::pipeline::shade::depth::{NORMALISER, W_BITS, normalise};
use crate::simd::{Gather, I16, I32, I64, Simd, U32, each, per_tile, stage};

/// The exponent field of a [normalised](normalise) W from 1 up to 2.
const EXPONENT_OF_ONE: u32 = 12 + 32;
/// And that of 2⁻¹⁶.
const EXPONENT_OF_LEAST: u32 = 12 + 16;
/// What the table gives for W = 1. The chip's logarithm is this less the table's.
const LOG_OF_ONE: u32 = EXPONENT_OF_ONE << 8;

/// Two words for each of the 512 segments, so that one load serves a pixel.
///
/// The first is the reciprocal at the segment's start, shifted up by 9. The second has twice its
/// slope in the low half. The high half serves the rounded logarithm, which steps at most once in
/// a segment: added to the segment's number and fraction, it carries the logarithm into bit 9.
static SEGMENTS: [u32; 1022 + Gather::SPAN] = {
    const fn log(segment: usize, fraction: u32) -> u32 {
        (interpolate(&LOGARITHMS, segment, fraction) + 8192) >> 14
    }
    let mut table = [0; _];
    let mut segment = 0;
    while segment < 512 {
        // The first fraction with a greater logarithm, or 256.
        let (mut step, mut bit) = (0, 128);
        while bit > 0 {
            if log(segment, step + bit) == log(segment, 0) {
                step += bit;
            }
            bit /= 2;
        }
        let carry = 512 * log(segment, 0) + 512 - (step + 1) - 256 * segment as u32;
        let slope = 2 * (RECIPROCALS[segment + 1] as i32 - RECIPROCALS[segment] as i32);
        table[2 * segment] = RECIPROCALS[segment] << 9;
        table[2 * segment + 1] = carry << 16 | slope as u16 as u32;
        segment += 1;
    }
    table
};

/// So many segments are looked up in registers.
const NEAR: usize = 16;

/// The first words of the segments, and the second ones. After the last, they start again.
static ROUND: [[u32; 512 + NEAR]; 2] = {
    let mut tables = [[0; _]; 2];
    let mut i = 0;
    while i < 512 + NEAR {
        (tables[0][i], tables[1][i]) = (SEGMENTS[i % 512 * 2], SEGMENTS[i % 512 * 2 + 1]);
        i += 1;
    }
    tables
};

/// The values of W in a list. Wider ranges cost more.
#[derive(Clone, Copy, PartialEq, Eq, FromZeros)]
#[repr(u8)]
pub(crate) enum WRange {
    /// From 2⁻¹⁶ up to 1, as in a scene.
    BelowOne = 0,
    /// From 2⁻¹⁶ up to 2, so that the reciprocal still has 32 bits, and is not scaled up.
    BelowTwo = 1,
    Any = 2,
}

/// 1/W for the listed tiles.
#[derive(FromZeros)]
pub(crate) struct Reciprocals {
    pub range: WRange,
    pub low: [Values<u32>; 2],
    /// These two are only for [`WRange::Any`].
    pub high: [Values<u32>; 2],
    /// By how many bits the reciprocal is scaled up.
    pub up: [Values<u32>; 2],
    /// What W adds to the LOD: −log₂ W².
    pub lod: Values<i16>,
    segments: [Values<u32>; 2],
}

impl Reciprocals {
    /// Sprites, skies and overlays face the eye, so W is the same all over a triangle. If that holds
    /// for each of the list's `triangles`, and in [`WRange::BelowTwo`], one look-up each will do.
    #[inline(always)]
    pub fn try_constant<S: Simd>(
        &mut self,
        simd: S,
        list: &List,
        triangles: impl Iterator<Item = Gradient<i64>> + Clone,
    ) -> bool {
        let is_constant =
            |Gradient([w, dx, dy]): Gradient<i64>| dx | dy == 0 && (1 << 16..2 << 32).contains(&w);
        if !triangles.clone().all(is_constant) {
            return false;
        }
        self.range = WRange::BelowTwo;
        stage!(simd, {
            let (simd, mut values) = (simd.tile(), [(0, 0); CAPACITY]);
            for (value, w) in values.iter_mut().zip(triangles) {
                let reciprocal = Reciprocal::of(w.0[0]);
                *value = (reciprocal.value as u32, (2 * reciprocal.log) as i16);
            }
            for entry in 0..=list.len() {
                let (reciprocal, lod) = values[list.slot(entry)];
                each!(i in 0..2 => self.low[i].set(entry, U32::splat(simd, reciprocal)));
                self.lod.set(entry, I16::splat(simd, lod));
            }
        });
        true
    }

    /// `w` gives a listed tile's W plus a constant. `wraps` is for any triangle.
    #[inline(always)]
    pub fn compute<S: Simd>(
        &mut self,
        simd: S,
        tiles: usize,
        wraps: bool,
        needs_lod: bool,
        w: impl Fn(usize, i64) -> [I64<S>; 4] + Copy,
    ) {
        let this = &mut *self;
        if wraps || !stage!(simd, this.try_range::<S, false>(simd, tiles, needs_lod, w)) {
            stage!(simd, self.try_range::<S, true>(simd, tiles, needs_lod, w));
        }
    }

    /// Unless `ANY`, it gives up and says so if a value needs [`WRange::Any`].
    #[inline(always)]
    fn try_range<S: Simd, const ANY: bool>(
        &mut self,
        simd: S,
        tiles: usize,
        needs_lod: bool,
        w: impl Fn(usize, i64) -> [I64<S>; 4],
    ) -> bool {
        let Self { low, high, up, lod, segments: [first, second], range } = self;
        let padded = tiles.min(CAPACITY).next_multiple_of(S::TILES);
        let (mut greatest, mut least) = (I32::splat(simd, 0), I32::splat(simd, i32::MAX));
        let storage = [&mut first.0[..padded], &mut second.0[..padded]];
        let segments = Gather::new(
            &SEGMENTS,
            0,
            storage,
            #[inline(always)]
            |tile| {
                let mut w = w(tile, if ANY { 0 } else { NORMALISER });
                if ANY {
                    // The signs wait where the high halves will be.
                    each!(i in 0..2 => high[i].set(tile, (I32::high_halves(pairs(w)[i]) >> 31).unsigned()));
                    w = each!(i in 0..4 => w[i].abs() & W_BITS | NORMALISER);
                }
                let normal = normalise(w);
                greatest = greatest.max(normal[0].max(normal[1]));
                least = least.min(normal[0].min(normal[1]));
                each!(i in 0..2 => {
                    // It waits where the reciprocal will be.
                    low[i].set(tile, normal[i].unsigned());
                    normal[i].unsigned() >> 10 & 0x3FE
                })
            },
        );
        *range = if ANY { WRange::Any } else { WRange::between(simd, least, greatest) };
        if !ANY && *range == WRange::Any {
            return false;
        }

        let above_one = *range != WRange::BelowOne;
        for tile in vectors::<S>(tiles) {
            let normals = each!(i in 0..2 => low[i].get(simd, tile));
            let entries = look_up(simd, segments, low, tile);
            let logs = each!(i in 0..2 => {
                let Interpolated { mantissa, exponent, log } = interpolate_in(entries[i], normals[i], above_one);
                let shift = exponent - EXPONENT_OF_LEAST;
                if ANY {
                    let excess = (exponent - EXPONENT_OF_ONE).signed().max(0).unsigned();
                    let (halves, log) = any_reciprocal(simd, mantissa, shift - excess, high[i].get(simd, tile), log);
                    up[i].set(tile, excess);
                    low[i].set(tile, halves[0]);
                    high[i].set(tile, halves[1]);
                    log
                } else {
                    low[i].set(tile, mantissa.shr_each(shift));
                    log
                }
            });
            if needs_lod {
                let log = LOG_OF_ONE as i16 - I16::pack(logs);
                lod.set(tile, log + log);
            }
        }
        true
    }
}

impl WRange {
    /// From the least and greatest [normalised](normalise) W of each lane.
    #[inline(always)]
    fn between<S: Simd>(simd: S, least: I32<S>, greatest: I32<S>) -> Self {
        let [smallest, one, two] = each!(exponent in [EXPONENT_OF_LEAST, EXPONENT_OF_ONE, EXPONENT_OF_ONE + 1] => (exponent << 20) as i32);
        if I32::splat(simd, smallest).gt(least).any() || greatest.gt(two - 1).any() {
            Self::Any
        } else if greatest.gt(one - 1).any() {
            Self::BelowTwo
        } else {
            Self::BelowOne
        }
    }
}

/// The two words of each pixel's segment, for the vector that starts at `tile`.
#[inline(always)]
fn look_up<S: Simd>(
    simd: S,
    segments: Gather<'_>,
    normals: &[Values<u32>; 2],
    tile: usize,
) -> [[U32<S>; 2]; 2] {
    // The segment of each tile's sixth pixel is the middle one of those near.
    let firsts = each!(i in [tile, tile + S::TILES - 1] => (normals[1].0[i].as_32()[1] >> 11).wrapping_sub(NEAR as u32 / 2));
    let first = per_tile!(simd, i from 0 => U32::splat(simd.tile(), firsts[i]));
    let near = each!(i in 0..2 => (normals[i].get(simd, tile) >> 11) - first);
    if ((near[0] | near[1]) & !(NEAR as u32 - 1)).any() {
        let rows = segments.pairs::<S, 1>(simd, tile);
        let words = pairs(each!(i in 0..4 => rows[i][0]));
        return each!(i in 0..2 => [U32::low_halves(words[i]), I32::high_halves(words[i]).unsigned()]);
    }
    let tables = each!(word in 0..2 => each!(i in 0..2 => {
        ROUND[word][firsts[i] as usize % 512..].first_chunk().expect("there are enough after the last")
    }));
    each!(i in 0..2 => each!(word in 0..2 => near[i].look_up_16(tables[word])))
}

struct Interpolated<S: Simd> {
    /// The reciprocal's.
    mantissa: U32<S>,
    /// W's exponent field, and its logarithm.
    exponent: U32<S>,
    log: U32<S>,
}

/// Where a [normalised](normalise) W lies in its segment.
#[inline(always)]
fn interpolate_in<S: Simd>(
    [start, slope_and_carry]: [U32<S>; 2],
    normal: U32<S>,
    above_one: bool,
) -> Interpolated<S> {
    // The exponent field, 9 bits of segment and 8 of fraction.
    let mut normal = normal >> 3;
    let exponent = normal >> 17;
    if above_one {
        // From 1 up the chip drops W's low 16 bits, and below 2 the fraction has one of them.
        normal = normal.without(exponent.eq(EXPONENT_OF_ONE) >> 31);
    }
    let change = slope_and_carry.signed().dot((normal & 255).signed());
    let (mantissa, log) =
        ((start + change.unsigned()) & !511, (normal + (slope_and_carry >> 16)) >> 9);
    Interpolated { mantissa, exponent, log }
}

/// The halves of ±`mantissa` >> `shift` for a shift of either sign, and the logarithm, with the
/// chip's values where W is 0.
#[inline(always)]
fn any_reciprocal<S: Simd>(
    simd: S,
    mantissa: U32<S>,
    shift: U32<S>,
    negative: U32<S>,
    log: U32<S>,
) -> ([U32<S>; 2], U32<S>) {
    let low = mantissa.shr_each(shift) | mantissa.shl_each(-shift);
    let high = (mantissa.shr_each(shift + 32) ^ negative) - (negative & low.eq(0));
    let low = (low ^ negative) - negative;

    let is_zero = shift.eq(EXPONENT_OF_LEAST.wrapping_neg());
    let low = is_zero.select(negative | i32::MAX as u32, low);
    // Any logarithm that lifts the LOD past both limits serves.
    ([low, high.without(is_zero)], is_zero.select(U32::splat(simd, LOG_OF_ONE - 10_000), log))
}
