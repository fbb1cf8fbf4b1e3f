//! Keeps the [marks](Mark) in step with fills and swaps, and has holes mended before they are seen.

use std::ops::Range;

use super::commands::Landings;
use crate::chip::Chip;
use crate::enhancement::Mark;
use crate::render::Renderer;
use crate::render::memory::MAX_ROWS;
use crate::render::placement::{Placement, overlap};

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
        self.conclude(!0, 0..MAX_ROWS);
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

    /// Makes `rows` of these buffers' samples fit to be seen. A buffer is a bit.
    pub(super) fn conclude(&mut self, buffers: u8, rows: Range<i32>) {
        self.put_back();
        let (due, mut mends) = (buffers & self.enhanced.frames.unmended, false);
        for buffer in (0..3).filter(|buffer| due >> buffer & 1 == 1) {
            let all = 0..self.enhanced.rows[usize::from(buffer)];
            let rows = overlap(&rows, &all);
            self.enhanced.frames.unmended &= !(u8::from(rows == all) << buffer);
            if self.scale() > 1 && self.is_color(buffer) && !rows.is_empty() {
                let around = overlap(&(rows.start - 4..rows.end + 4), &(0..self.enhanced.rows[0]));
                let bands = [&rows, &around].map(|rows| self.memory.bands_of(rows));
                self.queue.open.mend(buffer, rows, bands);
                mends = true;
            }
        }
        if mends {
            self.queue.submit(&mut self.memory.bands);
        }
    }
}
