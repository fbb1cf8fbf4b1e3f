//! Turns stored lines into the host's pixels.

use std::ops::Range;

use zerocopy::IntoBytes;

use super::picture::{Picture, SLACK};
use super::{PixelFormat, Scan, TargetError, Video};
use crate::simd::{InstructionSet, Simd, dispatch, stage};
use crate::{Backend, Gamma};

const MAX_WIDTH: usize = 1024;

pub(crate) struct ScanOut {
    /// `None` for the plain model.
    set: Option<InstructionSet>,
    gamma: Gamma,
    filter: bool,
    stored: Vec<u16>,
}

impl ScanOut {
    pub fn new(backend: Backend, gamma: Gamma, filter: bool) -> Self {
        Self { set: InstructionSet::of(backend), gamma, filter, stored: Vec::new() }
    }

    /// Hands each line to `take`. `fetch` copies rows of the displayed buffer, without padding.
    pub fn run(
        &mut self,
        video: &Video,
        blank: bool,
        scan: &Scan,
        take: &mut dyn FnMut(usize, &[u8]),
        fetch: impl FnOnce(Range<u32>, &mut [u16]),
    ) -> Result<(), TargetError> {
        let ([width, height], raw) = (video.size, scan.format == PixelFormat::Rgb565);
        let (width, lines) = (width as usize, &scan.lines);
        let out = &mut [0; 4 * MAX_WIDTH][..scan.line_bytes(video.size)?];
        if width == 0 || lines.is_empty() {
            return Ok(());
        }
        if blank && !raw {
            (0..lines.len()).for_each(|index| take(index, out));
            return Ok(());
        }

        // The filter looks one pixel further, and beyond the picture's edge sees the edge again.
        let filters = self.filter && !raw;
        let rows =
            lines.start.saturating_sub(filters.into())..height.min(lines.end + u32::from(filters));
        self.stored.resize(width * rows.len() + SLACK, 0);
        fetch(rows.clone(), &mut self.stored[..width * rows.len()]);
        let stored = |y: u32| {
            &self.stored[(y.clamp(rows.start, rows.end - 1) - rows.start) as usize * width..]
        };
        if raw {
            lines
                .clone()
                .enumerate()
                .for_each(|(index, y)| take(index, stored(y)[..width].as_bytes()));
            return Ok(());
        }

        let picture = &Picture::new(
            video.gamma.curves(self.gamma),
            if filters { video.max_rgb_delta } else { 0 },
        );
        let mut padded = [[0; MAX_WIDTH + 2 + SLACK]; 3];
        let mut convert = |y: u32, out: &mut [u8]| {
            if let Some(set) = self.set.filter(|_| !filters) {
                let line = stored(y);
                return dispatch!(set, simd => stage!(simd, picture.line(simd.tile(), line, out)));
            }
            for (padded, line) in padded.iter_mut().zip([y.saturating_sub(1), y, y + 1].map(stored))
            {
                padded[1..=width].copy_from_slice(&line[..width]);
                (padded[0], padded[width + 1]) = (line[0], line[width - 1]);
            }
            let lines = padded.each_ref().map(|line| line.as_slice());
            match self.set {
                Some(set) => {
                    dispatch!(set, simd => stage!(simd, picture.filtered_line(simd.tile(), lines, out)))
                }
                None => {
                    for (x, pixel) in out.as_chunks_mut().0.iter_mut().enumerate() {
                        *pixel = picture
                            .pixel(lines.map(|line| [line[x], line[x + 1], line[x + 2]]))
                            .to_ne_bytes();
                    }
                }
            }
        };
        for (index, y) in lines.clone().enumerate() {
            convert(y, out);
            take(index, out);
        }
        Ok(())
    }
}
