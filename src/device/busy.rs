//! Idle answers for drivers that read the status only once.
//!
//! Glide waits for the card in a loop that wants three idle answers in a row, or six. Some compilers
//! move the read out of that loop, which then hangs on a busy answer. So the read that opens such a
//! wait is told that the card is idle. No more than two in a row are, which a sound loop ignores.

use super::Device;
use crate::regs::Status;

const MOST_IN_A_ROW: u8 = 2;
/// Working out a gamma table takes longer, and a turn of a polling loop does not.
const PAUSE_NS: u32 = 8000;

/// The reads of the status since the last write, while a swap blocks the FIFO.
#[derive(Default)]
pub(super) struct BusyReads {
    pub any: bool,
    /// How many in a row were told that the card is idle.
    pub excused: u8,
    /// Since the last of them, or else since the write.
    pub quiet_ns: u32,
}

impl BusyReads {
    #[inline(always)]
    pub fn advance(&mut self, ns: u64) {
        self.quiet_ns = u64::from(self.quiet_ns).saturating_add(ns).min(PAUSE_NS.into()) as u32;
    }
}

impl Device {
    /// What a read of `status` gives while a swap blocks the FIFO.
    #[inline(never)]
    pub(super) fn answer_while_busy(&mut self, status: Status) -> Status {
        let BusyReads { any, excused, quiet_ns } = self.busy_reads;
        let hidden = if !any && self.fifo.ends_with_plain_nop() {
            Status::FBI_BUSY | Status::BUSY
        } else if quiet_ns >= PAUSE_NS && excused < MOST_IN_A_ROW {
            // The wait for the gamma table writes no nop. Unlike the other bit, which `grSstIsBusy`
            // reads once, Glide only ever reads this one in such a loop.
            Status::FBI_BUSY
        } else {
            Status::empty()
        };
        let excused = if hidden.is_empty() { 0 } else { excused.saturating_add(1) };
        self.busy_reads = BusyReads { any: true, excused, quiet_ns: 0 };
        if self.plain_status { status } else { status.difference(hidden) }
    }
}
