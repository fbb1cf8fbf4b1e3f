//! The threads that draw.
//!
//! Each band has a channel of the batches that it has yet to draw. A band with any stands once in
//! a `ready` channel: that of the thread which drew it last, and has its pixels in the cache. A
//! thread takes its own bands first, then adopts another's. So does the host's thread, when it would
//! otherwise wait. A band thus draws its batches in order. It waits for the others only between the
//! [parts](Part) of one, and meanwhile stands in no channel.
//!
//! Nothing here allocates once the threads run, which is why the pool is given one long task for
//! each thread and not one for each band.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread::{self, JoinHandle};

use crossbeam_channel::{Receiver, Sender, bounded};
use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

use super::batch::{Batch, Part};
use crate::pipeline::{Band, Workspace};
use crate::process::{Forked, Owner, with_quiet_threads};
use crate::simd::{InstructionSet, dispatch, with_default_rounding};
use crate::stopwatch::{Load, SharedStopwatch};

/// The most batches that can be under way: more than a frame's worth, so that a host at play can
/// hand a whole frame over and go on.
pub(super) const BATCHES: usize = 12;

pub(super) struct Crew {
    shared: Arc<Shared>,
    pool: Option<ThreadPool>,
    threads: Vec<JoinHandle<()>>,
    owner: Owner,
}

struct Shared {
    set: InstructionSet,
    stations: Box<[Station]>,
    /// For each thread, its bands that have a batch to draw. The host's comes last.
    ready: Box<[Channel<usize>]>,
    /// One `true` for each of those bands, on which threads sleep. `false` ends a thread.
    tickets: Channel<bool>,
    /// Wakes the host when a band has drawn a batch.
    progress: Channel<()>,
    /// The first panic on any thread.
    failure: OnceLock<String>,
    stopwatch: SharedStopwatch,
}

#[repr(align(128))]
struct Station {
    band: Mutex<Band>,
    inbox: Channel<(Arc<Batch>, Part)>,
    /// The parts in the inbox, and the one being drawn.
    due: AtomicUsize,
    /// The thread that drew it last.
    home: AtomicUsize,
}

/// Both ends stay together, so a channel never disconnects. Each is sized never to be full.
struct Channel<T>(Sender<T>, Receiver<T>);

impl<T> Channel<T> {
    fn new(capacity: usize) -> Self {
        let (sender, receiver) = bounded(capacity);
        Self(sender, receiver)
    }

    fn send(&self, item: T) {
        self.0.send(item).unwrap_or_else(|_| unreachable!("the receiver is here"));
    }

    fn receive(&self) -> T {
        self.1.recv().expect("the sender is here")
    }
}

impl Crew {
    /// Starts `workers` threads, or none if the system refuses one.
    pub fn start(
        set: InstructionSet,
        workers: usize,
        bands: usize,
    ) -> Result<Self, ThreadPoolBuildError> {
        let station = |band| Station {
            band: Mutex::default(),
            inbox: Channel::new(2 * BATCHES),
            due: AtomicUsize::new(0),
            home: AtomicUsize::new(band % workers),
        };
        let shared = Arc::new(Shared {
            set,
            stations: (0..bands).map(station).collect(),
            ready: (0..=workers).map(|_| Channel::new(bands)).collect(),
            tickets: Channel::new(bands + workers),
            progress: Channel::new(1),
            failure: OnceLock::new(),
            stopwatch: SharedStopwatch::default(),
        });
        // A pool does not join its threads, and a host may unload the library once the card is gone.
        let owner = Owner::this_process();
        let mut crew = Self { shared: Arc::clone(&shared), pool: None, threads: Vec::new(), owner };
        let builder = ThreadPoolBuilder::new().num_threads(workers).spawn_handler(|worker| {
            let thread = thread::Builder::new().name(format!("sst1 band {}", worker.index()));
            crew.threads.push(thread.spawn(|| worker.run())?);
            Ok(())
        });
        let pool = with_quiet_threads(|| builder.build())?;
        crew.pool.insert(pool).spawn_broadcast(move |thread| {
            let mut workspace = Workspace::new();
            while shared.tickets.receive() {
                shared.stopwatch.time(|| shared.draw_next(thread.index(), &mut workspace));
            }
        });
        tracing::debug!(workers, bands, "started threads");
        Ok(crew)
    }

    /// Band number `band`, as soon as no thread is drawing into it.
    pub fn band(&self, band: usize) -> MutexGuard<'_, Band> {
        self.shared.stations[band].lock()
    }

    /// The same without waiting.
    pub fn try_band(&self, band: usize) -> Option<MutexGuard<'_, Band>> {
        self.shared.stations[band].band.try_lock().ok()
    }

    /// How many parts of batches it has yet to draw.
    pub fn due(&self, band: usize) -> usize {
        self.shared.stations[band].due.load(Ordering::Acquire)
    }

    /// Each band keeps a reference to `batch` until it has drawn it.
    pub fn submit(&self, batch: &Arc<Batch>) {
        for band in batch.bands() {
            let station = &self.shared.stations[band];
            batch.parts().iter().for_each(|&part| station.inbox.send((Arc::clone(batch), part)));
            if station.due.fetch_add(batch.parts().len(), Ordering::AcqRel) == 0 {
                self.shared.make_ready(band, station.home.load(Ordering::Relaxed));
            }
        }
    }

    /// Draws a band if one is ready, or else waits until another thread has drawn one.
    pub fn help(&self, workspace: &mut Workspace) {
        match self.shared.tickets.1.try_recv() {
            Ok(true) => self.shared.draw_next(self.threads.len(), workspace),
            _ => self.shared.progress.receive(),
        }
    }

    /// That of these threads alone.
    pub fn take_load(&self, measures_on: bool) -> Load {
        let [drawn, crowded] = self.shared.stopwatch.take(measures_on);
        Load { drawn, crowded, workers: self.threads.len(), ..Load::default() }
    }

    /// Panics if drawing has, or if this is a forked child, which would wait for ever.
    pub fn check(&self) {
        if !self.owner.is_this_process() {
            resume_unwind(Box::new(Forked));
        }
        if let Some(cause) = self.shared.failure.get() {
            panic!("drawing failed: {cause}");
        }
    }
}

impl Drop for Crew {
    fn drop(&mut self) {
        if !self.owner.is_this_process() {
            // The threads are the parent's, and may have been holding any lock.
            let shared = Arc::clone(&self.shared);
            return std::mem::forget((shared, self.pool.take(), std::mem::take(&mut self.threads)));
        }
        self.threads.iter().for_each(|_| self.shared.tickets.send(false));
        self.pool = None;
        for thread in self.threads.drain(..) {
            // Drawing catches its own panics.
            let _ = thread.join();
        }
    }
}

impl Station {
    fn lock(&self) -> MutexGuard<'_, Band> {
        self.band.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Shared {
    fn make_ready(&self, band: usize, thread: usize) {
        self.ready[thread].send(band);
        self.tickets.send(true);
    }

    /// For `thread`, which has a ticket: draws a ready band's oldest batch. Even after a panic it does
    /// the accounts, so nobody hangs.
    fn draw_next(&self, thread: usize, workspace: &mut Workspace) {
        let mut queues = self.ready.iter().cycle().skip(thread);
        let number = queues.find_map(|ready| ready.1.try_recv().ok()).expect("a cycle has no end");
        let station = &self.stations[number];
        station.home.store(thread, Ordering::Relaxed);
        let (batch, part) = station.inbox.receive();
        let draw = || dispatch!(self.set, simd => batch.draw(simd, workspace, &mut station.lock(), (number, part)));
        if let Err(panic) = catch_unwind(AssertUnwindSafe(|| with_default_rounding(draw))) {
            self.failure.get_or_init(|| crate::error::panic_message(&*panic).into());
        }
        if part == Part::Pixels && batch.arrive() {
            batch.bands().for_each(|band| self.release(band));
        }
        drop(batch);
        if part != Part::Pixels {
            self.release(number);
        }
        let _ = self.progress.0.try_send(());
    }

    /// Going to the back of the queue lets the oldest batch finish first, and be refilled.
    fn release(&self, band: usize) {
        let station = &self.stations[band];
        if station.due.fetch_sub(1, Ordering::AcqRel) > 1 {
            self.make_ready(band, station.home.load(Ordering::Relaxed));
        }
    }
}
