//! The samples' [`Projection`], for the listed tiles.

use zerocopy::FromZeros;

use crate::enhancement::Limits;
use crate::enhancement::projection::{
    FRACTION_BITS, GREATEST, LEAST_W, ONE, Projection, SIGN, UNIT_W,
};
use crate::pipeline::plan::plane::Values;
use crate::pipeline::raster::list::{BIAS, CAPACITY, List, vectors};
use crate::pipeline::{Draw, Triangle};
use crate::regs::TextureMode;
use crate::simd::{F32, I16, I32, Lanes, Simd, each, per_tile};

#[derive(FromZeros)]
pub(crate) struct Projections {
    /// Each term in every lane.
    triangles: [[[Lanes; 3]; 3]; CAPACITY],
    /// Likewise their [`Limits`].
    limits: [[[Lanes; 2]; 2]; CAPACITY],
    /// s and t: with 18 fraction bits if it clamps, and with 21 if it wraps.
    pub coordinates: [[Values<i32>; 2]; 2],
}

impl Projections {
    /// Finds TMU `unit`'s coordinates, and what W adds to its LOD if that is needed.
    #[inline(always)]
    pub fn compute<S: Simd>(
        &mut self,
        simd: S,
        draw: &Draw<'_>,
        list: &List,
        unit: usize,
        lod: &mut Values<i16>,
    ) {
        let (one, texture, step) =
            (simd.tile(), &draw.state.textures[unit], draw.state.line_step());
        for (lanes, &index) in self.triangles.iter_mut().zip(list.triangles()) {
            let Projection(terms) = Projection::new(draw.texture_parameters(index, unit));
            *lanes = each!(which in 0..3 => each!(term in 0..3 => F32::splat(one, terms[which][term]).lanes()));
        }
        let is_limited =
            list.triangles().iter().any(|&it| draw.triangle(it).limits != Limits::default());
        if is_limited {
            for (lanes, &index) in self.limits.iter_mut().zip(list.triangles()) {
                let Triangle { limits, origin: [x, y], .. } = *draw.triangle(index);
                let limits = limits.from([x.into(), y.into()], draw.program.scale.into());
                *lanes = each!(axis in 0..2 => each!(side in 0..2 => F32::splat(one, limits[axis][side]).lanes()));
            }
        }
        let perspective = texture.mode.contains(TextureMode::PERSPECTIVE);
        let shifts = each!(clamp in [TextureMode::CLAMP_S, TextureMode::CLAMP_T] => {
            (if texture.mode.contains(clamp) { 18 } else { 21 }) - FRACTION_BITS
        });
        let in_tile = each!(lanes in [
            [0, 1, 2, 3, 0, 1, 2, 3],
            [0, 0, 0, 0, 2 * step, 2 * step, 2 * step, 2 * step],
            [step, step, step, step, 3 * step, 3 * step, 3 * step, 3 * step]
        ] => I32::repeat(simd, I32::new(one, lanes) - BIAS));
        let (zeroes, needs_lod) =
            (texture.mode.contains(TextureMode::ZERO_NEGATIVE_W), texture.needs_lod());

        for tile in vectors::<S>(list.len()) {
            let distances = per_tile!(simd, i from tile => list.tiles[i].both_distances(one));
            let mut dx = ((distances & 0xFFFF) + in_tile[0]).to_f32();
            let mut dy = each!(half in 0..2 => ((distances >> 16) + in_tile[1 + half]).to_f32());
            if is_limited {
                let [across, down] = each!(axis in 0..2 => each!(side in 0..2 => per_tile!(simd, i from tile => {
                    F32::get(one, &self.limits[list.slot(i)][axis][side])
                })));
                (dx, dy) = (clamp(dx, across), each!(half in 0..2 => clamp(dy[half], down)));
            }
            let [s, t, w] = each!(which in 0..3 => {
                let [start, across, down] = each!(term in 0..3 => per_tile!(simd, i from tile => {
                    F32::get(one, &self.triangles[list.slot(i)][which][term])
                }));
                let on_line_0 = start + dx * across;
                each!(half in 0..2 => on_line_0 + dy[half] * down)
            });
            let logs = each!(half in 0..2 => {
                let is_negative = w[half].cast::<i32>() >> 31;
                let w = (if perspective { w[half] } else { F32::splat(simd, UNIT_W) }).cast::<i32>();
                let magnitude = w.without(SIGN as i32).max(LEAST_W as i32);
                let mut reciprocal = F32::splat(simd, 1.0) / (magnitude | w & SIGN as i32).cast();
                if zeroes {
                    reciprocal = reciprocal.without(is_negative.cast());
                }
                each!(axis in 0..2 => {
                    let whole = limit([s, t][axis][half] * reciprocal).ceil().unsigned();
                    self.coordinates[axis][half].set(tile, whole.shl_each(shifts[axis]).signed());
                });
                (magnitude - ONE as i32) >> 15
            });
            if needs_lod {
                let log = logarithm(I16::pack(logs));
                lod.set(tile, -(log + log));
            }
        }
    }
}

/// The differences are exact, and their signs choose.
#[inline(always)]
fn clamp<S: Simd>(value: F32<S>, [least, greatest]: [F32<S>; 2]) -> F32<S> {
    let value = ((value - least).cast::<i32>() >> 31).select(least, value);
    ((greatest - value).cast::<i32>() >> 31).select(greatest, value)
}

/// To ±[`GREATEST`]. As integers, the first step limits what is positive and the second the rest.
#[inline(always)]
fn limit<S: Simd>(value: F32<S>) -> F32<S> {
    value.cast::<i32>().min(GREATEST as i32).unsigned().min(SIGN | GREATEST).cast()
}

#[inline(always)]
fn logarithm<S: Simd>(linear: I16<S>) -> I16<S> {
    let f = linear.unsigned() & 255;
    let (parabola, weight) = ((f * (256 - f)) >> 6, 108 - ((f * 40) >> 8));
    linear + ((parabola * weight + 512) >> 10).signed()
}
