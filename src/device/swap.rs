//! Buffer swaps and the passing of time: which retrace a swap waits for, and what it holds up.

use super::Device;
use super::fifo::Fifo;
use crate::regs::{Status, SwapCommand};

/// One for the next retrace, and one to make up for a slow frame.
const MOST_WAITING: u32 = 2;

#[derive(Default)]
pub(crate) struct Swaps {
    /// The buffer on the monitor.
    pub(super) displayed: u8,
    /// Retraces started since the display last changed, up to `u32::MAX`.
    pub(super) retraces: u32,
    /// With three buffers: a swap that has moved front and back, and waits to be shown.
    pub(super) unshown: Option<SwapCommand>,
    /// A swap that has done nothing yet, and blocks the FIFO.
    pub(super) blocking: Option<SwapCommand>,
    /// How many swaps have reached the monitor.
    pub(super) shown: u64,
    /// The swap that last moved front and back, until it is taken.
    pub latest: Option<SwapCommand>,
}

impl Swaps {
    #[inline]
    pub(super) fn block_fifo(&self) -> bool {
        self.blocking.is_some()
    }

    #[inline]
    pub fn any_waits(&self) -> bool {
        self.blocking.is_some() | self.unshown.is_some()
    }
}

impl Device {
    /// How many more retraces must start before the first waiting swap happens.
    fn retraces_to_wait(&self) -> Option<u64> {
        let swap = self.swaps.unshown.or(self.swaps.blocking)?;
        let asked = u64::from(swap.interval().saturating_sub(self.swaps.retraces)) + 1;
        Some(asked.max(self.throttle.retraces_to_wait(&self.video.beam)))
    }

    fn throttled(&self) -> bool {
        self.throttle.retraces_to_wait(&self.video.beam) > 0
    }

    /// A swap command's turn has come.
    pub(super) fn swap(&mut self, command: SwapCommand) {
        let waits = command.contains(SwapCommand::WAIT) && self.vsync && self.video.beam.runs();
        if self.swaps.unshown.is_some() || waits && !self.chip.triple_buffered() {
            self.swaps.blocking = Some(command);
        } else if waits {
            self.rotate(command);
            self.swaps.unshown = Some(command);
        } else if self.throttled() {
            self.swaps.blocking = Some(command.with_interval(0));
        } else {
            self.rotate(command);
            self.show();
        }
        self.present_ahead();
    }

    fn rotate(&mut self, command: SwapCommand) {
        self.chip.rotate_buffers();
        self.swaps.latest = Some(command);
        self.renderer.end_frame();
        self.count_frame(command);
    }

    fn count_frame(&mut self, command: SwapCommand) {
        let retraces = if command.contains(SwapCommand::WAIT) { command.interval() + 1 } else { 1 };
        let due_ns =
            (u64::from(retraces) * self.video.beam.frame_ns()).max(self.throttle.least_ns());
        self.tally.frames += 1;
        self.tally.due_ns = self.tally.due_ns.saturating_add(due_ns);
    }

    fn show(&mut self) {
        self.swaps.displayed = self.chip.front;
        self.swaps.retraces = 0;
        self.swaps.shown = self.swaps.shown.wrapping_add(1);
        self.display_changes += 1;
        self.throttle.charge(&self.video.beam);
    }

    /// Lets the first waiting swap happen.
    fn release(&mut self) {
        let blocking = self.swaps.blocking.take();
        if self.swaps.unshown.take().is_some() {
            self.show();
            if let Some(next) = blocking {
                self.swap(next);
            }
        } else if let Some(command) = blocking {
            self.rotate(command);
            self.show();
        }
    }

    /// Carries out waiting writes until another swap blocks them.
    pub fn drain_fifo(&mut self) {
        while !self.swaps.block_fifo() {
            let (bits, floats) = (self.float_address_bits(), &mut self.float_writes);
            match self.fifo.pop_past(|write| floats.take(write.address, write.value, bits)) {
                Some(write) => self.execute(write),
                None => break,
            }
        }
    }

    /// Completes the waiting swaps and the FIFO at once.
    pub(super) fn complete_swaps(&mut self) {
        while self.complete_one() {}
    }

    pub fn has_waiting(&self) -> bool {
        self.swaps.any_waits() || self.fifo.writes().next().is_some()
    }

    /// Carries out the next waiting write or swap without regard to time, if there is one.
    pub fn complete_one(&mut self) -> bool {
        if !self.swaps.block_fifo()
            && let Some(write) = self.fifo.pop()
        {
            self.execute(write);
        } else if self.swaps.any_waits() {
            self.release();
        } else {
            return false;
        }
        true
    }

    #[inline]
    pub fn advance(&mut self, ns: u64) {
        self.polls.advance(ns);
        self.busy_reads.advance(ns);
        let retraces = self.video.beam.advance(ns);
        if retraces > 0 {
            self.pass_retraces(retraces);
        }
    }

    fn pass_retraces(&mut self, mut retraces: u64) {
        let ns = retraces.saturating_mul(self.video.beam.frame_ns());
        self.tally.emulated_ns = self.tally.emulated_ns.saturating_add(ns);
        while let Some(wait) = self.retraces_to_wait().filter(|&wait| wait <= retraces) {
            retraces -= wait;
            self.throttle.pass_retraces(wait, &self.video.beam);
            self.release();
            self.drain_fifo();
        }
        self.throttle.pass_retraces(retraces, &self.video.beam);
        self.swaps.retraces =
            self.swaps.retraces.saturating_add(retraces.try_into().unwrap_or(u32::MAX));
    }

    /// Stalls the bus from swap to swap while `blocked`, and gives the nanoseconds that took.
    pub(super) fn stall_while(&mut self, blocked: impl Fn(&Self) -> bool) -> u64 {
        let mut stall = 0;
        while blocked(self)
            && let Some(wait) = self.retraces_to_wait()
        {
            if self.host_can_stall {
                let ns = self.video.beam.time_to_retrace(wait);
                self.advance(ns);
                stall += ns;
            } else {
                self.complete_swaps();
            }
        }
        stall
    }

    #[inline(always)]
    pub(super) fn status(&self) -> Status {
        let mut status =
            if self.swaps.any_waits() { self.queue_status() } else { Fifo::all_free() };
        status.set(Status::OUTSIDE_RETRACE, !self.video.beam.in_retrace());
        status.with_displayed_buffer(self.swaps.displayed.into())
    }

    /// Out of the way of the delay loops, during which nothing waits.
    #[inline(never)]
    fn queue_status(&self) -> Status {
        let pending = self.fifo.swaps()
            + u32::from(self.swaps.block_fifo())
            + u32::from(self.swaps.unshown.is_some());
        // Glide runs ahead until it sees seven, and the player's input lags by as many frames.
        let enough = pending >= MOST_WAITING || self.throttle.has_rate() && self.throttled();
        let pending = if enough && !self.plain_status { 7 } else { pending.min(7) };
        let mut status = self.fifo.free(self.init0).with_pending_swaps(pending);
        status.set(Status::FBI_BUSY | Status::BUSY, self.swaps.block_fifo());
        status
    }
}
