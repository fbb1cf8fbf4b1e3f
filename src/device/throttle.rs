//! The `max_fps` option: holds swaps back to a rate. A held swap happens at a retrace, like any
//! other that waits, so the rate is kept on average.

use crate::video::Beam;
use crate::{MaxFps, Options};

pub(super) struct Throttle {
    limit: MaxFps,
    /// What the swaps so far have cost beyond the retraces so far.
    debt_ns: u64,
}

impl Throttle {
    pub fn new(options: &Options) -> Self {
        let limit = match options.max_fps {
            MaxFps::Refresh if !options.vsync || options.plain_status => MaxFps::Off,
            limit => limit,
        };
        Self { limit, debt_ns: 0 }
    }

    /// Whether the user has named a rate, under which a frame can last very long.
    pub fn has_rate(&self) -> bool {
        matches!(self.limit, MaxFps::Rate(_))
    }

    /// What that rate leaves a frame, or 0.
    pub fn least_ns(&self) -> u64 {
        if let MaxFps::Rate(rate) = self.limit { 1_000_000_000 / u64::from(rate.get()) } else { 0 }
    }

    /// How many retraces must start before the next swap.
    pub fn retraces_to_wait(&self, beam: &Beam) -> u64 {
        if self.debt_ns > 0 && beam.runs() { self.debt_ns / beam.frame_ns() } else { 0 }
    }

    /// A swap is shown. One that was forced through early adds no more than one that waited.
    pub fn charge(&mut self, beam: &Beam) {
        self.debt_ns = match self.limit {
            MaxFps::Off => 0,
            MaxFps::Refresh => beam.frame_ns(),
            MaxFps::Rate(_) => self.debt_ns.min(beam.frame_ns()) + self.least_ns(),
        };
    }

    pub fn pass_retraces(&mut self, retraces: u64, beam: &Beam) {
        self.debt_ns = self.debt_ns.saturating_sub(retraces.saturating_mul(beam.frame_ns()));
    }
}
