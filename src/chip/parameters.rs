//! A triangle's vertices, start values and slopes.

use zerocopy::{FromBytes, IntoBytes};

use crate::regs::number::{fixed32, fixed64};
use crate::regs::offset::*;
use crate::regs::{RegisterAddress, sign_extend};

/// A value at vertex A's pixel, its change per pixel, and its change per line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, FromBytes, IntoBytes)]
#[repr(transparent)]
pub(crate) struct Gradient<T>(pub [T; 3]);

macro_rules! gradient {
    ($type:ty) => {
        impl Gradient<$type> {
            /// The value `dx` pixels and `dy` lines from vertex A's pixel.
            #[inline(always)]
            pub fn at(self, dx: i32, dy: i32) -> $type {
                self.0[0].wrapping_add(self.change(dx, dy))
            }

            #[inline(always)]
            fn change(self, dx: i32, dy: i32) -> $type {
                let [_, per_pixel, per_line] = self.0;
                per_pixel.wrapping_mul(dx.into()).wrapping_add(per_line.wrapping_mul(dy.into()))
            }

            /// Moves the start value by sixteenths of a pixel.
            #[inline(always)]
            fn correct(&mut self, u: i32, v: i32) {
                self.0[0] = self.0[0].wrapping_add(self.change(u, v) >> 4);
            }
        }
    };
}
gradient!(i32);
gradient!(i64);

/// A TMU's s/w, t/w and 1/w, with 32 fraction bits.
#[derive(Clone, Copy, Debug, Default, FromBytes, IntoBytes)]
#[repr(C)]
pub(crate) struct TextureParameters {
    pub s: Gradient<i64>,
    pub t: Gradient<i64>,
    pub w: Gradient<i64>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Parameters {
    /// x and y of A, B and C, with 4 fraction bits.
    pub vertices: [[i16; 2]; 3],
    /// Red, green, blue and alpha, with 12 fraction bits.
    pub color: [Gradient<i32>; 4],
    /// With 12 fraction bits.
    pub z: Gradient<i32>,
    /// The FBI's 1/w, with 32 fraction bits.
    pub w: Gradient<i64>,
    pub tmus: [TextureParameters; 2],
}

impl Parameters {
    /// Whether `offset` is a vertex, start value or slope, or the float twin of one.
    #[inline(always)]
    pub fn holds(offset: u32) -> bool {
        offset < FTRIANGLE_CMD && offset % FLOAT >= VERTEX_AX
    }

    /// Stores a register that this [holds](Self::holds), in the chips that `address` selects.
    #[inline(always)]
    pub fn write(&mut self, address: RegisterAddress, offset: u32, value: u32) {
        let is_float = offset & FLOAT != 0;
        let narrow = |fraction| if is_float { fixed32(value, fraction) } else { value as i32 };
        let wide = |shift: u32| {
            if is_float { fixed64(value, 32) } else { i64::from(value as i32) << shift }
        };
        let to_fbi = address.selects(RegisterAddress::FBI);

        // The registers come in rows of eight: vertices, start values, X slopes, Y slopes.
        let (row, column) = (offset as usize / 32 % 4, offset % 32);
        let Some(term) = row.checked_sub(1) else {
            if to_fbi {
                self.vertices.as_flattened_mut()[(column - VERTEX_AX) as usize / 4] =
                    narrow(4) as i16;
            }
            return;
        };
        let mut set_tmus =
            |value: i64, gradient: fn(&mut TextureParameters) -> &mut Gradient<i64>| {
                for (tmu, chip) in
                    self.tmus.iter_mut().zip([RegisterAddress::TMU0, RegisterAddress::TMU1])
                {
                    if address.selects(chip) {
                        gradient(tmu).0[term] = value;
                    }
                }
            };
        match START_R + column {
            START_S => set_tmus(wide(14), |tmu| &mut tmu.s),
            START_T => set_tmus(wide(14), |tmu| &mut tmu.t),
            START_W => {
                let value = wide(2);
                set_tmus(value, |tmu| &mut tmu.w);
                if to_fbi {
                    self.w.0[term] = value;
                }
            }
            _ if !to_fbi => {}
            START_Z => self.z.0[term] = narrow(12),
            _ => {
                self.color[(column as usize / 4).min(3)].0[term] =
                    sign_extend(narrow(12) as u32, 24)
            }
        }
    }

    /// The pixel that holds vertex A, from which the gradients count.
    #[inline(always)]
    pub fn origin(&self) -> [i32; 2] {
        let [x, y] = self.vertices[0];
        [i32::from(x >> 4), i32::from(y >> 4)]
    }

    /// Moves the start values of the FBI and of the first `tmus` units from vertex A to the centre
    /// of its pixel. They stay moved, so a second command without new values corrects twice.
    #[inline(always)]
    pub fn correct_to_pixel_center(&mut self, tmus: usize) {
        let [x, y] = self.vertices[0];
        let (u, v) = (8 - i32::from(x & 15), 8 - i32::from(y & 15));
        for channel in &mut self.color {
            channel.correct(u, v);
        }
        let [z, per_pixel, per_line] = &mut self.z.0;
        let change =
            |sixteenths: i32, slope: i32| ((i64::from(sixteenths) * i64::from(slope)) >> 4) as i32;
        *z = z.wrapping_add(change(u, *per_pixel)).wrapping_add(change(v, *per_line));
        self.w.correct(u, v);
        for tmu in self.tmus.iter_mut().take(tmus) {
            tmu.s.correct(u, v);
            tmu.t.correct(u, v);
            tmu.w.correct(u, v);
        }
    }
}
