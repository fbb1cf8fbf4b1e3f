//! The reference renderer: the chip a pixel at a time, written to be read.
//!
//! It is the model that the vector renderer must equal, and it draws the odd cases that the vector
//! renderer leaves alone.

mod blend;
mod combine;
pub(crate) mod coverage;
mod fog;
pub(crate) mod iterators;
mod pixel;
pub(crate) mod probe;
mod samples;
pub(crate) mod texture;

use std::ops::Range;

use crate::chip::color::dither_threshold;
use crate::chip::{Chip, Color, Counters, FrameLayout, FrameRam, LfbByte, LfbPixel, Place};
use crate::regs::{AlphaMode, FbzMode};
pub(crate) use blend::blend;
pub(crate) use fog::density as fog_density;
use iterators::Inputs;
pub(crate) use pixel::combine_and_test;
use probe::{Probe, note};
pub(crate) use samples::{SAMPLE_LAYOUT, SamplePainter};
use texture::TextureUnits;

/// Carries out drawing commands on `ram`.
pub(crate) struct Painter<'a, R: ?Sized, P = ()> {
    chip: &'a Chip,
    ram: &'a mut R,
    layout: FrameLayout,
    counters: &'a mut Counters,
    /// The stipple register, which drawing may rotate.
    stipple: u32,
    probe: P,
}

impl<R: FrameRam + ?Sized> Painter<'_, R> {
    /// Runs `command` on a painter, and stores the stipple that it leaves.
    pub fn run(
        chip: &mut Chip,
        ram: &mut R,
        counters: &mut Counters,
        command: impl FnOnce(&mut Painter<'_, R>),
    ) {
        let mut painter = Painter::probed(chip, ram, counters, ());
        command(&mut painter);
        let stipple = painter.stipple;
        chip.changed |= stipple != chip.fbi.stipple;
        chip.fbi.stipple = stipple;
    }
}

impl<'a, R: FrameRam + ?Sized, P: Probe> Painter<'a, R, P> {
    /// A painter that reports to `probe`, and leaves the chip as it is.
    pub fn probed(chip: &'a Chip, ram: &'a mut R, counters: &'a mut Counters, probe: P) -> Self {
        Self { chip, ram, layout: chip.layout(), counters, stipple: chip.fbi.stipple, probe }
    }

    /// Draws the triangle in the parameter registers into colour buffer `buffer`.
    pub fn triangle(&mut self, buffer: u8) {
        let chip = self.chip;
        let units = chip.textured().then(|| TextureUnits::new(chip, &chip.parameters));
        let [origin_x, origin_y] = chip.parameters.origin();
        for (y, span) in coverage::spans(chip.parameters.vertices) {
            self.counters.pixels_in += span.len() as u32;
            let row = chip.row(y, chip.fbi.mode.contains(FbzMode::FLIP_Y));
            let span = coverage::clip(&chip.fbi, y, span);
            let drawn = self.worth_drawing(buffer, row, span.clone());
            self.pass_unseen(span.start..drawn.start);
            for x in drawn.clone() {
                let (dx, dy) = (x - origin_x, y - origin_y);
                let texture = |probe: &mut P| {
                    units
                        .as_ref()
                        .map_or(Color::default(), |units| units.sample(x, y, dx, dy, probe))
                };
                self.pixel(
                    Place { buffer, x, row },
                    [x, y],
                    &Inputs::of_triangle(chip, &chip.parameters, dx, dy),
                    texture,
                );
            }
            self.pass_unseen(drawn.end..span.end);
        }
    }

    /// Runs a pixel from the linear frame buffer through the pipeline.
    pub fn lfb_pixel(&mut self, buffer: u8, pixel: LfbPixel) {
        let LfbPixel { x, y, .. } = pixel;
        let row = self.chip.row(y, self.chip.fbi.mode.contains(FbzMode::FLIP_Y));
        if !coverage::clip(&self.chip.fbi, y, x..x + 1).is_empty() {
            self.pixel(Place { buffer, x, row }, [x, y], &Inputs::of_lfb(self.chip, pixel), |_| {
                Color::default()
            });
        }
    }

    /// Fills the clip rectangle with `color1` and `zaColor`.
    pub fn fast_fill(&mut self) {
        let (chip, fbi) = (self.chip, &self.chip.fbi);
        let [color_buffer, aux_buffer] = chip.fill_targets();
        let columns = fbi.clip_columns.range();
        for y in fbi.clip_rows.range() {
            let row = chip.row(y, fbi.mode.contains(FbzMode::FLIP_Y));
            self.counters.pixels_out += columns.len() as u32;
            for x in self.in_ram([color_buffer, aux_buffer], row, columns.clone()) {
                let [color, aux] = [color_buffer, aux_buffer]
                    .map(|buffer| buffer.map(|buffer| Place { buffer, x, row }));
                self.put(
                    color.map(|place| (place, fbi.color1.into())),
                    aux.map(|place| (place, fbi.aux_fill())),
                );
            }
        }
    }

    /// Stores a colour and an aux word, past the pipeline.
    #[inline]
    pub fn put(&mut self, color: Option<(Place, Color)>, aux: Option<(Place, u16)>) {
        self.begin(color.map(|(place, _)| place), aux.map(|(place, _)| place));
        if let Some((place, color)) = color {
            self.store_color(place, color);
        }
        if let Some((place, word)) = aux {
            self.store_aux(place, word);
        }
    }

    /// Replaces one byte of a colour word.
    pub fn put_byte(&mut self, place: Place, byte: LfbByte) {
        self.begin(Some(place), None);
        let word = byte.in_word(self.load(place));
        note!(self.probe, "store byte", high = byte.is_high, byte = byte.value, word);
        self.store(place, word);
    }

    /// The part of `span` that must be drawn pixel by pixel. Outside the memory a pixel shows only
    /// in the counters, and unless a test can reject it, that needs no drawing.
    fn worth_drawing(&self, buffer: u8, row: i32, span: Range<i32>) -> Range<i32> {
        let fbi = &self.chip.fbi;
        let tests =
            FbzMode::STIPPLE | FbzMode::DEPTH_TEST | FbzMode::CHROMA_KEY | FbzMode::ALPHA_MASK;
        if fbi.mode.intersects(tests) || fbi.alpha_mode.contains(AlphaMode::TEST) {
            span
        } else {
            self.in_ram([Some(buffer), self.chip.aux_buffer()], row, span)
        }
    }

    /// Accounts for pixels that pass every test and land outside the memory.
    fn pass_unseen(&mut self, span: Range<i32>) {
        self.counters.pixels_out += span.len() as u32;
        if !self.chip.fbi.mode.contains(FbzMode::STIPPLE_PATTERN) {
            self.stipple = self.stipple.rotate_left(span.len() as u32);
        }
    }

    /// The least part of `span` with every pixel that one of `buffers` has in memory.
    fn in_ram(&self, buffers: [Option<u8>; 2], row: i32, span: Range<i32>) -> Range<i32> {
        let parts = buffers.into_iter().flatten().map(|buffer| {
            let first_x = -self.layout.word(Place { buffer, x: 0, row });
            span.start.max(first_x)..span.end.min(first_x + self.ram.words() as i32)
        });
        let hull = parts
            .filter(|part| !part.is_empty())
            .reduce(|a, b| a.start.min(b.start)..a.end.max(b.end));
        hull.unwrap_or(span.start..span.start)
    }

    fn load(&self, place: Place) -> u16 {
        self.ram.load(self.layout.word(place))
    }

    #[inline]
    fn begin(&mut self, color: Option<Place>, aux: Option<Place>) {
        let word = |place| self.layout.word(place);
        self.probe.begin(color.map(word), aux.map(word));
    }

    #[inline]
    fn store_color(&mut self, place: Place, color: Color) {
        let (mode, Place { x, row, .. }) = (self.chip.fbi.mode, place);
        if self.ram.store_true_color(self.layout.word(place), color) {
            note!(self.probe, "store color", color);
            return self.probe.stored_color(self.layout.word(place), color);
        }
        if mode.contains(FbzMode::DITHER) {
            note!(self.probe, "dither", threshold = dither_threshold(mode, x, row));
        }
        let word = color.reduce(mode, x, row);
        note!(self.probe, "store color", color, word);
        self.store(place, word);
    }

    #[inline]
    fn store_aux(&mut self, place: Place, word: u16) {
        note!(self.probe, "store aux", word);
        self.store(place, word);
    }

    #[inline]
    fn store(&mut self, place: Place, value: u16) {
        let word = self.layout.word(place);
        self.ram.store_pixel(place, word, value);
        if self.probe.is_on() {
            self.probe.stored(word, self.ram.load(word));
        }
    }
}

fn saturate(value: i32) -> u8 {
    value.clamp(0, 255) as u8
}
