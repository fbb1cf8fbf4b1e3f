//! Tells a guest that waits on the status register from one that reads it for another reason.
//!
//! Drivers also read it a fixed number of times, as a delay. Skipping time there would stretch the
//! delay, so polls are a wait only while a swap is pending, or once the guest has shown that it
//! stops polling when the retrace bit flips. Nothing here changes what the card does.

use super::Device;
use crate::regs::Status;

/// A loop that takes longer than this for a turn has other work to do.
const SLOWEST_TURN_NS: u64 = 2000;
/// So many equal polls are a loop.
const LOOP_POLLS: u32 = 32;
const LOOP_LEAD_NS: u64 = SLOWEST_TURN_NS * LOOP_POLLS as u64;
/// So many loops in a row must have ended with a flip of the retrace bit.
const PROOFS: u8 = 3;
/// A wait for the beam sees the retrace begin and end, and no more.
const MOST_FLIPS: u8 = 2;

/// The reads of the status since any other access.
#[derive(Default)]
pub(super) struct Polls {
    last: u32,
    /// How many in a row gave `last`.
    equal: u32,
    /// How far they are ahead of the slowest loop.
    lead_ns: u64,
    /// How many loops a flip of the retrace bit alone has ended.
    flips: u8,
    /// How many runs of polls in a row were waits for the beam. It outlasts a run.
    proofs: u8,
}

impl Polls {
    #[inline(always)]
    fn count(&mut self, status: Status) {
        if status.bits() != self.last {
            self.change(status);
        }
        self.equal = self.equal.saturating_add(1);
        self.lead_ns = self.lead_ns.saturating_add(SLOWEST_TURN_NS);
    }

    #[cold]
    fn change(&mut self, status: Status) {
        let flipped = status.bits() ^ self.last == Status::OUTSIDE_RETRACE.bits();
        if flipped && self.equal >= LOOP_POLLS && status.pending_swaps() == 0 {
            self.flips = self.flips.saturating_add(1);
        }
        (self.last, self.equal) = (status.bits(), 0);
    }

    #[inline(always)]
    pub fn advance(&mut self, ns: u64) {
        self.lead_ns = self.lead_ns.min(2 * LOOP_LEAD_NS).saturating_sub(ns);
    }

    /// The guest has made another access.
    #[inline(always)]
    pub fn end(&mut self) {
        if self.are_running() {
            self.judge();
        }
    }

    #[inline(always)]
    pub fn are_running(&self) -> bool {
        self.equal > 0
    }

    #[cold]
    fn judge(&mut self) {
        let proofs = match self.flips {
            _ if self.equal >= LOOP_POLLS => 0,
            0 => self.proofs,
            1..=MOST_FLIPS => self.proofs.saturating_add(1),
            _ => 0,
        };
        *self = Self { proofs, ..Self::default() };
    }

    fn in_loop(&self) -> bool {
        self.equal >= LOOP_POLLS && self.lead_ns >= LOOP_LEAD_NS
    }

    fn watch_the_beam(&self) -> bool {
        self.proofs >= PROOFS && self.flips <= MOST_FLIPS
    }
}

impl Device {
    /// The guest reads the status.
    #[inline(always)]
    pub fn poll(&mut self) -> Status {
        let status = self.status();
        self.polls.count(status);
        if self.swaps.block_fifo() { self.answer_while_busy(status) } else { status }
    }

    /// If the guest only waits for the status to change, the nanoseconds until it next can.
    pub fn idle_time(&self) -> u64 {
        let (polls, beam) = (&self.polls, &self.video.beam);
        let waits = polls.in_loop()
            && polls.last == self.status().bits()
            && (self.swaps.any_waits() || polls.watch_the_beam());
        if waits && beam.runs() { beam.time_to_flip() } else { 0 }
    }
}
