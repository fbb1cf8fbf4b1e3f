//! The body of a saved state. One walk over the device both saves and loads, so the two cannot
//! disagree. Its order is the format that `docs/formats.md` gives.
//!
//! To add a field, raise [`state::VERSION`] and serialize the field only if [`Codec::has`] that version.
//! An older state then leaves it as at power-on.

use std::io::Read;

use zerocopy::IntoBytes;

use super::Device;
use super::fifo::{Fifo, Halves, MOST_ENTRIES, Write};
use crate::chip::{Counters, Fbi, Parameters, Tmu};
use crate::regs::{SwapCommand, WINDOW_SIZE};
use crate::statistics::Drain;
use crate::video::Video;
use crate::{Options, StateError, state};

struct Codec<'a> {
    version: u32,
    body: Body<'a>,
}

enum Body<'a> {
    Save(&'a mut Vec<u8>),
    /// What is left to load, or `None` once it has run out.
    Load(Option<&'a [u8]>),
}

/// Something with a little-endian form.
trait Saved {
    fn serialize(&mut self, codec: &mut Codec<'_>);
}

macro_rules! serialize {
    ($codec:ident: $($part:expr),* $(,)?) => { $($part.serialize($codec);)* };
}

/// For registers, which are saved as their 32 bits.
macro_rules! serialize_registers {
    ($codec:ident: $($register:expr),* $(,)?) => {$(
        let mut bits = u32::from($register);
        bits.serialize($codec);
        $register = bits.into();
    )*};
}

impl Codec<'_> {
    /// Whether the state has what `version` of the format added.
    fn has(&self, version: u32) -> bool {
        self.version >= version
    }

    fn bytes(&mut self, bytes: &mut [u8]) {
        match &mut self.body {
            Body::Save(body) => body.extend_from_slice(bytes),
            Body::Load(rest) => {
                *rest = rest.and_then(|mut rest| rest.read_exact(bytes).ok().map(|()| rest))
            }
        }
    }
}

macro_rules! numbers {
    ($($type:ty),*) => {$(
        impl Saved for $type {
            fn serialize(&mut self, codec: &mut Codec<'_>) {
                let mut bytes = self.to_le_bytes();
                codec.bytes(&mut bytes);
                *self = Self::from_le_bytes(bytes);
            }
        }
    )*};
}
numbers!(u8, i16, u32, i32, u64, i64);

impl Saved for bool {
    fn serialize(&mut self, codec: &mut Codec<'_>) {
        let mut byte = u8::from(*self);
        byte.serialize(codec);
        *self = byte != 0;
    }
}

impl<T: Saved, const N: usize> Saved for [T; N] {
    fn serialize(&mut self, codec: &mut Codec<'_>) {
        self.iter_mut().for_each(|item| item.serialize(codec));
    }
}

impl Saved for Option<SwapCommand> {
    fn serialize(&mut self, codec: &mut Codec<'_>) {
        let (mut present, mut command) = (self.is_some(), self.unwrap_or_default().bits());
        serialize!(codec: present, command);
        *self = present.then_some(command.into());
    }
}

impl Saved for Parameters {
    fn serialize(&mut self, codec: &mut Codec<'_>) {
        let [r, g, b, a] = &mut self.color;
        serialize!(codec: self.vertices, r.0, g.0, b.0, a.0, self.z.0, self.w.0);
        for tmu in &mut self.tmus {
            serialize!(codec: tmu.s.0, tmu.t.0, tmu.w.0);
        }
    }
}

impl Saved for Fbi {
    fn serialize(&mut self, codec: &mut Codec<'_>) {
        serialize_registers!(codec: self.color_path, self.fog_mode, self.alpha_mode, self.mode, self.lfb_mode);
        serialize_registers!(codec: self.clip_columns, self.clip_rows, self.fog_color, self.za_color, self.chroma_key);
        serialize!(codec: self.stipple, self.color0, self.color1);
        serialize!(codec: self.fog_table);
    }
}

impl Saved for Tmu {
    fn serialize(&mut self, codec: &mut Codec<'_>) {
        serialize_registers!(codec: self.mode, self.lod, self.detail);
        for base in &mut self.bases {
            serialize_registers!(codec: *base);
        }
        serialize!(codec: self.ncc, self.palette);
        codec.bytes(self.ram.contents());
    }
}

impl Saved for Video {
    fn serialize(&mut self, codec: &mut Codec<'_>) {
        serialize_registers!(codec: self.back_porch, self.dimensions, self.h_sync, self.v_sync, self.max_rgb_delta);
        let dac = &mut self.dac;
        serialize!(codec: self.size, self.clock_runs, dac.registers, dac.pll, dac.at_second_byte);
        serialize!(codec: dac.video_clock_written, dac.latch, self.gamma.entries, self.gamma.written);
    }
}

impl Fifo {
    fn serialize(&mut self, codec: &mut Codec<'_>) -> Result<(), StateError> {
        let mut writes: Vec<_> = std::mem::take(self).writes().collect();
        let mut count = writes.len() as u32;
        count.serialize(codec);
        require(count as usize <= MOST_ENTRIES, "its FIFO is too long")?;
        writes.resize(count as usize, Write::default());
        for Write { address, halves, mut value } in writes {
            let mut place = u32::from(halves.bits()) << 24 | (address % WINDOW_SIZE);
            serialize!(codec: place, value);
            let halves = Halves::from_bits_truncate((place >> 24) as u8);
            let write = Write { address: place % WINDOW_SIZE, halves, value };
            let is_possible = write.can_wait() && (codec.has(2) || !halves.is_empty());
            require(is_possible, "its FIFO holds an impossible write")?;
            self.push(write);
        }
        Ok(())
    }
}

impl Device {
    pub fn save(&mut self) -> Vec<u8> {
        self.apply_float_writes();
        self.renderer.finish(Drain::Host);
        let mut body = Vec::new();
        let mut codec = Codec { version: state::VERSION, body: Body::Save(&mut body) };
        self.serialize(&mut codec).expect("only a loaded FIFO can be impossible");
        state::pack(self.board, &body)
    }

    /// The device that `state` describes. Its FIFO may hold writes that no swap blocks.
    pub fn load(state: &[u8], options: &Options) -> Result<Self, StateError> {
        let packed = state::check(state)?;
        let body = packed.unpack()?;
        let mut device = Self::new(packed.board, options);
        let mut codec = Codec { version: packed.version, body: Body::Load(Some(&body)) };
        device.serialize(&mut codec)?;
        require(matches!(codec.body, Body::Load(Some([]))), "its length does not fit its board")?;

        let buffers = [device.chip.front, device.chip.back, device.swaps.displayed];
        let color_buffers = if device.chip.triple_buffered() { 3 } else { 2 };
        require(
            buffers.iter().all(|&buffer| buffer < color_buffers),
            "it names a buffer that does not exist",
        )?;
        require(
            device.video.size.iter().all(|&side| side <= 1024 && side % 2 == 0),
            "its picture size is impossible",
        )?;
        require(device.video.beam.phase_is_possible(), "its beam is outside the frame")?;
        require(
            device.video.beam.runs() || !device.swaps.any_waits(),
            "a swap waits for a stopped beam",
        )?;
        Ok(device)
    }

    fn serialize(&mut self, codec: &mut Codec<'_>) -> Result<(), StateError> {
        let (pci, chip, swaps) = (&mut self.pci, &mut self.chip, &mut self.swaps);
        serialize!(codec: pci.command, pci.base, pci.interrupt_line);
        serialize_registers!(codec: pci.init_enable, self.init0, chip.init1, chip.init2, chip.init3, self.init4);

        self.video.serialize(codec);
        self.video.retime(chip.init1);
        serialize!(codec: self.video.beam.phase);
        serialize!(codec: chip.front, chip.back, swaps.displayed, swaps.retraces, swaps.shown, swaps.unshown, swaps.blocking);

        self.fifo.serialize(codec)?;

        let mut counters = self.renderer.counters().registers();
        serialize!(codec: counters, chip.parameters, chip.fbi, chip.report_tmus);
        self.renderer.set_counters(Counters::from_registers(counters));
        for tmu in &mut chip.tmus {
            tmu.serialize(codec);
        }

        // On a big-endian host, this turns the words round for the walk and back again.
        let ram = self.renderer.contents();
        ram.iter_mut().for_each(|word| *word = word.to_le());
        codec.bytes(ram.as_mut_bytes());
        ram.iter_mut().for_each(|word| *word = u16::from_le(*word));

        // The short ways do not keep it up to date while it has no effect.
        if !self.swaps.block_fifo() {
            self.busy_reads = Default::default();
        }
        if codec.has(3) {
            let reads = &mut self.busy_reads;
            serialize!(codec: reads.any, reads.excused, reads.quiet_ns);
        }
        Ok(())
    }
}

fn require(condition: bool, otherwise: &'static str) -> Result<(), StateError> {
    if condition { Ok(()) } else { Err(StateError::Damaged(otherwise)) }
}
