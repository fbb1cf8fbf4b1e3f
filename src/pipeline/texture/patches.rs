//! The listed tiles that show only a [patch](crate::enhancement::magnification) of their texture.
//!
//! Finding them takes a lane for each tile. A patch is then read once, and each of its channels is
//! a table of 16 bytes.

use std::array::from_fn;

use zerocopy::{FromZeros, transmute_mut};

use super::filter::{bilinear_channel, look_up};
use crate::enhancement::Limits;
use crate::enhancement::magnification::{MOST_BEND, Magnifier, PATCH_BITS, TEXEL};
use crate::enhancement::projection::{Projection, SIGN, UNIT_W};
use crate::pipeline::draw::BoundTexture;
use crate::pipeline::plan::plane::{Plane, Planes, Values};
use crate::pipeline::raster::list::{BIAS, CAPACITY, List, Tiles, Words, members, vectors};
use crate::pipeline::{Draw, Texels, pattern};
use crate::regs::TextureMode;
use crate::simd::{F32, I16, I32, Simd, U16, U32, each, stage};

#[derive(FromZeros)]
struct Axis {
    /// The patch's first column or row, before it is wrapped or clamped.
    corners: Words,
    /// These are pairs of 16-bit places within the patch: those of a tile's first two samples, what
    /// two columns add, and what a row adds.
    terms: [Words; 3],
}

#[derive(FromZeros)]
pub(crate) struct Patches {
    axes: [Axis; 2],
    /// Rows 0 and 2 of each patch, and rows 1 and 3.
    texels: [Values<u32>; 2],
}

/// The entry of the atlas for a limited LOD.
#[inline(always)]
fn entry(texture: &BoundTexture<'_>, lod: i32) -> usize {
    (lod as usize / 256 + usize::from(lod == texture.state.lod_limits[1].into())) % 16
}

#[inline(always)]
fn magnifier(texture: &BoundTexture<'_>) -> Magnifier {
    let (state, level) = (texture.state, |lod| texture.atlas.level[entry(texture, lod)].into());
    Magnifier::new(state.mode, state.lod_bias.into(), state.lod_limits.map(i32::from), level)
}

impl Patches {
    /// Gives the tiles that have one in TMU `unit`'s texture.
    #[inline(always)]
    pub fn find<S: Simd>(&mut self, simd: S, draw: &Draw<'_>, list: &List, unit: usize) -> Tiles {
        stage!(simd, {
            let (texture, step) = (draw.texture(unit), draw.state.line_step());
            let (magnifier, mut first, mut found) = (magnifier(&texture), 0, 0);
            let distances = list.distances();
            for (index, tiles) in list.by_triangle() {
                let (start, end) = (first, first + tiles.len());
                first = end;
                if draw.triangle(index).limits != Limits::default() {
                    continue;
                }
                let projection = Projection::new(draw.texture_parameters(index, unit));
                for start in (start..end).step_by(8 * S::TILES) {
                    let (start, mode) = (start % CAPACITY, texture.state.mode);
                    let distances = U32::from_words(simd, &distances[start..]);
                    let bits = self.measure(
                        simd,
                        (&magnifier, mode, step),
                        projection,
                        distances.signed(),
                        start,
                    );
                    found |= (u64::from(bits) & ((1 << (end - start).min(16)) - 1)) << start;
                }
            }
            found
        })
    }

    /// [`Magnifier::ramps`] for the tiles from `first` on. Gives a bit for each that has them.
    #[inline(always)]
    fn measure<S: Simd>(
        &mut self,
        simd: S,
        (magnifier, mode, line_step): (&Magnifier, TextureMode, i32),
        Projection([s, t, mut w]): Projection,
        distances: I32<S>,
        first: usize,
    ) -> u32 {
        let step = line_step as f32;
        let center = [
            (distances & 0xFFFF).to_f32() + (1.5 - BIAS as f32),
            (distances >> 16).to_f32() + (1.5 * step - BIAS as f32),
        ];
        let mut is_tame = I32::splat(simd, !0);
        if mode.contains(TextureMode::ZERO_NEGATIVE_W) {
            is_tame = is_tame.without(at(center, w).cast::<i32>() >> 31);
        }
        if !mode.contains(TextureMode::PERSPECTIVE) {
            w = [UNIT_W, 0.0, 0.0];
        }
        let reciprocal = F32::splat(simd, 1.0) / at(center, w);
        let [s, t] = each!(terms in [s, t] => {
            let quotient = at(center, terms) * reciprocal;
            let [across, down] = each!(term in [1, 2] => {
                (F32::splat(simd, terms[term]) - quotient * w[term]) * (reciprocal * magnifier.unit)
            });
            [quotient * magnifier.unit, across, down * step]
        });
        let extents = each!(terms in [s, t] => abs(terms[1]) + abs(terms[2]));
        let bend = (extents[0] + extents[1]) * (abs(reciprocal) * (w[1].abs() + w[2].abs()));
        is_tame = is_tame & is_within(bend, MOST_BEND);
        each!(axis in 0..2 => {
            let (terms, term) = ([s, t][axis], axis + 1);
            is_tame = is_tame
                & is_within(extents[axis], TEXEL as f32)
                & is_within(terms[0], magnifier.ranges[axis])
                & is_within(s[term] * s[term] + t[term] * t[term], magnifier.longest);
        });

        each!(axis in 0..2 => {
            let [center, across, down] = each!(term in 0..3 => [s, t][axis][term].ceil());
            let [wide, high] = each!(slope in [across, down] => slope + slope + slope);
            let start = center + magnifier.offset - ((wide + high) >> 1);
            let corner = (start + wide.min(0) + high.min(0)) & -TEXEL;
            let start = start - corner;
            is_tame = is_tame.without((start + wide.max(0) + high.max(0)).gt(3 * TEXEL - 1));
            let Axis { corners, terms } = &mut self.axes[axis];
            (corner >> PATCH_BITS).unsigned().to_words(&mut corners[first..]);
            let pairs = [[start, start + across], [across + across; 2], [down; 2]];
            each!(term in 0..3 => {
                let [low, high] = each!(half in 0..2 => pairs[term][half].unsigned());
                (low & 0xFFFF | high.shl_each(16)).to_words(&mut terms[term][first..]);
            });
        });
        // Packing leaves four bits of each block, and then four others.
        let bits = I16::pack([is_tame, I32::splat(simd, 0)]).unsigned().bits();
        let bits = (bits | bits >> 4) & 0x00FF_00FF;
        (bits | bits >> 8) & 0xFFFF
    }

    /// Fills TMU `unit`'s planes for the tiles that were [found](Self::find): colour, alpha or both.
    #[inline(always)]
    pub fn filter<S: Simd>(
        &mut self,
        simd: S,
        draw: &Draw<'_>,
        (unit, alpha): (usize, bool),
        (tiles, count): (Tiles, usize),
        planes: &mut Planes,
    ) {
        let texture = &draw.texture(unit);
        let lod = texture.state.lod_limits[0].min(texture.state.lod_limits[1]);
        let (this, entry) = (&mut *self, entry(texture, lod.into()));
        if let Some(undecoded) = draw.undecoded(unit) {
            this.fetch_each(texture, entry, tiles, |at| undecoded.texel(entry, at));
        } else {
            stage!(simd, this.fetch(simd, texture, entry, tiles));
        }
        let (manner, tiles) = ((texture.state.mode, unit, lod as u16), (tiles, count));
        match (texture.texels, alpha) {
            (Texels::Grey, _) => stage!(simd, self.bilinear::<S, 1>(simd, manner, tiles, planes)),
            (_, false) => stage!(simd, self.bilinear::<S, 3>(simd, manner, tiles, planes)),
            (_, true) => stage!(simd, self.bilinear::<S, 4>(simd, manner, tiles, planes)),
        }
    }

    #[inline(always)]
    fn fetch<S: Simd>(&mut self, simd: S, texture: &BoundTexture<'_>, entry: usize, tiles: Tiles) {
        let BoundTexture { words, atlas, state, .. } = *texture;
        let ([left, top], pitch) =
            (each!(axis in 0..2 => usize::from(atlas.corner[axis][entry])), atlas.pitch);
        let last = each!(axis in 0..2 => u32::from(atlas.last[axis][entry]));
        let wraps = each!(axis in 0..2 => if clamps(state.mode, axis) { !0 } else { last[axis] });
        let (words, mut at_edges) = (&words[top * pitch + left..], 0);
        let mut offsets: Words = [0; _];
        for first in (0..CAPACITY).step_by(8 * S::TILES) {
            let [x, y] = each!(axis in 0..2 => U32::from_words(simd, &self.axes[axis].corners[first..]) & wraps[axis]);
            let [across, down] = each!(axis in 0..2 => {
                let at = [x, y][axis];
                at.min(256).signed().gt(last[axis] as i32 - 3)
            });
            ((y * pitch as u32 + x) | (across | down).unsigned()).to_words(&mut offsets[first..]);
        }
        let length = words.len().saturating_sub(3 * pitch);
        let rows = each!(row in 0..4 => &words[(row * pitch).min(words.len())..][..length]);
        for tile in members(tiles) {
            let at = offsets[tile] as usize;
            if at < length && length - at >= 4 {
                each!(row in 0..4 => *self.row(tile, row) = *rows[row][at..].first_chunk().expect("it is inside"));
            } else {
                at_edges |= 1 << tile;
            }
        }
        self.fetch_each(texture, entry, at_edges, |[x, y]| words[y as usize * pitch + x as usize]);
        if let Some(palette) = texture.palette.filter(|_| texture.texels == Texels::Indexed) {
            for tile in members(tiles) {
                let indices = each!(half in 0..2 => self.texels[half].get(simd.tile(), tile));
                let colors = look_up(simd.tile(), palette, indices);
                each!(half in 0..2 => self.texels[half].set(tile, colors[half]));
            }
        }
    }

    /// Takes the patches' texels one by one.
    #[inline(always)]
    fn fetch_each(
        &mut self,
        texture: &BoundTexture<'_>,
        entry: usize,
        tiles: Tiles,
        texel: impl Fn([u32; 2]) -> u32,
    ) {
        for tile in members(tiles) {
            let [columns, rows]: [[u32; 4]; 2] = each!(axis in 0..2 => {
                let (first, last) = (self.axes[axis].corners[tile] as i32, texture.atlas.last[axis][entry].into());
                let clamps = clamps(texture.state.mode, axis);
                from_fn(|i| if clamps { (first + i as i32).clamp(0, last) } else { (first + i as i32) & last } as u32)
            });
            each!(row in 0..4 => *self.row(tile, row) = each!(column in 0..4 => texel([columns[column], rows[row]])));
        }
    }

    #[inline(always)]
    fn row(&mut self, tile: usize, row: usize) -> &mut [u32; 4] {
        let rows: &mut [[u32; 4]; 2] = transmute_mut!(&mut self.texels[row % 2].0[tile]);
        &mut rows[row / 2]
    }

    /// Point sampling is filtering without fractions.
    #[inline(always)]
    fn bilinear<S: Simd, const CHANNELS: usize>(
        &self,
        simd: S,
        (mode, unit, lod): (TextureMode, usize, u16),
        (tiles, count): (Tiles, usize),
        planes: &mut Planes,
    ) {
        let (one, to) = (simd.tile(), Plane::texel(unit));
        let fraction_bits = if mode.contains(TextureMode::MAGNIFY_BILINEAR) { 15 } else { 0 };
        let right_half =
            U16::repeat(simd, pattern(one, |column, _| if column < 2 { 0 } else { !0 }));
        let rows = U16::repeat(simd, pattern(one, |_, row| row as u16));
        let (whole, lod) = ((1 << S::TILES) - 1, U16::splat(simd, lod));
        for tile in vectors::<S>(count) {
            let wanted = (tiles | !0 << 1 << (count - 1)) >> tile & whole;
            if wanted == 0 {
                continue;
            }
            let places = each!(axis in 0..2 => {
                let [first, across, down] = each!(term in 0..3 => {
                    U32::spread(simd, &self.axes[axis].terms[term][tile..]).cast::<u16>()
                });
                first + (across & right_half) + down * rows
            });
            let weights = each!(axis in 0..2 => ((places[axis] >> (PATCH_BITS - 4)) & fraction_bits) * 255 + 16);
            let [column, row] = each!(axis in 0..2 => places[axis] >> PATCH_BITS);
            // A tile without a patch has any numbers.
            let upper = (column * 0x0101 + row * 0x0404 + 0x0100) & 0x0F0F;
            let lower = (upper + 0x0404) & 0x0F0F;
            let [b, g, r, a] =
                U32::tables_of_bytes(each!(half in 0..2 => self.texels[half].get(simd, tile)));
            let tables = if CHANNELS == 1 { [b; 4] } else { [r, g, b, a] };
            let colors = each!(i in 0..4 => {
                bilinear_channel(each!(bytes in [upper, lower] => tables[i].shuffle(bytes)), weights)
            });
            if wanted == whole {
                each!(i in 0..4 => if i < CHANNELS { planes.set(to[i], tile, colors[i]) });
                planes.set(Plane::lod(unit), tile, lod);
            } else {
                let mask = U16::mask(simd, if wanted == 1 { 0xFFFF } else { 0xFFFF << 16 });
                each!(i in [0, 1, 2, 3, 4] => if i < CHANNELS || i == 4 {
                    let (plane, value) = if i == 4 { (Plane::lod(unit), lod) } else { (to[i % 4], colors[i % 4]) };
                    planes.set(plane, tile, mask.select(value, planes.get(simd, plane, tile)));
                });
            }
        }
    }
}

#[inline(always)]
fn clamps(mode: TextureMode, axis: usize) -> bool {
    mode.contains([TextureMode::CLAMP_S, TextureMode::CLAMP_T][axis])
}

#[inline(always)]
fn at<S: Simd>([dx, dy]: [F32<S>; 2], [start, across, down]: [f32; 3]) -> F32<S> {
    dx * across + start + dy * down
}

#[inline(always)]
fn abs<S: Simd>(value: F32<S>) -> F32<S> {
    value.cast::<u32>().without(SIGN).cast()
}

/// Magnitudes compare as their bits do, and a NaN's is the greatest.
#[inline(always)]
fn is_within<S: Simd>(value: F32<S>, limit: f32) -> I32<S> {
    (abs(value).cast::<i32>() - limit.to_bits() as i32) >> 31
}
