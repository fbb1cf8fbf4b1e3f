//! Mends holes, whatever made them, from the card's own picture.
//!
//! A sample is a hole if it shows a fill that neither its pixel nor any neighbour shows; beside one
//! that does, it is part of a silhouette. Over an earlier frame there are no fine silhouettes, since
//! nothing may ever wipe them: a sample must be stale just where its pixel is.

use std::array::from_fn;
use std::ops::Range;

use zerocopy::IntoBytes;

use super::marks::{Mark, TileMarks};
use crate::chip::Place;
use crate::pipeline::Band;

/// The marks of the rows of tiles just above a band and just below. Beyond the buffer there are none.
pub(crate) type Beyond<'a> = [&'a [TileMarks]; 2];

const FILLS: [Mark; 2] = [Mark::Cleared, Mark::Filled];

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
                // Most tiles have one mark throughout, and their samples the same.
                let marks = &samples.band.marks[first..][scale * next..scale * tiles.end];
                let own = &strips[1][next..];
                let skipped = match scale {
                    2 => first_mixed::<2>(marks, own),
                    3 => first_mixed::<3>(marks, own),
                    _ => first_mixed::<4>(marks, own),
                };
                let Some(skipped) = skipped else { break };
                let tile = next + skipped;
                let stale = strips[1][tile].lanes(Mark::Stale);
                let unshown = FILLS.map(|fill| (fill, !shown(&strips, tile, fill)));
                for across in 0..scale {
                    let marks = samples.band.marks[first + scale * tile + across];
                    let samples_of = |pixels| enlarge(pixels, scale, [across, down]);
                    let mut holes = marks.lanes(Mark::Stale) ^ samples_of(stale);
                    for (fill, unshown) in unshown.into_iter().filter(|it| marks.lanes(it.0) != 0) {
                        holes |= marks.lanes(fill) & samples_of(unshown);
                    }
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

/// The first of the card's tiles that does not have one mark throughout, with its samples.
fn first_mixed<const SCALE: usize>(samples: &[TileMarks], own: &[TileMarks]) -> Option<usize> {
    let mut tiles = samples.as_chunks::<SCALE>().0.iter().zip(own);
    tiles.position(|(samples, &own)| {
        !own.is_uniform() | (samples.as_bytes() != [own; SCALE].as_bytes())
    })
}

/// The pixels of a tile of the middle strip that have this mark, or a neighbour with it.
fn shown(strips: &[&[TileMarks]; 3], tile: usize, mark: Mark) -> u16 {
    let lanes = |strip: usize, tile: usize| strips[strip].get(tile).map_or(0, |it| it.lanes(mark));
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
