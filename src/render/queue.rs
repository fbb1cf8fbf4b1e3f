//! The batch being filled, those under way, and who has the bands meanwhile.

use std::collections::VecDeque;
use std::mem;
use std::ops::Range;
use std::slice::from_ref;
use std::sync::Arc;

use super::Renderer;
use super::batch::{Batch, FULL};
use super::crew::{BATCHES, Crew};
use super::memory::MAX_BANDS;
use crate::pipeline::{Band, DrawState, Pipeline, Setup, Tables, Triangle, Workspace};
use crate::simd::{InstructionSet, dispatch, with_default_rounding};
use crate::stopwatch::{Load, Stopwatch};
use crate::warning::{Warning, Warnings};

/// What the batches beside the open one may hold. Real programs' take up to 11 MiB.
const MAX_BYTES: usize = 20 << 20;

/// The least and the most work for which a batch is submitted, and the most that is under way.
const LEAST_WORK: usize = FULL / 4;
const MOST_WORK: usize = 8 * FULL;
const MOST_UNDER_WAY: usize = 12 * FULL;

/// Where something was last put into a batch. The default is nowhere.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Listed {
    /// The batch's [serial](Queue::serial).
    pub batch: u64,
    pub index: u16,
}

pub(super) struct Queue {
    pub set: InstructionSet,
    pub open: Batch,
    /// Differs for each batch that has been open, and is never 0.
    pub serial: u64,
    limit: usize,
    /// From the oldest. One is drawn when no other reference to it is left.
    under_way: VecDeque<Arc<Batch>>,
    spare: Vec<Arc<Batch>>,
    /// How many threads are still to be started.
    unstarted: usize,
    crew: Option<Crew>,
    /// The crew has the bands.
    lent: bool,
    /// For what the host's thread draws.
    workspace: Box<Workspace>,
    /// Times that, and its waits.
    stopwatch: Stopwatch,
    pub warnings: Warnings,
}

impl Renderer {
    /// What drawing has cost since this was last asked. It is only measured while `measures_on`.
    pub fn take_load(&mut self, measures_on: bool) -> Load {
        let Queue { stopwatch, crew, unstarted, .. } = &mut self.queue;
        let unstarted = Load { workers: *unstarted, ..Load::default() };
        let others = crew.as_ref().map_or(unstarted, |crew| crew.take_load(measures_on));
        Load { waited: stopwatch.take(measures_on), ..others }
    }
}

impl Queue {
    pub fn new(set: InstructionSet, workers: usize, bands: usize) -> Self {
        Self {
            set,
            open: Batch::new(bands),
            serial: 1,
            limit: LEAST_WORK,
            under_way: VecDeque::with_capacity(BATCHES),
            spare: Vec::with_capacity(BATCHES),
            unstarted: workers,
            crew: None,
            lent: false,
            workspace: Workspace::new(),
            stopwatch: Stopwatch::default(),
            warnings: Warnings::default(),
        }
    }

    /// The index of something in the open batch. `add` runs once for each batch:
    /// sharing by reference counts is slow between cores.
    #[inline]
    pub fn list_once(&mut self, listed: &mut Listed, add: impl FnOnce(&mut Batch) -> u16) -> u16 {
        if listed.batch != self.serial {
            *listed = Listed { batch: self.serial, index: add(&mut self.open) };
        }
        listed.index
    }

    /// Whether everything is drawn, and the bands are back.
    #[inline]
    pub fn is_idle(&self) -> bool {
        !self.lent & self.open.is_empty()
    }

    /// Whether the open batch should be submitted. Large ones keep a band in the cache and hide
    /// more, but threads that are running out of work get a small one.
    #[inline]
    pub fn is_full(&self) -> bool {
        self.open.work() >= self.limit || self.open.is_full()
    }

    /// Has the open batch drawn, and opens another.
    pub fn submit(&mut self, bands: &mut [Band]) {
        if !self.open.is_empty() {
            self.retire();
            if self.open.is_small() && self.under_way.is_empty() {
                self.take_back(bands);
            } else {
                self.lend(bands);
            }
            if self.lent {
                self.hand_over(bands.len());
            } else {
                let start = self.stopwatch.start();
                with_default_rounding(|| {
                    for &part in self.open.parts() {
                        for band in self.open.bands() {
                            dispatch!(self.set, simd => self.open.draw(simd, &mut self.workspace, &mut bands[band], (band, part)));
                        }
                    }
                });
                self.stopwatch.stop(start);
            }
        }
        self.open.clear();
        self.serial += 1;
        self.limit = match self.crew {
            Some(_) => self.work_under_way().clamp(LEAST_WORK, MOST_WORK),
            None => MOST_WORK,
        };
    }

    fn work_under_way(&self) -> usize {
        self.under_way.iter().map(|batch| batch.work()).sum()
    }

    /// Draws a triangle at once into `band`, with the open batch's programs and textures.
    pub fn draw_now(&mut self, band: &mut Band, state: &DrawState, setup: &Setup<'_>) {
        let mut triangle = Triangle::default();
        triangle.set(setup);
        let (states, triangles, tmu1) =
            (from_ref(state), from_ref(&triangle), &setup.parameters.tmus[1..]);
        let tables = &Tables { states, triangles, tmu1, ..self.open.tables() };
        let (work, draw) = (&mut *self.workspace, &tables.draw(0));
        let start = self.stopwatch.start();
        with_default_rounding(|| {
            dispatch!(self.set, simd => {
                Pipeline { simd, work, band, draw }.triangles([0].into_iter());
                work.settle(simd, band, tables);
            })
        });
        self.stopwatch.stop(start);
    }

    fn hand_over(&mut self, bands: usize) {
        self.wait_until_left(BATCHES - 1);
        while self.work_under_way() > MOST_UNDER_WAY {
            self.wait_until_left(self.under_way.len() - 1);
        }
        let mut batch = self.spare.pop().unwrap_or_else(|| Arc::new(Batch::new(bands)));
        self.open.weigh();
        mem::swap(Arc::get_mut(&mut batch).expect("a spare batch is not shared"), &mut self.open);
        self.crew.iter().for_each(|crew| crew.submit(&batch));
        self.under_way.push_back(batch);

        // Each list of a batch keeps its greatest size, and a guest can swell one after another.
        while self.under_way.iter().chain(&self.spare).map(|batch| batch.bytes()).sum::<usize>()
            > MAX_BYTES
        {
            if self.spare.pop().is_none() {
                self.wait_until_left(self.under_way.len() - 1);
            }
        }
    }

    /// Draws everything, and brings the bands back.
    pub fn finish(&mut self, bands: &mut [Band]) {
        self.submit(bands);
        self.wait_until_left(0);
        self.take_back(bands);
    }

    /// Waits for what is drawn into `buffer`, but not for later work.
    pub fn wait_for(&mut self, bands: &mut [Band], buffer: u8) {
        self.submit_if_it_writes(bands, buffer);
        self.wait_until_left(self.later_than(buffer).count());
    }

    fn submit_if_it_writes(&mut self, bands: &mut [Band], buffer: u8) {
        if self.open.buffers >> buffer & 1 == 1 {
            self.submit(bands);
        }
    }

    /// The batches that follow the last which writes `buffer`.
    fn later_than(&self, buffer: u8) -> impl Iterator<Item = &Arc<Batch>> {
        self.under_way.iter().rev().take_while(move |batch| batch.buffers >> buffer & 1 == 0)
    }

    /// The same, and then shows each of `wanted` to `read`, in any order.
    pub fn read(
        &mut self,
        bands: &mut [Band],
        buffer: u8,
        wanted: Range<usize>,
        mut read: impl FnMut(&mut Band),
    ) {
        self.wait_for(bands, buffer);
        let Some(crew) = self.crew.as_ref().filter(|_| self.lent) else {
            return bands[wanted].iter_mut().for_each(read);
        };
        // Bands that are being drawn into will most likely be free by the end.
        const { assert!(MAX_BANDS <= u128::BITS as usize) };
        let mut busy = 0u128;
        for band in wanted.clone() {
            crew.try_band(band).map_or_else(|| busy |= 1 << band, |mut band| read(&mut band));
        }
        let start = self.stopwatch.start();
        wanted.filter(|band| busy >> band & 1 == 1).for_each(|band| read(&mut crew.band(band)));
        self.stopwatch.stop(start);
    }

    /// Shows `read` one band as soon as it has drawn into `buffer`, whatever the others have.
    pub fn read_band(
        &mut self,
        bands: &mut [Band],
        buffer: u8,
        band: usize,
        read: impl FnOnce(&mut Band),
    ) {
        self.submit_if_it_writes(bands, buffer);
        let Some(crew) = self.crew.as_ref().filter(|_| self.lent) else {
            return read(&mut bands[band]);
        };
        let later = self.later_than(buffer).filter(|batch| batch.has_work_for(band));
        let (later, start) = (later.map(|batch| batch.parts().len()).sum(), self.stopwatch.start());
        crew.check();
        while crew.due(band) > later {
            crew.help(&mut self.workspace);
        }
        crew.check();
        let mut band = crew.band(band);
        self.stopwatch.stop(start);
        read(&mut band);
    }

    /// Whether there are threads beside the host's, or will be.
    pub fn has_workers(&self) -> bool {
        self.crew.is_some() || self.unstarted > 0
    }

    /// Helps with drawing until at most `left` batches are under way.
    fn wait_until_left(&mut self, left: usize) {
        loop {
            self.retire();
            match &self.crew {
                Some(crew) if self.under_way.len() > left => {
                    let start = self.stopwatch.start();
                    crew.help(&mut self.workspace);
                    self.stopwatch.stop(start);
                }
                _ => break,
            }
        }
    }

    /// Frees the oldest batches as far as they are drawn, and with them their textures.
    fn retire(&mut self) {
        while let Some(drawn) = self.under_way.front_mut().and_then(Arc::get_mut) {
            drawn.clear();
            self.spare.extend(self.under_way.pop_front());
        }
        self.check();
    }

    /// Panics if drawing on any thread has, or if the threads were left behind by a fork.
    pub fn check(&self) {
        self.crew.iter().for_each(Crew::check);
    }

    fn lend(&mut self, bands: &mut [Band]) {
        if self.unstarted > 0 {
            self.crew = Crew::start(self.set, mem::take(&mut self.unstarted), bands.len())
                .map_err(|cause| self.warnings.give_once(Warning::NoThreads(cause.to_string())))
                .ok();
        }
        if !self.lent {
            self.exchange(bands);
        }
    }

    fn take_back(&mut self, bands: &mut [Band]) {
        if self.lent {
            self.exchange(bands);
        }
    }

    fn exchange(&mut self, bands: &mut [Band]) {
        if let Some(crew) = &self.crew {
            (0..).zip(bands).for_each(|(number, band)| mem::swap(band, &mut crew.band(number)));
            self.lent = !self.lent;
        }
    }
}
