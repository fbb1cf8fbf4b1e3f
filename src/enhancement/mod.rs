//! The enhanced picture: the same commands, drawn a second time with several *samples* a pixel.
//!
//! The guest never sees it. This says what a triangle is among the samples, for both renderers.

mod corners;
mod holes;
pub(crate) mod magnification;
mod marks;
mod presentation;
pub(crate) mod projection;
mod readback;
mod samples;
mod shape;
mod tile_map;

pub(crate) use corners::Corners;
pub(crate) use marks::{Mark, Opacity, TileMarks};
pub(crate) use presentation::{Presentation, View};
pub(crate) use readback::Readback;
pub(crate) use samples::Samples;
pub(crate) use shape::{Limits, Shape};
pub(crate) use tile_map::TileAt;

use crate::chip::{Gradient, Parameters, TextureParameters};

/// How the samples differ from the card's own pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Enhancement {
    /// Samples each way.
    pub scale: i32,
    /// They keep 8 bits a channel, undithered.
    pub true_color: bool,
    /// [Sprites](Surface::Sprite) are shaded by the pixel.
    pub crisp_2d: bool,
}

/// What is drawn into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Surface {
    /// The card's own.
    Pixels,
    Samples(Enhancement),
    /// The samples, with coarse shading: the card's pixels are covered and shaded, and each is then
    /// tested and blended against all of its samples.
    Coarse(Enhancement),
    /// The same shading, for a triangle of one depth that covers sample by sample.
    Sprite(Enhancement),
}

impl Surface {
    /// Positions count in so many parts of a pixel each way.
    #[inline(always)]
    pub fn scale(self) -> i32 {
        if let Self::Samples(enhancement) = self { enhancement.scale } else { 1 }
    }

    pub fn has_true_color(self) -> bool {
        matches!(self, Self::Samples(it) | Self::Coarse(it) | Self::Sprite(it) if it.true_color)
    }

    #[inline(always)]
    pub fn shades_coarsely(self) -> bool {
        matches!(self, Self::Coarse(_) | Self::Sprite(_))
    }

    /// Whether colours saturate where the chip's would wrap: it shades where no pixel of its own is.
    #[inline(always)]
    pub fn saturates(self) -> bool {
        self.scale() > 1 || matches!(self, Self::Sprite(_))
    }

    /// Where it stands in a table of the four.
    #[inline(always)]
    pub fn index(self) -> usize {
        match self {
            Self::Pixels => 0,
            Self::Samples(_) => 1,
            Self::Coarse(_) => 2,
            Self::Sprite(_) => 3,
        }
    }
}

impl Enhancement {
    pub const MAX_SCALE: i32 = 4;

    /// The gradients from sample to sample, counted from the first sample of vertex A's pixel.
    #[inline]
    pub fn gradients(self, parameters: &Parameters, tmus: usize) -> Parameters {
        // With a constant, each division is a multiplication.
        match self.scale {
            1 => *parameters,
            2 => refine::<2>(parameters, tmus),
            3 => refine::<3>(parameters, tmus),
            _ => refine::<4>(parameters, tmus),
        }
    }
}

#[inline(always)]
fn refine<const SCALE: i64>(parameters: &Parameters, tmus: usize) -> Parameters {
    let wide = |Gradient([start, per_pixel, per_line]): Gradient<i64>| {
        let [across, down] =
            [per_pixel, per_line].map(|slope| slope.wrapping_add(SCALE / 2).div_euclid(SCALE));
        // The first sample lies before the pixel's centre by (SCALE − 1) / 2 samples each way.
        let back = across.wrapping_add(down).wrapping_mul(SCALE - 1) >> 1;
        Gradient([start.wrapping_sub(back), across, down])
    };
    let narrow = |Gradient(terms): Gradient<i32>| {
        Gradient(wide(Gradient(terms.map(i64::from))).0.map(|term| term as i32))
    };
    let mut refined = *parameters;
    (refined.color, refined.z, refined.w) =
        (refined.color.map(narrow), narrow(refined.z), wide(refined.w));
    for TextureParameters { s, t, w } in refined.tmus.iter_mut().take(tmus) {
        (*s, *t, *w) = (wide(*s), wide(*t), wide(*w));
    }
    refined
}
