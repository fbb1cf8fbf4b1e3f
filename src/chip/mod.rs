//! What drawing depends on: the registers, tables and texture memory of the FBI and the TMUs,
//! and the arithmetic that both renderers and the ports take from one place.

pub(crate) mod color;
mod counters;
mod fbi;
mod float_writes;
mod frame;
pub(crate) mod lod;
mod parameters;
pub(crate) mod reciprocal;
mod texel;
mod texture_ram;
mod tmu;

pub(crate) use color::Color;
pub(crate) use counters::Counters;
pub(crate) use fbi::{Fbi, stipple_bit};
pub(crate) use float_writes::FloatWrites;
pub(crate) use frame::{FrameLayout, FrameRam, Place};
pub(crate) use parameters::{Gradient, Parameters, TextureParameters};
pub(crate) use texture_ram::TextureRam;
pub(crate) use tmu::{LEVELS, Level, Tmu};

use crate::Board;
use crate::regs::{Buffer, FbiInit1, FbiInit2, FbiInit3, FbzColorPath, FbzMode};

/// The drawing state of the whole board.
pub(crate) struct Chip {
    pub parameters: Parameters,
    pub fbi: Fbi,
    /// TMU 1, if there is one, feeds TMU 0.
    pub tmus: Box<[Tmu]>,
    /// Textured pixels get the TMUs' configuration as their texture.
    pub report_tmus: bool,
    pub init1: FbiInit1,
    pub init2: FbiInit2,
    pub init3: FbiInit3,
    /// The numbers of the front and back buffers.
    pub front: u8,
    pub back: u8,
    /// Something other than `parameters` has changed since the renderer last cleared this.
    pub changed: bool,
}

impl Chip {
    pub fn new(board: Board) -> Self {
        Self {
            parameters: Parameters::default(),
            fbi: Fbi::default(),
            tmus: (0..board.tmus()).map(|_| Tmu::new(board.tmu_bytes())).collect(),
            report_tmus: false,
            init1: 0x0020_1102.into(),
            init2: 0x8000_0040.into(),
            init3: 0x001E_4000.into(),
            front: 0,
            back: 1,
            changed: true,
        }
    }

    #[inline]
    pub fn layout(&self) -> FrameLayout {
        FrameLayout {
            pitch: 64 * self.init1.pitch(),
            buffer_words: 2048 * self.init2.buffer_pages(),
        }
    }

    #[inline]
    pub fn triple_buffered(&self) -> bool {
        self.init2.contains(FbiInit2::TRIPLE_BUFFER)
    }

    /// The number of the colour buffer that `target` draws into, if any.
    #[inline]
    pub fn color_buffer(&self, target: Buffer) -> Option<u8> {
        match target {
            Buffer::Front => Some(self.front),
            Buffer::Back => Some(self.back),
            Buffer::Aux | Buffer::Reserved => None,
        }
    }

    /// The number of the colour buffer that the LFB writes. Games name reserved targets too.
    #[inline]
    pub fn lfb_target(&self) -> u8 {
        self.color_buffer(self.fbi.lfb_mode.write_target()).unwrap_or(self.front)
    }

    /// The number of the aux buffer, which a third colour buffer displaces.
    #[inline]
    pub fn aux_buffer(&self) -> Option<u8> {
        (!self.triple_buffered()).then_some(2)
    }

    /// The numbers of the colour buffer and the aux buffer that a fast fill writes, if it does.
    pub fn fill_targets(&self) -> [Option<u8>; 2] {
        let mode = self.fbi.mode;
        [
            self.color_buffer(mode.target()).filter(|_| mode.contains(FbzMode::WRITE_COLOR)),
            self.aux_buffer().filter(|_| mode.contains(FbzMode::WRITE_AUX)),
        ]
    }

    /// Moves front and back on by one buffer.
    pub fn rotate_buffers(&mut self) {
        let buffers = if self.triple_buffered() { 3 } else { 2 };
        self.front = (self.front + 1) % buffers;
        self.back = (self.front + 1) % buffers;
        self.changed = true;
    }

    /// The buffer row of line `y`.
    #[inline]
    pub fn row(&self, y: i32, flip: bool) -> i32 {
        if flip { (self.init3.flip_row() as i32 - y) & 1023 } else { y }
    }

    /// Whether triangles run through the TMUs.
    #[inline]
    pub fn textured(&self) -> bool {
        self.fbi.color_path.contains(FbzColorPath::TEXTURE)
            && !self.init3.contains(FbiInit3::TEXTURING_OFF)
    }

    /// What drivers read back to find the TMUs: revision 1, a clock strap, and the same again for
    /// a second unit.
    pub fn tmu_report(&self) -> Color {
        Color::from(if self.tmus.len() > 1 { 0xD1 } else { 0x11 })
    }
}

/// A pixel written to the linear frame buffer on its way through the pixel pipeline.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LfbPixel {
    pub x: i32,
    pub y: i32,
    pub color: Color,
    pub depth: u16,
}

/// A byte written to the linear frame buffer.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LfbByte {
    pub is_high: bool,
    pub value: u8,
}

impl LfbByte {
    /// `word` with this byte in its place.
    #[inline]
    pub fn in_word(self, word: u16) -> u16 {
        let mut bytes = word.to_le_bytes();
        bytes[usize::from(self.is_high)] = self.value;
        u16::from_le_bytes(bytes)
    }
}
