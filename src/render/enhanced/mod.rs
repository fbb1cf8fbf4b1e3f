//! The enhanced picture's side of the renderer. Each command goes to the card's own pixels, which
//! never depend on the samples, and then to those.
//!
//! The samples belong to one layout of the buffers. With any other they start again, as copies of
//! the card's pixels. So does a pixel that is changed from outside its own row or buffer.

mod commands;
mod frames;
mod lfb;
mod memory;
mod picture;
mod rescale;
mod room;

use super::Renderer;
use super::batch::Pictures;
use crate::chip::{Chip, FrameLayout, FrameRam};
use crate::enhancement::{Corners, Enhancement, Readback, View};
use crate::statistics::Drain;
use frames::Frames;
use memory::SampleRam;
pub(super) use rescale::Former;

/// New samples take about as long as a frame.
pub(super) const SWAPS_PER_LAYOUT: usize = 8;

#[derive(Default)]
pub(super) struct Enhanced {
    /// What the samples were made for: the layout, and whether it has three colour buffers.
    shape: Option<(FrameLayout, bool)>,
    /// How many of the card's rows have samples, in each buffer.
    rows: [i32; 3],
    /// Whether the aux buffer has been [padded](super::FrameMemory::pad_aux_samples).
    is_padded: bool,
    corners: Corners,
    frames: Frames,
    readback: Readback,
    /// How many more pixels may be stored at once, because a read may follow and wait for them.
    prompt_stores: u8,
    pictures: Option<Pictures>,
    /// What they show, unless its samples have changed since.
    presented: Option<View>,
    /// Where the host's thread makes a few lines of it.
    lines: Vec<u32>,
}

#[inline]
fn shape_of(chip: &Chip) -> Option<(FrameLayout, bool)> {
    Some((chip.layout(), chip.triple_buffered()))
}

impl Renderer {
    /// Makes the samples fit the chip, or drops them if the layout keeps changing. Only swaps earn
    /// their credit, so the picture is the same on every back end.
    pub(super) fn follow_with_credit(&mut self, chip: &Chip, enhancement: Enhancement) {
        if self.enhanced.shape == shape_of(chip) || self.sample_credit.spend(SWAPS_PER_LAYOUT) {
            self.follow_with_samples(chip, enhancement);
        } else if self.enhanced.shape.is_some() {
            self.drop_samples();
        }
    }

    /// What they are drawn with, once the renderer follows the chip's layout.
    #[inline(always)]
    pub(super) fn sampling(&self) -> Option<Enhancement> {
        self.enhancement.filter(|_| self.enhanced.shape.is_some())
    }

    /// The samples as the next command will find them, with how many of the card's rows have any.
    /// Unless that `is_direct`, it ends a run of writes to the LFB.
    pub fn look_at_samples(
        &mut self,
        chip: &Chip,
        is_direct: bool,
    ) -> Option<(impl FrameRam, (Enhancement, [i32; 3]))> {
        self.follow_layout(chip);
        let enhancement = self.sampling()?;
        if !is_direct {
            self.put_back();
        }
        self.finish(Drain::Host);
        let ram = SampleRam { memory: &mut self.memory, scale: enhancement.scale };
        Some((ram, (enhancement, self.enhanced.rows)))
    }

    /// Makes the bands and their samples fit the chip.
    fn follow_with_samples(&mut self, chip: &Chip, enhancement: Enhancement) {
        if self.memory.grid.layout != chip.layout() {
            self.finish(Drain::Layout);
            self.memory.partition(chip.layout());
        }
        if self.enhanced.shape != shape_of(chip) {
            self.drop_samples();
            let Some(enhancement) = self.fit(enhancement, chip.triple_buffered()) else { return };
            self.memory.copy_to_samples(enhancement, chip.triple_buffered());
            (self.enhanced.shape, self.enhanced.rows) = (shape_of(chip), self.memory.grid.rows);
        }
    }

    /// Is due before anything but the LFB's direct writes changes colour buffer `buffer`.
    pub(super) fn begin_drawing(&mut self, chip: &Chip, buffer: Option<u8>) {
        self.former = None;
        self.put_back();
        buffer.into_iter().for_each(|buffer| self.begin_frame(chip, buffer));
    }

    /// Whether a buffer of the samples holds colours.
    fn is_color(&self, buffer: u8) -> bool {
        buffer < 2 || self.enhanced.shape.is_some_and(|(_, triple_buffered)| triple_buffered)
    }

    pub(super) fn drop_samples(&mut self) {
        self.finish(Drain::Layout);
        self.memory
            .bands
            .iter_mut()
            .for_each(|band| (band.samples, band.marks) = (None, Vec::new()));
        (self.enhanced, self.touched) = (Enhanced::default(), !0);
    }

    /// The samples of these buffers, a bit each, may change.
    #[inline]
    pub(super) fn touch_samples(&mut self, buffers: u8) {
        self.touched |= buffers;
        self.enhanced.frames.unmended |= buffers;
        self.enhanced.presented.take_if(|view| buffers >> view.buffer & 1 == 1);
    }
}
