//! A batch of commands, binned by band. Once submitted it never changes.
//!
//! Each band has a bin for its pixels and one for its samples. Only [`mending`] makes one
//! depend on the other.

mod draw;
mod mending;

use std::ops::Range;
use std::sync::{Arc, Mutex};

use crate::chip::{LfbByte, Place, TextureParameters, TextureRam};
use crate::enhancement::{Mark, Presentation, Surface};
use crate::pipeline::{
    DrawState, Fill, Image, Palette, Pixel, Program, Setup, Tables, Triangle, Undecoded,
};
use crate::regs::FbzMode;
use crate::simd::prefetch_to_write;
use mending::Mending;
pub(super) use mending::Part;

/// Its bit among [`Batch::buffers`] says that a batch makes the monitor's picture.
pub(super) const PICTURE: u8 = 7;

/// Each band's lines of the monitor's picture. They are apart from the bands, so that copying them
/// does not wait for the next frame's drawing.
pub(super) type Pictures = Arc<[Mutex<Vec<u32>>]>;

/// Work is counted in pixels, and this is a millisecond's worth or two. It also bounds a batch's
/// size, and so its indices, but for the area and most of the cost of its triangles.
pub(super) const FULL: usize = 1 << 19;
/// What a triangle adds to that size.
const TRIANGLE: usize = 32;
/// What any command costs besides its pixels.
const COMMAND: usize = 256;
const STORE_RUN: usize = 32;
const STORED_WORD: usize = 8;
const PIPELINED_PIXEL: usize = 16;
const STATE: usize = COMMAND / 4;
const PALETTE: usize = 4 * COMMAND;

// A batch's indices have 16 bits. Its last command may have a piece for each lap and slice.
const _: () = {
    const fn fits(size_of_one: usize, pieces: usize) -> bool {
        FULL / size_of_one + pieces <= 1 << 16
    }
    assert!(fits(STORED_WORD, 0) && fits(PIPELINED_PIXEL, 0), "words, sample values and pixels");
    assert!(fits(TRIANGLE, 1024), "triangles");
    assert!(fits(STATE / 2, 2 * 1024), "states, and two images for each");
    assert!(fits(COMMAND, 1024) && fits(PALETTE, 2), "fills, programs and palettes");
};

/// Less than this is drawn sooner than another thread wakes.
const SMALL: usize = 1 << 13;
/// Only odd guests fill a band's list further, and all lists at that length would be a lot.
const LONGEST_BIN: usize = FULL / COMMAND;

/// What a band is to do. The numbers are indices into the batch.
#[derive(Clone, Copy)]
enum Task {
    Triangle { state: u16, triangle: u16 },
    CountClipped { triangle: u16, lines: [i16; 2] },
    Fill { fill: u16 },
    Store { buffer: u8, x: u16, row: u16, first: u16, count: u16 },
    StoreByte { buffer: u8, x: u16, row: u16, byte: LfbByte },
    Pixels { state: u16, first: u16, count: u16 },
    Spread { buffer: u8, x: u16, row: u16, first: u16, count: u16 },
    Mark { buffer: u8, mark: Mark, columns: [u16; 2], rows: [u16; 2] },
    ShowEdges { buffer: u8 },
    Mend { buffer: u8, rows: [u16; 2] },
    Present,
}

#[derive(Default)]
pub(super) struct Batch {
    states: Vec<DrawState>,
    programs: Vec<Arc<Program>>,
    images: Vec<Arc<Image>>,
    palettes: Vec<Palette>,
    undecoded: Vec<Undecoded>,
    rams: [Option<Arc<TextureRam>>; 2],
    /// The first `triangle_count` are in use.
    triangles: Vec<Triangle>,
    triangle_count: usize,
    tmu1: Vec<TextureParameters>,
    fills: Vec<Fill>,
    words: Vec<u16>,
    pixels: Vec<Pixel>,
    /// What is spread over samples.
    values: Vec<u32>,
    presenting: Option<(Presentation, Pictures)>,
    mending: Mending,
    bins: Vec<[Vec<Task>; 2]>,
    /// A bit for each buffer that it may write.
    pub buffers: u8,
    size: usize,
    /// Its work beyond that.
    drawing: usize,
    bytes: usize,
}

impl Batch {
    pub fn new(bands: usize) -> Self {
        let bins = vec![Default::default(); bands];
        Self { bins, mending: Mending::new(bands), ..Self::default() }
    }

    /// Empties it, keeping its memory.
    pub fn clear(&mut self) {
        self.states.clear();
        self.programs.clear();
        self.images.clear();
        self.palettes.clear();
        self.undecoded.clear();
        self.rams = [None, None];
        self.triangle_count = 0;
        self.tmu1.clear();
        self.fills.clear();
        self.words.clear();
        self.pixels.clear();
        for bin in self.bins.as_flattened_mut() {
            bin.clear();
            bin.shrink_to(LONGEST_BIN);
        }
        self.values.clear();
        self.presenting = None;
        self.mending.clear();
        (self.buffers, self.size, self.drawing) = (0, 0, 0);
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.size == 0
    }

    pub fn is_small(&self) -> bool {
        self.work() < SMALL
    }

    #[inline]
    pub fn work(&self) -> usize {
        self.size + self.drawing
    }

    #[inline]
    pub fn is_full(&self) -> bool {
        self.size >= FULL
    }

    /// The memory that it held when it was last [weighed](Self::weigh).
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Adds its memory up, with that of the programs which it may be the last to keep.
    pub fn weigh(&mut self) {
        let lists = [
            bytes(&self.states),
            bytes(&self.programs),
            bytes(&self.images),
            bytes(&self.palettes),
            bytes(&self.undecoded),
            bytes(&self.triangles),
            bytes(&self.tmu1),
            bytes(&self.fills),
            bytes(&self.words),
            bytes(&self.pixels),
            bytes(&self.values),
        ];
        let programs = self.programs.iter().map(|program| program.bytes());
        self.bytes = lists
            .into_iter()
            .chain(self.bins.as_flattened().iter().map(bytes))
            .chain(programs)
            .sum();
    }

    /// Adds a state, and gives its index.
    #[inline]
    pub fn add_state(&mut self, state: DrawState) -> u16 {
        // The aux buffer can become a colour buffer, and be shown, while this is still under way.
        self.buffers |=
            1 << state.color_buffer | u8::from(state.fbi.mode.contains(FbzMode::WRITE_AUX)) << 2;
        self.states.push(state);
        self.size += STATE;
        self.states.len() as u16 - 1
    }

    /// Adds a copy of a state. Gives its index, and the copy to be changed where it lies.
    #[inline]
    pub fn repeat_state(&mut self, index: u16) -> (u16, &mut DrawState) {
        let (index, last) = (usize::from(index), self.states.len());
        self.states.extend_from_within(index..=index);
        self.size += STATE;
        (last as u16, &mut self.states[last])
    }

    pub fn state(&self, index: u16) -> &DrawState {
        &self.states[usize::from(index)]
    }

    /// Adds a program, and gives its index.
    pub fn add_program(&mut self, program: &Arc<Program>) -> u16 {
        self.programs.push(Arc::clone(program));
        self.size += COMMAND;
        self.programs.len() as u16 - 1
    }

    /// Adds an image, and gives its index.
    pub fn add_image(&mut self, image: &Arc<Image>) -> u16 {
        self.images.push(Arc::clone(image));
        self.images.len() as u16 - 1
    }

    /// Adds a texture in TMU `unit`'s `ram`, and gives its index.
    pub fn add_undecoded(&mut self, texture: Undecoded, unit: usize, ram: &Arc<TextureRam>) -> u16 {
        self.rams[unit].get_or_insert_with(|| Arc::clone(ram));
        self.undecoded.push(texture);
        (self.size, self.drawing) = (self.size + STATE, self.drawing + 4 * COMMAND);
        self.undecoded.len() as u16 - 1
    }

    /// Adds a palette, and gives its index.
    pub fn add_palette(&mut self, palette: &Palette) -> u16 {
        self.palettes.push(*palette);
        self.size += PALETTE;
        self.palettes.len() as u16 - 1
    }

    /// Adds a triangle of about `area` pixels, and gives its index.
    #[inline(always)]
    pub fn add_triangle(&mut self, setup: &Setup<'_>, area: usize) -> u16 {
        let index = self.triangle_count;
        if index == self.triangles.len() {
            self.triangles.resize(index + 64, Triangle::default());
        }
        Triangle::for_each_line(self.triangles.as_ptr().wrapping_add(index + 8), prefetch_to_write);
        (self.triangle_count, self.size) = (index + 1, self.size + TRIANGLE);
        self.drawing += COMMAND - TRIANGLE + area;
        let triangle = &mut self.triangles[index];
        if setup.tmus > 1 {
            triangle.tmu1 = self.tmu1.len() as u16;
            self.tmu1.push(setup.parameters.tmus[1]);
        }
        triangle.set(setup);
        index as u16
    }

    #[inline(always)]
    fn bin(&mut self, surface: Surface, band: usize) -> &mut Vec<Task> {
        &mut self.bins[band][usize::from(surface != Surface::Pixels)]
    }

    #[inline(always)]
    fn push(&mut self, surface: Surface, bands: Range<usize>, task: Task) {
        for bins in &mut self.bins[bands] {
            bins[usize::from(surface != Surface::Pixels)].push(task);
        }
    }

    #[inline(always)]
    pub fn draw_triangle(
        &mut self,
        surface: Surface,
        state: u16,
        triangle: u16,
        bands: Range<usize>,
    ) {
        self.push(surface, bands, Task::Triangle { state, triangle });
    }

    /// Any band can count them. The last has no rows in the usual modes, and so time to spare.
    pub fn count_clipped(&mut self, triangle: u16, lines: Range<i32>) {
        let (band, lines) = (self.bins.len() - 1, [lines.start as i16, lines.end as i16]);
        self.bin(Surface::Pixels, band).push(Task::CountClipped { triangle, lines });
    }

    pub fn fill(&mut self, surface: Surface, fill: Fill, bands: Range<usize>) {
        let is_own = surface == Surface::Pixels;
        self.buffers |= u8::from(is_own) << fill.buffer;
        self.size += COMMAND;
        self.drawing += fill.columns.len() * fill.rows.len() / if is_own { 32 } else { 128 };
        self.push(surface, bands, Task::Fill { fill: self.fills.len() as u16 });
        self.fills.push(fill);
    }

    /// Marks a rectangle of the card's pixels, and their samples.
    pub fn mark(
        &mut self,
        buffer: u8,
        [columns, rows]: [Range<i32>; 2],
        mark: Mark,
        bands: Range<usize>,
    ) {
        let [columns, rows] = [columns, rows].map(|range| [range.start as u16, range.end as u16]);
        for bin in self.bins[bands].as_flattened_mut() {
            bin.push(Task::Mark { buffer, mark, columns, rows });
        }
        self.size += COMMAND;
    }

    /// Stores words from `place` on, as part of the band's last run if they continue it.
    #[inline(always)]
    pub fn store<const N: usize>(&mut self, place: Place, words: [u16; N], band: usize) {
        let (next, bin) = (self.words.len(), &mut self.bins[band][0]);
        match bin.last_mut() {
            Some(Task::Store { buffer, x, row, first, count })
                if (*buffer, *x + *count, *row)
                    == (place.buffer, place.x as u16, place.row as u16)
                    && usize::from(*first) + usize::from(*count) == next =>
            {
                *count += words.len() as u16;
            }
            _ => {
                let (x, row, count) = (place.x as u16, place.row as u16, words.len() as u16);
                bin.push(Task::Store { buffer: place.buffer, x, row, first: next as u16, count });
                self.buffers |= 1 << place.buffer;
                self.size += STORE_RUN;
            }
        }
        self.words.extend(words);
        self.size += STORED_WORD * words.len();
    }

    pub fn store_byte(&mut self, Place { buffer, x, row }: Place, byte: LfbByte, band: usize) {
        self.bins[band][0].push(Task::StoreByte { buffer, x: x as u16, row: row as u16, byte });
        self.buffers |= 1 << buffer;
        self.size += STORE_RUN;
    }

    /// Spreads values over pixels' samples, as part of the band's last run if they continue it.
    #[inline(always)]
    pub fn spread<const N: usize>(
        &mut self,
        Place { buffer, x, row }: Place,
        values: [u32; N],
        band: usize,
    ) {
        let (next, here, bin) =
            (self.values.len() as u16, (buffer, x as u16, row as u16), &mut self.bins[band][1]);
        match bin.last_mut() {
            Some(Task::Spread { buffer, x, row, first, count })
                if ((*buffer, *x + *count, *row), *first + *count) == (here, next) =>
            {
                *count += N as u16;
            }
            _ => {
                bin.push(Task::Spread {
                    buffer,
                    x: here.1,
                    row: here.2,
                    first: next,
                    count: N as u16,
                });
                self.size += STORE_RUN;
            }
        }
        self.values.extend(values);
        self.size += STORED_WORD * N;
    }

    /// Adds a pipelined pixel, and gives its index.
    #[inline(always)]
    pub fn add_pixel(&mut self, pixel: Pixel) -> u16 {
        self.pixels.push(pixel);
        self.size += PIPELINED_PIXEL;
        self.pixels.len() as u16 - 1
    }

    #[inline(always)]
    pub fn draw_pixel(&mut self, surface: Surface, state: u16, pixel: u16, band: usize) {
        let bin = self.bin(surface, band);
        match bin.last_mut() {
            Some(Task::Pixels { state: last, first, count })
                if *last == state && *first + *count == pixel =>
            {
                *count += 1
            }
            _ => {
                bin.push(Task::Pixels { state, first: pixel, count: 1 });
                self.size += COMMAND;
            }
        }
    }

    /// Has `bands` make their lines of `pictures`. It fills the batch.
    pub fn present(
        &mut self,
        presentation: Presentation,
        pictures: &Pictures,
        bands: Range<usize>,
    ) {
        self.bins[bands].iter_mut().for_each(|[_, samples]| samples.push(Task::Present));
        self.presenting = Some((presentation, Arc::clone(pictures)));
        self.buffers |= 1 << PICTURE;
        self.size += FULL;
    }

    /// The bands that have something to do.
    pub fn bands(&self) -> impl Iterator<Item = usize> {
        (0..self.bins.len()).filter(|&band| self.has_work_for(band))
    }

    pub fn has_work_for(&self, band: usize) -> bool {
        self.bins[band].iter().any(|bin| !bin.is_empty())
    }

    #[inline(always)]
    pub fn tables(&self) -> Tables<'_> {
        Tables {
            states: &self.states,
            programs: &self.programs,
            images: &self.images,
            palettes: &self.palettes,
            triangles: &self.triangles,
            tmu1: &self.tmu1,
            undecoded: &self.undecoded,
            rams: &self.rams,
        }
    }
}

fn bytes<T>(list: &Vec<T>) -> usize {
    list.capacity() * size_of::<T>()
}
