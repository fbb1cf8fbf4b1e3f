//! The monitor's picture from the samples.
//!
//! Making it takes the host's thread little longer than copying it would. So the other threads make
//! it only if they can do so ahead of time, or if it is smaller than the samples.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use super::room::has_room;
use super::shape_of;
use crate::chip::Chip;
use crate::enhancement::{Enhancement, Presentation, View};
use crate::render::Renderer;
use crate::render::batch::PICTURE;
use crate::render::memory::MAX_ROWS;
use crate::simd::dispatch;

impl Renderer {
    /// The samples do not hold it before the first command in a layout, or if it leaves its buffer.
    fn samples_with(&self, chip: &Chip, view: &View) -> Option<Enhancement> {
        let ([width, height], enhanced) = (view.size, &self.enhanced);
        let fits = (1..=chip.layout().pitch).contains(&width)
            && (1..=enhanced.rows[usize::from(view.buffer)]).contains(&(height as i32));
        self.enhancement.filter(|_| fits && enhanced.shape == shape_of(chip))
    }

    /// Has the other threads start on the picture, unless they have it.
    pub fn present(&mut self, chip: &Chip, view: View) {
        let Some(enhancement) = self.samples_with(chip, &view) else { return };
        self.conclude(1 << view.buffer, 0..MAX_ROWS);
        let ([width, height], enhanced) = (view.size, &mut self.enhanced);
        // Room was only found for a picture of the samples' own size.
        let fits = enhanced.pictures.is_some()
            || view.scale <= enhancement.scale as u32
            || has_room((width * height * view.scale.pow(2)) as usize * size_of::<u32>());
        if fits && self.queue.has_workers() && enhanced.presented.replace(view) != Some(view) {
            let bands = &self.memory.bands;
            let pictures = enhanced
                .pictures
                .get_or_insert_with(|| bands.iter().map(|_| Mutex::default()).collect());
            let bands = self.memory.bands_of(&(0..height as i32));
            self.queue.open.present(Presentation::new(view, enhancement), pictures, bands);
            self.queue.submit(&mut self.memory.bands);
        }
    }

    /// Shows `take` these lines of the picture, if the samples hold it, and says so.
    pub fn read_picture(
        &mut self,
        chip: &Chip,
        view: View,
        lines: Range<u32>,
        mut take: impl FnMut(&[u32]),
    ) -> bool {
        let Some(enhancement) = self.samples_with(chip, &view) else { return false };
        if lines.is_empty() {
            return true;
        }
        let is_finished = self.enhanced.frames.unmended >> view.buffer & 1 == 0;
        if view.scale < enhancement.scale as u32 && is_finished {
            self.present(chip, view);
        }
        let rows = (lines.start / view.scale) as i32..lines.end.div_ceil(view.scale) as i32;
        let is_whole = rows.len() == view.size[1] as usize;
        self.conclude(1 << view.buffer, if is_whole { 0..MAX_ROWS } else { rows.clone() });

        let (presentation, enhanced) = (Presentation::new(view, enhancement), &mut self.enhanced);
        let (bands, lines_in_band) =
            (self.memory.bands_of(&rows), view.scale << self.memory.band_shift);
        let lines_of = |band: usize| {
            let top = band as u32 * lines_in_band;
            (top, lines.start.max(top)..lines.end.min(top + lines_in_band))
        };
        if let Some(pictures) =
            enhanced.pictures.as_ref().filter(|_| enhanced.presented == Some(view))
        {
            self.queue.wait_for(&mut self.memory.bands, PICTURE);
            for band in bands {
                let picture = pictures[band].lock().unwrap_or_else(PoisonError::into_inner);
                let (top, lines) = lines_of(band);
                lines.for_each(|line| take(presentation.line(&picture, line - top)));
            }
            return true;
        }
        let (set, size, made) = (self.queue.set, presentation.group_size(), &mut enhanced.lines);
        made.resize(presentation.group_length(), 0);
        for band in bands {
            self.queue.read_band(&mut self.memory.bands, view.buffer, band, |own| {
                let (_, lines) = lines_of(band);
                for line in lines.clone() {
                    if line == lines.start || line % size == 0 {
                        dispatch!(set, simd => presentation.make(simd, own.or_samples(true), line / size, made));
                    }
                    take(presentation.line(made, line % size));
                }
            });
        }
        true
    }
}
