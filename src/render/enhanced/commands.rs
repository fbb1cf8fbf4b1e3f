//! Triangles, pipelined LFB pixels and fills among the samples.
//!
//! Samples outside their buffer are dropped, so the bands draw even what overhangs.

use std::ops::Range;

use super::memory::SampleRam;
use crate::chip::{Chip, Color, LfbPixel};
use crate::enhancement::{Enhancement, Shape, Surface};
use crate::pipeline::{Fill, Setup, Target, first_pixel};
use crate::reference::SamplePainter;
use crate::render::Renderer;
use crate::render::commands::{fill_tiles, setup};
use crate::render::memory::MAX_ROWS;
use crate::render::placement::{Placement, bounds, overlap};
use crate::simd::{Lanes, with_default_rounding};
use crate::statistics::{Detour, Drain};

impl Renderer {
    /// Draws the triangle in the parameter registers, once the renderer is prepared for it.
    #[inline(never)]
    pub(in crate::render) fn sample_triangle(
        &mut self,
        chip: &Chip,
        buffer: u8,
        enhancement: Enhancement,
    ) {
        let shape = Shape::of(chip, enhancement, &mut self.enhanced.corners);
        if self.only_reference {
            return self.paint_samples(chip, enhancement, Detour::Backend, |it| {
                it.triangle(buffer, &shape)
            });
        }
        shape.for_each_triangle(chip, |vertices| {
            self.bin_shape(chip, buffer, Shape { vertices, ..shape })
        });
    }

    fn bin_shape(&mut self, chip: &Chip, buffer: u8, Shape { surface, vertices, limits }: Shape) {
        let (placement, scale) = (&self.placement, surface.scale());
        let [width, rows_with_aux] = placement.in_bands;
        let (vertices, [left, right]) = bounds(vertices);
        let [top, bottom, left, right] =
            [vertices[0][1], vertices[2][1], left, right].map(|at| scale * i32::from(at));
        let columns = first_pixel(left - 1)..first_pixel(right + 1);
        let columns = overlap(&columns, &times(scale, &overlap(&placement.columns, &(0..width))));
        let lines =
            overlap(&(first_pixel(top)..first_pixel(bottom)), &times(scale, &placement.lines));
        if columns.is_empty() || lines.is_empty() {
            return;
        }

        let (mut setup, refined): (Setup<'_>, _);
        setup = self::setup(chip, vertices, 0..0, 0);
        if let Surface::Samples(enhancement) = surface {
            setup.limits = Some(limits);
            refined = enhancement.gradients(setup.parameters, setup.tmus);
            (setup.parameters, setup.origin) = (&refined, setup.origin.map(|at| scale * at));
        }
        let height = self.enhanced.rows[usize::from(buffer)];
        for (mut rows, line_of_row_0) in Landings::new(placement, lines, scale, height) {
            while !rows.is_empty() {
                let drops_aux = rows.start >= scale * rows_with_aux;
                let end = if drops_aux { rows.end } else { rows.end.min(scale * rows_with_aux) };
                (setup.rows, setup.line_of_row_0, rows.start) =
                    (rows.start..end, line_of_row_0, end);
                if drops_aux && !std::mem::replace(&mut self.enhanced.is_padded, true) {
                    self.finish(Drain::Layout);
                    self.memory.pad_aux_samples();
                }
                let pixels = columns.len() * setup.rows.len() / 2;
                self.bin_triangle(chip, buffer, Target { surface, drops_aux }, &setup, pixels);
            }
        }
        self.touch_samples(1 << buffer);
        self.submit_if_full();
    }

    /// For a pixel that the bands cannot take.
    pub(in crate::render) fn paint_lfb_samples(
        &mut self,
        chip: &Chip,
        buffer: u8,
        pixel: LfbPixel,
    ) {
        if let Some(enhancement) = self.sampling() {
            let cause = self.placement.detour();
            self.paint_samples(chip, enhancement, cause, |painter| {
                painter.lfb_pixel(buffer, pixel)
            });
        }
    }

    pub(in crate::render) fn fill_samples(&mut self, chip: &Chip, enhancement: Enhancement) {
        self.mark_fill(chip);
        if self.only_reference {
            return self.paint_samples(chip, enhancement, Detour::Backend, |it| it.fast_fill());
        }
        let (fbi, scale) = (&chip.fbi, enhancement.scale);
        let placement = Placement::new(chip, &self.memory.grid, 0);
        let columns =
            times(scale, &overlap(&fbi.clip_columns.range(), &(0..chip.layout().pitch as i32)));
        let lines = times(scale, &fbi.clip_rows.range());
        let Color { r, g, b, .. } = fbi.color1.into();
        let [red_green, blue] = [u16::from_be_bytes([r, g]), b.into()].map(|it| Lanes([it; 16]));
        for (buffer, tile, is_color) in fill_tiles(chip).into_iter().flatten() {
            let blue = (is_color && enhancement.true_color).then_some(blue);
            let tile = if blue.is_some() { red_green } else { tile };
            let height = self.enhanced.rows[usize::from(buffer)];
            for (rows, _) in Landings::new(&placement, lines.clone(), scale, height) {
                if !(rows.is_empty() || columns.is_empty()) {
                    let fill =
                        Fill { buffer, columns: columns.clone(), rows, tile, blue, is_color };
                    self.queue_fill(Surface::Samples(enhancement), fill);
                    self.touch_samples(1 << buffer);
                }
            }
        }
    }

    /// Has the reference renderer carry out a command among the samples.
    #[inline(never)]
    fn paint_samples(
        &mut self,
        chip: &Chip,
        enhancement: Enhancement,
        cause: Detour,
        command: impl FnOnce(&mut SamplePainter<'_, SampleRam<'_>>),
    ) {
        self.statistics.detours.count(if self.only_reference { Detour::Backend } else { cause });
        self.finish(Drain::Detour);
        self.touch_samples(!0);
        let (rows, scale) = (self.enhanced.rows, enhancement.scale);
        let ram = &mut SampleRam { memory: &mut self.memory, scale };
        with_default_rounding(|| SamplePainter::run(chip, (ram, ()), (enhancement, rows), command));
    }
}

fn times(scale: i32, range: &Range<i32>) -> Range<i32> {
    scale * range.start..scale * range.end
}

/// The rows of samples on which some lines land, each time with the line that would land on row 0.
/// Flipped lines may wrap round, and land more than once.
pub(super) struct Landings {
    lines: Range<i32>,
    buffer: Range<i32>,
    /// None if they are not flipped.
    period: Option<i32>,
    line_of_row_0: Option<i32>,
}

impl Landings {
    /// In a buffer of `height` of the card's rows.
    #[inline(always)]
    pub fn new(placement: &Placement, lines: Range<i32>, scale: i32, height: i32) -> Self {
        let period = scale * MAX_ROWS;
        let first = |flip_row: i32| {
            lines.start + (scale * (flip_row + 1) - 1 - lines.start).rem_euclid(period)
        };
        let line_of_row_0 = Some(placement.flip.map_or(0, first));
        Self {
            lines,
            buffer: 0..scale * height,
            period: placement.flip.map(|_| period),
            line_of_row_0,
        }
    }
}

impl Iterator for Landings {
    type Item = (Range<i32>, i32);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let (line, lines) = (self.line_of_row_0.take()?, &self.lines);
        let Some(period) = self.period else { return Some((overlap(lines, &self.buffer), 0)) };
        let rows = line + 1 - lines.end..line + 1 - lines.start;
        self.line_of_row_0 = (rows.start + period < self.buffer.end).then_some(line + period);
        Some((overlap(&rows, &self.buffer), line))
    }
}
