//! Fast fills.

use std::ops::Range;

use zerocopy::{FromZeros, transmute};

use super::{Band, COLUMNS, mask_if, pattern};
use crate::simd::{I16, Lanes, Simd, TileSimd, U16, each, prefetch, stage};

/// A rectangle of one buffer, and the tile that it is filled with.
pub(crate) struct Fill {
    pub buffer: u8,
    pub columns: Range<i32>,
    pub rows: Range<i32>,
    pub tile: Lanes,
    /// In true colour.
    pub blue: Option<Lanes>,
    /// Triangles may hide it.
    pub is_color: bool,
}

/// A band's part of a fill, in whole quads.
#[derive(FromZeros)]
pub(super) struct WaitingFill {
    tiles: [Lanes; 2],
    /// 2 in true colour, and 0 if none waits.
    planes: usize,
    quads: [usize; 2],
    rows: [i32; 2],
}

impl Fill {
    fn rows_in(&self, band: &Band) -> Range<i32> {
        self.rows.start.max(band.rows.start)..self.rows.end.min(band.rows.end)
    }

    /// Fills the band's part.
    pub(super) fn draw<S: Simd>(&self, simd: S, band: &mut Band) {
        self.draw_plane(simd, band, self.buffer, &self.tile);
        if let Some(blue) = &self.blue {
            self.draw_plane(simd, band, self.buffer + Band::BLUE, blue);
        }
    }

    fn draw_plane<S: Simd>(&self, simd: S, band: &mut Band, buffer: u8, tile: &Lanes) {
        stage!(simd, {
            let (simd, columns, rows) = (simd.tile(), &self.columns, self.rows_in(band));
            let (value, in_tile) = (U16::get(simd, tile), I16::new(simd, COLUMNS));
            let (first, last) = (columns.start as usize / 4, (columns.end - 1) as usize / 4);
            let outside = [
                I16::splat(simd, (columns.start & 3) as i16).gt(in_tile),
                in_tile.gt(((columns.end - 1) & 3) as i16),
            ];

            for top in (rows.start & !3..rows.end).step_by(4) {
                let tiles = &mut band.tile_row(buffer, top)[first..=last];
                let ends = each!(end in [0, last - first] => (end, U16::get(simd, &tiles[end])));
                if rows.start <= top && top + 4 <= rows.end {
                    let (pairs, odd) = tiles.as_chunks_mut();
                    pairs.iter_mut().for_each(|pair| replace(pair, [value.lanes(); 2]));
                    odd.fill(value.lanes());
                } else {
                    let inside = pattern(simd, |_, row| mask_if(rows.contains(&(top + row))));
                    for tile in &mut *tiles {
                        *tile = inside.select(value, U16::get(simd, tile)).lanes();
                    }
                }
                each!(side in 0..2 => {
                    let (end, old) = ends[side];
                    tiles[end] = outside[side].select(old, U16::get(simd, &tiles[end])).lanes();
                });
            }
        });
    }
}

/// The CPU's own look-ahead stops at each page.
#[inline(always)]
fn replace(pair: &mut [Lanes; 2], tiles: [Lanes; 2]) {
    prefetch(pair.as_ptr().wrapping_add(64));
    *pair = tiles;
}

impl WaitingFill {
    #[inline(always)]
    pub fn waits(&self) -> bool {
        self.planes > 0
    }

    /// Says whether the fill can wait, and so does.
    pub fn take(&mut self, fill: &Fill, band: &Band) -> bool {
        let (Range { start, end }, rows) = (fill.columns.clone(), fill.rows_in(band));
        let waits = (start | end) % 16 == 0 && (rows.start | rows.end) % 4 == 0;
        if waits {
            *self = Self {
                tiles: [fill.tile, fill.blue.unwrap_or_default()],
                planes: 1 + usize::from(fill.blue.is_some()),
                quads: [start as usize / 16, end as usize / 16],
                rows: [rows.start, rows.end],
            };
        }
        waits
    }

    /// Draws what the band's quads do not have `hidden`.
    #[inline(always)]
    pub fn draw<T: TileSimd>(&mut self, simd: T, band: &mut Band, buffer: u8, hidden: &[u64]) {
        let quads = self.quads[0]..self.quads[1];
        for plane in 0..std::mem::take(&mut self.planes) {
            let value = U16::get(simd, &self.tiles[plane]);
            for top in (self.rows[0]..self.rows[1]).step_by(4) {
                let hidden = &hidden[band.row_start(top) / 4..][quads.clone()];
                let tiles = band.tile_row(buffer + plane as u8 * Band::BLUE, top);
                for (quad, &hidden) in
                    tiles.as_chunks_mut::<4>().0[quads.clone()].iter_mut().zip(hidden)
                {
                    if hidden == 0 {
                        quad.as_chunks_mut()
                            .0
                            .iter_mut()
                            .for_each(|pair| replace(pair, [value.lanes(); 2]));
                    } else if hidden != !0 {
                        let masks: [u16; 4] = transmute!(hidden);
                        each!(i in 0..4 => {
                            let mask = U16::mask(simd, masks[i].into());
                            quad[i] = mask.select(U16::get(simd, &quad[i]), value).lanes();
                        });
                    }
                }
            }
        }
    }
}
