//! Fetches and filters texels.

use crate::pipeline::draw::BoundTexture;
use crate::pipeline::plan::plane::{Plane, Planes, Values};
use crate::pipeline::raster::list::vectors;
use crate::pipeline::{Palette, Texels};
use crate::regs::TextureMode;
use crate::simd::{Gather, Lanes, Simd, U16, U32, each, stage};

/// For each pixel, its upper left texel and the sixteenths of the way across and down from that.
#[derive(Clone, Copy)]
pub(crate) struct Footprints<'a> {
    pub texels: Gather<'a>,
    pub fractions: &'a [Values<u16>; 2],
}

/// Fills those of TMU `unit`'s planes that are used: colour, alpha or both.
#[inline(always)]
pub(crate) fn filter<S: Simd>(
    simd: S,
    texture: &BoundTexture<'_>,
    at: Footprints<'_>,
    tiles: usize,
    planes: &mut Planes,
    unit: usize,
    [color, alpha]: [bool; 2],
) {
    let to = Plane::texel(unit);
    let filters =
        texture.state.mode.intersects(TextureMode::MINIFY_BILINEAR | TextureMode::MAGNIFY_BILINEAR);
    let palette = texture.palette.filter(|_| texture.texels == Texels::Indexed);
    match (texture.texels, filters, alpha) {
        _ if !color && !alpha => {}
        (Texels::Grey, ..) => stage!(simd, grey(simd, at, tiles, planes, to[0])),
        (_, false, _) => stage!(simd, point(simd, at, tiles, planes, to, palette)),
        (Texels::Argb, true, false) => {
            stage!(simd, bilinear::<S, 3>(simd, at, tiles, planes, to, None))
        }
        (Texels::Argb, true, true) => {
            stage!(simd, bilinear::<S, 4>(simd, at, tiles, planes, to, None))
        }
        (Texels::Indexed, true, _) => {
            stage!(simd, bilinear::<S, 4>(simd, at, tiles, planes, to, palette))
        }
    }
}

/// `16 − fraction` in the low byte and `fraction` in the high one.
#[inline(always)]
fn weights<S: Simd>(simd: S, fractions: &Values<u16>, tile: usize) -> U16<S> {
    let fraction = fractions.get(simd, tile);
    fraction << 8 | (16 - fraction)
}

/// Mixes the pairs of bytes in `upper` and in `lower` across, and the two results down.
#[inline(always)]
pub(super) fn bilinear_channel<S: Simd>(
    [upper, lower]: [U16<S>; 2],
    [across, down]: [U16<S>; 2],
) -> U16<S> {
    let both = upper.dot(across) >> 4 | (lower.dot(across) << 4 & 0xFF00);
    both.dot(down) >> 4
}

#[inline(always)]
fn bilinear<S: Simd, const CHANNELS: usize>(
    simd: S,
    at: Footprints<'_>,
    tiles: usize,
    planes: &mut Planes,
    to: [Plane; 4],
    palette: Option<&Palette>,
) {
    for tile in vectors::<S>(tiles) {
        let weights = each!(axis in 0..2 => weights(simd, &at.fractions[axis], tile));
        let rows = at.texels.pairs::<S, 2>(simd, tile);
        let [upper, lower] = each!(row in 0..2 => {
            let mut pairs = each!(part in 0..4 => rows[part][row]);
            if let Some(palette) = palette {
                let [[a, b], [c, d]] = each!(i in [0, 2] => look_up(simd, palette, [pairs[i].cast(), pairs[i + 1].cast()]));
                pairs = each!(colors in [a, b, c, d] => colors.cast());
            }
            let [b, g, r, a] = U16::split_channels(pairs);
            [r, g, b, a]
        });
        each!(i in 0..4 => if i < CHANNELS {
            planes.set(to[i], tile, bilinear_channel([upper[i], lower[i]], weights));
        });
    }
}

#[inline(always)]
fn grey<S: Simd>(simd: S, at: Footprints<'_>, tiles: usize, planes: &mut Planes, to: Plane) {
    for tile in vectors::<S>(tiles) {
        let weights = each!(axis in 0..2 => weights(simd, &at.fractions[axis], tile));
        planes.set(to, tile, bilinear_channel(halves(at.texels.words(simd, tile)), weights));
    }
}

#[inline(always)]
fn point<S: Simd>(
    simd: S,
    at: Footprints<'_>,
    tiles: usize,
    planes: &mut Planes,
    to: [Plane; 4],
    palette: Option<&Palette>,
) {
    for tile in vectors::<S>(tiles) {
        let mut texels = at.texels.words(simd, tile);
        if let Some(palette) = palette {
            texels = look_up(simd, palette, texels);
        }
        let [green_blue, alpha_red] = halves(texels);
        let color = [alpha_red & 255, green_blue >> 8, green_blue & 255, alpha_red >> 8];
        each!(i in 0..4 => planes.set(to[i], tile, color[i]));
    }
}

/// The low halves and the high ones.
#[inline(always)]
fn halves<S: Simd>([first, second]: [U32<S>; 2]) -> [U16<S>; 2] {
    [U16::pack([first & 0xFFFF, second & 0xFFFF]), U16::pack([first >> 16, second >> 16])]
}

/// Replaces the index in each 32-bit texel by its colour, and keeps the alpha.
#[inline(always)]
pub(super) fn look_up<S: Simd>(simd: S, palette: &Palette, texels: [U32<S>; 2]) -> [U32<S>; 2] {
    let [mut first, mut second] = [[Lanes::default(); 2]; 2];
    let indices = each!(i in 0..2 => texels[i] & 255);
    let storage = [&mut first[..S::TILES], &mut second[..S::TILES]];
    let colors = Gather::new(
        palette,
        0,
        storage,
        #[inline(always)]
        |_| indices,
    )
    .words(simd, 0);
    each!(i in 0..2 => colors[i] | (texels[i] ^ indices[i]))
}
