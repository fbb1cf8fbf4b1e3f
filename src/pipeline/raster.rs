//! Takes triangles through their spans and the [`Cutter`] into the backlog, a group at a time.

use std::ops::Range;

use super::Pipeline;
use super::cutter::{Cutter, FROM_W, FROM_Z, NO_DEPTH, Outcome};
use super::spans::GROUP;
use crate::chip::Counters;
use crate::regs::FbzMode;
use crate::simd::{Simd, stage};

impl<S: Simd> Pipeline<'_, S> {
    /// Draws the band's part of the batch's triangles with these indices. Their colour may wait
    /// until the band is [settled](super::Workspace::settle).
    #[inline(always)]
    pub fn triangles(&mut self, mut indices: impl Iterator<Item = u16>) {
        let (simd, draw) = (self.simd, self.draw);
        self.begin_run();
        loop {
            let (group, band, indices) = (&mut self.work.group, &*self.band, &mut indices);
            let taken = stage!(simd, group.find_spans(simd.tile(), draw, band, indices));
            let (mut next, mut outcome) = (0, Outcome::default());
            while next < taken.triangles {
                next = self.cut(next..taken.triangles, &mut outcome);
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

    /// Cuts `members` of the group, for as long as they can be one run. Gives the next.
    #[inline(always)]
    fn cut(&mut self, members: Range<usize>, outcome: &mut Outcome) -> usize {
        let (simd, mode) = (self.simd, self.draw.state.fbi.mode);
        macro_rules! cut {
            ($depth:ident) => {
                if mode.contains(FbzMode::STIPPLE) {
                    stage!(simd, Cutter::<S, $depth, true>::new(self).cut(members, outcome))
                } else {
                    stage!(simd, Cutter::<S, $depth, false>::new(self).cut(members, outcome))
                }
            };
        }
        if !self.draw.program.tests_or_writes_depth {
            cut!(NO_DEPTH)
        } else if mode.contains(FbzMode::DEPTH_FROM_W) {
            cut!(FROM_W)
        } else {
            cut!(FROM_Z)
        }
    }
}
