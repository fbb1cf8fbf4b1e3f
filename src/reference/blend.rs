//! Alpha blending.

use super::saturate;
use crate::chip::Color;
use crate::chip::color::dither_threshold;
use crate::regs::{AlphaMode, BlendFactor, FbzMode};

/// The stored colour `word` as blending sees it: widened, unless its dither is subtracted.
pub(super) fn destination(mode: FbzMode, word: u16, alpha: u8, x: i32, row: i32) -> Color {
    if !mode.contains(FbzMode::DITHER | FbzMode::DITHER_SUBTRACT) {
        return Color { a: alpha, ..Color::from_rgb565(word.into()) };
    }
    let rest = 15 - dither_threshold(mode, x, row);
    Color {
        r: (word >> 11 << 3) as u8 + (rest >> 1),
        g: (word >> 5 << 2) as u8 + (rest >> 2),
        b: (word << 3) as u8 + (rest >> 1),
        a: alpha,
    }
}

pub(crate) fn blend(
    mode: AlphaMode,
    source: Color,
    before_fog: Color,
    destination: Color,
) -> Color {
    let (alpha, stored_alpha) = (i32::from(source.a), i32::from(destination.a));
    let weight = |factor, opposite: i32, special: i32| match factor {
        BlendFactor::Zero => 0,
        BlendFactor::SourceAlpha => alpha + 1,
        BlendFactor::Color => opposite + 1,
        BlendFactor::DestinationAlpha => stored_alpha + 1,
        BlendFactor::One => 256,
        BlendFactor::InverseSourceAlpha => 256 - alpha,
        BlendFactor::InverseColor => 256 - opposite,
        BlendFactor::InverseDestinationAlpha => 256 - stored_alpha,
        BlendFactor::SaturateOrUnfogged => special + 1,
    };
    let rgb = std::array::from_fn(|i| {
        let (new, old) = (i32::from(source.rgb()[i]), i32::from(destination.rgb()[i]));
        let new_weight = weight(mode.source_color(), old, alpha.min(256 - stored_alpha));
        let old_weight = weight(mode.destination_color(), new, before_fog.rgb()[i].into());
        saturate(((new * new_weight) >> 8) + ((old * old_weight) >> 8))
    });
    let kept = |factor, alpha| if factor == BlendFactor::One { alpha } else { 0 };
    Color::from_rgb(
        rgb,
        saturate(kept(mode.source_alpha(), alpha) + kept(mode.destination_alpha(), stored_alpha)),
    )
}
