//! Lists pixels from the linear frame buffer, which bring their own colour and depth.

use super::plan::plane::Plane;
use super::raster::depth_test::{ANY_TEST, EarlyDepthTest};
use super::raster::list::{CAPACITY, Tile};
use super::shade::depth::{self, Bias, NORMALISER};
use super::{Pipeline, Workspace, pattern};
use crate::chip::Color;
use crate::regs::LfbMode;
use crate::simd::{I64, Simd, U16, each, stage};

/// A pixel that has survived clipping and the stipple.
#[derive(Clone, Copy)]
pub(crate) struct Pixel {
    pub x: u16,
    pub row: u16,
    pub color: Color,
    pub depth: u16,
}

impl<S: Simd> Pipeline<'_, S> {
    pub fn pixels(&mut self, pixels: &[Pixel]) {
        let simd = self.simd;
        stage!(simd, self.list_pixels(pixels));
    }

    #[inline(always)]
    fn list_pixels(&mut self, pixels: &[Pixel]) {
        let (simd, fbi) = (self.simd.tile(), &self.draw.state.fbi);
        let (depth_test, bias) = (EarlyDepthTest::new(simd, self.draw), Bias::new(simd, fbi));
        let mut last = None;
        for run in pixels.chunk_by(|a, b| a.row == b.row && a.x / 4 == b.x / 4 && a.x < b.x) {
            let Pixel { x, row, .. } = run[0];
            // Pixels in reading order cannot coincide.
            if self.work.list.len() == CAPACITY
                || self.draw.program.isolates && last >= Some((row, x))
            {
                self.flush();
            }
            last = Some((row, run[run.len() - 1].x));

            let [mut covered, mut depths, mut red_green, mut blue_alpha] = [0u64; 4];
            for &Pixel { x, color: Color { r, g, b, a }, depth, .. } in run {
                let shift = 16 * (x % 4);
                covered |= 0xFFFF << shift;
                depths |= u64::from(depth) << shift;
                red_green |= u64::from(u16::from_le_bytes([r, g])) << shift;
                blue_alpha |= u64::from(u16::from_le_bytes([b, a])) << shift;
            }
            let [covered, depths, red_green, blue_alpha] = each!(quad in [covered, depths, red_green, blue_alpha] => I64::splat(simd, quad as i64).cast::<u16>());
            let covered = covered & pattern(simd, |_, row| row as u16).eq(row % 4);

            let Workspace { list, planes, .. } = &mut *self.work;
            let entry = list.len() % CAPACITY;
            let color = [red_green & 255, red_green >> 8, blue_alpha & 255, blue_alpha >> 8];
            each!(i in 0..4 => planes.set(Plane::ITERATED[i], entry, color[i]));
            planes.set(Plane::Z16, entry, depths);
            planes.set(Plane::W8, entry, U16::splat(simd, 0));

            let from_register = fbi.lfb_mode.contains(LfbMode::W_FROM_ZA_COLOR);
            let w =
                if from_register { U16::splat(simd, fbi.za_color.depth() as u16) } else { depths };
            let w = U16::splat(simd, 0).zip(w);
            let [[a, b], [c, d]] = each!(i in 0..2 => w[i].zip((NORMALISER >> 32) as u32));
            planes.set(Plane::FLOATING_W, entry, depth::floating_w([a, b, c, d]));

            let place = self.band.row_start(row.into()) + usize::from(x / 4);
            list.tiles[entry] = Tile::new(0, 0, place, 0);
            let aux_start = self.band.buffer_start(2);
            let passed = depth_test.admit::<ANY_TEST>(
                covered,
                depths,
                &mut self.band.tiles[aux_start + place..],
            );
            planes.set(Plane::MASK, entry, passed);
            planes.set(Plane::DEPTH, entry, bias.apply(depths));
            let count = passed.count();
            list.len += usize::from(count > 0);
            self.count_depth_test(run.len() as u32, count);
        }
        self.flush();
    }
}
