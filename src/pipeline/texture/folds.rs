//! A triangle one pixel thick uses only a row or a column of each tile. So four of those are *folded*
//! into the rows of one tile to be textured. Some games draw whole floors and walls that way.

use zerocopy::{FromZeros, transmute_ref};

use crate::pipeline::Draw;
use crate::pipeline::plan::plane::{Plane, Planes};
use crate::pipeline::raster::list::{CAPACITY, Direction, List, Tile};
use crate::simd::{I64, Simd, U16, each, stage};

const ROW: u16 = 0x000F;
const COLUMN: u16 = 0x1111;

/// For each listed tile, the row that it became, counted through all folded tiles.
#[derive(FromZeros)]
pub(crate) struct Folds([u8; CAPACITY]);

impl Folds {
    /// Makes `folded` from `list` if that can be done, and says so.
    #[inline(always)]
    pub fn try_fold(&mut self, draw: &Draw<'_>, list: &List, folded: &mut List) -> bool {
        // A level of detail goes by a tile's rows and columns, and an undecoded texture by its mask.
        let is_plain = |unit: usize| {
            let texture = &draw.state.textures[unit];
            !(draw.program.uses_texture[unit] && (texture.needs_lod() || texture.is_undecoded))
        };
        draw.program.scale == 1
            && is_plain(0)
            && is_plain(1)
            && match list.masks[list.len() / 2] {
                mask if mask == ROW << (mask.trailing_zeros() & 12) => {
                    self.fold::<true>(draw, list, folded)
                }
                mask if mask == COLUMN << (mask.trailing_zeros() & 3) => {
                    self.fold::<false>(draw, list, folded)
                }
                _ => false,
            }
    }

    #[inline(never)]
    fn fold<const ROWS: bool>(&mut self, draw: &Draw<'_>, list: &List, folded: &mut List) -> bool {
        let line_step = draw.state.line_step();
        let [along, beside] =
            if ROWS { [[4, 0], [0, line_step]] } else { [[0, 4 * line_step], [1, 0]] };
        let (mut count, mut row, mut next) = (0, 4, None);
        let entries = list.tiles[..list.len()].iter().zip(&list.masks);
        for ((tile, &mask), to) in entries.zip(&mut self.0) {
            let lane = mask.trailing_zeros() & if ROWS { 12 } else { 3 };
            if mask & !((if ROWS { ROW } else { COLUMN }) << lane) != 0 {
                return false;
            }
            let offset = (if ROWS { lane / 4 } else { lane }) as i32;
            let first = tile.unplaced().plus(Tile::step(offset * beside[0], offset * beside[1], 0));
            if row == 4 || next != Some(first) {
                folded.tiles[count % CAPACITY] = first;
                (count, row) = (count + 1, 0);
            }
            *to = (4 * (count - 1) + row) as u8;
            (next, row) = (Some(first.plus(Tile::step(along[0], along[1], 0))), row + 1);
        }
        folded.take(count);
        folded.pad();
        folded.folded = if ROWS { Direction::Across } else { Direction::Down };
        true
    }

    /// Gives each of the `tiles` its row of TMU `unit`'s planes, in all of its rows or columns.
    #[inline(always)]
    pub fn unfold<S: Simd>(
        &self,
        simd: S,
        (tiles, folded): (usize, Direction),
        planes: &mut Planes,
        unit: usize,
    ) {
        stage!(simd, {
            let (simd, [r, g, b, a]) = (simd.tile(), Plane::texel(unit));
            for (tile, &row) in self.0[..tiles].iter().enumerate().rev() {
                each!(plane in [r, g, b, a, Plane::lod(unit)] => {
                    let (lanes, row) = (planes.lanes(plane, usize::from(row / 4)), usize::from(row % 4));
                    let rows: &[[u16; 4]; 4] = transmute_ref!(lanes);
                    let value = match folded {
                        Direction::Down => U16::splat_rows(simd, &rows[row]),
                        _ => I64::splat(simd, lanes.as_64()[row]).cast(),
                    };
                    planes.set(plane, tile, value);
                });
            }
        });
    }
}
