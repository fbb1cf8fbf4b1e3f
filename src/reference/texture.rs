//! The texture units: coordinates, level of detail, sampling and combining.

use super::combine::CombinerInputs;
use super::probe::{Probe, fraction, note};
use crate::chip::color::lod_dither;
use crate::chip::lod::Numerators;
use crate::chip::reciprocal::Reciprocal;
use crate::chip::{Chip, Color, Level, Parameters, TextureParameters, Tmu};
use crate::enhancement::Limits;
use crate::enhancement::magnification::{Magnifier, PATCH_BITS};
use crate::enhancement::projection::Projection;
use crate::regs::{Combiner, FbzMode, TextureLod, TextureMode};

/// The chain of TMUs, set up for one triangle.
pub(super) struct TextureUnits<'a> {
    chip: &'a Chip,
    parameters: &'a Parameters,
    numerators: [Numerators; 2],
    /// For samples that are finer than the card's pixels, with the limits of `dx` and `dy`.
    projections: Option<([Projection; 2], [[f32; 2]; 2])>,
    /// Whether their tiles can show patches.
    has_patches: bool,
    scale: i32,
}

impl<'a> TextureUnits<'a> {
    pub fn new(chip: &'a Chip, parameters: &'a Parameters) -> Self {
        let mut numerators = [Numerators::default(); 2];
        for (unit, tmu) in chip.tmus.iter().enumerate() {
            let perspective = tmu.mode.contains(TextureMode::PERSPECTIVE);
            numerators[unit] = Numerators::new(&parameters.tmus[unit], perspective);
        }
        Self { chip, parameters, numerators, projections: None, has_patches: false, scale: 1 }
    }

    /// The same among `scale` samples a pixel each way.
    pub fn scaled(chip: &'a Chip, parameters: &'a Parameters, scale: i32, limits: Limits) -> Self {
        let has_patches = scale > 1 && limits == Limits::default();
        let limits = limits.from(chip.parameters.origin().map(|pixel| scale * pixel), scale);
        let projections =
            (scale > 1).then(|| (parameters.tmus.each_ref().map(Projection::new), limits));
        Self { projections, has_patches, scale, ..Self::new(chip, parameters) }
    }

    /// The texture colour of pixel (`x`, `y`), which is (`dx`, `dy`) from vertex A's.
    pub fn sample(&self, x: i32, y: i32, dx: i32, dy: i32, probe: &mut impl Probe) -> Color {
        let chip = self.chip;
        if chip.report_tmus {
            return chip.tmu_report();
        }
        let mut upstream = Color::default();
        for (unit, tmu) in chip.tmus.iter().enumerate().rev() {
            if let Some((lod, local)) = self.patch(unit, [x, y], [dx, dy], probe) {
                let result = combine(tmu, lod, upstream, local);
                note!(probe, "texture combiner", other = upstream, local, result);
                upstream = result;
                continue;
            }
            let (s, t, log_w) = match self.projections {
                Some((projections, [[left, right], [top, bottom]])) => {
                    let at = [(dx as f32).clamp(left, right), (dy as f32).clamp(top, bottom)];
                    let perspective = tmu.mode.contains(TextureMode::PERSPECTIVE);
                    let ([s, t], log_w, is_negative) = projections[unit].at(at, perspective);
                    let is_zeroed = is_negative && tmu.mode.contains(TextureMode::ZERO_NEGATIVE_W);
                    if is_zeroed { (0, 0, log_w) } else { (s, t, log_w) }
                }
                None => coordinates(tmu.mode, &self.parameters.tmus[unit], dx, dy),
            };

            let mut unlimited = self.numerators[unit].lod(dx, dy) + 2 * log_w + 64 * tmu.lod.bias();
            if tmu.mode.contains(TextureMode::LOD_DITHER) {
                unlimited += i32::from(lod_dither(x, y));
            }
            let (least, greatest) = tmu.lod_limits();
            let magnifies = unlimited <= least;
            let filter = if magnifies {
                TextureMode::MAGNIFY_BILINEAR
            } else {
                TextureMode::MINIFY_BILINEAR
            };
            let lod = unlimited.max(least).min(greatest);
            let level = tmu.level_at(lod);
            note!(
                probe,
                "texture",
                tmu = unit as u32,
                s = fraction(s, 18),
                t = fraction(t, 18),
                lod = fraction(lod, 8),
                level,
                magnifies
            );
            let local = if tmu.mode.contains(filter) {
                bilinear(
                    tmu,
                    tmu.level(level),
                    (s >> (14 + level)) - 8,
                    (t >> (14 + level)) - 8,
                    probe,
                )
            } else {
                texel(tmu, tmu.level(level), s >> (18 + level), t >> (18 + level), probe)
            };
            let result = combine(tmu, lod, upstream, local);
            note!(probe, "texture combiner", other = upstream, local, result);
            upstream = result;
        }
        upstream
    }

    /// A sample's LOD and colour in TMU `unit`, if its tile shows a patch.
    fn patch(
        &self,
        unit: usize,
        [x, y]: [i32; 2],
        [dx, dy]: [i32; 2],
        probe: &mut impl Probe,
    ) -> Option<(i32, Color)> {
        let (projections, _) = self.projections.filter(|_| self.has_patches)?;
        let (tmu, (column, row, line_step)) = (&self.chip.tmus[unit], self.in_tile(x, y));
        let (bias, limits) = (64 * tmu.lod.bias(), tmu.lod_limits().into());
        let magnifier = Magnifier::new(tmu.mode, bias, limits, |lod| tmu.level_at(lod));
        let first = [dx - column, dy - line_step * row];
        let ramps = magnifier.ramps(tmu.mode, projections[unit], first, line_step)?;
        let fraction_bits = if tmu.mode.contains(TextureMode::MAGNIFY_BILINEAR) { !0 } else { !15 };
        let [u, v] = ramps.map(|ramp| ramp.at([column, row]) >> (PATCH_BITS - 4) & fraction_bits);
        let level = tmu.level_at(magnifier.lod);
        note!(probe, "texture patch", tmu = unit as u32, lod = fraction(magnifier.lod, 8), level);
        Some((magnifier.lod, bilinear(tmu, tmu.level(level), u, v, probe)))
    }

    /// A sample's column and row in its tile, and what each row adds to the line.
    fn in_tile(&self, x: i32, y: i32) -> (i32, i32, i32) {
        if self.chip.fbi.mode.contains(FbzMode::FLIP_Y) {
            (x & 3, (self.scale * (self.chip.init3.flip_row() as i32 + 1) - 1 - y) & 3, -1)
        } else {
            (x & 3, y & 3, 1)
        }
    }
}

/// s and t in texels of level 0 with 18 fraction bits, and with perspective −log₂|W|.
fn coordinates(
    mode: TextureMode,
    parameters: &TextureParameters,
    dx: i32,
    dy: i32,
) -> (i32, i32, i32) {
    let [s, t, w] = [parameters.s, parameters.t, parameters.w].map(|gradient| gradient.at(dx, dy));
    let (s, t, log_w) = if mode.contains(TextureMode::PERSPECTIVE) {
        let reciprocal = Reciprocal::of(w);
        (reciprocal.times(s), reciprocal.times(t), reciprocal.log)
    } else {
        ((s >> 14) as i32, (t >> 14) as i32, 0)
    };
    if mode.contains(TextureMode::ZERO_NEGATIVE_W) && w < 0 { (0, 0, log_w) } else { (s, t, log_w) }
}

/// The four texels around (`u`, `v`), in sixteenths of a texel, mixed across and then down.
fn bilinear(tmu: &Tmu, level: Level, u: i32, v: i32, probe: &mut impl Probe) -> Color {
    let (column, row) = (u >> 4, v >> 4);
    let mut across = |row| {
        mix(
            texel(tmu, level, column, row, probe),
            texel(tmu, level, column + 1, row, probe),
            u & 15,
        )
    };
    let result = mix(across(row), across(row + 1), v & 15);
    note!(probe, "bilinear", across = fraction(u & 15, 4), down = fraction(v & 15, 4), result);
    result
}

fn mix(from: Color, to: Color, sixteenths: i32) -> Color {
    let mix =
        |a: u8, b: u8| (i32::from(a) + (((i32::from(b) - i32::from(a)) * sixteenths) >> 4)) as u8;
    Color { r: mix(from.r, to.r), g: mix(from.g, to.g), b: mix(from.b, to.b), a: mix(from.a, to.a) }
}

pub(crate) fn texel(
    tmu: &Tmu,
    level: Level,
    column: i32,
    row: i32,
    probe: &mut impl Probe,
) -> Color {
    let fold = |index: i32, size: u32, clamp: TextureMode| {
        if tmu.mode.contains(clamp) {
            index.clamp(0, size as i32 - 1) as u32
        } else {
            index as u32 & (size - 1)
        }
    };
    let column = fold(column, level.width, TextureMode::CLAMP_S);
    let row = fold(row, level.height, TextureMode::CLAMP_T);
    let bytes = tmu.mode.format().bytes();
    let address = level.address + (row * level.width + column) * bytes;
    let high = if bytes == 2 { tmu.ram.load(address + 1) } else { 0 };
    let bits = u16::from_le_bytes([tmu.ram.load(address), high]);
    let color = tmu.decode(bits);
    note!(probe, "texel", column, row, bits, color);
    color
}

pub(crate) fn combine(tmu: &Tmu, lod: i32, other: Color, local: Color) -> Color {
    let below_bias = (256 * tmu.detail.bias() - lod).max(0) as u32;
    let detail = ((below_bias << tmu.detail.shift()) >> 8).min(tmu.detail.limit()) as u8;
    let fraction = if tmu.lod.contains(TextureLod::ZERO_FRACTION) { 0 } else { lod as u8 };
    let odd_trilinear = tmu.mode.contains(TextureMode::TRILINEAR) && lod & 0x100 != 0;
    let flip = if odd_trilinear { Combiner::KEEP_FACTOR } else { Combiner::empty() };
    CombinerInputs {
        other,
        local,
        factor4: detail,
        factor5: Color::from_rgb([fraction; 3], fraction),
    }
    .combine(tmu.mode.color_combiner() ^ flip, tmu.mode.alpha_combiner() ^ flip)
}
