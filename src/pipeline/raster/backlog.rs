//! Hidden-surface removal: tiles that have passed the depth test wait here to be shaded.
//!
//! Depth and the counters seldom need a pixel's colour. So a band tests all of a batch's triangles
//! first, and then shades only the pixels that no later opaque one covers. A *run* is the tiles of
//! one state. It cannot wait if shading may still reject a pixel, or uses the aux buffer. If such a
//! run is opaque it is shaded at once, and only hides those before it; otherwise they go first.

use std::ops::Range;

use zerocopy::FromZeros;

use super::list::{CAPACITY, Tile, vectors};
use crate::enhancement::Mark;
use crate::pipeline::plan::plane::Plane;
use crate::pipeline::shade::depth;
use crate::pipeline::{Band, Pipeline, Tables, Workspace};
use crate::simd::{Simd, U16, stage};

const TILES: usize = 1 << 16;
const RUNS: usize = 1 << 10;
const _: () = assert!(Band::MAX_TILES < TILES, "any one triangle fits an empty backlog");

#[derive(Clone, Copy, FromZeros)]
struct Run {
    start: u32,
    end: u32,
    state: u16,
    is_opaque: bool,
    is_shaded: bool,
}

#[derive(FromZeros)]
pub(crate) struct Backlog {
    tiles: [Tile; TILES],
    /// A bit for each pixel that is to be drawn.
    masks: [u16; TILES],
    pub len: usize,
    /// Where the run that is being cut starts.
    start: usize,
    runs: [Run; RUNS],
    run_count: usize,
    /// The colour buffer of all those.
    buffer: u8,
    /// For each of the band's tiles, what later runs cover. It is all zeros between uses.
    hidden: [u16; Band::MAX_TILES],
}

impl Backlog {
    /// Whether any one triangle fits.
    #[inline(always)]
    pub fn has_room(&self, band: &Band) -> bool {
        self.len + band.tiles_per_buffer < TILES
    }

    /// Puts a tile at `index`. Gives the index for the next, which overwrites this if it is empty.
    #[inline(always)]
    pub fn put(&mut self, index: usize, tile: Tile, mask: u16) -> usize {
        (self.tiles[index % TILES], self.masks[index % TILES]) = (tile, mask);
        index + usize::from(mask != 0)
    }

    /// Drops the pixels that a later opaque triangle covers, and marks what those cover as drawn.
    fn hide(&mut self, band: &mut Band) {
        let runs = &mut self.runs[..self.run_count];
        let Some(last_opaque) = runs.iter().rposition(|run| run.is_opaque) else { return };
        let end = runs[last_opaque].end as usize;
        let mut kept = end;
        for run in runs[..=last_opaque].iter_mut().rev() {
            let (covers, end) = (u16::from(run.is_opaque).wrapping_neg(), kept);
            for index in (run.start as usize..run.end as usize).rev() {
                let (tile, mask) = (self.tiles[index % TILES], self.masks[index % TILES]);
                let hidden = &mut self.hidden[tile.place() % Band::MAX_TILES];
                let visible = mask & !*hidden;
                *hidden |= mask & covers;
                (self.tiles[(kept - 1) % TILES], self.masks[(kept - 1) % TILES]) = (tile, visible);
                kept -= usize::from(visible != 0);
            }
            (run.start, run.end) = (kept as u32, end as u32);
        }
        // A tile that has hidden anything has been kept, at least once.
        let (start, tiles) = (band.buffer_start(self.buffer), band.tiles_per_buffer);
        let marks = band.marks.get_mut(start..).unwrap_or_default();
        if end - kept < tiles / 32 {
            for tile in &self.tiles[kept..end] {
                let covered = std::mem::take(&mut self.hidden[tile.place()]);
                marks.get_mut(tile.place()).into_iter().for_each(|it| it.set(covered, Mark::Drawn));
            }
        } else {
            let hidden = &mut self.hidden[..tiles];
            marks.iter_mut().zip(&*hidden).for_each(|(it, &covered)| it.set(covered, Mark::Drawn));
            hidden.fill(0);
        }
    }
}

impl Workspace {
    /// Shades what waits. That is due before anything else uses the band's colours, or the workspace.
    #[inline(always)]
    pub fn settle<S: Simd>(&mut self, simd: S, band: &mut Band, tables: &Tables<'_>) {
        if self.backlog.run_count > 0 {
            self.shade_backlog(simd, band, tables);
        }
    }

    #[inline(never)]
    fn shade_backlog<S: Simd>(&mut self, simd: S, band: &mut Band, tables: &Tables<'_>) {
        self.backlog.hide(band);
        for run in 0..self.backlog.run_count {
            let Run { start, end, state, is_shaded, .. } = self.backlog.runs[run];
            if !is_shaded && start < end {
                Pipeline { simd, work: self, band, draw: &tables.draw(state) }
                    .shade(start as usize..end as usize);
            }
        }
        (self.backlog.len, self.backlog.run_count) = (0, 0);
    }
}

impl<S: Simd> Pipeline<'_, S> {
    #[inline(always)]
    pub fn begin_run(&mut self) {
        let (backlog, program) = (&self.work.backlog, self.draw.program);
        let joins = (program.can_wait || program.is_opaque)
            && backlog.buffer == self.draw.state.color_buffer;
        if !(joins && backlog.has_room(self.band) && backlog.run_count < RUNS) {
            self.work.settle(self.simd, self.band, self.draw.tables);
        }
        let backlog = &mut self.work.backlog;
        (backlog.start, backlog.buffer) = (backlog.len, self.draw.state.color_buffer);
    }

    #[inline(never)]
    pub fn end_run(&mut self) {
        let (program, tiles) = (self.draw.program, self.work.backlog.start..self.work.backlog.len);
        let is_shaded = !program.can_wait;
        if is_shaded {
            self.shade(tiles.clone());
        }
        let backlog = &mut self.work.backlog;
        if tiles.is_empty() || program.steps.is_empty() || is_shaded && backlog.run_count == 0 {
            backlog.len = tiles.start;
            return;
        }
        let (start, end, state) = (tiles.start as u32, tiles.end as u32, self.draw.index);
        match backlog.runs[..backlog.run_count].last_mut() {
            Some(last) if last.state == state => last.end = end,
            _ => {
                let is_opaque = program.is_opaque;
                backlog.runs[backlog.run_count] = Run { start, end, state, is_opaque, is_shaded };
                backlog.run_count += 1;
            }
        }
    }

    /// Shades and writes these tiles of the backlog, and leaves in their masks what was written.
    #[inline(never)]
    fn shade(&mut self, tiles: Range<usize>) {
        let (simd, draw) = (self.simd, self.draw);
        for start in tiles.clone().step_by(CAPACITY) {
            let (part, this) = (start..tiles.end.min(start + CAPACITY), &mut *self);
            let listed = part.clone();
            stage!(simd, this.list(listed));
            let Workspace { list, planes, .. } = &mut *self.work;
            depth::fill_planes(simd, draw, list, planes);
            self.flush();
            let Workspace { backlog, planes, .. } = &mut *self.work;
            if !draw.program.can_wait && backlog.run_count > 0 {
                stage!(simd, {
                    let simd = simd.tile();
                    for (entry, mask) in backlog.masks[part].iter_mut().enumerate() {
                        *mask = planes.get(simd, Plane::MASK, entry).bits() as u16;
                    }
                });
            }
        }
    }

    /// Makes the list of at most as many tiles as fit.
    #[inline(always)]
    fn list(&mut self, tiles: Range<usize>) {
        let (simd, Workspace { backlog, list, planes, .. }) = (self.simd, &mut *self.work);
        list.take(&backlog.tiles[tiles.clone()]);
        for entry in vectors::<S>(tiles.len()) {
            let [first, second] =
                [0, 1].map(|i| u32::from(backlog.masks[(tiles.start + entry + i) % TILES]));
            planes.set(Plane::MASK, entry, U16::mask(simd, first | second << 16));
        }
    }
}
