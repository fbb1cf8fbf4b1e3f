//! The enhanced picture: the same commands, drawn a second time with several *samples* a pixel.
//!
//! The guest never sees it. This says what a triangle is among the samples, for both renderers.

mod presentation;
pub(crate) mod projection;
mod samples;

pub(crate) use presentation::{Presentation, View};
pub(crate) use samples::Samples;

use crate::chip::{Chip, Gradient, Parameters, TextureParameters};
use crate::regs::{Clip, FbzMode, TextureMode};

/// How the samples differ from the card's own pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Enhancement {
    /// Samples each way.
    pub scale: i32,
    /// They keep 8 bits a channel, undithered.
    pub true_color: bool,
    /// Sprites are [coarse](Surface::Coarse).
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
}

impl Surface {
    /// Positions count in so many parts of a pixel each way.
    #[inline(always)]
    pub fn scale(self) -> i32 {
        if let Self::Samples(enhancement) = self { enhancement.scale } else { 1 }
    }

    pub fn has_true_color(self) -> bool {
        matches!(self, Self::Samples(it) | Self::Coarse(it) if it.true_color)
    }

    /// Where it stands in a table of the three.
    #[inline(always)]
    pub fn index(self) -> usize {
        match self {
            Self::Pixels => 0,
            Self::Samples(_) => 1,
            Self::Coarse(_) => 2,
        }
    }
}

impl Enhancement {
    pub const MAX_SCALE: i32 = 4;

    /// Whether the triangle in the registers is [coarse](Surface::Coarse).
    #[inline]
    pub fn is_coarse(self, chip: &Chip) -> bool {
        let vertices = chip.parameters.vertices;
        let mode = chip.fbi.mode & (FbzMode::STIPPLE | FbzMode::STIPPLE_PATTERN);
        // A rotating stipple depends on the order of the pixels.
        mode == FbzMode::STIPPLE && !matches!(chip.fbi.stipple, 0 | u32::MAX)
            || self.scale > 1 && (is_point(vertices) || self.crisp_2d && is_sprite(chip))
    }

    /// The vertices, still in sixteenths of a pixel. One that is less than half a pixel inside the
    /// clip rectangle moves onto its edge, or the outermost samples would be left as a border.
    #[inline]
    pub fn vertices(self, chip: &Chip) -> [[i16; 2]; 3] {
        let snap = |at: i16, clip: Clip| {
            let [start, end] = [clip.range().start, clip.range().end].map(|edge| 16 * edge as i16);
            match at {
                _ if self.scale == 1 => at,
                _ if (start..=start + 8).contains(&at) => start,
                _ if (end - 7..end).contains(&at) => end,
                _ => at,
            }
        };
        let fbi = &chip.fbi;
        chip.parameters.vertices.map(|[x, y]| [snap(x, fbi.clip_columns), snap(y, fbi.clip_rows)])
    }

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

/// Glide's point: a triangle of half a pixel, from that pixel's centre, with stale gradients.
#[inline]
fn is_point([[x, y], b, c]: [[i16; 2]; 3]) -> bool {
    let (right, below) = (x.wrapping_add(8), y.wrapping_add(8));
    (x & 15, y & 15, b, c) == (8, 8, [right, y], [right, below])
}

/// Half of an upright, textured rectangle that faces the eye, and has no detail to gain. Finer
/// samples would only blur it, and bring in the texels beyond its edges.
#[inline]
fn is_sprite(chip: &Chip) -> bool {
    let [a, b, c] = chip.parameters.vertices;
    let has_edge = |axis: usize| a[axis] == b[axis] || b[axis] == c[axis] || c[axis] == a[axis];
    has_edge(0) && has_edge(1) && chip.textured() && shows_a_sprite(chip)
}

fn shows_a_sprite(chip: &Chip) -> bool {
    const ONE: u64 = 1 << 32;
    let (tmu, parameters) = (&chip.tmus[0], &chip.parameters);
    let TextureParameters { s: Gradient([_, sx, sy]), t: Gradient([_, tx, ty]), w } =
        parameters.tmus[0];
    let perspective = tmu.mode.contains(TextureMode::PERSPECTIVE);
    let Gradient([w, wx, wy]) = if perspective { w } else { Gradient([ONE as i64, 0, 0]) };
    let steps = match [sx, sy, tx, ty] {
        [across, 0, 0, down] | [0, down, across, 0] if wx | wy == 0 => [across, down],
        _ => return false,
    };

    // In 64ths of a texel of the largest level in use, for each pixel.
    let (least, greatest) = tmu.lod_limits();
    let texel = (w.unsigned_abs().saturating_mul(1 << (least.min(greatest) >> 8)) / 64).max(1);
    let steps = steps.map(|step| step.unsigned_abs() / texel);
    let one_to_one = steps.iter().all(|step| (63..=64).contains(step));
    // Pictures are often stretched to a power of two, and drawn at their old size.
    let most = if least < greatest { 64 } else { 120 };
    // A wall seen head-on must keep its finer edges, or it would part from its neighbours.
    let on_the_grid = parameters.vertices.as_flattened().iter().all(|at| at & 15 == 0);
    steps.iter().all(|&step| step <= most) && (on_the_grid || one_to_one || w == ONE as i64)
}
