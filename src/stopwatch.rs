//! Measures what drawing costs in real time. Nothing that the guest sees depends on it.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::{Duration, Instant};

/// What drawing has cost since that was last asked.
#[derive(Clone, Copy, Default)]
pub(crate) struct Load {
    /// The host's thread drew, or waited for the others.
    pub waited: Duration,
    /// The others drew, all together.
    pub drawn: Duration,
    /// The part of that in which they had no core.
    pub crowded: Duration,
    /// How many others there are.
    pub workers: usize,
}

/// For the host's thread. It reads no clock unless it runs.
#[derive(Default)]
pub(crate) struct Stopwatch {
    runs: bool,
    total: Duration,
}

impl Stopwatch {
    #[inline]
    pub fn start(&self) -> Option<Instant> {
        self.runs.then(Instant::now)
    }

    #[inline]
    pub fn stop(&mut self, start: Option<Instant>) {
        if let Some(start) = start {
            self.total += start.elapsed();
        }
    }

    pub fn take(&mut self, runs_on: bool) -> Duration {
        self.runs = runs_on;
        std::mem::take(&mut self.total)
    }
}

/// For all the other threads together.
#[derive(Default)]
pub(crate) struct SharedStopwatch {
    runs: AtomicBool,
    real_ns: AtomicU64,
    crowded_ns: AtomicU64,
}

impl SharedStopwatch {
    pub fn time(&self, work: impl FnOnce()) {
        let start = self.runs.load(Relaxed).then(|| (Instant::now(), time_on_a_core()));
        work();
        let Some((start, on_a_core)) = start else { return };
        let on_a_core = time_on_a_core().zip(on_a_core).map(|(end, start)| end - start);
        let real = start.elapsed();
        let crowded = real.saturating_sub(on_a_core.unwrap_or(real));
        self.real_ns.fetch_add(real.as_nanos() as u64, Relaxed);
        self.crowded_ns.fetch_add(crowded.as_nanos() as u64, Relaxed);
    }

    /// [`Load::drawn`] and [`Load::crowded`].
    pub fn take(&self, runs_on: bool) -> [Duration; 2] {
        self.runs.store(runs_on, Relaxed);
        [&self.real_ns, &self.crowded_ns].map(|ns| Duration::from_nanos(ns.swap(0, Relaxed)))
    }
}

#[cfg(unix)]
fn time_on_a_core() -> Option<Duration> {
    nix::time::ClockId::CLOCK_THREAD_CPUTIME_ID.now().ok().map(Duration::from)
}

/// Windows counts it in ticks that are longer than a band takes.
#[cfg(not(unix))]
fn time_on_a_core() -> Option<Duration> {
    None
}
