//! From the enhanced picture's samples to what the monitor shows: averaging, then gamma.

use zerocopy::IntoBytes;

use super::Enhancement;
use crate::chip::Color;
use crate::simd::TileSimd;
use crate::video::gamma::Curve;
use crate::video::output_stage::{OutputStage, SLACK, unpack};

/// So many of the card's pixels go through the steps at a time, and stay in the cache.
const RUN: usize = 128;
const SAMPLES: usize = RUN * Enhancement::MAX_SCALE as usize;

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

/// Makes that picture.
pub(crate) struct Presentation {
    view: View,
    enhancement: Enhancement,
    stage: OutputStage,
}

impl Presentation {
    pub fn new(view: View, enhancement: Enhancement) -> Self {
        Self { view, enhancement, stage: OutputStage::new(view.curves, 0) }
    }

    pub fn buffer(&self) -> u8 {
        self.view.buffer
    }

    /// How many of the card's rows it has.
    pub fn rows(&self) -> i32 {
        self.view.size[1] as i32
    }

    /// Its pixels for each of those.
    pub fn pixels_per_row(&self) -> usize {
        (self.view.size[0] * self.view.scale * self.view.scale) as usize
    }

    /// Fills `out` with the lines for the card's row `row`. `fetch` copies samples from a column and
    /// a row on: their words, or with `true` their blue.
    #[inline(always)]
    pub fn row<T: TileSimd>(
        &self,
        simd: T,
        row: i32,
        out: &mut [u32],
        mut fetch: impl FnMut(bool, usize, i32, &mut [u16]),
    ) {
        let (from, to) = (self.enhancement.scale as usize, self.view.scale as usize);
        let mut channels: [Line; 3] = [[0; _]; 3];
        let mut sums = channels;
        let width = to * self.view.size[0] as usize;
        for line in 0..to {
            if line > 0
                && (0..from).all(|it| share(it, line, from, to) == share(it, line - 1, from, to))
            {
                out.copy_within((line - 1) * width..line * width, line * width);
                continue;
            }
            let out = &mut out[line * width..][..width];
            for (x, out) in (0..).step_by(from * RUN).zip(out.chunks_mut(to * RUN)) {
                let count = out.len() / to * from;
                for part in 0..from {
                    let weight = share(part, line, from, to);
                    if weight == 0 {
                        continue;
                    }
                    let row = self.enhancement.scale * row + part as i32;
                    self.fetch_channels(simd, &mut channels, count, |blue, words| {
                        fetch(blue, x, row, words)
                    });
                    if to != from {
                        for (sums, channel) in sums.iter_mut().zip(&channels) {
                            sums.iter_mut()
                                .zip(&channel[..count])
                                .for_each(|(sum, it)| *sum += weight * it);
                        }
                    }
                }
                if to != from {
                    for (sums, channel) in sums.iter_mut().zip(&mut channels) {
                        average(from, to, &sums[..count], channel);
                        sums[..count].fill(0);
                    }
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
