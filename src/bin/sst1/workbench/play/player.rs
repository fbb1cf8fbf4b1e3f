//! What the window shows, and when: the player's actions and its clock.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use sst1::Options;
use sst1::inspect::{OutOfRange, Outline};

use super::Settings;
use super::layer::Layer;
use super::reel::{Picture, Reel};
use super::stepper::{Grain, Stepper};
use super::view::View;
use crate::console::{print, tell};
use crate::input::Source;
use crate::output::{counted, write_png};
use crate::workbench::pixel;

const OUTLINE: u32 = 0xFF_40FF;

#[derive(Clone, Copy)]
pub enum Action {
    Pause,
    /// By so many frames.
    Move(i64),
    /// Within the frame.
    Step {
        grain: Grain,
        forwards: bool,
    },
    /// By this factor.
    Zoom(f64),
    Toggle(Layer),
    Screenshot,
    History,
}

pub struct Player<'a> {
    source: &'a Source,
    settings: &'a Settings,
    reel: Reel<'a>,
    picture: Picture,
    /// The picture that follows, once it has been drawn.
    next: Option<Picture>,
    /// While `picture` is an unfinished frame.
    stepper: Option<Stepper>,
    /// When `picture` was due, unless paused.
    playing_since: Option<Instant>,
    layer: Layer,
    view: View,
    is_drawn: bool,
}

impl<'a> Player<'a> {
    pub(super) fn new(
        source: &'a Source,
        options: &Options,
        settings: &'a Settings,
    ) -> Result<Self> {
        let mut reel = Reel::open(source, options)?;
        let frame = settings.paused_at.unwrap_or(0);
        let (mut picture, mut stepper) =
            (reel.picture(frame, false)?.context(source.name())?, None);
        if let Some(draw) = settings.draw {
            let stepper = stepper.insert(Stepper::new(&mut reel, frame)?);
            let draws = counted(stepper.draw_count() as u64, "draw");
            ensure!(
                draw < stepper.draw_count(),
                "{}: there is no draw {draw}: frame {frame} has {draws}, counted from 0",
                source.name()
            );
            stepper.go_to_draw(&mut reel, draw)?;
            picture = stepper.picture(&picture);
        }
        Ok(Self {
            source,
            settings,
            reel,
            picture,
            next: None,
            stepper,
            playing_since: settings.paused_at.is_none().then(Instant::now),
            layer: Layer::Monitor,
            view: View::new(),
            is_drawn: false,
        })
    }

    /// The size of the layer that is shown.
    fn layer_size(&self) -> [u32; 2] {
        self.frame_size().map(|side| side * self.layer.scale(&self.picture))
    }

    /// The size for a new window on a screen of this size, if that is known.
    pub fn window_size(&self, screen: Option<[u32; 2]>) -> [u32; 2] {
        let Some(screen) = screen.filter(|_| self.chosen_scale().is_some()) else {
            return self.layer_size();
        };
        let frame = self.frame_size();
        let [across, down] = [0, 1].map(|axis| screen[axis] / frame[axis].max(1));
        frame.map(|side| side * across.min(down).clamp(1, Options::MAX_SCALE))
    }

    /// Lets `scale=auto` follow the window.
    pub fn resize(&mut self, window: [u32; 2]) -> Result<()> {
        let (width, monitor) = (self.reel.set_screen_size(window), self.picture.monitor.as_ref());
        let is_stale = monitor.is_some_and(|it| it.scale * self.frame_size()[0] != width);
        if is_stale && self.chosen_scale().is_some() && self.playing_since.is_none() {
            (self.picture, self.is_drawn) = (self.fetch(self.picture.number)??, false);
        }
        Ok(())
    }

    fn chosen_scale(&self) -> Option<u32> {
        self.picture.monitor.as_ref()?.chosen
    }

    fn frame_size(&self) -> [u32; 2] {
        [self.picture.stored.width, self.picture.stored.height]
    }

    /// Whether the window is out of date.
    pub fn looks_different(&self) -> bool {
        !self.is_drawn
    }

    /// The pixels of a window of this size.
    pub fn draw(&mut self, window: [usize; 2]) -> Vec<u32> {
        (self.view.window, self.view.frame, self.is_drawn) = (window, self.frame_size(), true);
        let mut shown =
            self.view.draw(&self.layer.pixels(&self.picture), self.layer.scale(&self.picture));
        for corners in self.stepper.iter().flat_map(Stepper::outlines).map(Outline::corners) {
            for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
                self.view.line(&mut shown, [from, to], OUTLINE);
            }
        }
        shown
    }

    pub fn title(&self, pointer: Option<[f64; 2]>) -> String {
        let lacks_aux = self.layer == Layer::Depth && self.picture.aux.is_none();
        let pixel = pointer.and_then(|at| self.view.pixel_at(at));
        let overdraw = self.picture.overdraw.as_ref().filter(|_| self.layer == Layer::Overdraw);
        let covered = pixel.zip(overdraw).and_then(|([x, y], counts)| {
            counts.get((y * i64::from(self.picture.stored.width) + x) as usize)
        });
        let parts = [
            Some(format!("sst1: {}, frame {}", self.source.name(), self.picture.number)),
            self.stepper.as_ref().and_then(Stepper::place),
            self.playing_since.is_none().then(|| "paused".into()),
            (self.layer != Layer::Monitor).then(|| self.layer.name().into()),
            self.chosen_scale().map(|scale| format!("scale {scale}")),
            lacks_aux.then(|| "no aux buffer".into()),
            (self.view.zoom > 1.0).then(|| format!("zoom {}", self.view.zoom)),
            pixel.map(|[x, y]| format!("pixel {x} {y}")),
            covered.map(|&times| format!("covered {}", counted(times.into(), "time"))),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }

    /// Draws the next picture, or moves on to it if it is due, and says when to call again. It never
    /// does both, so that a click made meanwhile meets the picture that it was meant for.
    pub fn keep_time(&mut self) -> Result<Option<Instant>> {
        let Some(since) = self.playing_since else { return Ok(None) };
        let Some(next) = &self.next else {
            self.next = match self.fetch(self.picture.number + 1)? {
                Err(_) if self.settings.repeat => self.fetch(0)?.ok(),
                next => next.ok(),
            };
            self.playing_since = self.next.is_some().then_some(since);
            return Ok(self.playing_since);
        };
        // The time before frame 0 is the driver's start-up, and not a picture's.
        let delay = if next.number == 0 { self.picture.delay } else { next.delay };
        let (due, now) = (since + delay, Instant::now());
        if let Some(next) = self.next.take_if(|_| due <= now) {
            // Waking a little late must not add up, but time that a slow machine has lost is not made up.
            let since = if now - due < delay { due } else { now };
            (self.picture, self.playing_since, self.is_drawn) = (next, Some(since), false);
        }
        Ok(Some(due))
    }

    pub fn act(&mut self, action: Action, pointer: Option<[f64; 2]>) -> Result<()> {
        let number = self.picture.number;
        match action {
            Action::Pause if self.playing_since.is_some() => self.playing_since = None,
            Action::Pause => {
                self.go_to(number)?;
                self.playing_since = Some(Instant::now());
            }
            Action::Step { grain, forwards } => self.step(grain, forwards)?,
            Action::Move(frames) => self.go_to(number.saturating_add_signed(frames))?,
            Action::Zoom(factor) => self.view.zoom_by(factor, pointer),
            Action::Toggle(layer) => {
                self.layer = if self.layer == layer { Layer::Monitor } else { layer };
                if self.layer == Layer::Overdraw {
                    self.next = None;
                    if self.picture.overdraw.is_none() {
                        self.picture = self.fetch(number)??;
                    }
                }
            }
            Action::Screenshot => match self.screenshot() {
                Ok(path) => tell(format_args!("saved {}", path.display())),
                Err(error) => tell(format_args!("sst1: {error:#}")),
            },
            Action::History => {
                if let Some(pixel) = pointer.and_then(|at| self.view.pixel_at(at)) {
                    self.playing_since = None;
                    let history = self.reel.history(number, pixel)?;
                    print(pixel::report(number, ("Pixel", pixel), &history, self.settings.json))?;
                }
            }
        }
        self.is_drawn = false;
        Ok(())
    }

    fn fetch(&mut self, number: u64) -> Result<Result<Picture, OutOfRange>> {
        self.reel.picture(number, self.layer == Layer::Overdraw)
    }

    /// A step past the last command shows the whole frame again.
    fn step(&mut self, grain: Grain, forwards: bool) -> Result<()> {
        let (number, was_stepping) = (self.picture.number, self.stepper.is_some());
        self.playing_since = None;
        let stepper = match &mut self.stepper {
            Some(stepper) => stepper,
            none => none.insert(Stepper::new(&mut self.reel, number)?),
        };
        if stepper.step(&mut self.reel, grain, forwards)? {
            self.picture = stepper.picture(&self.picture);
        } else if forwards || !was_stepping {
            self.go_to(number)?;
        }
        Ok(())
    }

    /// Pauses at the whole of frame `number`, or of the last one.
    fn go_to(&mut self, number: u64) -> Result<()> {
        self.playing_since = None;
        if self.stepper.take().is_none() && number == self.picture.number {
            return Ok(());
        }
        if let Some(next) = self.next.take().filter(|next| next.number == number) {
            self.picture = next;
            return Ok(());
        }
        match self.fetch(number)? {
            Ok(picture) => self.picture = picture,
            Err(OutOfRange::Frame { frames: frames @ 1.., .. }) => self.go_to(frames - 1)?,
            Err(error) => return Err(error).context(self.source.name()),
        }
        Ok(())
    }

    /// Saves the layer at its own size, under a name that is free.
    fn screenshot(&self) -> Result<PathBuf> {
        let stem = format!("sst1-{:04}-{}", self.picture.number, self.layer.name());
        let mut names = (2..).map(|copy| PathBuf::from(format!("{stem}-{copy}.png")));
        let first = Some(PathBuf::from(format!("{stem}.png"))).filter(|path| !path.exists());
        let path = first.or_else(|| names.find(|path| !path.exists())).unwrap_or_default();
        let pixels = self.layer.pixels(&self.picture);
        let channels = pixels.iter().map(|pixel| pixel.to_be_bytes());
        let rgb: Vec<_> = channels.flat_map(|[_, r, g, b]| [r, g, b]).collect();
        write_png(&path, &[], self.layer_size(), &rgb)?;
        Ok(path)
    }
}
