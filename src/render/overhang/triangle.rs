//! Triangles that overhang.

use super::{Pieces, Slice};
use crate::chip::{Chip, FrameRam, Place};
use crate::enhancement::{Mark, Surface};
use crate::pipeline::{Band, DrawState, Setup, Target};
use crate::reference::coverage;
use crate::regs::FbzMode;
use crate::render::Renderer;
use crate::render::commands::setup;
use crate::render::placement::{Landing, overlap};
use crate::render::snapshot::Purpose;
use crate::simd::with_default_rounding;
use crate::statistics::{Detour, Drain, Work};

impl Renderer {
    /// Draws the triangle in the parameter registers, or says why it has done nothing.
    #[inline(never)]
    pub(in crate::render) fn overhanging_triangle(
        &mut self,
        chip: &Chip,
        buffer: u8,
        landing: &Landing,
    ) -> Result<(), Detour> {
        let pieces = self.pieces(chip, [Some(buffer), self.placement.aux], &landing.columns);
        let pieces = pieces.ok_or(self.placement.detour())?;
        let purpose = Purpose::Triangle { pixels: landing.area() };
        let own = Target::of(Surface::Pixels);
        let state_of = |this: &mut Self| {
            let index = this.state(chip, buffer, own, purpose);
            this.queue.open.state(index).clone()
        };

        let (mut lines, mut is_drained, mut has_detoured) =
            (landing.drawn_lines.clone(), false, false);
        while let Some(slice) = pieces.slice(chip, &mut lines) {
            if !slice.is_inside && !is_drained {
                self.finish(Drain::Detour);
                self.touch_samples(!0);
            }
            (is_drained, has_detoured) = (!slice.is_inside, has_detoured || !slice.is_inside);
            let state = state_of(self);
            if slice.is_inside {
                self.queue_slice(chip, landing, (&pieces, &slice), &state);
            } else {
                self.draw_slice(chip, landing, (&pieces, &slice), state);
            }
        }
        if has_detoured {
            self.statistics.detours.count(Detour::Overhang);
        } else {
            self.statistics.queued.count(Work::Triangles);
        }
        let index = self.queue.open.add_triangle(&setup(chip, landing.vertices, 0..0, 0), 0);
        self.queue.open.count_clipped(index, landing.lines.clone());
        Ok(())
    }

    fn queue_slice(
        &mut self,
        chip: &Chip,
        landing: &Landing,
        (pieces, slice): (&Pieces, &Slice),
        state: &DrawState,
    ) {
        for lap in pieces.laps() {
            let (columns, batch) = (pieces.columns(&landing.columns, lap), &mut self.queue.open);
            let state = state.shifted([-lap * pieces.pitch, lap], &columns);
            let area = columns.len() * slice.rows.len() / 2;
            let setup = slice.setup(chip, landing, &state);
            let (index, state) = (batch.add_triangle(&setup, area), batch.add_state(state));
            batch.draw_triangle(Surface::Pixels, state, index, self.memory.bands_of(&setup.rows));
        }
    }

    fn draw_slice(
        &mut self,
        chip: &Chip,
        landing: &Landing,
        (pieces, slice): (&Pieces, &Slice),
        state: DrawState,
    ) {
        let mut spans = [const { 0..0 }; Band::MAX_ROWS];
        with_default_rounding(|| {
            for (line, span) in coverage::scaled_spans(landing.vertices, 1, slice.lines.clone()) {
                spans[(chip.row(line, pieces.flips) - slice.rows.start) as usize] =
                    overlap(&span, &landing.columns);
            }
        });
        let mode = chip.fbi.mode;
        let colors = mode.contains(FbzMode::WRITE_COLOR).then_some(state.color_buffer);
        let written = [colors, self.placement.aux.filter(|_| mode.contains(FbzMode::WRITE_AUX))];
        let mut line = [0; 1024];
        self.spare_band.reshape(0..Band::MAX_ROWS as i32, pieces.pitch as usize);

        for lap in pieces.laps() {
            // Each row of the spare band that has pixels, with their columns and their own place.
            let rows = |buffer| {
                (0..)
                    .zip(&spans)
                    .map(move |(row, span)| {
                        let columns = pieces.columns(span, lap);
                        let x = columns.start + lap * pieces.pitch;
                        (row, columns, Place { buffer, x, row: slice.rows.start + row })
                    })
                    .filter(|(_, columns, _)| !columns.is_empty())
            };
            if rows(0).next().is_none() {
                continue;
            }
            for (row, columns, place) in
                [colors, self.placement.aux].into_iter().flatten().flat_map(rows)
            {
                let (line, word) = (&mut line[..columns.len()], chip.layout().word(place));
                // What is blended with a colour beyond the memory is lost there too.
                if Some(place.buffer) == colors && !self.memory.has_any(word, line.len()) {
                    continue;
                }
                self.memory.read(word, line);
                self.spare_band.write_row(place.buffer, columns.start as usize, row, line);
            }
            let marked = colors.filter(|_| lap == 0 && self.scale() > 1);
            if let Some(buffer) = marked {
                self.spare_band.keep_marks();
                self.spare_band.mark(
                    buffer,
                    0..pieces.pitch,
                    0..Band::MAX_ROWS as i32,
                    Mark::Stale,
                );
            }
            let shift = [-lap * pieces.pitch, -slice.rows.start];
            let mut state = state.shifted(shift, &pieces.columns(&landing.columns, lap));
            state.loses_color = !rows(state.color_buffer).any(|(_, columns, place)| {
                self.memory.has_any(chip.layout().word(place), columns.len())
            });
            self.queue.draw_now(&mut self.spare_band, &state, &slice.setup(chip, landing, &state));
            for (row, columns, place) in marked.into_iter().flat_map(rows) {
                for x in columns.filter(|&x| {
                    self.spare_band.has_mark(place.buffer, x as usize, row, Mark::Drawn)
                }) {
                    self.memory.mark_drawn(Place { x, ..place });
                }
            }
            self.spare_band.marks.clear();
            let counters = std::mem::take(&mut self.spare_band.counters);
            self.counters += counters;
            if counters.pixels_out.0 == 0 {
                continue;
            }
            for (row, columns, place) in written.into_iter().flatten().flat_map(rows) {
                let line = &mut line[..columns.len()];
                if self.memory.has_any(chip.layout().word(place), line.len()) {
                    self.spare_band.read_row(place.buffer, columns.start as usize, row, line);
                    self.memory.write(place, line);
                }
            }
        }
    }
}

impl Slice {
    /// This slice of the triangle in the registers, under a shifted state.
    fn setup<'a>(&self, chip: &'a Chip, landing: &Landing, state: &DrawState) -> Setup<'a> {
        let ([across, down], [x, y]) = (state.shift.map(i32::from), chip.parameters.origin());
        let rows = self.rows.start + down..self.rows.end + down;
        let flips = chip.fbi.mode.contains(FbzMode::FLIP_Y);
        let line_of_row_0 = if flips { self.lines.start + rows.end - 1 } else { -down };
        Setup { origin: [x + across, y], ..setup(chip, landing.vertices, rows, line_of_row_0) }
    }
}
