//! A TMU's S, T and W for the listed tiles, and the coordinates that the chip makes of them.

use zerocopy::FromZeros;

use super::perspective::Reciprocals;
use crate::chip::Gradient;
use crate::pipeline::plan::plane::Values;
use crate::pipeline::raster::gradient::offsets64;
use crate::pipeline::raster::list::{BIAS, CAPACITY, Direction, List};
use crate::pipeline::{Draw, pairs};
use crate::regs::TextureMode;
use crate::simd::{I32, I64, Lanes, Simd, TileSimd, U32, each, per_tile, stage};

/// W's place after S and T.
pub(crate) const W: usize = 2;

/// s and t, each in two vectors.
pub(crate) type Coordinates<S> = [[I32<S>; 2]; 2];

/// S, T and W of one triangle.
#[derive(FromZeros)]
struct Gradients {
    /// What each adds from a tile's first pixel to each of its pixels.
    offsets: [[Lanes; 4]; 3],
    /// The three side by side: in a tile whose `dx` and `dy` are 0, per pixel and per line.
    terms: [Lanes; 3],
}

#[derive(FromZeros)]
pub(crate) struct Iterators {
    triangles: [Gradients; CAPACITY],
    /// S, T and W at each listed tile's first pixel.
    starts: Values<i64>,
}

/// By how much to shift S and T up, or their products with 1/W, which have `spare_bits` below a
/// coordinate's. That leaves the coordinate in the high half: whole if it clamps, and without the
/// top bits, so that it fits a 16-bit lane, if it wraps.
#[inline(always)]
pub(crate) fn headroom(mode: TextureMode, spare_bits: u32) -> [u32; 2] {
    each!(clamp in [TextureMode::CLAMP_S, TextureMode::CLAMP_T] => {
        32 - spare_bits + if mode.contains(clamp) { 0 } else { 3 }
    })
}

impl Iterators {
    /// S and T are shifted up by `shifts`.
    #[inline(always)]
    pub fn set_up<S: Simd>(
        &mut self,
        simd: S,
        draw: &Draw<'_>,
        list: &List,
        unit: usize,
        shifts: [u32; 2],
    ) {
        stage!(simd, {
            self.set_up_triangles(simd.tile(), draw, list, unit, shifts);
            self.set_up_tiles(simd.tile(), list);
        });
    }

    #[inline(always)]
    fn set_up_triangles<T: TileSimd>(
        &mut self,
        simd: T,
        draw: &Draw<'_>,
        list: &List,
        unit: usize,
        shifts: [u32; 2],
    ) {
        let line_step = draw.state.line_step();
        for (slot, &index) in self.triangles.iter_mut().zip(list.triangles()) {
            let parameters = draw.texture_parameters(index, unit);
            let [s, t] = each!(axis in 0..2 => Gradient(each!(i in 0..3 => [&parameters.s, &parameters.t][axis].0[i] << shifts[axis])));
            let all = [s, t, parameters.w];
            for (lanes, Gradient([_, across, down])) in slot.offsets.iter_mut().zip(all) {
                let down = down.wrapping_mul(line_step.into());
                let [across, down] = match list.folded {
                    Direction::None => [across, down],
                    Direction::Across => [across, across << 2],
                    Direction::Down => [down, down << 2],
                };
                let offsets = offsets64(simd, Gradient([0, across, down]), 1);
                *lanes = each!(i in 0..4 => offsets[i].lanes());
            }
            let [s, t, w] = each!(i in 0..3 => [all[i].at(-BIAS, -BIAS), all[i].0[1], all[i].0[2]]);
            slot.terms = each!(i in 0..3 => Lanes::from_64([s[i], t[i], w[i], 0]));
        }
    }

    #[inline(always)]
    fn set_up_tiles<T: TileSimd>(&mut self, simd: T, list: &List) {
        for (entry, tile) in list.tiles[..=list.len()].iter().enumerate() {
            let terms = &self.triangles[list.slot(entry)].terms;
            let [across, down] = each!(i in 0..2 => {
                let (slopes, distance) = (I64::get(simd, &terms[i + 1]), tile.distances(simd)[i]);
                let from_high_half = (slopes & (!0 << 32)).cast::<i32>() * distance;
                slopes.mul_low_halves(distance.cast()) + from_high_half.cast()
            });
            self.starts.set(entry, I64::get(simd, &terms[0]) + across + down);
        }
    }

    /// S, T or [`W`], and `plus`, for the vector that starts at `tile`.
    #[inline(always)]
    pub fn values<S: Simd>(
        &self,
        simd: S,
        list: &List,
        tile: usize,
        which: usize,
        plus: i64,
    ) -> [I64<S>; 4] {
        let start = I64::spread(simd, &self.starts.0[tile..], which) + plus;
        each!(part in 0..4 => {
            start + per_tile!(simd, i from tile => I64::get(simd.tile(), &self.triangles[list.slot(i)].offsets[which][part]))
        })
    }

    /// The high halves of S and of T times 1/W.
    #[inline(always)]
    pub fn project<S: Simd>(
        &self,
        simd: S,
        list: &List,
        tile: usize,
        reciprocals: &Reciprocals,
    ) -> Coordinates<S> {
        each!(axis in 0..2 => {
            let values = pairs(self.values(simd, list, tile, axis, 0));
            each!(i in 0..2 => high_product(values[i], reciprocals.low[i].get(simd, tile)).signed())
        })
    }

    /// The coordinates without perspective, or with a W of any range.
    #[inline(always)]
    pub fn any<S: Simd>(
        &self,
        simd: S,
        list: &List,
        tile: usize,
        reciprocals: &Reciprocals,
        mode: TextureMode,
    ) -> Coordinates<S> {
        let values = each!(axis in 0..2 => pairs(self.values(simd, list, tile, axis, 0)));
        let coordinates = if mode.contains(TextureMode::PERSPECTIVE) {
            let shifts = headroom(mode, 29);
            each!(axis in 0..2 => each!(i in 0..2 => {
                let [low, high, up] = each!(part in [&reciprocals.low, &reciprocals.high, &reciprocals.up] => part[i].get(simd, tile));
                let dividend = shift_down(values[axis][i], up);
                let product_low = dividend[0] * low;
                let product_high = high_product(dividend[0].zip(dividend[1]), low) + dividend[0] * high;
                (product_high.shl_each(shifts[axis]) | product_low >> (32 - shifts[axis])).signed()
            }))
        } else {
            each!(axis in 0..2 => each!(i in 0..2 => I32::high_halves(values[axis][i])))
        };
        if !mode.contains(TextureMode::ZERO_NEGATIVE_W) {
            return coordinates;
        }
        let w = pairs(self.values(simd, list, tile, W, 0));
        each!(axis in 0..2 => each!(i in 0..2 => coordinates[axis][i].without(I32::high_halves(w[i]) >> 31)))
    }
}

#[inline(always)]
fn high_product<S: Simd>(values @ [first, second]: [I64<S>; 2], factor: U32<S>) -> U32<S> {
    let wide = factor.zip(factor);
    let carries = I32::high_halves([first.mul_low_halves(wide[0]), second.mul_low_halves(wide[1])]);
    (carries + I32::high_halves(values) * factor.signed()).unsigned()
}

/// The low and the high halves of `values`, shifted down by less than 32 `bits`.
#[inline(always)]
fn shift_down<S: Simd>(values: [I64<S>; 2], bits: U32<S>) -> [U32<S>; 2] {
    let (low, high) = (U32::low_halves(values), I32::high_halves(values));
    [
        low.shr_each(bits) | high.unsigned().shl_each(32 - bits),
        high.shr_each(bits.signed()).unsigned(),
    ]
}
