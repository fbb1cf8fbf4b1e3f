//! Iterated colour and alpha.

use zerocopy::FromZeros;

use super::depth;
use crate::chip::Gradient;
use crate::pipeline::Draw;
use crate::pipeline::plan::plane::{Plane, Planes};
use crate::pipeline::raster::gradient::offsets32;
use crate::pipeline::raster::list::{BIAS, CAPACITY, List, Words, vectors};
use crate::simd::{I16, I32, Lanes, Simd, U16, U32, each, per_tile, stage};

/// Its values are shifted so that their 12 integer bits are the top ones.
#[derive(FromZeros)]
pub(crate) struct Colors {
    /// For each channel, at each listed tile's first pixel.
    starts: [Words; 4],
    /// For each of the list's triangles and channels, from there to each pixel.
    offsets: [[[Lanes; 2]; 4]; CAPACITY],
}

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
            let (distances, mut end) = (list.distances(), 0);
            for (offsets, (index, tiles)) in self.offsets.iter_mut().zip(list.by_triangle()) {
                let color = &draw.triangle(index).color;
                let gradients = each!(channel in 0..4 => Gradient(each!(i in 0..3 => color[channel].0[i] << 8)));
                for channel in FIRST..END {
                    let lanes = offsets32(one, gradients[channel], line_step);
                    offsets[channel] = each!(i in 0..2 => lanes[i].lanes());
                }
                end += tiles.len();
                for first in (end - tiles.len()..end).step_by(8 * S::TILES).map(|it| it % CAPACITY)
                {
                    let both = U32::from_words(simd, &distances[first..]).signed();
                    let [dx, dy] = [(both & 0xFFFF) - BIAS, (both >> 16) - BIAS];
                    let channels = gradients[FIRST..END].iter().zip(&mut self.starts[FIRST..END]);
                    for (&Gradient([start, per_pixel, per_line]), out) in channels {
                        let starts = dx * per_pixel + dy * per_line + start;
                        starts.unsigned().to_words(&mut out[first..]);
                    }
                }
            }

            for tile in vectors::<S>(list.len()) {
                for channel in FIRST..END {
                    let start = U32::spread(simd, &self.starts[channel][tile..]).signed();
                    let wholes = each!(half in 0..2 => {
                        (start + per_tile!(simd, i from tile => I32::get(one, &self.offsets[list.slot(i)][channel][half]))) >> 20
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
