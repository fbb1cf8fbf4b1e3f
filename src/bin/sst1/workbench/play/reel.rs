//! A trace's frames in any order. Going back means replaying from a saved state.

use std::time::Duration;

use anyhow::Result;
use sst1::inspect::{self, Draws, History, OutOfRange};
use sst1::regs::SwapCommand;
use sst1::trace::Op;
use sst1::{Checkpoint, Event, Frame, Options, PixelFormat, Replay, Target};

use crate::input::{Source, Trace};

/// With more, every other one is dropped.
const MAX_CHECKPOINTS: usize = 16;
/// A buffer is shown again after at most this many frames.
const MOST_BUFFERS: u64 = 3;

pub struct Picture {
    pub number: u64,
    /// How long after the previous picture it is due.
    pub delay: Duration,
    pub stored: Frame,
    /// `None` for an unfinished frame.
    pub monitor: Option<Monitor>,
    pub aux: Option<Vec<u16>>,
    /// How often each pixel was covered, if that was counted.
    pub overdraw: Option<Vec<u16>>,
}

pub struct Monitor {
    /// After gamma and blanking, as `0x00RRGGBB`.
    pub pixels: Vec<u32>,
    /// Its pixels each way for each stored one.
    pub scale: u32,
    /// The scale that the card has chosen, if it does.
    pub chosen: Option<u32>,
}

pub struct Reel<'a> {
    source: &'a Source,
    options: Options,
    replay: Replay,
    trace: Trace,
    /// By rising frame.
    checkpoints: Vec<Checkpoint>,
    frames_between_checkpoints: u64,
    /// The start of the frame that was last stepped through.
    stepped: Option<Checkpoint>,
}

impl<'a> Reel<'a> {
    pub fn open(source: &'a Source, options: &Options) -> Result<Self> {
        let mut options = options.clone();
        options.fixed_speed = true;
        // Until there is a window.
        options.screen_size = [1; 2];
        let (replay, trace) = source.replay(None, &options)?;
        let checkpoints = Vec::new();
        Ok(Self {
            source,
            options,
            replay,
            trace,
            checkpoints,
            frames_between_checkpoints: 64,
            stepped: None,
        })
    }

    /// Takes the window's size, and gives the width of the pictures to come.
    pub fn set_screen_size(&mut self, [width, height]: [u32; 2]) -> u32 {
        self.options.screen_size = [width, height];
        self.replay.card().set_screen_size(width, height);
        self.replay.card().display().picture_width
    }

    /// Frame `number`, unless the trace ends before it.
    pub fn picture(
        &mut self,
        number: u64,
        counts_overdraw: bool,
    ) -> Result<Result<Picture, OutOfRange>> {
        if number < self.replay.frames() {
            (self.replay, self.trace) = self.replay_before(number)?;
        }
        let (mut ns, mut draws) = (0, counts_overdraw.then(Draws::default));
        let swap = loop {
            let mut records = self.trace.by_ref().inspect(|record| {
                if let Some(time) = record.as_ref().ok().filter(|record| record.op() == Op::Time) {
                    ns += u64::from(time.value());
                }
            });
            let event = match &mut draws {
                Some(draws) if self.replay.frames() == number => {
                    draws.next_event(&mut self.replay, &mut records)?
                }
                _ => self.replay.next_event(&mut records)?,
            };
            match event {
                Some(Event::Frame { number: reached, swap, .. }) => {
                    self.keep_checkpoint();
                    if reached == number {
                        break swap;
                    }
                    ns = 0;
                }
                Some(_) => {}
                None => {
                    self.trace.progress.finish_and_clear();
                    return Ok(Err(OutOfRange::Frame {
                        wanted: number,
                        frames: self.replay.frames(),
                    }));
                }
            }
        };
        self.trace.progress.finish_and_clear();

        let display = self.replay.card().display();
        let retraces = if swap.contains(SwapCommand::WAIT) { swap.interval() + 1 } else { 1 };
        let period = Duration::from_secs_f64(display.refresh.1 as f64 / display.refresh.0 as f64);
        let delay = Duration::from_nanos(ns).max(period * retraces);
        // The card judges the pace by its own time, which a trace may lack.
        self.replay.card().advance(delay.as_nanos() as u64 - ns);
        let (stored, monitor) = (self.replay.frame().clone(), Some(self.monitor()?));
        let (overdraw, aux) = (draws.map(|draws| draws.overdraw(&stored)), self.replay.aux());
        Ok(Ok(Picture { number, delay, stored, monitor, aux, overdraw }))
    }

    fn monitor(&mut self) -> Result<Monitor> {
        let display = self.replay.card().display();
        let (width, height) = (display.picture_width, display.picture_height);
        let mut pixels = vec![0_u32; (width * height) as usize];
        self.replay.card().scan_out(Target {
            format: PixelFormat::Xrgb8888,
            lines: 0..height,
            pixels: zerocopy::IntoBytes::as_mut_bytes(&mut pixels[..]),
            pitch: 4 * width as usize,
        })?;
        let chosen = self.options.has_auto_scale().then_some(display.scale);
        Ok(Monitor { pixels, scale: width.checked_div(display.width).unwrap_or(1), chosen })
    }

    /// A replay of its own, with the first command of frame `number` next.
    pub fn start_of(&mut self, number: u64) -> Result<(Replay, Trace)> {
        let kept = self.stepped.as_ref().filter(|checkpoint| checkpoint.frames() == number);
        let (mut replay, mut trace) = match kept {
            Some(checkpoint) => self.source.replay(Some(checkpoint), &self.options)?,
            None => self.replay_before(number)?,
        };
        if replay.frames() < number {
            replay.run_to(number, &mut trace)?;
            self.stepped = Some(replay.checkpoint());
        }
        trace.progress.finish_and_clear();
        Ok((replay, trace))
    }

    pub fn history(&self, frame: u64, pixel: [i64; 2]) -> Result<History> {
        let open = || self.replay_before(frame.saturating_sub(MOST_BUFFERS));
        inspect::history(open, frame, pixel)
    }

    /// A replay that has frame `number` still to come.
    fn replay_before(&self, number: u64) -> Result<(Replay, Trace)> {
        let checkpoint = self.checkpoints.iter().rfind(|checkpoint| checkpoint.frames() <= number);
        self.source.replay(checkpoint, &self.options)
    }

    fn keep_checkpoint(&mut self) {
        let latest = self.checkpoints.last().map_or(0, Checkpoint::frames);
        if self.replay.frames() < latest + self.frames_between_checkpoints {
            return;
        }
        self.checkpoints.push(self.replay.checkpoint());
        if self.checkpoints.len() > MAX_CHECKPOINTS {
            let spacing = 2 * self.frames_between_checkpoints;
            self.checkpoints.retain(|checkpoint| checkpoint.frames().is_multiple_of(spacing));
            self.frames_between_checkpoints = spacing;
        }
    }
}
