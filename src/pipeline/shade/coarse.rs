//! The last step of coarse shading: each shaded pixel is tested and written for all of its samples.

use super::output::{ColorWriter, opaque, write_aux_tile};
use crate::enhancement::{Enhancement, Mark, Samples, Surface};
use crate::pipeline::plan::plane::{Plane, Planes};
use crate::pipeline::plan::step::CoarseWrites;
use crate::pipeline::raster::depth_test::Comparator;
use crate::pipeline::raster::edges::{Edges, eight_from};
use crate::pipeline::raster::list::List;
use crate::pipeline::{Band, COLUMNS, Draw, Triangle};
use crate::regs::FbzMode;
use crate::simd::{I16, Lanes, Simd, TileSimd, U16, each, stage};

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
        let (color_start, in_tile) =
            (band.buffer_start(draw.state.color_buffer), I16::new(simd, COLUMNS));
        let is_sprite = matches!(draw.program.surface, Surface::Sprite(_));
        let (mut spans, mut spans_of) = ([[[0; 4], [i16::MAX as u16; 4]]; SCALES], None);
        for (entry, tile) in list.tiles[..list.len()].iter().enumerate() {
            let (row, column) =
                (tile.place() / (per_row / scale), tile.place() % (per_row / scale));
            if is_sprite && spans_of.replace((tile.triangle(), row)) != Some((tile.triangle(), row))
            {
                let top = band.rows.start + (4 * scale * row) as i32;
                spans = sample_spans(simd, draw, draw.triangle(tile.triangle()), top, scale as i32);
            }
            for (down, pixels) in PIXELS[scale - 1][..scale].iter().enumerate() {
                let [lefts, rights] =
                    each!(side in 0..2 => U16::splat_rows(simd, &spans[down][side]).signed());
                for (across, pixels) in pixels[..scale].iter().enumerate() {
                    let place = (scale * row + down) * per_row + scale * column + across;
                    let columns = in_tile + (4 * (scale * column + across)) as i16;
                    let covered = rights.gt(columns).without(lefts.gt(columns)).unsigned();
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
                    let mask =
                        (plane(Plane::MASK) & covered).without(comparator.fails(depth, stored));
                    if !mask.any() {
                        continue;
                    }
                    if let Some(inputs) = color {
                        if let Some(marks) = band.marks.get_mut(color_start + place) {
                            marks.set(
                                opaque(inputs.opacity, mask, plane(inputs.alpha)),
                                Mark::Drawn,
                            );
                        }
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

/// The left and right ends of a triangle's spans, for the tiles of samples from row `top` down.
#[inline(always)]
fn sample_spans<T: TileSimd>(
    simd: T,
    draw: &Draw<'_>,
    triangle: &Triangle,
    top: i32,
    scale: i32,
) -> [[[u16; 4]; 2]; SCALES] {
    let (edges, step) = (Edges::new(triangle.vertices, scale), draw.state.line_step());
    let line_of_row_0 =
        scale * i32::from(triangle.line_of_row_0) + if step < 0 { scale - 1 } else { 0 };
    zerocopy::transmute!(each!(half in 0..2 => {
        let lines = eight_from(simd, top + 8 * half as i32) * step + line_of_row_0;
        I16::pack(edges.spans(simd, lines)).lanes()
    }))
}

/// A closure can have an attribute only as an argument.
#[inline(always)]
fn inlined<F>(closure: F) -> F {
    closure
}
