//! Lets the inspection tools see each drawing command just before it draws, and each download.

use std::any::Any;

use super::Device;
use crate::chip::{Chip, FrameRam, LfbByte, LfbPixel, Place};
use crate::enhancement::Enhancement;
use crate::render::Renderer;

/// A command, with what it needs besides the chip's registers.
#[derive(Clone, Copy)]
pub(crate) enum Command {
    Triangle { buffer: u8 },
    FastFill,
    PipelinedPixel { buffer: u8, pixel: LfbPixel },
    DirectPixel { place: Place, rgb: Option<[u8; 3]>, aux: Option<u16> },
    DirectByte { place: Place, byte: LfbByte },
    Download { bytes: usize },
}

pub(crate) trait Observer: Any + Send + Sync {
    /// `ram` gives the frame buffer's memory, which may mean waiting for the renderer.
    fn observe(&mut self, chip: &Chip, command: Command, ram: Ram<'_>);
}

/// The frame buffer's memory, on demand.
pub(crate) struct Ram<'a>(&'a mut Renderer);

impl<'a> Ram<'a> {
    pub fn words(self) -> &'a [u16] {
        self.0.contents()
    }

    pub fn word(&mut self, address: i32) -> u16 {
        let mut word = [0];
        self.0.read_words(address, &mut word);
        word[0]
    }

    /// See [`Renderer::look_at_samples`].
    pub fn samples(
        self,
        chip: &Chip,
        is_direct: bool,
    ) -> Option<(impl FrameRam, (Enhancement, [i32; 3]))> {
        self.0.look_at_samples(chip, is_direct)
    }
}

impl Device {
    /// Exchanges the observer.
    pub fn observe(&mut self, observer: Option<Box<dyn Observer>>) -> Option<Box<dyn Observer>> {
        // Downloads to an open level are not announced.
        self.open_level = Default::default();
        std::mem::replace(&mut self.observer, observer)
    }

    pub fn observer(&mut self) -> Option<&mut dyn Observer> {
        self.observer.as_deref_mut()
    }

    #[inline(always)]
    pub(super) fn announce(&mut self, command: impl FnOnce() -> Command) {
        if let Some(observer) = &mut self.observer {
            observer.observe(&self.chip, command(), Ram(&mut self.renderer));
        }
    }
}
