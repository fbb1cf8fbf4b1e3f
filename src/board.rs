//! The two boards that were sold.

use std::fmt;

/// Fuzzers get an eighth of the memory: an input is cheap, and the memory's end is near.
const MIB: usize = if cfg!(fuzzing) { 1 << 17 } else { 1 << 20 };

/// How much memory and how many texture units (TMUs) a card has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Board {
    /// A 2 MiB frame buffer and one TMU with 2 MiB. Games were written for this one.
    #[default]
    FourMegabytes,
    /// A 4 MiB frame buffer and two TMUs with 4 MiB each.
    TwelveMegabytes,
}

impl Board {
    /// Bytes of frame buffer memory.
    pub const fn frame_buffer_bytes(self) -> usize {
        match self {
            Self::FourMegabytes => 2 * MIB,
            Self::TwelveMegabytes => 4 * MIB,
        }
    }

    /// The number of TMUs.
    pub const fn tmus(self) -> usize {
        match self {
            Self::FourMegabytes => 1,
            Self::TwelveMegabytes => 2,
        }
    }

    /// Bytes of memory in each TMU.
    pub const fn tmu_bytes(self) -> usize {
        self.frame_buffer_bytes()
    }

    /// No saved state of this board is larger.
    pub const fn max_state_bytes(self) -> usize {
        // A full FIFO takes half of that. The rest is for the registers, and for packing noise.
        self.frame_buffer_bytes() + self.tmus() * self.tmu_bytes() + (1 << 20)
    }

    /// The board as traces and states name it: frame buffer MiB, TMUs, MiB per TMU, 0.
    pub(crate) const fn code(self) -> [u8; 4] {
        [
            (self.frame_buffer_bytes() / MIB) as u8,
            self.tmus() as u8,
            (self.tmu_bytes() / MIB) as u8,
            0,
        ]
    }

    pub(crate) fn from_code(code: [u8; 4]) -> Result<Self, UnknownBoard> {
        [Self::FourMegabytes, Self::TwelveMegabytes]
            .into_iter()
            .find(|board| board.code() == code)
            .ok_or(UnknownBoard(code))
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [frame_buffer, tmus, tmu, _] = self.code();
        write!(f, "{frame_buffer} MiB frame buffer, {tmus} × {tmu} MiB texture memory")
    }
}

/// A file names a board that was never made.
#[derive(Debug, thiserror::Error)]
#[error(
    "impossible board {:?} (frame buffer MiB, TMUs, MiB per TMU, 0); the boards are [2, 1, 2, 0] and [4, 2, 4, 0]",
    .0
)]
pub struct UnknownBoard([u8; 4]);
