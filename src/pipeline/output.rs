//! Blending, dithering and the writes.

use super::list::List;
use super::plane::{Plane, Planes};
use super::step::Output;
use super::{Band, Draw};
use crate::chip::color::dither_threshold;
use crate::regs::{BlendFactor, FbzMode};
use crate::simd::{Lanes, Simd, TileSimd, TileVector, Vector, each, stage};

/// A tile's dither thresholds, under the 4×4 and the 2×2 matrix.
const THRESHOLDS: [Lanes; 2] = {
    let mut tiles = [Lanes([0; 16]); 2];
    let mut lane = 0;
    while lane < 16 {
        tiles[0].0[lane as usize] = dither_threshold(FbzMode::empty(), lane % 4, lane / 4) as u16;
        tiles[1].0[lane as usize] =
            dither_threshold(FbzMode::DITHER_2X2, lane % 4, lane / 4) as u16;
        lane += 1;
    }
    tiles
};

#[inline(always)]
pub(super) fn write_color<S: Simd>(
    simd: S,
    draw: &Draw<'_>,
    list: &List,
    planes: &Planes,
    band: &mut Band,
    inputs: Output,
) {
    let mode = draw.state.fbi.alpha_mode;
    let one = simd.tile();
    // By far the commonest factors get a loop in which they are constants.
    const BY_ALPHA: [BlendFactor; 2] = [BlendFactor::SourceAlpha, BlendFactor::InverseSourceAlpha];
    match inputs.blends.then_some([mode.source_color(), mode.destination_color()]) {
        None => stage!(simd, write::<S>(one, draw, list, planes, band, inputs, None)),
        Some(BY_ALPHA) => {
            stage!(simd, write::<S>(one, draw, list, planes, band, inputs, Some(BY_ALPHA)))
        }
        Some(factors) => {
            stage!(simd, write::<S>(one, draw, list, planes, band, inputs, Some(factors)))
        }
    }
}

#[inline(always)]
fn write<S: Simd>(
    simd: S::Tile,
    draw: &Draw<'_>,
    list: &List,
    planes: &Planes,
    band: &mut Band,
    inputs: Output,
    factors: Option<[BlendFactor; 2]>,
) {
    let mode = draw.state.fbi.mode;
    let dithers = mode.contains(FbzMode::DITHER);
    let threshold = simd.get(&THRESHOLDS[usize::from(mode.contains(FbzMode::DITHER_2X2))]);
    let undithers = dithers && mode.contains(FbzMode::DITHER_SUBTRACT);
    let rest = if undithers { simd.splat16(15).sub16(threshold) } else { simd.splat16(0) };
    // Multiplying by these shifts a field up and, unless dither is subtracted, repeats it below.
    let repeat = u16::from(!undithers);
    let (widen5, widen6) = (simd.splat16(32 + repeat), simd.splat16((64 + repeat) << 7));
    let (rest5, rest6) = (rest.shr_u16(1), rest.shr_u16(2));
    let (color_start, aux_start) =
        (band.buffer_start(draw.state.color_buffer), band.buffer_start(2));
    let tiles = band.tiles.as_mut_slice();

    for (entry, tile) in list.tiles[..list.len()].iter().enumerate() {
        let place = color_start + tile.place();
        let stored = simd.get(&tiles[place]);
        let mut color = each!(i in 0..3 => planes.get(simd, inputs.color[i], entry));
        if let Some(factors) = factors {
            let old = [
                stored.shr_u16(11).mul16(widen5).shr_u16(2).add16(rest5),
                stored.and(simd.splat16(0x07E0)).mul_high_i16(widen6).add16(rest6),
                stored.and(simd.splat16(0x001F)).mul16(widen5).shr_u16(2).add16(rest5),
            ];
            let alpha = planes.get(simd, inputs.alpha, entry);
            let mut old_alpha = simd.splat16(255);
            if inputs.stored_alpha {
                old_alpha = old_alpha.and(simd.get(&tiles[aux_start + tile.place()]));
            }
            let weights: [[TileVector<S>; 3]; 2] = each!(side in 0..2 => {
                let (opposite, one, whole) = ([old, color][side], simd.splat16(1), simd.splat16(256));
                match factors[side] {
                    BlendFactor::Zero => [simd.splat16(0); 3],
                    BlendFactor::SourceAlpha => [alpha.add16(one); 3],
                    BlendFactor::Color => each!(i in 0..3 => opposite[i].add16(one)),
                    BlendFactor::DestinationAlpha => [old_alpha.add16(one); 3],
                    BlendFactor::One => [whole; 3],
                    BlendFactor::InverseSourceAlpha => [whole.sub16(alpha); 3],
                    BlendFactor::InverseColor => each!(i in 0..3 => whole.sub16(opposite[i])),
                    BlendFactor::InverseDestinationAlpha => [whole.sub16(old_alpha); 3],
                    BlendFactor::SaturateOrUnfogged if side == 0 => [alpha.min_i16(whole.sub16(old_alpha)).add16(one); 3],
                    BlendFactor::SaturateOrUnfogged => each!(i in 0..3 => planes.get(simd, inputs.before_fog[i], entry).add16(one)),
                }
            });
            color = each!(i in 0..3 => {
                let sum = color[i].mul16(weights[0][i]).shr_u16(8).add16(old[i].mul16(weights[1][i]).shr_u16(8));
                sum.min_i16(simd.splat16(255))
            });
        }
        let word = if dithers { dither(simd, color, threshold) } else { truncate(simd, color) };
        tiles[place] = simd.lanes(planes.get(simd, Plane::MASK, entry).select(word, stored));
    }
}

#[inline(always)]
fn truncate<T: TileSimd>(simd: T, [r, g, b]: [T::V; 3]) -> T::V {
    r.shl16(8).and(simd.splat16(0xF800)).or(g.shl16(3).and(simd.splat16(0x07E0))).or(b.shr_u16(3))
}

#[inline(always)]
fn dither<T: TileSimd>(simd: T, [r, g, b]: [T::V; 3], threshold: T::V) -> T::V {
    let [r, b] =
        each!(c in [r, b] => c.add16(c).add16(threshold).sub16(c.shr_u16(4)).add16(c.shr_u16(7)));
    let g = g.shl16(2).add16(threshold).sub16(g.shr_u16(4)).add16(g.shr_u16(6));
    r.shl16(7).and(simd.splat16(0xF800)).or(g.add16(g).and(simd.splat16(0x07E0))).or(b.shr_u16(4))
}

#[inline(always)]
pub(super) fn write_aux<S: Simd>(
    simd: S,
    list: &List,
    planes: &Planes,
    band: &mut Band,
    value: Plane,
    add_stored_alpha: bool,
) {
    stage!(simd, {
        let (simd, aux_start) = (simd.tile(), band.buffer_start(2));
        let aux = &mut band.tiles[aux_start..];
        for (entry, tile) in list.tiles[..list.len()].iter().enumerate() {
            let tile = &mut aux[tile.place()];
            let (stored, mut value) = (simd.get(tile), planes.get(simd, value, entry));
            if add_stored_alpha {
                value = value.add16(stored.and(simd.splat16(255))).min_i16(simd.splat16(255));
            }
            *tile = simd.lanes(planes.get(simd, Plane::MASK, entry).select(value, stored));
        }
    });
}
