//! A gradient across the pixels of a tile.

use crate::chip::Gradient;
use crate::simd::{I32, I64, TileSimd};

/// What `gradient` adds from a tile's first pixel to each of its pixels.
#[inline(always)]
pub(crate) fn offsets32<T: TileSimd>(
    simd: T,
    Gradient([_, per_pixel, per_line]): Gradient<i32>,
    line_step: i32,
) -> [I32<T>; 2] {
    let lower_block = I32::new(simd, [0, 0, 0, 0, -1, -1, -1, -1]);
    let across = I32::new(simd, [0, 1, 2, 3, 0, 1, 2, 3]) * per_pixel;
    let down = I32::splat(simd, per_line.wrapping_mul(line_step));
    let first = across + ((down + down) & lower_block);
    [first, first + down]
}

/// The same in 64-bit lanes.
#[inline(always)]
pub(crate) fn offsets64<T: TileSimd>(
    simd: T,
    Gradient([_, per_pixel, per_line]): Gradient<i64>,
    line_step: i32,
) -> [I64<T>; 4] {
    let (odd_column, lower_block) =
        (I64::new(simd, [0, -1, 0, -1]), I64::new(simd, [0, 0, -1, -1]));
    let across = I64::splat(simd, per_pixel);
    let down = I64::splat(simd, per_line.wrapping_mul(line_step.into()));
    let first = (across & odd_column) + ((down + down) & lower_block);
    let second = first + (across + across);
    [first, second, first + down, second + down]
}
