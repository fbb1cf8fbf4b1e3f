//! Turns stored lines into the host's pixels.

use std::ops::Range;

use zerocopy::IntoBytes;

use super::output_stage::{OutputStage, SLACK, unpack};
use super::{Byte, PixelFormat, Video, card_filter};
use crate::simd::{InstructionSet, Simd, dispatch, stage};
use crate::{Filter, Gamma, Options};

const MAX_WIDTH: usize = 1024;

pub(crate) struct ScanOut {
    /// `None` for the reference renderer.
    set: Option<InstructionSet>,
    gamma: Gamma,
    filter: Filter,
    stored: Vec<u16>,
}

impl ScanOut {
    pub fn new(options: &Options) -> Self {
        let Options { backend, gamma, filter, .. } = *options;
        let set = InstructionSet::of(backend.unwrap_or_default());
        Self { set, gamma, filter, stored: Vec::new() }
    }

    /// Fills each of `outputs`, which [fit](PixelFormat::line_bytes) the lines. `fetch` copies rows of the
    /// displayed buffer, without padding.
    pub fn run<'a, B: Byte>(
        &mut self,
        video: &Video,
        blank: bool,
        format: PixelFormat,
        lines: Range<u32>,
        outputs: impl Iterator<Item = &'a mut [B]>,
        fetch: impl FnOnce(Range<u32>, &mut [u16]),
    ) {
        let ([width, height], raw) = (video.size, format == PixelFormat::Rgb565);
        let width = width as usize;
        if width == 0 || lines.is_empty() {
            return;
        }
        let outputs = lines.clone().zip(outputs);
        if blank && !raw {
            return outputs.for_each(|(_, out)| B::copy(out, &[0; 4 * MAX_WIDTH][..4 * width]));
        }

        // The filter looks one pixel further, and beyond the picture's edge sees the edge again.
        let filters = self.filter == Filter::Clean && !raw;
        let rows =
            lines.start.saturating_sub(filters.into())..height.min(lines.end + u32::from(filters));
        self.stored.resize(width * rows.len() + SLACK, 0);
        fetch(rows.clone(), &mut self.stored[..width * rows.len()]);
        let stored = |y: u32| {
            &self.stored[(y.clamp(rows.start, rows.end - 1) - rows.start) as usize * width..]
        };
        if raw {
            return outputs.for_each(|(y, out)| B::copy(out, stored(y)[..width].as_bytes()));
        }

        let stage = &OutputStage::new(
            video.gamma.curves(self.gamma),
            if filters { video.max_rgb_delta } else { 0 },
        );
        let mut padded = [[0; MAX_WIDTH + 2 + SLACK]; 3];
        for (y, out) in outputs {
            if self.filter == Filter::Card {
                let (set, lines, words) =
                    (self.set.unwrap_or(InstructionSet::PORTABLE), &mut padded, stored(y));
                dispatch!(set, simd => stage!(simd, {
                    let [r, g, b] = lines;
                    r[..width].copy_from_slice(&words[..width]);
                    unpack(simd.tile(), [r, g, b], width);
                    let channels = [&mut r[..width], &mut g[..width], &mut b[..width]];
                    card_filter::filter(channels, y, video.max_rgb_delta, &mut [0; MAX_WIDTH]);
                    stage.channel_line(simd.tile(), [r, g, b], out);
                }));
                continue;
            }
            if let Some(set) = self.set.filter(|_| !filters) {
                let line = stored(y);
                dispatch!(set, simd => stage!(simd, stage.line(simd.tile(), line, out)));
                continue;
            }
            for (padded, line) in padded.iter_mut().zip([y.saturating_sub(1), y, y + 1].map(stored))
            {
                padded[1..=width].copy_from_slice(&line[..width]);
                (padded[0], padded[width + 1]) = (line[0], line[width - 1]);
            }
            let lines = padded.each_ref().map(|line| line.as_slice());
            match self.set {
                Some(set) => {
                    dispatch!(set, simd => stage!(simd, stage.filtered_line(simd.tile(), lines, out)))
                }
                None => {
                    for (x, pixel) in out.chunks_mut(4).enumerate() {
                        let around = lines.map(|line| [line[x], line[x + 1], line[x + 2]]);
                        B::copy(pixel, stage.pixel(around).as_bytes());
                    }
                }
            }
        }
    }
}
