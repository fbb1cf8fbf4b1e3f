//! The stipple, as a word for each row: the pixel in column x passes if bit x modulo 32 is set.
//! Patterns go by the card's pixel, so among three samples to each they repeat after 24.

use zerocopy::FromZeros;

use super::edges::{Edges, eight_from};
use super::spans::rows_in;
use crate::pipeline::{Band, Draw, Triangle, first_pixel};
use crate::regs::FbzMode;
use crate::simd::{TileSimd, each};

/// For the rows of a band.
#[derive(FromZeros)]
pub(crate) struct Stipple {
    rows: [u32; Band::MAX_ROWS],
    repeats_early: bool,
}

impl Stipple {
    #[inline(always)]
    pub fn prepare<T: TileSimd>(
        &mut self,
        simd: T,
        draw: &Draw<'_>,
        band: &Band,
        triangle: &Triangle,
    ) {
        let (state, rows) = (draw.state, rows_in(band, triangle));
        let is_pattern = state.fbi.mode.contains(FbzMode::STIPPLE_PATTERN);
        let scale = u32::from(draw.program.scale);
        self.repeats_early = scale == 3;
        if scale > 1 {
            let words = triangle.stipple.to_le_bytes().map(|byte| widen(byte, scale));
            for row in rows {
                let line = i32::from(triangle.line_of_row_0) + state.line_step() * row;
                self.rows[(row - band.rows.start) as usize] =
                    words[line.div_euclid(scale as i32) as usize % 4];
            }
            return;
        }
        if is_pattern || matches!(triangle.stipple, 0 | u32::MAX) {
            for row in rows {
                let byte = (triangle.stipple >> (8 * state.line_in_tile(row))) as u8;
                self.rows[(row - band.rows.start) as usize] =
                    u32::from_le_bytes([byte.reverse_bits(); 4]);
            }
            return;
        }

        // The register has turned once for each unclipped pixel of the lines before.
        let fbi = &state.fbi;
        let [columns, lines] = each!(clip in [fbi.clip_columns, fbi.clip_rows] => {
            if fbi.mode.contains(FbzMode::CLIP) { clip.range() } else { -4096..4096 }
        });
        let (line_of_row_0, step) = (i32::from(triangle.line_of_row_0), state.line_step());
        let first = first_pixel(triangle.vertices[0][1].into()).max(lines.start);
        let last = line_of_row_0 + (step * rows.start).max(step * (rows.end - 1));
        let (edges, mut turns) = (Edges::new(triangle.vertices, 1), 0);
        for first in (first..=last).step_by(8) {
            let spans = edges.spans(simd, eight_from(simd, first));
            let left = spans[0].max(columns.start);
            let right = spans[1].min(columns.end).max(left);
            let [lefts, lengths] = [left.lanes(), (right - left).lanes()];
            for ((line, left), length) in (first..=last).zip(lefts.as_32()).zip(lengths.as_32()) {
                let row = step * (line - line_of_row_0);
                if rows.contains(&row) {
                    let word =
                        triangle.stipple.reverse_bits().rotate_left(left.wrapping_sub(turns));
                    self.rows[(row - band.rows.start) as usize] = word;
                }
                turns = turns.wrapping_add(*length);
            }
        }
    }

    /// A bit for each pixel of the two tiles from column `x` on, in the band's rows from `top` on.
    #[inline(always)]
    pub fn bits(&self, x: usize, top: usize) -> u32 {
        let x = if self.repeats_early { x % 24 } else { x % 32 };
        let [a, b, c, d] = each!(row in 0..4 => {
            let byte = self.rows[(top + row) % Band::MAX_ROWS] >> x;
            (byte & 15 | (byte & 0xF0) << 12) << (4 * row)
        });
        a | b | c | d
    }
}

/// A row of a pattern, with `scale` bits for each of its own.
fn widen(byte: u8, scale: u32) -> u32 {
    let once = (0..8)
        .fold(0, |word, bit| word << scale | (u32::from(byte >> bit & 1) * ((1 << scale) - 1)));
    once | once.unbounded_shl(8 * scale)
}
