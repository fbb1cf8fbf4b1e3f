//! Hidden-surface removal: tiles that have passed the depth test wait here to be shaded.
//!
//! Depth and the counters seldom need a pixel's colour. So a band tests all of a batch's triangles
//! first, and then shades only the pixels that no later opaque one covers. A *run* is the tiles of
//! one state. It cannot wait if shading may still reject a pixel, or uses the aux buffer. If such a
//! run is opaque it is shaded at once, and only hides those before it; otherwise they go first.
//!
//! An entry is a *quad* of four tiles side by side, so that a large triangle needs few. A fast fill
//! waits beneath all runs, and is drawn only where none covers it.

use std::ops::Range;

use zerocopy::{FromZeros, transmute, transmute_mut};

use super::list::{CAPACITY, Tile, vectors};
use crate::enhancement::{Mark, TileMarks};
use crate::pipeline::fill::WaitingFill;
use crate::pipeline::plan::plane::Plane;
use crate::pipeline::shade::depth;
use crate::pipeline::{Band, Fill, Pipeline, Tables, Workspace};
use crate::simd::{Simd, U16, each, prefetch, stage};

const QUADS: usize = 1 << 15;
const RUNS: usize = 1 << 10;
/// In one buffer of a band.
const MAX_QUADS: usize = Band::MAX_TILES / 4;
const _: () = assert!(MAX_QUADS < QUADS, "any one triangle fits an empty backlog");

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
    /// Any one of each quad's.
    tiles: [Tile; QUADS],
    /// A bit for each pixel that is to be drawn.
    masks: [u64; QUADS],
    pub len: usize,
    /// Where the run that is being cut starts.
    start: usize,
    runs: [Run; RUNS],
    run_count: usize,
    /// The colour buffer of all those, and of the fill.
    buffer: u8,
    fill: WaitingFill,
    /// For each of the band's quads, what later runs cover. It is all zeros between uses.
    hidden: [u64; MAX_QUADS],
}

impl Backlog {
    /// Whether any one triangle fits.
    #[inline(always)]
    pub fn has_room(&self, band: &Band) -> bool {
        self.len + band.tiles_per_buffer / 4 < QUADS
    }

    #[inline(always)]
    fn is_empty(&self) -> bool {
        self.run_count == 0 && !self.fill.waits()
    }

    /// Starts a strip of these `tiles` at entry `first`. Gives the first one's slot, which counts
    /// four for each entry, and the entry for the next strip.
    #[inline(always)]
    pub fn open_strip(&mut self, first: usize, tiles: &Range<usize>) -> (usize, usize) {
        let end = first + tiles.end.div_ceil(4).saturating_sub(tiles.start / 4).max(1);
        (self.masks[first % QUADS], self.masks[(end - 1) % QUADS]) = (0, 0);
        (4 * first + tiles.start % 4, end)
    }

    /// Puts a vector of tiles at `slot`.
    #[inline(always)]
    pub fn put<S: Simd>(&mut self, slot: usize, tile: Tile, bits: u32) {
        self.tiles[slot / 4 % QUADS] = tile;
        if S::TILES == 1 {
            let masks: &mut [u16; 4 * QUADS] = transmute_mut!(&mut self.masks);
            masks[slot % (4 * QUADS)] = bits as u16;
        } else {
            let masks: &mut [u32; 2 * QUADS] = transmute_mut!(&mut self.masks);
            masks[slot / 2 % (2 * QUADS)] = bits;
        }
    }

    /// Drops the pixels that a later opaque triangle covers. Gives the entries that have hidden any.
    #[inline(never)]
    fn hide(&mut self) -> Range<usize> {
        let runs = &mut self.runs[..self.run_count];
        let Some(last_opaque) = runs.iter().rposition(|run| run.is_opaque) else { return 0..0 };
        let end = runs[last_opaque].end as usize;
        let mut kept = end;
        for run in runs[..=last_opaque].iter_mut().rev() {
            let (covers, end) = (u64::from(run.is_opaque).wrapping_neg(), kept);
            for index in (run.start as usize..run.end as usize).rev() {
                let (tile, mask) = (self.tiles[index % QUADS], self.masks[index % QUADS]);
                let hidden = &mut self.hidden[tile.place() / 4 % MAX_QUADS];
                let visible = mask & !*hidden;
                *hidden |= mask & covers;
                (self.tiles[(kept - 1) % QUADS], self.masks[(kept - 1) % QUADS]) = (tile, visible);
                kept -= usize::from(visible != 0);
            }
            (run.start, run.end) = (kept as u32, end as u32);
        }
        kept..end
    }

    /// Marks what those `entries` cover as drawn, and forgets it.
    #[inline(always)]
    fn mark(&mut self, band: &mut Band, entries: Range<usize>) {
        let (start, quads) = (band.buffer_start(self.buffer), band.tiles_per_buffer / 4);
        let marks = band.marks.get_mut(start..).unwrap_or_default();
        let draw = |marks: &mut [TileMarks], covered: &[u16]| {
            marks.iter_mut().zip(covered).for_each(|(it, &lanes)| it.set(lanes, Mark::Drawn));
        };
        if entries.len() < quads / 8 {
            for quad in self.tiles[entries].iter().map(|tile| tile.place() / 4) {
                let covered: [u16; 4] = transmute!(std::mem::take(&mut self.hidden[quad]));
                draw(marks.get_mut(4 * quad..).unwrap_or_default(), &covered);
            }
        } else {
            let hidden: &mut [u16; Band::MAX_TILES] = transmute_mut!(&mut self.hidden);
            draw(marks, &hidden[..4 * quads]);
            hidden[..4 * quads].fill(0);
        }
    }
}

impl Workspace {
    /// Shades what waits. That is due before anything else uses the band's colours, or the workspace.
    #[inline(always)]
    pub fn settle<S: Simd>(&mut self, simd: S, band: &mut Band, tables: &Tables<'_>) {
        if !self.backlog.is_empty() {
            self.shade_backlog(simd, band, tables);
        }
    }

    /// Draws the band's part of a fill, or lets it wait.
    pub fn fill<S: Simd>(&mut self, simd: S, band: &mut Band, tables: &Tables<'_>, fill: &Fill) {
        let backlog = &self.backlog;
        if backlog.run_count > 0 || fill.buffer == backlog.buffer || fill.is_color {
            self.settle(simd, band, tables);
        }
        if fill.is_color && self.backlog.fill.take(fill, band) {
            self.backlog.buffer = fill.buffer;
        } else {
            fill.draw(simd, band);
        }
    }

    #[inline(never)]
    fn shade_backlog<S: Simd>(&mut self, simd: S, band: &mut Band, tables: &Tables<'_>) {
        let (entries, backlog, to) = (self.backlog.hide(), &mut self.backlog, &mut *band);
        stage!(simd, {
            backlog.fill.draw(simd.tile(), to, backlog.buffer, &backlog.hidden);
            backlog.mark(to, entries);
        });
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
        let is_unseen = program.steps.is_empty() || self.draw.state.loses_color;
        if tiles.is_empty() || is_unseen || is_shaded && backlog.is_empty() {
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

    /// Shades and writes these entries of the backlog, and leaves in their masks what was written.
    #[inline(never)]
    fn shade(&mut self, mut entries: Range<usize>) {
        let (simd, draw) = (self.simd, self.draw);
        while !entries.is_empty() {
            let (rest, this) = (entries.clone(), &mut *self);
            let listed = stage!(simd, this.list(rest));
            entries.start = listed.end;
            let Workspace { list, planes, .. } = &mut *self.work;
            if list.is_empty() {
                break;
            }
            depth::fill_planes(simd, draw, list, planes);
            self.flush();
            let Workspace { backlog, planes, .. } = &mut *self.work;
            if !draw.program.can_wait && !backlog.is_empty() {
                stage!(simd, {
                    let masks: &mut [u16; 4 * QUADS] = transmute_mut!(&mut backlog.masks);
                    let masks = masks[4 * listed.start..4 * listed.end].iter_mut();
                    for (entry, mask) in masks.filter(|mask| **mask != 0).enumerate() {
                        *mask = planes.get(simd.tile(), Plane::MASK, entry).bits() as u16;
                    }
                });
            }
        }
    }

    /// Makes the list from as many of `entries` as surely fit, and gives those.
    #[inline(always)]
    fn list(&mut self, entries: Range<usize>) -> Range<usize> {
        let (simd, Workspace { backlog, list, planes, .. }) = (self.simd, &mut *self.work);
        let (mut count, mut next) = (0, entries.start);
        let colors = self.band.tiles.as_ptr().wrapping_add(self.band.buffer_start(backlog.buffer));
        let blue =
            self.band.buffer_start(if self.band.true_color_buffers > 0 { Band::BLUE } else { 0 });
        // The card's own pixels stay in the cache.
        let prefetches = self.draw.program.scale > 1;
        while next < entries.end && count <= CAPACITY - 4 {
            let (first, quad) =
                (backlog.tiles[next % QUADS].first_of_quad(), backlog.masks[next % QUADS]);
            if prefetches {
                each!(at in [0, 2, blue, blue + 2] => prefetch(colors.wrapping_add(first.place() + at)));
            }
            let tiles = each!(i in 0..4 => first.plus(Tile::step(4 * i as i32, 0, i)));
            let parts: [u16; 4] = transmute!(quad);
            if quad == !0 {
                list.tiles[count..][..4].copy_from_slice(&tiles);
                list.masks[count..][..4].copy_from_slice(&parts);
                count += 4;
            } else {
                each!(i in 0..4 => {
                    (list.tiles[count % CAPACITY], list.masks[count % CAPACITY]) = (tiles[i], parts[i]);
                    count += usize::from(parts[i] != 0);
                });
            }
            next += 1;
        }
        list.take(count);
        for entry in vectors::<S>(count) {
            let bits = u32::from(list.masks[entry]) | u32::from(list.masks[entry + 1]) << 16;
            planes.set(Plane::MASK, entry, U16::mask(simd, bits));
        }
        entries.start..next
    }
}
