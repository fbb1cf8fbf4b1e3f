//! A texture, copied out of a TMU's memory into the form that is fastest to filter.
//!
//! Whatever its format, a texel is a 32-bit word. Each level has its first column and row repeated
//! after its last, so that filtering never has to wrap. The levels share one pitch: the small ones
//! stand side by side, and the largest below them.

use crate::chip::{LEVELS, Level, Tmu};
use crate::pipeline::Palette;
use crate::regs::TexelFormat;
use crate::simd::{Gather, Simd, stage};

/// Rows that are checked for downloads together, before any is checked alone.
const GROUP: u32 = 16;

/// What an image's words hold.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Texels {
    #[default]
    Argb,
    /// Alpha, and in the low byte an index into a palette that changes too often to be applied.
    Indexed,
    /// One byte for all channels. A word holds a texel, the next one, and the two below them.
    Grey,
}

/// Where the levels lie. Its tables have an entry for each whole LOD, then one for the greatest.
#[derive(Clone, Copy, Default)]
pub(crate) struct Atlas {
    pub pitch: usize,
    pub level: [u8; 16],
    /// The level's last column and row.
    pub last: [[u8; 16]; 2],
    /// The column and row at which it starts.
    pub corner: [[u8; 16]; 2],
}

impl Atlas {
    /// The entries that `tmu`'s limits allow, with the level of each.
    pub fn entries(tmu: &Tmu) -> impl Iterator<Item = (usize, u32)> + Clone {
        let (least, greatest) = tmu.lod_limits();
        let below_greatest = (0..8).map(move |whole| (whole, least.max(whole << 8)));
        below_greatest
            .filter(move |&(whole, lod)| lod >> 8 == whole && lod < greatest)
            .chain([((greatest >> 8) + 1, greatest)])
            .map(|(entry, lod)| (entry as usize, tmu.level_at(lod)))
    }
}

/// All of an image but its words.
#[derive(Clone, Copy, Default)]
pub(crate) struct ImageLayout {
    pub texels: Texels,
    pub atlas: Atlas,
    /// Where each level starts, if the LOD limits let it be sampled.
    starts: [Option<u32>; LEVELS as usize],
    /// How many words it takes.
    pub length: usize,
}

pub(crate) struct Image {
    pub layout: ImageLayout,
    pub words: Box<[u32]>,
}

impl ImageLayout {
    /// For `tmu`'s current texture.
    pub fn new(tmu: &Tmu, texels: Texels) -> Self {
        let entries = Atlas::entries(tmu);
        let largest = entries.clone().map(|(_, level)| level).min().unwrap_or(0);

        let mut corners = [None; LEVELS as usize];
        let (mut left, mut top) = (0, 0);
        for level in (largest + 1..LEVELS)
            .rev()
            .filter(|&level| entries.clone().any(|entry| entry.1 == level))
        {
            corners[level as usize] = Some([left, 0]);
            (left, top) = (left + tmu.level(level).width + 1, tmu.level(level).height + 1);
        }
        corners[largest as usize] = Some([0, top]);
        let pitch = left.max(tmu.level(largest).width + 1) as usize;

        let mut atlas = Atlas { pitch, ..Atlas::default() };
        for (entry, level) in entries {
            let Level { width, height, .. } = tmu.level(level);
            atlas.level[entry] = level as u8;
            for (axis, (size, corner)) in [width, height]
                .into_iter()
                .zip(corners[level as usize].unwrap_or_default())
                .enumerate()
            {
                (atlas.last[axis][entry], atlas.corner[axis][entry]) =
                    ((size - 1) as u8, corner as u8);
            }
        }
        let starts = corners.map(|corner| corner.map(|[x, y]| y * pitch as u32 + x));
        Self {
            texels,
            atlas,
            starts,
            length: pitch * (top + tmu.level(largest).height + 1) as usize + Gather::SPAN,
        }
    }

    /// About how many words `tmu`'s current texture would take.
    pub fn rough_length(tmu: &Tmu) -> usize {
        let Level { width, height, .. } = tmu.largest_level();
        (width * height) as usize
    }

    /// Its levels, with where each starts in `words`.
    fn levels<'a>(&self, tmu: &'a Tmu) -> impl Iterator<Item = (Level, usize)> + use<'a> {
        (0..)
            .zip(self.starts)
            .filter_map(|(level, start)| start.map(|start| (tmu.level(level), start as usize)))
    }

    /// Whether any of its texels may have been downloaded after `moment`.
    pub fn is_stale(&self, tmu: &Tmu, moment: u64) -> bool {
        let bytes = tmu.mode.format().bytes();
        self.levels(tmu).any(|(level, _)| {
            tmu.ram.written_since(moment, level.address, level.width * level.height * bytes)
        })
    }
}

impl Image {
    pub fn blank(length: usize) -> Self {
        Self { layout: ImageLayout::default(), words: vec![0; length].into() }
    }

    /// Decodes the rows downloaded after `moment`, or all. `palette` serves the formats that index.
    pub fn decode<S: Simd>(&mut self, simd: S, tmu: &Tmu, palette: &Palette, moment: Option<u64>) {
        let (format, ImageLayout { texels, atlas, .. }) = (tmu.mode.format(), self.layout);
        let [mut wrapped, mut wrapped_below] = [[0; 512]; 2];
        for (Level { address, width, height }, start) in self.layout.levels(tmu) {
            let row_bytes = width * format.bytes();
            let address_of = |row: u32| address + (row & (height - 1)) * row_bytes;
            let stale = |row: u32, rows: u32| {
                moment.is_none_or(|moment| {
                    tmu.ram.written_since(moment, address_of(row), rows * row_bytes)
                })
            };
            // A grey row holds the next one too.
            let affected = |row: u32, rows: u32| {
                stale(row, rows) || texels == Texels::Grey && stale(row + rows, 1)
            };

            let group = height.min(GROUP);
            let groups = (0..=height).step_by(group as usize).filter(|&top| affected(top, group));
            for row in groups
                .flat_map(|top| top..(top + group).min(height + 1))
                .filter(|&row| affected(row, 1))
            {
                let words =
                    &mut self.words[start + row as usize * atlas.pitch..][..=width as usize];
                let bytes = tmu.ram.read(address_of(row), &mut wrapped[..row_bytes as usize]);
                match texels {
                    Texels::Grey => {
                        let below = tmu
                            .ram
                            .read(address_of(row + 1), &mut wrapped_below[..row_bytes as usize]);
                        stage!(simd, grey_row(bytes, below, words));
                    }
                    Texels::Argb => stage!(simd, color_row(format, bytes, Some(palette), words)),
                    Texels::Indexed => stage!(simd, color_row(format, bytes, None, words)),
                }
            }
        }
    }
}

#[inline(always)]
fn grey_row(this: &[u8], below: &[u8], words: &mut [u32]) {
    let last = this.len() - 1;
    for (word, ((&a, &b), (&c, &d))) in
        words.iter_mut().zip(this.iter().zip(&this[1..]).zip(below.iter().zip(&below[1..])))
    {
        *word = u32::from(a) | u32::from(b) << 8 | u32::from(c) << 16 | u32::from(d) << 24;
    }
    words[last] = u32::from_le_bytes([this[last], this[0], below[last], below[0]]);
}

/// The last word repeats the first. Without a `palette`, indices stay as they are.
#[inline(always)]
pub(crate) fn color_row(
    format: TexelFormat,
    bytes: &[u8],
    palette: Option<&Palette>,
    words: &mut [u32],
) {
    #[inline(always)]
    fn row(format: TexelFormat, bytes: &[u8], words: &mut [u32], table: impl Fn(u8) -> u32) {
        if format.bytes() == 1 {
            for (word, &texel) in words.iter_mut().zip(bytes) {
                *word = format.decode(texel.into(), &table).into();
            }
        } else {
            for (word, &texel) in words.iter_mut().zip(bytes.as_chunks().0) {
                *word = format.decode(u16::from_le_bytes(texel), &table).into();
            }
        }
    }
    // A loop for each format, so that the compiler can vectorise it.
    macro_rules! by_format {
        ($table:expr; $($format:ident)*) => {
            match format {
                $(TexelFormat::$format => row(TexelFormat::$format, bytes, words, $table),)*
                _ => row(format, bytes, words, $table),
            }
        };
    }
    match palette {
        Some(palette) => by_format!(|index| palette[usize::from(index)];
            Rgb332 Yiq422 AlphaIntensity44 Palette8 Argb8332 Ayiq8422 Rgb565 Argb1555 Argb4444 AlphaIntensity88 AlphaPalette88),
        None => by_format!(u32::from; Yiq422 Palette8 Ayiq8422 AlphaPalette88),
    }
    words[words.len() - 1] = words[0];
}
