//! PCI configuration space.

use super::Device;
use crate::regs::InitEnable;
use crate::regs::offset::config::*;

/// The writable parts.
#[derive(Default)]
pub(super) struct Pci {
    pub command: u8,
    /// The top byte of the window's address.
    pub base: u8,
    pub interrupt_line: u8,
    pub init_enable: InitEnable,
}

/// The one bit of the command register that exists.
const MEMORY_DECODING: u8 = 2;

impl Device {
    pub fn config_read(&self, offset: u32) -> u8 {
        let word = match offset & !3 {
            // 3dfx's Voodoo Graphics, revision 2: a multimedia video device.
            IDENTITY => 0x0001_121A,
            CLASS => 0x0400_0002,
            COMMAND => self.pci.command.into(),
            // Prefetchable memory.
            BASE_ADDRESS => u32::from(self.pci.base) << 24 | 8,
            // The pin is 0: the card asks for no interrupt.
            INTERRUPT => self.pci.interrupt_line.into(),
            INIT_ENABLE => self.pci.init_enable.bits(),
            STATUS => self.status().bits(),
            _ => 0,
        };
        word.to_le_bytes()[offset as usize % 4]
    }

    pub fn config_write(&mut self, offset: u32, value: u8) {
        match (offset & !3, offset as usize % 4) {
            (COMMAND, 0) => self.pci.command = value & MEMORY_DECODING,
            (BASE_ADDRESS, 3) => self.pci.base = value,
            (INTERRUPT, 0) => self.pci.interrupt_line = value,
            (INIT_ENABLE, byte) => {
                let mut bytes = self.pci.init_enable.bits().to_le_bytes();
                bytes[byte] = value;
                self.pci.init_enable = (u32::from_le_bytes(bytes) & 0xFFF).into();
            }
            (word @ (START_VIDEO_CLOCK | STOP_VIDEO_CLOCK), _) => {
                self.video.clock_runs = word == START_VIDEO_CLOCK;
                self.video_changed();
            }
            _ => {}
        }
    }
}
