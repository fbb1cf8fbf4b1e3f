//! Colours, their widening from short fields and their reduction to RGB565.

use crate::regs::FbzMode;

/// Eight bits a channel. On a little-endian CPU it is its ARGB word, and moves as one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C, align(4))]
pub(crate) struct Color {
    pub b: u8,
    pub g: u8,
    pub r: u8,
    pub a: u8,
}

impl Color {
    #[inline]
    pub const fn from_rgb([r, g, b]: [u8; 3], a: u8) -> Self {
        Self { r, g, b, a }
    }

    #[inline]
    pub const fn rgb(self) -> [u8; 3] {
        [self.r, self.g, self.b]
    }

    /// The opaque colour in the low 16 bits of `word`.
    #[inline]
    pub const fn from_rgb565(word: u32) -> Self {
        Self { r: widen(word >> 11, 5), g: widen(word >> 5, 6), b: widen(word, 5), a: 255 }
    }

    /// The colour in the low 16 bits of `word`.
    #[inline]
    pub const fn from_argb1555(word: u32) -> Self {
        Self {
            r: widen(word >> 10, 5),
            g: widen(word >> 5, 5),
            b: widen(word, 5),
            a: widen(word >> 15, 1),
        }
    }

    /// The word stored for this colour at column `x` of buffer row `row`.
    #[inline(always)]
    pub fn reduce(self, mode: FbzMode, x: i32, row: i32) -> u16 {
        let [r, g, b] = [self.r.into(), self.g.into(), u16::from(self.b)];
        let [r, g, b] = if mode.contains(FbzMode::DITHER) {
            let threshold = dither_threshold(mode, x, row).into();
            [dither(r, 5, threshold), dither(g, 6, threshold), dither(b, 5, threshold)]
        } else {
            [r >> 3, g >> 2, b >> 3]
        };
        r << 11 | g << 5 | b
    }
}

impl From<u32> for Color {
    #[inline]
    fn from(argb: u32) -> Self {
        let [a, r, g, b] = argb.to_be_bytes();
        Self { r, g, b, a }
    }
}

impl From<Color> for u32 {
    #[inline]
    fn from(Color { r, g, b, a }: Color) -> Self {
        u32::from(a) << 24 | u32::from(r) << 16 | u32::from(g) << 8 | u32::from(b)
    }
}

/// The low `width` bits of `field`, repeated downwards to fill a byte.
#[inline]
pub(crate) const fn widen(field: u32, width: u32) -> u8 {
    let v = field & ((1 << width) - 1);
    (match width {
        1 => v * 255,
        2 => v * 85,
        3 => v << 5 | v << 2 | v >> 1,
        _ => v << (8 - width) | v >> (2 * width - 8),
    }) as u8
}

/// The 8-bit channel `c` as a field of `width` bits, 5 or 6.
#[inline(always)]
const fn dither(c: u16, width: u32, threshold: u16) -> u16 {
    ((c << (width - 4)) - (c >> 4) + (c >> (12 - width)) + threshold) >> 4
}

/// An RGB565 word widened and [reduced](Color::reduce) again with dither, which can change it.
#[inline(always)]
pub(crate) fn redither(word: u16, threshold: u8) -> u16 {
    /// For each threshold, the results for the 5-bit fields, then those for the 6-bit ones.
    static FIELDS: [[u8; 96]; 16] = {
        let mut table = [[0; 96]; 16];
        let mut i = 0;
        while i < 16 * 96 {
            let (field, width) = if i % 96 < 32 { (i % 96, 5) } else { (i % 96 - 32, 6) };
            table[i / 96][i % 96] =
                dither(widen(field as u32, width) as u16, width, i as u16 / 96) as u8;
            i += 1;
        }
        table
    };
    let field = |index: u16| u16::from(FIELDS[usize::from(threshold % 16)][usize::from(index)]);
    field(word >> 11) << 11 | field(32 + (word >> 5 & 63)) << 5 | field(word & 31)
}

const DITHER_4X4: [[u8; 4]; 4] = [[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]];
const DITHER_2X2: [[u8; 2]; 2] = [[2, 10], [14, 6]];

#[inline]
pub(crate) const fn dither_threshold(mode: FbzMode, x: i32, row: i32) -> u8 {
    if mode.contains(FbzMode::DITHER_2X2) {
        DITHER_2X2[row as usize & 1][x as usize & 1]
    } else {
        DITHER_4X4[row as usize & 3][x as usize & 3]
    }
}

/// What LOD dither adds in column `x` of line `y`, with 8 fraction bits: 0 to 3 quarters.
#[inline]
pub(crate) const fn lod_dither(x: i32, y: i32) -> u8 {
    64 * (DITHER_2X2[y as usize & 1][x as usize & 1] >> 2)
}
