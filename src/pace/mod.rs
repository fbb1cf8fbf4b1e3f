//! Whether the computer keeps up with the game, and if not, why.
//!
//! All of it is fed with times, and reads no clock.

mod alarm;
mod governor;
mod meter;

use std::ops::AddAssign;

pub(crate) use alarm::Alarm;
pub(crate) use governor::Governor;
pub(crate) use meter::{Meter, Tally};

/// With less of the frames that the game asks for, they come late.
const ON_TIME: f64 = 0.92;

/// Drawing that takes this share of the host's thread is the limit, if being rid of it would bring
/// the frames on time.
const SMALL_COST: f64 = 0.1;
/// From this share on, it is the limit even so.
const LARGE_COST: f64 = 0.25;

/// A stretch of real time. All times are in seconds.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Period {
    pub real: f64,
    pub emulated: f64,
    pub frames: f64,
    /// What those frames would have lasted at the rate that the game asks for.
    pub due: f64,
    /// These four are a [`Load`](crate::stopwatch::Load)'s.
    pub waited: f64,
    pub drawn: f64,
    pub crowded: f64,
    pub workers: f64,
    /// See [`Options::fixed_speed`](crate::Options::fixed_speed).
    pub fixed_speed: bool,
}

/// What holds the frame rate down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Limit {
    /// The game gets the rate that it asks for.
    Nothing,
    Cpu,
    Drawing,
}

impl Period {
    pub fn limit(&self) -> Limit {
        // A CPU of fixed speed loses nothing to the drawing until emulated time itself lags.
        let pace = if self.fixed_speed { self.speed() } else { self.pace() };
        if pace < ON_TIME && self.cost_share() >= (1.0 - pace).clamp(SMALL_COST, LARGE_COST) {
            Limit::Drawing
        } else if self.pace() < ON_TIME {
            Limit::Cpu
        } else {
            Limit::Nothing
        }
    }

    /// Of emulated time.
    fn speed(&self) -> f64 {
        self.emulated / self.real
    }

    /// The share of the rate that the game asks for.
    fn pace(&self) -> f64 {
        self.due.min(self.emulated) / self.real
    }

    /// What the drawing took from the host's thread. Another that waits for a core takes about as
    /// much from it when it has one.
    fn cost_share(&self) -> f64 {
        (self.waited + self.crowded / self.workers.max(1.0)) / self.real
    }

    /// What it took on all threads together.
    fn drawing(&self) -> f64 {
        self.waited + self.drawn
    }

    /// The game has neither drawn nor swapped.
    pub fn is_still(&self) -> bool {
        self.frames == 0.0 && self.drawing() == 0.0
    }
}

impl AddAssign for Period {
    fn add_assign(&mut self, later: Self) {
        *self = Self {
            real: self.real + later.real,
            emulated: self.emulated + later.emulated,
            frames: self.frames + later.frames,
            due: self.due + later.due,
            waited: self.waited + later.waited,
            drawn: self.drawn + later.drawn,
            crowded: self.crowded + later.crowded,
            ..later
        };
    }
}

#[cfg(test)]
mod tests;
