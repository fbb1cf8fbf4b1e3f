//! The part of the level of detail that comes from the slopes.
//!
//! A step across is as long all along a row, and a step down all along a column. So a tile has
//! eight lengths, which fill one vector: its rows' in the first block, its columns' in the second.

use zerocopy::{FromZeros, transmute};

use crate::chip::lod::{HIGH_HALF_OF_ONE, Numerators, SHORTEST};
use crate::pipeline::Draw;
use crate::pipeline::raster::list::{BIAS, CAPACITY, List};
use crate::regs::TextureMode;
use crate::simd::{F32, I16, I32, I64, Lanes, Simd, TileSimd, U16, each, per_tile};

/// For s and for t, a triangle's numerators at vertex A's pixel, and their change with distance.
#[derive(FromZeros)]
struct Terms {
    starts: [Lanes; 2],
    slopes: [Lanes; 2],
}

#[derive(FromZeros)]
pub(crate) struct Lengths {
    triangles: [Terms; CAPACITY],
    /// For each listed tile, the logarithms for its rows and for its columns.
    across: [[u16; 4]; CAPACITY],
    down: [[u16; 4]; CAPACITY],
}

impl Lengths {
    /// Measures the listed tiles' steps in TMU `unit`'s texture.
    #[inline(always)]
    pub fn measure<T: TileSimd>(&mut self, simd: T, draw: &Draw<'_>, list: &List, unit: usize) {
        let perspective = draw.state.textures[unit].mode.contains(TextureMode::PERSPECTIVE);
        for (terms, &index) in self.triangles.iter_mut().zip(list.triangles()) {
            let Numerators { across, down, twist } =
                Numerators::new(draw.texture_parameters(index, unit), perspective);
            terms.starts = each!(axis in 0..2 => by_block(simd, across[axis], down[axis]));
            terms.slopes = each!(axis in 0..2 => by_block(simd, twist[axis], -twist[axis]));
        }

        let step = draw.state.line_step();
        let in_tile = I32::new(simd, [0, step, 2 * step, 3 * step, 0, 1, 2, 3]) - BIAS;
        let dy_then_dx = I32::new(simd, [1 << 16, 1 << 16, 1 << 16, 1 << 16, 1, 1, 1, 1]);
        let tiles = list.tiles[..list.len().next_multiple_of(2)].as_chunks::<2>().0;
        let pairs = self.across.as_chunks_mut().0.iter_mut().zip(self.down.as_chunks_mut().0);
        for (((across, down), tiles), slots) in pairs.zip(tiles).zip(list.slots.as_chunks::<2>().0)
        {
            let squares = each!(i in 0..2 => {
                let Terms { starts, slopes } = &self.triangles[usize::from(slots[i]) % CAPACITY];
                let distances = (tiles[i].both_distances(simd).dot(dy_then_dx) + in_tile).to_f32();
                let [p, q] = each!(axis in 0..2 => F32::get(simd, &starts[axis]) + distances * F32::get(simd, &slopes[axis]));
                (p * p + q * q).cast::<u32>() >> 16
            });
            let blocks: [[[u16; 4]; 2]; 2] = transmute!(log_length(I16::pack(squares)).lanes());
            [*across, *down] = blocks;
        }
    }

    /// The LOD where W is 1, for the vector that starts at `tile`.
    #[inline(always)]
    pub fn lod<S: Simd>(&self, simd: S, tile: usize) -> I16<S> {
        let one = simd.tile();
        let across = per_tile!(simd, i from tile => U16::splat_rows(one, &self.across[i]));
        let down = per_tile!(simd, i from tile => I64::splat(one, transmute!(self.down[i])));
        across.signed().max(down.cast())
    }
}

#[inline(always)]
fn by_block<T: TileSimd>(simd: T, first: f32, second: f32) -> Lanes {
    let second_block = I32::new(simd, [0, 0, 0, 0, -1, -1, -1, -1]);
    second_block.select(F32::splat(simd, second), first).lanes()
}

/// From the high halves of squared lengths.
#[inline(always)]
fn log_length<T: TileSimd>(squares: I16<T>) -> I16<T> {
    let fraction = squares.unsigned() & 127;
    let parabola = (fraction * (128 - fraction) * 11 + 2048) >> 12;
    (squares - HIGH_HALF_OF_ONE as i16 + parabola.signed()).max(SHORTEST as i16)
}
