//! What each pixel and each sample shows: this frame's drawing, a clear, or an earlier frame.
//!
//! [Mending](super::holes) compares the two.

use std::ops::Range;

use zerocopy::{Immutable, IntoBytes};

use crate::chip::Place;
use crate::pipeline::Band;
use crate::regs::{AlphaMode, BlendFactor};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mark {
    Drawn,
    /// From before its buffer was last shown.
    Stale,
    /// By a fast fill in the frame's first colour.
    Cleared,
    /// By one in another, such as the bars round a view.
    Filled,
}

/// The marks of a tile: their low bits, and above those their high bits.
#[derive(Clone, Copy, Default, PartialEq, Eq, IntoBytes, Immutable)]
pub(crate) struct TileMarks(u32);

impl TileMarks {
    pub const DRAWN: Self = Self(0);

    #[inline(always)]
    pub fn all(mark: Mark) -> Self {
        Self((mark as u32 & 1) * 0xFFFF + (mark as u32 >> 1) * 0xFFFF_0000)
    }

    /// Gives `mark` to these lanes, a bit each.
    #[inline(always)]
    pub fn set(&mut self, lanes: u16, mark: Mark) {
        let both = u32::from(lanes) * 0x1_0001;
        self.0 = self.0 & !both | Self::all(mark).0 & both;
    }

    #[inline(always)]
    pub fn is_uniform(self) -> bool {
        self.0 == (self.0 & 0x1_0001) * 0xFFFF
    }

    /// The lanes that have `mark`.
    #[inline(always)]
    pub fn lanes(self, mark: Mark) -> u16 {
        let differs = self.0 ^ Self::all(mark).0;
        !(differs | differs >> 16) as u16
    }
}

/// When a pixel of the pipeline leaves nothing of the one beneath, and so is [drawn](Mark::Drawn).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Opacity {
    Never,
    Always,
    /// From an alpha of [`Self::SOLID`] on.
    ByAlpha,
}

impl Opacity {
    /// Less than a step of five bits is left.
    pub const SOLID: u8 = 248;

    #[inline]
    pub fn of(mode: AlphaMode) -> Self {
        use BlendFactor::*;
        match [mode.source_color(), mode.destination_color()] {
            _ if !mode.contains(AlphaMode::BLEND) => Self::Always,
            [Color | InverseColor, _] => Self::Never,
            [_, Zero] => Self::Always,
            [_, InverseSourceAlpha] => Self::ByAlpha,
            _ => Self::Never,
        }
    }

    #[inline]
    pub fn holds_at(self, alpha: u8) -> bool {
        self == Self::Always || self == Self::ByAlpha && alpha >= Self::SOLID
    }
}

impl Band {
    /// Starts to keep marks, with everything drawn.
    pub fn keep_marks(&mut self) {
        self.marks = vec![TileMarks::DRAWN; self.locate(3, 0, self.rows.start).0];
    }

    /// Marks its part of a rectangle, if it keeps marks.
    #[inline]
    pub fn mark(&mut self, buffer: u8, columns: Range<i32>, rows: Range<i32>, mark: Mark) {
        if !self.marks.is_empty() && !columns.is_empty() {
            let rows = rows.start.max(self.rows.start)..rows.end.min(self.rows.end);
            self.mark_within(buffer, columns, rows, mark);
        }
    }

    fn mark_within(&mut self, buffer: u8, columns: Range<i32>, rows: Range<i32>, mark: Mark) {
        let left = 0x1111 * (15 << (columns.start % 4) & 15);
        let right = 0x1111 * (15 >> (3 - (columns.end - 1) % 4));
        for top in (rows.start & !3..rows.end).step_by(4) {
            let [above, below] = [rows.start - top, top + 4 - rows.end].map(|it| 4 * it.max(0));
            let lanes = (0xFFFF << above) & (0xFFFF >> below);
            let [first, last] =
                [columns.start, columns.end - 1].map(|x| self.locate(buffer, x as usize, top).0);
            match &mut self.marks[first..=last] {
                [first, between @ .., last] => {
                    first.set(lanes & left, mark);
                    if lanes == 0xFFFF {
                        between.fill(TileMarks::all(mark));
                    } else {
                        between.iter_mut().for_each(|tile| tile.set(lanes, mark));
                    }
                    last.set(lanes & right, mark);
                }
                only => only[0].set(lanes & left & right, mark),
            }
        }
    }

    /// The same for one of its pixels, which is drawn.
    #[inline]
    pub fn mark_drawn(&mut self, Place { buffer, x, row }: Place) {
        let (tile, lane) = self.locate(buffer, x as usize, row);
        self.marks.get_mut(tile).into_iter().for_each(|marks| marks.set(1 << lane, Mark::Drawn));
    }

    #[inline]
    pub fn has_mark(&self, buffer: u8, x: usize, row: i32, mark: Mark) -> bool {
        let (tile, lane) = self.locate(buffer, x, row);
        self.marks[tile].lanes(mark) >> lane & 1 == 1
    }

    /// Those of the tiles that hold `row`.
    pub fn marks_of(&self, buffer: u8, row: i32) -> &[TileMarks] {
        &self.marks[self.locate(buffer, 0, row).0..][..self.pitch() / 4]
    }
}
