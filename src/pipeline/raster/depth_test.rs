//! The early depth test, which comes before shading.

use crate::pipeline::shade::depth::Bias;
use crate::pipeline::{Draw, mask_if};
use crate::regs::{Comparison, FbzMode};
use crate::simd::{Lanes, Simd, U16, each};

/// Any of the eight comparisons of unsigned 16-bit lanes, without a branch.
#[derive(Clone, Copy)]
pub(crate) struct Comparator<S: Simd> {
    /// Whether a lower new value, and a higher one, fares as an equal one does.
    like_equal: [U16<S>; 2],
    equal_passes: U16<S>,
}

impl<S: Simd> Comparator<S> {
    #[inline(always)]
    pub fn new(simd: S, function: Comparison) -> Self {
        let [less, equal, greater] = each!(bit in 0..3 => mask_if(function as u16 >> bit & 1 == 1));
        Self {
            like_equal: each!(other in [less, greater] => U16::splat(simd, !(other ^ equal))),
            equal_passes: U16::splat(simd, equal),
        }
    }

    /// A mask of the lanes where `new` fails against `old`.
    #[inline(always)]
    pub fn fails(&self, new: U16<S>, old: U16<S>) -> U16<S> {
        let raised_new = new.max(old & self.like_equal[0]);
        let raised_old = old.max(new & self.like_equal[1]);
        raised_new.eq(raised_old) ^ self.equal_passes
    }
}

/// The depth test, and the write of a depth that no later test can take back.
pub(crate) struct EarlyDepthTest<S: Simd> {
    simd: S,
    comparator: Comparator<S>,
    writes: bool,
    /// Whether the next three count. They seldom do, so one branch skips them all.
    has_extras: bool,
    bias: Bias<S>,
    compares_constant: U16<S>,
    constant: U16<S>,
}

impl<S: Simd> EarlyDepthTest<S> {
    #[inline(always)]
    pub fn new(simd: S, draw: &Draw<'_>) -> Self {
        let fbi = &draw.state.fbi;
        Self {
            simd,
            comparator: Comparator::new(simd, draw.program.depth_test),
            writes: draw.program.writes_depth_early,
            has_extras: fbi.mode.intersects(FbzMode::DEPTH_BIAS | FbzMode::COMPARE_ZA_COLOR),
            bias: Bias::new(simd, fbi),
            compares_constant: U16::splat(
                simd,
                mask_if(fbi.mode.contains(FbzMode::COMPARE_ZA_COLOR)),
            ),
            constant: U16::splat(simd, fbi.za_color.depth() as u16),
        }
    }

    /// Which of the `covered` pixels pass against the first tiles of `aux`.
    #[inline(always)]
    pub fn admit(&self, covered: U16<S>, mut depth: U16<S>, aux: &mut [Lanes]) -> U16<S> {
        let (stored, mut compared) = (U16::load(self.simd, aux), depth);
        if self.has_extras {
            depth = self.bias.apply(depth);
            compared = self.compares_constant.select(self.constant, depth);
        }
        let passed = covered.without(self.comparator.fails(compared, stored));
        if self.writes {
            passed.select(depth, stored).store(aux);
        }
        passed
    }
}
