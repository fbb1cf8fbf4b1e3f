//! The steps that a program is made of.

use super::plane::Plane;
use crate::chip::{Color, Fbi};
use crate::enhancement::Opacity;
use crate::regs::{BlendFactor, Comparison};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Step {
    Constant {
        to: Plane,
        value: Constant,
    },
    IterateColor,
    IterateAlpha,
    Texture(Sampling),
    /// A TMU's detail factor.
    Detail {
        to: Plane,
        unit: usize,
    },
    /// `(from >> shift & mask) · scale`.
    Bits {
        to: Plane,
        from: Plane,
        shift: u8,
        mask: u8,
        scale: u8,
    },
    /// `set` where bit 7 of `alpha` is, otherwise `clear`.
    Pick {
        to: Plane,
        alpha: Plane,
        set: Plane,
        clear: Plane,
    },
    Modulate(Product),
    /// Three of those in one loop.
    ModulateColor([Product; 3]),
    Combine(Channel),
    ChromaKey {
        color: [Plane; 3],
    },
    AlphaMask {
        alpha: Plane,
    },
    AlphaTest {
        alpha: Plane,
    },
    /// Counts the pixels that those tests have left.
    CountWritten,
    FogTable,
    Fog {
        color: [Plane; 3],
        density: Plane,
    },
    WriteColor(Output),
    WriteAux {
        value: Plane,
        add_stored_alpha: bool,
    },
    /// In place of those two, and of the early depth test.
    WriteCoarse(CoarseWrites),
}

/// Filters a TMU's texels, and leaves its LOD. `color` and `alpha` say which channels are used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Sampling {
    pub unit: usize,
    pub color: bool,
    pub alpha: bool,
    pub after_other_unit: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct CoarseWrites {
    pub depth_test: Comparison,
    pub color: Option<Output>,
    /// The value, and whether the stored alpha is added.
    pub aux: Option<(Plane, bool)>,
}

/// A value that is the same for all pixels. Programs name registers instead of holding their
/// values, so that a change of colour needs no new program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Constant {
    Byte(u8),
    Color0 { channel: u8 },
    Color1 { channel: u8 },
    ZaAlpha,
}

/// The commonest use of a combiner: `value · (factor + 1) >> 8`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Product {
    pub to: Plane,
    pub value: Plane,
    pub factor: Plane,
}

/// One channel of a combiner: `(minuend − subtrahend) · (factor + 1) >> 8`, plus `addend`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Channel {
    pub to: Plane,
    pub minuend: Plane,
    pub subtrahend: Plane,
    pub factor: Plane,
    pub invert_factor: bool,
    /// 255 where the factor is inverted once more, as at odd levels of a trilinear texture.
    pub flip: Option<Plane>,
    pub addend: Plane,
    pub invert: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Output {
    pub color: [Plane; 3],
    pub before_fog: [Plane; 3],
    pub alpha: Plane,
    pub blends: bool,
    /// The destination alpha is in the aux buffer; otherwise it is 255.
    pub stored_alpha: bool,
    pub true_color: bool,
    pub opacity: Opacity,
}

impl Output {
    /// The source's and the destination's, if it blends.
    #[inline(always)]
    pub fn blend_factors(self, fbi: &Fbi) -> Option<[BlendFactor; 2]> {
        self.blends.then_some([fbi.alpha_mode.source_color(), fbi.alpha_mode.destination_color()])
    }
}

impl Constant {
    #[inline]
    pub fn of(self, fbi: &Fbi) -> u16 {
        let channel_of = |color: u32, channel: u8| {
            let Color { r, g, b, a } = color.into();
            [r, g, b, a][usize::from(channel % 4)]
        };
        match self {
            Self::Byte(byte) => byte,
            Self::Color0 { channel } => channel_of(fbi.color0, channel),
            Self::Color1 { channel } => channel_of(fbi.color1, channel),
            Self::ZaAlpha => fbi.za_color.alpha() as u8,
        }
        .into()
    }
}

/// A set of planes.
#[derive(Clone, Copy, Default)]
pub(crate) struct PlaneSet(u64);
const _: () = assert!(Plane::COUNT <= u64::BITS as usize, "a set has a bit for each plane");

impl PlaneSet {
    pub fn has(self, plane: Plane) -> bool {
        self.0 >> plane.0 & 1 == 1
    }

    fn has_any(self, planes: &[Plane]) -> bool {
        planes.iter().any(|&plane| self.has(plane))
    }

    fn add(&mut self, planes: &[Plane]) {
        self.0 |= planes.iter().fold(0, |set, plane| set | 1 << plane.0);
    }
}

impl Step {
    /// What is left of this step if the later ones read only `used`, which gains what it reads.
    pub fn trim(mut self, used: &mut PlaneSet) -> Option<Self> {
        let is_used = match &mut self {
            Self::Constant { to, .. }
            | Self::Detail { to, .. }
            | Self::Bits { to, .. }
            | Self::Pick { to, .. }
            | Self::Modulate(Product { to, .. })
            | Self::Combine(Channel { to, .. }) => used.has(*to),
            Self::ModulateColor(channels) => used.has_any(&channels.map(|channel| channel.to)),
            Self::IterateColor => used.has_any(&Plane::ITERATED[..3]),
            Self::IterateAlpha => used.has(Plane::ITERATED[3]),
            Self::Texture(Sampling { unit, color, alpha, .. }) => {
                (*color, *alpha) =
                    (used.has_any(&Plane::texel(*unit)[..3]), used.has(Plane::texel(*unit)[3]));
                *color || *alpha || used.has(Plane::lod(*unit))
            }
            Self::FogTable => used.has(Plane::FOG_DENSITY),
            Self::Fog { .. } => used.has_any(&Plane::FOGGED),
            Self::ChromaKey { .. } | Self::AlphaMask { .. } | Self::AlphaTest { .. } => true,
            Self::CountWritten | Self::WriteColor(_) | Self::WriteAux { .. } => true,
            Self::WriteCoarse(_) => true,
        };
        match is_used.then_some(self)? {
            Self::Constant { .. }
            | Self::IterateColor
            | Self::IterateAlpha
            | Self::Texture(_)
            | Self::CountWritten
            | Self::WriteCoarse(_) => {}
            Self::Detail { unit, .. } => used.add(&[Plane::lod(unit)]),
            Self::Bits { from, .. } => used.add(&[from]),
            Self::Pick { alpha, set, clear, .. } => used.add(&[alpha, set, clear]),
            Self::Modulate(Product { value, factor, .. }) => used.add(&[value, factor]),
            Self::ModulateColor(channels) => {
                used.add(channels.map(|c| [c.value, c.factor]).as_flattened())
            }
            Self::Combine(Channel { minuend, subtrahend, factor, flip, addend, .. }) => {
                used.add(&[minuend, subtrahend, factor, flip.unwrap_or(factor), addend]);
            }
            Self::ChromaKey { color } => used.add(&color),
            Self::AlphaMask { alpha } | Self::AlphaTest { alpha } => used.add(&[alpha]),
            Self::FogTable => used.add(&[Plane::FLOATING_W]),
            Self::Fog { color: [r, g, b], density } => used.add(&[r, g, b, density]),
            Self::WriteColor(Output { color, before_fog, alpha, .. }) => {
                used.add([color, before_fog, [alpha; 3]].as_flattened());
            }
            Self::WriteAux { value, .. } => used.add(&[value]),
        }
        Some(self)
    }
}
