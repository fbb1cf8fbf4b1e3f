//! Carries out a band's tasks.

use std::sync::PoisonError;

use super::{Batch, Part, Task};
use crate::chip::Place;
use crate::enhancement::Mark;
use crate::pipeline::{Band, Pipeline, Triangle, Workspace, count_clipped_lines};
use crate::simd::{Simd, prefetch};

/// How many triangles early a band asks for their data.
const LOOK_AHEAD: usize = 16;

impl Batch {
    /// Carries out the commands for band number `number`.
    pub fn draw<S: Simd>(
        &self,
        simd: S,
        work: &mut Workspace,
        band: &mut Band,
        (number, part): (usize, Part),
    ) {
        let [pixels, samples] = &self.bins[number];
        if !pixels.is_empty() && part != Part::Samples {
            self.draw_bin(simd, work, band, (number, false));
        }
        if !samples.is_empty() && part != Part::Pixels && band.samples.is_some() {
            self.draw_bin(simd, work, band, (number, true));
        }
    }

    fn draw_bin<S: Simd>(
        &self,
        simd: S,
        work: &mut Workspace,
        own: &mut Band,
        (number, samples): (usize, bool),
    ) {
        let same_state = |a: &Task, b: &Task| matches!((a, b), (Task::Triangle { state, .. }, Task::Triangle { state: next, .. }) if state == next);
        let (tasks, tables) = (self.bins[number][usize::from(samples)].as_slice(), &self.tables());
        let mut ahead = tasks.iter();
        ahead.by_ref().take(LOOK_AHEAD).for_each(|task| self.prefetch(task));
        for run in tasks.chunk_by(same_state) {
            if !matches!(
                run[0],
                Task::Triangle { .. } | Task::CountClipped { .. } | Task::Fill { .. }
            ) {
                work.settle(simd, own.or_samples(samples), tables);
            }
            match run[0] {
                Task::Triangle { state, .. } => {
                    let draw = &tables.draw(state);
                    // Its tiles are of another band than those that wait.
                    if draw.program.surface.shades_coarsely() {
                        work.settle(simd, own.or_samples(true), tables);
                    }
                    let triangles = run.iter().map(
                        #[inline(always)]
                        |task| {
                            if let Some(task) = ahead.next() {
                                self.prefetch(task);
                            }
                            if let Task::Triangle { triangle, .. } = *task { triangle } else { 0 }
                        },
                    );
                    Pipeline { simd, work, band: own.tiled_for(draw.program.surface), draw }
                        .triangles(triangles);
                }
                Task::CountClipped { triangle, lines: [start, end] } => {
                    let triangle = &self.triangles[usize::from(triangle)];
                    count_clipped_lines(simd, own, triangle, start.into()..end.into());
                }
                Task::Fill { fill } => {
                    work.fill(simd, own.or_samples(samples), tables, &self.fills[usize::from(fill)])
                }
                Task::Store { buffer, x, row, first, count } => {
                    let words = &self.words[first.into()..][..count.into()];
                    own.write_row(buffer, x.into(), row.into(), words);
                    let (x, row) = (i32::from(x), i32::from(row));
                    own.mark(buffer, x..x + i32::from(count), row..row + 1, Mark::Drawn);
                }
                Task::StoreByte { buffer, x, row, byte } => {
                    let [word] = own.words(buffer, x.into(), row.into());
                    *word = byte.in_word(*word);
                }
                Task::Pixels { state, first, count } => {
                    Pipeline { simd, work, band: own, draw: &tables.draw(state) }
                        .pixels(&self.pixels[first.into()..][..count.into()]);
                }
                Task::Spread { buffer, x, row, first, count } => own.samples().spread(
                    Place { buffer, x: x.into(), row: row.into() },
                    &self.values[first.into()..][..count.into()],
                ),
                Task::Mark { buffer, mark, columns, rows } => {
                    let scale = if samples { own.samples().scale } else { 1 };
                    let [columns, rows] = [columns, rows]
                        .map(|[start, end]| scale * i32::from(start)..scale * i32::from(end));
                    own.or_samples(samples).mark(buffer, columns, rows, mark);
                }
                Task::ShowEdges { buffer } => self.mending.show_edges(own, number, buffer),
                Task::Mend { buffer, rows: [start, end] } => {
                    self.mending.mend(own, number, buffer, start.into()..end.into())
                }
                Task::Present => self.make_picture(simd, own, number),
            }
        }
        work.settle(simd, own.or_samples(samples), tables);
    }

    #[inline(always)]
    fn prefetch(&self, task: &Task) {
        if let Task::Triangle { state, triangle } = *task {
            Triangle::for_each_line(
                self.triangles.as_ptr().wrapping_add(triangle.into()),
                prefetch,
            );
            let state = self.states.as_ptr().wrapping_add(state.into()).cast::<u8>();
            (0..2).for_each(|line| prefetch(state.wrapping_add(64 * line)));
        }
    }

    #[inline(never)]
    fn make_picture<S: Simd>(&self, simd: S, own: &mut Band, number: usize) {
        let Some((presentation, pictures)) = &self.presenting else { return };
        let mut picture = pictures[number].lock().unwrap_or_else(PoisonError::into_inner);
        let (groups, length) = (presentation.groups_in(own), presentation.group_length());
        if picture.len() != groups.len() * length {
            *picture = vec![0; groups.len() * length];
        }
        for (group, out) in groups.zip(picture.chunks_mut(length)) {
            presentation.make(simd, own.or_samples(true), group, out);
        }
    }
}
