//! Where a texture is magnified, a tile of samples shows only a *patch* of 4×4 texels. Its
//! coordinates are then [projected](super::projection) once, at its centre, and go linearly from there.

use super::projection::{FRACTION_BITS, Projection, UNIT_W};
use crate::regs::{Factor, TextureMode};

/// The fraction bits of a place within a patch, which so has 16.
pub(crate) const PATCH_BITS: u32 = 14;
pub(crate) const TEXEL: i32 = 1 << PATCH_BITS;
/// The most for a tile's steps times W's relative ones. It keeps a corner within 1/256 of a texel.
pub(crate) const MOST_BEND: f32 = 28.0;

/// What a TMU's registers mean for patches. Lengths count in parts of a [`TEXEL`].
#[derive(Clone, Copy)]
pub(crate) struct Magnifier {
    /// A patch's limited LOD.
    pub lod: i32,
    /// From a projected coordinate to its level's.
    pub unit: f32,
    /// The square of the longest step at which every sample would take that level and filter.
    pub longest: f32,
    /// Coordinates beyond these overflow.
    pub ranges: [f32; 2],
    /// Rounds as the projection does, and goes from a texel's corner to where filtering starts.
    pub offset: i32,
}

/// One coordinate across a tile.
#[derive(Clone, Copy, Default)]
pub(crate) struct Ramp {
    pub first: i32,
    pub per_column: i32,
    pub per_row: i32,
}

impl Magnifier {
    /// `level_at` gives the level for a limited LOD.
    #[inline(always)]
    pub fn new(
        mode: TextureMode,
        bias: i32,
        [least, greatest]: [i32; 2],
        level_at: impl FnOnce(i32) -> u32,
    ) -> Self {
        let (lod, filters) = (least.min(greatest), mode.contains(TextureMode::MAGNIFY_BILINEAR));
        let level = level_at(lod) as i32;
        let goes_by_lod =
            |factor| matches!(factor, Factor::DetailOrTextureAlpha | Factor::LodOrTextureColor);
        let has_one_filter = filters == mode.contains(TextureMode::MINIFY_BILINEAR);
        let only_level_counts = has_one_filter
            && !mode.contains(TextureMode::TRILINEAR)
            && !goes_by_lod(mode.color_combiner().factor())
            && !goes_by_lod(mode.alpha_combiner().factor());
        let highest = if only_level_counts { (least | 255) + 1 } else { least };
        let dither = if mode.contains(TextureMode::LOD_DITHER) { 192 } else { 0 };
        let log = ((highest - bias - dither) >> 7) + 2 * (PATCH_BITS as i32 - level);
        let range = |clamp| two_to(if mode.contains(clamp) { 27 - level } else { 30 });
        let rounding = TEXEL >> FRACTION_BITS >> level;
        Self {
            lod,
            unit: two_to((PATCH_BITS - FRACTION_BITS) as i32 - level),
            longest: if least >= greatest && has_one_filter { f32::MAX } else { two_to(log) },
            ranges: [range(TextureMode::CLAMP_S), range(TextureMode::CLAMP_T)],
            offset: rounding - if filters { TEXEL / 2 } else { 0 },
        }
    }

    /// s and t across a tile, if it shows a patch. Its first sample is `dx` and `dy` from vertex
    /// A's, and each of its rows is `line_step` lines on.
    pub fn ramps(
        &self,
        mode: TextureMode,
        Projection([s, t, mut w]): Projection,
        [dx, dy]: [i32; 2],
        line_step: i32,
    ) -> Option<[Ramp; 2]> {
        let step = line_step as f32;
        let center = [dx as f32 + 1.5, dy as f32 + 1.5 * step];
        let at_center =
            |[start, across, down]: [f32; 3]| start + center[0] * across + center[1] * down;
        if mode.contains(TextureMode::ZERO_NEGATIVE_W) && at_center(w).is_sign_negative() {
            return None;
        }
        if !mode.contains(TextureMode::PERSPECTIVE) {
            w = [UNIT_W, 0.0, 0.0];
        }
        let reciprocal = 1.0 / at_center(w);
        let [s, t] = [s, t].map(|terms| {
            let quotient = at_center(terms) * reciprocal;
            let slope = |term: usize| (terms[term] - quotient * w[term]) * (reciprocal * self.unit);
            [quotient * self.unit, slope(1), slope(2) * step]
        });

        let extents = [s, t].map(|[_, across, down]| across.abs() + down.abs());
        let bend = (extents[0] + extents[1]) * ((w[1].abs() + w[2].abs()) * reciprocal.abs());
        let is_tame = bend < MOST_BEND
            && (0..2).all(|axis| {
                extents[axis] < TEXEL as f32 && [s, t][axis][0].abs() < self.ranges[axis]
            })
            && (1..3).all(|term| s[term] * s[term] + t[term] * t[term] < self.longest);
        let ramps = is_tame.then(|| {
            [s, t].map(|terms| {
                let [center, per_column, per_row] = terms.map(|term| term.ceil() as i32);
                let first = center + self.offset - ((3 * (per_column + per_row)) >> 1);
                Ramp { first, per_column, per_row }
            })
        });
        ramps.filter(|ramps| ramps.iter().all(Ramp::fits_a_patch))
    }
}

impl Ramp {
    pub fn at(&self, [column, row]: [i32; 2]) -> i32 {
        self.first + column * self.per_column + row * self.per_row
    }

    /// Filtering takes one texel more.
    fn fits_a_patch(&self) -> bool {
        let corners = [[0, 0], [3, 0], [0, 3], [3, 3]].map(|corner| self.at(corner) >> PATCH_BITS);
        corners.iter().all(|a| corners.iter().all(|b| a - b < 3))
    }
}

#[inline(always)]
fn two_to(power: i32) -> f32 {
    f32::from_bits(((127 + power) as u32) << 23)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chip::{Gradient, TextureParameters};

    #[test]
    fn a_patch_is_within_a_hundredth_of_a_texel_of_the_projection() {
        let (mut rng, mut patches) = (fastrand::Rng::with_seed(1), 0);
        for _ in 0..20_000 {
            let (mode, level, step) =
                (TextureMode::PERSPECTIVE, rng.u32(..4), 1 - 2 * rng.i32(0..2));
            let magnifier = Magnifier::new(mode, 0, [256 * level as i32; 2], |_| level);
            let w = rng.i64(1 << 31..1 << 32) >> rng.u32(..8);
            let mut gradient =
                |start, most: i64| Gradient([start, rng.i64(-most..most), rng.i64(-most..most)]);
            let [s, t, w] =
                [(3 * w, w << level), (-9 * w, w / 4), (w, w / 200)].map(|it| gradient(it.0, it.1));
            let projection = Projection::new(&TextureParameters { s, t, w });
            let Some(ramps) = magnifier.ramps(mode, projection, [8, -12], step) else { continue };
            patches += 1;
            for [column, row] in (0..16).map(|lane| [lane % 4, lane / 4]) {
                let (exact, ..) =
                    projection.at([8 + column, step * row - 12].map(|it| it as f32), true);
                for (ramp, exact) in ramps.iter().zip(exact) {
                    let error = ramp.at([column, row]).abs_diff(exact >> (18 - PATCH_BITS + level));
                    assert!(error < TEXEL as u32 / 100, "{s:?} {t:?} {w:?}");
                }
            }
        }
        assert!(patches > 1000, "{patches}");
    }
}
