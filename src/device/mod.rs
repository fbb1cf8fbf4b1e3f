//! The card as the bus sees it: addresses, registers, ports, the FIFO and time.

mod bus;
mod busy;
mod fifo;
mod init;
mod lfb;
mod monitor;
mod observer;
mod pci;
mod polls;
mod registers;
mod saved;
mod swap;
mod texture_port;
mod throttle;

use crate::chip::{Chip, FloatWrites};
use crate::pace::Tally;
use crate::regs::FbiInit0;
use crate::render::Renderer;
use crate::simd::InstructionSet;
use crate::video::Video;
use crate::{Board, Options};
pub(crate) use bus::{reads_behind_fifo, reads_status};
use busy::BusyReads;
use fifo::Fifo;
use monitor::Monitor;
pub(crate) use observer::{Command, Observer, Ram};
use pci::Pci;
use polls::Polls;
use swap::Swaps;
use texture_port::OpenLevel;
use throttle::Throttle;

pub(crate) struct Device {
    pub board: Board,
    pci: Pci,
    init0: FbiInit0,
    init4: u32,
    pub chip: Chip,
    /// They belong in `chip.parameters`, and must be applied before anything looks at that.
    pub float_writes: FloatWrites,
    set: InstructionSet,
    video: Video,
    fifo: Fifo,
    open_level: OpenLevel,
    pub swaps: Swaps,
    throttle: Throttle,
    polls: Polls,
    busy_reads: BusyReads,
    plain_status: bool,
    pub renderer: Renderer,
    monitor: Monitor,
    vsync: bool,
    host_can_stall: bool,
    /// Rises whenever the display may have changed.
    pub display_changes: u64,
    pub tally: Tally,
    observer: Option<Box<dyn Observer>>,
}

impl Device {
    /// A `board` at power-on. `options` have been checked. An automatic scale starts as 1.
    pub fn new(board: Board, options: &Options) -> Self {
        let backend = options.backend.unwrap_or_default();
        let scale = if options.has_auto_scale() { 1 } else { options.scale };
        Self {
            board,
            pci: Pci::default(),
            init0: 0x410.into(),
            init4: 1,
            chip: Chip::new(board),
            float_writes: FloatWrites::default(),
            set: InstructionSet::of(backend).unwrap_or(InstructionSet::PORTABLE),
            video: Video::new(),
            fifo: Fifo::default(),
            swaps: Swaps::default(),
            throttle: Throttle::new(options),
            polls: Polls::default(),
            busy_reads: BusyReads::default(),
            plain_status: options.plain_status,
            renderer: Renderer::new(board, &Options { scale, ..options.clone() }),
            monitor: Monitor::new(options),
            vsync: options.vsync,
            host_can_stall: options.host_can_stall,
            display_changes: 0,
            tally: Tally::default(),
            observer: None,
            open_level: OpenLevel::default(),
        }
    }

    /// Drops what waits in the FIFO behind the swap that makes the `frames`th frame from now.
    pub fn end_fifo_after(&mut self, frames: u64) {
        let swaps = frames.saturating_sub(self.swaps.block_fifo().into());
        for write in std::mem::take(&mut self.fifo).writes() {
            if u64::from(self.fifo.swaps()) < swaps {
                self.fifo.push(write);
            }
        }
    }

    pub fn next_retrace(&self) -> Option<u64> {
        self.video.beam.runs().then(|| self.video.beam.time_to_retrace(1))
    }
}
