//! Z, W and the depth that comes from them.

use crate::chip::{Fbi, Gradient};
use crate::pipeline::plan::plane::{Plane, Planes};
use crate::pipeline::raster::gradient::{offsets32, offsets64};
use crate::pipeline::raster::list::{List, vectors};
use crate::pipeline::{Draw, pairs};
use crate::regs::FbzMode;
use crate::simd::{F64, I16, I32, I64, Simd, U16, each, stage};

/// The low 48 bits of W or'ed into this double, less the double itself, give W as a double whose
/// exponent field is 12 more than the place of W's leading bit: normalising for free.
pub(crate) const NORMALISER: i64 = 64 << 52;
pub(crate) const W_BITS: i64 = (1 << 48) - 1;

/// Whether W can leave the 48 signed bits that the chip goes by, anywhere that a tile can be.
/// Within them, adding it to [`NORMALISER`] is enough: a negative W gives a negative double.
#[inline(always)]
pub(crate) fn wraps(Gradient([start, per_pixel, per_line]): Gradient<i64>) -> bool {
    let beyond = |value: i64, bits: u32| value.wrapping_add(1 << bits) as u64 >> (bits + 1);
    beyond(start, 45) | beyond(per_pixel, 32) | beyond(per_line, 32) != 0
}

/// The high half of each W's double, from W or'ed into [`NORMALISER`]: the exponent field above
/// the 20 bits that follow W's leading bit, or 0 if W is.
#[inline(always)]
pub(crate) fn normalise<S: Simd>(w: [I64<S>; 4]) -> [I32<S>; 2] {
    let normaliser = f64::from_bits(NORMALISER as u64);
    let doubles = pairs(each!(i in 0..4 => (w[i].cast::<f64>() - normaliser).cast()));
    each!(i in 0..2 => I32::high_halves(doubles[i]))
}

/// The depth code of W: its inverted exponent and mantissa, plus 1. Saturation covers both ends.
#[inline(always)]
pub(crate) fn floating_w<S: Simd>(w: [I64<S>; 4]) -> U16<S> {
    depth_code(normalise(w))
}

#[inline(always)]
fn depth_code<S: Simd>(normal: [I32<S>; 2]) -> U16<S> {
    U16::pack(each!(i in 0..2 => ((12 + 32) << 12) - (normal[i].unsigned() >> 8)))
}

/// Z's integer part, which wraps but forgives an overshoot of one step.
#[inline(always)]
fn z16<S: Simd>(z: [I32<S>; 2]) -> U16<S> {
    let whole = each!(i in 0..2 => z[i].unsigned() >> 12);
    if !((whole[0] | whole[1]) & !0xFFFF).any() {
        return U16::pack(whole);
    }
    // The low 16 bits, and the 4 above them as a signed number.
    let low = U16::pack(each!(i in 0..2 => whole[i] & 0xFFFF));
    let high = I16::pack(each!(i in 0..2 => z[i] >> 28)).unsigned();
    let (below, above) = ((low & high).eq(0xFFFF), (low | (high ^ 1)).eq(0));
    low ^ (below | above)
}

/// The byte that wraps, but forgives an overshoot of one step.
#[inline(always)]
pub(crate) fn byte<S: Simd>(value: I16<S>) -> U16<S> {
    (value - value.eq(-1) + value.eq(256)).unsigned() & 255
}

/// A triangle's Z over the tiles of a vector, which lie side by side.
pub(crate) struct ZLanes<S: Simd>([I32<S>; 2]);

impl<S: Simd> ZLanes<S> {
    #[inline(always)]
    pub fn new(simd: S, z: Gradient<i32>, line_step: i32) -> Self {
        let offsets = offsets32(simd.tile(), z, line_step);
        Self(each!(i in 0..2 => I32::join(simd, offsets[i], offsets[i] + (z.0[1] << 2))))
    }

    /// `first` is the Z of the first pixel, in every lane.
    #[inline(always)]
    pub fn z16(&self, first: I32<S>) -> U16<S> {
        z16(each!(i in 0..2 => first + self.0[i]))
    }
}

/// The same for W.
pub(crate) struct WLanes<S: Simd> {
    offsets: [I64<S>; 4],
    wraps: bool,
}

impl<S: Simd> WLanes<S> {
    #[inline(always)]
    pub fn new(simd: S, w: Gradient<i64>, line_step: i32) -> Self {
        let offsets = offsets64(simd.tile(), w, line_step);
        let offsets = each!(i in 0..4 => offsets[i] + NORMALISER);
        let offsets = each!(i in 0..4 => I64::join(simd, offsets[i], offsets[i] + (w.0[1] << 2)));
        Self { offsets, wraps: wraps(w) }
    }

    /// Each pixel's W, or'ed into [`NORMALISER`].
    #[inline(always)]
    pub fn at(&self, first: I64<S>) -> [I64<S>; 4] {
        let lanes = each!(i in 0..4 => first + self.offsets[i]);
        if self.wraps { each!(i in 0..4 => lanes[i] & W_BITS | NORMALISER) } else { lanes }
    }
}

/// The same for a W that never [wraps]. Its doubles are exact, so they can be iterated themselves.
pub(crate) struct TameWLanes<S: Simd>([F64<S>; 4]);

impl<S: Simd> TameWLanes<S> {
    #[inline(always)]
    pub fn new(simd: S, w: Gradient<i64>, line_step: i32) -> Self {
        let offsets = offsets64(simd.tile(), w, line_step);
        Self(each!(i in 0..4 => to_double(I64::join(simd, offsets[i], offsets[i] + (w.0[1] << 2)))))
    }

    /// `first` is the first pixel's [double](to_double), in every lane.
    #[inline(always)]
    pub fn floating_w(&self, first: F64<S>) -> U16<S> {
        let doubles = pairs(each!(i in 0..4 => (first + self.0[i]).cast()));
        depth_code(each!(i in 0..2 => I32::high_halves(doubles[i])))
    }
}

/// Up to 51 signed bits, with the exponent that [`NORMALISER`] gives.
#[inline(always)]
pub(crate) fn to_double<S: Simd>(w: I64<S>) -> F64<S> {
    const MIDDLE: i64 = NORMALISER | 1 << 51;
    (w + MIDDLE).cast::<f64>() - f64::from_bits(MIDDLE as u64)
}

/// The depth bias, upwards and downwards.
#[derive(Clone, Copy)]
pub(crate) struct Bias<S: Simd>([U16<S>; 2]);

impl<S: Simd> Bias<S> {
    #[inline(always)]
    pub fn new(simd: S, fbi: &Fbi) -> Self {
        let biased = fbi.mode.contains(FbzMode::DEPTH_BIAS);
        let bias = if biased { i32::from(fbi.za_color.depth() as i16) } else { 0 };
        Self(each!(part in [bias, -bias] => U16::splat(simd, part.max(0) as u16)))
    }

    #[inline(always)]
    pub fn apply(self, depth: U16<S>) -> U16<S> {
        depth.saturating_add(self.0[0]).saturating_sub(self.0[1])
    }
}

/// Fills the planes that come from the listed triangles' Z and W, as far as they are used.
#[inline(always)]
pub(crate) fn fill_planes<S: Simd>(simd: S, draw: &Draw<'_>, list: &List, planes: &mut Planes) {
    let (program, line_step) = (draw.program, draw.state.line_step());
    let from_w = draw.state.fbi.mode.contains(FbzMode::DEPTH_FROM_W);
    let keeps_depth = program.keeps_depth;
    if program.keeps_z || keeps_depth && !from_w {
        let planes = &mut *planes;
        stage!(simd, {
            let (simd, mut entry) = (simd.tile(), 0);
            for (triangle, tiles) in list.by_triangle() {
                let z = draw.triangle(triangle).z;
                let lanes = ZLanes::new(simd, z, line_step);
                for tile in tiles {
                    let first = I32::splat(simd, z.at(tile.dx(), tile.dy()));
                    planes.set(Plane::Z16, entry, lanes.z16(first));
                    entry += 1;
                }
            }
        });
    }
    if program.keeps_w || keeps_depth && from_w {
        let planes = &mut *planes;
        stage!(simd, {
            let (simd, mut entry, keeps_w8) = (simd.tile(), 0, program.keeps_w8);
            for (triangle, tiles) in list.by_triangle() {
                let w = draw.triangle(triangle).w;
                if !(keeps_w8 || wraps(w)) {
                    let lanes = TameWLanes::new(simd, w, line_step);
                    for tile in tiles {
                        let first = to_double(I64::splat(simd, w.at(tile.dx(), tile.dy())));
                        planes.set(Plane::FLOATING_W, entry, lanes.floating_w(first));
                        entry += 1;
                    }
                    continue;
                }
                let lanes = WLanes::new(simd, w, line_step);
                for tile in tiles {
                    let values = lanes.at(I64::splat(simd, w.at(tile.dx(), tile.dy())));
                    planes.set(Plane::FLOATING_W, entry, floating_w(values));
                    if keeps_w8 {
                        planes.set(Plane::W8, entry, w8(values));
                    }
                    entry += 1;
                }
            }
        });
    }
    if keeps_depth {
        stage!(simd, {
            let bias = Bias::new(simd, &draw.state.fbi);
            for tile in vectors::<S>(list.len()) {
                let depth =
                    planes.get(simd, if from_w { Plane::FLOATING_W } else { Plane::Z16 }, tile);
                planes.set(Plane::DEPTH, tile, bias.apply(depth));
            }
        });
    }
}

/// W's integer part as a byte.
#[inline(always)]
fn w8<S: Simd>(w: [I64<S>; 4]) -> U16<S> {
    byte(U16::pack(each!(i in 0..2 => I32::high_halves(pairs(w)[i]) & 0xFFFF)).signed())
}
