//! A draw's combiner, tests and blending as an image times each corner's colour, alpha-blended.
//!
//! The reference renderer's own stages are tried on a few texels. If the combiner only multiplies,
//! the texture stays as it is. Otherwise its result is *baked* into the image.

use std::collections::{BTreeSet, HashMap};
use std::sync::LazyLock;

use super::Loss;
use super::corner::Corner;
use super::images::{Image, Images};
use super::layer::{Layer, PROBES, Sampler, WHITE, is_near, mean, times};
use crate::chip::{Color, Fbi};
use crate::inspect::OutOfRange;
use crate::reference::{blend, combine_and_test, fog_density};
use crate::regs::{AlphaMode, BlendFactor, Comparison, FbzMode, FogMode};

const BLACK: Color = Color::from_rgb([0; 3], 255);

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Material {
    /// With an index into the scene's images.
    pub texture: Option<(usize, Sampler)>,
    pub alpha: Alpha,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Alpha {
    #[default]
    Opaque,
    /// What has less than so many 255ths is left out.
    Mask(u8),
    Blend,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Blending {
    None,
    ByAlpha,
    Adds,
    Multiplies,
    Other,
}

/// All that an image depends on besides its texture.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Recipe {
    blending: Blending,
    /// Whether the texture's colour multiplies the corners', and whether its alpha does. `None` if
    /// it is baked.
    factors: Option<[bool; 2]>,
    /// The alpha test is the material's own.
    cutoff: Option<u8>,
    /// If it is baked or tested: the corner that stands for all, and the registers.
    inputs: Vec<u32>,
}

/// By the texture's address in memory. Each has its index, whether it is opaque and what it loses.
#[derive(Default)]
pub(super) struct KnownImages(HashMap<(*const u8, Recipe), (usize, bool, Option<Loss>)>);

pub(super) struct Shader<'a> {
    fbi: &'a Fbi,
    layer: Option<&'a Layer>,
    recipe: Recipe,
    typical: Corner,
    has_tests: bool,
}

impl<'a> Shader<'a> {
    /// There is at least one corner.
    pub fn new(fbi: &'a Fbi, layer: Option<&'a Layer>, corners: &[Corner]) -> Self {
        let (blending, test) = (Blending::of(fbi.alpha_mode), fbi.alpha_mode);
        let tests_alpha = test.contains(AlphaMode::TEST) && test.function() != Comparison::Always;
        let has_key = fbi.mode.intersects(FbzMode::CHROMA_KEY | FbzMode::ALPHA_MASK);
        let uses_alpha = tests_alpha || blending != Blending::None;
        let some = || corners.iter().step_by(corners.len().div_ceil(16));
        let holds = |keeps: fn(Color, Color) -> Color, factor: fn(Color) -> Color| {
            some().flat_map(|corner| PROBES.map(|texel| (corner.inputs(), texel))).all(
                |(inputs, texel)| {
                    let [color, white] =
                        [texel, WHITE].map(|it| combine_and_test(fbi, &inputs, it).0);
                    is_near(keeps(color, WHITE), keeps(times(white, factor(texel)), WHITE))
                },
            )
        };
        let multiplies = |keeps| {
            [false, true].into_iter().find(|&it| holds(keeps, if it { |it| it } else { |_| WHITE }))
        };
        let color = multiplies(|color, rest| Color { a: rest.a, ..color });
        let alpha = if uses_alpha {
            multiplies(|color, rest| Color { a: color.a, ..rest })
        } else {
            Some(true)
        };
        let is_simple = matches!(blending, Blending::None | Blending::ByAlpha | Blending::Adds);
        let factors = color.zip(alpha).map(Into::into).filter(|_| is_simple);

        let reference = test.reference() as u8;
        let cutoff = match test.function() {
            _ if !tests_alpha || has_key || blending != Blending::None => None,
            Comparison::Greater => reference.checked_add(1),
            Comparison::GreaterOrEqual => Some(reference),
            Comparison::NotEqual if reference == 0 => Some(1),
            _ => None,
        };
        let has_tests = cutoff.is_none() && (tests_alpha || has_key);
        let mut typical = Corner { color: mean(corners.iter().map(|it| it.color)), ..corners[0] };
        if factors.is_some() {
            // What shows at any corner stays.
            typical.color.a = corners.iter().map(|it| it.color.a).fold(0, u8::max);
        }
        let mut inputs = vec![test.bits()];
        if factors.is_none() || has_tests {
            let Fbi { color_path, mode, chroma_key, color0, color1, .. } = *fbi;
            inputs.extend([color_path.bits(), mode.bits(), chroma_key, color0, color1]);
            inputs.extend([typical.color.into(), typical.z as u32, typical.w as u32]);
        }
        Self {
            fbi,
            layer,
            recipe: Recipe { blending, factors, cutoff, inputs },
            typical,
            has_tests,
        }
    }

    fn shade(&self, corner: &Corner, texel: Color) -> (Color, bool) {
        combine_and_test(self.fbi, &corner.inputs(), texel)
    }

    /// The corner's colour, by which any image is multiplied.
    pub fn color(&self, corner: &Corner) -> [f32; 4] {
        let Recipe { blending, factors, cutoff, .. } = self.recipe;
        let (color, passes) =
            self.shade(corner, if self.layer.is_some() { WHITE } else { Color::default() });
        let [r, g, b, a] = match blending {
            _ if self.layer.is_some() && factors.is_none() => [1.0; 4],
            Blending::None if cutoff.is_none() => linear(Color { a: 255, ..color }),
            Blending::None | Blending::ByAlpha => linear(color),
            _ => flatten(self.fbi.alpha_mode, color).0,
        };
        [r, g, b, if self.has_tests && self.layer.is_none() && !passes { 0.0 } else { a }]
    }

    /// The fog's weight at a corner, and its colour.
    pub fn fog(&self, corner: &Corner) -> (f32, [f32; 3]) {
        let mode = self.fbi.fog_mode;
        if !mode.contains(FogMode::ENABLE) || mode.contains(FogMode::CONSTANT) {
            return (0.0, [0.0; 3]);
        }
        let color = if mode.contains(FogMode::ZERO_FOG_COLOR) { 0 } else { self.fbi.fog_color };
        let [r, g, b, _] = linear(color.into());
        ((fog_density(self.fbi, &corner.inputs(), &mut ()) + 1).min(256) as f32 / 256.0, [r, g, b])
    }

    pub fn material(
        &self,
        corners: &[Corner],
        (known, images): (&mut KnownImages, &mut Images),
        losses: &mut BTreeSet<Loss>,
    ) -> Result<Material, OutOfRange> {
        let Recipe { blending, factors, cutoff, .. } = self.recipe;
        let mut is_solid = corners.iter().all(|corner| self.color(corner)[3] == 1.0);
        let mut texture = None;
        if let Some(layer) = self.layer {
            let key = (layer.image.rgba.as_ptr(), self.recipe.clone());
            if !known.0.contains_key(&key) {
                images.charge(layer.image.size)?;
                let (image, loss) = self.image(&layer.image);
                let is_opaque = image.texels().all(|texel| texel.a == 255);
                known.0.insert(key.clone(), (images.index(image), is_opaque, loss));
            }
            let (index, is_opaque, loss) = known.0[&key];
            (texture, is_solid) = (Some((index, layer.sampler)), is_solid && is_opaque);
            let shown = |corner, texel| {
                let color = self.shade(corner, texel).0;
                let blended = blend(self.fbi.alpha_mode, color, color, PROBES[0]);
                Color { a: 0, ..if blending == Blending::None { color } else { blended } }
            };
            let differs =
                |corner, texel| !is_near(shown(corner, texel), shown(&self.typical, texel));
            let varies = factors.is_none()
                && corners.iter().any(|it| differs(it, WHITE) || differs(it, PROBES[1]));
            losses.extend(loss.into_iter().chain(varies.then_some(Loss::Combiner)));
        } else if blending == Blending::Multiplies {
            let tints =
                |corner| flatten(self.fbi.alpha_mode, self.shade(corner, Color::default()).0).1;
            losses.extend(corners.iter().any(tints).then_some(Loss::Tint));
        }
        let fog = self.fbi.fog_mode;
        let is_odd_fog = fog.contains(FogMode::ENABLE)
            && fog.intersects(FogMode::CONSTANT | FogMode::ZERO_PIXEL_COLOR);
        let is_stippled = self.fbi.mode.contains(FbzMode::STIPPLE) && self.fbi.stipple != !0;
        let all = [
            (blending == Blending::Adds, Loss::Addition),
            (blending == Blending::Other, Loss::Blending),
            (is_odd_fog, Loss::Fog),
            (is_stippled, Loss::Stipple),
        ];
        losses.extend(all.into_iter().filter_map(|(holds, loss)| holds.then_some(loss)));

        let alpha = match cutoff {
            _ if is_solid => Alpha::Opaque,
            _ if blending != Blending::None => Alpha::Blend,
            Some(cutoff) => Alpha::Mask(cutoff),
            None if self.has_tests => Alpha::Mask(128),
            None => Alpha::Opaque,
        };
        Ok(Material { texture, alpha })
    }

    fn image(&self, texture: &Image) -> (Image, Option<Loss>) {
        let (Recipe { blending, factors, .. }, mut tints) = (&self.recipe, false);
        let texels = texture.texels().map(|texel| {
            let color = match *factors {
                Some([color, alpha]) => Color {
                    a: if alpha { texel.a } else { 255 },
                    ..if color { texel } else { WHITE }
                },
                None => self.shade(&self.typical, texel).0,
            };
            match blending {
                Blending::None if self.has_tests => Color { a: 255, ..color },
                Blending::None | Blending::ByAlpha => color,
                _ => {
                    let (flat, is_tinted) = flatten(self.fbi.alpha_mode, color);
                    tints |= is_tinted;
                    encode(flat)
                }
            }
        });
        let mut image = Image::new(texture.size, texels);
        if self.has_tests {
            let hidden = texture.texels().map(|texel| !self.shade(&self.typical, texel).1);
            image = image.without(&hidden.collect::<Vec<_>>());
        }
        (image, (tints && *blending == Blending::Multiplies).then_some(Loss::Tint))
    }
}

impl Blending {
    fn of(mode: AlphaMode) -> Self {
        use BlendFactor::*;
        match [mode.source_color(), mode.destination_color()] {
            _ if !mode.contains(AlphaMode::BLEND) => Self::None,
            [One, Zero] => Self::None,
            [SourceAlpha, InverseSourceAlpha] => Self::ByAlpha,
            [One | SourceAlpha, One] => Self::Adds,
            [Color, Zero] | [Zero, Color | InverseColor | SourceAlpha | InverseSourceAlpha] => {
                Self::Multiplies
            }
            _ => Self::Other,
        }
    }
}

/// The colour and alpha that do to black and to white what `source` does. Also says whether it tints
/// the white, which they cannot.
fn flatten(mode: AlphaMode, source: Color) -> ([f32; 4], bool) {
    let [black, white] = [BLACK, WHITE].map(|behind| blend(mode, source, source, behind));
    let [[r, g, b, _], over_white] = [black, white].map(linear);
    let passed = (over_white[0] - r + over_white[1] - g + over_white[2] - b) / 3.0;
    let alpha = (1.0 - passed).max(r).max(g).max(b).clamp(0.0, 1.0);
    let [r, g, b] = [r, g, b].map(|it| if alpha > 0.0 { it / alpha } else { 0.0 });
    ([r, g, b, alpha], white.r.abs_diff(white.g).max(white.g.abs_diff(white.b)) > 8)
}

/// The light that each byte of sRGB stands for.
static LIGHT: LazyLock<[f32; 256]> = LazyLock::new(|| {
    std::array::from_fn(|byte| match byte as f32 / 255.0 {
        value @ ..=0.04045 => value / 12.92,
        value => ((value + 0.055) / 1.055).powf(2.4).min(1.0),
    })
});

pub(super) fn linear(color: Color) -> [f32; 4] {
    let [r, g, b] = color.rgb().map(|byte| LIGHT[usize::from(byte)]);
    [r, g, b, f32::from(color.a) / 255.0]
}

fn encode([r, g, b, a]: [f32; 4]) -> Color {
    let byte = |light: f32| LIGHT.partition_point(|&it| it < light).min(255) as u8;
    Color::from_rgb([r, g, b].map(byte), (255.0 * a).round() as u8)
}
