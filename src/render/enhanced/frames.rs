//! Keeps the [marks](Mark) in step with fills and swaps, and has holes mended before they are seen.

use std::ops::Range;

use super::commands::Landings;
use crate::chip::Chip;
use crate::enhancement::Mark;
use crate::render::Renderer;
use crate::render::placement::{Placement, overlap};
use crate::statistics::Drain;

#[derive(Default)]
pub(super) struct Frames {
    /// A bit for each buffer that has changed since it was mended.
    pub unmended: u8,
    /// And for each that has not been drawn into out of sight since the last swap.
    unbegun: u8,
    /// The colour of each one's first fill since then.
    clear_colors: [Option<u32>; 3],
}

impl Renderer {
    /// Makes all that a colour buffer holds stale, if this is the first of a new frame there.
    #[inline(always)]
    pub(super) fn begin_frame(&mut self, chip: &Chip, buffer: u8) {
        if self.enhanced.frames.unbegun >> buffer & 1 == 1 && buffer != chip.front {
            self.make_stale(chip, buffer);
        }
    }

    #[inline(never)]
    fn make_stale(&mut self, chip: &Chip, buffer: u8) {
        self.enhanced.frames.unbegun &= !(1 << buffer);
        let rows = self.enhanced.rows[usize::from(buffer)].cast_unsigned();
        let rows = 0..rows.next_multiple_of(1 << self.memory.band_shift) as i32;
        self.mark(buffer, [0..chip.layout().pitch as i32, rows], Mark::Stale);
    }

    pub(in crate::render) fn end_enhanced_frame(&mut self) {
        (0..3).for_each(|buffer| self.conclude(buffer));
        self.enhanced.corners.clear();
        (self.enhanced.frames, self.prepared) = (Frames { unbegun: !0, ..Frames::default() }, None);
    }

    pub(super) fn mark_fill(&mut self, chip: &Chip) {
        let [Some(buffer), _] = chip.fill_targets() else { return };
        let (fbi, index) = (&chip.fbi, usize::from(buffer));
        let color = fbi.color1 & 0xFF_FFFF;
        let is_first = *self.enhanced.frames.clear_colors[index].get_or_insert(color) == color;
        let placement = Placement::new(chip, &self.memory.grid, buffer);
        let columns = overlap(&fbi.clip_columns.range(), &(0..chip.layout().pitch as i32));
        for (rows, _) in
            Landings::new(&placement, fbi.clip_rows.range(), 1, self.enhanced.rows[index])
        {
            self.mark(
                buffer,
                [columns.clone(), rows],
                if is_first { Mark::Cleared } else { Mark::Filled },
            );
        }
    }

    fn mark(&mut self, buffer: u8, [columns, rows]: [Range<i32>; 2], mark: Mark) {
        if self.scale() > 1 && !columns.is_empty() && !rows.is_empty() {
            let bands = self.memory.bands_of(&rows);
            self.queue.open.mark(buffer, [columns, rows], mark, bands);
            self.submit_if_full();
        }
    }

    /// Makes a buffer's samples fit to be seen.
    pub(super) fn conclude(&mut self, buffer: u8) {
        self.put_back();
        let rows = self.enhanced.rows[usize::from(buffer)];
        if self.enhanced.frames.unmended >> buffer & 1 == 1
            && self.scale() > 1
            && self.is_color(buffer)
            && rows > 0
        {
            self.finish(Drain::Host);
            for top in (0..rows).step_by(4) {
                self.memory.mend_tiles(buffer, 0..self.memory.bands[0].pitch() / 4, top);
            }
        }
        self.enhanced.frames.unmended &= !(1 << buffer);
    }
}
