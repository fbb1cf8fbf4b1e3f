//! What the replay, the inspection tools and the C boundary need of a card beyond its public calls.

use std::any::Any;
use std::ops::Range;

use super::Card;
use crate::chip::{Chip, Color, Counters, FrameRam};
use crate::device::{Device, Observer};
use crate::regs::SwapCommand;
use crate::trace::Start;
use crate::video::Byte;
use crate::{Error, Frame, Options, PixelFormat, TargetError};

impl Card {
    /// A card as a trace starts with it. What waits in its FIFO stays there.
    pub(crate) fn at_start(start: &Start, options: &Options) -> Result<Self, Error> {
        options.check()?;
        let device = match start.state() {
            Some(state) => Device::load(state, options)?,
            None => Device::new(start.board(), options),
        };
        Ok(Self::of(device, options, start.state().is_none()))
    }

    /// Whether a write or a swap waits.
    pub(crate) fn has_waiting(&self) -> bool {
        self.device.has_waiting()
    }

    /// Carries out the next of them without regard to time, if there is one.
    pub(crate) fn complete_one(&mut self) -> bool {
        self.device.complete_one()
    }

    /// Drops what waits in the FIFO behind the swap that makes the `frames`th frame from now.
    pub(crate) fn end_fifo_after(&mut self, frames: u64) {
        self.device.end_fifo_after(frames);
    }

    /// The swap that last moved the buffers, once.
    #[inline]
    pub(crate) fn take_swap(&mut self) -> Option<SwapCommand> {
        self.device.swaps.latest.take()
    }

    /// The drawing registers.
    pub(crate) fn chip(&self) -> &Chip {
        &self.device.chip
    }

    /// The pixel counters, once everything is drawn.
    pub(crate) fn counters(&mut self) -> Counters {
        self.device.renderer.counters()
    }

    /// The frame buffer's word at this address, once everything is drawn.
    pub(crate) fn word(&mut self, address: i32) -> u16 {
        let mut word = [0];
        self.device.renderer.read_words(address, &mut word);
        word[0]
    }

    /// The word of the sample with this address, and its colour if that has 24 bits.
    pub(crate) fn sample(&mut self, address: i32) -> Option<(u16, Option<Color>)> {
        let (ram, _) = self.device.renderer.look_at_samples(&self.device.chip, false)?;
        Some((ram.load(address), ram.true_color(address)))
    }

    /// Copies the picture's part of a buffer into `frame`.
    pub(crate) fn read_buffer(&mut self, buffer: u8, frame: &mut Frame) {
        [frame.width, frame.height] = self.device.read_buffer(buffer, &mut frame.pixels);
    }

    /// Shows `observer` each command from now on, and gives the one that saw them until now.
    pub(crate) fn observe(
        &mut self,
        observer: Option<Box<dyn Observer>>,
    ) -> Option<Box<dyn Observer>> {
        self.device.observe(observer)
    }

    /// The observer, which is of this type.
    pub(crate) fn observer<T: Observer>(&mut self) -> &mut T {
        let observer = self.device.observer();
        observer
            .and_then(|observer| (observer as &mut dyn Any).downcast_mut())
            .expect("the card keeps its observer")
    }

    /// The bytes in each of `lines`, if those fit a target of this pitch and capacity.
    pub(crate) fn line_bytes(
        &self,
        format: PixelFormat,
        lines: Range<u32>,
        pitch: usize,
        capacity: usize,
    ) -> Result<usize, TargetError> {
        format.line_bytes(&lines, self.device.size(format), pitch, capacity)
    }

    /// Fills each of `outputs`, which have [that many](Self::line_bytes) bytes.
    pub(crate) fn scan_lines<'a, B: Byte>(
        &mut self,
        format: PixelFormat,
        lines: Range<u32>,
        outputs: impl Iterator<Item = &'a mut [B]>,
    ) {
        let ([width, height], notices) = (self.device.size(format), &self.watch.notices);
        if notices.is_empty() {
            self.device.scan_out(format, lines.clone(), outputs);
        } else {
            let mut outputs: Vec<_> = outputs.take(lines.len()).collect();
            self.device.scan_out(format, lines.clone(), outputs.iter_mut().map(|it| &mut **it));
            let zoom = self.device.zoom(format);
            notices.draw(format, [width / zoom, height / zoom], zoom, lines.clone(), &mut outputs);
        }
        if lines.end == height {
            self.end_picture();
        }
    }

    /// Panics if drawing on any thread has.
    pub(crate) fn check_threads(&self) {
        self.device.renderer.check_workers();
    }

    /// Makes whichever thread draws next panic.
    #[cfg(test)]
    pub(crate) fn plant_fault(&mut self) {
        self.device.renderer.plant_fault();
    }
}
