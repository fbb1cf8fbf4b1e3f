//! The level of detail: log₂ of the texels that a step of one pixel crosses.
//!
//! By the quotient rule ds/dx = (Sx·W − S·Wx) / W². That numerator depends on the line alone, and
//! the one of ds/dy on the column alone. This is their part of the LOD; the W² is added later.

use super::{Gradient, TextureParameters};

/// The least that [`log_length`] gives.
pub(crate) const SHORTEST: i32 = -12_800;
/// The high half of the float 1.
pub(crate) const HIGH_HALF_OF_ONE: i32 = 16_256;

/// The numerators of one triangle, for s and for t.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Numerators {
    /// Of a step across, on vertex A's line.
    pub across: [f32; 2],
    /// Of a step down, in vertex A's column.
    pub down: [f32; 2],
    /// What each line adds to `across`, and each column takes from `down`.
    pub twist: [f32; 2],
}

impl Numerators {
    /// It needs the default rounding mode.
    #[inline(always)]
    pub fn new(parameters: &TextureParameters, perspective: bool) -> Self {
        #[inline(always)]
        fn doubles(Gradient([start, per_pixel, per_line]): Gradient<i64>) -> [f64; 3] {
            [start as f64, per_pixel as f64, per_line as f64]
        }
        // Scaling is exact, so W can take it for both factors of each product.
        const UNIT: f64 = 1.0 / (1u64 << 32) as f64;
        let [w, wx, wy] = if perspective { doubles(parameters.w) } else { [1.0 / UNIT, 0.0, 0.0] };
        let [w, wx, wy] = [w * (UNIT * UNIT), wx * (UNIT * UNIT), wy * (UNIT * UNIT)];
        let ([s, sx, sy], [t, tx, ty]) = (doubles(parameters.s), doubles(parameters.t));
        Self {
            across: [(sx * w - s * wx) as f32, (tx * w - t * wx) as f32],
            down: [(sy * w - s * wy) as f32, (ty * w - t * wy) as f32],
            twist: [(sx * wy - sy * wx) as f32, (tx * wy - ty * wx) as f32],
        }
    }

    /// The LOD where W is 1, at `dx` pixels and `dy` lines from vertex A's pixel.
    #[inline]
    pub fn lod(&self, dx: i32, dy: i32) -> i32 {
        let across = [0, 1].map(|axis| self.across[axis] + dy as f32 * self.twist[axis]);
        let down = [0, 1].map(|axis| self.down[axis] - dx as f32 * self.twist[axis]);
        log_length(across).max(log_length(down))
    }
}

/// log₂ √(p² + q²) with 8 fraction bits: the square's own bits, bent towards the curve by a parabola.
#[inline]
fn log_length([p, q]: [f32; 2]) -> i32 {
    let high_half = ((p * p + q * q).to_bits() >> 16) as i32;
    let fraction = high_half & 127;
    (high_half - HIGH_HALF_OF_ONE + ((11 * fraction * (128 - fraction) + 2048) >> 12)).max(SHORTEST)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn known_lengths() {
        let vectors = [[1.0, 0.0], [3.0, 4.0], [0.0, 0.0], [f32::MAX, 0.0]];
        assert_eq!(vectors.map(log_length), [0, 595, -12_800, 16_384]);
    }
}
