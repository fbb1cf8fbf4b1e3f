//! One frame, as it is after any of its draws or triangles.

use anyhow::Result;
use sst1::Replay;
use sst1::inspect::{DrawKind, Draws, Outline};

use super::reel::{Picture, Reel};
use crate::input::Trace;
use crate::workbench::draws::noun;

/// What a step takes. A draw of LFB writes is always taken whole.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Grain {
    Draw,
    Triangle,
}

pub struct Stepper {
    frame: u64,
    stops: Stops,
    /// As far as they have been drawn.
    draws: Draws,
    replay: Replay,
    trace: Trace,
    grain: Grain,
}

/// For each draw, how many commands are done after it, and whether a step can end inside it.
struct Stops(Vec<(u64, bool)>);

impl Stops {
    /// Where a step ends that starts after `done` commands, unless it would leave the frame.
    fn next(&self, done: u64, grain: Grain, forwards: bool) -> Option<u64> {
        let near = if forwards { done + 1 } else { done.checked_sub(1).filter(|&it| it > 0)? };
        let draw = self.0.partition_point(|&(end, _)| end < near);
        let &(end, is_divisible) = self.0.get(draw)?;
        if near == end || is_divisible && grain == Grain::Triangle {
            Some(near)
        } else if forwards {
            Some(end)
        } else {
            Some(self.0[draw.checked_sub(1)?].0)
        }
    }
}

impl Stepper {
    /// Before the first command of a frame that exists.
    pub fn new(reel: &mut Reel<'_>, frame: u64) -> Result<Self> {
        let ((mut replay, mut trace), mut whole) = (reel.start_of(frame)?, Draws::default());
        while replay.frames() == frame && whole.next_event(&mut replay, &mut trace)?.is_some() {}
        let stops = whole.list().iter().scan(0, |done, draw| {
            *done += draw.commands;
            Some((*done, draw.kind != DrawKind::Lfb))
        });
        let stops = Stops(stops.collect());
        let (replay, trace) = reel.start_of(frame)?;
        Ok(Self { frame, stops, draws: Draws::default(), replay, trace, grain: Grain::Draw })
    }

    pub fn draw_count(&self) -> usize {
        self.stops.0.len()
    }

    /// Says whether there was a step to take. The first step back is to the frame's last command.
    pub fn step(&mut self, reel: &mut Reel<'_>, grain: Grain, forwards: bool) -> Result<bool> {
        let stop = match self.draws.commands() {
            0 if !forwards => self.stops.0.last().map(|&(end, _)| end),
            done => self.stops.next(done, grain, forwards),
        };
        self.grain = grain;
        stop.map(|stop| self.go_to(reel, stop)).transpose().map(|moved| moved.is_some())
    }

    /// To the end of a draw that exists.
    pub fn go_to_draw(&mut self, reel: &mut Reel<'_>, draw: usize) -> Result<()> {
        self.go_to(reel, self.stops.0[draw].0)
    }

    fn go_to(&mut self, reel: &mut Reel<'_>, commands: u64) -> Result<()> {
        if commands < self.draws.commands() {
            ((self.replay, self.trace), self.draws) =
                (reel.start_of(self.frame)?, Draws::default());
        }
        while self.draws.commands() < commands
            && self.draws.next_event(&mut self.replay, &mut self.trace)?.is_some()
        {}
        Ok(())
    }

    /// The buffer that is being drawn into. No monitor shows it, so it has its stored colours.
    pub fn picture(&mut self, whole: &Picture) -> Picture {
        let stored = self.draws.target(&mut self.replay);
        let (aux, overdraw) = (self.replay.aux(), Some(self.draws.overdraw(&stored)));
        Picture { number: self.frame, delay: whole.delay, stored, monitor: None, aux, overdraw }
    }

    /// Those of what the last step has drawn.
    pub fn outlines(&self) -> impl Iterator<Item = Outline> {
        self.draws.outlines().rev().take(if self.grain == Grain::Draw { usize::MAX } else { 1 })
    }

    /// Where it stands, in words.
    pub fn place(&self) -> Option<String> {
        let (number, done) = self.draws.list().iter().enumerate().next_back()?;
        let start = self.draws.commands() - done.commands;
        let record =
            done.last_record.map_or("in the opening state".into(), |it| format!("record {it}"));
        Some(format!(
            "draw {number} of 0 to {}, {} {} of {}, {record}",
            self.draw_count() - 1,
            noun(done),
            done.commands,
            self.stops.0.get(number)?.0 - start
        ))
    }
}

#[cfg(test)]
mod tests {
    use std::iter::successors;

    use super::*;

    #[test]
    fn steps_visit_each_draw_or_triangle_and_take_lfb_writes_whole() {
        let stops = Stops(vec![(2, true), (3, true), (9, false), (12, true)]);
        for (grain, expected) in
            [(Grain::Draw, &[2, 3, 9, 12][..]), (Grain::Triangle, &[1, 2, 3, 9, 10, 11, 12])]
        {
            let walk = |from, forwards: bool| {
                successors(from, |&at| stops.next(at, grain, forwards)).collect::<Vec<_>>()
            };
            assert_eq!(walk(Some(0), true)[1..], *expected);
            assert!(walk(Some(12), false).iter().eq(expected.iter().rev()));
        }
        assert_eq!([true, false].map(|on| stops.next(11, Grain::Draw, on)), [Some(12), Some(9)]);
    }
}
