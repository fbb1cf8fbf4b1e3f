//! The last step of coarse shading: each shaded pixel is tested and written for all of its samples.

use super::output::{ColorWriter, write_aux_tile};
use crate::enhancement::Enhancement;
use crate::enhancement::Samples;
use crate::pipeline::plan::plane::{Plane, Planes};
use crate::pipeline::plan::step::CoarseWrites;
use crate::pipeline::raster::depth_test::Comparator;
use crate::pipeline::raster::list::List;
use crate::pipeline::{Band, Draw};
use crate::regs::FbzMode;
use crate::simd::{Lanes, Simd, U16, stage};

const SCALES: usize = Enhancement::MAX_SCALE as usize;

/// By scale, a tile becomes so many tiles down and across. Each lane of those names its pixel.
static PIXELS: [[[Lanes; SCALES]; SCALES]; SCALES] = {
    let mut table = [[[Lanes([0; 16]); SCALES]; SCALES]; SCALES];
    let mut i = 0;
    while i < SCALES * SCALES * SCALES * 16 {
        let (lane, across) = (i % 16, i / 16 % SCALES);
        let (down, scale) = (i / 16 / SCALES % SCALES, i / 16 / SCALES / SCALES + 1);
        let (column, row) = ((4 * across + lane % 4) / scale, (4 * down + lane / 4) / scale);
        table[scale - 1][down][across].0[lane] = (4 * row + column) as u16;
        i += 1;
    }
    table
};

/// The listed tiles are the card's own, of the band `own`.
#[inline(always)]
pub(crate) fn write<S: Simd>(
    simd: S,
    draw: &Draw<'_>,
    list: &List,
    planes: &Planes,
    own: &mut Band,
    CoarseWrites { depth_test, color, aux }: CoarseWrites,
) {
    let Samples { band, scale } = own.samples();
    let (fbi, scale) = (&draw.state.fbi, *scale as usize);
    stage!(simd, {
        let simd = simd.tile();
        let (writer, comparator) =
            (ColorWriter::new(simd, draw, band), Comparator::new(simd, depth_test));
        let constant = fbi.mode.contains(FbzMode::COMPARE_ZA_COLOR).then_some(fbi.za_color.depth());
        let (aux_start, per_row) = (band.buffer_start(2), band.tiles_per_row);
        for (entry, tile) in list.tiles[..list.len()].iter().enumerate() {
            let (row, column) =
                (tile.place() / (per_row / scale), tile.place() % (per_row / scale));
            for (down, pixels) in PIXELS[scale - 1][..scale].iter().enumerate() {
                for (across, pixels) in pixels[..scale].iter().enumerate() {
                    let place = (scale * row + down) * per_row + scale * column + across;
                    let pixels = U16::get(simd, pixels);
                    let plane = inlined(
                        #[inline(always)]
                        |plane| pixels.look_up_lanes(planes.lanes(plane, entry)),
                    );
                    let depth = match constant {
                        Some(depth) => U16::splat(simd, depth as u16),
                        None => plane(Plane::DEPTH),
                    };
                    let stored = U16::get(simd, &band.tiles[aux_start + place]);
                    let mask = plane(Plane::MASK).without(comparator.fails(depth, stored));
                    if let Some(inputs) = color {
                        let blend = inputs.blend_factors(fbi);
                        writer.tile(
                            &mut band.tiles,
                            place,
                            mask,
                            (inputs, blend, inputs.true_color),
                            plane,
                        );
                    }
                    if let Some((value, adds)) = aux {
                        write_aux_tile(
                            simd,
                            &mut band.tiles[aux_start + place],
                            mask,
                            plane(value),
                            adds,
                        );
                    }
                }
            }
        }
    });
}

/// A closure can have an attribute only as an argument.
#[inline(always)]
fn inlined<F>(closure: F) -> F {
    closure
}
