//! A pixel's history.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use super::watcher::Watcher;
use super::{Binding, OutOfRange, Value};
use crate::chip::{Chip, Color, Place};
use crate::device::Command;
use crate::reference::SAMPLE_LAYOUT;
use crate::regs::FbzMode;
use crate::trace::Record;
use crate::{Card, Event, Replay};

/// What happened to a pixel's word of memory since a frame last showed it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct History {
    /// The word before the first touch.
    pub before: u16,
    /// The first and last earlier frames that showed `before` from this word, with no other value
    /// between. `None` means that the history starts where the replay does.
    pub shown_in: Option<RangeInclusive<u64>>,
    /// How many touches came before the [`MAX_TOUCHES`](Self::MAX_TOUCHES) that are kept.
    pub dropped: u64,
    /// In order. Those that reach only the pixel's aux word count from the previous frame on.
    pub touches: Vec<Touch>,
    /// The word in the frame.
    pub after: u16,
    /// For a sample of 24 bits, the colours that stand in place of `before` and `after`.
    pub true_colors: Option<[[u8; 3]; 2]>,
}

impl History {
    /// Only the last so many touches are kept.
    pub const MAX_TOUCHES: usize = 10_000;
    /// The most pixels that [`histories`] takes.
    pub const MAX_PIXELS: usize = 4096;
    /// They share this many touches evenly.
    pub const MAX_SHARED_TOUCHES: usize = 1 << 19;

    /// Red, green and blue of [`after`](Self::after), widened as in a picture of the frame.
    pub fn rgb(&self) -> [u8; 3] {
        self.true_colors.map_or(Color::from_rgb565(self.after.into()).rgb(), |[_, after]| after)
    }

    /// Whether the touches lead to [`after`](Self::after). A sample can also be mended, or put back
    /// with a copy that the guest has read.
    pub fn is_explained(&self) -> bool {
        let mut touches = self.touches.iter().rev();
        match self.true_colors {
            Some([before, after]) => {
                touches.find_map(|it| it.stored_rgb).unwrap_or(before) == after
            }
            None => touches.find_map(|it| it.stored).unwrap_or(self.before) == self.after,
        }
    }
}

/// One command's visit to the pixel.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Touch {
    /// The command's place in the trace, or `None` if it waited in the opening state's FIFO.
    pub position: Option<u64>,
    /// The frame whose swap came next.
    pub frame: u64,
    /// Its number among that frame's [`Draws`](super::Draws).
    pub draw: usize,
    /// What kind of command it was.
    pub source: Source,
    /// A triangle's, in pixels from the picture's top left corner.
    pub corners: Option<[[f32; 2]; 3]>,
    /// What it sampled, from TMU 0 on.
    pub textures: Vec<Binding>,
    /// The render mode in words, if the pixel pipeline ran.
    pub mode: Option<String>,
    /// The registers that steered it, as the writes that would set them.
    pub state: Vec<Record>,
    /// The stages that it reached.
    pub stages: Vec<Stage>,
    /// What it left in the pixel's word, if it wrote that.
    pub stored: Option<u16>,
    /// The same for a sample of 24 bits.
    pub stored_rgb: Option<[u8; 3]>,
}

impl Touch {
    /// The name of the test that stopped it.
    pub fn rejected_by(&self) -> Option<&'static str> {
        let last = self.stages.last()?;
        last.values.contains(&("passed", Value::Flag(false))).then_some(last.name)
    }
}

/// A kind of drawing command.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Source {
    /// `fastfillCMD`.
    Fill,
    /// A write to the linear frame buffer.
    Lfb,
    /// A triangle, with x and y of its vertices in sixteenths of a pixel, before any flip.
    Triangle([[i16; 2]; 3]),
}

impl Source {
    pub(super) fn of(chip: &Chip, command: Command) -> Self {
        match command {
            Command::Triangle { .. } => Self::Triangle(chip.parameters.vertices),
            Command::FastFill => Self::Fill,
            _ => Self::Lfb,
        }
    }
}

/// A stage of the pixel pipeline.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Stage {
    /// Such as `depth test`.
    pub name: &'static str,
    /// Its inputs and results, by name.
    pub values: Vec<(&'static str, Value)>,
}

/// The history of `pixel`, counted from the top left, in frame `frame`.
///
/// `open` is called twice, for the same replay and its records: where the pixel lies in memory is
/// known only at its frame's swap.
pub fn history<R: Iterator<Item = Result<Record, E>>, E: From<OutOfRange>>(
    open: impl FnMut() -> Result<(Replay, R), E>,
    frame: u64,
    pixel: [i64; 2],
) -> Result<History, E> {
    Ok(histories(open, frame, &[pixel])?.remove(0))
}

/// The [`history`] of each of `pixels`, in about the time of one.
pub fn histories<R: Iterator<Item = Result<Record, E>>, E: From<OutOfRange>>(
    open: impl FnMut() -> Result<(Replay, R), E>,
    frame: u64,
    pixels: &[[i64; 2]],
) -> Result<Vec<History>, E> {
    follow(open, frame, pixels, false)
}

/// The same for `samples` of the enhanced picture, which the replay must draw.
pub fn sample_histories<R: Iterator<Item = Result<Record, E>>, E: From<OutOfRange>>(
    open: impl FnMut() -> Result<(Replay, R), E>,
    frame: u64,
    samples: &[[i64; 2]],
) -> Result<Vec<History>, E> {
    follow(open, frame, samples, true)
}

fn follow<R: Iterator<Item = Result<Record, E>>, E: From<OutOfRange>>(
    mut open: impl FnMut() -> Result<(Replay, R), E>,
    frame: u64,
    pixels: &[[i64; 2]],
    are_samples: bool,
) -> Result<Vec<History>, E> {
    if pixels.len() > History::MAX_PIXELS {
        return Err(OutOfRange::TooManyPixels.into());
    }
    let locations = locate(open()?, frame, pixels, are_samples)?;

    let (mut replay, mut records) = open()?;
    let first_frame = locations.iter().map(Location::first_frame).min().unwrap_or(frame);
    replay.run_to(first_frame, &mut records)?;
    let most_touches = History::MAX_TOUCHES.min(History::MAX_SHARED_TOUCHES / pixels.len().max(1));
    let watcher = Watcher::new(locations.iter().map(|at| at.color), most_touches, are_samples);
    replay.card().observe(Some(Box::new(watcher)));

    let mut befores = vec![None; pixels.len()];
    for current in replay.frames()..=frame {
        let card = replay.card();
        for (pixel, (at, before)) in locations.iter().zip(&mut befores).enumerate() {
            if at.first_frame() <= current && before.is_none() {
                *before = Some(at.value(card));
                card.observer::<Watcher>().watch(at.color, pixel);
            }
            if let Some(aux) = at.aux.filter(|_| current == frame) {
                card.observer::<Watcher>().watch(aux, pixel);
            }
        }
        card.observer::<Watcher>().begin_frame(current);
        while replay.frames() == current {
            replay.card().observer::<Watcher>().position = replay.next_position();
            replay
                .step(&mut records)?
                .ok_or(OutOfRange::Frame { wanted: frame, frames: current })?;
        }
    }

    let watched = std::mem::take(&mut replay.card().observer::<Watcher>().pixels);
    let histories = locations.into_iter().zip(befores).zip(watched);
    let histories = histories.map(|((at, before), watched)| {
        let ((before, old_color), (after, color)) =
            (before.unwrap_or_default(), at.value(replay.card()));
        let old_color = old_color.unwrap_or(Color::from_rgb565(before.into()));
        History {
            before,
            shown_in: at.shown_in,
            dropped: watched.dropped,
            touches: watched.touches.into(),
            after,
            true_colors: color.map(|color| [old_color.rgb(), color.rgb()]),
        }
    });
    Ok(histories.collect())
}

/// A pixel's words of memory, or a sample's.
struct Location {
    /// For a sample, its pixel's colour.
    pixel: Option<i32>,
    color: i32,
    aux: Option<i32>,
    shown_in: Option<RangeInclusive<u64>>,
}

impl Location {
    /// Its word, and its colour if that has 24 bits. While there are no samples, their pixel stands in.
    fn value(&self, card: &mut Card) -> (u16, Option<Color>) {
        match self.pixel.and_then(|_| card.sample(self.color)) {
            Some((_, Some(color))) => (color.reduce(FbzMode::empty(), 0, 0), Some(color)),
            Some(word) => word,
            None => (card.word(self.pixel.unwrap_or(self.color)), None),
        }
    }

    /// The first frame whose commands count.
    fn first_frame(&self) -> u64 {
        self.shown_in.as_ref().map_or(0, |frames| frames.end() + 1)
    }
}

fn locate<E: From<OutOfRange>>(
    (mut replay, mut records): (Replay, impl Iterator<Item = Result<Record, E>>),
    frame: u64,
    pixels: &[[i64; 2]],
    are_samples: bool,
) -> Result<Vec<Location>, E> {
    // For each pixel and each address that it has had, the word there and the frames that showed it.
    let mut shown = HashMap::<(usize, i32), (u16, RangeInclusive<u64>)>::new();
    while let Some(event) = replay.next_event(&mut records)? {
        let Event::Frame { number, .. } = event else { continue };
        let (card, mut locations) = (replay.card(), Vec::new());
        let display = card.display();
        let scale = if are_samples { display.scale } else { 1 };
        let (width, height) = (scale * display.width, scale * display.height);
        for (pixel, &wanted @ [x, y]) in pixels.iter().enumerate() {
            if !((0..width.into()).contains(&x) && (0..height.into()).contains(&y)) {
                if number == frame {
                    return Err(OutOfRange::Pixel { wanted, width, height }.into());
                }
                continue;
            }
            let (chip, x, row) = (card.chip(), x as i32, y as i32);
            let layout = if are_samples { SAMPLE_LAYOUT } else { chip.layout() };
            let address = |buffer| layout.word(Place { buffer, x, row });
            let color = chip.layout().word(Place {
                buffer: chip.front,
                x: x / scale as i32,
                row: row / scale as i32,
            });
            let earlier = shown.remove(&(pixel, color));
            if number == frame {
                // It is the pixel's word that has stayed the same.
                let frames = |(_, it): (u16, RangeInclusive<u64>)| {
                    if are_samples { *it.end()..=*it.end() } else { it }
                };
                locations.push(Location {
                    pixel: are_samples.then_some(color),
                    color: address(chip.front),
                    aux: chip.aux_buffer().map(address),
                    shown_in: earlier.map(frames),
                });
                continue;
            }
            let word = card.word(color);
            let same = earlier.filter(|&(old, _)| old == word);
            let first = same.map_or(number, |(_, frames)| *frames.start());
            shown.insert((pixel, color), (word, first..=number));
        }
        if number == frame {
            return Ok(locations);
        }
    }
    Err(OutOfRange::Frame { wanted: frame, frames: replay.frames() }.into())
}
