//! Has the reference renderer rehearse each command that reaches a watched pixel or sample, and keeps what
//! it reports.

use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};

use super::draw::Key;
use super::mode::{Mode, tmus_in_use};
use super::state::state;
use super::{Binding, Outline, Source, Stage, Touch, Value, reach};
use crate::chip::{Chip, Color, Counters, FrameRam, Place};
use crate::device::{Command, Observer, Ram};
use crate::enhancement::{Corners, Shape};
use crate::reference::probe::Probe;
use crate::reference::{Painter, SAMPLE_LAYOUT, SamplePainter};

pub(super) struct Watcher {
    pub pixels: Vec<Watched>,
    /// The addresses that are watched now, each with the index of its pixel.
    words: BTreeSet<(i32, usize)>,
    most_touches: usize,
    /// Where the replay is.
    pub position: Option<u64>,
    frame: u64,
    /// The frame's last draw, and its number.
    draw: Option<(Key, usize)>,
    /// If it watches samples and not pixels.
    corners: Option<Corners>,
}

pub(super) struct Watched {
    /// The address of its colour.
    color: i32,
    /// The last ones.
    pub touches: VecDeque<Touch>,
    pub dropped: u64,
}

impl Watcher {
    /// For pixels whose colours lie at these addresses. It watches none of them yet.
    pub fn new(colors: impl Iterator<Item = i32>, most_touches: usize, are_samples: bool) -> Self {
        let pixels =
            colors.map(|color| Watched { color, touches: VecDeque::new(), dropped: 0 }).collect();
        let (words, corners) = (BTreeSet::new(), are_samples.then(Corners::default));
        Self { pixels, words, most_touches, position: None, frame: 0, draw: None, corners }
    }

    pub fn begin_frame(&mut self, frame: u64) {
        (self.frame, self.draw) = (frame, None);
        self.corners.iter_mut().for_each(Corners::clear);
    }

    fn count_draw(&mut self, key: Key) {
        if self.draw.as_ref().is_none_or(|(last, _)| *last != key) {
            self.draw = Some((key, self.draw.as_ref().map_or(0, |(_, number)| number + 1)));
        }
    }

    /// From now on, what reaches the word at `address` touches `pixel`.
    pub fn watch(&mut self, address: i32, pixel: usize) {
        self.words.insert((address, pixel));
    }

    /// The pixels that `command` covers, and whether it does so inside the clip rectangle.
    fn covered_by(&self, chip: &Chip, command: Command) -> BTreeMap<usize, bool> {
        let (layout, buffers) = (chip.layout(), reach::buffers(chip, command));
        let mut covered = BTreeMap::new();
        reach::for_each_span(chip, command, |reach::Span { row, columns, kept }| {
            for buffer in buffers.into_iter().flatten().filter(|_| !columns.is_empty()) {
                let start = layout.word(Place { buffer, x: 0, row });
                let words = (start + columns.start, 0)..(start + columns.end, 0);
                for &(address, pixel) in self.words.range(words) {
                    *covered.entry(pixel).or_default() |= kept.contains(&(address - start));
                }
            }
        });
        covered
    }
}

impl Observer for Watcher {
    fn observe(&mut self, chip: &Chip, command: Command, ram: Ram<'_>) {
        if matches!(command, Command::Download { .. }) {
            return;
        }
        self.count_draw(Key::of(chip, command));
        if self.corners.is_some() {
            self.rehearse_samples(chip, command, ram);
        } else {
            self.rehearse(chip, command, ram);
        }
    }
}

impl Watcher {
    fn rehearse(&mut self, chip: &Chip, command: Command, ram: Ram<'_>) {
        let covered = self.covered_by(chip, command);
        if covered.is_empty() {
            return;
        }
        let clipped = covered.iter().filter(|&(_, &is_kept)| !is_kept).map(|(&pixel, _)| pixel);
        let mut notes = Notes { watcher: self, chip, command, current: clipped.collect() };
        notes.start_touches();
        notes.note("clip", &[("passed", false.into())]);
        if notes.current.len() == covered.len() {
            return;
        }

        // The whole command is drawn, since its other pixels can change what these read.
        let mut ram = Scratch::over(ram.words());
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

    fn rehearse_samples(&mut self, chip: &Chip, command: Command, mut ram: Ram<'_>) {
        // What a direct write gives its pixel's samples.
        let spread = match command {
            Command::DirectPixel { place, rgb, aux } => {
                let color = rgb.map(|rgb| Color::from_rgb(rgb, 255));
                let color =
                    color.map(|it| (place, it.reduce(chip.fbi.mode, place.x, place.row), Some(it)));
                let aux = chip
                    .aux_buffer()
                    .zip(aux)
                    .map(|(buffer, word)| (Place { buffer, ..place }, word, None));
                Some([color, aux])
            }
            Command::DirectByte { place, byte } => {
                let word = byte.in_word(ram.word(chip.layout().word(place)));
                Some([Some((place, word, Some(Color::from_rgb565(word.into())))), None])
            }
            _ => None,
        };
        let Some((real, surface @ (enhancement, _))) = ram.samples(chip, spread.is_some()) else {
            return;
        };
        let corners = self.corners.as_mut().filter(|_| matches!(command, Command::Triangle { .. }));
        let shape = corners.map(|corners| Shape::of(chip, enhancement, corners));
        let notes = Notes { watcher: self, chip, command, current: BTreeSet::new() };
        SamplePainter::run(chip, (&mut Scratch::over(&real), notes), surface, |painter| {
            match (command, shape) {
                (Command::Triangle { buffer }, Some(shape)) => painter.triangle(buffer, &shape),
                (Command::FastFill, _) => painter.fast_fill(),
                (Command::PipelinedPixel { buffer, pixel }, _) => painter.lfb_pixel(buffer, pixel),
                _ => {
                    for (place, word, color) in spread.into_iter().flatten().flatten() {
                        painter.spread(place, word, color);
                    }
                }
            }
        });
    }
}

/// Turns the painter's reports into touches.
struct Notes<'a> {
    watcher: &'a mut Watcher,
    chip: &'a Chip,
    command: Command,
    /// The watched pixels that the painter is at. Where buffers overlap, there can be several.
    current: BTreeSet<usize>,
}

impl Notes<'_> {
    fn start_touches(&mut self) {
        let Self { chip, command, .. } = *self;
        for &pixel in &self.current {
            let is_triangle = matches!(command, Command::Triangle { .. });
            let tmus = if is_triangle { tmus_in_use(chip) } else { &[] };
            let touch = Touch {
                position: self.watcher.position,
                frame: self.watcher.frame,
                draw: self.watcher.draw.as_ref().map_or(0, |(_, number)| *number),
                source: Source::of(chip, command),
                corners: is_triangle.then(|| Outline::corners_of_triangle(chip)),
                mode: Mode::of(chip, command).map(|mode| mode.to_string()),
                textures: Binding::all_of(tmus),
                state: state(chip, command),
                stages: Vec::new(),
                stored: None,
                stored_rgb: None,
            };
            let pixel = &mut self.watcher.pixels[pixel];
            if pixel.touches.len() == self.watcher.most_touches {
                pixel.touches.pop_front();
                pixel.dropped += 1;
            }
            pixel.touches.push_back(touch);
        }
    }

    /// Shows `change` each current pixel's address and its touch.
    fn change_touches(&mut self, change: impl Fn(i32, &mut Touch)) {
        for &pixel in &self.current {
            let Watched { color, touches, .. } = &mut self.watcher.pixels[pixel];
            change(*color, touches.back_mut().expect("a current pixel has started a touch"));
        }
    }
}

impl Probe for Notes<'_> {
    fn begin(&mut self, color: Option<i32>, aux: Option<i32>) {
        let watching = |word| self.watcher.words.range((word, 0)..=(word, usize::MAX));
        self.current.clear();
        self.current.extend(color.into_iter().chain(aux).flat_map(watching).map(|&(_, it)| it));
        self.start_touches();
    }

    fn is_on(&self) -> bool {
        !self.current.is_empty()
    }

    fn note(&mut self, name: &'static str, values: &[(&'static str, Value)]) {
        self.change_touches(|_, touch| touch.stages.push(Stage { name, values: values.into() }));
    }

    fn stored(&mut self, word: i32, value: u16) {
        self.change_touches(|color, touch| {
            if word == color {
                touch.stored = Some(value);
            }
        });
    }

    fn stored_color(&mut self, word: i32, value: Color) {
        self.change_touches(|color, touch| {
            if word == color {
                touch.stored_rgb = Some(value.rgb());
            }
        });
    }

    fn skips(&self, row: i32) -> bool {
        let starts = (0..3).map(|buffer| SAMPLE_LAYOUT.word(Place { buffer, x: 0, row }));
        let pitch = SAMPLE_LAYOUT.pitch as i32;
        starts
            .flat_map(|start| self.watcher.words.range((start, 0)..(start + pitch, 0)))
            .next()
            .is_none()
    }
}

/// The card's memory, with the rehearsal's writes kept apart.
struct Scratch<'a, R: ?Sized> {
    real: &'a R,
    stored: HashMap<i32, u16>,
    colors: HashMap<i32, Color>,
}

impl<'a, R: ?Sized> Scratch<'a, R> {
    fn over(real: &'a R) -> Self {
        Self { real, stored: HashMap::new(), colors: HashMap::new() }
    }
}

impl<R: FrameRam + ?Sized> FrameRam for Scratch<'_, R> {
    fn words(&self) -> usize {
        self.real.words()
    }

    fn load(&self, word: i32) -> u16 {
        self.stored.get(&word).copied().unwrap_or_else(|| self.real.load(word))
    }

    fn store(&mut self, word: i32, value: u16) {
        if (word as usize) < self.real.words() {
            self.stored.insert(word, value);
        }
    }

    fn true_color(&self, word: i32) -> Option<Color> {
        self.colors.get(&word).copied().or_else(|| self.real.true_color(word))
    }

    fn store_true_color(&mut self, word: i32, color: Color) -> bool {
        self.real.true_color(word).map(|_| self.colors.insert(word, color)).is_some()
    }
}
