//! Mends holes, whatever made them, from the card's own picture.
//!
//! A sample is a hole if it is stale and its pixel is not. It is one too if it shows a fill that
//! neither its pixel nor any neighbour shows; beside one that does, it is part of a silhouette.

use std::array::from_fn;
use std::ops::Range;

use super::marks::{Mark, TileMarks};
use crate::chip::Place;
use crate::pipeline::Band;

/// The marks of the rows of tiles just above a band and just below. Beyond the buffer there are none.
pub(crate) type Beyond<'a> = [&'a [TileMarks]; 2];

const KINDS: [Mark; 3] = [Mark::Stale, Mark::Cleared, Mark::Filled];

impl Band {
    /// Mends some of the card's tiles whose first row is `top`. Holes keep their marks, so it can be
    /// done at any time, and again.
    pub fn mend_tiles(&mut self, buffer: u8, tiles: Range<usize>, top: i32, beyond: Beyond<'_>) {
        let Some(mut samples) = self.samples.take_if(|it| !it.band.marks.is_empty()) else {
            return;
        };
        let scale = samples.scale as usize;
        let strips =
            [(top - 4, beyond[0]), (top, &[]), (top + 4, beyond[1])].map(|(top, beyond)| {
                if self.rows.contains(&top) { self.marks_of(buffer, top) } else { beyond }
            });
        for down in 0..scale {
            let row = samples.scale * top + 4 * down as i32;
            let first = samples.band.locate(buffer, 0, row).0;
            let mut next = tiles.start;
            while next < tiles.end {
                // Most tiles are all drawn, or all of one kind like their samples.
                let marks = &samples.band.marks[first..][scale * next..scale * tiles.end];
                let is_plain = |(marks, &own): (&[TileMarks], &TileMarks)| {
                    let is_uniform = KINDS.map(TileMarks::all).contains(&own);
                    let plain = if is_uniform { own } else { TileMarks::DRAWN };
                    marks.iter().fold(true, |all, &it| all & (it == plain))
                };
                let Some(skipped) =
                    marks.chunks_exact(scale).zip(&strips[1][next..]).position(|it| !is_plain(it))
                else {
                    break;
                };
                let tile = next + skipped;
                let unshown = KINDS.map(|kind| !shown(&strips, tile, kind));
                for across in 0..scale {
                    let marks = samples.band.marks[first + scale * tile + across];
                    let holes = KINDS.iter().zip(unshown).fold(0, |holes, (&kind, unshown)| {
                        match marks.lanes(kind) {
                            0 => holes,
                            lanes => holes | lanes & enlarge(unshown, scale, [across, down]),
                        }
                    });
                    for lane in (0..16)
                        .take_while(|lane| holes >> lane != 0)
                        .filter(|lane| holes >> lane & 1 == 1)
                    {
                        let (x, row) =
                            (4 * (scale * tile + across) + lane % 4, row + lane as i32 / 4);
                        let word = self.word(buffer, x / scale, row / samples.scale);
                        samples.store_word(Place { buffer, x: x as i32, row }, word);
                    }
                }
                next = tile + 1;
            }
        }
        self.samples = Some(samples);
    }
}

/// The pixels of a tile of the middle strip whose samples may be of this kind.
fn shown(strips: &[&[TileMarks]; 3], tile: usize, kind: Mark) -> u16 {
    let lanes = |strip: usize, tile: usize| strips[strip].get(tile).map_or(0, |it| it.lanes(kind));
    if kind == Mark::Stale {
        return lanes(1, tile);
    }
    with_neighbours(from_fn(|strip| from_fn(|i| lanes(strip, (tile + i).wrapping_sub(1)))))
}

/// The lanes of the middle tile of nine that are set, or have a neighbour that is.
pub(super) fn with_neighbours(tiles: [[u16; 3]; 3]) -> u16 {
    let [above, own, below] = tiles.map(|[left, own, right]| {
        own | (own << 1 & 0xEEEE)
            | (own >> 1 & 0x7777)
            | (left >> 3 & 0x1111)
            | (right << 3 & 0x8888)
    });
    own | own << 4 | own >> 4 | above >> 12 | below << 12
}

/// A tile of pixels becomes `scale` tiles each way. Gives the lanes of one that belong to `pixels`.
#[inline]
pub(super) fn enlarge(pixels: u16, scale: usize, [across, down]: [usize; 2]) -> u16 {
    if matches!(pixels, 0 | 0xFFFF) {
        return pixels;
    }
    let [columns, rows] =
        [across, down].map(|tile| [0, 1, 2, 3].map(|i| (4 * tile + i) as u8 / scale as u8));
    (0..16).fold(0, |lanes, lane| {
        lanes | (pixels >> (4 * rows[lane / 4] + columns[lane % 4]) & 1) << lane
    })
}
