//! A texture unit's registers, and where they put the texture's levels.

use super::TextureRam;
use super::fbi::update;
use crate::regs::offset::*;
use crate::regs::{PaletteWrite, TextureBase, TextureDetail, TextureLod, TextureMode};

/// Level 0 is 256 texels long and level 8 is one.
pub(crate) const LEVELS: u32 = 9;

pub(crate) struct Tmu {
    pub mode: TextureMode,
    pub lod: TextureLod,
    pub detail: TextureDetail,
    pub bases: [TextureBase; 4],
    pub ncc: [[u32; 12]; 2],
    pub palette: [u32; 256],
    /// Rises whenever `ncc` or `palette` changes.
    pub table_changes: u64,
    pub ram: TextureRam,
}

/// One level of the current texture.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Level {
    /// The address of its first texel, before wrapping.
    pub address: u32,
    pub width: u32,
    pub height: u32,
}

impl Tmu {
    pub fn new(ram_bytes: usize) -> Self {
        Self {
            mode: TextureMode::empty(),
            lod: TextureLod::empty(),
            detail: TextureDetail::empty(),
            bases: [TextureBase::empty(); 4],
            ncc: [[0; 12]; 2],
            palette: [0; 256],
            table_changes: 0,
            ram: TextureRam::new(ram_bytes),
        }
    }

    /// Stores a register and says whether that changed anything. Other offsets are dropped.
    #[inline]
    pub fn write(&mut self, offset: u32, value: u32) -> bool {
        match offset {
            TEXTURE_MODE => update(&mut self.mode, value),
            T_LOD => update(&mut self.lod, value),
            T_DETAIL => update(&mut self.detail, value),
            TEX_BASE_ADDR..=TEX_BASE_ADDR_3_8 => {
                update(&mut self.bases[(offset - TEX_BASE_ADDR) as usize / 4], value)
            }
            _ => {
                if let Some(index) = Self::palette_index(offset, value) {
                    return self.set_palette_entry(index, value);
                }
                let word = offset.wrapping_sub(NCC_TABLE0) as usize / 4;
                let changed =
                    self.ncc.as_flattened_mut().get_mut(word).is_some_and(|it| update(it, value));
                self.table_changes += u64::from(changed);
                changed
            }
        }
    }

    /// The palette's entry that a write of `value` at `offset` sets, if it is one of those.
    #[inline(always)]
    pub fn palette_index(offset: u32, value: u32) -> Option<u8> {
        let (word, entry) =
            (offset.wrapping_sub(NCC_TABLE0 + 16).rotate_right(2), PaletteWrite::from(value));
        (word < 8 && entry.contains(PaletteWrite::PALETTE))
            .then_some((2 * entry.pair() + word % 2) as u8)
    }

    /// Says whether that changed it.
    #[inline(always)]
    pub fn set_palette_entry(&mut self, index: u8, value: u32) -> bool {
        let color = PaletteWrite::from(value).color();
        let changed = update(&mut self.palette[usize::from(index)], color);
        if changed {
            self.table_changes += 1;
        }
        changed
    }

    #[inline]
    pub fn level(&self, level: u32) -> Level {
        let (long, short) = (256 >> level, (256 >> self.lod.aspect() >> level).max(1));
        let (width, height) =
            if self.lod.contains(TextureLod::S_IS_LONG) { (long, short) } else { (short, long) };
        let base = self.bases
            [if self.lod.contains(TextureLod::MULTIBASE) { level.min(3) as usize } else { 0 }];
        let [even, odd] = TEXELS_BEFORE[self.lod.aspect() as usize][level as usize];
        let before =
            match (self.lod.contains(TextureLod::SPLIT), self.lod.contains(TextureLod::ODD)) {
                (false, _) => even + odd,
                (true, false) => even,
                (true, true) => odd,
            };
        Level { address: 8 * base.address() + before * self.mode.format().bytes(), width, height }
    }

    /// The least and greatest LOD, with 8 fraction bits. If they cross, the greatest wins.
    #[inline]
    pub fn lod_limits(&self) -> (i32, i32) {
        (64 * self.lod.minimum() as i32, (64 * self.lod.maximum() as i32).min(2048))
    }

    /// The largest level that those limits allow.
    pub fn largest_level(&self) -> Level {
        let (least, greatest) = self.lod_limits();
        self.level(self.level_at(least.min(greatest)))
    }

    /// The level sampled at the limited LOD `lod`. A unit that serves every other level takes the
    /// next smaller one in between.
    #[inline]
    pub fn level_at(&self, lod: i32) -> u32 {
        let level = lod as u32 >> 8;
        let alternates = self.lod.contains(TextureLod::SPLIT)
            || self.mode.contains(TextureMode::TRILINEAR) && lod < self.lod_limits().1;
        let skips = alternates && (level % 2 == 1) != self.lod.contains(TextureLod::ODD);
        (level + u32::from(skips)).min(LEVELS - 1)
    }
}

/// By aspect and level, the texels that the even and the odd levels before it occupy. No side
/// takes less room than two texels.
const TEXELS_BEFORE: [[[u32; 2]; LEVELS as usize]; 4] = {
    let mut table = [[[0; 2]; LEVELS as usize]; 4];
    let mut aspect = 0;
    while aspect < 4 {
        let mut level = 0;
        while level + 1 < LEVELS as usize {
            let (long, short) = (256 >> level, 256 >> aspect >> level);
            table[aspect][level + 1] = table[aspect][level];
            table[aspect][level + 1][level % 2] += long * if short < 2 { 2 } else { short };
            level += 1;
        }
        aspect += 1;
    }
    table
};
