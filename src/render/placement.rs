//! Where a command lands, and whether the bands can draw it.
//!
//! They cannot draw it whole if a pixel leaves its row or its buffer, since another thread may own
//! that word.

use std::ops::Range;

use super::memory::{Grid, MAX_ROWS};
use crate::chip::Chip;
use crate::pipeline::first_pixel;
use crate::regs::FbzMode;
use crate::statistics::Detour;

/// Every coordinate that a command can reach.
const UNLIMITED: Range<i32> = -4096..4096;

/// What the registers say about where pixels go.
#[derive(Clone, Default)]
pub(super) struct Placement {
    /// What survives clipping.
    pub columns: Range<i32>,
    pub lines: Range<i32>,
    /// How many columns and rows are in the bands, for every buffer in use.
    pub in_bands: [i32; 2],
    /// Whether they follow the chip's layout. If not, they can draw nothing.
    pub is_partitioned: bool,
    /// The aux buffer, if it is in use.
    pub aux: Option<u8>,
    /// The flip row, if Y is flipped.
    pub flip: Option<i32>,
    /// The stipple register changes with each pixel.
    pub stipple_rotates: bool,
}

/// A triangle's share of the buffer.
#[derive(Clone)]
pub(super) struct Landing {
    /// From the top down.
    pub vertices: [[i16; 2]; 3],
    pub lines: Range<i32>,
    /// Those of them that survive clipping.
    pub drawn_lines: Range<i32>,
    /// Around its pixels, after clipping. Both are empty if either is.
    pub columns: Range<i32>,
    pub rows: Range<i32>,
    pub line_of_row_0: i32,
    pub fits_bands: bool,
}

impl Placement {
    pub fn new(chip: &Chip, grid: &Grid, buffer: u8) -> Self {
        let (fbi, mode) = (&chip.fbi, chip.fbi.mode);
        let uses_aux =
            mode.intersects(FbzMode::DEPTH_TEST | FbzMode::WRITE_AUX | FbzMode::AUX_IS_ALPHA);
        let (aux, is_partitioned) =
            (chip.aux_buffer().filter(|_| uses_aux), grid.layout == chip.layout());
        let rotates =
            !mode.contains(FbzMode::STIPPLE_PATTERN) && fbi.stipple != 0 && fbi.stipple != !0;
        let clips = mode.contains(FbzMode::CLIP);
        Self {
            columns: if clips { fbi.clip_columns.range() } else { UNLIMITED },
            lines: if clips { fbi.clip_rows.range() } else { UNLIMITED },
            in_bands: if is_partitioned {
                [grid.layout.pitch as i32, grid.rows[usize::from(aux.unwrap_or(buffer))]]
            } else {
                [0; 2]
            },
            is_partitioned,
            aux,
            flip: mode.contains(FbzMode::FLIP_Y).then_some(chip.init3.flip_row() as i32),
            stipple_rotates: rotates,
        }
    }

    /// Why a command does not [fit the bands](Self::fits_bands).
    pub fn detour(&self) -> Detour {
        if self.is_partitioned { Detour::Overhang } else { Detour::Layout }
    }

    /// `None` if the triangle covers no pixel, clipped or not.
    #[inline(always)]
    pub fn land(&self, vertices: [[i16; 2]; 3]) -> Option<Landing> {
        let (vertices, [left, right]) = bounds(vertices);
        let lines = first_pixel(vertices[0][1].into())..first_pixel(vertices[2][1].into());
        // Rounding along an edge can pass a vertex, by far less than a sixteenth.
        let columns = first_pixel(i32::from(left) - 1)..first_pixel(i32::from(right) + 1);
        if lines.is_empty() | columns.is_empty() {
            return None;
        }

        let (mut columns, mut drawn_lines) =
            (overlap(&columns, &self.columns), overlap(&lines, &self.lines));
        let (mut rows, line_of_row_0) = self.rows_of(&drawn_lines);
        if columns.is_empty() | drawn_lines.is_empty() {
            (columns, rows, drawn_lines) = (0..0, 0..0, lines.end..lines.end);
        }
        let fits_bands = self.fits_bands(&columns, &rows);
        Some(Landing { vertices, lines, drawn_lines, columns, rows, line_of_row_0, fits_bands })
    }

    /// The rows on which `lines` land, and the line that would land on row 0. Flipped rows wrap:
    /// those that do so within `lines` are negative here, and so fit no band.
    #[inline(always)]
    pub fn rows_of(&self, lines: &Range<i32>) -> (Range<i32>, i32) {
        let Some(flip_row) = self.flip else { return (lines.clone(), 0) };
        let line_of_row_0 = lines.start + (flip_row - lines.start).rem_euclid(MAX_ROWS);
        (line_of_row_0 + 1 - lines.end..line_of_row_0 + 1 - lines.start, line_of_row_0)
    }

    #[inline(always)]
    pub fn fits_bands(&self, columns: &Range<i32>, rows: &Range<i32>) -> bool {
        let [width, height] = self.in_bands;
        (columns.start | rows.start >= 0)
            & (columns.end <= width)
            & (rows.end <= height)
            & (height > 0)
    }
}

impl Landing {
    /// The lines above and below those that land in `rows`.
    #[inline(always)]
    pub fn clipped_lines(&self) -> [Range<i32>; 2] {
        [self.lines.start..self.drawn_lines.start, self.drawn_lines.end..self.lines.end]
    }

    /// Roughly how many pixels it covers.
    #[inline(always)]
    pub fn area(&self) -> usize {
        self.columns.len() * self.rows.len() / 2
    }
}

/// The vertices from the top down, and their least and greatest x.
#[inline(always)]
pub(super) fn bounds([a, b, c]: [[i16; 2]; 3]) -> ([[i16; 2]; 3], [i16; 2]) {
    // Sorting keys of y, then place, then x is stable and needs no branches.
    let key = |[x, y]: [i16; 2], place: i64| i64::from(y) << 32 | place << 16 | i64::from(x as u16);
    let (a_key, b_key, c_key) = (key(a, 0), key(b, 1), key(c, 2));
    let (top, bottom) = (a_key.min(b_key).min(c_key), a_key.max(b_key).max(c_key));
    let middle = a_key ^ b_key ^ c_key ^ top ^ bottom;
    let vertex = |key: i64| [key as i16, (key >> 32) as i16];
    let sides = [a[0].min(b[0]).min(c[0]), a[0].max(b[0]).max(c[0])];
    ([vertex(top), vertex(middle), vertex(bottom)], sides)
}

#[inline(always)]
pub(super) fn overlap(a: &Range<i32>, b: &Range<i32>) -> Range<i32> {
    a.start.max(b.start)..a.end.min(b.end)
}
