//! What the pipeline is given: snapshots of the chip, taken when a command was written.

use std::ops::Range;
use std::sync::Arc;

use super::texture::image::Atlas;
use super::texture::undecoded::Source;
use super::{Image, Program, Texels, Undecoded};
use crate::chip::{Fbi, Gradient, Parameters, TextureParameters, TextureRam, Tmu};
use crate::enhancement::Limits;
use crate::regs::{FbzMode, TextureDetail, TextureMode};
use crate::simd::Gather;

/// The colour of each palette index or YIQ code, and padding for look-ups.
pub(crate) type Palette = [u32; 255 + Gather::SPAN];

/// The registers that a run of commands shares.
#[derive(Clone)]
#[repr(C, align(64))]
pub(crate) struct DrawState {
    pub color_buffer: u8,
    /// The columns that can be drawn: the clip rectangle's, or the whole row.
    pub columns: [i16; 2],
    pub flip_row: u16,
    /// For a piece of a triangle that overhangs: how many columns and rows from their own its
    /// pixels land. The columns are a multiple of 64.
    pub shift: [i16; 2],
    /// False for such pieces, whose pixels have been counted as a whole.
    pub counts_spans: bool,
    /// For a piece whose colours all land beyond the memory.
    pub loses_color: bool,
    /// An index into the batch's programs.
    pub program: u16,
    /// For each TMU that the program uses.
    pub textures: [TextureState; 2],
    /// It comes last, so that all but its fog table is in the first two cache lines.
    pub fbi: Fbi,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct TextureState {
    pub mode: TextureMode,
    pub detail: TextureDetail,
    /// With 8 fraction bits.
    pub lod_bias: i16,
    pub lod_limits: [i16; 2],
    /// Indices into the batch's images and, if the image holds indices, its palettes.
    pub image: u16,
    pub palette: u16,
    /// The image is one of the batch's undecoded textures.
    pub is_undecoded: bool,
}

impl TextureState {
    /// Without its image and palette.
    #[inline(always)]
    pub fn of(tmu: &Tmu) -> Self {
        let (least, greatest) = tmu.lod_limits();
        let (lod_bias, lod_limits) = (64 * tmu.lod.bias() as i16, [least as i16, greatest as i16]);
        Self { mode: tmu.mode, detail: tmu.detail, lod_bias, lod_limits, ..Self::default() }
    }

    /// Whether a pixel's LOD has a choice to make, of level or of filter.
    #[inline(always)]
    pub(super) fn needs_lod(&self) -> bool {
        self.lod_limits[0] < self.lod_limits[1]
            || self.mode.contains(TextureMode::MINIFY_BILINEAR)
                != self.mode.contains(TextureMode::MAGNIFY_BILINEAR)
    }
}

/// It takes three cache lines, since each may have to come from another core.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub(crate) struct Triangle {
    /// From the top down.
    pub vertices: [[i16; 2]; 3],
    /// The first buffer row to draw, and the first one beyond.
    pub rows: [i16; 2],
    /// The line that lands on row 0.
    pub line_of_row_0: i16,
    /// The pixel from which the gradients count.
    pub origin: [i16; 2],
    /// An index into the batch's parameters for TMU 1, if that is used.
    pub tmu1: u16,
    pub stipple: u32,
    pub z: Gradient<i32>,
    pub w: Gradient<i64>,
    pub tmu0: TextureParameters,
    pub color: [Gradient<i32>; 4],
    /// Only among the samples.
    pub limits: Limits,
}

/// A triangle, or a piece of one, as it lands on a surface.
#[derive(Clone)]
pub(crate) struct Setup<'a> {
    pub parameters: &'a Parameters,
    /// How many TMUs' gradients count.
    pub tmus: usize,
    /// These are as in [`Triangle`].
    pub vertices: [[i16; 2]; 3],
    pub rows: Range<i32>,
    pub line_of_row_0: i32,
    pub origin: [i32; 2],
    pub stipple: u32,
    pub limits: Option<Limits>,
}

impl Triangle {
    /// In place, since building it elsewhere and copying it would stall on the stores.
    #[inline(always)]
    pub fn set(&mut self, setup: &Setup<'_>) {
        self.z = setup.parameters.z;
        self.w = setup.parameters.w;
        self.tmu0 = setup.parameters.tmus[0];
        self.color = setup.parameters.color;
        self.vertices = setup.vertices;
        self.rows = [setup.rows.start as i16, setup.rows.end as i16];
        self.line_of_row_0 = setup.line_of_row_0 as i16;
        self.origin = setup.origin.map(|at| at as i16);
        self.stipple = setup.stipple;
        if let Some(limits) = setup.limits {
            self.limits = limits;
        }
    }

    /// Calls `hint` for each cache line of the triangle at `address`.
    #[inline(always)]
    pub fn for_each_line(address: *const Self, hint: impl Fn(*const u8)) {
        for line in 0..size_of::<Self>() / 64 {
            hint(address.cast::<u8>().wrapping_add(64 * line));
        }
    }
}

/// What the indices in states and triangles refer to.
#[derive(Clone, Copy)]
pub(crate) struct Tables<'a> {
    pub states: &'a [DrawState],
    pub programs: &'a [Arc<Program>],
    pub images: &'a [Arc<Image>],
    pub palettes: &'a [Palette],
    pub triangles: &'a [Triangle],
    pub tmu1: &'a [TextureParameters],
    pub undecoded: &'a [Undecoded],
    /// What those of each TMU lie in.
    pub rams: &'a [Option<Arc<TextureRam>>; 2],
}

impl<'a> Tables<'a> {
    #[inline(always)]
    pub fn draw(&'a self, index: u16) -> Draw<'a> {
        let state = &self.states[usize::from(index)];
        Draw { index, state, program: &self.programs[usize::from(state.program)], tables: self }
    }
}

/// One of their states.
pub(crate) struct Draw<'a> {
    pub(super) index: u16,
    pub(super) state: &'a DrawState,
    pub program: &'a Program,
    pub(super) tables: &'a Tables<'a>,
}

pub(crate) struct BoundTexture<'a> {
    pub state: &'a TextureState,
    pub words: &'a [u32],
    pub atlas: &'a Atlas,
    pub texels: Texels,
    pub palette: Option<&'a Palette>,
}

impl<'a> Draw<'a> {
    #[inline(always)]
    pub(super) fn triangle(&self, index: u16) -> &'a Triangle {
        &self.tables.triangles[usize::from(index)]
    }

    /// TMU `unit`'s gradients for the triangle with this index.
    #[inline(always)]
    pub(super) fn texture_parameters(&self, triangle: u16, unit: usize) -> &TextureParameters {
        let triangle = self.triangle(triangle);
        if unit == 0 { &triangle.tmu0 } else { &self.tables.tmu1[usize::from(triangle.tmu1)] }
    }

    #[inline(always)]
    pub(super) fn undecoded(&self, unit: usize) -> Option<Source<'a>> {
        let (state, tables) = (&self.state.textures[unit], self.tables);
        state.is_undecoded.then(|| Source {
            texture: &tables.undecoded[usize::from(state.image)],
            ram: tables.rams[unit].as_ref().expect("it comes with the texture"),
            palette: tables.palettes.get(usize::from(state.palette)).unwrap_or(&[0; _]),
            state,
        })
    }

    #[inline(always)]
    pub(super) fn texture(&self, unit: usize) -> BoundTexture<'a> {
        let (state, tables) = (&self.state.textures[unit], self.tables);
        if let Some(source) = self.undecoded(unit) {
            return source.bind();
        }
        let Image { layout, words } = &*tables.images[usize::from(state.image)];
        let palette = tables.palettes.get(usize::from(state.palette));
        BoundTexture { state, words, atlas: &layout.atlas, texels: layout.texels, palette }
    }
}

impl DrawState {
    /// Gives a state for the card's pixels another program, whose surface has this scale.
    #[inline]
    pub fn retarget(&mut self, program: u16, scale: i32) {
        self.program = program;
        self.columns = self.columns.map(|column| column * scale as i16);
        self.flip_row = (self.flip_row + 1) * scale as u16 - 1;
    }

    /// The same state for a piece that lands in `columns` with this [`shift`](Self::shift).
    pub fn shifted(&self, shift: [i32; 2], columns: &Range<i32>) -> Self {
        let columns = [columns.start as i16, columns.end as i16];
        Self { shift: shift.map(|it| it as i16), columns, counts_spans: false, ..self.clone() }
    }

    /// What a step down by one buffer row adds to the line: 1 or −1.
    #[inline(always)]
    pub(super) fn line_step(&self) -> i32 {
        if self.fbi.mode.contains(FbzMode::FLIP_Y) { -1 } else { 1 }
    }

    /// The line of row `row` of any tile, modulo 4.
    #[inline(always)]
    pub(super) fn line_in_tile(&self, row: i32) -> i32 {
        let row = row - i32::from(self.shift[1]);
        (if self.line_step() < 0 { i32::from(self.flip_row) - row } else { row }) & 3
    }
}
