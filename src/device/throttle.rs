//! The `max_fps` option: holds swaps back to a rate. A held swap happens at a retrace, like any
//! other that waits, so the rate is kept on average.

use crate::Options;
use crate::video::Beam;

enum Limit {
    None,
    Refresh,
    /// What one swap costs, in nanoseconds.
    Rate(u64),
}

pub(super) struct Throttle {
    limit: Limit,
    /// What the swaps so far have cost beyond the retraces so far.
    debt_ns: u64,
}

impl Throttle {
    pub fn new(options: &Options) -> Self {
        let limit = match options.max_fps {
            Some(rate) => Limit::Rate(1_000_000_000 / u64::from(rate.get())),
            None if options.hold_to_refresh && options.vsync && !options.plain_status => {
                Limit::Refresh
            }
            None => Limit::None,
        };
        Self { limit, debt_ns: 0 }
    }

    /// Whether the user has named a rate, under which a frame can last very long.
    pub fn has_rate(&self) -> bool {
        matches!(self.limit, Limit::Rate(_))
    }

    /// How many retraces must start before the next swap.
    pub fn retraces_to_wait(&self, beam: &Beam) -> u64 {
        if self.debt_ns > 0 && beam.runs() { self.debt_ns / beam.frame_ns() } else { 0 }
    }

    /// A swap is shown. One that was forced through early adds no more than one that waited.
    pub fn charge(&mut self, beam: &Beam) {
        self.debt_ns = match self.limit {
            Limit::None => 0,
            Limit::Refresh => beam.frame_ns(),
            Limit::Rate(swap_ns) => self.debt_ns.min(beam.frame_ns()) + swap_ns,
        };
    }

    pub fn pass_retraces(&mut self, retraces: u64, beam: &Beam) {
        self.debt_ns = self.debt_ns.saturating_sub(retraces.saturating_mul(beam.frame_ns()));
    }
}
