//! Textures that are not worth decoding: just the texels that are needed come from the TMU's memory.
//!
//! Only the host's thread can draw with these, since the guest goes on changing that memory.

use std::array::from_fn;

use zerocopy::FromZeros;

use super::image::{Atlas, color_row};
use crate::chip::{Level, Tmu};
use crate::pipeline::draw::BoundTexture;
use crate::pipeline::plan::plane::{Plane, Planes, Values};
use crate::pipeline::raster::list::CAPACITY;
use crate::pipeline::{Palette, Texels, TextureState};
use crate::simd::{Gather, Lanes, Simd, U32, each, per_tile, stage};

/// Offsets into it are never read, and name a column in their low byte and a row in the next.
static NO_WORDS: [u32; 257 * 256 + Gather::SPAN] = [0; _];
/// Two words for each pixel of the list.
const PITCH: usize = 2 * 16 * CAPACITY;

/// A TMU's current texture.
struct Unit<'a> {
    tmu: &'a Tmu,
    palette: &'a Palette,
    atlas: Atlas,
    /// For each entry of the atlas.
    levels: [Level; 16],
}

pub(crate) struct Undecoded<'a>([Option<Unit<'a>>; 2]);

/// An image with each listed pixel's four texels.
#[derive(FromZeros)]
pub(crate) struct Fetched {
    /// The upper pairs and the lower ones, as the TMU stores them.
    bytes: [[u8; 2 * PITCH]; 2],
    words: [u32; 2 * PITCH + Gather::SPAN],
    offsets: [Values<u32>; 2],
}

impl<'a> Unit<'a> {
    fn new(tmu: &'a Tmu, palette: &'a Palette) -> Self {
        let (mut atlas, mut levels) =
            (Atlas { pitch: 256, ..Atlas::default() }, [tmu.level(0); 16]);
        Atlas::entries(tmu).for_each(|(entry, number)| {
            let level = tmu.level(number);
            (atlas.level[entry], levels[entry]) = (number as u8, level);
            (atlas.last[0][entry], atlas.last[1][entry]) =
                ((level.width - 1) as u8, (level.height - 1) as u8);
        });
        Self { tmu, palette, atlas, levels }
    }

    /// Copies the pairs of texels, of `PAIR` bytes, for the pixels in `mask` of one tile.
    #[inline(always)]
    fn copy<const PAIR: usize>(
        &self,
        (places, tile): (Gather<'_>, usize),
        mut mask: u32,
        lods: &Lanes,
        to: &mut [[u8; 2 * PITCH]; 2],
    ) {
        let (ram, greatest, bytes) =
            (&self.tmu.ram, self.tmu.lod_limits().1 as u16, PAIR as u32 / 2);
        while mask != 0 {
            let lane = mask.trailing_zeros() as usize % 16;
            mask &= mask - 1;
            let (lod, place) = (lods.0[lane], places.offset(tile, lane));
            let Level { address, width, height } =
                self.levels[usize::from((lod >> 8) + u16::from(lod == greatest)) % 16];
            let column = place & 255;
            for (down, to) in (0..).zip(&mut *to) {
                let row = address + (((place >> 8) + down) & (height - 1)) * width * bytes;
                let pair = ram.chunk(row + column * bytes).filter(|_| column + 1 < width);
                to.as_chunks_mut::<PAIR>().0[16 * (tile % CAPACITY) + lane] =
                    pair.unwrap_or_else(|| {
                        from_fn(|i| {
                            ram.load(row + ((column * bytes + i as u32) & (width * bytes - 1)))
                        })
                    });
            }
        }
    }
}

impl<'a> Undecoded<'a> {
    /// `palettes` have each TMU's colours, if its format indexes.
    pub fn new(tmus: &'a [Tmu], palettes: [&'a Palette; 2]) -> Self {
        Self(from_fn(|unit| Some(Unit::new(tmus.get(unit)?, palettes[unit]))))
    }

    fn unit(&self, unit: usize) -> &Unit<'a> {
        self.0[unit].as_ref().expect("a program uses only TMUs that exist")
    }

    pub fn bind(&'a self, state: &'a TextureState, unit: usize) -> BoundTexture<'a> {
        let atlas = &self.unit(unit).atlas;
        BoundTexture { state, words: &NO_WORDS, atlas, texels: Texels::Argb, palette: None }
    }

    /// One texel of the level with this entry in the atlas.
    #[inline]
    pub fn texel(&self, unit: usize, entry: usize, [column, row]: [u32; 2]) -> u32 {
        let Unit { tmu, palette, levels, .. } = self.unit(unit);
        let (format, Level { address, width, .. }) = (tmu.mode.format(), levels[entry]);
        let address = address + (row * width + column) * format.bytes();
        let high = if format.bytes() == 2 { tmu.ram.load(address + 1) } else { 0 };
        let bits = u16::from_le_bytes([tmu.ram.load(address), high]);
        format.decode(bits, |index| palette[usize::from(index)]).into()
    }

    /// Turns the `places` in TMU `unit`'s texture into places in `fetched`.
    #[inline(never)]
    pub fn fetch<'f, S: Simd>(
        &self,
        simd: S,
        (unit, places): (usize, Gather<'_>),
        (tiles, planes): (usize, &Planes),
        Fetched { bytes, words, offsets: [first, second] }: &'f mut Fetched,
    ) -> Gather<'f> {
        let (lods, unit, rows) = (Plane::lod(unit), self.unit(unit), &mut *words);
        stage!(simd, {
            let (simd, format) = (simd.tile(), unit.tmu.mode.format());
            for tile in 0..tiles {
                let (mask, lods) =
                    (planes.get(simd, Plane::MASK, tile).bits(), planes.lanes(lods, tile));
                match format.bytes() {
                    1 => unit.copy::<2>((places, tile), mask, lods, bytes),
                    _ => unit.copy::<4>((places, tile), mask, lods, bytes),
                }
            }
            for (row, bytes) in bytes.iter().enumerate() {
                let (texels, words) = (2 * 16 * tiles, &mut rows[row * PITCH..]);
                color_row(
                    format,
                    &bytes[..texels * format.bytes() as usize],
                    Some(unit.palette),
                    &mut words[..=texels],
                );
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
