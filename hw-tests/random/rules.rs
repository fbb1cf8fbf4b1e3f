//! The enhanced picture's rules, on random meshes, passes, sprites, lines and spans.

use sst1::driver::{Driver, Vertex, lfb_address};
use sst1::regs::offset::*;
use sst1::regs::*;
use sst1::{Card, Options};

use super::enhanced::hold_enhanced;
use super::guest::Guest;
use super::seeds;
use super::shapes::SHAPES;
use super::suites::SANE;
use crate::probe::enlarged;

type Corners = [[f32; 2]; 3];

/// Draws clipped colour into the back buffer.
const PAINT: FbzMode = FbzMode::from_bits_retain(0x4201);
/// Nothing else has any blue.
const POISON: u32 = 0x00_00FF;

impl Guest {
    fn blend(&mut self, stored: Option<BlendFactor>) {
        let adds = AlphaMode::BLEND.with_source_color(BlendFactor::One);
        self.set(ALPHA_MODE, stored.map_or(0, |it| adds.with_destination_color(it).bits()));
    }

    /// Draws in `color1`, looking plain, like a sprite of some size, or like a floor. Z rises by
    /// `slope` for each pixel and line.
    fn disguised(&mut self, corners: Corners, slope: f32) {
        let textured = if self.one_in(4) { FbzColorPath::empty() } else { FbzColorPath::TEXTURE };
        let path = (FbzColorPath::SUBPIXEL | textured).with_other_color(OtherSource::Color1);
        self.set(FBZ_COLOR_PATH, path.bits());
        let (step, tilt) = (self.pick(&[1.0, 1.0, 0.25, 3.0]), self.pick(&[0.0, 0.0, 0.004]));
        self.triangle(corners.map(|[x, y]| {
            let (z, w) = (30_000.0 + slope * (x + y), 1.0 - tilt * y);
            Vertex { x, y, parameters: [0.0, 0.0, 0.0, z, 0.0, step * x * w, step * y * w, w] }
        }));
    }

    /// A position on a whole pixel, a half one or anywhere.
    fn near(&mut self, at: f32) -> f32 {
        let any = self.below(16) as f32 / 16.0;
        at.floor() + self.pick(&[0.0, 0.5, 0.5, any])
    }

    /// Triangles that tile the picture, clipped as programs clip. Many are halves of rectangles.
    fn mesh(&mut self) -> Vec<Corners> {
        let [xs, ys] = self.size.map(|side| {
            let mut lines = vec![self.pick(&[0.0, 0.25, 0.5])];
            while let last = lines[lines.len() - 1]
                && last + 28.0 < side as f32
            {
                let step = self.between(8.0, 20.0);
                lines.push(self.near(last + step));
            }
            lines.push(side as f32 - self.pick(&[0.0, 0.0625, 0.4375]));
            lines
        });
        let mut grid = Vec::new();
        for (j, &y) in ys.iter().enumerate() {
            for (i, &x) in xs.iter().enumerate() {
                let strays = (1..xs.len() - 1).contains(&i)
                    && (1..ys.len() - 1).contains(&j)
                    && self.one_in(4);
                grid.push([x, y].map(|at| if strays { self.near(at) } else { at }));
            }
        }
        let mut triangles = Vec::new();
        for i in (0..grid.len() - xs.len()).filter(|i| (i + 1) % xs.len() != 0) {
            let mut quad = [i, i + 1, i + 1 + xs.len(), i + xs.len()].map(|i| grid[i]);
            quad.rotate_left(self.below(4) as usize);
            triangles.extend([[quad[0], quad[1], quad[2]], [quad[0], quad[2], quad[3]]]);
        }
        self.rng.shuffle(&mut triangles);
        triangles
    }

    /// A rectangle's left, top, right and bottom.
    fn area(&mut self) -> [u32; 4] {
        let [left, top] = self.size.map(|side| self.below(side - 8));
        let [right, bottom] =
            [(left, 0), (top, 1)].map(|(at, axis)| self.rng.u32(at + 4..=self.size[axis]));
        [left, top, right, bottom]
    }

    /// Rows or columns of one thin triangle each.
    fn spans(&mut self) {
        let ([left, top, right, bottom], turned) =
            (self.area().map(|at| at as f32), self.one_in(2));
        let offset = self.pick(&[0.5, 0.5, 0.4375]);
        for y in (top as u32..bottom as u32).map(|y| y as f32 + offset) {
            let apex = self.pick(&[left, left, right]);
            let corners = [[left, y], [right, y], [apex, y + 1.0]];
            self.disguised(corners.map(|[x, y]| if turned { [y, x] } else { [x, y] }), 0.0);
        }
    }

    /// Neighbouring lines, each two triangles as Glide draws it.
    fn lines(&mut self) {
        let [left, top, right, bottom] = self.area().map(|at| self.near(at as f32));
        let rise = self.pick(&[0.0, 0.3, -0.9]) * (right - left);
        for y in (0..(bottom - top) as u32).map(|i| top + i as f32) {
            let gap = self.pick(&[0.0, 0.0625]);
            let [a, b, c, d] =
                [[left, y + gap], [right, y + rise], [right, y + rise + 1.0], [left, y + 1.0]];
            self.disguised([a, b, c], 0.0);
            self.disguised([a, c, d], 0.0);
        }
    }

    fn cover_somehow(&mut self) {
        let color = self.bits() & 0xFF_FF00;
        self.set(COLOR1, color);
        self.set(FBZ_MODE, PAINT.bits());
        let [left, top, right, bottom] = self.area();
        match self.below(8) {
            0 => self.spans(),
            1 => self.lines(),
            2 => {
                for (x, y) in
                    (top..bottom).flat_map(|y| (left / 2..right / 2).map(move |x| (2 * x, y)))
                {
                    self.set(lfb_address(x, y), 0x0001_0001 * (color & 0xFFE0));
                }
            }
            3 => {
                self.clip(left..right, top..bottom);
                self.set(FASTFILL_CMD, 0);
                self.clip(0..self.size[0], 0..self.size[1]);
            }
            4 => {
                self.set(FBZ_MODE, (PAINT | FbzMode::STIPPLE | FbzMode::STIPPLE_PATTERN).bits());
                let pattern = self.bits();
                for pattern in [pattern, !pattern] {
                    self.set(STIPPLE, pattern);
                    let half = self.mesh().into_iter().filter(|it| it[0][1] > top as f32);
                    half.for_each(|corners| self.disguised(corners, 0.0));
                }
            }
            5 => self.triangles(9, SHAPES, SANE),
            // A mesh with cracks and gaps.
            _ => {
                for corners in self.mesh() {
                    let corners =
                        corners.map(|it| it.map(|at| at + self.pick(&[0.0, 0.0, 0.0, 0.125])));
                    if !self.one_in(6) {
                        self.disguised(corners, 0.0);
                    }
                }
            }
        }
    }
}

/// The samples after the guest's last swap and the card's own pixels, both `scale` times as large.
fn pictures(name: &str, guest: &mut Guest, seed: u64) -> (usize, [Vec<u32>; 2]) {
    guest.set(SWAPBUFFER_CMD, 0);
    hold_enhanced(name, guest, seed, Options::MAX_SCALE);
    let mut options = guest.options.clone();
    (options.scale, options.true_color) = (2 + seed as u32 % 3, seed % 2 == 1);
    options.largest_picture = [4096; 2];
    let mut card = Card::new(&options).unwrap();
    guest.records.iter().for_each(|&record| card.access(record));
    (options.scale as usize, [card.picture().pixels, enlarged(&mut card, options.scale)])
}

#[test]
fn passes_and_neighbours_share_their_samples_and_depths() {
    for seed in seeds(18) {
        let mut guest = Guest::new("passes", seed);
        guest.options.crisp_2d = !guest.one_in(5);
        guest.glide_textures();
        guest.wipe(Buffer::Back, 0, 0xFFFF);
        guest.blend(Some(BlendFactor::One));
        let (mut mesh, slope) = (guest.mesh(), guest.pick(&[0.0, 0.0, 37.3]));
        let flip = guest.pick(&[FbzMode::empty(), FbzMode::FLIP_Y]);
        let depth = PAINT | flip | FbzMode::DEPTH_TEST | FbzMode::WRITE_AUX;
        for (color, test) in [(0x42_0000, Comparison::Always), (0x00_4100, Comparison::Equal)] {
            guest.set(COLOR1, color);
            guest.set(FBZ_MODE, depth.with_depth_function(test).bits());
            mesh.iter().for_each(|&corners| guest.disguised(corners, slope));
            guest.rng.shuffle(&mut mesh);
        }
        let name = format!("passes seed {seed}");
        let (_, [samples, _]) = pictures(&name, &mut guest, seed);
        let wrong = samples.iter().position(|&sample| sample != 0x42_4100);
        assert_eq!(wrong.map(|at| (at, samples[at])), None, "{name}");
    }
}

#[test]
fn no_sample_shows_a_background_that_the_card_hides() {
    let (mut hidden, mut silhouettes) = (0, 0);
    for seed in seeds(36) {
        let mut guest = Guest::new("holes", seed);
        guest.glide_textures();
        guest.set(LFB_MODE, LfbMode::empty().with_write_target(Buffer::Back).bits());
        guest.wipe(Buffer::Back, POISON, 0xFFFF);
        let is_stale = guest.one_in(2);
        if is_stale {
            guest.mesh().into_iter().step_by(2).for_each(|corners| guest.disguised(corners, 0.0));
            (0..2).for_each(|_| guest.set(SWAPBUFFER_CMD, 0));
        }
        guest.set(
            FBZ_COLOR_PATH,
            FbzColorPath::empty().with_other_color(OtherSource::Color1).bits(),
        );
        (0..4).for_each(|_| guest.cover_somehow());
        // Glass over a hole leaves it one.
        guest.set(COLOR1, 0x10_0000);
        guest.blend(Some(BlendFactor::One));
        guest.triangles(3, SHAPES, SANE);

        let name = format!("holes seed {seed}");
        let (scale, [samples, own]) = pictures(&name, &mut guest, seed);
        let (width, reach) = (scale * guest.size[0] as usize, if is_stale { 0 } else { scale });
        for (at, sample) in samples.iter().enumerate() {
            let around =
                |at: usize, end: usize| [at.saturating_sub(reach), at, (at + reach).min(end - 1)];
            let (columns, rows) =
                (around(at % width, width), around(at / width, own.len() / width));
            let is_shown =
                rows.iter().any(|y| columns.iter().any(|x| own[y * width + x] & POISON != 0));
            assert!(is_shown || sample & POISON == 0, "{name}: at {}, {}", at % width, at / width);
            hidden += usize::from(!is_shown);
            silhouettes += usize::from(sample & POISON > own[at] & POISON);
        }
    }
    assert!(hidden > 0 && (silhouettes > 0 || seeds(2).count() == 1), "the edges are still fine");
}
