//! Goes through a frame command by command.

use std::collections::VecDeque;

use super::draw::Key;
use super::{Draw, DrawKind, OutOfRange, Outline, reach};
use crate::chip::{Chip, Counters};
use crate::device::{Command, Observer, Ram};
use crate::statistics::Detours;
use crate::trace::Record;
use crate::{Card, Event, Frame, Replay};

/// No picture is wider or higher.
const SIDE: usize = 1024;
const MAX_OUTLINES: usize = 1 << 16;

/// The draws of the commands that have been performed through it: as a rule, those of one frame.
///
/// ```no_run
/// use sst1::{Event, Options, Replay, inspect::Draws, trace::Reader};
///
/// let reader = Reader::new(std::fs::File::open("game.bus.zst")?)?;
/// let mut replay = Replay::new(reader.start(), &Options::default())?;
/// let mut records = reader.map(|record| record.map_err(Box::<dyn std::error::Error>::from));
/// let mut draws = Draws::default();
/// while replay.frames() == 0 && draws.next_event(&mut replay, &mut records)?.is_some() {}
/// println!("frame 0 has {} draws", draws.list().len());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Draws {
    list: Vec<Draw>,
    /// These three are the last draw's.
    key: Option<Key>,
    outlines: VecDeque<Outline>,
    buffer: Option<u8>,
    commands: u64,
    /// Those of the last record that drew.
    latest: Vec<Command>,
    /// For each pixel of the largest picture.
    overdraw: Vec<u16>,
}

/// The commands of one record.
#[derive(Default)]
struct Log(Vec<Command>);

impl Observer for Log {
    fn observe(&mut self, _: &Chip, command: Command, _: Ram<'_>) {
        if !matches!(command, Command::Download { .. }) {
            self.0.push(command);
        }
    }
}

impl Default for Draws {
    fn default() -> Self {
        let (list, outlines, overdraw) = (Vec::new(), VecDeque::new(), vec![0; SIDE * SIDE]);
        Self { list, key: None, outlines, buffer: None, commands: 0, latest: Vec::new(), overdraw }
    }
}

impl Draws {
    /// The most draws that it takes.
    pub const MAX: usize = 100_000;

    /// [`Replay::next_event`], which also stops with [`Event::Drawn`] after each record that draws.
    pub fn next_event<E: From<OutOfRange>>(
        &mut self,
        replay: &mut Replay,
        records: &mut impl Iterator<Item = Result<Record, E>>,
    ) -> Result<Option<Event>, E> {
        let earlier = replay.card().observe(Some(Box::<Log>::default()));
        let event = self.logged_event(replay, records);
        replay.card().observe(earlier);
        event
    }

    fn logged_event<E: From<OutOfRange>>(
        &mut self,
        replay: &mut Replay,
        records: &mut impl Iterator<Item = Result<Record, E>>,
    ) -> Result<Option<Event>, E> {
        loop {
            let position = replay.next_position();
            let before = (replay.card().counters(), replay.card().statistics().detours);
            let Some(event) = replay.step(records)? else { return Ok(None) };
            let commands = std::mem::take(&mut replay.card().observer::<Log>().0);
            if !commands.is_empty() {
                self.add(replay.card(), &commands, position, before)?;
                self.latest = commands;
                return Ok(event.or(Some(Event::Drawn)));
            } else if event.is_some() {
                return Ok(event);
            }
        }
    }

    /// The commands of one record are of one draw.
    fn add(
        &mut self,
        card: &mut Card,
        commands: &[Command],
        position: Option<u64>,
        (counters, detours): (Counters, Detours),
    ) -> Result<(), OutOfRange> {
        let (after, chip, first) = (card.counters(), card.chip(), commands[0]);
        let key = Key::of(chip, first);
        if self.key.as_ref() != Some(&key) {
            if self.list.len() == Self::MAX {
                return Err(OutOfRange::TooManyDraws);
            }
            self.list.push(Draw::new(chip, first, &key, position));
            self.outlines.clear();
            [self.buffer, _] = reach::buffers(chip, first);
            self.key = Some(key);
        }
        let covered: u64 = commands.iter().map(|&command| self.cover(chip, command)).sum();
        self.commands += commands.len() as u64;

        let draw = self.list.last_mut().expect("the key is the last draw's");
        draw.last_record = position;
        draw.commands += commands.len() as u64;
        draw.covered += covered;
        draw.hidden += covered.min((after.depth_fail - counters.depth_fail).0.into());
        let passed = covered.min((after.pixels_out - counters.pixels_out).0.into());
        // The counter leaves out writes of single bytes.
        draw.written += if draw.mode.is_some() { passed } else { covered };
        for (old, (cause, count)) in detours.named().zip(card.statistics().detours.named()) {
            if count > old.1 && !draw.detours.contains(&cause) {
                draw.detours.push(cause);
            }
        }
        Ok(())
    }

    /// Adds a command of the last draw to the outlines and the overdraw. Gives its pixels.
    fn cover(&mut self, chip: &Chip, command: Command) -> u64 {
        let kind = self.list.last().map(|draw| draw.kind);
        if let Some(outline) = Outline::of(chip, command) {
            let earlier = self.outlines.pop_back_if(|_| kind == Some(DrawKind::Lfb));
            self.outlines.push_back(earlier.map_or(outline, |earlier| earlier.around(outline)));
            if self.outlines.len() > MAX_OUTLINES {
                self.outlines.pop_front();
            }
        }
        let mut pixels = 0;
        reach::for_each_span(chip, command, |reach::Span { row, kept, .. }| {
            pixels += kept.len() as u64;
            if kind == Some(DrawKind::Fills) {
                return;
            }
            let line = self.overdraw.chunks_mut(SIDE).nth(row as usize);
            let columns = kept.start.max(0) as usize..kept.end.clamp(0, SIDE as i32) as usize;
            if let Some(counts) = line.and_then(|line| line.get_mut(columns)) {
                counts.iter_mut().for_each(|count| *count = count.saturating_add(1));
            }
        });
        pixels
    }

    /// In their order. The last one may still grow.
    pub fn list(&self) -> &[Draw] {
        &self.list
    }

    pub(super) fn latest(&self) -> &[Command] {
        &self.latest
    }

    /// The sum of their [`commands`](Draw::commands).
    pub fn commands(&self) -> u64 {
        self.commands
    }

    /// The shapes of the last draw's last 65,536 commands. LFB pixels share one rectangle.
    pub fn outlines(&self) -> impl DoubleEndedIterator<Item = Outline> {
        self.outlines.iter().copied()
    }

    /// The colour buffer that the last draw went into, as it is now.
    pub fn target(&self, replay: &mut Replay) -> Frame {
        let (card, mut frame) = (replay.card(), Frame::default());
        card.read_buffer(self.buffer.unwrap_or(card.chip().back), &mut frame);
        frame
    }

    /// How many triangles and LFB writes have covered each pixel of `frame`, before any test.
    pub fn overdraw(&self, frame: &Frame) -> Vec<u16> {
        let lines = self.overdraw.chunks(SIDE).take(frame.height as usize);
        lines.flat_map(|line| line.iter().copied().take(frame.width as usize)).collect()
    }
}
