//! The card as a host sees it.

mod internal;
mod memory;
mod settings;
mod watch;

use std::path::Path;

use crate::device::Device;
use crate::notices::Topic;
use crate::regs::offset::STATUS;
use crate::statistics::{Drain, Statistics};
use crate::trace::{Op, Record, Recorder, Start};
use crate::{
    Board, Display, Error, Frame, Options, Picture, StateError, Target, TargetError, Warning, Width,
};
pub use memory::{Memory, MemoryError};
use watch::Watch;

/// A Voodoo Graphics card.
///
/// The host forwards accesses and says how much emulated time has passed. No call waits for
/// emulated time: where the bus would stall, the card moves its own clock to the end of the stall
/// and reports the nanoseconds, which the host charges to its CPU and does not pass to
/// [`advance`](Self::advance) again.
///
/// Nothing that a guest writes makes it panic. Its threads start when there is first enough to
/// draw, and end when it is dropped. If they had started before a fork, the child's copy of the card
/// panics where it would wait for them.
pub struct Card {
    device: Device,
    options: Options,
    recorder: Option<Box<Recorder>>,
    /// Nothing has been written or loaded since power-on.
    untouched: bool,
    /// Lets plain floats skip the checks for a recording and for a waiting swap, while there is
    /// neither. [`CLOSED`] is always safe, and the next write that goes the long way opens it.
    shortcut: u32,
    watch: Watch,
}

/// With every address bit fixed, no float gets through.
const CLOSED: u32 = !0;

impl Card {
    /// Powers a card on.
    pub fn new(options: &Options) -> Result<Self, Error> {
        options.check()?;
        let mut card = Self::of(Device::new(options.board, options), options, true);
        if let Some(path) = &options.record {
            card.start_recording(path)?;
        }
        Ok(card)
    }

    fn of(device: Device, options: &Options, untouched: bool) -> Self {
        let (options, watch) = (options.clone(), Watch::default());
        let mut card = Self { device, options, recorder: None, untouched, shortcut: CLOSED, watch };
        card.follow_governor();
        card.show_figures();
        card
    }

    /// The board, which a loaded state can change.
    pub fn board(&self) -> Board {
        self.device.board
    }

    /// PCI reset: the card is as at power-on. A trace cannot hold that, so if the card has been
    /// used, any recording ends.
    pub fn reset(&mut self) {
        if !self.untouched {
            self.replace(Device::new(self.options.board, &self.options));
            self.untouched = true;
        }
    }

    fn replace(&mut self, mut device: Device) {
        self.end_recording();
        std::mem::swap(device.renderer.warnings(), self.device.renderer.warnings());
        device.display_changes += self.device.display_changes + 1;
        (self.device, self.shortcut) = (device, CLOSED);
        self.follow_governor();
    }

    /// Reads a byte of PCI configuration space.
    pub fn config_read(&mut self, offset: u32) -> u8 {
        let value = self.device.config_read(offset);
        if offset < 256 {
            self.record(Op::ConfigRead(Width::Byte), offset, value.into());
        }
        value
    }

    /// Writes a byte of PCI configuration space. Decoding the window's address is the host's job.
    pub fn config_write(&mut self, offset: u32, value: u8) {
        if offset < 256 {
            self.untouched = false;
            self.record(Op::ConfigWrite(Width::Byte), offset, value.into());
            self.device.config_write(offset, value);
        }
    }

    /// Reads at any `offset` in the 16 MiB window. Gives the value, in the low bits, and the
    /// nanoseconds for which the bus stalled.
    #[inline]
    pub fn read(&mut self, offset: u32, width: Width) -> (u32, u64) {
        if width == Width::Word
            && let Some(status) = self.read_the_short_way(offset)
        {
            return (status, 0);
        }
        let (value, stall) = self.device.read(offset, width);
        self.record(Op::Read(width), offset, value);
        (value, stall)
    }

    /// Answers a 32-bit read if it is a poll of the status. Drivers use those as delay loops, by the
    /// hundred thousand.
    #[inline(always)]
    pub(crate) fn read_the_short_way(&mut self, offset: u32) -> Option<u32> {
        if offset == STATUS && self.recorder.is_none() {
            Some(self.device.poll().bits())
        } else {
            None
        }
    }

    /// Writes the low bits of `value` at any `offset` in the 16 MiB window. Gives the nanoseconds
    /// for which the bus stalled.
    #[inline(always)]
    pub fn write(&mut self, offset: u32, width: Width, value: u32) -> u64 {
        if width == Width::Word && self.write_the_short_way(offset, value) {
            return 0;
        }
        self.write_the_long_way(offset, width, value)
    }

    /// Takes a 32-bit write if it is a plain float, download or palette entry, or only has to wait, and says so.
    /// It cannot panic.
    #[inline(always)]
    pub(crate) fn write_the_short_way(&mut self, offset: u32, value: u32) -> bool {
        self.device.float_writes.take(offset, value, self.shortcut)
            || if self.shortcut == CLOSED {
                self.recorder.is_none() && self.device.try_to_queue(offset, value)
            } else {
                self.device.try_to_download(offset, value)
            }
    }

    #[inline(never)]
    fn write_the_long_way(&mut self, offset: u32, width: Width, value: u32) -> u64 {
        self.untouched = false;
        self.record(Op::Write(width), offset, value & width.mask());
        let stall = self.device.write(offset, width, value);
        let open = self.recorder.is_none() & !self.device.swaps.any_waits();
        self.shortcut = if open { self.device.float_address_bits() } else { CLOSED };
        stall
    }

    /// Lets `ns` nanoseconds of emulated time pass.
    #[inline]
    pub fn advance(&mut self, ns: u64) {
        if let Some(recorder) = &mut self.recorder {
            recorder.advance(ns);
        }
        self.device.advance(ns);
    }

    /// Does what a trace's record says. For a read, it gives the value.
    #[inline(always)]
    pub fn perform(&mut self, record: Record) -> Option<u32> {
        if record.op() != Op::Write(Width::Word) {
            return self.perform_any(record);
        }
        self.write(record.address(), Width::Word, record.value());
        None
    }

    #[inline(never)]
    fn perform_any(&mut self, record: Record) -> Option<u32> {
        let (address, value) = (record.address(), record.value());
        match record.op() {
            Op::Write(width) => _ = self.write(address, width, value),
            Op::Read(width) => return Some(self.read(address, width).0),
            Op::ConfigWrite(width) => {
                (0..width.bytes())
                    .for_each(|i| self.config_write(address + i, (value >> (8 * i)) as u8));
            }
            Op::ConfigRead(width) => {
                return Some(
                    (0..width.bytes())
                        .map(|i| u32::from(self.config_read(address + i)) << (8 * i))
                        .sum(),
                );
            }
            Op::Time => self.advance(value.into()),
        }
        None
    }

    /// Nanoseconds, at least 1, until the next retrace starts; `None` while the video is stopped.
    /// Swaps happen then, so it is the moment to look at the [`display`](Self::display).
    pub fn next_event(&self) -> Option<u64> {
        self.device.next_retrace()
    }

    /// If the guest does nothing but wait for the status to change: the nanoseconds until it next
    /// can. Otherwise 0, as always without [`Options::idle`].
    ///
    /// The host may halt its CPU for that long or until an interrupt, and then passes the time to
    /// [`advance`](Self::advance) as usual.
    pub fn idle_time(&self) -> u64 {
        if self.options.idle { self.device.idle_time() } else { 0 }
    }

    /// Who owns the monitor, and the picture's size and rate. It never waits.
    pub fn display(&mut self) -> Display {
        if self.is_watched() {
            self.keep_watch();
        }
        let display = self.device.display();
        Display { changes: display.changes + self.watch.notices.changes, ..display }
    }

    /// Copies lines of the displayed buffer into `target`. It waits only for drawing into that
    /// buffer. If `target` is refused, nothing is written.
    ///
    /// Only here do [`Options::messages`] and [`Options::stats`] show. With `scale=auto`, the scale
    /// changes after the picture's last line.
    pub fn scan_out(&mut self, target: Target<'_>) -> Result<(), TargetError> {
        let Target { format, lines, pixels, pitch } = target;
        let line_bytes = self.line_bytes(format, lines.clone(), pitch, pixels.len())?;
        let outputs = pixels.chunks_mut(pitch.max(1)).map(|line| &mut line[..line_bytes]);
        self.scan_lines(format, lines, outputs);
        Ok(())
    }

    /// The front buffer.
    pub fn frame(&mut self) -> Frame {
        let mut frame = Frame::default();
        self.read_buffer(self.chip().front, &mut frame);
        frame
    }

    /// The front buffer's enhanced picture, at the size of [`Display::picture_width`].
    pub fn picture(&mut self) -> Picture {
        let mut pixels = Vec::new();
        let [width, height] = self.device.read_enhanced_front(&mut pixels);
        self.end_picture();
        Picture { width, height, pixels }
    }

    /// Returns once every command that has left the FIFO is drawn. Only benchmarks need it.
    #[doc(hidden)]
    pub fn finish(&mut self) {
        self.device.renderer.finish(Drain::Host);
    }

    /// What has left the fast path or made the caller wait, and why. It never waits.
    pub fn statistics(&self) -> Statistics {
        self.device.renderer.statistics()
    }

    /// Everything that the guest can observe, and the board. The other options are not saved.
    pub fn save_state(&mut self) -> Vec<u8> {
        self.device.save()
    }

    /// Loads a state from this or an earlier release, and ends any recording. If the state is
    /// refused, the card stays as it was.
    pub fn load_state(&mut self, state: &[u8]) -> Result<(), StateError> {
        self.replace(Device::load(state, &self.options)?);
        self.device.drain_fifo();
        self.untouched = false;
        Ok(())
    }

    /// Starts writing a trace to `path`, compressed if the name ends in `.zst`, in place of any
    /// recording under way. If the card has been used, the trace opens with its state. If that
    /// fails, the recording under way goes on.
    ///
    /// It never replaces a file, but takes the next free name and gives a [`Warning`] with that.
    pub fn start_recording(&mut self, path: &Path) -> Result<(), Error> {
        let start = if self.untouched {
            Start::power_on(self.board())
        } else {
            Start::saved(self.save_state())?
        };
        let recorder = Recorder::new(path, &start)
            .inspect_err(|error| self.tell(Topic::Recording, error.to_string()))?;
        self.end_recording();
        tracing::info!(path = %recorder.path().display(), "recording");
        if recorder.path() != path {
            let (wanted, taken) = (path.into(), recorder.path().into());
            self.device.renderer.warnings().give(Warning::NameTaken { wanted, taken });
        }
        let name = recorder.path().file_name().unwrap_or_default().display();
        self.tell(Topic::Recording, format!("recording to {name}"));
        self.recorder = Some(Box::new(recorder));
        self.shortcut = CLOSED;
        self.follow_recording();
        Ok(())
    }

    /// Completes the trace, if one is being written. Dropping the card does that too.
    pub fn stop_recording(&mut self) -> Result<(), Error> {
        self.recorder.take().map_or(Ok(()), |recorder| recorder.finish())
    }

    /// Completes the trace on the way to something else, which its failure must not prevent.
    fn end_recording(&mut self) {
        if let Err(error) = self.stop_recording() {
            self.device.renderer.warnings().give(Warning::RecordingEnded(error.to_string()));
        }
    }

    /// Whether a trace is being written.
    pub fn is_recording(&self) -> bool {
        self.recorder.is_some()
    }

    /// The file that it goes to.
    pub fn recording_path(&self) -> Option<&Path> {
        self.recorder.as_deref().map(Recorder::path)
    }

    /// The oldest warning not yet taken. Each has also gone to `tracing`.
    pub fn take_warning(&mut self) -> Option<Warning> {
        self.device.renderer.warnings().take()
    }

    #[inline(always)]
    fn record(&mut self, op: Op, address: u32, value: u32) {
        if self.recorder.is_some() {
            self.push_record(op, address, value);
        }
    }

    #[cold]
    fn push_record(&mut self, op: Op, address: u32, value: u32) {
        if let Some(Err(error)) =
            self.recorder.as_mut().map(|recorder| recorder.push(Record::new(op, address, value)))
        {
            self.recorder = None;
            self.device.renderer.warnings().give(Warning::RecordingEnded(error.to_string()));
        }
    }
}

impl Drop for Card {
    fn drop(&mut self) {
        if let Err(error) = self.stop_recording() {
            tracing::warn!(%error, "the recording is incomplete");
        }
    }
}
