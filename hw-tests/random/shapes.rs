//! Random triangles: where they lie, and what is interpolated across them.

use sst1::regs::RegisterAddress;
use sst1::regs::offset::*;

use super::guest::Guest;
use sst1::driver::{Driver, TMU, Vertex};

#[derive(Clone, Copy, Debug)]
pub enum Shape {
    /// A few pixels, or none.
    Tiny,
    Small,
    /// With no area, or between two pixel centres.
    Empty,
    /// Long, and about a pixel wide.
    Thin,
    /// Part of one row or column.
    Span,
    /// With its vertices on pixel centres and corners, where rounding decides.
    Aligned,
    /// Much of the picture.
    Large,
    /// With a vertex anywhere in the range of the registers.
    Far,
}

/// The range of 1/w.
#[derive(Clone, Copy, Debug)]
pub enum Depth {
    /// As in a game's scenery.
    Sane,
    One,
    /// On both sides of 1.
    NearOne,
    AboveOne,
    /// Down to the last bits of the register.
    Tiny,
    /// Zero, or passing through it.
    Zero,
    Negative,
    /// With extreme values in any parameter.
    Wild,
}

pub const SHAPES: &[Shape] = {
    use Shape::*;
    &[Tiny, Tiny, Small, Small, Small, Small, Empty, Thin, Aligned, Large]
};
pub const DEPTHS: &[Depth] = {
    use Depth::*;
    &[Sane, Sane, Sane, Sane, Sane, One, NearOne, AboveOne, Tiny, Zero, Negative, Wild]
};

impl Guest {
    /// Draws `count` triangles in the current state.
    pub fn triangles(&mut self, count: u32, shapes: &[Shape], depths: &[Depth]) {
        for _ in 0..count {
            let (shape, depth) = (self.pick(shapes), self.pick(depths));
            let corners = self.corners(shape);
            let vertices = self.shade(corners, depth);
            if self.one_in(2) && !matches!(depth, Depth::Wild) {
                self.triangle(vertices);
                continue;
            }
            self.set_up_triangle(vertices);
            self.vary_parameters(depth);
            let command = self.pick(&[TRIANGLE_CMD, FTRIANGLE_CMD]);
            self.set_any(command);
            if self.one_in(50) {
                self.set(command, 0);
            }
        }
    }

    fn corners(&mut self, shape: Shape) -> [[f32; 2]; 3] {
        let center = self.size.map(|side| self.between(-2.0, side as f32 + 2.0));
        let mut near = |point: [f32; 2], reach: f32| point.map(|v| v + self.between(-reach, reach));
        let mut corners = match shape {
            Shape::Tiny => [(); 3].map(|()| near(center, 3.0)),
            Shape::Small => [(); 3].map(|()| near(center, 20.0)),
            Shape::Empty => {
                let other = near(center, 20.0);
                [center, other, [near(other, 9.0)[0].min(other[0]), other[1]]]
                    .map(|[x, y]| [x, y.clamp(center[1] - 0.3, center[1] + 0.3)])
            }
            Shape::Thin => [near(center, 1.5), near(center, 1.5), near(center, 120.0)],
            Shape::Span => {
                let ([x, y], [right, bottom]) =
                    (center.map(|v| v.floor() + 0.5), near(center, 120.0));
                self.pick(&[
                    [[x, y], [right, y], [x, y + 1.0]],
                    [[x, y], [x, bottom], [x + 1.0, y]],
                ])
            }
            Shape::Aligned => [(); 3].map(|()| near(center, 12.0).map(|v| (2.0 * v).round() / 2.0)),
            Shape::Large => [(); 3].map(|()| near(center, 90.0)),
            Shape::Far => [near(center, 30.0), near(center, 30.0), near([0.0; 2], 2047.0)],
        };
        if self.one_in(6) {
            let axis = self.below(2) as usize;
            corners[1][axis] = corners[0][axis];
        }
        corners.rotate_left(self.below(3) as usize);
        corners
    }

    fn shade(&mut self, corners: [[f32; 2]; 3], depth: Depth) -> [Vertex; 3] {
        // Texels of level 0 per pixel: from strong magnification to the smallest level.
        let zoom = self.between(-3.0, 8.0).exp2();
        let mapping = [(); 2].map(|()| [300.0, zoom, zoom].map(|v| self.between(-v, v)));
        let (scale, spread) = (self.rng.f32(), self.pick(&[0.0, 0.05, 0.5, 2.0]));
        let flat = self.one_in(5).then(|| self.favorite());
        let level_z = self.one_in(5).then(|| self.pick(&[0.0, 32768.0, 65535.0]));
        corners.map(|[x, y]| {
            let tilt = self.between(-spread, 0.0);
            let w = match depth {
                Depth::Sane | Depth::Wild => (tilt - 14.0 * scale).exp2(),
                Depth::One => 1.0,
                Depth::NearOne => 1.0 + spread / 4.0 + tilt / 2.0,
                Depth::AboveOne => (18.0 * scale * scale - tilt).exp2(),
                Depth::Tiny => (tilt - 14.0 - 19.0 * scale).exp2(),
                Depth::Zero => (spread / 2.0 + tilt) * (-24.0 * scale).exp2(),
                Depth::Negative => -(tilt + 4.0 - 20.0 * scale).exp2(),
            };
            let [s, t] = mapping.map(|[start, per_x, per_y]| {
                start + per_x * (x - corners[0][0]) + per_y * (y - corners[0][1])
            });
            let color = flat.unwrap_or_else(|| self.color());
            let [a, r, g, b] = color.to_be_bytes().map(f32::from);
            let z = level_z.unwrap_or_else(|| self.between(0.0, 65535.0));
            Vertex { x, y, parameters: [r, g, b, z, a, s * w, t * w, w] }
        })
    }

    /// Makes the chips' copies of a parameter differ, or makes parameters extreme.
    fn vary_parameters(&mut self, depth: Depth) {
        let chips = [0, RegisterAddress::FBI.bits(), TMU[0], TMU[1]];
        if self.one_in(2) {
            let register = FLOAT + self.pick(&[START_S, START_T, START_W, START_W, DS_DX, DW_DY]);
            let value = f32::from_bits(self.last(register)) * self.between(0.5, 1.5);
            let chip = self.pick(&chips);
            self.set(chip + register, value.to_bits());
        }
        if matches!(depth, Depth::Wild) {
            for _ in 0..self.pick(&[1, 4, 30]) {
                let register = START_R + 4 * self.below(24) + self.pick(&[0, FLOAT]);
                let (chip, value) = (self.pick(&chips), self.extreme());
                self.set(chip + register, value);
            }
        }
    }
}
