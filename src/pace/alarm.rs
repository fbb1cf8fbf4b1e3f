//! Decides when the player hears that the computer has fallen behind.

use super::{Limit, Period};

/// Seconds that are judged together, so that loading a level sets nothing off.
const STRETCH: f64 = 3.0;
/// After so many stretches in step, it may ring again.
const RECOVERY: u32 = 10;
const SLOW: f64 = 0.8;
/// With `cycles=max` an emulator never lags: it starves the guest instead.
const STARVING: f64 = 0.4;

#[derive(Default)]
pub(crate) struct Alarm {
    stretch: Period,
    /// Stretches in step that must still come.
    silence: u32,
}

impl Alarm {
    /// Gives the cause if it rings.
    pub fn take(&mut self, period: Period) -> Option<Limit> {
        if period.is_still() {
            self.stretch = Period::default();
            return None;
        }
        self.stretch += period;
        if self.stretch.real < STRETCH {
            return None;
        }
        let stretch = std::mem::take(&mut self.stretch);
        let limit = stretch.limit();
        if stretch.speed() < SLOW || limit == Limit::Drawing && stretch.cost_share() > STARVING {
            (std::mem::replace(&mut self.silence, RECOVERY) == 0).then_some(limit)
        } else {
            self.silence = self.silence.saturating_sub(1);
            None
        }
    }
}
