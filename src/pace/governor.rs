//! `scale=auto`: finds the largest scale that the computer sustains.
//!
//! It starts at the top, steps down as far as the load asks, and steps up one scale at a time. A
//! step up is a try, since no load tells for sure. Each that fails makes the next wait longer.

use super::{Limit, Period};
use crate::Options;

/// So many of the last four periods must have been late for the drawing. One or two are a hitch.
const STRIKES: u32 = 3;
/// Seconds without such a period before a try.
const CALM: f64 = 3.0;
/// Seconds from a step down to the next try.
const LEAST_WAIT: f64 = 5.0;
const MOST_WAIT: f64 = 135.0;
const BACK_OFF: f64 = 3.0;
/// A try that lasts so many seconds has not failed.
const PROOF: f64 = 60.0;
/// If a frame takes this share of what it took before the failed try, the next need not wait.
const RELIEF: f64 = 0.65;
/// How much of a thread the drawing may be expected to fill.
const FULL: f64 = 0.8;
/// The same for the host's thread, while it has time to spare and while it has none.
const HOST_SHARES: [f64; 2] = [0.6, 0.1];

pub(crate) struct Governor {
    /// What the computer is thought to sustain.
    sustained: u32,
    /// Seconds since that changed. The first period has the change's own cost, and is left out.
    age: f64,
    /// A bit for each of the last four periods.
    strikes: u8,
    calm: Period,
    wait: f64,
    /// The drawing of a frame before the last try, while that is under way or has failed.
    tried_at: Option<f64>,
    is_trying: bool,
    /// No larger scale fits into the memory.
    most: u32,
}

impl Default for Governor {
    fn default() -> Self {
        Self {
            sustained: Options::MAX_SCALE,
            age: 0.0,
            strikes: 0,
            calm: Period::default(),
            wait: LEAST_WAIT,
            tried_at: None,
            is_trying: false,
            most: Options::MAX_SCALE,
        }
    }
}

impl Governor {
    /// The scale to draw at, if the host can show `ceiling`.
    pub fn scale(&self, ceiling: u32) -> u32 {
        self.sustained.min(ceiling).min(self.most)
    }

    pub fn keep_within(&mut self, most: u32) {
        self.most = most;
    }

    /// Takes a period that was drawn at [that scale](Self::scale).
    pub fn take(&mut self, period: Period, ceiling: u32, true_color: bool) {
        let (scale, is_first) = (self.scale(ceiling), self.age == 0.0);
        self.age += period.real;
        if is_first {
            return;
        }
        if self.is_trying && self.age >= PROOF {
            (self.is_trying, self.tried_at, self.wait) = (false, None, LEAST_WAIT);
        }
        let work = |other| work(other, true_color) / work(scale, true_color);
        let strikes = period.limit() == Limit::Drawing;
        self.strikes = (self.strikes << 1 | u8::from(strikes)) & 0b1111;
        if strikes {
            self.calm = Period::default();
            if scale > 1 && self.strikes.count_ones() >= STRIKES {
                self.step_down((2..scale).rfind(|&lower| fits(&period, work(lower))).unwrap_or(1));
            }
            return;
        }
        self.calm += period;
        if self.calm.real >= CALM {
            let calm = std::mem::take(&mut self.calm);
            if scale < ceiling.min(self.most) && fits(&calm, work(scale + 1)) {
                self.consider_a_try(&calm, scale + 1);
            }
        }
    }

    fn step_down(&mut self, scale: u32) {
        if std::mem::take(&mut self.is_trying) {
            self.wait = (BACK_OFF * self.wait).min(MOST_WAIT);
        }
        self.go_to(scale);
    }

    fn consider_a_try(&mut self, calm: &Period, scale: u32) {
        // A still picture says nothing of what the computer can do.
        if calm.is_still() {
            return;
        }
        let frame = calm.drawing() / calm.frames.max(1.0);
        let is_relieved = self.tried_at.is_some_and(|before| frame < RELIEF * before);
        if self.is_trying || self.age >= self.wait || is_relieved {
            (self.is_trying, self.tried_at) = (true, Some(frame));
            self.go_to(scale);
        }
    }

    fn go_to(&mut self, scale: u32) {
        (self.sustained, self.age, self.strikes) = (scale, 0.0, 0);
    }
}

/// A frame's work over the card's own, from docs/performance.md.
fn work(scale: u32, true_color: bool) -> f64 {
    [if true_color { 1.9 } else { 1.0 }, 3.4, 5.7, 8.9][scale as usize - 1]
}

/// Whether the threads could do `factor` times the period's drawing.
fn fits(period: &Period, factor: f64) -> bool {
    let limit = period.limit();
    // Without the wait there would be more frames to draw.
    let held_to = match limit {
        Limit::Drawing => period.pace().max(1.0 - period.cost_share()).clamp(0.05, 1.0),
        _ => 1.0,
    };
    let is_short = limit == Limit::Cpu && (!period.fixed_speed || period.speed() < super::ON_TIME);
    // Threads that wait for a core are not there to be filled.
    let present = if period.drawn > 0.0 { 1.0 - period.crowded / period.drawn } else { 1.0 };
    let room = FULL * period.workers * present + HOST_SHARES[usize::from(is_short)];
    factor * period.drawing() / period.real / held_to <= room
}
