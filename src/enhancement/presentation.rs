//! From the enhanced picture's samples to what the monitor shows: averaging, then gamma.

use std::ops::Range;

use zerocopy::IntoBytes;

use super::Enhancement;
use crate::chip::Color;
use crate::pipeline::Band;
use crate::simd::{Simd, TileSimd, U16, each, prefetch, stage};
use crate::video::gamma::Curve;
use crate::video::output_stage::{OutputStage, SLACK, channels_of, unpack};

/// So many of the card's pixels go through the steps at a time, and stay in the cache.
const RUN: usize = 128;
const SAMPLES: usize = RUN * Enhancement::MAX_SCALE as usize;

/// So many tiles early they are asked for. The CPU's own look-ahead stops at each page.
const AHEAD: usize = 64;

type Line = [u16; SAMPLES + SLACK];

/// Which picture is wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct View {
    pub buffer: u8,
    /// In the card's pixels.
    pub size: [u32; 2],
    /// Its pixels each way for each of the card's: the samples', or any other number.
    pub scale: u32,
    pub curves: [Curve; 3],
}

impl View {
    /// What one of the card's own words is shown as.
    pub fn shows(&self, word: u16) -> u32 {
        let rgb = Color::from_rgb565(word.into()).rgb();
        Color::from_rgb(std::array::from_fn(|i| self.curves[i].at(rgb[i]) as u8), 0).into()
    }
}

/// Makes that picture, a *group* of lines at a time: those of a row of tiles, or where the picture
/// has another scale than the samples, those of one of the card's rows.
pub(crate) struct Presentation {
    view: View,
    enhancement: Enhancement,
    stage: OutputStage,
}

impl Presentation {
    pub fn new(view: View, enhancement: Enhancement) -> Self {
        Self { view, enhancement, stage: OutputStage::new(view.curves, 0) }
    }

    fn is_resized(&self) -> bool {
        self.view.scale != self.enhancement.scale as u32
    }

    fn width(&self) -> usize {
        (self.view.size[0] * self.view.scale) as usize
    }

    /// Lines have room for whole vectors.
    fn pitch(&self) -> usize {
        self.width().next_multiple_of(16)
    }

    /// The lines in a group.
    pub fn group_size(&self) -> u32 {
        if self.is_resized() { self.view.scale } else { 4 }
    }

    /// The words that it takes.
    pub fn group_length(&self) -> usize {
        self.group_size() as usize * self.pitch()
    }

    /// The groups that show a band of the card's pixels.
    pub fn groups_in(&self, band: &Band) -> Range<u32> {
        let [start, end] = [band.rows.start, band.rows.end].map(|row| {
            (self.view.size[1].min(row as u32) * self.view.scale).div_ceil(self.group_size())
        });
        start..end
    }

    /// One line of groups that follow each other.
    pub fn line<'a>(&self, groups: &'a [u32], line: u32) -> &'a [u32] {
        &groups[line as usize * self.pitch()..][..self.width()]
    }

    /// Fills `out` with a group, from the band that has its samples.
    pub fn make<S: Simd>(&self, simd: S, band: &mut Band, group: u32, out: &mut [u32]) {
        if self.is_resized() {
            stage!(simd, self.resize(simd.tile(), band, group as i32, out));
        } else if self.enhancement.true_color {
            stage!(simd, self.untile::<S, true>(simd, band, 4 * group as i32, out));
        } else {
            stage!(simd, self.untile::<S, false>(simd, band, 4 * group as i32, out));
        }
    }

    /// The four lines from `top` on.
    #[inline(always)]
    fn untile<S: Simd, const TRUE_COLOR: bool>(
        &self,
        simd: S,
        band: &mut Band,
        top: i32,
        out: &mut [u32],
    ) {
        let (buffer, count) = (self.view.buffer, self.pitch() / 4);
        let [words, blues] = [buffer, buffer + if TRUE_COLOR { Band::BLUE } else { 0 }]
            .map(|buffer| band.locate(buffer, 0, top).0);
        let tiles = &*band.tiles_and_marks().0;
        let [words, blues] = each!(first in [words, blues] => &tiles[first..][..count]);
        let (upper, lower) = out.as_chunks_mut::<4>().0[..4 * count].split_at_mut(2 * count);
        let ((first, second), (third, fourth)) =
            (upper.split_at_mut(count), lower.split_at_mut(count));
        let mut lines = [first, second, third, fourth];
        for tile in (0..count / S::TILES).map(|vector| vector * S::TILES) {
            each!(plane in [words, blues] => prefetch(plane.as_ptr().wrapping_add(tile + AHEAD)));
            let word = U16::load(simd, &words[tile..]);
            let color = if TRUE_COLOR {
                [word >> 8, word & 255, U16::load(simd, &blues[tile..])]
            } else {
                channels_of(word)
            };
            self.stage.tiles(color, &mut lines, tile);
        }
    }

    /// The lines for the card's row `row`.
    #[inline(always)]
    fn resize<T: TileSimd>(&self, simd: T, band: &mut Band, row: i32, out: &mut [u32]) {
        let (from, to) = (self.enhancement.scale as usize, self.view.scale as usize);
        let mut channels: [Line; 3] = [[0; _]; 3];
        let mut sums = channels;
        let (width, pitch) = (self.width(), self.pitch());
        for line in 0..to {
            if line > 0
                && (0..from).all(|it| share(it, line, from, to) == share(it, line - 1, from, to))
            {
                out.copy_within((line - 1) * pitch..line * pitch, line * pitch);
                continue;
            }
            let out = &mut out[line * pitch..][..width];
            for (x, out) in (0..).step_by(from * RUN).zip(out.chunks_mut(to * RUN)) {
                let count = out.len() / to * from;
                for part in 0..from {
                    let weight = share(part, line, from, to);
                    if weight == 0 {
                        continue;
                    }
                    let row = self.enhancement.scale * row + part as i32;
                    self.fetch_channels(simd, &mut channels, count, |blue, words| {
                        band.read_row(
                            self.view.buffer + if blue { Band::BLUE } else { 0 },
                            x,
                            row,
                            words,
                        )
                    });
                    for (sums, channel) in sums.iter_mut().zip(&channels) {
                        sums.iter_mut()
                            .zip(&channel[..count])
                            .for_each(|(sum, it)| *sum += weight * it);
                    }
                }
                for (sums, channel) in sums.iter_mut().zip(&mut channels) {
                    average(from, to, &sums[..count], channel);
                    sums[..count].fill(0);
                }
                let [r, g, b] = &channels;
                self.stage.channel_line(simd, [r, g, b], out.as_mut_bytes());
            }
        }
    }

    #[inline(always)]
    fn fetch_channels<T: TileSimd>(
        &self,
        simd: T,
        [r, g, b]: &mut [Line; 3],
        count: usize,
        mut fetch: impl FnMut(bool, &mut [u16]),
    ) {
        fetch(false, &mut r[..count]);
        if self.enhancement.true_color {
            fetch(true, &mut b[..count]);
            for (r, g) in r[..count].iter_mut().zip(g) {
                (*r, *g) = (*r >> 8, *r & 0xFF);
            }
        } else {
            unpack(simd, [r, g, b], count);
        }
    }
}

/// How much of sample `sample` of `from` lies in pixel `pixel` of `to`. A pixel's add up to `from`.
#[inline(always)]
fn share(sample: usize, pixel: usize, from: usize, to: usize) -> u16 {
    ((sample + 1) * to).min((pixel + 1) * from).saturating_sub((sample * to).max(pixel * from))
        as u16
}

/// Averages sums that are weighted downwards across too.
#[inline(always)]
fn average(from: usize, to: usize, sums: &[u16], out: &mut Line) {
    #[inline(always)]
    fn by<const FROM: usize, const TO: usize>(sums: &[u16], out: &mut Line) {
        let whole = (FROM * FROM) as u16;
        for (out, sums) in out.as_chunks_mut::<TO>().0.iter_mut().zip(sums.as_chunks::<FROM>().0) {
            for (pixel, out) in out.iter_mut().enumerate() {
                let sum: u16 = (0..FROM).map(|at| share(at, pixel, FROM, TO) * sums[at]).sum();
                *out = (sum + whole / 2) / whole;
            }
        }
    }
    match (from, to) {
        (1, 2) => by::<1, 2>(sums, out),
        (1, 3) => by::<1, 3>(sums, out),
        (1, _) => by::<1, 4>(sums, out),
        (2, 1) => by::<2, 1>(sums, out),
        (2, 3) => by::<2, 3>(sums, out),
        (2, _) => by::<2, 4>(sums, out),
        (3, 1) => by::<3, 1>(sums, out),
        (3, 2) => by::<3, 2>(sums, out),
        (3, _) => by::<3, 4>(sums, out),
        (_, 1) => by::<4, 1>(sums, out),
        (_, 2) => by::<4, 2>(sums, out),
        _ => by::<4, 3>(sums, out),
    }
}
