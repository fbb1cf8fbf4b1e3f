//! Floats that have been written to the parameter registers, but are not converted yet.
//!
//! Nine in ten of a game's writes are these. Each is just stored, and the triangle command converts
//! them all at once, in loops that the compiler vectorises.

use zerocopy::transmute_mut;

use super::Parameters;
use crate::regs::number::{fixed32, fixed64};
use crate::regs::offset::*;
use crate::regs::{RegisterAddress, sign_extend};

/// Where the values of each kind start. They lie in the order of [`Parameters`]' fields.
const NARROW: usize = 0;
const WIDE: usize = 16;
const VERTICES: usize = 26;
/// Takes what has no place.
const NOWHERE: u8 = 15;

/// The place of each word from `triangleCMD` on, in the usual map and then in the alternate one.
const PLACES: [u8; 64] = {
    let mut places = [NOWHERE; 64];
    let mut i = 0;
    while i < 64 {
        let offset = 4 * (i as u32 % 32);
        let offset = if i < 32 { offset } else { from_alternate_map(offset) };
        let term = (offset / 32).saturating_sub(1) as usize;
        places[i] = match (offset, START_R + offset % 32) {
            (..VERTEX_AX, _) => NOWHERE as usize,
            (..START_R, _) => VERTICES + (offset - VERTEX_AX) as usize / 4,
            (_, START_Z) => NARROW + 12 + term,
            (_, START_A) => NARROW + 9 + term,
            (_, start @ START_S..) => WIDE + 3 * (start - START_S) as usize / 4 + term,
            (_, start) => NARROW + 3 * (start - START_R) as usize / 4 + term,
        } as u8;
        i += 1;
    }
    places
};

#[derive(Default)]
#[repr(C, align(32))]
pub(crate) struct FloatWrites {
    /// A float that is waiting has all ones above it, so that one store takes it.
    slots: [u64; 32],
}

impl FloatWrites {
    /// The bits that [`take`](Self::take) needs to be as in [`FLOAT`], if the alternate map
    /// is on and byte reversal is off. The others choose the register or an alias.
    pub const FIXED_BITS: u32 = !0x3F_C07C;

    /// Keeps a float for all chips, unless `address` is not one for that or has other bits of
    /// `fixed_bits` than [`FLOAT`] has.
    #[inline(always)]
    pub fn take(&mut self, address: u32, value: u32, fixed_bits: u32) -> bool {
        let remapped = usize::from(RegisterAddress::from(address).contains(RegisterAddress::REMAP));
        let place = PLACES[32 * remapped + address as usize / 4 % 32];
        let takes = (address ^ FLOAT) & fixed_bits == 0 && place != NOWHERE;
        if takes {
            self.slots[usize::from(place % 32)] = !0 << 32 | u64::from(value);
        }
        takes
    }

    /// Whether a float is waiting for the register at `offset`, or for its twin.
    #[inline]
    pub fn has(&self, offset: u32) -> bool {
        self.slots[usize::from(PLACES[offset as usize / 4 % 32] % 32)] != 0
    }

    /// Converts what is waiting into the registers.
    #[inline(always)]
    pub fn apply(&mut self, parameters: &mut Parameters) {
        let (mut floats, mut waiting) = ([0; 32], [0; 32]);
        for (i, slot) in std::mem::take(&mut self.slots).into_iter().enumerate() {
            (floats[i], waiting[i]) = (slot as u32, (slot >> 32) as i32);
        }
        let mut narrow = [0; 16];
        for i in 0..16 {
            let value = fixed32(floats[NARROW + i], 12);
            narrow[i] = if i < 12 { sign_extend(value as u32, 24) } else { value };
        }
        let color: &mut [i32; 12] = transmute_mut!(&mut parameters.color);
        merge(color, &narrow, &waiting[NARROW..]);
        merge(&mut parameters.z.0, &narrow[12..], &waiting[NARROW + 12..]);

        let mut vertices = [0; 8];
        for i in 0..8 {
            vertices[i] = fixed32(floats[VERTICES - 2 + i], 4) as i16;
        }
        merge(parameters.vertices.as_flattened_mut(), &vertices[2..], &waiting[VERTICES..]);

        let mut wide = [0; 12];
        for i in 0..12 {
            wide[i] = fixed64(floats[WIDE + i], 32);
        }
        for tmu in &mut parameters.tmus {
            let tmu: &mut [i64; 9] = transmute_mut!(tmu);
            merge(tmu, &wide, &waiting[WIDE..]);
        }
        merge(&mut parameters.w.0, &wide[6..], &waiting[WIDE + 6..]);
    }
}

/// Replaces each of `registers` whose mask is set. Bit operations keep it free of branches.
#[inline(always)]
fn merge<T: Register>(registers: &mut [T], new: &[T], masks: &[i32]) {
    for i in 0..registers.len() {
        registers[i] = registers[i].merge(new[i], masks[i]);
    }
}

trait Register: Copy {
    fn merge(self, new: Self, mask: i32) -> Self;
}

macro_rules! register {
    ($($type:ty),*) => {$(
        impl Register for $type {
            #[inline(always)]
            fn merge(self, new: Self, mask: i32) -> Self {
                self ^ (self ^ new) & mask as $type
            }
        }
    )*};
}
register!(i16, i32, i64);
