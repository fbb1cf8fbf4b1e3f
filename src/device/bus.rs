//! Accesses to the 16 MiB window: their widths, where they go, and when they stall.

use super::Device;
use super::fifo::{Halves, Write, is_lfb};
use crate::Width;
use crate::regs::offset::{FBI_PIXELS_OUT, FBZ_COLOR_PATH, STATUS};
use crate::regs::{Address, RegisterAddress, Space, TEXTURE_BASE};

impl Device {
    /// Gives the nanoseconds for which the bus stalled.
    #[inline(always)]
    pub fn write(&mut self, address: u32, width: Width, value: u32) -> u64 {
        self.polls.end();
        self.busy_reads = Default::default();
        if width == Width::Word && address.is_multiple_of(4) {
            self.accept(Write { address, halves: Halves::all(), value })
        } else {
            self.write_parts(address, width, value)
        }
    }

    /// Takes a 32-bit write if it need only wait behind a swap, and says so.
    #[inline(always)]
    pub fn try_to_queue(&mut self, address: u32, value: u32) -> bool {
        let waits =
            self.swaps.block_fifo() && address.is_multiple_of(4) && !self.polls.are_running();
        let write = Write { address, halves: Halves::all(), value };
        let taken = waits && !self.fifo.is_full(self.init0) && self.fifo.try_push(write);
        if taken {
            self.busy_reads = Default::default();
        }
        taken
    }

    /// The same if it [continues a download](Self::continue_download) or sets a
    /// [palette's entry](Self::set_palette_entry), and no swap waits.
    #[inline(always)]
    pub fn try_to_download(&mut self, address: u32, value: u32) -> bool {
        !self.polls.are_running()
            && if address < TEXTURE_BASE {
                self.set_palette_entry(address, value)
            } else {
                self.continue_download(address, value)
            }
    }

    #[inline(never)]
    fn write_parts(&mut self, address: u32, width: Width, value: u32) -> u64 {
        match (width, address % 4) {
            (Width::Half, 0) => {
                self.accept(Write { address, halves: Halves::LOW, value: value & 0xFFFF })
            }
            (Width::Half, 2) => self.accept(Write {
                address: address - 2,
                halves: Halves::HIGH,
                value: value << 16,
            }),
            (Width::Word, 2) => {
                self.write_parts(address, Width::Half, value)
                    + self.write_parts(address.wrapping_add(2), Width::Half, value >> 16)
            }
            (Width::Byte, _) if is_lfb(address) => {
                self.accept(Write { address, halves: Halves::empty(), value: value & 0xFF })
            }
            _ => 0,
        }
    }

    #[inline(always)]
    fn accept(&mut self, write: Write) -> u64 {
        if self.swaps.any_waits() {
            return self.accept_behind_swap(write);
        }
        self.execute(write);
        0
    }

    #[inline(never)]
    fn accept_behind_swap(&mut self, write: Write) -> u64 {
        let mut stall = 0;
        if write.bypasses_fifo() {
            self.complete_swaps();
        } else if self.fifo.is_full(self.init0) {
            stall = self.stall_while(|device| device.fifo.is_full(device.init0));
        }
        if self.swaps.block_fifo() {
            self.fifo.push(write);
        } else {
            self.execute(write);
        }
        stall
    }

    /// Carries out a write whose turn has come.
    #[inline(always)]
    pub(super) fn execute(&mut self, write: Write) {
        match Address::from(write.address).space() {
            Space::Registers => self.write_register(write.address.into(), write.value),
            Space::Lfb => self.write_lfb(write.address, write.halves, write.value),
            Space::Texture if self.continue_download(write.address, write.value) => {}
            Space::Texture => self.download(write.address.into(), write.value),
        }
    }

    /// Gives the value, and the nanoseconds for which the bus stalled.
    #[inline(never)]
    pub fn read(&mut self, address: u32, width: Width) -> (u32, u64) {
        match (width, address % 4) {
            (Width::Byte, _) if !is_lfb(address) => (0xFF, 0),
            (Width::Word, 0) | (Width::Half, 0 | 2) | (Width::Byte, _) => {
                let (word, stall) = self.read_word(address & !3);
                (word >> (8 * (address % 4)) & width.mask(), stall)
            }
            (Width::Word, 2) => {
                let (low, first_stall) = self.read(address, Width::Half);
                let (high, second_stall) = self.read(address.wrapping_add(2), Width::Half);
                (high << 16 | low, first_stall + second_stall)
            }
            _ => (width.mask(), 0),
        }
    }

    #[inline]
    fn read_word(&mut self, address: u32) -> (u32, u64) {
        if reads_status(address) {
            return (self.poll().bits(), 0);
        }
        self.polls.end();
        let waits = self.swaps.block_fifo() && reads_behind_fifo(address);
        let stall = if waits { self.stall_while(|device| device.swaps.block_fifo()) } else { 0 };
        let word = match Address::from(address).space() {
            Space::Registers => self.read_register(RegisterAddress::from(address).offset()),
            Space::Lfb => self.read_lfb(address.into()),
            Space::Texture => !0,
        };
        (word, stall)
    }
}

pub(crate) fn reads_status(address: u32) -> bool {
    Address::from(address).space() == Space::Registers
        && RegisterAddress::from(address).offset() == STATUS
}

/// Whether a read at `address` waits for the FIFO. Its value then depends on the order of the
/// writes alone, and not on time.
pub(crate) fn reads_behind_fifo(address: u32) -> bool {
    match Address::from(address).space() {
        Space::Registers => {
            (FBZ_COLOR_PATH..=FBI_PIXELS_OUT).contains(&RegisterAddress::from(address).offset())
        }
        Space::Lfb => true,
        Space::Texture => false,
    }
}
