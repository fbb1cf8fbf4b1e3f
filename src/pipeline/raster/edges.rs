//! A triangle's spans, eight lines at a time, in the same single-precision steps as the chip's.

use std::ops::Range;

use crate::pipeline::{Band, Triangle};
use crate::simd::{F32, I32, Simd, TileSimd, each, stage};

/// The first pixel whose centre is at or after `coordinate`, which is in sixteenths.
#[inline(always)]
pub(crate) fn first_pixel(coordinate: i32) -> i32 {
    (coordinate + 7) >> 4
}

/// Eight numbers from `first` on.
#[inline(always)]
pub(crate) fn eight_from<T: TileSimd>(simd: T, first: i32) -> I32<T> {
    I32::new(simd, [0, 1, 2, 3, 4, 5, 6, 7]) + first
}

#[derive(Clone, Copy)]
pub(crate) struct Edges {
    top: [f32; 2],
    middle: [f32; 2],
    /// Columns per line along the long, upper and lower edges.
    slopes: [f32; 3],
    /// The first line of the lower edge.
    bend: i32,
}

impl Edges {
    /// Among `scale` samples a pixel each way.
    #[inline(always)]
    pub fn new(vertices: [[i16; 2]; 3], scale: i32) -> Self {
        #[inline(always)]
        fn slope([x0, y0]: [i32; 2], [x1, y1]: [i32; 2]) -> f32 {
            // The differences are exact, and the sixteenths cancel. A level edge has no lines.
            (x1 - x0) as f32 / (y1 - y0).max(1) as f32
        }
        let [top, middle, bottom] =
            each!(i in 0..3 => each!(axis in 0..2 => scale * i32::from(vertices[i][axis])));
        Self {
            top: [top[0] as f32 / 16.0, top[1] as f32 / 16.0],
            middle: [middle[0] as f32 / 16.0, middle[1] as f32 / 16.0],
            slopes: [slope(top, bottom), slope(top, middle), slope(middle, bottom)],
            bend: first_pixel(middle[1]),
        }
    }

    /// The first column and the first one beyond, for each of `lines`. Outside the
    /// triangle's lines they mean nothing.
    #[inline(always)]
    pub fn spans<T: TileSimd>(&self, simd: T, lines: I32<T>) -> [I32<T>; 2] {
        let center = lines.to_f32() + 0.5;
        let long = crossing(center, self.top, self.slopes[0]);
        let upper = crossing(center, self.top, self.slopes[1]);
        let lower = crossing(center, self.middle, self.slopes[2]);
        let short = I32::splat(simd, self.bend).gt(lines).select(upper, lower);
        // Rounding with halves going down. Where the subtraction is inexact, the ceiling hides it.
        let (p, q) = ((long - 0.5).ceil(), (short - 0.5).ceil());
        [p.min(q), p.max(q)]
    }

    /// The same in the card's pixels, round the spans of each line's samples. No edge may bend
    /// within a line.
    #[inline(always)]
    pub fn hulls<T: TileSimd>(&self, simd: T, lines: I32<T>, scale: i32) -> [I32<T>; 2] {
        let [first, last] = each!(part in [0, scale - 1] => self.spans(simd, lines * scale + part));
        let [left, right] = each!(end in [-first[0].min(last[0]), first[1].max(last[1])] => {
            (end.to_f32() / scale as f32).ceil()
        });
        [-left, right]
    }
}

#[inline(always)]
fn crossing<T: TileSimd>(center: F32<T>, [x, y]: [f32; 2], slope: f32) -> F32<T> {
    (center - y) * slope + x
}

/// A mask of the lanes within `range`.
#[inline(always)]
pub(crate) fn within<T: TileSimd>(simd: T, values: I32<T>, range: &Range<i32>) -> I32<T> {
    I32::splat(simd, range.end).gt(values).without(I32::splat(simd, range.start).gt(values))
}

#[inline(always)]
pub(crate) fn sum<T: TileSimd>(values: I32<T>) -> u32 {
    values.lanes().as_32().iter().fold(0, |sum, &value| sum.wrapping_add(value))
}

/// Counts the pixels of `triangle` on `lines`, which clipping keeps from being drawn.
pub(crate) fn count_clipped_lines<S: Simd>(
    simd: S,
    band: &mut Band,
    triangle: &Triangle,
    lines: Range<i32>,
) {
    stage!(simd, {
        let (simd, edges) = (simd.tile(), Edges::new(triangle.vertices, 1));
        let mut pixels = I32::splat(simd, 0);
        for first in lines.clone().step_by(8) {
            let eight = eight_from(simd, first);
            let [left, right] = edges.spans(simd, eight);
            pixels = pixels + ((right - left) & within(simd, eight, &lines));
        }
        band.counters.pixels_in += sum(pixels);
    });
}
