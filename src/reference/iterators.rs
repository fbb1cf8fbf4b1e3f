//! What a pixel brings to the pipeline, from a triangle's gradients or from the LFB.

use crate::chip::{Chip, Color, LfbPixel, Parameters};
use crate::regs::{FbzMode, LfbMode};

pub(crate) struct Inputs {
    pub iterated: Color,
    pub z16: u16,
    pub w8: u8,
    pub floating_w: u16,
    /// The depth before the bias.
    pub depth: u16,
    /// The density for fog by alpha.
    pub fog_alpha: u8,
    /// An LFB pixel is the *other* colour and alpha, whatever `fbzColorPath` selects.
    pub forced_other: Option<Color>,
}

impl Inputs {
    /// At `dx` pixels and `dy` lines from vertex A's pixel.
    #[inline]
    pub fn of_triangle(chip: &Chip, parameters: &Parameters, dx: i32, dy: i32) -> Self {
        let [r, g, b, a] =
            parameters.color.map(|channel| integer(channel.at(dx, dy) as u32 >> 12, 12, 8) as u8);
        let z16 = integer(parameters.z.at(dx, dy) as u32 >> 12, 20, 16) as u16;
        let w = parameters.w.at(dx, dy);
        let floating_w = floating_w(w);
        Self {
            iterated: Color { r, g, b, a },
            z16,
            w8: integer((w >> 32) as u32, 16, 8) as u8,
            floating_w,
            depth: if chip.fbi.mode.contains(FbzMode::DEPTH_FROM_W) { floating_w } else { z16 },
            fog_alpha: a,
            forced_other: None,
        }
    }

    /// From values that are known, for the stages after the depth test.
    pub fn of_values(iterated: Color, z16: u16, w: i64) -> Self {
        let (w8, floating_w) = ((w >> 32).clamp(0, 255) as u8, floating_w(w.max(0)));
        Self {
            iterated,
            z16,
            w8,
            floating_w,
            depth: z16,
            fog_alpha: iterated.a,
            forced_other: None,
        }
    }

    /// Limits the colour, in place of wrapping it: a sample can lie further out than any pixel.
    pub fn saturate_color(&mut self, parameters: &Parameters, dx: i32, dy: i32) {
        let [r, g, b, a] = parameters.color.map(|it| super::saturate(it.at(dx, dy) << 8 >> 20));
        (self.iterated, self.fog_alpha) = (Color { r, g, b, a }, a);
    }

    #[inline]
    pub fn of_lfb(chip: &Chip, pixel: LfbPixel) -> Self {
        let fbi = &chip.fbi;
        let w = if fbi.lfb_mode.contains(LfbMode::W_FROM_ZA_COLOR) {
            fbi.za_color.depth()
        } else {
            pixel.depth.into()
        };
        Self {
            iterated: pixel.color,
            z16: pixel.depth,
            w8: 0,
            floating_w: floating_w(i64::from(w) << 16),
            depth: pixel.depth,
            fog_alpha: fbi.za_color.alpha() as u8,
            forced_other: Some(pixel.color),
        }
    }
}

/// The low `width` bits of `value` as a result of `result_width` bits. It wraps, but forgives an
/// overshoot of one step at either end.
#[inline]
fn integer(value: u32, width: u32, result_width: u32) -> u32 {
    let (all_ones, greatest) = ((1 << width) - 1, (1 << result_width) - 1);
    match value & all_ones {
        n if n == all_ones => 0,
        n if n == greatest + 1 => greatest,
        n => n & greatest,
    }
}

/// The depth code of 1/w: a 4-bit exponent and 12-bit mantissa that rise with distance.
#[inline]
fn floating_w(w: i64) -> u16 {
    let t = w as u32;
    if (w >> 32) as u16 != 0 {
        0
    } else if t < 0x1_0000 {
        0xFFFF
    } else {
        let exponent = t.leading_zeros();
        ((exponent << 12 | (!t >> (19 - exponent)) & 0xFFF) + 1).min(0xFFFF) as u16
    }
}
