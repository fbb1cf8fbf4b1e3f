//! Has the plain renderer rehearse each command that reaches a pixel, and keeps what it reports.

use std::collections::{HashMap, VecDeque};
use std::ops::Range;

use super::mode::Mode;
use super::state::state;
use super::{History, Source, Stage, Touch, Value};
use crate::chip::{Chip, Color, Counters, FrameRam, Place};
use crate::device::{Command, Observer, Ram};
use crate::reference::probe::Probe;
use crate::reference::{Painter, coverage};
use crate::regs::FbzMode;

pub(super) struct Watcher {
    /// The words that are watched.
    color: i32,
    pub aux: Option<i32>,
    /// Where the replay is.
    pub position: Option<u64>,
    pub frame: u64,
    touches: VecDeque<Touch>,
    dropped: u64,
}

impl Watcher {
    pub fn new(color: i32) -> Self {
        Self { color, aux: None, position: None, frame: 0, touches: VecDeque::new(), dropped: 0 }
    }

    /// The last touches, and how many came before them.
    pub fn take(&mut self) -> (Vec<Touch>, u64) {
        (std::mem::take(&mut self.touches).into(), self.dropped)
    }

    fn watches(&self, word: Option<i32>) -> bool {
        word.is_some_and(|word| word == self.color || Some(word) == self.aux)
    }

    /// The columns of `span` at which one of `buffers` has a watched word.
    fn hits(
        &self,
        chip: &Chip,
        buffers: [Option<u8>; 2],
        row: i32,
        span: Range<i32>,
    ) -> impl Iterator<Item = i32> + use<> {
        let (layout, words) = (chip.layout(), [Some(self.color), self.aux]);
        let starts = buffers
            .into_iter()
            .flatten()
            .map(move |buffer| layout.word(Place { buffer, x: 0, row }));
        starts
            .flat_map(move |start| words.into_iter().flatten().map(move |word| word - start))
            .filter(move |x| span.contains(x))
    }

    /// If `command` covers a watched word: whether it does so inside the clip rectangle.
    fn covers(&self, chip: &Chip, command: Command) -> Option<bool> {
        let fbi = &chip.fbi;
        let aux = chip.aux_buffer().filter(|_| fbi.mode.contains(FbzMode::WRITE_AUX));
        let row = |y| chip.row(y, fbi.mode.contains(FbzMode::FLIP_Y));
        let pipelined = |buffer, (y, span): (i32, Range<i32>)| {
            let kept = coverage::clip(fbi, y, span.clone());
            self.hits(chip, [Some(buffer), aux], row(y), span).map(|x| kept.contains(&x)).max()
        };
        match command {
            Command::Triangle { buffer } => coverage::spans(chip.parameters.vertices)
                .filter_map(|line| pipelined(buffer, line))
                .max(),
            Command::PipelinedPixel { buffer, pixel } => {
                pipelined(buffer, (pixel.y, pixel.x..pixel.x + 1))
            }
            Command::FastFill => {
                let buffers = [chip.color_buffer(fbi.mode.target()), aux];
                let hit = |y| self.hits(chip, buffers, row(y), fbi.clip_columns.range()).next();
                fbi.clip_rows.range().find_map(hit).map(|_| true)
            }
            Command::DirectPixel { place: Place { buffer, x, row }, .. } => self
                .hits(chip, [Some(buffer), chip.aux_buffer()], row, x..x + 1)
                .next()
                .map(|_| true),
            Command::DirectByte { place, .. } => {
                self.watches(Some(chip.layout().word(place))).then_some(true)
            }
            Command::Download { .. } => None,
        }
    }
}

impl Observer for Watcher {
    fn observe(&mut self, chip: &Chip, command: Command, ram: Ram<'_>) {
        let Some(inside_clip) = self.covers(chip, command) else { return };
        let blank = Touch {
            position: self.position,
            frame: self.frame,
            source: match command {
                Command::Triangle { .. } => Source::Triangle(chip.parameters.vertices),
                Command::FastFill => Source::Fill,
                _ => Source::Lfb,
            },
            mode: Mode::of(chip, command).map(|mode| mode.to_string()),
            state: state(chip, command),
            stages: Vec::new(),
            stored: None,
        };
        let mut notes = Notes { watcher: self, blank, on: false };
        if !inside_clip {
            notes.start_touch();
            return notes.note("clip", &[("passed", false.into())]);
        }

        // The whole command is drawn, since its other pixels can change what this one reads.
        let mut ram = Scratch { real: ram.words(), stored: HashMap::new() };
        let mut counters = Counters::default();
        let mut painter = Painter::probed(chip, &mut ram, &mut counters, notes);
        match command {
            Command::Triangle { buffer } => painter.triangle(buffer),
            Command::FastFill => painter.fast_fill(),
            Command::PipelinedPixel { buffer, pixel } => painter.lfb_pixel(buffer, pixel),
            Command::DirectPixel { place, rgb, aux } => painter.put(
                rgb.map(|rgb| (place, Color::from_rgb(rgb, 255))),
                chip.aux_buffer().map(|buffer| Place { buffer, ..place }).zip(aux),
            ),
            Command::DirectByte { place, byte } => painter.put_byte(place, byte),
            Command::Download { .. } => {}
        }
    }
}

/// Turns the painter's reports into touches.
struct Notes<'a> {
    watcher: &'a mut Watcher,
    blank: Touch,
    on: bool,
}

impl Notes<'_> {
    fn start_touch(&mut self) {
        let watcher = &mut *self.watcher;
        if watcher.touches.len() == History::MAX_TOUCHES {
            watcher.touches.pop_front();
            watcher.dropped += 1;
        }
        watcher.touches.push_back(self.blank.clone());
    }

    fn touch(&mut self) -> &mut Touch {
        self.watcher.touches.back_mut().expect("a probe that is on has started a touch")
    }
}

impl Probe for Notes<'_> {
    fn begin(&mut self, color: Option<i32>, aux: Option<i32>) {
        self.on = self.watcher.watches(color) || self.watcher.watches(aux);
        if self.on {
            self.start_touch();
        }
    }

    fn is_on(&self) -> bool {
        self.on
    }

    fn note(&mut self, name: &'static str, values: &[(&'static str, Value)]) {
        self.touch().stages.push(Stage { name, values: values.into() });
    }

    fn stored(&mut self, word: i32, value: u16) {
        if word == self.watcher.color {
            self.touch().stored = Some(value);
        }
    }
}

/// The card's memory, with the rehearsal's writes kept apart.
struct Scratch<'a> {
    real: &'a [u16],
    stored: HashMap<i32, u16>,
}

impl FrameRam for Scratch<'_> {
    fn words(&self) -> usize {
        self.real.len()
    }

    fn load(&self, word: i32) -> u16 {
        self.stored.get(&word).copied().unwrap_or_else(|| self.real.load(word))
    }

    fn store(&mut self, word: i32, value: u16) {
        if (word as usize) < self.real.len() {
            self.stored.insert(word, value);
        }
    }
}
