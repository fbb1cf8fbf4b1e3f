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
use crate::simd::each;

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
    #[inline(always)]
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
fn refine<const SCALE: i32>(parameters: &Parameters, tmus: usize) -> Parameters {
    macro_rules! refine {
        ($gradient:expr, $type:ty) => {{
            let (Gradient([start, across, down]), scale) = ($gradient, <$type>::from(SCALE));
            let across = across.wrapping_add(scale / 2).div_euclid(scale);
            let down = down.wrapping_add(scale / 2).div_euclid(scale);
            // The first sample lies before the pixel's centre by (SCALE − 1) / 2 samples each way.
            let back = across.wrapping_add(down).wrapping_mul(scale - 1) >> 1;
            Gradient([start.wrapping_sub(back), across, down])
        }};
    }
    let Parameters { vertices, color, z, w, tmus: units } = parameters;
    Parameters {
        vertices: *vertices,
        color: each!(i in 0..4 => refine!(color[i], i32)),
        z: refine!(*z, i32),
        w: refine!(*w, i64),
        tmus: each!(unit in 0..2 => {
            let TextureParameters { s, t, w } = units[unit];
            if unit < tmus {
                TextureParameters { s: refine!(s, i64), t: refine!(t, i64), w: refine!(w, i64) }
            } else {
                TextureParameters::default()
            }
        }),
    }
}
