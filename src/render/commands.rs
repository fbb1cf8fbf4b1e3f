//! The drawing commands: triangles, pipelined LFB pixels and fast fills.

use std::array::from_fn;
use std::ops::Range;

use super::Renderer;
use super::placement::{Landing, Placement};
use super::snapshot::Purpose;
use crate::chip::{Chip, Color, LfbPixel};
use crate::enhancement::Surface;
use crate::pipeline::{Fill, Pixel, Setup, Target};
use crate::reference::coverage;
use crate::simd::{Lanes, with_default_rounding};
use crate::statistics::{Detour, Work};

impl Renderer {
    /// Draws the triangle in the parameter registers into colour buffer `buffer`.
    #[inline(always)]
    pub fn triangle(&mut self, chip: &mut Chip, buffer: u8) {
        self.prepare(chip, buffer, false);
        let stipple = chip.fbi.stipple;
        self.own_triangle(chip, buffer);
        if let Some(enhancement) = self.sampling() {
            let rotated = std::mem::replace(&mut chip.fbi.stipple, stipple);
            self.sample_triangle(chip, buffer, enhancement);
            chip.fbi.stipple = rotated;
        }
    }

    /// Among the card's own pixels.
    #[inline(always)]
    fn own_triangle(&mut self, chip: &mut Chip, buffer: u8) {
        let Some(landing) = self.placement.land(chip.parameters.vertices) else {
            // The reference back end decides for itself what is empty.
            if self.only_reference {
                self.paint(chip, Detour::Backend, 0, |painter| painter.triangle(buffer));
            }
            return;
        };
        let area = landing.area();
        if landing.fits_bands {
            self.queue_triangle(chip, buffer, &landing);
        } else if let Err(cause) = self.overhanging_triangle(chip, buffer, &landing.clone()) {
            return self.paint(chip, cause, area, |painter| painter.triangle(buffer));
        }
        self.snapshots.textures.earn_by_drawing(area);
        if self.placement.stipple_rotates {
            rotate_stipple(chip);
        }
        self.submit_if_full();
    }

    #[inline(always)]
    fn queue_triangle(&mut self, chip: &Chip, buffer: u8, landing: &Landing) {
        let setup = setup(chip, landing.vertices, landing.rows.clone(), landing.line_of_row_0);
        let mut index = None;
        if !landing.rows.is_empty() {
            let own = Target::of(Surface::Pixels);
            index = Some(self.bin_triangle(chip, buffer, own, &setup, landing.area()));
        }
        self.statistics.queued.count(Work::Triangles);
        if landing.rows.len() != landing.lines.len() {
            let batch = &mut self.queue.open;
            let index = index.unwrap_or_else(|| batch.add_triangle(&setup, 0));
            for lines in landing.clipped_lines().into_iter().filter(|lines| !lines.is_empty()) {
                batch.count_clipped(index, lines);
            }
        }
    }

    /// Bins a triangle of about so many `pixels`, and gives its index in the open batch.
    #[inline(always)]
    pub(super) fn bin_triangle(
        &mut self,
        chip: &Chip,
        buffer: u8,
        target: Target,
        setup: &Setup<'_>,
        pixels: usize,
    ) -> u16 {
        let surface = target.surface;
        let state = self.state(chip, buffer, target, Purpose::Triangle { pixels });
        // Only the card's own area counts. Batches of that size keep a band in the cache.
        let index = self
            .queue
            .open
            .add_triangle(setup, if surface == Surface::Pixels { pixels } else { 0 });
        let bands = self.bands_of(surface, &setup.rows);
        self.queue.open.draw_triangle(surface, state, index, bands);
        index
    }

    /// The bands that hold these rows of `surface`, which has some of them.
    #[inline(always)]
    fn bands_of(&self, surface: Surface, rows: &Range<i32>) -> Range<usize> {
        let scale = surface.scale();
        self.memory.bands_of(&(rows.start / scale..(rows.end - 1) / scale + 1))
    }

    /// Runs a pixel from the linear frame buffer through the pipeline.
    #[inline(always)]
    pub fn lfb_pixel(&mut self, chip: &mut Chip, buffer: u8, pixel: LfbPixel) {
        self.prepare(chip, buffer, true);
        let LfbPixel { x, y, color, depth } = pixel;
        let row = chip.row(y, self.placement.flip.is_some());
        if !(self.placement.columns.contains(&x) && self.placement.lines.contains(&y)) {
            return;
        }
        if !self.placement.fits_bands(&(x..x + 1), &(row..row + 1)) {
            self.paint_lfb_samples(chip, buffer, LfbPixel { x, y, color, depth });
            return self.paint(chip, self.placement.detour(), 1, move |painter| {
                painter.lfb_pixel(buffer, LfbPixel { x, y, color, depth })
            });
        }
        let state = self.state(chip, buffer, Target::of(Surface::Pixels), Purpose::Lfb);
        self.statistics.queued.count(Work::LfbPixels);
        if !chip.fbi.passes_stipple(x, y) {
            return self.submit_if_full();
        }
        let pixel = Pixel { x: x as u16, row: row as u16, color, depth };
        let band = row as usize >> self.memory.band_shift;
        let pixel = self.queue.open.add_pixel(pixel);
        self.queue.open.draw_pixel(Surface::Pixels, state, pixel, band);
        if let Some(surface) = self.sampling().map(Surface::Coarse) {
            let state = self.state(chip, buffer, Target::of(surface), Purpose::Lfb);
            self.queue.open.draw_pixel(surface, state, pixel, band);
            self.touch_samples(1 << buffer);
        }
        self.submit_if_full();
    }

    /// Fills the clip rectangle with `color1` and `zaColor`.
    pub fn fast_fill(&mut self, chip: &mut Chip) {
        self.follow_layout(chip);
        let (columns, lines) = (chip.fbi.clip_columns.range(), chip.fbi.clip_rows.range());
        let area = columns.len() * lines.len();
        if area == 0 {
            return;
        }
        if self.is_enhanced() {
            self.begin_drawing(chip, chip.fill_targets()[0]);
        }
        match self.own_fill(chip) {
            Ok(()) => {
                self.statistics.queued.count(Work::Fills);
                self.counters.pixels_out += area as u32;
            }
            Err(cause) => self.paint(chip, cause, area / 8, |painter| painter.fast_fill()),
        }
        if let Some(enhancement) = self.sampling() {
            self.fill_samples(chip, enhancement);
        }
    }

    fn own_fill(&mut self, chip: &Chip) -> Result<(), Detour> {
        let (targets, grid) = (fill_tiles(chip), self.drawable());
        if grid.layout != chip.layout() || self.only_reference {
            return Err(Detour::Layout);
        }
        let columns = chip.fbi.clip_columns.range();
        let (rows, _) = Placement::new(chip, &grid, 0).rows_of(&chip.fbi.clip_rows.range());
        let fits = |&(buffer, ..): &FillTarget| {
            columns.end <= grid.layout.pitch as i32
                && rows.start >= 0
                && rows.end <= grid.rows[usize::from(buffer)]
        };
        if !targets.iter().flatten().all(fits) {
            return self.overhanging_fill(chip, targets);
        }
        for (buffer, tile, is_color) in targets.into_iter().flatten() {
            self.queue_fill(
                Surface::Pixels,
                Fill {
                    buffer,
                    columns: columns.clone(),
                    rows: rows.clone(),
                    tile,
                    blue: None,
                    is_color,
                },
            );
        }
        Ok(())
    }

    pub(super) fn queue_fill(&mut self, surface: Surface, fill: Fill) {
        self.touched |= 1 << fill.buffer;
        let bands = self.bands_of(surface, &fill.rows);
        self.queue.open.fill(surface, fill, bands);
        self.submit_if_full();
    }
}

/// The triangle in the registers, on the card's own pixels.
#[inline(always)]
pub(super) fn setup(
    chip: &Chip,
    vertices: [[i16; 2]; 3],
    rows: Range<i32>,
    line_of_row_0: i32,
) -> Setup<'_> {
    let (parameters, tmus) = (&chip.parameters, if chip.textured() { chip.tmus.len() } else { 0 });
    Setup {
        parameters,
        tmus,
        vertices,
        rows,
        line_of_row_0,
        origin: parameters.origin(),
        stipple: chip.fbi.stipple,
        limits: None,
    }
}

/// A buffer that a fast fill writes, its tile, and whether that is a colour.
pub(super) type FillTarget = (u8, Lanes, bool);

/// The colour buffer and the aux buffer.
pub(super) fn fill_tiles(chip: &Chip) -> [Option<FillTarget>; 2] {
    let (fbi, [color, aux]) = (&chip.fbi, chip.fill_targets());
    let pixel = |lane| Color::from(fbi.color1).reduce(fbi.mode, lane as i32 % 4, lane as i32 / 4);
    [
        color.map(|buffer| (buffer, Lanes(from_fn(pixel)), true)),
        aux.map(|buffer| (buffer, Lanes([fbi.aux_fill(); 16]), false)),
    ]
}

/// Rotates the stipple register once for each of the triangle's pixels that survives clipping.
#[cold]
fn rotate_stipple(chip: &mut Chip) {
    let pixels: usize = with_default_rounding(|| {
        coverage::spans(chip.parameters.vertices)
            .map(|(y, span)| coverage::clip(&chip.fbi, y, span).len())
            .sum()
    });
    chip.fbi.stipple = chip.fbi.stipple.rotate_left(pixels as u32);
}
