//! What an address in the card's 16 MiB window means.

use super::layout::{codes, register};

/// Where the linear frame buffer starts in the window.
pub const LFB_BASE: u32 = 0x40_0000;
/// Where texture downloads start in the window.
pub const TEXTURE_BASE: u32 = 0x80_0000;
/// Bytes in the window.
pub const WINDOW_SIZE: u32 = 0x100_0000;

register! {
    /// Any address in the window.
    Address {
        ;
        [23:22] space: Space "Which part of the card it reaches."
    }
}

codes! {
    /// A part of the window.
    Space {
        0 Registers "The registers."
        1 Lfb "The linear frame buffer."
        2 Texture "Texture downloads, in the upper half."
    } else Texture
}

register! {
    /// An address among the registers. If it selects no chip, it selects all.
    RegisterAddress {
        [10] FBI "Selects the frame buffer chip."
        [11] TMU0 "Selects TMU 0."
        [12] TMU1 "Selects TMU 1."
        [13] TMU2 "Selects a TMU that no board here has."
        [20] REVERSE "Reverses a written value's bytes, if `fbiInit0` enables that."
        [21] REMAP "Applies the alternate map, if `fbiInit3` enables it."
        ;
        [9:2] word: u32 "The register's offset ÷ 4."
    }
}

impl RegisterAddress {
    /// The register's offset, as in [`offset`](super::offset).
    #[inline]
    pub fn offset(self) -> u32 {
        self.word() * 4
    }

    /// Whether a write reaches `chip`, one of the selection flags.
    #[inline]
    pub fn selects(self, chip: Self) -> bool {
        self.contains(chip) | !self.intersects(Self::FBI | Self::TMU0 | Self::TMU1 | Self::TMU2)
    }
}

register! {
    /// An address in the linear frame buffer, for reads and for two pixels a word.
    LfbAddress16 {
        ;
        [10:2] pair: u32 "The column of the low half ÷ 2."
        [20:11] y: u32 "The line."
    }
}

register! {
    /// An address in the linear frame buffer, for one pixel a word.
    LfbAddress32 {
        ;
        [11:2] x: u32 "The column."
        [21:12] y: u32 "The line."
    }
}

register! {
    /// The address of a texture download.
    TextureAddress {
        ;
        [8:2] word: u32 "The word within the row."
        [16:9] row: u32 "The row."
        [20:17] level: u32 "The level; above 8 the download is dropped."
        [22:21] tmu: u32 "The unit; if there is none the download is dropped."
    }
}

/// The width of a bus access.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Width {
    /// 32 bits.
    Word,
    /// 16 bits.
    Half,
    /// 8 bits. In the window, only the linear frame buffer takes these.
    Byte,
}

impl Width {
    /// 4, 2 or 1.
    pub const fn bytes(self) -> u32 {
        4 >> self as u32
    }

    /// The bits of a value that an access carries.
    pub const fn mask(self) -> u32 {
        u32::MAX >> (32 - 8 * self.bytes())
    }
}
