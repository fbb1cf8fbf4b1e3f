//! Iterated colour and alpha.

use zerocopy::FromZeros;

use super::depth;
use crate::chip::Gradient;
use crate::pipeline::Draw;
use crate::pipeline::plan::plane::{Plane, Planes};
use crate::pipeline::raster::gradient::offsets32;
use crate::pipeline::raster::list::{BIAS, CAPACITY, List, vectors};
use crate::simd::{I16, I32, Lanes, Simd, U16, each, per_tile, stage};

/// One channel of one triangle, shifted so that its 12 integer bits are the top ones.
#[derive(FromZeros)]
struct Iterated {
    /// The values in a tile whose `dx` and `dy` are 0.
    origin: [Lanes; 2],
    /// Per pixel and per line.
    slopes: [Lanes; 2],
}

#[derive(FromZeros)]
pub(crate) struct Colors([[Iterated; 4]; CAPACITY]);

impl Colors {
    /// Fills the planes of [`Plane::ITERATED`] from `FIRST` up to `END`.
    #[inline(always)]
    pub fn iterate<S: Simd, const FIRST: usize, const END: usize>(
        &mut self,
        simd: S,
        draw: &Draw<'_>,
        list: &List,
        planes: &mut Planes,
    ) {
        stage!(simd, {
            let (one, line_step) = (simd.tile(), draw.state.line_step());
            let saturates = draw.program.surface.saturates();
            let colors =
                || list.triangles().iter().map(|&index| &draw.triangle(index).color[FIRST..END]);
            // Flat shading, or white for an unlit texture: drivers still go through the gradients.
            let first = colors().next().unwrap_or_default();
            if first.iter().all(|channel| channel.0[1..] == [0, 0])
                && colors().all(|color| color == first)
            {
                for (&plane, channel) in Plane::ITERATED[FIRST..END].iter().zip(first) {
                    let value = byte(I16::splat(simd, (channel.0[0] << 8 >> 20) as i16), saturates);
                    for tile in vectors::<S>(list.len()) {
                        planes.set(plane, tile, value);
                    }
                }
                return;
            }
            for (slot, &index) in self.0.iter_mut().zip(list.triangles()) {
                let color = &draw.triangle(index).color;
                for channel in FIRST..END {
                    let gradient = Gradient(each!(i in 0..3 => color[channel].0[i] << 8));
                    let offsets = offsets32(one, gradient, line_step);
                    let start = gradient.at(-BIAS, -BIAS);
                    slot[channel] = Iterated {
                        origin: each!(i in 0..2 => (offsets[i] + start).lanes()),
                        slopes: each!(i in [1, 2] => I32::splat(one, gradient.0[i]).lanes()),
                    };
                }
            }

            for tile in vectors::<S>(list.len()) {
                let [dx, dy] = each!(axis in 0..2 => per_tile!(simd, i from tile => list.tiles[i].distances(one)[axis]));
                for channel in FIRST..END {
                    let of = |i: usize| &self.0[list.slot(i)][channel];
                    let [per_pixel, per_line] = each!(axis in 0..2 => per_tile!(simd, i from tile => I32::get(one, &of(i).slopes[axis])));
                    let change = dx * per_pixel + dy * per_line;
                    let wholes = each!(half in 0..2 => {
                        (change + per_tile!(simd, i from tile => I32::get(one, &of(i).origin[half]))) >> 20
                    });
                    planes.set(Plane::ITERATED[channel], tile, byte(I16::pack(wholes), saturates));
                }
            }
        });
    }
}

/// A sample can lie further out than any pixel, where the chip's colour would wrap.
#[inline(always)]
fn byte<S: Simd>(value: I16<S>, saturates: bool) -> U16<S> {
    if saturates { value.saturate() } else { depth::byte(value) }
}
