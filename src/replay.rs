//! Turns a trace into its frames.

use std::iter;

use crate::device::reads_behind_fifo;
use crate::regs::SwapCommand;
use crate::trace::{Op, Record, Start};
use crate::{Card, Error, Frame, MaxFps, Options};

/// A card that is fed from a trace, and stops at each frame.
///
/// Pixels depend only on the order of writes, so its swaps never wait.
///
/// ```no_run
/// use sst1::{Event, Options, Replay, trace::Reader};
///
/// let mut reader = Reader::new(std::fs::File::open("game.bus.zst")?)?;
/// let mut replay = Replay::new(reader.start(), &Options::default())?;
/// while let Some(event) = replay.next_event(&mut reader)? {
///     if let Event::Frame { number, .. } = event {
///         println!("{number} {:08x}", replay.frame().crc32());
///     }
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Replay {
    card: Card,
    frame: Frame,
    frames: u64,
    records: u64,
    /// The opening state may still have swaps and writes waiting.
    opening: bool,
}

/// A place in a trace from which a [`Replay`] can go on.
#[derive(Clone, Debug)]
pub struct Checkpoint {
    start: Start,
    frames: u64,
    records: u64,
}

impl Checkpoint {
    /// How many frames come before it.
    pub fn frames(&self) -> u64 {
        self.frames
    }
}

fn saved(card: &mut Card) -> Start {
    Start::saved(card.save_state()).expect("it was just saved")
}

/// Where a [`Replay`] stops.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// The front buffer has moved.
    #[non_exhaustive]
    Frame {
        /// Counted from 0.
        number: u64,
        /// The command that moved it.
        swap: SwapCommand,
    },
    /// A read that does not depend on time (of the linear frame buffer, the pipeline's registers
    /// or the counters) gave another value than the trace has.
    #[non_exhaustive]
    WrongRead {
        /// The record's place in the trace, counted from 0.
        position: u64,
        /// The record.
        record: Record,
        /// What the card gave.
        value: u32,
    },
    /// A command has drawn. Only [`Draws`](crate::inspect::Draws) stops there.
    Drawn,
}

impl Replay {
    /// A card as `start` has it. The `board`, `vsync`, `max_fps` and `record` options are ignored.
    pub fn new(start: &Start, options: &Options) -> Result<Self, Error> {
        let options = Options {
            board: start.board(),
            vsync: false,
            max_fps: MaxFps::Off,
            record: None,
            ..options.clone()
        };
        let card = Card::at_start(start, &options)?;
        Ok(Self { card, frame: Frame::default(), frames: 0, records: 0, opening: true })
    }

    /// Goes on from `checkpoint`. The records before its position must be left out.
    pub fn resume(checkpoint: &Checkpoint, options: &Options) -> Result<Self, Error> {
        let Checkpoint { ref start, frames, records } = *checkpoint;
        Ok(Self { frames, records, ..Self::new(start, options)? })
    }

    /// Saves the card and the place in the trace.
    pub fn checkpoint(&mut self) -> Checkpoint {
        Checkpoint { start: saved(&mut self.card), frames: self.frames, records: self.records }
    }

    /// The start of a trace that goes on from here and ends with its `frames`th frame. Writes that
    /// wait behind that frame's swap are left out.
    pub fn start_of_cut(&mut self, frames: u64) -> Start {
        let start = saved(&mut self.card);
        let mut copy = Card::at_start(&start, &Options::default()).expect("it was just saved");
        copy.end_fifo_after(frames);
        saved(&mut copy)
    }

    /// Performs `records` up to the next event. `None` means that they have run out.
    pub fn next_event<E>(
        &mut self,
        records: &mut impl Iterator<Item = Result<Record, E>>,
    ) -> Result<Option<Event>, E> {
        while self.opening {
            self.opening = self.card.complete_one();
            if let Some(frame) = self.frame_event() {
                return Ok(Some(frame));
            }
        }
        for record in records {
            let (record, position) = (record?, self.records);
            self.records += 1;
            if let (Some(value), Op::Read(width)) = (self.card.perform(record), record.op())
                && (value ^ record.value()) & width.mask() != 0
                && reads_behind_fifo(record.address())
                && reads_behind_fifo(record.address() + width.bytes() - 1)
            {
                return Ok(Some(Event::WrongRead { position, record, value }));
            }
            if let Some(frame) = self.frame_event() {
                return Ok(Some(frame));
            }
        }
        Ok(None)
    }

    /// The place in the trace of what comes next, unless that waits in the opening state.
    pub(crate) fn next_position(&self) -> Option<u64> {
        (!(self.opening && self.card.has_waiting())).then_some(self.records)
    }

    /// Performs just that, and gives its event if it has one. `None` means that nothing is left.
    pub(crate) fn step<E>(
        &mut self,
        records: &mut impl Iterator<Item = Result<Record, E>>,
    ) -> Result<Option<Option<Event>>, E> {
        self.opening = self.opening && self.card.complete_one();
        if self.opening {
            return Ok(Some(self.frame_event()));
        }
        records.next().map(|record| self.next_event(&mut iter::once(record))).transpose()
    }

    /// Performs `records` until there have been `frames` frames, and says whether they sufficed.
    pub fn run_to<E>(
        &mut self,
        frames: u64,
        records: &mut impl Iterator<Item = Result<Record, E>>,
    ) -> Result<bool, E> {
        while self.frames < frames && self.next_event(records)?.is_some() {}
        Ok(self.frames >= frames)
    }

    #[inline]
    fn frame_event(&mut self) -> Option<Event> {
        let swap = self.card.take_swap()?;
        self.frames += 1;
        Some(Event::Frame { number: self.frames - 1, swap })
    }

    /// The front buffer: just after an [`Event::Frame`], that frame.
    pub fn frame(&mut self) -> &Frame {
        self.card.read_buffer(self.card.chip().front, &mut self.frame);
        &self.frame
    }

    /// The aux buffer's depths or alphas, in the frame's shape, unless a third colour buffer has
    /// taken its place.
    pub fn aux(&mut self) -> Option<Vec<u16>> {
        let mut frame = Frame::default();
        self.card.read_buffer(self.card.chip().aux_buffer()?, &mut frame);
        Some(frame.pixels)
    }

    /// How many frames there have been, which is the number of the one being drawn.
    pub fn frames(&self) -> u64 {
        self.frames
    }

    /// How many records have been performed.
    pub fn position(&self) -> u64 {
        self.records
    }

    /// The card, for looking at its display and for saving its state.
    pub fn card(&mut self) -> &mut Card {
        &mut self.card
    }
}
