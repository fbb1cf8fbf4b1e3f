//! Keeps the samples of what the guest reads, and brings them back when it writes the same again.
//!
//! A single word that comes back means nothing: black stays black in a fade. So the writes between
//! two other commands are judged together, against each of the copies.

use std::array::from_fn;
use std::cmp::Reverse;

use super::holes::with_neighbours;
use super::tile_map::{TileAt, TileMap};
use crate::chip::Place;
use crate::simd::Lanes;

/// Enough for a picture, a dialog over it, and some cursors.
const MOST_COPIES: usize = 16;
const MOST_BYTES: usize = 64 << 20;
/// Writes put a copy back if they change at most so many pixels for each that proves it.
const CHANGES_PER_PROOF: u32 = 16;

/// The tile of a pixel, and its lane there.
#[inline]
fn locate(Place { x, row, .. }: Place) -> (TileAt, usize) {
    ([x as u16 / 4, row as u16 / 4], (row % 4 * 4 + x % 4) as usize)
}

/// Some of a tile's words, a bit for each.
#[derive(Clone, Copy, Default)]
struct Words {
    lanes: u16,
    words: [u16; 16],
}

/// What the guest has read of a buffer while nothing was drawn.
struct Copy {
    buffer: u8,
    is_color: bool,
    is_open: bool,
    tiles: TileMap<(Words, Box<[[u16; 16]]>)>,
    pixels: u32,
    bytes: usize,
}

/// Samples to bring back: for these pixels of this tile.
pub(crate) struct Return<'a> {
    pub buffer: u8,
    pub tile: TileAt,
    pub pixels: u16,
    pub samples: &'a [[u16; 16]],
}

#[derive(Default)]
pub(crate) struct Readback {
    /// From the oldest.
    copies: Vec<Copy>,
    /// The writes that have yet to be judged, by buffer.
    written: [TileMap<Words>; 3],
    last_read: Option<(u8, TileAt, usize)>,
}

impl Readback {
    #[inline]
    pub fn write(&mut self, place: Place, word: u16) {
        if !self.copies.is_empty() {
            let (tile, lane) = locate(place);
            let tiles = &mut self.written[usize::from(place.buffer)];
            let written = match tiles.get_mut(tile) {
                Some(written) => written,
                None => tiles.insert(tile, Words::default()),
            };
            (written.lanes, written.words[lane]) = (written.lanes | 1 << lane, word);
        }
    }

    #[inline]
    fn unjudged(&self, buffer: u8, tile: TileAt) -> u16 {
        self.written[usize::from(buffer)].get(tile).map_or(0, |it| it.lanes)
    }

    /// Whether the writes must be judged before the pair at `place` is read. A guest that changes
    /// a word at a time reads each pair twice, and is not done with its writes.
    #[inline]
    pub fn is_due_before(&self, place: Place) -> bool {
        let (tile, lane) = locate(place);
        self.unjudged(place.buffer, tile) >> lane & 3 != 0
            && self.last_read != Some((place.buffer, tile, lane))
    }

    /// The guest reads the pair at `place`. `fetch` gives that tile's words and samples, if there
    /// is room for them. It is told when it is time to look.
    pub fn read(
        &mut self,
        place: Place,
        is_color: bool,
        fetch: impl FnOnce(TileAt, bool) -> Option<(Lanes, Box<[[u16; 16]]>)>,
    ) {
        let (buffer, (tile, lane)) = (place.buffer, locate(place));
        let lanes = 3 << lane & !self.unjudged(buffer, tile);
        self.last_read = Some((buffer, tile, lane));
        let open = self.copies.iter().rposition(|it| it.is_open && it.buffer == buffer);
        let open = open.unwrap_or_else(|| {
            self.make_way();
            let tiles = TileMap::default();
            self.copies.push(Copy { buffer, is_color, is_open: true, tiles, pixels: 0, bytes: 0 });
            self.copies.len() - 1
        });
        let copy = &mut self.copies[open];
        if let Some((kept, _)) = copy.tiles.get_mut(tile) {
            copy.pixels += (lanes & !kept.lanes).count_ones();
            kept.lanes |= lanes;
        } else if let Some((Lanes(words), samples)) =
            fetch(tile, copy.tiles.items().len() % 1024 == 1023)
        {
            copy.pixels += lanes.count_ones();
            copy.bytes += size_of_val(&*samples) + 4 * size_of::<Words>();
            copy.tiles.insert(tile, (Words { lanes, words }, samples));
            while self.copies.iter().map(|it| it.bytes).sum::<usize>() > MOST_BYTES {
                self.copies.remove(0);
            }
        }
    }

    /// Drops the oldest of the copies that are not much larger than most, so that a cursor's many
    /// do not push a whole picture out.
    fn make_way(&mut self) {
        if let Ok(copies) = <&[Copy; MOST_COPIES]>::try_from(self.copies.as_slice()) {
            let mut sizes = copies.each_ref().map(|it| it.pixels);
            let median = *sizes.select_nth_unstable(MOST_COPIES / 2).1;
            self.copies.remove(copies.iter().take_while(|it| it.pixels > 2 * median).count());
        }
    }

    /// Judges the writes, and gives `restore` what they have put back. Later reads start new copies.
    pub fn settle(&mut self, triple_buffered: bool, mut restore: impl FnMut(Return<'_>)) {
        self.copies.iter_mut().for_each(|copy| copy.is_open = false);
        self.last_read = None;
        for (buffer, written) in
            (0..).zip(&mut self.written).filter(|(_, it)| !it.items().is_empty())
        {
            let is_color = buffer < 2 || triple_buffered;
            let copies = self.copies.iter().rev().filter(|copy| copy.is_color == is_color);
            let mut verdicts = Vec::from_iter(copies.filter_map(|copy| copy.judge(written)));
            // The best comes first, and the newest of equals.
            verdicts.sort_by_key(|verdict| Reverse(verdict.unchanged));
            for Verdict { copy, returns, .. } in verdicts {
                for (tile, pixels) in returns {
                    let left = &mut written.get_mut(tile).expect("it was judged").lanes;
                    let pixels = pixels & std::mem::replace(left, *left & !pixels);
                    if pixels != 0 {
                        let (_, samples) = copy.tiles.get(tile).expect("it was judged");
                        restore(Return { buffer, tile, pixels, samples });
                    }
                }
            }
            written.clear();
        }
    }
}

struct Verdict<'a> {
    copy: &'a Copy,
    unchanged: u32,
    returns: Vec<(TileAt, u16)>,
}

impl Copy {
    /// The pixels that come back with none of their neighbours changed, if this copy is put back.
    /// One that differs from a neighbour proves that. Without any, most of the copy must come back.
    fn judge(&self, written: &TileMap<Words>) -> Option<Verdict<'_>> {
        let mut tiles = TileMap::default();
        let mut compare = |tile: TileAt| {
            if let (Some((kept, _)), Some(written)) = (self.tiles.get(tile), written.get(tile)) {
                let same = lanes_where(|lane| kept.words[lane] == written.words[lane]);
                let both = kept.lanes & written.lanes;
                tiles.insert(tile, (both & same, both & !same, contrast(&kept.words, both & same)));
            }
        };
        if written.items().len() < self.tiles.items().len() {
            written.items().iter().for_each(|&(tile, _)| compare(tile));
        } else {
            self.tiles.items().iter().for_each(|&(tile, _)| compare(tile));
        }

        let (mut unchanged, mut changed, mut proofs, mut returns) = (0, 0, 0, Vec::new());
        for &([x, y], (same, differs, contrast)) in tiles.items() {
            changed += differs.count_ones();
            if same != 0 {
                let at = |i: usize, j: usize| {
                    [(x + i as u16).wrapping_sub(1), (y + j as u16).wrapping_sub(1)]
                };
                let around = from_fn(|j| from_fn(|i| tiles.get(at(i, j)).map_or(0, |it| it.1)));
                let pixels = same & !with_neighbours(around);
                unchanged += pixels.count_ones();
                proofs += (pixels & contrast).count_ones();
                returns.push(([x, y], pixels));
            }
        }
        let is_put_back =
            changed <= CHANGES_PER_PROOF * proofs && (proofs > 0 || 2 * unchanged >= self.pixels);
        is_put_back.then_some(Verdict { copy: self, unchanged, returns })
    }
}

fn lanes_where(holds: impl Fn(usize) -> bool) -> u16 {
    (0..16).fold(0, |lanes, lane| lanes | u16::from(holds(lane)) << lane)
}

/// Those of `lanes` whose word differs from that of another, to the right or below.
fn contrast(words: &[u16; 16], lanes: u16) -> u16 {
    if lanes == 0 {
        return 0;
    }
    let [across, down] = [1, 4].map(|step| {
        lanes & lanes >> step & lanes_where(|lane| words[lane] != words[(lane + step) % 16])
    });
    across & 0x7777 | down
}
