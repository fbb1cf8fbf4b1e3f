//! Adds the host's retraces up to periods that are long enough to judge.

use std::time::Duration;

use super::Period;
use crate::stopwatch::Load;

const PERIOD: f64 = 0.25;
/// If the host stays away for longer, and not for the drawing, it was paused.
const LONGEST_GAP: Duration = Duration::from_millis(250);

/// What has passed on the card. Integers only: the host's floating-point traps may be on.
#[derive(Clone, Copy, Default)]
pub(crate) struct Tally {
    /// Up to the last retrace.
    pub emulated_ns: u64,
    pub frames: u64,
    /// See [`Period::due`].
    pub due_ns: u64,
}

#[derive(Default)]
pub(crate) struct Meter {
    open: Period,
    /// The latest comes last.
    closed: [Period; 4],
}

impl Meter {
    /// Takes what happened in `real` time, and gives a period if that completes one.
    pub fn take(
        &mut self,
        real: Duration,
        tally: Tally,
        load: Load,
        fixed_speed: bool,
    ) -> Option<Period> {
        if real.saturating_sub(load.waited) > LONGEST_GAP {
            return None;
        }
        self.open += Period {
            real: real.as_secs_f64(),
            emulated: tally.emulated_ns as f64 / 1e9,
            frames: tally.frames as f64,
            due: tally.due_ns as f64 / 1e9,
            waited: load.waited.as_secs_f64(),
            drawn: load.drawn.as_secs_f64(),
            crowded: load.crowded.as_secs_f64(),
            workers: load.workers as f64,
            fixed_speed,
        };
        (self.open.real >= PERIOD).then(|| {
            self.closed.rotate_left(1);
            self.closed[3] = std::mem::take(&mut self.open);
            self.closed[3]
        })
    }

    /// About the last second, once there has been a period.
    pub fn recent(&self) -> Option<Period> {
        let mut sum = Period::default();
        self.closed.iter().for_each(|&period| sum += period);
        (sum.real > 0.0).then_some(sum)
    }
}
