//! A change of scale or colour depth. The picture keeps its detail until the game draws it again.

use super::room::has_room;
use super::shape_of;
use crate::chip::{Chip, Color, FrameLayout};
use crate::enhancement::{Enhancement, Samples};
use crate::pipeline::Band;
use crate::regs::FbzMode;
use crate::render::Renderer;
use crate::render::memory::MAX_ROWS;
use crate::statistics::Drain;
use crate::{Board, Options};

/// The samples that a still picture was drawn with. They stay until it is drawn again or swapped, so
/// that stepping through the scales loses nothing.
pub(in crate::render) struct Former {
    enhancement: Enhancement,
    shape: Option<(FrameLayout, bool)>,
    /// The card's memory then.
    words: Vec<u16>,
    bands: Vec<Samples>,
    band_shift: u32,
}

impl Renderer {
    /// Starts afresh with the same pixels if the samples are to be others, and says so.
    pub fn follow_options(&mut self, board: Board, options: &Options, chip: &Chip) -> bool {
        if self.enhancement == options.enhancement() {
            return false;
        }
        // Samples, their marks and their picture take less than 16 bytes each.
        let room = board.frame_buffer_bytes() * 4 * options.scale.pow(2) as usize;
        let former = self.take_samples().filter(|it| it.shape == shape_of(chip) && has_room(room));
        self.drop_samples();
        if !has_room(0) {
            self.fall_back(options.enhancement(), None);
            return true;
        }
        let mut next = Self::new(board, options);
        next.counters = self.counters();
        next.contents().copy_from_slice(self.contents());
        next.statistics = self.statistics;
        next.snapshots.textures.evictions = self.snapshots.textures.evictions;
        std::mem::swap(next.warnings(), self.warnings());
        *self = next;
        // At once, so that the host hears of no scale that does not fit.
        if let Some(enhancement) = self.enhancement {
            self.follow_with_samples(chip, enhancement);
        }
        if let Some(mut former) = former {
            self.resample(&mut former);
            self.former = Some(former).filter(|it| Some(it.enhancement) != self.enhancement);
        }
        true
    }

    /// The best samples that there are of what the memory holds.
    fn take_samples(&mut self) -> Option<Former> {
        self.conclude(!0, 0..MAX_ROWS);
        self.finish(Drain::Layout);
        let former = self.former.take();
        if former.is_none() && self.enhanced.shape.is_none() || !has_room(0) {
            return None;
        }
        let words = self.contents().to_vec();
        former.filter(|former| former.words == words).or_else(|| {
            Some(Former {
                enhancement: self.enhancement?,
                shape: Some(self.enhanced.shape?),
                words,
                bands: self
                    .memory
                    .bands
                    .iter_mut()
                    .map_while(|band| Some(*band.samples.take()?))
                    .collect(),
                band_shift: self.memory.band_shift,
            })
        })
    }

    /// Gives each sample of the colour buffers the nearest former one. With one sample a pixel, the
    /// card's own is nearer.
    fn resample(&mut self, former: &mut Former) {
        let Some(enhancement) = self.enhancement.filter(|it| it.scale > 1) else { return };
        let (from, to, pitch) =
            (former.enhancement.scale, enhancement.scale, self.memory.grid.layout.pitch as i32);
        let nearest = |at: i32| (2 * at + 1) * from / (2 * to);
        let columns = Vec::from_iter((0..to * pitch).map(|x| nearest(x) as usize));
        let mut old = [(); 2].map(|()| vec![0; (from * pitch) as usize]);
        let mut new = [(); 2].map(|()| vec![0; columns.len()]);
        let planes =
            |it: Enhancement| [0, Band::BLUE].into_iter().take(1 + usize::from(it.true_color));
        for buffer in 0..2 + u8::from(self.is_color(2)) {
            for row in 0..to * self.enhanced.rows[usize::from(buffer)] {
                let source = &mut former.bands[(row / to) as usize >> former.band_shift].band;
                for ((plane, old), new) in planes(former.enhancement).zip(&mut old).zip(&mut new) {
                    source.read_row(buffer + plane, 0, nearest(row), old);
                    new.iter_mut().zip(&columns).for_each(|(new, &x)| *new = old[x]);
                }
                if former.enhancement.true_color != enhancement.true_color {
                    convert(&mut new, row, enhancement.true_color);
                }
                for (plane, new) in planes(enhancement).zip(&new) {
                    self.memory.band(row / to).samples().band.write_row(
                        buffer + plane,
                        0,
                        row,
                        new,
                    );
                }
            }
        }
    }
}

/// Takes a row's words and their blue into true colour, or out of it.
fn convert([words, blues]: &mut [Vec<u16>; 2], row: i32, to_true_color: bool) {
    for ((x, word), blue) in (0..).zip(words).zip(blues) {
        if to_true_color {
            let Color { r, g, b, .. } = Color::from_rgb565((*word).into());
            (*word, *blue) = (u16::from_be_bytes([r, g]), b.into());
        } else {
            *word = Color::from(u32::from(*word) << 8 | u32::from(*blue)).reduce(
                FbzMode::DITHER,
                x,
                row,
            );
        }
    }
}
