//! The vector renderer's pixel pipeline, written once for every instruction set.
//!
//! [`raster`] finds a triangle's 4×4 tiles, tests their depth early and removes hidden surfaces.
//! What is left is shaded a list at a time, by a [`Program`] from [`plan`]: each step, of [`texture`]
//! or [`shade`], is one small loop from *planes* of 16-bit values into others. Modes choose steps and
//! planes, not code, so every mode is fast, and tiny triangles share a list.

mod band;
mod draw;
mod fill;
mod lfb;
mod plan;
mod raster;
mod shade;
mod texture;

pub(crate) use band::Band;
pub(crate) use draw::{Draw, DrawState, Palette, Setup, Tables, TextureState, Triangle};
pub(crate) use fill::Fill;
pub(crate) use lfb::Pixel;
pub(crate) use plan::program::{Modes, Program, Target};
pub(crate) use raster::edges::{count_clipped_lines, first_pixel};
pub(crate) use texture::image::{Image, ImageLayout, Texels};
pub(crate) use texture::undecoded::Undecoded;

use crate::chip::Counters;
use crate::enhancement::Surface;
use crate::simd::{I64, Simd, TileSimd, U16};
use plan::plane::{Plane, Planes};
use plan::step::Step;
use raster::list::List;
use raster::{backlog, spans, stipple};
use shade::{coarse, color, combine, fog, output, reject};

/// The column of each 16-bit lane within its tile.
const COLUMNS: [i16; 16] = [0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3];

/// A thread's scratch memory.
#[derive(zerocopy::FromZeros)]
pub(crate) struct Workspace {
    group: spans::Group,
    stipple: stipple::Stipple,
    backlog: backlog::Backlog,
    list: List,
    planes: Planes,
    colors: color::Colors,
    sampler: texture::Sampler,
}

impl Workspace {
    pub fn new() -> Box<Self> {
        <Self as zerocopy::FromZeros>::new_box_zeroed().expect("memory for a workspace")
    }
}

/// Draws in one state into one band.
pub(crate) struct Pipeline<'a, S> {
    pub simd: S,
    pub work: &'a mut Workspace,
    pub band: &'a mut Band,
    pub draw: &'a Draw<'a>,
}

impl<S: Simd> Pipeline<'_, S> {
    /// The counters know only the card's own pixels.
    #[inline(always)]
    fn count(&mut self, counts: Counters) {
        if self.draw.program.surface == Surface::Pixels {
            self.band.counters += counts;
        }
    }

    /// If a later test can still reject those that passed, [`Step::CountWritten`] counts them.
    #[inline(always)]
    fn count_depth_test(&mut self, tested: u32, passed: u32) {
        let mut counts = Counters::default();
        counts.depth_fail += tested - passed;
        counts.pixels_out += if self.draw.program.rejects_late { 0 } else { passed };
        self.count(counts);
    }

    /// Shades and writes the listed tiles, and empties the list.
    #[inline(never)]
    fn flush(&mut self) {
        let Self { simd, draw, .. } = *self;
        let Workspace { list, planes, colors, sampler, .. } = &mut *self.work;
        if list.is_empty() {
            return;
        }
        list.pad();
        let (tiles, band, fbi) = (list.len(), &mut *self.band, &draw.state.fbi);
        let mut counts = Counters::default();
        for step in &draw.program.steps {
            match *step {
                Step::Constant { to, value } => planes.fill(simd, tiles, to, value.of(fbi)),
                Step::IterateColor => colors.iterate::<S, 0, 3>(simd, draw, list, planes),
                Step::IterateAlpha => colors.iterate::<S, 3, 4>(simd, draw, list, planes),
                Step::Texture(sampling) => sampler.sample(simd, draw, list, planes, sampling),
                Step::Detail { to, unit } => {
                    combine::detail(
                        simd,
                        tiles,
                        planes,
                        to,
                        Plane::lod(unit),
                        draw.state.textures[unit].detail,
                    );
                }
                Step::Bits { to, from, shift, mask, scale } => {
                    combine::bits(simd, tiles, planes, to, from, [shift, mask, scale])
                }
                Step::Pick { to, alpha, set, clear } => {
                    combine::pick(simd, tiles, planes, to, alpha, [set, clear])
                }
                Step::Modulate(channel) => combine::modulate(simd, tiles, planes, [channel]),
                Step::ModulateColor(channels) => combine::modulate(simd, tiles, planes, channels),
                Step::Combine(channel) => combine::combine(simd, tiles, planes, channel),
                Step::ChromaKey { color } => {
                    counts.chroma_fail +=
                        reject::chroma_key(simd, tiles, planes, color, fbi.chroma_key);
                }
                Step::AlphaMask { alpha } => {
                    counts.alpha_fail += reject::alpha_mask(simd, tiles, planes, alpha);
                }
                Step::AlphaTest { alpha } => {
                    counts.alpha_fail +=
                        reject::alpha_test(simd, tiles, planes, alpha, fbi.alpha_mode);
                }
                Step::CountWritten => counts.pixels_out += reject::survivors(simd, tiles, planes),
                Step::FogTable => fog::table(simd, tiles, planes, fbi),
                Step::Fog { color, density } => fog::fog(simd, tiles, planes, fbi, color, density),
                Step::WriteCoarse(writes) => coarse::write(simd, draw, list, planes, band, writes),
                Step::WriteColor(inputs) => {
                    output::write_color(simd, draw, list, planes, band, inputs)
                }
                Step::WriteAux { value, add_stored_alpha } => {
                    output::write_aux(simd, list, planes, band, value, add_stored_alpha);
                }
            }
        }
        list.clear();
        if draw.program.rejects_late {
            self.count(counts);
        }
    }
}

/// A lane of a mask.
#[inline(always)]
fn mask_if(is_set: bool) -> u16 {
    u16::from(is_set).wrapping_neg()
}

/// The 64-bit lanes of a vector's pixels, as they narrow into two vectors of 32-bit ones.
#[inline(always)]
fn pairs<S: Simd>([a, b, c, d]: [I64<S>; 4]) -> [[I64<S>; 2]; 2] {
    [[a, b], [c, d]]
}

/// A tile with `value` of each pixel's column and row.
#[inline(always)]
fn pattern<T: TileSimd>(simd: T, value: impl Fn(i32, i32) -> u16) -> U16<T> {
    U16::new(simd, std::array::from_fn(|lane| value(lane as i32 % 4, lane as i32 / 4)))
}
