//! The monitor's picture from the samples. The threads make it, and the host only copies it.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use super::room::has_room;
use super::shape_of;
use crate::chip::Chip;
use crate::enhancement::{Presentation, View};
use crate::render::Renderer;
use crate::render::batch::PICTURE;

impl Renderer {
    /// Has the threads start on the picture, unless they have it. Says whether the samples hold all
    /// of it: they do not before the first command in a layout, or if it leaves its buffer.
    pub fn present(&mut self, chip: &Chip, view: View) -> bool {
        self.conclude(view.buffer);
        let ([width, height], enhanced) = (view.size, &mut self.enhanced);
        let fits = (1..=chip.layout().pitch).contains(&width)
            && (1..=enhanced.rows[usize::from(view.buffer)]).contains(&(height as i32));
        let Some(enhancement) =
            self.enhancement.filter(|_| fits && enhanced.shape == shape_of(chip))
        else {
            return false;
        };
        // Room was only found for a picture of the samples' own size.
        if enhanced.pictures.is_none()
            && view.scale > enhancement.scale as u32
            && !has_room((width * height * view.scale.pow(2)) as usize * size_of::<u32>())
        {
            return false;
        }
        if enhanced.presented.replace(view) != Some(view) {
            let bands = &self.memory.bands;
            let pictures = enhanced
                .pictures
                .get_or_insert_with(|| bands.iter().map(|_| Mutex::default()).collect());
            let presentation = Presentation::new(view, enhancement);
            self.queue.open.present(
                presentation,
                pictures,
                self.memory.bands_of(&(0..height as i32)),
            );
            self.queue.submit(&mut self.memory.bands);
        }
        true
    }

    /// Waits for the picture that was last [presented](Self::present), and shows `take` its `lines`.
    pub fn read_picture(&mut self, lines: Range<u32>, mut take: impl FnMut(&[u32])) {
        self.queue.wait_for(&mut self.memory.bands, PICTURE);
        let (Some(view), Some(pictures)) = (&self.enhanced.presented, &self.enhanced.pictures)
        else {
            return;
        };
        let (width, lines_in_band) =
            ((view.size[0] * view.scale) as usize, view.scale << self.memory.band_shift);
        for line in lines {
            let picture = pictures[(line / lines_in_band) as usize]
                .lock()
                .unwrap_or_else(PoisonError::into_inner);
            take(&picture[(line % lines_in_band) as usize * width..][..width]);
        }
    }
}
