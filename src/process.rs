//! Good manners in the host's process: its signals, and its forks.

use crate::simd::with_default_rounding;

/// The process in which something was made. A forked child has a copy of its memory, and shares
/// its files, but has none of its threads.
#[derive(Clone, Copy)]
pub(crate) struct Owner(u32);

impl Owner {
    pub fn this_process() -> Self {
        Self(std::process::id())
    }

    pub fn is_this_process(self) -> bool {
        self.0 == std::process::id()
    }
}

/// What a card unwinds with when it needs threads that a fork has left behind.
pub(crate) struct Forked;

/// Runs `spawn` so that its threads inherit neither the host's signals nor its floating-point traps.
pub(crate) fn with_quiet_threads<T>(spawn: impl FnOnce() -> T) -> T {
    #[cfg(unix)]
    let _signals = signals::Blocked::new();
    with_default_rounding(spawn)
}

#[cfg(unix)]
mod signals {
    use nix::sys::signal::Signal::{SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGSYS, SIGTRAP};
    use nix::sys::signal::{SigSet, SigmaskHow};

    /// Blocks this thread's signals while it lives.
    pub struct Blocked(nix::Result<SigSet>);

    impl Blocked {
        pub fn new() -> Self {
            let mut signals = SigSet::all();
            // A fault is for the thread that makes it. Blocked, it would pass a crash handler by.
            for fault in [SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGSYS, SIGTRAP] {
                signals.remove(fault);
            }
            Self(signals.thread_swap_mask(SigmaskHow::SIG_BLOCK))
        }
    }

    impl Drop for Blocked {
        fn drop(&mut self) {
            // Neither call can fail with these arguments.
            let _ = self.0.and_then(|before| before.thread_set_mask());
        }
    }
}
