//! From a TMU's gradients to filtered texels.

mod coordinates;
mod filter;
mod folds;
pub mod image;
mod iterators;
mod lod;
mod patches;
mod perspective;
mod projection;
pub mod undecoded;

use zerocopy::FromZeros;

use super::Draw;
use super::plan::plane::{Plane, Planes};
use super::plan::step::Sampling;
use super::raster::list::List;
use crate::simd::Simd;

#[derive(FromZeros)]
pub(crate) struct Sampler {
    locator: coordinates::Locator,
    fetched: undecoded::Fetched,
    patches: patches::Patches,
    folds: folds::Folds,
    /// The tiles that have no patch, or the folded ones.
    others: List,
}

impl Sampler {
    /// Fills a TMU's planes for the listed tiles.
    #[inline(always)]
    pub fn sample<S: Simd>(
        &mut self,
        simd: S,
        draw: &Draw<'_>,
        list: &List,
        planes: &mut Planes,
        Sampling { unit, color, alpha, after_other_unit }: Sampling,
    ) {
        let patched =
            if draw.program.scale > 1 { self.patches.find(simd, draw, list, unit) } else { 0 };
        let others = list.all() & !patched;
        if others != 0 {
            // An undecoded texture is fetched by the list's masks.
            let is_parted = patched != 0 && draw.undecoded(unit).is_none();
            let (tiles, is_folded) =
                (list.len(), self.folds.try_fold(draw, list, &mut self.others));
            if is_parted {
                self.others.take_from(list, others);
            }
            let list = if is_parted || is_folded { &self.others } else { list };
            let mut at = self.locator.locate(simd, draw, list, planes, unit, after_other_unit);
            if let Some(undecoded) = draw.undecoded(unit) {
                at.texels = undecoded.fetch(
                    simd,
                    (unit, at.texels),
                    (list.len(), planes),
                    &mut self.fetched,
                );
            }
            filter::filter(simd, &draw.texture(unit), at, list.len(), planes, unit, [color, alpha]);
            if is_parted {
                let [r, g, b, a] = Plane::texel(unit);
                planes.scatter(simd, [r, g, b, a, Plane::lod(unit)], others);
            } else if is_folded {
                self.folds.unfold(simd, (tiles, list.folded), planes, unit);
            }
        }
        if patched != 0 {
            self.patches.filter(simd, draw, (unit, alpha), (patched, list.len()), planes);
        }
    }
}
