//! Carries out drawing commands, and owns the frame buffer memory.
//!
//! A command goes into a batch for the vector pipeline, or in an odd case is drawn at once by the
//! host's thread. Whatever looks at the memory first waits for the commands that it depends on, so
//! nothing shows how far the threads have come.

mod access;
mod batch;
mod commands;
mod credit;
mod crew;
mod enhanced;
mod image_pool;
mod memory;
mod overhang;
mod palettes;
mod placement;
mod queue;
mod snapshot;
mod textures;

use std::num::NonZeroUsize;
use std::thread;

use crate::chip::{Chip, Counters};
use crate::enhancement::{Enhancement, Surface};
use crate::pipeline::{Band, Target};
use crate::reference::Painter;
use crate::simd::{InstructionSet, with_default_rounding};
use crate::statistics::{Detour, Drain, Statistics};
use crate::warning::Warnings;
use crate::{Board, Options};
use credit::Credit;
use enhanced::{Enhanced, Former, SWAPS_PER_LAYOUT};
use memory::{FrameMemory, Grid};
use placement::Placement;
use queue::{Listed, Queue};
use snapshot::{Purpose, Snapshots};
use textures::InUse;

/// Partitioning the memory into bands anew takes as long as about so many of the reference's pixels.
const PARTITION_COST: usize = 1 << 14;

pub(crate) struct Renderer {
    memory: FrameMemory,
    /// For what overhangs. It is empty until then.
    spare_band: Band,
    queue: Queue,
    snapshots: Snapshots,
    /// What is counted outside the bands.
    counters: Counters,
    /// The reference back end's bands draw nothing, so that every command is an odd one.
    only_reference: bool,
    enhancement: Option<Enhancement>,
    enhanced: Enhanced,
    former: Option<Former>,
    /// Without it the bands do not follow a change of layout, and commands take a detour.
    partition_credit: Credit,
    /// Without it the samples do not, and there are none.
    sample_credit: Credit,
    /// For the chip as it was when it last changed, the colour buffer, and LFB pixels or triangles.
    prepared: Option<(u8, bool)>,
    placement: Placement,
    /// Where that state is, for each [surface](Surface::index).
    states: [Listed; 4],
    /// A bit for each buffer that may have changed since the display last looked.
    touched: u8,
    statistics: Statistics,
}

impl Renderer {
    pub fn new(board: Board, options: &Options) -> Self {
        let cores = || thread::available_parallelism().map_or(1, |cores| cores.get().min(16));
        let threads = options.threads.map_or_else(cores, NonZeroUsize::get);
        // A triangle is set up once for each band that it touches, so bands are as high as still
        // leaves every thread a few.
        let band_rows = match threads {
            1 => Band::MAX_ROWS as u32,
            2..=3 => 32,
            4..=8 => 16,
            _ => memory::LEAST_BAND_ROWS,
        };
        // Their samples are a band too.
        let most_rows = 1 << (Band::MAX_ROWS as u32 / options.scale).ilog2();
        let memory = FrameMemory::new(board.frame_buffer_bytes(), band_rows.min(most_rows));
        let set = InstructionSet::of(options.backend.unwrap_or_default());
        Self {
            queue: Queue::new(
                set.unwrap_or(InstructionSet::PORTABLE),
                threads - 1,
                memory.bands.len(),
            ),
            memory,
            spare_band: Band::default(),
            snapshots: Snapshots::new(),
            counters: Counters::default(),
            only_reference: set.is_none(),
            enhancement: options.enhancement(),
            enhanced: Enhanced::default(),
            former: None,
            partition_credit: Credit::new(16 * PARTITION_COST),
            sample_credit: Credit::new(32 * SWAPS_PER_LAYOUT),
            prepared: None,
            placement: Placement::default(),
            states: Default::default(),
            touched: 0,
            statistics: Statistics::default(),
        }
    }

    /// Samples for a pixel, each way.
    pub fn scale(&self) -> u32 {
        self.enhancement.map_or(1, |enhancement| enhancement.scale as u32)
    }

    #[inline(always)]
    pub fn is_enhanced(&self) -> bool {
        self.enhancement.is_some()
    }

    /// What the bands can draw into.
    fn drawable(&self) -> Grid {
        if self.only_reference { Grid::default() } else { self.memory.grid }
    }

    /// Makes `placement` fit the chip, and forgets a state that does not.
    #[inline(always)]
    fn prepare(&mut self, chip: &mut Chip, buffer: u8, lfb: bool) {
        if chip.changed | (self.prepared != Some((buffer, lfb))) {
            self.prepare_anew(chip, buffer, lfb);
        }
    }

    #[inline(never)]
    fn prepare_anew(&mut self, chip: &mut Chip, buffer: u8, lfb: bool) {
        self.follow_layout(chip);
        if self.is_enhanced() {
            self.begin_drawing(chip, Some(buffer));
        }
        self.placement = Placement::new(chip, &self.drawable(), buffer);
        // Until the bands follow the layout, each command tries again.
        self.prepared = (self.memory.grid.layout == chip.layout()).then_some((buffer, lfb));
        (self.states, chip.changed) = (Default::default(), false);
    }

    #[inline]
    fn follow_layout(&mut self, chip: &Chip) {
        if let Some(enhancement) = self.enhancement {
            self.follow_with_credit(chip, enhancement);
        }
        if self.memory.grid.layout != chip.layout()
            && !self.only_reference
            && self.partition_credit.spend(PARTITION_COST)
        {
            self.finish(Drain::Layout);
            self.memory.partition(chip.layout());
        }
    }

    /// The index of the prepared state in the open batch.
    #[inline(always)]
    fn state(&mut self, chip: &Chip, buffer: u8, target: Target, purpose: Purpose) -> u16 {
        self.touched |= 1 << buffer;
        let listed = self.states[target.surface.index()];
        if listed.batch == self.queue.serial && !target.drops_aux {
            listed.index
        } else if target.surface == Surface::Pixels {
            self.take_snapshot(chip, buffer, purpose)
        } else {
            self.retarget(chip, buffer, target, purpose)
        }
    }

    #[inline(never)]
    fn retarget(&mut self, chip: &Chip, buffer: u8, target: Target, purpose: Purpose) -> u16 {
        let own = self.state(chip, buffer, Target::of(Surface::Pixels), purpose);
        let index = self.snapshots.retarget(&mut self.queue, own, target);
        if !target.drops_aux {
            self.states[target.surface.index()] = Listed { batch: self.queue.serial, index };
        }
        index
    }

    #[inline(never)]
    fn take_snapshot(&mut self, chip: &Chip, buffer: u8, purpose: Purpose) -> u16 {
        loop {
            match self.snapshots.take(&mut self.queue, chip, &self.placement, buffer, purpose) {
                Ok(state) => {
                    self.states[0] = Listed { batch: self.queue.serial, index: state };
                    return state;
                }
                Err(InUse) => {
                    self.statistics.drains.count(Drain::Texture);
                    self.queue.finish(&mut self.memory.bands);
                }
            }
        }
    }

    #[inline(always)]
    fn submit_if_full(&mut self) {
        if self.queue.is_full() {
            self.queue.submit(&mut self.memory.bands);
        }
    }

    /// Has the reference renderer carry out a command of about `pixels` pixels.
    #[inline(never)]
    fn paint(
        &mut self,
        chip: &mut Chip,
        cause: Detour,
        pixels: usize,
        command: impl FnOnce(&mut Painter<'_, FrameMemory>),
    ) {
        self.statistics.detours.count(if self.only_reference { Detour::Backend } else { cause });
        self.finish(Drain::Detour);
        self.partition_credit.earn(pixels + 1);
        self.touch_samples(!0);
        with_default_rounding(|| Painter::run(chip, &mut self.memory, &mut self.counters, command));
    }

    /// Starts on whatever is queued: the frame is complete, and the guest may now be idle.
    pub fn end_frame(&mut self) {
        self.former = None;
        if self.is_enhanced() {
            self.end_enhanced_frame();
        }
        self.queue.submit(&mut self.memory.bands);
        self.partition_credit.earn(PARTITION_COST / 16);
        self.sample_credit.earn(1);
    }

    /// Returns once everything is drawn.
    #[inline]
    pub fn finish(&mut self, cause: Drain) {
        if !self.queue.is_idle() {
            self.statistics.drains.count(cause);
            self.queue.finish(&mut self.memory.bands);
        }
    }

    /// Panics if drawing on any thread has.
    pub fn check_workers(&self) {
        self.queue.check();
    }

    /// The card's warnings live here, where the deepest of them arise.
    pub fn warnings(&mut self) -> &mut Warnings {
        &mut self.queue.warnings
    }

    pub fn statistics(&self) -> Statistics {
        let (mut all, textures) = (self.statistics, &self.snapshots.textures);
        (all.evictions, all.detours.texture) = (textures.evictions, textures.undecoded);
        all
    }

    pub fn counters(&mut self) -> Counters {
        self.finish(Drain::Counters);
        for band in &mut self.memory.bands {
            self.counters += std::mem::take(&mut band.counters);
        }
        self.counters
    }

    pub fn set_counters(&mut self, counters: Counters) {
        self.counters();
        self.counters = counters;
    }
}

impl Drop for Renderer {
    /// The busiest band bounds what more threads can gain, so `sst1 -v bench` tells its share.
    fn drop(&mut self) {
        if tracing::enabled!(tracing::Level::DEBUG) && self.queue.is_idle() {
            let pixels = self.memory.bands.iter().map(|band| u64::from(band.counters.pixels_in.0));
            tracing::debug!(
                all = pixels.clone().sum::<u64>(),
                busiest_band = pixels.max(),
                "triangle pixels"
            );
        }
    }
}

#[cfg(test)]
impl Renderer {
    /// Submits a large batch that names a triangle which it lacks, so that whoever draws it panics.
    pub fn plant_fault(&mut self) {
        let chip = Chip::new(Board::default());
        self.queue.open.add_triangle(&commands::setup(&chip, [[0; 2]; 3], 0..0, 0), 1 << 16);
        self.queue.open.count_clipped(u16::MAX, 0..1);
        self.end_frame();
    }
}
