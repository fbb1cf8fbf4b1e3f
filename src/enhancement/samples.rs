//! A band's share of the enhanced picture.

use super::holes::enlarge;
use super::readback::{Return, TileAt};
use super::{Enhancement, Mark};
use crate::chip::{Color, Place};
use crate::pipeline::Band;
use crate::simd::Lanes;

/// How many pixels are spread at a time.
const RUN: usize = 64;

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
    pub fn spread(&mut self, Place { buffer, x, row }: Place, values: &[u32]) {
        let (scale, end) = (self.scale, x + values.len() as i32);
        self.band.mark(buffer, scale * x..scale * end, scale * row..scale * (row + 1), Mark::Drawn);
        if buffer < self.band.true_color_buffers {
            self.spread_words(Place { buffer, x, row }, values, 8);
            self.spread_words(Place { buffer: buffer + Band::BLUE, x, row }, values, 0);
        } else {
            self.spread_words(Place { buffer, x, row }, values, 0);
        }
    }

    /// The same for the card's own words.
    pub fn copy(&mut self, mut place: Place, words: &[u16]) {
        let widens = place.buffer < self.band.true_color_buffers;
        for words in words.chunks(RUN) {
            let mut values = [0; RUN];
            for (value, &word) in values.iter_mut().zip(words) {
                *value = if widens { Color::from_rgb565(word.into()).into() } else { word.into() };
            }
            self.spread(place, &values[..words.len()]);
            place.x += RUN as i32;
        }
    }

    /// Blue takes only its byte.
    fn spread_words(&mut self, Place { buffer, x, row }: Place, values: &[u32], shift: u32) {
        let (scale, mask) = (self.scale as usize, if buffer < Band::BLUE { !0 } else { 0xFF });
        let mut line = [0; (RUN + 1) * Enhancement::MAX_SCALE as usize];
        for (x, values) in (x as usize..).step_by(RUN).zip(values.chunks(RUN)) {
            for (at, &value) in (0..).step_by(scale).zip(values) {
                // The next pixel overwrites what is too much.
                line[at..][..Enhancement::MAX_SCALE as usize].fill((value >> shift) as u16 & mask);
            }
            for row in self.scale * row..self.scale * (row + 1) {
                self.band.write_row(buffer, scale * x, row, &line[..scale * values.len()]);
            }
        }
    }

    /// Gives one sample the value of one of the card's words.
    pub fn store_word(&mut self, place: Place, word: u16) {
        if !self.store_true_color(place, Color::from_rgb565(word.into())) {
            *self.band.words(place.buffer, place.x as usize, place.row) = [word];
        }
    }

    /// The tiles that hold one of the card's, and then any of its blue. Each has its buffer, first
    /// column and row, and where it lies among the others.
    fn tiles_of(
        &self,
        buffer: u8,
        [x, y]: TileAt,
    ) -> impl Iterator<Item = (Place, [usize; 2])> + use<> {
        let (scale, has_blue) = (self.scale as usize, buffer < self.band.true_color_buffers);
        (0..(1 + usize::from(has_blue)) * scale * scale).map(move |i| {
            let (across, down, plane) = (i % scale, i / scale % scale, (i / scale / scale) as u8);
            let [x, row] = [(x, across), (y, down)]
                .map(|(at, part)| 4 * (scale * usize::from(at) + part) as i32);
            (Place { buffer: buffer + plane * Band::BLUE, x, row }, [across, down])
        })
    }

    /// A copy of those tiles.
    pub fn keep(&mut self, buffer: u8, tile: TileAt) -> Box<[Lanes]> {
        self.tiles_of(buffer, tile).map(|(place, _)| *self.band.tile(place)).collect()
    }

    pub fn restore(&mut self, Return { buffer, tile, pixels, samples }: Return<'_>) {
        for ((place, part), kept) in self.tiles_of(buffer, tile).zip(samples) {
            let (lanes, tile) = (enlarge(pixels, self.scale as usize, part), self.band.tile(place));
            *tile =
                Lanes(std::array::from_fn(
                    |i| if lanes >> i & 1 == 1 { kept.0[i] } else { tile.0[i] },
                ));
        }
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
