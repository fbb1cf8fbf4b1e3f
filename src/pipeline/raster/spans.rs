//! Finds the spans of a group of triangles, before any of them is cut into tiles.
//!
//! That is a long chain of arithmetic, which the CPU can overlap only while no branch depends on it.

use std::ops::Range;

use zerocopy::{FromZeros, transmute_ref};

use super::edges::{Edges, eight_from, sum, within};
use crate::enhancement::Surface;
use crate::pipeline::{Band, Draw, Triangle};
use crate::simd::{I16, I32, Lanes, TileSimd, U32, each};

pub(crate) const GROUP: usize = 16;
/// Where an empty span starts.
const BEYOND: i32 = Band::MAX_COLUMNS as i32;

/// Two rows of tiles of one triangle, a block each.
#[derive(FromZeros)]
struct Strips {
    /// The first column of each of the four spans, then the first beyond. Empty ones end at 0.
    spans: Lanes,
    /// The first tile in lane 0, and in lane 2 minus the first one beyond.
    extents: Lanes,
}

impl Strips {
    /// From the spans of eight rows.
    #[inline(always)]
    fn new<T: TileSimd>(left: I32<T>, right: I32<T>) -> Self {
        // The least of four lanes, twice over: negated, the greatest right end is the least too.
        let both = I16::pack([left, -right]).cast::<i64>();
        let halved =
            U32::low_halves([both; 2]).cast::<i16>().min(I32::high_halves([both; 2]).cast());
        let least = halved.min((halved.cast::<u32>() >> 16).cast());
        Self { spans: I16::pack([left, right]).lanes(), extents: (least >> 2).lanes() }
    }
}

/// What a group has taken.
pub(crate) struct Taken {
    pub triangles: usize,
    /// Their pixels in the band's rows, before the columns are clipped and after.
    pub spanned: u32,
    pub covered: u32,
}

/// For each triangle of a group, its index and its strips in the band.
#[derive(FromZeros)]
pub(crate) struct Group {
    indices: [u16; GROUP],
    strips: [[Strips; Band::MAX_ROWS / 8]; GROUP],
}

#[inline(always)]
pub(crate) fn rows_in(band: &Band, triangle: &Triangle) -> Range<i32> {
    band.rows.start.max(triangle.rows[0].into())..band.rows.end.min(triangle.rows[1].into())
}

impl Group {
    /// A member's index in its batch.
    #[inline(always)]
    pub fn index(&self, member: usize) -> u16 {
        self.indices[member % GROUP]
    }

    /// A member's row of tiles number `strip`: its tiles, and the left and right ends of its spans.
    #[inline(always)]
    pub fn strip(&self, member: usize, strip: usize) -> (Range<usize>, &[[u16; 4]; 2]) {
        let Strips { spans, extents } =
            &self.strips[member % GROUP][strip / 2 % (Band::MAX_ROWS / 8)];
        let (spans, block): (&[[[u16; 4]; 2]; 2], _) = (transmute_ref!(spans), strip % 2);
        let [first, end] = [extents.0[8 * block], extents.0[8 * block + 2].wrapping_neg()];
        (first.into()..end.into(), &spans[block])
    }

    /// Takes as many of `indices` as fit. A `SPRITE` has each pixel with a sample that it covers.
    #[inline(always)]
    pub fn find_spans<T: TileSimd, const SPRITE: bool>(
        &mut self,
        simd: T,
        draw: &Draw<'_>,
        band: &Band,
        indices: &mut impl Iterator<Item = u16>,
    ) -> Taken {
        let [shift, line_step, clip_left, clip_right] = each!(value in [
            draw.state.shift[0].into(), draw.state.line_step(), draw.state.columns[0].into(), draw.state.columns[1].into()
        ] => I32::splat(simd, value));
        let (mut spanned, mut covered, mut count) = (I32::splat(simd, 0), I32::splat(simd, 0), 0);
        let scale = match draw.program.surface {
            Surface::Sprite(enhancement) if SPRITE => enhancement.scale,
            _ => draw.program.scale.into(),
        };
        while count < GROUP
            && let Some(index) = indices.next()
        {
            let triangle = draw.triangle(index);
            let (edges, rows) = (Edges::new(triangle.vertices, scale), rows_in(band, triangle));
            let mut row = rows.start & !3;
            for strips in &mut self.strips[count] {
                let eight_rows = eight_from(simd, row);
                let lines = eight_rows * line_step + i32::from(triangle.line_of_row_0);
                let [left, right] =
                    if SPRITE { edges.hulls(simd, lines, scale) } else { edges.spans(simd, lines) };
                let inside = within(simd, eight_rows, &rows);
                spanned = spanned + ((right - left) & inside);

                let (left, right) =
                    ((left + shift).max(clip_left), (right + shift).min(clip_right));
                let drawn = right.gt(left) & inside;
                let (left, right) = (drawn.select(left, BEYOND), right & drawn);
                covered = covered + ((right - left) & drawn);
                *strips = Strips::new(left, right);
                row += 8;
                if row >= rows.end {
                    break;
                }
            }
            self.indices[count] = index;
            count += 1;
        }
        Taken { triangles: count, spanned: sum(spanned), covered: sum(covered) }
    }
}
