//! What the host sees of the card: the display, and its picture.

use std::ops::Range;

use zerocopy::IntoBytes;

use super::Device;
use crate::enhancement::View;
use crate::regs::{FbiInit0, FbiInit1};
use crate::video::{Byte, ScanOut};
use crate::{Display, Gamma, Options, PixelFormat};

/// The way to the host's screen.
pub(super) struct Monitor {
    scan_out: ScanOut,
    gamma: Gamma,
    /// The largest picture that is wanted.
    limits: [u32; 2],
    /// The count of swaps when the host last took a whole enhanced picture.
    scanned: Option<u64>,
}

impl Monitor {
    pub fn new(options: &Options) -> Self {
        Self {
            scan_out: ScanOut::new(options),
            gamma: options.gamma,
            limits: if options.downsample { [0; 2] } else { options.largest_picture },
            scanned: None,
        }
    }
}

impl Device {
    /// Takes over a change of the scale.
    pub fn follow_enhancement(&mut self, options: &Options) {
        if self.renderer.follow_options(self.board, options, &self.chip) {
            self.chip.changed = true;
            self.follow_monitor(options);
        }
    }

    /// Takes over a change of the largest picture.
    pub fn follow_monitor(&mut self, options: &Options) {
        self.monitor = Monitor::new(options);
        self.display_changes += 1;
    }

    pub fn display(&mut self) -> Display {
        let ([width, height], [picture_width, picture_height]) =
            (self.video.size, self.size(PixelFormat::Xrgb8888));
        let drawn =
            self.renderer.take_touched(self.chip.layout(), self.swaps.displayed, self.video.size);
        self.display_changes += u64::from(drawn);
        Display {
            active: self.init0.contains(FbiInit0::TAKE_MONITOR) && self.video.clock_runs,
            blank: self.blank(),
            width,
            height,
            refresh: self.video.beam.refresh(),
            changes: self.display_changes,
            swaps: self.swaps.shown,
            picture_width,
            picture_height,
            scale: self.renderer.scale(),
        }
    }

    fn blank(&self) -> bool {
        self.chip.init1.intersects(FbiInit1::BLANK | FbiInit1::VIDEO_RESET)
    }

    /// The width and height of what is scanned out in `format`.
    pub fn size(&self, format: PixelFormat) -> [u32; 2] {
        let scale = if format == PixelFormat::Rgb565 { 1 } else { self.shown_scale() };
        self.video.size.map(|side| scale * side)
    }

    /// The largest that fits the host.
    fn shown_scale(&self) -> u32 {
        let ([width, height], [widest, highest]) = (self.video.size, self.monitor.limits);
        let fits = |scale: &u32| scale * width <= widest && scale * height <= highest;
        (2..=self.renderer.scale()).rfind(fits).unwrap_or(1)
    }

    fn view(&self, buffer: u8, gamma: Gamma) -> View {
        self.video.view(buffer, self.shown_scale(), gamma)
    }

    /// Fills each of `outputs`, which [fit](PixelFormat::line_bytes) the lines.
    pub fn scan_out<'a, B: Byte>(
        &mut self,
        format: PixelFormat,
        lines: Range<u32>,
        mut outputs: impl Iterator<Item = &'a mut [B]>,
    ) {
        let (layout, buffer, [width, height]) =
            (self.chip.layout(), self.swaps.displayed, self.video.size);
        if format == PixelFormat::Rgb565 || !self.renderer.is_enhanced() {
            let blank = self.blank();
            return self.monitor.scan_out.run(
                &self.video,
                blank,
                format,
                lines,
                outputs,
                |rows, words| {
                    self.renderer.read_rows(layout, buffer, rows, width as usize, words);
                },
            );
        }
        let view = self.view(buffer, self.monitor.gamma);
        if self.blank() {
            return outputs.take(lines.len()).for_each(|out| B::copy(out, &BLACK[..out.len()]));
        }
        self.read_enhanced(view, lines.clone(), |line| {
            outputs.next().into_iter().for_each(|out| B::copy(out, line.as_bytes()));
        });
        if lines.end == view.scale * height {
            self.monitor.scanned = Some(self.swaps.shown);
            self.present_ahead();
        }
    }

    /// Shows `take` these lines of the picture. Without samples for it, each pixel is repeated.
    fn read_enhanced(&mut self, view: View, lines: Range<u32>, mut take: impl FnMut(&[u32])) {
        if self.renderer.present(&self.chip, view) {
            return self.renderer.read_picture(lines, take);
        }
        let (width, scale) = (view.size[0] as usize, view.scale as usize);
        let (mut words, mut line) = (vec![0; width], vec![0; scale * width]);
        for y in lines.clone() {
            let row = y / view.scale;
            if y == lines.start || y % view.scale == 0 {
                self.renderer.read_rows(
                    self.chip.layout(),
                    view.buffer,
                    row..row + 1,
                    width,
                    &mut words,
                );
                line.chunks_mut(scale)
                    .zip(&words)
                    .for_each(|(out, &word)| out.fill(view.shows(word)));
            }
            take(&line);
        }
    }

    /// If the host has taken this frame and the next only waits for its retrace, the threads can
    /// make that one's picture meanwhile.
    pub(super) fn present_ahead(&mut self) {
        if self.monitor.scanned == Some(self.swaps.shown) && self.swaps.any_waits() {
            let next = if self.swaps.unshown.is_some() { self.chip.front } else { self.chip.back };
            self.renderer.present(&self.chip, self.view(next, self.monitor.gamma));
        }
    }

    /// Copies the picture's part of `buffer` into `pixels`, and gives its width and height.
    pub fn read_buffer(&mut self, buffer: u8, pixels: &mut Vec<u16>) -> [u32; 2] {
        let [width, height] = self.video.size;
        pixels.resize((width * height) as usize, 0);
        self.renderer.read_rows(self.chip.layout(), buffer, 0..height, width as usize, pixels);
        [width, height]
    }

    /// The same from the front buffer's samples, as `0x00RRGGBB` without gamma.
    pub fn read_enhanced_front(&mut self, pixels: &mut Vec<u32>) -> [u32; 2] {
        let [width, height] = self.size(PixelFormat::Xrgb8888);
        pixels.clear();
        let view = self.view(self.chip.front, Gamma::Off);
        self.read_enhanced(view, 0..height, |line| pixels.extend_from_slice(line));
        [width, height]
    }
}

/// The longest line.
static BLACK: [u8; 4 * 4096] = [0; _];
