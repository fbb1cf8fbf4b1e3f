//! From a TMU's gradients to each pixel's level of detail, texels and filter weights.

use zerocopy::FromZeros;

use super::filter::Footprints;
use super::iterators::{Iterators, W, headroom};
use super::lod::Lengths;
use super::perspective::{Reciprocals, WRange};
use super::projection::Projections;
use crate::chip::color::lod_dither;
use crate::pipeline::draw::BoundTexture;
use crate::pipeline::plan::plane::{Plane, Planes, Values};
use crate::pipeline::raster::list::List;
use crate::pipeline::shade::depth::wraps;
use crate::pipeline::{Draw, Texels, TextureState, pattern};
use crate::regs::TextureMode;
use crate::simd::{Gather, I16, I32, Simd, U16, U32, each, stage};

/// Where the coordinates come from: perspective with W in its usual range, [`Projections`], or else
/// the general way.
const USUAL: u8 = 0;
const PROJECTED: u8 = 1;
const ANY: u8 = 2;

#[derive(FromZeros)]
pub(crate) struct Locator {
    iterators: Iterators,
    reciprocals: Reciprocals,
    projections: Projections,
    lengths: Lengths,
    offsets: [Values<u32>; 2],
    fractions: [Values<u16>; 2],
}

impl Locator {
    /// Finds what TMU `unit` samples, and leaves its LOD in the planes.
    #[inline(always)]
    pub fn locate<'a, S: Simd>(
        &'a mut self,
        simd: S,
        draw: &'a Draw<'_>,
        list: &List,
        planes: &mut Planes,
        unit: usize,
        after_other_unit: bool,
    ) -> Footprints<'a> {
        let texture = draw.texture(unit);
        let way = if draw.program.scale > 1 {
            let (projections, lod) = (&mut self.projections, &mut self.reciprocals.lod);
            stage!(simd, projections.compute(simd, draw, list, unit, lod));
            PROJECTED
        } else {
            self.iterate(simd, draw, list, unit, after_other_unit)
        };
        let (needs_lod, lengths) = (texture.state.needs_lod(), &mut self.lengths);
        if needs_lod {
            stage!(simd, lengths.measure(simd.tile(), draw, list, unit));
        }

        let to = (planes, Plane::lod(unit));
        macro_rules! address {
            ($way:ident) => {
                if needs_lod {
                    stage!(simd, self.address::<S, $way, true>(simd, draw, &texture, list, to))
                } else {
                    stage!(simd, self.address::<S, $way, false>(simd, draw, &texture, list, to))
                }
            };
        }
        match way {
            USUAL => address!(USUAL),
            PROJECTED => address!(PROJECTED),
            _ => address!(ANY),
        }
    }

    /// Sets up the chip's own iterators and reciprocals, and says which way they allow.
    #[inline(always)]
    fn iterate<S: Simd>(
        &mut self,
        simd: S,
        draw: &Draw<'_>,
        list: &List,
        unit: usize,
        after_other_unit: bool,
    ) -> u8 {
        let mode = draw.state.textures[unit].mode;
        let perspective = mode.contains(TextureMode::PERSPECTIVE);
        let shifts = if perspective { headroom(mode, 29) } else { headroom(mode, 14) };
        self.iterators.set_up(simd, draw, list, unit, shifts);

        let same_w = |&index: &u16| {
            draw.texture_parameters(index, 0).w == draw.texture_parameters(index, 1).w
        };
        let has_reciprocals = after_other_unit
            && draw.state.textures[1].mode.contains(TextureMode::PERSPECTIVE)
            && list.triangles().iter().all(same_w);
        let w_of = |&index: &u16| draw.texture_parameters(index, unit).w;
        if perspective
            && !has_reciprocals
            && !self.reciprocals.try_constant(simd, list, list.triangles().iter().map(w_of))
        {
            let iterators = &self.iterators;
            self.reciprocals.compute(
                simd,
                list.len(),
                list.triangles().iter().map(w_of).any(wraps),
                // TMU 0 may use them after this one.
                draw.state.textures[..=unit].iter().any(TextureState::needs_lod),
                #[inline(always)]
                move |tile, plus| iterators.values(simd, list, tile, W, plus),
            );
        }

        let usual = perspective && self.reciprocals.range != WRange::Any;
        if perspective && !usual {
            // Scaling S and T down brings in the bits that the headroom would lose.
            self.iterators.set_up(simd, draw, list, unit, [0; 2]);
        }
        if usual { USUAL } else { ANY }
    }

    /// `LOD` finds one for each pixel.
    #[inline(always)]
    fn address<'a, S: Simd, const WAY: u8, const LOD: bool>(
        &'a mut self,
        simd: S,
        draw: &Draw<'_>,
        texture: &BoundTexture<'a>,
        list: &List,
        (planes, lod_plane): (&mut Planes, Plane),
    ) -> Footprints<'a> {
        let Self {
            iterators,
            reciprocals,
            projections,
            lengths,
            offsets: [first, second],
            fractions,
        } = self;
        let (mode, atlas) = (texture.state.mode, *texture.atlas);
        let perspective = mode.contains(TextureMode::PERSPECTIVE);
        let clamps = [mode.contains(TextureMode::CLAMP_S), mode.contains(TextureMode::CLAMP_T)];
        let choice = LodChoice::new(simd, draw, texture.state, LOD);
        let strides = 1 | (atlas.pitch as i32) << 16;

        let padded = list.len().next_multiple_of(S::TILES);
        let storage = [&mut first.0[..padded], &mut second.0[..padded]];
        let texels = Gather::new(
            texture.words,
            // A grey word holds the row below too.
            if texture.texels == Texels::Grey { 0 } else { atlas.pitch },
            storage,
            #[inline(always)]
            |tile| {
                let (lod, fraction_bits) = if !LOD {
                    (choice.greatest, choice.magnified)
                } else if WAY == ANY && !perspective {
                    choice.limit(lengths.lod(simd, tile) + choice.bias)
                } else {
                    let from_w = reciprocals.lod.get(simd, tile);
                    choice.limit((lengths.lod(simd, tile) + choice.bias).saturating_add(from_w))
                };
                planes.set(lod_plane, tile, lod.unsigned());
                // A mask is −1, so the greatest LOD has the entry after its level's.
                let entry = (lod.unsigned() >> 8) - lod.eq(choice.greatest).unsigned();
                let (level, half_texel) =
                    (entry.look_up_16(&atlas.level).zip(0), fraction_bits.signed() & 8);

                let coordinates = match WAY {
                    USUAL => iterators.project(simd, list, tile, reciprocals),
                    PROJECTED => {
                        each!(axis in 0..2 => each!(i in 0..2 => projections.coordinates[axis][i].get(simd, tile)))
                    }
                    _ => iterators.any(simd, list, tile, reciprocals, mode),
                };
                let [column, row] = each!(axis in 0..2 => {
                    let last = entry.look_up_16(&atlas.last[axis]);
                    let at = sixteenths(coordinates[axis], level, last, half_texel, clamps[axis]);
                    fractions[axis].set(tile, at & fraction_bits);
                    (at >> 4 & last) + entry.look_up_16(&atlas.corner[axis])
                });
                let places = column.zip(row);
                each!(i in 0..2 => places[i].signed().dot(strides).unsigned())
            },
        );
        Footprints { texels, fractions }
    }
}

/// How a pixel's LOD and its filter are chosen.
struct LodChoice<S: Simd> {
    least: I16<S>,
    greatest: I16<S>,
    /// With any dither.
    bias: I16<S>,
    /// Which of a coordinate's four fraction bits count. Point sampling is filtering with none.
    minified: U16<S>,
    magnified: U16<S>,
}

impl<S: Simd> LodChoice<S> {
    #[inline(always)]
    fn new(simd: S, draw: &Draw<'_>, texture: &TextureState, varies: bool) -> Self {
        let [least, greatest] = each!(i in 0..2 => I16::splat(simd, texture.lod_limits[i]));
        let [minified, magnified] = each!(flag in [TextureMode::MINIFY_BILINEAR, TextureMode::MAGNIFY_BILINEAR] => {
            U16::splat(simd, if texture.mode.contains(flag) { 15 } else { 0 })
        });
        let mut bias = I16::splat(simd.tile(), texture.lod_bias);
        if varies && texture.mode.contains(TextureMode::LOD_DITHER) {
            let dither = |x, row| lod_dither(x, draw.state.line_in_tile(row)).into();
            bias = bias + pattern(simd.tile(), dither).signed();
        }
        Self { least, greatest, bias: I16::repeat(simd, bias), minified, magnified }
    }

    /// The limited LOD, and the fraction bits that count.
    #[inline(always)]
    fn limit(&self, lod: I16<S>) -> (I16<S>, U16<S>) {
        let fraction_bits = lod.gt(self.least).select(self.minified, self.magnified);
        (lod.max(self.least).min(self.greatest), fraction_bits)
    }
}

/// One coordinate in sixteenths of its level's texels, from the centre of the first one on.
#[inline(always)]
fn sixteenths<S: Simd>(
    coordinate: [I32<S>; 2],
    level: [U32<S>; 2],
    last_texel: U16<S>,
    half_texel: I16<S>,
    clamps: bool,
) -> U16<S> {
    let shift = if clamps { 14 } else { 17 };
    let at = I16::pack(each!(i in 0..2 => coordinate[i].shr_each(level[i].signed() + shift)));
    if clamps {
        // Beyond the centre of an edge texel, both texels are that one.
        (at.max(half_texel) - half_texel).min(last_texel.signed() << 4).unsigned()
    } else {
        (at - half_texel).unsigned()
    }
}
