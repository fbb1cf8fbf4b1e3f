//! What the chain of TMUs makes of its textures, as one image or the product of two.

use std::collections::HashMap;

use super::corner::Corner;
use super::images::{Image, Images};
use crate::chip::{Chip, Color, Tmu};
use crate::inspect::OutOfRange;
use crate::inspect::mode::tmus_in_use;
use crate::inspect::survey::{decode, inputs_of};
use crate::reference::texture::combine;
use crate::regs::{TexelFormat, TextureMode};

pub(super) const WHITE: Color = Color::from_rgb([255; 3], 255);
/// Texels that tell a combiner's forms apart.
pub(super) const PROBES: [Color; 3] = [
    Color::from_rgb([200, 100, 50], 180),
    Color::from_rgb([30, 220, 140], 60),
    Color::from_rgb([0; 3], 0),
];

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Sampler {
    /// Across and down.
    pub clamps: [bool; 2],
    pub filters_magnified: bool,
    pub filters_minified: bool,
    pub has_mipmaps: bool,
    pub is_trilinear: bool,
}

#[derive(Clone)]
pub(super) struct Layer {
    pub unit: usize,
    pub image: Image,
    pub sampler: Sampler,
    pub has_perspective: bool,
    /// Its width and height in texels of level 0.
    extent: [f32; 2],
}

#[derive(Clone, Default)]
pub(super) struct Layers {
    pub base: Option<Layer>,
    /// What that is multiplied by.
    pub second: Option<Layer>,
    /// A second texture counts in another way.
    pub lack_one: bool,
}

/// By all that they depend on.
pub(super) type KnownLayers = HashMap<Vec<u64>, Layers>;

impl Layer {
    fn new(unit: usize, tmu: &Tmu, output: impl Fn(Color) -> Color) -> Self {
        let ((least, greatest), level, mode) = (tmu.lod_limits(), tmu.largest_level(), tmu.mode);
        let size = [level.width, level.height];
        Self {
            unit,
            image: Image::new(size, decode(tmu).map(output)),
            sampler: Sampler {
                clamps: [TextureMode::CLAMP_S, TextureMode::CLAMP_T].map(|it| mode.contains(it)),
                filters_magnified: mode.contains(TextureMode::MAGNIFY_BILINEAR),
                filters_minified: mode.contains(TextureMode::MINIFY_BILINEAR),
                has_mipmaps: least >> 8 < greatest >> 8,
                is_trilinear: mode.contains(TextureMode::TRILINEAR),
            },
            has_perspective: mode.contains(TextureMode::PERSPECTIVE),
            extent: size.map(|side| (side << tmu.level_at(least.min(greatest))) as f32),
        }
    }

    pub fn uv(&self, corner: &Corner) -> [f32; 2] {
        let [s, t, w] = corner.tmus[self.unit];
        let w = if self.has_perspective { w } else { 1.0 };
        [s / w / self.extent[0], t / w / self.extent[1]]
            .map(|it| if it.is_finite() { it } else { 0.0 })
    }
}

impl Layers {
    pub fn of(
        chip: &Chip,
        known: &mut KnownLayers,
        images: &mut Images,
    ) -> Result<Self, OutOfRange> {
        let tmus = tmus_in_use(chip);
        let inputs = |tmu| inputs_of(tmu).into_iter().map(u64::from).chain([tmu.ram.now()]);
        let key: Vec<_> = tmus.iter().flat_map(inputs).collect();
        if !tmus.is_empty() && !known.contains_key(&key) {
            for level in tmus.iter().map(Tmu::largest_level) {
                images.charge([level.width, level.height])?;
            }
            known.insert(key.clone(), Self::new(tmus));
        }
        Ok(known.get(&key).cloned().unwrap_or_default())
    }

    fn new(tmus: &[Tmu]) -> Self {
        // With `own` in TMU `unit`, and `other` in any other.
        let output = |unit: usize, own: Color, other: Color| {
            tmus.iter().enumerate().rfold(Color::default(), |upstream, (index, tmu)| {
                let (least, greatest) = tmu.lod_limits();
                combine(tmu, least.min(greatest), upstream, if index == unit { own } else { other })
            })
        };
        let pairs =
            || PROBES.into_iter().flat_map(|a| [WHITE, PROBES[0], PROBES[1]].map(|b| (a, b)));
        let counts = |unit: usize| {
            unit < tmus.len()
                && pairs().any(|(a, b)| !is_near(output(unit, a, b), output(unit, WHITE, b)))
        };
        let layer = |unit, other| Layer::new(unit, &tmus[unit], |own| output(unit, own, other));
        if !(counts(0) && counts(1)) {
            // Trilinear filtering takes both units, and at its largest level only one of them.
            return Self {
                base: Some(layer(usize::from(counts(1)), PROBES[2])),
                ..Self::default()
            };
        }
        let is_lightmap =
            |tmu: &Tmu| matches!(tmu.mode.format(), TexelFormat::Intensity8 | TexelFormat::Alpha8);
        let base = usize::from(is_lightmap(&tmus[0]));
        let is_product = pairs().all(|(a, b)| {
            let product = times(output(0, a, WHITE), output(0, WHITE, b));
            is_near(Color { a: product.a, ..output(0, a, b) }, product)
        });
        if is_product {
            Self {
                base: Some(layer(base, WHITE)),
                second: Some(layer(1 - base, WHITE)),
                lack_one: false,
            }
        } else {
            let other = mean(decode(&tmus[1 - base]));
            Self { base: Some(layer(base, other)), second: None, lack_one: true }
        }
    }
}

fn channels(Color { r, g, b, a }: Color) -> [u8; 4] {
    [r, g, b, a]
}

/// But for the combiners' rounding.
pub(super) fn is_near(a: Color, b: Color) -> bool {
    channels(a).into_iter().zip(channels(b)).all(|(a, b)| a.abs_diff(b) <= 2)
}

pub(super) fn times(a: Color, b: Color) -> Color {
    let [r, g, b, a] = std::array::from_fn(|i| {
        (u32::from(channels(a)[i]) * u32::from(channels(b)[i]) / 255) as u8
    });
    Color { r, g, b, a }
}

pub(super) fn mean(colors: impl Iterator<Item = Color>) -> Color {
    let (mut sums, mut count) = ([0; 4], 0);
    for color in colors {
        (sums, count) =
            (std::array::from_fn(|i| sums[i] + u64::from(channels(color)[i])), count + 1);
    }
    let [r, g, b, a] = sums.map(|sum| (sum / count.max(1)) as u8);
    Color { r, g, b, a }
}
