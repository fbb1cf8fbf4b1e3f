//! The early depth test, which comes before shading.

use crate::chip::Fbi;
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

/// In place of a comparison's code: any, and with any extras. The usual ones have loops of their own.
pub(crate) const ANY_TEST: u8 = 8;
pub(crate) const LESS: u8 = Comparison::Less as u8;
pub(crate) const EQUAL: u8 = Comparison::Equal as u8;
pub(crate) const AT_MOST: u8 = Comparison::LessOrEqual as u8;
pub(crate) const GREATER: u8 = Comparison::Greater as u8;
pub(crate) const AT_LEAST: u8 = Comparison::GreaterOrEqual as u8;
pub(crate) const ALWAYS: u8 = Comparison::Always as u8;

/// The depth test, and the write of a depth that no later test can take back.
pub(crate) struct EarlyDepthTest<S: Simd> {
    simd: S,
    comparator: Comparator<S>,
    writes: bool,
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
            bias: Bias::new(simd, fbi),
            compares_constant: U16::splat(
                simd,
                mask_if(fbi.mode.contains(FbzMode::COMPARE_ZA_COLOR)),
            ),
            constant: U16::splat(simd, fbi.za_color.depth() as u16),
        }
    }

    /// Which of the `covered` pixels pass against the first tiles of `aux`. `TEST` is [`ANY_TEST`]
    /// or the [plain one](plain_test).
    #[inline(always)]
    pub fn admit<const TEST: u8>(
        &self,
        covered: U16<S>,
        mut depth: U16<S>,
        aux: &mut [Lanes],
    ) -> U16<S> {
        let stored = U16::load(self.simd, aux);
        let [at_most, at_least] =
            each!(it in [depth.min(stored), depth.max(stored)] => it.eq(depth));
        let passed = match TEST {
            LESS => covered.without(at_least),
            EQUAL => covered & depth.eq(stored),
            AT_MOST => covered & at_most,
            GREATER => covered.without(at_most),
            AT_LEAST => covered & at_least,
            ALWAYS => covered,
            _ => {
                depth = self.bias.apply(depth);
                let compared = self.compares_constant.select(self.constant, depth);
                covered.without(self.comparator.fails(compared, stored))
            }
        };
        if self.writes {
            passed.select(depth, stored).store(aux);
        }
        passed
    }
}

/// The comparison's code, unless the depth has a bias or a constant stands in for it.
#[inline(always)]
pub(crate) fn plain_test(draw: &Draw<'_>) -> u8 {
    let Fbi { mode, za_color, .. } = draw.state.fbi;
    let is_biased = mode.contains(FbzMode::DEPTH_BIAS) && za_color.depth() != 0;
    if is_biased || mode.contains(FbzMode::COMPARE_ZA_COLOR) {
        ANY_TEST
    } else {
        draw.program.depth_test as u8
    }
}
