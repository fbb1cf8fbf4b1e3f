//! What a triangle is among the samples.
//!
//! The chip has no rectangles, so 2D is known by its looks. That guess chooses how a triangle is
//! shaded. It reaches the coverage only through the [`Corners`], and the depth not at all.

use std::ops::{Range, RangeInclusive};

use super::corners::{Corners, corner};
use super::{Enhancement, Surface};
use crate::chip::{Chip, Gradient, TextureParameters};
use crate::pipeline::first_pixel;
use crate::regs::{Clip, FbzMode, TextureMode};

/// In sixteenths of a pixel.
type Vertices = [[i16; 2]; 3];

/// For x and y, the least and the greatest position at which textures are sampled, in sixteenths.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Limits([[i16; 2]; 2]);

impl Default for Limits {
    #[inline(always)]
    fn default() -> Self {
        Self([[i16::MIN, i16::MAX]; 2])
    }
}

impl Limits {
    /// The centres of the outermost pixels, and a little less, so that no rounding leads beyond.
    fn within(vertices: Vertices) -> Self {
        Self([0, 1].map(|axis| {
            let Range { start, end } = pixels(vertices, axis);
            let inset = i32::from(end - start > 1);
            [16 * start + 8 + inset, 16 * end - 8 - inset].map(|at| at as i16)
        }))
    }

    /// The same as distances from the sample `origin`.
    #[inline(always)]
    pub fn from(self, origin: [i32; 2], scale: i32) -> [[f32; 2]; 2] {
        #[inline(always)]
        fn axis([least, greatest]: [i16; 2], origin: i32, scale: i32) -> [f32; 2] {
            let start = 16 * origin + 8;
            [
                (scale * i32::from(least) - start) as f32 / 16.0,
                (scale * i32::from(greatest) - start) as f32 / 16.0,
            ]
        }
        [axis(self.0[0], origin[0], scale), axis(self.0[1], origin[1], scale)]
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Shape {
    pub surface: Surface,
    pub vertices: Vertices,
    pub limits: Limits,
}

impl Shape {
    /// That of the triangle in the registers.
    #[inline]
    pub fn of(chip: &Chip, enhancement: Enhancement, corners: &mut Corners) -> Self {
        let (own, limits) = (chip.parameters.vertices, Limits::default());
        let coarse = Self { surface: Surface::Coarse(enhancement), vertices: own, limits };
        let fine = Self { surface: Surface::Samples(enhancement), ..coarse };
        // A rotating stipple depends on the order of the pixels.
        let stipple = chip.fbi.mode & (FbzMode::STIPPLE | FbzMode::STIPPLE_PATTERN);
        if stipple == FbzMode::STIPPLE && !matches!(chip.fbi.stipple, 0 | u32::MAX) {
            return coarse;
        }
        if enhancement.scale == 1 {
            return fine;
        }
        let has_edge = [0, 1].map(|axis| (0..3).any(|i| own[i][axis] == own[(i + 1) % 3][axis]));
        if has_edge == [false; 2] {
            return Self { vertices: corners.place(own, false), ..fine };
        }
        if is_point(own) {
            return coarse;
        }

        let is_span = (0..2).any(|axis| has_edge[axis] && is_span(own, axis));
        let is_upright = has_edge == [true; 2] && (0..2).all(|axis| !pixels(own, axis).is_empty());
        let picture = if is_upright && chip.textured() { Picture::of(chip) } else { None };
        let is_2d = is_upright
            && has_one_depth(chip)
            && if chip.textured() { picture.is_some() } else { is_panel(own) };
        let vertices = corners.place(own, is_span || is_2d);
        let has_own_pixels = vertices == own.map(corner);
        if is_span && has_own_pixels {
            coarse
        } else if is_2d && has_own_pixels && enhancement.crisp_2d && picture == Some(Picture::Whole)
        {
            Self { surface: Surface::Sprite(enhancement), vertices, limits }
        } else {
            Self { vertices, limits: picture.map_or(limits, |_| Limits::within(own)), ..fine }
        }
    }

    /// Gives `draw` its own triangle, and those that lead from it to the clip rectangle. Programs
    /// clip to the outermost pixels' centres, which would leave a border of samples.
    #[inline]
    pub fn for_each_triangle(&self, chip: &Chip, mut draw: impl FnMut(Vertices)) {
        draw(self.vertices);
        if self.surface.scale() == 1 {
            return;
        }
        let clips = [chip.fbi.clip_columns, chip.fbi.clip_rows].map(Clip::range);
        // For x and y: the rectangle's edge, if no pixel's centre lies between that and the vertex.
        let borders = self.vertices.map(|vertex| {
            let corner = corner(vertex);
            [0, 1].map(|axis| {
                let is_edge =
                    [clips[axis].start, clips[axis].end].contains(&(corner[axis] / 16).into());
                is_edge.then_some(corner[axis])
            })
        });
        if borders == [[None; 2]; 3] {
            return;
        }
        for [p, q, apex] in [[0, 1, 2], [1, 2, 0], [2, 0, 1]] {
            let leaves_border = |axis: usize| {
                let [first, second, third] = [p, q, apex].map(|i| self.vertices[i][axis]);
                borders[p][axis].is_some_and(|border| {
                    let inward = |at: i16| at.cmp(&border) == third.cmp(&border);
                    borders[q][axis] == Some(border)
                        && borders[apex][axis] != Some(border)
                        && [first, second].iter().all(|&at| at == border || inward(at))
                })
            };
            if leaves_border(0) || leaves_border(1) {
                let [r, s] = [p, q]
                    .map(|i| [0, 1].map(|axis| borders[i][axis].unwrap_or(self.vertices[i][axis])));
                let [p, q] = [p, q].map(|i| self.vertices[i]);
                [[p, q, r], [q, s, r]]
                    .into_iter()
                    .filter(|it| it[0] != it[2] && it[0] != it[1])
                    .for_each(&mut draw);
            }
        }
    }
}

fn extent(vertices: Vertices, axis: usize) -> [i32; 2] {
    let [a, b, c] = vertices.map(|vertex| i32::from(vertex[axis]));
    [a.min(b).min(c), a.max(b).max(c)]
}

/// The columns or lines whose centres lie within that.
fn pixels(vertices: Vertices, axis: usize) -> Range<i32> {
    let [least, greatest] = extent(vertices, axis);
    first_pixel(least)..first_pixel(greatest)
}

/// Glide's point: a triangle of half a pixel, from that pixel's centre, with stale gradients.
fn is_point([[x, y], b, c]: Vertices) -> bool {
    let (right, below) = (x.wrapping_add(8), y.wrapping_add(8));
    (x & 15, y & 15, b, c) == (8, 8, [right, y], [right, below])
}

/// It reaches from one row or column of pixels' centres to the next. With an edge along the first,
/// the card covers twice its area, and along the second nothing.
fn is_span(vertices: Vertices, axis: usize) -> bool {
    let [least, greatest] = extent(vertices, axis);
    least & 15 == 8 && greatest == least + 16
}

fn is_on_half_pixels(vertices: Vertices) -> bool {
    vertices.as_flattened().iter().all(|at| at & 7 == 0)
}

/// A small triangle of a mesh can have a level and an upright edge by chance.
fn is_panel(vertices: Vertices) -> bool {
    let is_long = |[least, greatest]: [i32; 2]| greatest - least >= 8 * 16;
    is_on_half_pixels(vertices) || (0..2).any(|axis| is_long(extent(vertices, axis)))
}

fn has_one_depth(Chip { fbi, parameters, .. }: &Chip) -> bool {
    if !fbi.mode.intersects(FbzMode::DEPTH_TEST | FbzMode::WRITE_AUX) {
        true
    } else if fbi.mode.contains(FbzMode::DEPTH_FROM_W) {
        parameters.w.0[1..] == [0, 0]
    } else {
        parameters.z.0[1..] == [0, 0]
    }
}

/// A texture that faces the eye, is not turned or skewed, and is no wall seen head-on.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Picture {
    /// The card shows all of its detail, and finer samples would only blur it.
    Whole,
    Reduced,
}

impl Picture {
    fn of(chip: &Chip) -> Option<Self> {
        const ONE: i64 = 1 << 32;
        /// Steps are in 64ths of a texel of the largest level in use, for each pixel.
        const ONE_TO_ONE: RangeInclusive<u64> = 63..=64;
        let (tmu, parameters) = (&chip.tmus[0], &chip.parameters);
        let TextureParameters { s: Gradient([_, sx, sy]), t: Gradient([_, tx, ty]), w } =
            parameters.tmus[0];
        let perspective = tmu.mode.contains(TextureMode::PERSPECTIVE);
        let Gradient([w, wx, wy]) = if perspective { w } else { Gradient([ONE, 0, 0]) };
        let steps = match [sx, sy, tx, ty] {
            [across, 0, 0, down] | [0, down, across, 0] if wx | wy == 0 => [across, down],
            _ => return None,
        };

        let (least, greatest) = tmu.lod_limits();
        let texel = (w.unsigned_abs().saturating_mul(1 << (least.min(greatest) >> 8)) / 64).max(1);
        let steps = steps.map(|step| step.unsigned_abs() / texel);
        let is_placed = w == ONE
            || is_on_half_pixels(parameters.vertices)
            || steps.iter().all(|step| ONE_TO_ONE.contains(step));
        // Pictures are often stretched to a power of two, and drawn at their old size.
        let most = if least < greatest { 64 } else { 120 };
        let is_whole = steps.iter().all(|&step| step <= most);
        is_placed.then_some(if is_whole { Self::Whole } else { Self::Reduced })
    }
}
