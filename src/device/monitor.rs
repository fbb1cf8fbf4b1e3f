//! What the host sees of the card: the display, and its picture.

use std::ops::Range;

use zerocopy::IntoBytes;

use super::Device;
use crate::enhancement::View;
use crate::regs::{FbiInit0, FbiInit1};
use crate::video::{Byte, ScanOut};
use crate::{Display, Gamma, Options, PixelFormat};

/// Beside its samples, a larger picture would be out of the caches before the host read it.
const CACHED_BYTES: usize = 4 << 20;

/// The way to the host's screen.
pub(super) struct Monitor {
    scan_out: ScanOut,
    gamma: Gamma,
    /// The largest picture that is wanted.
    limits: [u32; 2],
    downsample: bool,
    /// With `scale=auto`, the screen's size.
    screen: Option<[u32; 2]>,
    /// The card's own lines, on their way to being enlarged.
    lines: Vec<u32>,
    /// The count of swaps when the host last took a whole enhanced picture.
    scanned: Option<u64>,
}

impl Monitor {
    pub fn new(options: &Options) -> Self {
        Self {
            scan_out: ScanOut::new(options),
            gamma: options.gamma,
            limits: if options.downsample { [0; 2] } else { options.largest_picture },
            downsample: options.downsample,
            screen: options.has_auto_scale().then_some(options.screen_size),
            lines: Vec::new(),
            scanned: None,
        }
    }
}

impl Device {
    /// Takes over a change of the samples. The scale is a number.
    pub fn follow_enhancement(&mut self, options: &Options) {
        if self.renderer.follow_options(self.board, options, &self.chip) {
            self.chip.changed = true;
            self.monitor.scanned = None;
            self.display_changes += 1;
        }
    }

    /// Takes over a change in how the picture is shown.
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
            guest_changes: self.display_changes,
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
        self.video.size.map(|side| self.zoom(format) * side)
    }

    /// Its pixels each way for each of the card's.
    pub fn zoom(&self, format: PixelFormat) -> u32 {
        if format == PixelFormat::Rgb565 { 1 } else { self.shown_scale() }
    }

    /// An automatic scale moves beneath a picture of one size.
    fn shown_scale(&self) -> u32 {
        let is_auto = self.monitor.screen.is_some();
        self.fitting(if is_auto { self.ceiling() } else { self.renderer.scale() })
    }

    /// The largest scale up to `most` that fits the host.
    fn fitting(&self, most: u32) -> u32 {
        let ([width, height], [widest, highest]) = (self.video.size, self.monitor.limits);
        (2..=most).rfind(|scale| scale * width <= widest && scale * height <= highest).unwrap_or(1)
    }

    /// The largest scale that is worth drawing: the nearest to the screen's that fits the host.
    pub fn ceiling(&self) -> u32 {
        if self.monitor.downsample {
            return Options::MAX_SCALE;
        }
        let sides = self.monitor.screen.unwrap_or_default().into_iter().zip(self.video.size);
        let nearest = sides
            .filter(|&(screen, _)| screen > 0)
            .filter_map(|(screen, side)| screen.saturating_add(side / 2).checked_div(side));
        self.fitting(nearest.fold(Options::MAX_SCALE, u32::min))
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
        let (buffer, [_, height]) = (self.swaps.displayed, self.video.size);
        if format == PixelFormat::Rgb565 || !self.renderer.is_enhanced() {
            return match self.zoom(format) {
                1 => self.scan_pixels(format, lines, outputs),
                zoom => self.enlarge_pixels(zoom, lines, outputs),
            };
        }
        let view = self.view(buffer, self.monitor.gamma);
        if self.blank() {
            return outputs.take(lines.len()).for_each(|out| B::copy(out, &BLACK[..out.len()]));
        }
        let bytes = lines.len() * (4 * view.scale * view.size[0]) as usize;
        let copy = if bytes > CACHED_BYTES { B::stream } else { B::copy };
        self.read_enhanced(view, lines.clone(), |line| {
            outputs.next().into_iter().for_each(|out| copy(out, line.as_bytes()));
        });
        if lines.end == view.scale * height {
            self.monitor.scanned = Some(self.swaps.shown);
            self.present_ahead();
        }
    }

    fn scan_pixels<'a, B: Byte>(
        &mut self,
        format: PixelFormat,
        lines: Range<u32>,
        outputs: impl Iterator<Item = &'a mut [B]>,
    ) {
        let (layout, buffer, blank) = (self.chip.layout(), self.swaps.displayed, self.blank());
        let width = self.video.size[0] as usize;
        self.monitor.scan_out.run(&self.video, blank, format, lines, outputs, |rows, words| {
            self.renderer.read_rows(layout, buffer, rows, width, words);
        });
    }

    /// The card's own picture, filter and all, with each pixel repeated.
    fn enlarge_pixels<'a, B: Byte>(
        &mut self,
        zoom: u32,
        lines: Range<u32>,
        outputs: impl Iterator<Item = &'a mut [B]>,
    ) {
        let (width, rows) =
            (self.video.size[0] as usize, lines.start / zoom..lines.end.div_ceil(zoom));
        if width == 0 {
            return;
        }
        let mut pixels = std::mem::take(&mut self.monitor.lines);
        pixels.resize(width * (rows.len() + zoom as usize), 0);
        let (large, small) = pixels.split_at_mut(width * zoom as usize);
        self.scan_pixels(
            PixelFormat::Xrgb8888,
            rows.clone(),
            small.as_mut_bytes().chunks_mut(4 * width),
        );
        for (y, out) in lines.clone().zip(outputs) {
            if y == lines.start || y % zoom == 0 {
                repeat(&small[(y / zoom - rows.start) as usize * width..][..width], zoom, large);
            }
            B::copy(out, large.as_bytes());
        }
        self.monitor.lines = pixels;
    }

    /// Shows `take` these lines of the picture. Without samples for it, each pixel is repeated.
    fn read_enhanced(&mut self, view: View, lines: Range<u32>, mut take: impl FnMut(&[u32])) {
        if self.renderer.read_picture(&self.chip, view, lines.clone(), &mut take) {
            return;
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

fn repeat(pixels: &[u32], times: u32, out: &mut [u32]) {
    // With a constant, it is done in vectors.
    fn by<const TIMES: usize>(pixels: &[u32], out: &mut [u32]) {
        out.as_chunks_mut().0.iter_mut().zip(pixels).for_each(|(out, &it)| *out = [it; TIMES]);
    }
    match times {
        2 => by::<2>(pixels, out),
        3 => by::<3>(pixels, out),
        _ => by::<4>(pixels, out),
    }
}

/// The longest line.
static BLACK: [u8; 4 * 4096] = [0; _];
