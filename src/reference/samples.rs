//! The enhanced picture, a sample at a time. The pipeline is the chip's own.

use std::ops::Range;

use super::iterators::Inputs;
use super::probe::{Probe, note};
use super::texture::TextureUnits;
use super::{Painter, coverage};
use crate::chip::{Chip, Color, Counters, FrameLayout, FrameRam, LfbPixel, Place};
use crate::enhancement::{Enhancement, Shape, Surface};
use crate::regs::FbzMode;

/// The addresses that a [`SamplePainter`] gives its memory, with room for every sample.
pub(crate) const SAMPLE_LAYOUT: FrameLayout = FrameLayout { pitch: 1 << 12, buffer_words: 1 << 24 };

/// Carries out drawing commands among the samples. It changes no register and no counter.
pub(crate) struct SamplePainter<'a, R, P = ()> {
    painter: Painter<'a, R, P>,
    enhancement: Enhancement,
    /// How many of the card's rows have samples, in each buffer.
    rows: [i32; 3],
}

impl<R: FrameRam, P: Probe> SamplePainter<'_, R, P> {
    pub fn run(
        chip: &Chip,
        (ram, probe): (&mut R, P),
        (enhancement, rows): (Enhancement, [i32; 3]),
        command: impl FnOnce(&mut SamplePainter<'_, R, P>),
    ) {
        let mut counters = Counters::default();
        let painter =
            Painter { layout: SAMPLE_LAYOUT, ..Painter::probed(chip, ram, &mut counters, probe) };
        command(&mut SamplePainter { painter, enhancement, rows });
    }

    /// Gives each sample of the card's pixel at `place` its word, or in true colour its `color`.
    pub fn spread(&mut self, place: Place, word: u16, color: Option<Color>) {
        let (scale, pitch) = (self.enhancement.scale, self.painter.chip.layout().pitch as i32);
        if !(0..pitch).contains(&place.x)
            || !(0..self.rows[usize::from(place.buffer)]).contains(&place.row)
        {
            return;
        }
        for part in 0..scale * scale {
            let place = Place {
                x: scale * place.x + part % scale,
                row: scale * place.row + part / scale,
                ..place
            };
            self.painter.begin(Some(place), None);
            match color.filter(|_| self.enhancement.true_color) {
                Some(color) => self.painter.store_color(place, color),
                None => {
                    note!(self.painter.probe, "store word", word);
                    self.painter.store(place, word);
                }
            }
        }
    }

    /// Draws the triangle in the parameter registers into colour buffer `buffer`.
    pub fn triangle(&mut self, buffer: u8, shape: &Shape) {
        if let Surface::Coarse(_) = shape.surface {
            return self.coarse_triangle(buffer);
        }
        let (chip, scale) = (self.painter.chip, self.enhancement.scale);
        // Shading goes by the sample, or for a sprite by the pixel.
        let rate = shape.surface.scale();
        let shaded = Enhancement { scale: rate, ..self.enhancement };
        let parameters = shaded.gradients(&chip.parameters, chip.tmus.len());
        let units =
            chip.textured().then(|| TextureUnits::scaled(chip, &parameters, rate, shape.limits));
        let [origin_x, origin_y] = chip.parameters.origin().map(|pixel| rate * pixel);
        shape.for_each_triangle(chip, |vertices| {
            for (line, span) in coverage::scaled_spans(vertices, scale, i32::MIN..i32::MAX) {
                let Some(row) = self.wanted_row(buffer, line) else { continue };
                let every_column = 0..chip.layout().pitch as i32;
                let columns = coverage::clip(&chip.fbi, line.div_euclid(scale), every_column);
                for column in
                    span.start.max(scale * columns.start)..span.end.min(scale * columns.end)
                {
                    let [x, y] = [column, line].map(|at| at.div_euclid(scale / rate));
                    let (dx, dy) = (x - origin_x, y - origin_y);
                    let mut inputs = Inputs::of_triangle(chip, &parameters, dx, dy);
                    if shape.surface.saturates() {
                        inputs.saturate_color(&parameters, dx, dy);
                    }
                    let pixel = [column, line].map(|at| at.div_euclid(scale));
                    self.painter.pixel(Place { buffer, x: column, row }, pixel, &inputs, |probe| {
                        units.as_ref().map_or(Color::default(), |it| it.sample(x, y, dx, dy, probe))
                    });
                }
            }
        });
    }

    fn coarse_triangle(&mut self, buffer: u8) {
        let (chip, parameters) = (self.painter.chip, &self.painter.chip.parameters);
        let units = chip.textured().then(|| TextureUnits::new(chip, parameters));
        let [origin_x, origin_y] = parameters.origin();
        for (y, span) in coverage::spans(parameters.vertices) {
            let span = coverage::clip(&chip.fbi, y, span);
            let drawn = self.with_samples(buffer, y, span.clone());
            self.painter.pass_unseen(span.start..drawn.start);
            for x in drawn.clone() {
                let (dx, dy) = (x - origin_x, y - origin_y);
                let inputs = Inputs::of_triangle(chip, parameters, dx, dy);
                self.coarse_pixel(buffer, [x, y], &inputs, |probe| {
                    units.as_ref().map_or(Color::default(), |it| it.sample(x, y, dx, dy, probe))
                });
            }
            self.painter.pass_unseen(drawn.end..span.end);
        }
    }

    /// Runs a pixel from the linear frame buffer through the pipeline.
    pub fn lfb_pixel(&mut self, buffer: u8, pixel: LfbPixel) {
        let (chip, LfbPixel { x, y, .. }) = (self.painter.chip, pixel);
        if !self.with_samples(buffer, y, coverage::clip(&chip.fbi, y, x..x + 1)).is_empty() {
            self.coarse_pixel(buffer, [x, y], &Inputs::of_lfb(chip, pixel), |_| Color::default());
        }
    }

    /// Fills the clip rectangle with `color1` and `zaColor`.
    pub fn fast_fill(&mut self) {
        let (chip, scale) = (self.painter.chip, self.enhancement.scale);
        let (columns, lines) = (chip.fbi.clip_columns.range(), chip.fbi.clip_rows.range());
        let [color_buffer, aux_buffer] = chip.fill_targets();
        for y in scale * lines.start..scale * lines.end {
            if (0..3).all(|buffer| self.wanted_row(buffer, y).is_none()) {
                continue;
            }
            for x in scale * columns.start..scale * columns.end.min(chip.layout().pitch as i32) {
                let place = |buffer| Some(Place { buffer, x, row: self.row(buffer, y)? });
                let (color, aux) = (color_buffer.and_then(place), aux_buffer.and_then(place));
                self.painter.put(
                    color.map(|place| (place, chip.fbi.color1.into())),
                    aux.map(|place| (place, chip.fbi.aux_fill())),
                );
            }
        }
    }

    /// Draws each sample of the card's pixel in column `x` of line `y` with the same inputs.
    fn coarse_pixel(
        &mut self,
        buffer: u8,
        [x, y]: [i32; 2],
        inputs: &Inputs,
        texture: impl Fn(&mut P) -> Color,
    ) {
        let (scale, stipple) = (self.enhancement.scale, self.painter.stipple);
        for line in scale * y..scale * (y + 1) {
            let Some(row) = self.row(buffer, line) else { continue };
            for column in scale * x..scale * (x + 1) {
                self.painter.stipple = stipple;
                self.painter.pixel(Place { buffer, x: column, row }, [x, y], inputs, &texture);
            }
        }
    }

    /// The part of `span`, on the card's line `y`, whose pixels have samples.
    fn with_samples(&self, buffer: u8, y: i32, span: Range<i32>) -> Range<i32> {
        let columns = span.start.max(0)..span.end.min(self.painter.chip.layout().pitch as i32);
        let has_row = self.row(buffer, self.enhancement.scale * y).is_some();
        if has_row && !columns.is_empty() { columns } else { span.start..span.start }
    }

    fn wanted_row(&self, buffer: u8, y: i32) -> Option<i32> {
        self.row(buffer, y).filter(|&row| !self.painter.probe.skips(row))
    }

    /// The row of samples on which their line `y` lands, if the buffer has it.
    fn row(&self, buffer: u8, y: i32) -> Option<i32> {
        let (chip, scale) = (self.painter.chip, self.enhancement.scale);
        let (flips, part) = (chip.fbi.mode.contains(FbzMode::FLIP_Y), y.rem_euclid(scale));
        let row = chip.row(y.div_euclid(scale), flips);
        let exists = (0..self.rows[usize::from(buffer)]).contains(&row);
        exists.then_some(scale * row + if flips { scale - 1 - part } else { part })
    }
}
