//! Register accesses: the two maps, chip selection and the commands.

use super::{Command, Device};
use crate::chip::{Counters, FloatWrites, Parameters, Tmu};
use crate::regs::offset::*;
use crate::regs::{FbiInit0, FbiInit3, FbzColorPath, NopCommand, RegisterAddress, TrexInit1};
use crate::simd::{Simd, dispatch, stage};

impl Device {
    #[inline(always)]
    pub(super) fn write_register(&mut self, address: RegisterAddress, value: u32) {
        if !self.float_writes.take(address.bits(), value, self.float_address_bits()) {
            self.write_other_register(address, value);
        }
    }

    /// The address bits that [`FloatWrites::take`] must find as they are in a plain float's address.
    #[inline(always)]
    pub fn float_address_bits(&self) -> u32 {
        let mut fixed = RegisterAddress::from(FloatWrites::FIXED_BITS);
        fixed.set(RegisterAddress::REVERSE, self.init0.contains(FbiInit0::REVERSE_BYTES));
        fixed.set(RegisterAddress::REMAP, !self.chip.init3.contains(FbiInit3::ALTERNATE_MAP));
        fixed.bits()
    }

    /// Takes a 32-bit write if it is a plain one to a palette, and says so. Some games write all
    /// 256 entries before each triangle.
    #[inline(always)]
    pub(super) fn set_palette_entry(&mut self, address: u32, value: u32) -> bool {
        let chips = RegisterAddress::FBI | RegisterAddress::TMU0 | RegisterAddress::TMU1;
        let offset = address & !(chips | RegisterAddress::TMU2 | RegisterAddress::REMAP).bits();
        let Some(index) = Tmu::palette_index(offset, value) else { return false };
        for (tmu, chip) in
            self.chip.tmus.iter_mut().zip([RegisterAddress::TMU0, RegisterAddress::TMU1])
        {
            if RegisterAddress::from(address).selects(chip) && tmu.set_palette_entry(index, value) {
                self.chip.changed = true;
            }
        }
        true
    }

    #[inline(always)]
    fn write_other_register(&mut self, address: RegisterAddress, mut value: u32) {
        let mut offset = address.offset();
        if address.contains(RegisterAddress::REVERSE)
            && self.init0.contains(FbiInit0::REVERSE_BYTES)
        {
            value = value.swap_bytes();
        }
        if address.contains(RegisterAddress::REMAP)
            && self.chip.init3.contains(FbiInit3::ALTERNATE_MAP)
        {
            offset = from_alternate_map(offset);
        }
        if matches!(offset, TRIANGLE_CMD | FTRIANGLE_CMD) {
            dispatch!(self.set, simd => stage!(simd, self.triangle()));
        } else if Parameters::holds(offset) {
            self.write_parameter(address, offset, value);
        } else {
            self.write_control(address, offset, value);
        }
    }

    #[inline(never)]
    fn write_parameter(&mut self, address: RegisterAddress, offset: u32, value: u32) {
        if self.float_writes.has(offset) {
            self.apply_float_writes();
        }
        self.chip.parameters.write(address, offset, value);
    }

    pub(super) fn apply_float_writes(&mut self) {
        dispatch!(self.set, simd => stage!(simd, self.float_writes.apply(&mut self.chip.parameters)));
    }

    #[inline(never)]
    fn write_control(&mut self, address: RegisterAddress, offset: u32, value: u32) {
        match offset {
            // Like the triangle commands, these act whatever chips the address selects.
            FASTFILL_CMD => {
                self.announce(|| Command::FastFill);
                self.renderer.fast_fill(&mut self.chip);
            }
            SWAPBUFFER_CMD => self.swap(value.into()),
            NOP_CMD if NopCommand::from(value).contains(NopCommand::CLEAR_COUNTERS) => {
                self.renderer.set_counters(Counters::default());
            }
            TREX_INIT1 => {
                self.chip.report_tmus = TrexInit1::from(value).contains(TrexInit1::REPORT);
                self.chip.changed = true;
            }

            TEXTURE_MODE.. => {
                self.open_level = Default::default();
                for (tmu, chip) in
                    self.chip.tmus.iter_mut().zip([RegisterAddress::TMU0, RegisterAddress::TMU1])
                {
                    self.chip.changed |= address.selects(chip) && tmu.write(offset, value);
                }
            }
            _ if !address.selects(RegisterAddress::FBI) => {}
            FBI_INIT4.. => self.write_init(offset, value),
            _ => self.chip.changed |= self.chip.fbi.write(offset, value),
        }
    }

    #[inline(always)]
    fn triangle(&mut self) {
        let chip = &mut self.chip;
        self.float_writes.apply(&mut chip.parameters);
        if chip.fbi.color_path.contains(FbzColorPath::SUBPIXEL) {
            chip.parameters.correct_to_pixel_center(if chip.textured() {
                chip.tmus.len()
            } else {
                0
            });
        }
        if let Some(buffer) = chip.color_buffer(chip.fbi.mode.target()) {
            self.announce(|| Command::Triangle { buffer });
            self.renderer.triangle(&mut self.chip, buffer);
        }
    }

    pub(super) fn read_register(&mut self, offset: u32) -> u32 {
        match offset {
            FBI_PIXELS_IN..=FBI_PIXELS_OUT => {
                self.renderer.counters().registers()[(offset - FBI_PIXELS_IN) as usize / 4]
            }
            FBI_INIT4.. => self.read_init(offset).unwrap_or(!0),
            _ => self.chip.fbi.read(offset).unwrap_or(!0),
        }
    }
}
