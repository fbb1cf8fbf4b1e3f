//! A draw: a run of commands in one state.

use super::mode::{Mode, tmus_in_use};
use super::state::state;
use crate::chip::{Chip, Level, Tmu};
use crate::device::Command;
use crate::regs::offset::STIPPLE;
use crate::regs::{FbzMode, FogMode, TexelFormat};
use crate::trace::Record;

/// A run of commands of one kind, between which nothing that steers them has changed: no register
/// of a stage that is on, no table in use, and no texture memory in use.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Draw {
    /// Its first command's place in the trace, or `None` if that waited in the opening state.
    pub first_record: Option<u64>,
    /// Its last command's.
    pub last_record: Option<u64>,
    /// What its commands are.
    pub kind: DrawKind,
    /// The render mode in words, if the pixel pipeline runs.
    pub mode: Option<String>,
    /// The registers that steer it, as the writes that would set them.
    pub state: Vec<Record>,
    /// What it samples, from TMU 0 on.
    pub textures: Vec<Binding>,
    /// How many triangles, fills or LFB pixels it has.
    pub commands: u64,
    /// Its pixels after clipping, and before any test.
    pub covered: u64,
    /// Those of them that fail the depth test.
    pub hidden: u64,
    /// Those that pass every test.
    pub written: u64,
    /// Why any of its commands left the fast path, by the names of
    /// [`Detours`](crate::statistics::Detours).
    pub detours: Vec<&'static str>,
}

/// What a draw's commands are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DrawKind {
    /// `triangleCMD` or `ftriangleCMD`.
    Triangles,
    /// `fastfillCMD`.
    Fills,
    /// Writes to the linear frame buffer.
    Lfb,
}

/// Where a TMU's texture lies, at the largest level that its LOD limits allow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Binding {
    /// The unit that holds it.
    pub tmu: usize,
    /// Where its first texel is in that unit's memory.
    pub address: u32,
    /// How it is stored.
    pub format: TexelFormat,
    /// Its width and height.
    pub size: [u32; 2],
}

impl Binding {
    /// Those of the units from TMU 0 on.
    pub(super) fn all_of(tmus: &[Tmu]) -> Vec<Self> {
        let binding = |(unit, tmu): (usize, &Tmu)| {
            let Level { address, width, height } = tmu.largest_level();
            let address = tmu.ram.wrap(address) as u32;
            Self { tmu: unit, address, format: tmu.mode.format(), size: [width, height] }
        };
        tmus.iter().enumerate().map(binding).collect()
    }
}

/// What the commands of a draw share.
#[derive(PartialEq)]
pub(super) struct Key {
    kind: DrawKind,
    registers: Vec<Record>,
    fog_table: Option<[u32; 32]>,
    /// For each TMU in use, how often its memory and any table in use have changed.
    textures: Vec<[u64; 2]>,
}

impl Key {
    pub fn of(chip: &Chip, command: Command) -> Self {
        let kind = match command {
            Command::Triangle { .. } => DrawKind::Triangles,
            Command::FastFill => DrawKind::Fills,
            _ => DrawKind::Lfb,
        };
        let (fbi, mut registers) = (&chip.fbi, state(chip, command));
        // Drawing itself changes a rotating one.
        let rotates = !fbi.mode.contains(FbzMode::STIPPLE_PATTERN);
        registers.retain(|record| !(rotates && record.address() == STIPPLE));
        let fogs = fbi.fog_mode.contains(FogMode::ENABLE) && Mode::of(chip, command).is_some();
        let tmus = if kind == DrawKind::Triangles { tmus_in_use(chip) } else { &[] };
        let textures = tmus.iter().map(|tmu| {
            [tmu.ram.now(), if tmu.mode.format().indexes() { tmu.table_changes } else { 0 }]
        });
        Self {
            kind,
            registers,
            fog_table: fogs.then_some(fbi.fog_table),
            textures: textures.collect(),
        }
    }
}

impl Draw {
    /// One that starts with `command`, before anything is counted.
    pub(super) fn new(chip: &Chip, command: Command, key: &Key, at: Option<u64>) -> Self {
        Self {
            first_record: at,
            last_record: at,
            kind: key.kind,
            mode: Mode::of(chip, command).map(|mode| mode.to_string()),
            state: state(chip, command),
            textures: Binding::all_of(&chip.tmus[..key.textures.len()]),
            commands: 0,
            covered: 0,
            hidden: 0,
            written: 0,
            detours: Vec::new(),
        }
    }

    /// An estimate of its work, in untextured pixels. The weights are rounded from the benchmarks of
    /// `docs/performance.md`, so it is the same in every run.
    pub fn cost(&self) -> u64 {
        let texels = self.textures.len() as u64 * (self.covered - self.hidden);
        match self.kind {
            DrawKind::Triangles => 300 * self.commands + self.covered + 3 * texels,
            DrawKind::Fills => 300 * self.commands + self.covered / 16,
            DrawKind::Lfb => 10 * self.commands,
        }
    }
}
