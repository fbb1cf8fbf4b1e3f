//! Takes the chip's state into the open batch, so that the guest can go on changing it.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::placement::{Placement, overlap};
use super::queue::{Listed, Queue};
use super::textures::{InUse, Textures};
use crate::chip::Chip;
use crate::enhancement::Surface;
use crate::pipeline::{DrawState, Modes, Program, Target, TextureState};

/// A game has some dozens.
const MAX_PROGRAMS: usize = 1024;

/// The programs of one set of modes.
struct Planned {
    modes: Modes,
    own: Listable,
    /// For the enhanced picture, as far as they have been needed.
    others: Vec<(Target, Listable)>,
}

struct Listable {
    program: Arc<Program>,
    /// A copy of the program's, which another core may be reading.
    uses_texture: [bool; 2],
    listed: Listed,
}

impl Listable {
    fn new(modes: &Modes, target: Target) -> Self {
        let program = Program::new(modes, target);
        Self {
            uses_texture: program.uses_texture,
            program: Arc::new(program),
            listed: Listed::default(),
        }
    }

    #[inline(always)]
    fn index(&mut self, queue: &mut Queue) -> u16 {
        queue.list_once(&mut self.listed, |batch| batch.add_program(&self.program))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    Triangle { pixels: usize },
    Lfb,
}

pub(super) struct Snapshots {
    indices: FxHashMap<Modes, usize>,
    programs: Vec<Planned>,
    /// That of the last snapshot.
    last: usize,
    pub textures: Textures,
}

impl Snapshots {
    pub fn new() -> Self {
        Self {
            indices: FxHashMap::default(),
            programs: Vec::new(),
            last: 0,
            textures: Textures::new(),
        }
    }

    /// Adds the state for this `purpose`, and gives its index.
    pub fn take(
        &mut self,
        queue: &mut Queue,
        chip: &Chip,
        placement: &Placement,
        color_buffer: u8,
        purpose: Purpose,
    ) -> Result<u16, InUse> {
        if self.programs.len() == MAX_PROGRAMS {
            self.programs.clear();
            self.indices.clear();
        }
        let modes = Modes::of(chip, purpose == Purpose::Lfb);
        self.last = *self.indices.entry(modes).or_insert_with(|| {
            let own = Listable::new(&modes, Target::of(Surface::Pixels));
            self.programs.push(Planned { modes, own, others: Vec::new() });
            self.programs.len() - 1
        });
        let planned = &mut self.programs[self.last].own;
        let program = planned.index(queue);

        let mut textures = [TextureState::default(); 2];
        for (unit, tmu) in
            chip.tmus.iter().enumerate().filter(|&(unit, _)| planned.uses_texture[unit])
        {
            let pixels = if let Purpose::Triangle { pixels } = purpose { pixels } else { 0 };
            textures[unit] = self.textures.bind(queue, tmu, unit, pixels)?;
        }
        let columns = overlap(&placement.columns, &(0..placement.in_bands[0]));
        Ok(queue.open.add_state(DrawState {
            fbi: chip.fbi.clone(),
            color_buffer,
            columns: [columns.start as i16, columns.end as i16],
            flip_row: chip.init3.flip_row() as u16,
            shift: [0; 2],
            counts_spans: true,
            loses_color: false,
            program,
            textures,
        }))
    }

    /// Adds the last snapshot, which has this index, once more for another target.
    pub fn retarget(&mut self, queue: &mut Queue, state: u16, target: Target) -> u16 {
        let Planned { modes, others, .. } = &mut self.programs[self.last];
        let known = others.iter().position(|(other, _)| *other == target).unwrap_or_else(|| {
            others.push((target, Listable::new(modes, target)));
            others.len() - 1
        });
        let program = others[known].1.index(queue);
        let (index, copy) = queue.open.repeat_state(state);
        copy.retarget(program, target.surface.scale());
        index
    }
}
