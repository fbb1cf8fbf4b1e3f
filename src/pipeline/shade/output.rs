//! Blending, dithering and the writes.

use crate::chip::color::dither_threshold;
use crate::enhancement::{Mark, Opacity, TileMarks};
use crate::pipeline::plan::plane::{Plane, Planes};
use crate::pipeline::plan::step::Output;
use crate::pipeline::raster::list::List;
use crate::pipeline::{Band, Draw};
use crate::regs::{BlendFactor, FbzMode};
use crate::simd::{Lanes, Simd, TileSimd, U16, each, stage};

/// A tile's dither thresholds: by how far its rows are shifted, under the 4×4 and the 2×2 matrix.
static THRESHOLDS: [[Lanes; 2]; 4] = {
    let mut tiles = [[Lanes([0; 16]); 2]; 4];
    let mut i = 0;
    while i < 4 * 16 {
        let (shift, lane) = (i / 16, i % 16);
        let (x, row) = (lane as i32 % 4, lane as i32 / 4 + 4 - shift as i32);
        tiles[shift][0].0[lane] = dither_threshold(FbzMode::empty(), x, row) as u16;
        tiles[shift][1].0[lane] = dither_threshold(FbzMode::DITHER_2X2, x, row) as u16;
        i += 1;
    }
    tiles
};

const BY_ALPHA: [BlendFactor; 2] = [BlendFactor::SourceAlpha, BlendFactor::InverseSourceAlpha];

#[inline(always)]
pub(crate) fn write_color<S: Simd>(
    simd: S,
    draw: &Draw<'_>,
    list: &List,
    planes: &Planes,
    band: &mut Band,
    inputs: Output,
) {
    if !band.marks.is_empty() && inputs.opacity != Opacity::Never && !draw.program.is_marked_early {
        mark(simd, draw, list, planes, band, inputs);
    }
    macro_rules! write_with {
        ($factors:expr) => {
            if inputs.true_color {
                stage!(simd, write(simd.tile(), draw, list, planes, band, (inputs, $factors, true)))
            } else {
                stage!(
                    simd,
                    write(simd.tile(), draw, list, planes, band, (inputs, $factors, false))
                )
            }
        };
    }
    // The factors of glass and of lightmaps get loops in which they are constants.
    use BlendFactor::{Color, InverseColor, Zero};
    match inputs.blend_factors(&draw.state.fbi) {
        None => write_with!(None),
        Some(BY_ALPHA) => write_with!(Some(BY_ALPHA)),
        Some([Zero, InverseColor]) => write_with!(Some([Zero, InverseColor])),
        Some([Zero, Color]) => write_with!(Some([Zero, Color])),
        Some([Color, Zero]) => write_with!(Some([Color, Zero])),
        Some(factors) => write_with!(Some(factors)),
    }
}

#[inline(always)]
fn mark<S: Simd>(
    simd: S,
    draw: &Draw<'_>,
    list: &List,
    planes: &Planes,
    band: &mut Band,
    inputs: Output,
) {
    stage!(simd, {
        let (simd, start) = (simd.tile(), band.buffer_start(draw.state.color_buffer));
        let marks = &mut band.marks[start..];
        for (entry, tile) in list.tiles[..list.len()].iter().enumerate() {
            if marks[tile.place()] == TileMarks::DRAWN {
                continue;
            }
            let [mask, alpha] =
                each!(plane in [Plane::MASK, inputs.alpha] => planes.get(simd, plane, entry));
            marks[tile.place()].set(opaque(inputs.opacity, mask, alpha), Mark::Drawn);
        }
    });
}

/// The lanes of `mask` that leave nothing of what was there.
#[inline(always)]
pub(crate) fn opaque<T: TileSimd>(opacity: Opacity, mask: U16<T>, alpha: U16<T>) -> u16 {
    match opacity {
        Opacity::Never => 0,
        Opacity::Always => mask.bits() as u16,
        Opacity::ByAlpha => {
            (mask & alpha.signed().gt(i16::from(Opacity::SOLID - 1)).unsigned()).bits() as u16
        }
    }
}

/// What is written, the blend factors, and whether the band has true colour.
type Manner = (Output, Option<[BlendFactor; 2]>, bool);

#[inline(always)]
fn write<T: TileSimd>(
    simd: T,
    draw: &Draw<'_>,
    list: &List,
    planes: &Planes,
    band: &mut Band,
    manner: Manner,
) {
    let (writer, tiles) = (ColorWriter::new(simd, draw, band), &mut *band.tiles);
    for (entry, tile) in list.tiles[..list.len()].iter().enumerate() {
        writer.tile(
            tiles,
            tile.place(),
            planes.get(simd, Plane::MASK, entry),
            manner,
            #[inline(always)]
            |plane| planes.get(simd, plane, entry),
        );
    }
}

/// Writes colours into one buffer of a band.
pub(crate) struct ColorWriter<T: TileSimd> {
    simd: T,
    dithers: bool,
    threshold: U16<T>,
    /// For the 5-bit and the 6-bit fields: multiplying by it shifts one up and, unless dither is
    /// subtracted, repeats it below.
    widen: [U16<T>; 2],
    /// What subtracting the dither adds to them.
    rest: [U16<T>; 2],
    color_start: usize,
    blue_start: usize,
    aux_start: usize,
}

impl<T: TileSimd> ColorWriter<T> {
    #[inline(always)]
    pub fn new(simd: T, draw: &Draw<'_>, band: &Band) -> Self {
        let (mode, buffer) = (draw.state.fbi.mode, draw.state.color_buffer);
        let dithers = mode.contains(FbzMode::DITHER);
        let matrix = usize::from(mode.contains(FbzMode::DITHER_2X2));
        let threshold = U16::get(simd, &THRESHOLDS[draw.state.shift[1] as usize % 4][matrix]);
        let undithers = dithers && mode.contains(FbzMode::DITHER_SUBTRACT);
        let rest = if undithers { 15 - threshold } else { U16::splat(simd, 0) };
        let repeat = u16::from(!undithers);
        Self {
            simd,
            dithers,
            threshold,
            widen: [U16::splat(simd, 32 + repeat), U16::splat(simd, (64 + repeat) << 7)],
            rest: [rest >> 1, rest >> 2],
            color_start: band.buffer_start(buffer),
            blue_start: band.buffer_start(buffer + Band::BLUE),
            aux_start: band.buffer_start(2),
        }
    }

    /// Writes the pixels in `mask` of the tile at `place`. `plane` gives the tile's inputs.
    #[inline(always)]
    pub fn tile(
        &self,
        tiles: &mut [Lanes],
        place: usize,
        mask: U16<T>,
        (inputs, factors, true_color): Manner,
        plane: impl Fn(Plane) -> U16<T>,
    ) {
        let simd = self.simd;
        let stored = U16::get(simd, &tiles[self.color_start + place]);
        let blue =
            if true_color { U16::get(simd, &tiles[self.blue_start + place]) } else { stored };
        let mut color = each!(i in 0..3 => plane(inputs.color[i]));
        // Many programs leave blending on for what is solid.
        let is_solid = factors == Some(BY_ALPHA) && !(plane(inputs.alpha) ^ 255).any();
        if let Some(factors) = factors.filter(|_| !is_solid) {
            let old =
                if true_color { [stored >> 8, stored & 255, blue] } else { self.widen(stored) };
            let mut old_alpha = U16::splat(simd, 255);
            if inputs.stored_alpha {
                old_alpha = old_alpha & U16::get(simd, &tiles[self.aux_start + place]);
            }
            color = blend(
                simd,
                factors,
                [color, old],
                [plane(inputs.alpha), old_alpha],
                #[inline(always)]
                |i| plane(inputs.before_fog[i]),
            );
        }
        let word = if true_color {
            tiles[self.blue_start + place] = mask.select(color[2], blue).lanes();
            color[0] << 8 | color[1]
        } else if self.dithers {
            dither(color, self.threshold)
        } else {
            truncate(color)
        };
        tiles[self.color_start + place] = mask.select(word, stored).lanes();
    }

    /// The stored colour as blending sees it.
    #[inline(always)]
    fn widen(&self, stored: U16<T>) -> [U16<T>; 3] {
        let ([widen5, widen6], [rest5, rest6]) = (self.widen, self.rest);
        [
            (((stored >> 11) * widen5) >> 2) + rest5,
            (stored & 0x07E0).signed().mul_high(widen6.signed()).unsigned() + rest6,
            (((stored & 0x001F) * widen5) >> 2) + rest5,
        ]
    }
}

/// Each pair has the source's, then the destination's.
#[inline(always)]
fn blend<T: TileSimd>(
    simd: T,
    factors: [BlendFactor; 2],
    [color, old]: [[U16<T>; 3]; 2],
    [alpha, old_alpha]: [U16<T>; 2],
    before_fog: impl Fn(usize) -> U16<T>,
) -> [U16<T>; 3] {
    let weights: [[U16<T>; 3]; 2] = each!(side in 0..2 => {
        let opposite = [old, color][side];
        match factors[side] {
            BlendFactor::Zero => [U16::splat(simd, 0); 3],
            BlendFactor::SourceAlpha => [alpha + 1; 3],
            BlendFactor::Color => each!(i in 0..3 => opposite[i] + 1),
            BlendFactor::DestinationAlpha => [old_alpha + 1; 3],
            BlendFactor::One => [U16::splat(simd, 256); 3],
            BlendFactor::InverseSourceAlpha => [256 - alpha; 3],
            BlendFactor::InverseColor => each!(i in 0..3 => 256 - opposite[i]),
            BlendFactor::InverseDestinationAlpha => [256 - old_alpha; 3],
            BlendFactor::SaturateOrUnfogged if side == 0 => [alpha.min(256 - old_alpha) + 1; 3],
            BlendFactor::SaturateOrUnfogged => each!(i in 0..3 => before_fog(i) + 1),
        }
    });
    each!(i in 0..3 => (((color[i] * weights[0][i]) >> 8) + ((old[i] * weights[1][i]) >> 8)).min(255))
}

#[inline(always)]
fn truncate<T: TileSimd>([r, g, b]: [U16<T>; 3]) -> U16<T> {
    (r << 8 & 0xF800) | (g << 3 & 0x07E0) | b >> 3
}

#[inline(always)]
fn dither<T: TileSimd>([r, g, b]: [U16<T>; 3], threshold: U16<T>) -> U16<T> {
    let [r, b] = each!(c in [r, b] => c + c + threshold - (c >> 4) + (c >> 7));
    let g = (g << 2) + threshold - (g >> 4) + (g >> 6);
    (r << 7 & 0xF800) | ((g + g) & 0x07E0) | b >> 4
}

#[inline(always)]
pub(crate) fn write_aux<S: Simd>(
    simd: S,
    list: &List,
    planes: &Planes,
    band: &mut Band,
    value: Plane,
    add_stored_alpha: bool,
) {
    stage!(simd, {
        let (simd, aux_start) = (simd.tile(), band.buffer_start(2));
        let aux = &mut band.tiles[aux_start..];
        for (entry, tile) in list.tiles[..list.len()].iter().enumerate() {
            let [mask, value] =
                each!(plane in [Plane::MASK, value] => planes.get(simd, plane, entry));
            write_aux_tile(simd, &mut aux[tile.place()], mask, value, add_stored_alpha);
        }
    });
}

#[inline(always)]
pub(crate) fn write_aux_tile<T: TileSimd>(
    simd: T,
    tile: &mut Lanes,
    mask: U16<T>,
    mut value: U16<T>,
    add_stored_alpha: bool,
) {
    let stored = U16::get(simd, tile);
    if add_stored_alpha {
        value = (value + (stored & 255)).min(255);
    }
    *tile = mask.select(value, stored).lanes();
}
