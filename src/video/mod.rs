//! The way from the frame buffer to the monitor: DAC, beam, gamma and scan-out.

mod beam;
mod card_filter;
mod dac;
pub(crate) mod gamma;
pub(crate) mod output_stage;
mod scan_out;
mod target;

pub(crate) use beam::{Beam, Timing};
pub(crate) use dac::Dac;
pub(crate) use gamma::GammaTable;
pub(crate) use scan_out::ScanOut;
pub(crate) use target::Byte;
pub use target::{PixelFormat, Target, TargetError};

use crate::Gamma;
use crate::enhancement::View;
use crate::regs::{BackPorch, FbiInit1, HSync, VSync, VideoDimensions};

/// What a host needs to show the card's picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Display {
    /// The card owns the monitor. Otherwise VGA passes through.
    pub active: bool,
    /// The card's picture is black.
    pub blank: bool,
    /// The card's own width, from 0 to 1024.
    pub width: u32,
    /// The card's own height, from 0 to 1024.
    pub height: u32,
    /// The exact refresh rate in Hz, as numerator and denominator. It lies within 20 to 200.
    pub refresh: (u64, u64),
    /// Differs from its last value whenever the picture or another field may have changed.
    pub changes: u64,
    /// The same, but for what [`Options::messages`](crate::Options::messages) and
    /// [`Options::stats`](crate::Options::stats) put into the picture.
    pub guest_changes: u64,
    /// How many swaps have reached the monitor.
    pub swaps: u64,
    /// The width in [`PixelFormat::Xrgb8888`]: the card's own times the [`scale`](Self::scale), or
    /// times less to fit [`Options::largest_picture`](crate::Options::largest_picture). With
    /// `scale=auto` it is that of the largest scale that the screen shows, whichever is in use.
    pub picture_width: u32,
    /// The height, likewise.
    pub picture_height: u32,
    /// How many samples are drawn for a pixel, each way.
    pub scale: u32,
}

/// The video registers and the parts that they steer.
pub(crate) struct Video {
    pub clock_runs: bool,
    pub back_porch: BackPorch,
    pub dimensions: VideoDimensions,
    pub h_sync: HSync,
    pub v_sync: VSync,
    pub max_rgb_delta: u32,
    /// The picture's width and height.
    pub size: [u32; 2],
    pub dac: Dac,
    pub gamma: GammaTable,
    pub beam: Beam,
}

impl Video {
    pub fn new() -> Self {
        Self {
            clock_runs: false,
            back_porch: BackPorch::empty(),
            dimensions: VideoDimensions::empty(),
            h_sync: HSync::empty(),
            v_sync: VSync::empty(),
            max_rgb_delta: 0,
            size: [640, 480],
            dac: Dac::new(),
            gamma: GammaTable::new(),
            beam: Beam::new(),
        }
    }

    /// Takes the picture's size over, once the timing registers are all written.
    pub fn latch_size(&mut self) {
        if !(self.h_sync.is_empty() || self.v_sync.is_empty() || self.dimensions.is_empty()) {
            self.size =
                [self.dimensions.width(), self.dimensions.height()].map(|side| (side + 1) & !1);
        }
    }

    /// The picture of `buffer` at `scale` times its size.
    pub fn view(&self, buffer: u8, scale: u32, gamma: Gamma) -> View {
        View { buffer, size: self.size, scale, curves: self.gamma.curves(gamma) }
    }

    /// Makes the beam follow the registers.
    pub fn retime(&mut self, init1: FbiInit1) {
        let runs = self.clock_runs && !init1.contains(FbiInit1::VIDEO_RESET);
        self.beam
            .retime(Timing::new(self.dac.video_clock(), init1, self.h_sync, self.v_sync), runs);
    }
}
