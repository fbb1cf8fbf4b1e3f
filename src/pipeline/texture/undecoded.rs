//! Textures that are not worth decoding: just the texels that are needed come from a copy of
//! the TMU's memory.

use std::array::from_fn;

use zerocopy::FromZeros;

use super::image::{Atlas, color_row};
use crate::chip::{Level, TextureRam, Tmu};
use crate::pipeline::draw::BoundTexture;
use crate::pipeline::plan::plane::{Plane, Planes, Values};
use crate::pipeline::raster::list::{CAPACITY, members};
use crate::pipeline::{Palette, Texels, TextureState};
use crate::regs::TexelFormat;
use crate::simd::{Gather, Lanes, Simd, U32, each, per_tile, stage};

/// Offsets into it are never read, and name a column in their low byte and a row in the next.
static NO_WORDS: [u32; 257 * 256 + Gather::SPAN] = [0; _];
/// Two words for each pixel of the list.
const PITCH: usize = 2 * 16 * CAPACITY;

/// Where a texture lies in its TMU's memory.
pub(crate) struct Undecoded {
    format: TexelFormat,
    atlas: Atlas,
    /// For each entry of the atlas.
    levels: [Level; 10],
}

/// One of those, with what it is read from.
#[derive(Clone, Copy)]
pub(crate) struct Source<'a> {
    pub texture: &'a Undecoded,
    pub ram: &'a TextureRam,
    pub palette: &'a Palette,
    pub state: &'a TextureState,
}

/// An image with each listed pixel's four texels.
#[derive(FromZeros)]
pub(crate) struct Fetched {
    /// The upper pairs and the lower ones, as the TMU stores them.
    bytes: [[u8; 2 * PITCH]; 2],
    words: [u32; 2 * PITCH + Gather::SPAN],
    offsets: [Values<u32>; 2],
}

impl Undecoded {
    /// `tmu`'s current texture.
    pub fn new(tmu: &Tmu) -> Self {
        let (mut atlas, mut levels) =
            (Atlas { pitch: 256, ..Atlas::default() }, [tmu.largest_level(); _]);
        Atlas::entries(tmu).for_each(|(entry, number)| {
            let level = tmu.level(number);
            (atlas.level[entry], levels[entry]) = (number as u8, level);
            (atlas.last[0][entry], atlas.last[1][entry]) =
                ((level.width - 1) as u8, (level.height - 1) as u8);
        });
        Self { format: tmu.mode.format(), atlas, levels }
    }

    /// Whether any of its texels may have been downloaded after `moment`.
    pub fn is_stale(&self, ram: &TextureRam, moment: u64) -> bool {
        let bytes = |level: &Level| level.width * level.height * self.format.bytes();
        moment != ram.now()
            && self.levels.iter().any(|it| ram.written_since(moment, it.address, bytes(it)))
    }
}

impl<'a> Source<'a> {
    #[inline(always)]
    pub fn bind(self) -> BoundTexture<'a> {
        let (state, atlas) = (self.state, &self.texture.atlas);
        BoundTexture { state, words: &NO_WORDS, atlas, texels: Texels::Argb, palette: None }
    }

    /// One texel of the level with this entry in the atlas.
    #[inline]
    pub fn texel(&self, entry: usize, [column, row]: [u32; 2]) -> u32 {
        let (format, Level { address, width, .. }) =
            (self.texture.format, self.texture.levels[entry]);
        let address = address + (row * width + column) * format.bytes();
        let high = if format.bytes() == 2 { self.ram.load(address + 1) } else { 0 };
        let bits = u16::from_le_bytes([self.ram.load(address), high]);
        format.decode(bits, |index| self.palette[usize::from(index)]).into()
    }

    /// Copies the pairs of texels, of `PAIR` bytes, for the pixels in `mask` of one tile.
    #[inline(always)]
    fn copy<const PAIR: usize>(
        &self,
        places: [u32; 16],
        mask: u32,
        lods: &Lanes,
        [upper, lower]: [&mut [u8]; 2],
    ) {
        let (greatest, bytes) = (self.state.lod_limits[1] as u16, PAIR as u32 / 2);
        let [upper, lower] = [upper, lower].map(|to| &mut to.as_chunks_mut::<PAIR>().0[..16]);
        for lane in members(mask.into()).map(|lane| lane % 16) {
            let (lod, column, top) = (lods.0[lane], places[lane] & 255, places[lane] >> 8);
            let Level { address, width, height } =
                self.texture.levels[usize::from((lod >> 8) + u16::from(lod == greatest)).min(9)];
            [upper[lane], lower[lane]] = each!(row in [top, (top + 1) & (height - 1)] => {
                let start = address + row * width * bytes;
                match self.ram.chunk(start + column * bytes) {
                    Some(pair) if column + 1 < width => pair,
                    _ => self.wrapped_pair(start, column * bytes, width * bytes),
                }
            });
        }
    }

    #[cold]
    fn wrapped_pair<const PAIR: usize>(&self, row: u32, first: u32, length: u32) -> [u8; PAIR] {
        from_fn(|i| self.ram.load(row + ((first + i as u32) & (length - 1))))
    }

    /// Turns the `places` in TMU `unit`'s texture into places in `fetched`.
    #[inline(never)]
    pub fn fetch<'f, S: Simd>(
        self,
        simd: S,
        (unit, places): (usize, Gather<'_>),
        (tiles, planes): (usize, &Planes),
        Fetched { bytes, words, offsets: [first, second] }: &'f mut Fetched,
    ) -> Gather<'f> {
        let (lods, rows) = (Plane::lod(unit), &mut *words);
        stage!(simd, {
            let (simd, format) = (simd.tile(), self.texture.format);
            let per_tile = 2 * 16 * format.bytes() as usize;
            for tile in 0..tiles {
                let (mask, lods) =
                    (planes.get(simd, Plane::MASK, tile).bits(), planes.lanes(lods, tile));
                let to = bytes.each_mut().map(|row| &mut row[tile * per_tile..]);
                match format.bytes() {
                    1 => self.copy::<2>(places.offsets(tile), mask, lods, to),
                    _ => self.copy::<4>(places.offsets(tile), mask, lods, to),
                }
            }
            for (row, bytes) in bytes.iter().enumerate() {
                let words = &mut rows[row * PITCH..][..=2 * 16 * tiles];
                color_row(format, &bytes[..tiles * per_tile], Some(self.palette), words);
            }
        });

        let (padded, one) = (tiles.next_multiple_of(S::TILES), simd.tile());
        let storage = [&mut first.0[..padded], &mut second.0[..padded]];
        stage!(
            simd,
            Gather::new(
                words,
                PITCH,
                storage,
                #[inline(always)]
                |tile| each!(half in 0..2 => per_tile!(simd, i from tile => {
                    U32::new(one, [0, 2, 4, 6, 16, 18, 20, 22]) + (32 * i + 8 * half) as u32
                })),
            )
        )
    }
}
