//! Fog.

use super::combine::scale;
use crate::chip::{Color, Fbi};
use crate::pipeline::plan::plane::{Plane, Planes};
use crate::pipeline::raster::list::vectors;
use crate::regs::FogMode;
use crate::simd::{I16, Simd, each, stage};

/// The density from the table.
#[inline(always)]
pub(crate) fn table<S: Simd>(simd: S, tiles: usize, planes: &mut Planes, fbi: &Fbi) {
    stage!(simd, {
        // Each half of a register is an entry, with the density above the step.
        let entries: &[u16; 64] = zerocopy::transmute_ref!(&fbi.fog_table);
        for tile in vectors::<S>(tiles) {
            let w = planes.get(simd, Plane::FLOATING_W, tile);
            let entry = (w >> 10).look_up_64(entries);
            let rise = ((entry & 255) * (w >> 2 & 255)) >> 10;
            planes.set(Plane::FOG_DENSITY, tile, (entry >> 8) + rise);
        }
    });
}

#[inline(always)]
pub(crate) fn fog<S: Simd>(
    simd: S,
    tiles: usize,
    planes: &mut Planes,
    fbi: &Fbi,
    color: [Plane; 3],
    density: Plane,
) {
    stage!(simd, {
        let constant = fbi.fog_mode.contains(FogMode::CONSTANT);
        let has_color = constant || !fbi.fog_mode.contains(FogMode::ZERO_FOG_COLOR);
        let fog = Color::from(if has_color { fbi.fog_color } else { 0 }).rgb();
        let fog = each!(i in 0..3 => I16::splat(simd, fog[i].into()));
        for tile in vectors::<S>(tiles) {
            let density = planes.get(simd, density, tile).signed();
            let pixel = each!(i in 0..3 => planes.get(simd, color[i], tile).signed());
            let added =
                if constant { fog } else { each!(i in 0..3 => scale(fog[i] - pixel[i], density)) };
            each!(i in 0..3 => planes.set(Plane::FOGGED[i], tile, (pixel[i] + added[i]).saturate()));
        }
    });
}
