//! What a scene cannot keep of a frame.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Loss {
    NoColor,
    NoPlace,
    MovedBack,
    Clipping,
    Stipple,
    Addition,
    Tint,
    Blending,
    Combiner,
    SecondTexture,
    Mapping,
    Mipmaps,
    Fog,
}

impl fmt::Display for Loss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NoColor => "left out: they write no colour",
            Self::NoPlace => "left out: they have no area, or lie behind the camera",
            Self::MovedBack => "moved back: they are a sky, drawn without a depth test",
            Self::Clipping => "whole, though the clip rectangle cuts them",
            Self::Stipple => "solid, though they are stippled",
            Self::Addition => "alpha-blended, though they add their light",
            Self::Tint => "darken what is behind them, but do not tint it",
            Self::Blending => "alpha-blended, in place of another blend function",
            Self::Combiner => "have their mean vertex colour worked into the texture",
            Self::SecondTexture => "lack their second texture",
            Self::Mapping => "textured in perspective, though theirs is affine or projected",
            Self::Mipmaps => "have only the largest level of their texture",
            Self::Fog => "have ordinary fog, in place of one that adds or replaces colour",
        })
    }
}
