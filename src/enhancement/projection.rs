//! Texture coordinates among several samples a pixel: a division in single precision.
//!
//! It is within rounding of the chip's 64-bit iterators and its tables, and cheaper. Each step
//! is exact in IEEE arithmetic and none can give a NaN, so every CPU agrees.

use crate::chip::{Gradient, TextureParameters};

/// The fraction bits of a coordinate before it is widened to the chip's 18.
pub(crate) const FRACTION_BITS: u32 = 10;
/// The bits of the least W, which is one step of its register, and of the greatest coordinate.
pub(crate) const LEAST_W: u32 = 1f32.to_bits();
pub(crate) const GREATEST: u32 = ((1 << 30) as f32).to_bits();
pub(crate) const SIGN: u32 = 1 << 31;
/// The W of a texture without perspective.
pub(crate) const UNIT_W: f32 = (1u64 << 32) as f32;
/// Less this, W's bits are its exponent and its rounded mantissa, both from bit 15 up.
pub(crate) const ONE: u32 = UNIT_W.to_bits() - (1 << 14);

/// S, T and W: at vertex A's pixel, per sample and per line.
#[derive(Clone, Copy)]
pub(crate) struct Projection(pub [[f32; 3]; 3]);

impl Projection {
    #[inline(always)]
    pub fn new(parameters: &TextureParameters) -> Self {
        #[inline(always)]
        fn terms(Gradient([start, across, down]): Gradient<i64>, scale: f32) -> [f32; 3] {
            [scale * start as f32, scale * across as f32, scale * down as f32]
        }
        let scale = (1 << FRACTION_BITS) as f32;
        Self([terms(parameters.s, scale), terms(parameters.t, scale), terms(parameters.w, 1.0)])
    }

    /// s and t with 18 fraction bits, −log₂|W| with 8, and whether W is negative.
    pub fn at(&self, [dx, dy]: [f32; 2], perspective: bool) -> ([i32; 2], i32, bool) {
        let [s, t, w] = self.0.map(|[start, across, down]| start + dx * across + dy * down);
        let (is_negative, w) = (w.is_sign_negative(), if perspective { w } else { UNIT_W });
        let magnitude = (w.to_bits() & !SIGN).max(LEAST_W);
        let reciprocal = 1.0 / f32::from_bits(magnitude).copysign(w);
        let most = f32::from_bits(GREATEST);
        let coordinates = [s, t]
            .map(|it| ((it * reciprocal).clamp(-most, most).ceil() as i32) << (18 - FRACTION_BITS));

        // log₂(1 + f) is about f + f·(1 − f)·(0.42 − 0.156·f).
        let linear = magnitude.wrapping_sub(ONE) as i32 >> 15;
        let f = linear & 255;
        let bend = (((f * (256 - f)) >> 6) * (108 - ((40 * f) >> 8)) + 512) >> 10;
        (coordinates, -(linear + bend), is_negative)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chip::reciprocal::Reciprocal;

    #[test]
    fn it_is_the_chips_division_but_for_rounding() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..100_000 {
            let w = rng.i64(1 << 31..1 << 32) >> rng.u32(..12);
            let [s, t] = [(); 2].map(|()| rng.i64(-256 * w..256 * w));
            let [s, t, w] = [s, t, w].map(|start| Gradient([start, 0, 0]));
            let ([column, row], log, _) =
                Projection::new(&TextureParameters { s, t, w }).at([0.0; 2], true);
            let chip = Reciprocal::of(w.0[0]);
            let error = column.abs_diff(chip.times(s.0[0])).max(row.abs_diff(chip.times(t.0[0])));
            assert!(error < (1 << 18) / 100 && log.abs_diff(chip.log) <= 2, "{s:?} {t:?} {w:?}");
        }
    }
}
