//! From stored pixels to what the monitor shows: the output filter, then gamma.
//!
//! The chip's filter is undocumented apart from its thresholds, so this one is our approximation.
//! Each channel is averaged with its eight neighbours, weighted 1-2-1 both ways. A neighbour that
//! differs by more than the threshold is taken for an edge, and counts as the pixel itself.

use std::array::from_fn;

use zerocopy::{IntoBytes, transmute};

use super::Byte;
use super::gamma::Curve;
use crate::chip::Color;
use crate::chip::color::widen;
use crate::simd::{I16, Lanes, Simd, TileSimd, U16, each};

/// The lowest bit and the width of red, green and blue.
const FIELDS: [(u32, u32); 3] = [(11, 5), (5, 6), (0, 5)];

/// Words that must follow a line, so that its last vector can be read whole.
pub(crate) const SLACK: usize = 16;

pub(crate) struct OutputStage {
    curves: [Curve; 3],
    /// The greatest difference of each field that is smoothed.
    limits: [i16; 3],
    /// What each value of a field is shown as.
    direct: [[[u8; 16]; 4]; 3],
    /// The low bytes of the points at which each eighth of a curve starts, and ends.
    points: [[[[u8; 16]; 2]; 2]; 3],
    /// Each part of a curve as a line, in eighths: its height at 0, and its slope.
    lines: [[[u16; 32]; 2]; 3],
}

impl OutputStage {
    pub fn new(curves: [Curve; 3], max_rgb_delta: u32) -> Self {
        let thresholds = Color::from(max_rgb_delta).rgb();
        let shown = |i: usize, field: usize| curves[i].at(widen(field as u32, FIELDS[i].1)) as u8;
        Self {
            curves,
            limits: from_fn(|i| i16::from(thresholds[i] >> (8 - FIELDS[i].1))),
            direct: from_fn(|i| from_fn(|part| from_fn(|j| shown(i, 16 * part + j)))),
            points: from_fn(|i| {
                from_fn(|end| from_fn(|part| from_fn(|j| curves[i].0[16 * part + j + end] as u8)))
            }),
            lines: curves.map(|Curve(points)| {
                let slopes = from_fn(|i| points[i + 1].wrapping_sub(points[i]));
                let rise = |i: usize| u16::wrapping_mul(slopes[i], 8 * i as u16);
                [from_fn(|i| (8 * points[i]).wrapping_sub(rise(i))), slopes]
            }),
        }
    }

    /// For the reference back end: the pixel in the middle of `around`.
    pub fn pixel(&self, around: [[u16; 3]; 3]) -> u32 {
        let rgb = from_fn(|i| {
            let (low, width) = FIELDS[i];
            let field = |word: u16| (word >> low & ((1 << width) - 1)) as i16;
            let center = field(around[1][1]);
            let weighted = around.as_flattened().iter().zip([1, 2, 1, 2, 4, 2, 1, 2, 1]);
            let differences = weighted.map(|(&word, weight)| (field(word) - center, weight));
            let sum: i16 = differences
                .filter(|(d, _)| d.abs() <= self.limits[i])
                .map(|(d, weight)| d * weight)
                .sum();
            let smoothed =
                i16::from(widen(center as u32, width)) + (((sum << (8 - width)) + 8) >> 4);
            self.curves[i].at(smoothed.clamp(0, 255) as u8) as u8
        });
        Color::from_rgb(rgb, 0).into()
    }

    /// Fills `out` from `line`, without the filter.
    #[inline(always)]
    pub fn line<T: TileSimd>(&self, simd: T, line: &[u16], out: &mut [impl Byte]) {
        for (x, out) in (0..).step_by(16).zip(out.chunks_mut(64)) {
            let words = load(simd, line, x);
            let [r, b] = each!(i in [0, 2] => look_up_32(&self.direct[i], field(words, i)));
            let g = field(words, 1);
            let [low, high] = each!(part in [0, 2] => look_up_32(&self.direct[1][part..], g & 31));
            store([r, g.signed().gt(31).select(high, low), b], out);
        }
    }

    /// Fills `out` from lines of red, green and blue bytes.
    #[inline(always)]
    pub fn channel_line<T: TileSimd>(&self, simd: T, channels: [&[u16]; 3], out: &mut [impl Byte]) {
        for (x, out) in (0..).step_by(16).zip(out.chunks_mut(64)) {
            store(each!(i in 0..3 => self.gamma(i, load(simd, channels[i], x))), out);
        }
    }

    /// Puts a vector of tiles into four lines, from their tile number `first` on.
    #[inline(always)]
    pub fn tiles<S: Simd>(
        &self,
        color: [U16<S>; 3],
        lines: &mut [&mut [[u32; 4]]; 4],
        first: usize,
    ) {
        let [r, g, b] = each!(i in 0..3 => self.gamma(i, color[i]));
        let halves = (g << 8 | b).zip(r);
        each!(half in 0..2 => {
            let mut tiles = [Lanes::default(); 2];
            halves[half].store(&mut tiles);
            let rows: [[[u32; 4]; 2]; 2] = transmute!(tiles);
            each!(block in 0..2 => for (to, tile) in lines[2 * block + half][first..][..S::TILES].iter_mut().zip(rows) {
                *to = tile[block];
            });
        });
    }

    /// Fills `out` from the middle one of `lines`, each of which starts one pixel early.
    #[inline(always)]
    pub fn filtered_line<T: TileSimd>(&self, simd: T, lines: [&[u16]; 3], out: &mut [impl Byte]) {
        for (x, out) in (0..).step_by(16).zip(out.chunks_mut(64)) {
            let around =
                each!(row in 0..3 => each!(column in 0..3 => load(simd, lines[row], x + column)));
            store(each!(i in 0..3 => self.gamma(i, self.smooth(i, &around))), out);
        }
    }

    #[inline(always)]
    fn smooth<T: TileSimd>(&self, i: usize, around: &[[U16<T>; 3]; 3]) -> U16<T> {
        let center = field(around[1][1], i);
        let [above, level, below]: [I16<T>; 3] = each!(row in 0..3 => {
            let [left, middle, right] = each!(column in 0..3 => {
                let (other, center) = (field(around[row][column], i).signed(), center.signed());
                let (up, down) = (other - center, center - other);
                up.without(up.max(down).gt(self.limits[i]))
            });
            left + middle + (middle + right)
        });
        let sum = above + level + (level + below);
        (widened(center, i).signed() + (((sum << (8 - FIELDS[i].1)) + 8) >> 4)).saturate()
    }

    #[inline(always)]
    fn gamma<T: Simd>(&self, i: usize, value: U16<T>) -> U16<T> {
        let (point, eighths) = (value >> 3, value & 7);
        if let [Some(height), Some(slope)] =
            each!(term in 0..2 => point.try_look_up_32(&self.lines[i][term]))
        {
            return (height + slope * value) >> 3;
        }
        let [start, end] = each!(end in 0..2 => look_up_32(&self.points[i][end], point));
        // Only the last point can be over 255.
        let end = end | (point.eq(31) & (self.curves[i].0[32] & 0xFF00));
        start + (((end - start) * eighths).signed() >> 3).unsigned()
    }
}

/// Turns the first `count` words of the first line into a line of bytes for each channel.
#[inline(always)]
pub(crate) fn unpack<T: TileSimd>(simd: T, mut lines: [&mut [u16]; 3], count: usize) {
    for x in (0..count).step_by(16) {
        let channels = channels_of(load(simd, lines[0], x));
        for (line, channel) in lines.iter_mut().zip(channels) {
            line[x..][..16].copy_from_slice(&channel.lanes().0);
        }
    }
}

/// The red, green and blue bytes of the card's words.
#[inline(always)]
pub(crate) fn channels_of<S: Simd>(words: U16<S>) -> [U16<S>; 3] {
    each!(i in 0..3 => widened(field(words, i), i))
}

#[inline(always)]
fn widened<T: Simd>(field: U16<T>, i: usize) -> U16<T> {
    field << (8 - FIELDS[i].1) | field >> (2 * FIELDS[i].1 - 8)
}

#[inline(always)]
fn load<T: TileSimd>(simd: T, line: &[u16], x: usize) -> U16<T> {
    U16::new(simd, *line[x..].first_chunk().expect("a line has its slack"))
}

#[inline(always)]
fn field<T: Simd>(words: U16<T>, i: usize) -> U16<T> {
    words >> FIELDS[i].0 & ((1 << FIELDS[i].1) - 1)
}

#[inline(always)]
fn look_up_32<T: Simd>(table: &[[u8; 16]], index: U16<T>) -> U16<T> {
    let [low, high] = each!(part in 0..2 => (index & 15).look_up_16(&table[part]));
    index.signed().gt(15).select(high, low)
}

/// Stores as many of sixteen pixels as `out` has room for.
#[inline(always)]
fn store<T: TileSimd>([r, g, b]: [U16<T>; 3], out: &mut [impl Byte]) {
    let halves = (g << 8 | b).zip(r);
    let [[first, third], [second, fourth]]: [[[u32; 4]; 2]; 2] =
        transmute!(each!(i in 0..2 => halves[i].lanes()));
    let pixels = [first, second, third, fourth];
    match out.first_chunk_mut::<64>() {
        Some(whole) => Byte::copy(whole, pixels.as_bytes()),
        None => Byte::copy(out, &pixels.as_bytes()[..out.len()]),
    }
}
