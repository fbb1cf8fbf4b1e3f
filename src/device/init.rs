//! The init and video registers, which bypass the FIFO.

use super::Device;
use crate::Warning;
use crate::chip::Counters;
use crate::regs::offset::*;
use crate::regs::{FbiInit0, FbiInit1, FbiInit3, InitEnable};

impl Device {
    pub(super) fn write_init(&mut self, offset: u32, value: u32) {
        let unlocked = self.pci.init_enable.contains(InitEnable::INIT_WRITES);
        match offset {
            FBI_INIT4 if unlocked => self.init4 = value,
            FBI_INIT0 if unlocked => {
                self.init0 = value.into();
                if self.init0.contains(FbiInit0::GRAPHICS_RESET) {
                    self.renderer.set_counters(Counters::default());
                }
            }
            FBI_INIT1 if unlocked => {
                self.chip.init1 =
                    FbiInit1::from(value) - FbiInit1::DEVICE_NUMBER - FbiInit1::SLI_STRAP
            }
            FBI_INIT2 if unlocked => {
                self.chip.init2 = value.into();
                if !self.chip.triple_buffered() {
                    for buffer in
                        [&mut self.chip.front, &mut self.chip.back, &mut self.swaps.displayed]
                    {
                        *buffer %= 2;
                    }
                }
            }
            FBI_INIT3 if unlocked => self.chip.init3 = FbiInit3::from(value).with_straps(0),
            FBI_INIT0..=FBI_INIT3 | FBI_INIT4 => {
                let number = if offset == FBI_INIT4 { 4 } else { (offset - FBI_INIT0) / 4 };
                return self.renderer.warnings().give_once(Warning::InitLocked(number));
            }
            BACK_PORCH => self.video.back_porch = value.into(),
            VIDEO_DIMENSIONS => self.video.dimensions = value.into(),
            H_SYNC => self.video.h_sync = value.into(),
            V_SYNC => self.video.v_sync = value.into(),
            CLUT_DATA if !self.chip.init1.contains(FbiInit1::VIDEO_RESET) => {
                self.video.gamma.write(value.into())
            }
            DAC_DATA => self.video.dac.access(value.into()),
            MAX_RGB_DELTA => self.video.max_rgb_delta = value,
            _ => return,
        }
        if matches!(offset, BACK_PORCH | VIDEO_DIMENSIONS | H_SYNC | V_SYNC) {
            self.video.latch_size();
        }
        self.chip.changed = true;
        self.video_changed();
    }

    /// The register at `offset`, unless it is write-only.
    pub(super) fn read_init(&self, offset: u32) -> Option<u32> {
        Some(match offset {
            FBI_INIT4 => self.init4,
            V_RETRACE => self.video.beam.line(),
            BACK_PORCH => self.video.back_porch.bits(),
            VIDEO_DIMENSIONS => self.video.dimensions.bits(),
            FBI_INIT0 => self.init0.bits(),
            FBI_INIT1 => self.chip.init1.bits(),
            FBI_INIT2 if self.pci.init_enable.contains(InitEnable::DAC_READS) => {
                self.video.dac.latch.into()
            }
            FBI_INIT2 => self.chip.init2.bits(),
            FBI_INIT3 => self.chip.init3.bits(),
            _ => return None,
        })
    }

    pub(super) fn video_changed(&mut self) {
        self.video.retime(self.chip.init1);
        self.display_changes += 1;
        if !self.video.beam.runs() {
            // No retrace will come to release them.
            self.complete_swaps();
        }
    }
}
