//! Takes triangles through their spans and the [`Tiler`] into the backlog, a group at a time.

pub mod backlog;
pub mod depth_test;
pub mod edges;
pub mod gradient;
pub mod list;
pub mod spans;
pub mod stipple;
pub mod tiler;

use std::ops::Range;

use super::Pipeline;
use super::shade::depth::wraps;
use crate::chip::Counters;
use crate::enhancement::Surface;
use crate::regs::FbzMode;
use crate::simd::{Simd, stage};
use depth_test::{ALWAYS, ANY_TEST, AT_LEAST, AT_MOST, EQUAL, GREATER, LESS, plain_test};
use spans::GROUP;
use tiler::{FROM_TAME_W, FROM_W, FROM_Z, NO_DEPTH, Outcome, Tiler};

impl<S: Simd> Pipeline<'_, S> {
    /// Draws the band's part of the batch's triangles with these indices. Their colour may wait
    /// until the band is [settled](super::Workspace::settle).
    #[inline(always)]
    pub fn triangles(&mut self, mut indices: impl Iterator<Item = u16>) {
        let (simd, draw) = (self.simd, self.draw);
        self.begin_run();
        loop {
            let (group, band, indices) = (&mut self.work.group, &*self.band, &mut indices);
            let taken = if let Surface::Sprite(_) = draw.program.surface {
                stage!(simd, group.find_spans::<_, true>(simd.tile(), draw, band, indices))
            } else {
                stage!(simd, group.find_spans::<_, false>(simd.tile(), draw, band, indices))
            };
            let (mut next, mut outcome) = (0, Outcome::default());
            while next < taken.triangles {
                next = self.tile(next..taken.triangles, &mut outcome);
                if draw.program.isolates || !self.work.backlog.has_room(self.band) {
                    self.end_run();
                    self.begin_run();
                }
            }
            let mut counts = Counters::default();
            counts.pixels_in += if draw.state.counts_spans { taken.spanned } else { 0 };
            self.count(counts);
            self.count_depth_test(taken.covered - outcome.stippled, outcome.passed);
            if taken.triangles < GROUP {
                return self.end_run();
            }
        }
    }

    /// Tiles `members` of the group, for as long as they can be one run. Gives the next.
    #[inline(always)]
    fn tile(&mut self, members: Range<usize>, outcome: &mut Outcome) -> usize {
        let (simd, mode) = (self.simd, self.draw.state.fbi.mode);
        let (from_w, first) =
            (mode.contains(FbzMode::DEPTH_FROM_W), self.work.group.index(members.start));
        let is_odd =
            mode.contains(FbzMode::STIPPLE) || from_w && wraps(self.draw.triangle(first).w);
        let test = if is_odd { ANY_TEST } else { plain_test(self.draw) };
        macro_rules! tile {
            ($depth:ident, $other_depth:ident: $($test:ident),*) => {
                match test {
                    $($test => stage!(simd, Tiler::<S, $depth, $test>::new(self).tile(members, outcome)),)*
                    _ => stage!(simd, Tiler::<S, $other_depth, ANY_TEST>::new(self).tile(members, outcome)),
                }
            };
        }
        if !self.draw.program.tests_or_writes_depth {
            tile!(NO_DEPTH, NO_DEPTH: ALWAYS)
        } else if from_w {
            tile!(FROM_TAME_W, FROM_W: LESS, EQUAL, AT_MOST, ALWAYS)
        } else {
            tile!(FROM_Z, FROM_Z: LESS, EQUAL, AT_MOST, GREATER, AT_LEAST, ALWAYS)
        }
    }
}
