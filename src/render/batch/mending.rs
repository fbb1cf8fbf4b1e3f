//! Holes are mended by the marks of the pixels around, which at a band's edge are another band's.
//!
//! So a batch that mends is drawn in two parts. Every band draws its pixels and shows its edges, and
//! only then does any draw its samples, and mend them while they are in the cache.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{PoisonError, RwLock};

use super::{Batch, COMMAND, Task};
use crate::enhancement::TileMarks;
use crate::pipeline::Band;

/// Which of a band's bins are drawn.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::render) enum Part {
    Whole,
    Pixels,
    Samples,
}

/// For each buffer, the marks of a band's first row of tiles and of its last.
type Edges = [[Vec<TileMarks>; 2]; 3];

#[derive(Default)]
pub(super) struct Mending {
    is_due: bool,
    edges: Vec<RwLock<Edges>>,
    /// How many bands have drawn their pixels.
    arrived: AtomicUsize,
}

impl Mending {
    pub fn new(bands: usize) -> Self {
        Self { edges: (0..bands).map(|_| RwLock::default()).collect(), ..Self::default() }
    }

    pub fn clear(&mut self) {
        if std::mem::take(&mut self.is_due) {
            self.arrived = AtomicUsize::new(0);
            for edges in &mut self.edges {
                let edges = edges.get_mut().unwrap_or_else(PoisonError::into_inner);
                edges.as_flattened_mut().iter_mut().for_each(Vec::clear);
            }
        }
    }

    pub fn show_edges(&self, band: &Band, number: usize, buffer: u8) {
        let mut edges = self.edges[number].write().unwrap_or_else(PoisonError::into_inner);
        let rows = [band.rows.start, band.rows.end - 1];
        for (edge, row) in edges[usize::from(buffer)].iter_mut().zip(rows) {
            edge.extend_from_slice(band.marks_of(buffer, row));
        }
    }

    /// Mends the band's part of `rows`.
    pub fn mend(&self, band: &mut Band, number: usize, buffer: u8, rows: Range<i32>) {
        let neighbours = [number.wrapping_sub(1), number + 1].map(|number| {
            self.edges.get(number).map(|it| it.read().unwrap_or_else(PoisonError::into_inner))
        });
        let beyond = [0, 1].map(|side| {
            neighbours[side].as_ref().map_or(&[][..], |it| &it[usize::from(buffer)][1 - side])
        });
        for top in (rows.start.max(band.rows.start) & !3..rows.end.min(band.rows.end)).step_by(4) {
            band.mend_tiles(buffer, 0..band.pitch() / 4, top, beyond);
        }
    }
}

impl Batch {
    /// Mends `rows` of a buffer, which lie in `bands`. Their neighbours lie in `around`. Only more
    /// mending may follow.
    pub fn mend(&mut self, buffer: u8, rows: Range<i32>, [bands, around]: [Range<usize>; 2]) {
        let task = Task::Mend { buffer, rows: [rows.start as u16, rows.end as u16] };
        self.bins[around].iter_mut().for_each(|[own, _]| own.push(Task::ShowEdges { buffer }));
        self.bins[bands].iter_mut().for_each(|[_, samples]| samples.push(task));
        self.mending.is_due = true;
        self.buffers |= 1 << buffer;
        self.size += COMMAND;
        self.drawing += COMMAND * rows.len();
    }

    /// All bands draw one before any draws the next.
    pub fn parts(&self) -> &'static [Part] {
        if self.mending.is_due { &[Part::Pixels, Part::Samples] } else { &[Part::Whole] }
    }

    /// A band has drawn [`Part::Pixels`]. Says whether it is the last.
    pub fn arrive(&self) -> bool {
        self.mending.arrived.fetch_add(1, Ordering::AcqRel) + 1 == self.bands().count()
    }
}
