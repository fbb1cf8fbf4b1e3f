//! Cuts triangles into tiles, and puts those that survive the depth test into the backlog.
//!
//! A triangle is cut a *strip* at a time, which is a row of tiles, and a strip a vector at a time.

use std::ops::Range;

use super::backlog::Backlog;
use super::depth_test::{ANY_TEST, EarlyDepthTest};
use super::list::{BIAS, Tile};
use super::spans::{Group, rows_in};
use super::stipple::Stipple;
use crate::pipeline::shade::depth::{self, TameWLanes, WLanes, ZLanes, to_double, wraps};
use crate::pipeline::{Band, COLUMNS, Draw, Pipeline, Triangle, Workspace};
use crate::regs::FbzMode;
use crate::simd::{F64, I16, I32, I64, Lanes, Simd, U16, each, prefetch};

/// Where the depth comes from. Each way has loops of its own.
pub(crate) const NO_DEPTH: u8 = 0;
pub(crate) const FROM_Z: u8 = 1;
pub(crate) const FROM_W: u8 = 2;
/// It never [wraps].
pub(crate) const FROM_TAME_W: u8 = 3;

/// What became of the covered pixels, besides failing the depth test.
#[derive(Default)]
pub(crate) struct Outcome {
    pub stippled: u32,
    pub passed: u32,
}

pub(crate) struct Tiler<'a, S: Simd, const DEPTH: u8, const TEST: u8> {
    simd: S,
    draw: &'a Draw<'a>,
    band: &'a mut Band,
    group: &'a Group,
    backlog: &'a mut Backlog,
    stipple: &'a mut Stipple,
    depth_test: EarlyDepthTest<S>,
    line_step: i32,
    /// Only with [`ANY_TEST`].
    is_stippled: bool,
}

/// A triangle's Z and W across a vector of tiles.
struct Depths<S: Simd> {
    z: ZLanes<S>,
    w: WLanes<S>,
    tame_w: TameWLanes<S>,
    tame_step: F64<S>,
    per_pixel: (i32, i64),
}

/// A strip's tile in column 0, with the Z and W of its first pixel.
#[derive(Clone, Copy)]
struct Strip {
    tile: Tile,
    z: i32,
    w: i64,
    /// Its first row, counted from the band's.
    top: usize,
}

/// A vector of a strip's tiles.
struct Cursor<S: Simd> {
    /// The first one, and its place.
    tile: Tile,
    place: usize,
    /// Each pixel's.
    columns: I16<S>,
    /// The first pixel's, in every lane.
    z: I32<S>,
    w: I64<S>,
    tame_w: F64<S>,
}

impl<'a, S: Simd, const DEPTH: u8, const TEST: u8> Tiler<'a, S, DEPTH, TEST> {
    #[inline(always)]
    pub fn new(pipeline: &'a mut Pipeline<'_, S>) -> Self {
        let (simd, draw) = (pipeline.simd, pipeline.draw);
        let Workspace { group, backlog, stipple, .. } = &mut *pipeline.work;
        let (depth_test, line_step) = (EarlyDepthTest::new(simd, draw), draw.state.line_step());
        let (band, is_stippled) = (
            &mut *pipeline.band,
            TEST == ANY_TEST && draw.state.fbi.mode.contains(FbzMode::STIPPLE),
        );
        Self { simd, draw, band, group, backlog, stipple, depth_test, line_step, is_stippled }
    }

    /// Tiles `members` of the group, for as long as they can be one run. Gives the next.
    #[inline(always)]
    pub fn tile(mut self, members: Range<usize>, outcome: &mut Outcome) -> usize {
        let shape = Shape::of(self.band);
        for member in members.clone() {
            if DEPTH == FROM_TAME_W && wraps(self.draw.triangle(self.group.index(member)).w) {
                return member;
            }
            self.tile_triangle(member, shape, outcome);
            if self.draw.program.isolates || !self.backlog.has_room(self.band) {
                return member + 1;
            }
        }
        members.end
    }

    #[inline(always)]
    fn tile_triangle(&mut self, member: usize, shape: Shape, outcome: &mut Outcome) {
        let (simd, line_step, index) = (self.simd, self.line_step, self.group.index(member));
        let triangle = self.draw.triangle(index);
        if self.is_stippled {
            self.stipple.prepare(simd.tile(), self.draw, self.band, triangle);
        }
        let (depths, rows) = (Depths::new(simd, triangle, line_step), rows_in(self.band, triangle));
        let top = rows.start & !3;
        let mut strip = Strip::new(self.band, triangle, index, top, line_step);
        let (mut listed, mut passed) = (self.backlog.len, 0);
        let auxes = &mut self.band.tiles[shape.aux_start..];

        for number in 0..(rows.end - top + 3) as usize / 4 {
            let (tiles, spans) = self.group.strip(member, number);
            let [lefts, rights] = each!(side in 0..2 => U16::repeat(simd, U16::splat_rows(simd.tile(), &spans[side])).signed());
            let tiles = tiles.start & !(S::TILES - 1)..tiles.end;
            let mut at = Cursor::new(simd, strip, &depths, tiles.start);
            let ((mut slot, end), before) = (self.backlog.open_strip(listed, &tiles), passed);
            while at.place < strip.tile.place() + tiles.end {
                let mut covered = rights.gt(at.columns).without(lefts.gt(at.columns)).unsigned();
                if self.is_stippled {
                    let x = 4 * (at.place - strip.tile.place());
                    let kept = U16::mask(simd, self.stipple.bits(x, strip.top));
                    outcome.stippled += covered.without(kept).bits().count_ones();
                    covered = covered & kept;
                }
                let bits =
                    at.test::<DEPTH, TEST>(covered, &self.depth_test, &depths, auxes, shape).bits();
                passed += bits.count_ones();
                self.backlog.put::<S>(slot, at.tile, bits);
                slot += S::TILES;
                at.advance(&depths);
            }
            listed = if passed == before { listed } else { end };
            strip.advance(triangle, line_step, shape);
        }
        (self.backlog.len, outcome.passed) = (listed, outcome.passed + passed);
    }
}

/// How a band's tiles lie. A copy stays in registers while they are written.
#[derive(Clone, Copy)]
struct Shape {
    aux_start: usize,
    tiles_per_row: usize,
}

impl Shape {
    #[inline(always)]
    fn of(band: &Band) -> Self {
        Self { aux_start: band.buffer_start(2), tiles_per_row: band.tiles_per_row }
    }
}

impl<S: Simd> Depths<S> {
    #[inline(always)]
    fn new(simd: S, Triangle { z, w, .. }: &Triangle, line_step: i32) -> Self {
        let per_pixel = (z.0[1], w.0[1]);
        Self {
            z: ZLanes::new(simd, *z, line_step),
            w: WLanes::new(simd, *w, line_step),
            tame_w: TameWLanes::new(simd, *w, line_step),
            tame_step: to_double(I64::splat(simd, w.0[1].wrapping_mul(4 * S::TILES as i64))),
            per_pixel,
        }
    }

    /// What Z and W gain over so many pixels.
    #[inline(always)]
    fn across(&self, pixels: i32) -> (i32, i64) {
        (self.per_pixel.0.wrapping_mul(pixels), self.per_pixel.1.wrapping_mul(pixels.into()))
    }
}

impl Strip {
    /// The one from buffer row `top` on, of the triangle with this index.
    #[inline(always)]
    fn new(band: &Band, triangle: &Triangle, index: u16, top: i32, line_step: i32) -> Self {
        let line = i32::from(triangle.line_of_row_0) + line_step * top;
        let (dx, dy) = (-i32::from(triangle.origin[0]), line - i32::from(triangle.origin[1]));
        Self {
            tile: Tile::new(dx + BIAS, dy + BIAS, band.row_start(top), index),
            z: triangle.z.at(dx, dy),
            w: triangle.w.at(dx, dy),
            top: (top - band.rows.start) as usize,
        }
    }

    #[inline(always)]
    fn advance(&mut self, triangle: &Triangle, line_step: i32, shape: Shape) {
        self.tile = self.tile.plus(Tile::step(0, 4 * line_step, shape.tiles_per_row));
        self.z = self.z.wrapping_add(triangle.z.0[2].wrapping_mul(4 * line_step));
        self.w = self.w.wrapping_add(triangle.w.0[2].wrapping_mul((4 * line_step).into()));
        self.top += 4;
    }
}

impl<S: Simd> Cursor<S> {
    /// At the strip's tile number `first`.
    #[inline(always)]
    fn new(simd: S, strip: Strip, depths: &Depths<S>, first: usize) -> Self {
        let (x, in_tile) = (4 * first as i32, I16::new(simd.tile(), COLUMNS));
        let (z, w) = depths.across(x);
        let w = I64::splat(simd, strip.w.wrapping_add(w));
        Self {
            tile: strip.tile.plus(Tile::step(4, 0, 1).wrapping_mul(first as u64)),
            place: strip.tile.place() + first,
            columns: I16::join(simd, in_tile, in_tile + 4) + x as i16,
            z: I32::splat(simd, strip.z.wrapping_add(z)),
            w,
            tame_w: to_double(w),
        }
    }

    /// Which of the `covered` pixels pass the depth test.
    #[inline(always)]
    fn test<const DEPTH: u8, const TEST: u8>(
        &self,
        covered: U16<S>,
        depth_test: &EarlyDepthTest<S>,
        depths: &Depths<S>,
        auxes: &mut [Lanes],
        shape: Shape,
    ) -> U16<S> {
        if DEPTH == NO_DEPTH {
            return depth_test.admit::<TEST>(covered, covered, &mut [Lanes::default(); 2]);
        }
        let aux = &mut auxes[self.place..self.place + S::TILES];
        prefetch(aux.as_ptr().wrapping_add(shape.tiles_per_row));
        let depth = match DEPTH {
            FROM_Z => depths.z.z16(self.z),
            FROM_W => depth::floating_w(depths.w.at(self.w)),
            _ => depths.tame_w.floating_w(self.tame_w),
        };
        depth_test.admit::<TEST>(covered, depth, aux)
    }

    #[inline(always)]
    fn advance(&mut self, depths: &Depths<S>) {
        let width = 4 * S::TILES as i32;
        let (z, w) = depths.across(width);
        (self.tile, self.place) =
            (self.tile.plus(Tile::step(width, 0, S::TILES)), self.place + S::TILES);
        (self.columns, self.z, self.w) = (self.columns + width as i16, self.z + z, self.w + w);
        self.tame_w = self.tame_w + depths.tame_step;
    }
}
