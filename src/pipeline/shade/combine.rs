//! Combiners, and the small steps that prepare their inputs.

use crate::pipeline::plan::plane::{Plane, Planes};
use crate::pipeline::plan::step::{Channel, Product};
use crate::pipeline::raster::list::vectors;
use crate::regs::TextureDetail;
use crate::simd::{I16, Simd, U16, each, stage};

/// `difference · (factor + 1) >> 8`, for a signed `difference` of 9 bits.
#[inline(always)]
pub(crate) fn scale<S: Simd>(difference: I16<S>, factor: I16<S>) -> I16<S> {
    (difference << 7).mul_high(factor + factor + 2)
}

#[inline(always)]
pub(crate) fn combine<S: Simd>(simd: S, tiles: usize, planes: &mut Planes, channel: Channel) {
    stage!(simd, {
        let Channel { to, minuend, subtrahend, factor, flip, addend, .. } = channel;
        let invert_factor = if channel.invert_factor { 255 } else { 0 };
        let invert = if channel.invert { 255 } else { 0 };
        for tile in vectors::<S>(tiles) {
            let [minuend, subtrahend, mut factor, addend] = each!(plane in [minuend, subtrahend, factor, addend] => planes.get(simd, plane, tile).signed());
            if let Some(flip) = flip {
                factor = factor ^ planes.get(simd, flip, tile).signed();
            }
            let sum = scale(minuend - subtrahend, factor ^ invert_factor) + addend;
            planes.set(to, tile, sum.saturate() ^ invert);
        }
    });
}

#[inline(always)]
pub(crate) fn modulate<S: Simd, const N: usize>(
    simd: S,
    tiles: usize,
    planes: &mut Planes,
    channels: [Product; N],
) {
    stage!(simd, {
        for tile in vectors::<S>(tiles) {
            for Product { to, value, factor } in channels {
                let [value, factor] =
                    each!(plane in [value, factor] => planes.get(simd, plane, tile));
                planes.set(to, tile, (value * (factor + 1)) >> 8);
            }
        }
    });
}

#[inline(always)]
pub(crate) fn pick<S: Simd>(
    simd: S,
    tiles: usize,
    planes: &mut Planes,
    to: Plane,
    alpha: Plane,
    [set, clear]: [Plane; 2],
) {
    stage!(simd, {
        for tile in vectors::<S>(tiles) {
            let [alpha, set, clear] =
                each!(plane in [alpha, set, clear] => planes.get(simd, plane, tile));
            planes.set(to, tile, alpha.signed().gt(127).select(set, clear));
        }
    });
}

#[inline(always)]
pub(crate) fn bits<S: Simd>(
    simd: S,
    tiles: usize,
    planes: &mut Planes,
    to: Plane,
    from: Plane,
    [shift, mask, scale]: [u8; 3],
) {
    stage!(simd, {
        for tile in vectors::<S>(tiles) {
            let bits = (planes.get(simd, from, tile) >> shift.into()) & u16::from(mask);
            planes.set(to, tile, bits * u16::from(scale));
        }
    });
}

#[inline(always)]
pub(crate) fn detail<S: Simd>(
    simd: S,
    tiles: usize,
    planes: &mut Planes,
    to: Plane,
    lod: Plane,
    detail: TextureDetail,
) {
    stage!(simd, {
        let bias = U16::splat(simd, 256 * detail.bias().max(0) as u16);
        for tile in vectors::<S>(tiles) {
            let factor = bias.saturating_sub(planes.get(simd, lod, tile)) >> (8 - detail.shift());
            planes.set(to, tile, factor.min(detail.limit() as u16));
        }
    });
}
