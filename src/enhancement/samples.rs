//! A band's share of the enhanced picture.

use zerocopy::{transmute, transmute_mut};

use super::holes::enlarge;
use super::readback::Return;
use super::{Enhancement, Mark, TileAt};
use crate::chip::{Color, Place};
use crate::pipeline::Band;
use crate::simd::Lanes;

/// For a bit for each of a tile's columns, the mask of those in one of its rows.
const QUADS: [u64; 16] = {
    let (mut masks, mut i) = ([[0u16; 4]; 16], 0);
    while i < 64 {
        masks[i / 4][i % 4] = if (i / 4) >> (i % 4) & 1 == 1 { !0 } else { 0 };
        i += 1;
    }
    transmute!(masks)
};

/// The samples of a band's rows, as a band of their own. In true colour, a buffer's words hold red
/// and green, and its blue is in the buffer [`Band::BLUE`] further on.
pub(crate) struct Samples {
    pub band: Band,
    pub scale: i32,
}

impl Samples {
    /// The samples of `native`, which has rows of so many colour buffers. They are all 0.
    pub fn new(native: &Band, enhancement: Enhancement, color_buffers: u8) -> Self {
        let Enhancement { scale, true_color, .. } = enhancement;
        let rows = scale * native.rows.start..scale * native.rows.end;
        let mut band = Band::default();
        band.true_color_buffers = if true_color { color_buffers } else { 0 };
        band.reshape(rows, scale as usize * native.pitch());
        // With one sample a pixel there are no holes.
        if scale > 1 {
            band.keep_marks();
        }
        Self { band, scale }
    }

    /// Gives every sample of the card's pixels from `place` on that pixel's value: a word, or in
    /// true colour `0xRRGGBB`.
    #[inline]
    pub fn spread(&mut self, place: Place, values: &[u32]) {
        self.spread_each(place, values.iter().copied());
    }

    /// The same for the card's own words.
    pub fn copy(&mut self, place: Place, words: &[u16]) {
        let widens = place.buffer < self.band.true_color_buffers;
        let value =
            |&word: &u16| if widens { Color::from_rgb565(word.into()).into() } else { word.into() };
        self.spread_each(place, words.iter().map(value));
    }

    #[inline(always)]
    fn spread_each(&mut self, place: Place, values: impl Iterator<Item = u32> + Clone) {
        match self.scale {
            1 => self.spread_by::<1>(place, values),
            2 => self.spread_by::<2>(place, values),
            3 => self.spread_by::<3>(place, values),
            _ => self.spread_by::<4>(place, values),
        }
    }

    #[inline(always)]
    fn spread_by<const SCALE: usize>(
        &mut self,
        Place { buffer, x, row }: Place,
        values: impl Iterator<Item = u32> + Clone,
    ) {
        let (left, top) = (SCALE * x as usize, SCALE * row as usize);
        let has_blue = buffer < self.band.true_color_buffers;
        // At scale 3 a pixel's samples can lie in two rows of tiles, and two columns.
        for strip in top / 4..=(top + SCALE - 1) / 4 {
            let rows = top.max(4 * strip) % 4..(top + SCALE - 4 * strip).min(4);
            let (first, _) = self.band.locate(buffer, 0, 4 * strip as i32);
            let (blue, _) = self.band.locate(buffer + Band::BLUE, 0, 4 * strip as i32);
            let (tiles, marks) = self.band.tiles_and_marks();
            let in_rows = (0xFFFF >> (16 - 4 * rows.len())) << (4 * rows.start);
            for (x, value) in (left..).step_by(SCALE).zip(values.clone()) {
                let columns = ((1 << SCALE) - 1) << (x % 4);
                for part in 0..if SCALE == 3 && columns > 15 { 2 } else { 1 } {
                    let (tile, columns) = (x / 4 + part, columns >> (4 * part) & 15);
                    let mask = QUADS[usize::from(columns)];
                    let mut store = |tile: usize, word: u16| {
                        let quads: &mut [u64; 4] = transmute_mut!(&mut tiles[tile]);
                        let words = u64::from(word) * 0x0001_0001_0001_0001;
                        for quad in &mut quads[if SCALE == 4 { 0..4 } else { rows.clone() }] {
                            *quad = if SCALE == 4 { words } else { *quad & !mask | words & mask };
                        }
                    };
                    if has_blue {
                        store(blue + tile, value as u16 & 0xFF);
                    }
                    store(first + tile, (value >> if has_blue { 8 } else { 0 }) as u16);
                    if SCALE > 1 {
                        marks[first + tile].set((0x1111 * columns) & in_rows, Mark::Drawn);
                    }
                }
            }
        }
    }

    /// Gives one sample the value of one of the card's words.
    pub fn store_word(&mut self, place: Place, word: u16) {
        if !self.store_true_color(place, Color::from_rgb565(word.into())) {
            *self.band.words(place.buffer, place.x as usize, place.row) = [word];
        }
    }

    /// Shows `visit` the tiles that hold one of the card's, and then any of its blue, with where
    /// each lies among the others.
    #[inline(always)]
    fn visit(&mut self, buffer: u8, [x, y]: TileAt, mut visit: impl FnMut(&mut Lanes, [usize; 2])) {
        let (scale, planes) = (self.scale as usize, self.planes(buffer));
        for buffer in [buffer, buffer + Band::BLUE].into_iter().take(planes) {
            for down in 0..scale {
                let row = 4 * (scale * usize::from(y) + down) as i32;
                let (first, _) = self.band.locate(buffer, 4 * scale * usize::from(x), row);
                let tiles = &mut self.band.tiles_and_marks().0[first..][..scale];
                (0..).zip(tiles).for_each(|(across, tile)| visit(tile, [across, down]));
            }
        }
    }

    fn planes(&self, buffer: u8) -> usize {
        1 + usize::from(buffer < self.band.true_color_buffers)
    }

    /// A copy of those tiles.
    pub fn keep(&mut self, buffer: u8, tile: TileAt) -> Box<[[u16; 16]]> {
        let mut kept = Vec::with_capacity(self.planes(buffer) * self.scale.pow(2) as usize);
        self.visit(buffer, tile, |tile, _| kept.push(tile.0));
        kept.into()
    }

    pub fn restore(&mut self, Return { buffer, tile, pixels, samples }: Return<'_>) {
        let (scale, mut samples) = (self.scale as usize, samples.iter());
        self.visit(buffer, tile, |tile, part| {
            let kept: [u64; 4] = transmute!(*samples.next().expect("it was kept at this scale"));
            let (lanes, quads): (_, &mut [u64; 4]) =
                (enlarge(pixels, scale, part), transmute_mut!(tile));
            for (row, (quad, kept)) in quads.iter_mut().zip(kept).enumerate() {
                let mask = QUADS[usize::from(lanes >> (4 * row) & 15)];
                *quad = *quad & !mask | kept & mask;
            }
        });
    }

    /// The colour of a sample, if its buffer has true colour.
    pub fn true_color(&self, Place { buffer, x, row }: Place) -> Option<Color> {
        let word = |buffer| u32::from(self.band.word(buffer, x as usize, row));
        (buffer < self.band.true_color_buffers)
            .then(|| (word(buffer) << 8 | word(buffer + Band::BLUE)).into())
    }

    /// Says whether the sample's buffer has true colour, and so has taken it.
    pub fn store_true_color(&mut self, Place { buffer, x, row }: Place, color: Color) -> bool {
        let takes = buffer < self.band.true_color_buffers;
        if takes {
            *self.band.words(buffer, x as usize, row) = [u16::from_be_bytes([color.r, color.g])];
            *self.band.words(buffer + Band::BLUE, x as usize, row) = [color.b.into()];
        }
        takes
    }
}
