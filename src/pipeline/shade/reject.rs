//! The tests that follow shading: chroma key, alpha mask and alpha test. Each narrows the tiles'
//! masks, and gives how many pixels it has rejected.

use crate::chip::Color;
use crate::pipeline::plan::plane::{Plane, Planes};
use crate::pipeline::raster::depth_test::Comparator;
use crate::pipeline::raster::list::vectors;
use crate::regs::AlphaMode;
use crate::simd::{Simd, TileSimd, U16, each, stage};

#[inline(always)]
fn narrow<T: TileSimd>(
    simd: T,
    tiles: usize,
    planes: &mut Planes,
    fails: impl Fn(&Planes, usize) -> U16<T>,
) -> u32 {
    let mut rejected = 0;
    for tile in vectors::<T>(tiles) {
        let (mask, fails) = (planes.get(simd, Plane::MASK, tile), fails(planes, tile));
        planes.set(Plane::MASK, tile, mask.without(fails));
        rejected += (mask & fails).count();
    }
    rejected
}

#[inline(always)]
pub(crate) fn chroma_key<S: Simd>(
    simd: S,
    tiles: usize,
    planes: &mut Planes,
    color: [Plane; 3],
    key: u32,
) -> u32 {
    stage!(simd, {
        let (simd, key) = (simd.tile(), Color::from(key).rgb());
        narrow(
            simd,
            tiles,
            planes,
            #[inline(always)]
            |planes, tile| {
                let [r, g, b] =
                    each!(i in 0..3 => planes.get(simd, color[i], tile).eq(u16::from(key[i])));
                r & g & b
            },
        )
    })
}

#[inline(always)]
pub(crate) fn alpha_mask<S: Simd>(simd: S, tiles: usize, planes: &mut Planes, alpha: Plane) -> u32 {
    stage!(simd, {
        let simd = simd.tile();
        narrow(
            simd,
            tiles,
            planes,
            #[inline(always)]
            |planes, tile| (planes.get(simd, alpha, tile) & 1).eq(0),
        )
    })
}

#[inline(always)]
pub(crate) fn alpha_test<S: Simd>(
    simd: S,
    tiles: usize,
    planes: &mut Planes,
    alpha: Plane,
    mode: AlphaMode,
) -> u32 {
    stage!(simd, {
        let simd = simd.tile();
        let comparator = Comparator::new(simd, mode.function());
        let reference = U16::splat(simd, mode.reference() as u16);
        narrow(
            simd,
            tiles,
            planes,
            #[inline(always)]
            |planes, tile| comparator.fails(planes.get(simd, alpha, tile), reference),
        )
    })
}

/// How many pixels are left.
#[inline(always)]
pub(crate) fn survivors<S: Simd>(simd: S, tiles: usize, planes: &Planes) -> u32 {
    stage!(simd, {
        let mut left = 0;
        for tile in vectors::<S::Tile>(tiles) {
            left += planes.get(simd.tile(), Plane::MASK, tile).count();
        }
        left
    })
}
