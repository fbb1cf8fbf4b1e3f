//! Planes: one 16-bit value for each pixel of the listed tiles.

use std::marker::PhantomData;

use zerocopy::FromZeros;

use crate::pipeline::raster::list::{CAPACITY, Tiles, vectors};
use crate::simd::{Lane, Lanes, Simd, U16, Vector, stage};

/// Names a plane.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Plane(pub u8);

/// Red, green, blue and alpha.
pub(crate) type ColorPlanes = [Plane; 4];

impl Plane {
    /// Which pixels are still to be drawn.
    pub const MASK: Self = Self(0);
    /// The biased depth.
    pub const DEPTH: Self = Self(1);
    pub const Z16: Self = Self(2);
    pub const FLOATING_W: Self = Self(3);
    pub const W8: Self = Self(4);
    pub const FOG_DENSITY: Self = Self(5);
    pub const ITERATED: ColorPlanes = Self::four(6);
    pub const FOGGED: [Self; 3] = [Self(10), Self(11), Self(12)];
    /// Where a program's own planes start.
    pub const FIRST_FREE: Self = Self(23);
    pub const COUNT: usize = 64;

    /// What TMU `unit` has sampled.
    pub const fn texel(unit: usize) -> ColorPlanes {
        Self::four(13 + 4 * unit as u8)
    }

    /// TMU `unit`'s limited level of detail.
    pub const fn lod(unit: usize) -> Self {
        Self(21 + unit as u8)
    }

    const fn four(first: u8) -> ColorPlanes {
        [Self(first), Self(first + 1), Self(first + 2), Self(first + 3)]
    }
}

/// A vector's worth for each listed tile. The spare room keeps planes from lying a multiple of
/// 4 KiB apart, which CPUs mistake for overlap.
#[derive(FromZeros)]
#[repr(C, align(64))]
pub(crate) struct Values<L>(pub [Lanes; CAPACITY + 2], PhantomData<L>);

impl<L: Lane> Values<L> {
    #[inline(always)]
    pub fn get<S: Simd>(&self, simd: S, tile: usize) -> Vector<S, L> {
        Vector::load(simd, &self.0[tile..])
    }

    #[inline(always)]
    pub fn set<S: Simd>(&mut self, tile: usize, value: Vector<S, L>) {
        value.store(&mut self.0[tile..]);
    }
}

#[derive(FromZeros)]
pub(crate) struct Planes([Values<u16>; Plane::COUNT]);

impl Planes {
    #[inline(always)]
    pub fn get<S: Simd>(&self, simd: S, plane: Plane, tile: usize) -> U16<S> {
        self.0[usize::from(plane.0) % Plane::COUNT].get(simd, tile)
    }

    #[inline(always)]
    pub fn set<S: Simd>(&mut self, plane: Plane, tile: usize, value: U16<S>) {
        self.0[usize::from(plane.0) % Plane::COUNT].set(tile, value);
    }

    #[inline(always)]
    pub fn lanes(&self, plane: Plane, tile: usize) -> &Lanes {
        &self.0[usize::from(plane.0) % Plane::COUNT].0[tile]
    }

    /// Moves the first tiles of these planes to the places `tiles`.
    #[inline(always)]
    pub fn scatter<S: Simd>(&mut self, simd: S, planes: [Plane; 5], mut tiles: Tiles) {
        stage!(simd, {
            for from in (0..tiles.count_ones() as usize).rev() {
                let to = tiles.ilog2() as usize;
                tiles ^= 1 << to;
                planes.into_iter().for_each(|it| self.set(it, to, self.get(simd.tile(), it, from)));
            }
        });
    }

    #[inline(always)]
    pub fn fill<S: Simd>(&mut self, simd: S, tiles: usize, plane: Plane, value: u16) {
        stage!(simd, {
            for tile in vectors::<S>(tiles) {
                self.set(plane, tile, U16::splat(simd, value));
            }
        });
    }
}
