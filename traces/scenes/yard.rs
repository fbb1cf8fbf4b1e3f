//! A yard and a font, for the scenes that imitate how games draw.

use sst1::driver::lfb_address;
use sst1::{Card, Options};

use super::*;

/// The left, top, right and bottom that a game clips its polygons to.
pub type View = [f32; 4];

pub const WHOLE: View = [0.5, 0.5, 639.9, 479.9];

pub struct Yard {
    pub stone: Texture,
    font: Texture,
}

/// Three columns by five rows each, from the top left: digits, and letters from A to P.
const GLYPHS: [u16; 26] = [
    0o75557, 0o26227, 0o71747, 0o71717, 0o55711, 0o74717, 0o74757, 0o71111, 0o75757, 0o75717,
    0o25755, 0o65656, 0o34443, 0o65556, 0o74647, 0o74644, 0o34553, 0o55755, 0o72227, 0o11152,
    0o55655, 0o44447, 0o57755, 0o65555, 0o25552, 0o65644,
];

/// Whether a character's cell of 8×8 has ink there. It touches the cell's left edge.
pub fn has_ink(character: char, x: u32, y: u32) -> bool {
    let glyph = character.to_digit(26).map_or(0, |index| GLYPHS[index as usize]);
    x < 6 && y < 5 && glyph >> (14 - 3 * y - x / 2) & 1 == 1
}

impl Yard {
    pub fn load(bus: &mut Bus) -> Self {
        let stone =
            Texture::new(0, TexelFormat::Intensity8).load(bus, |u, v| [masonry(u, v, 8.0)], byte);
        let ink = |u: f32, v: f32| {
            let [x, y] = [u, v].map(|at| (64.0 * at) as u32);
            let character = char::from_digit((y / 8 * 8 + x / 8).min(26), 36).unwrap_or(' ');
            [f32::from(has_ink(character, x % 8, y % 8))]
        };
        Self { stone, font: Texture::new(1, TexelFormat::Alpha8).load(bus, ink, byte) }
    }

    /// Fills `view` with sky, paving and pyramids, in depth mode `mode`, as seen after `turn`.
    pub fn draw(&self, bus: &mut Bus, mode: FbzMode, view: View, turn: f32) {
        state(bus, PAINT, GOURAUD, None);
        let sky = |u: f32, v: f32| {
            flat(640.0 * u, 244.3 * v, [0xFF30_58B0, 0xFFC8_D8E8][v as usize], [0.0; 2])
        };
        polygon(bus, view, &[sky(0.0, 0.0), sky(1.0, 0.0), sky(1.0, 1.0), sky(0.0, 1.0)]);
        self.stone.bind(bus);
        state(bus, mode, LIT_TEXTURE, None);
        let (sin, cos) = turn.sin_cos();
        let paving = [(-2.0, 2.0), (2.0, 2.0), (200.0, 200.0), (-200.0, 200.0)].map(|(x, z)| {
            project(
                [x, -2.0, z],
                0xFFB0_A078,
                [x * cos + z * sin, z * cos - x * sin].map(|it| it / 6.0),
            )
        });
        polygon(bus, view, &paving);
        for (x, z) in [(-5.0, 14.0), (4.0, 19.0), (0.5, 31.0)] {
            let x = x - z * sin;
            for (side, light) in [(-3.0, 0xFF90_6850), (3.0, 0xFFFF_D0A0)] {
                let face = [
                    ([x, 2.0, z], [0.5, 0.0]),
                    ([x + 0.5, -2.0, z - 3.0], [0.0, 1.0]),
                    ([x + side, -2.0, z], [1.0, 1.0]),
                ];
                polygon(bus, view, &face.map(|(point, place)| project(point, light, place)));
            }
        }
    }

    /// Writes in cells of `size` pixels, each with a blended shadow.
    pub fn write(&self, bus: &mut Bus, text: &str, [left, top]: [f32; 2], size: f32) {
        self.font.bind(bus);
        let path = GOURAUD | FbzColorPath::TEXTURE;
        let path = path.with_other_alpha(OtherSource::Texture).with_alpha_combiner(PRODUCT);
        state(bus, PAINT, path, Some(BlendFactor::InverseSourceAlpha));
        for (character, i) in text.chars().zip(0u8..) {
            let Some(cell) = character.to_digit(26) else { continue };
            for (color, offset) in [(0xA000_0000, (size / 8.0).ceil()), (0xFFFF_E890, 0.0)] {
                quad(bus, |u, v| {
                    let place = [((cell % 8) as f32 + u) / 8.0, ((cell / 8) as f32 + v) / 8.0];
                    flat(
                        left + size * (f32::from(i) + u) + offset,
                        top + size * v + offset,
                        color,
                        place,
                    )
                });
            }
        }
    }
}

/// Draws the part of a convex polygon that lies in `view`.
pub fn polygon(bus: &mut Bus, view: View, corners: &[Vertex]) {
    let mut corners = corners.to_vec();
    for (side, edge) in view.into_iter().enumerate() {
        let inside =
            |it: &Vertex| ([it.x, it.y][side % 2] - edge) * if side < 2 { 1.0 } else { -1.0 };
        let pairs = corners.iter().zip(corners.iter().cycle().skip(1));
        corners = Vec::from_iter(pairs.flat_map(|(&a, &b)| {
            let (from, to) = (inside(&a), inside(&b));
            let mix = |a: f32, b: f32| a + (b - a) * from / (from - to);
            let parameters = std::array::from_fn(|i| mix(a.parameters[i], b.parameters[i]));
            let crossing = Vertex { x: mix(a.x, b.x), y: mix(a.y, b.y), parameters };
            [(from >= 0.0).then_some(a), ((from < 0.0) != (to < 0.0)).then_some(crossing)]
                .into_iter()
                .flatten()
        }));
    }
    for i in 2..corners.len() {
        bus.triangle([corners[0], corners[i - 1], corners[i]]);
    }
}

/// A line as Glide draws it: two triangles, a pixel thick along the shorter axis.
pub fn line(bus: &mut Bus, ends: [Vertex; 2]) {
    let is_level = (ends[0].x - ends[1].x).abs() >= (ends[0].y - ends[1].y).abs();
    let [across, down] = if is_level { [0.0, 1.0] } else { [1.0, 0.0] };
    quad(bus, |u, v| {
        let end = ends[u as usize];
        Vertex { x: end.x + across * (v - 0.5), y: end.y + down * (v - 0.5), ..end }
    });
}

/// The pairs of pixels of a rectangle, by their first one.
pub fn pairs([left, top, right, bottom]: [u32; 4]) -> impl Iterator<Item = (u32, u32)> {
    (top..bottom).flat_map(move |y| (left..right).step_by(2).map(move |x| (x, y)))
}

/// Writes a rectangle through the LFB, but for the pairs whose first pixel has no word.
pub fn blit(bus: &mut Bus, mode: LfbMode, area: [u32; 4], word: impl Fn(u32, u32) -> Option<u32>) {
    bus.set(LFB_MODE, mode.bits());
    for (x, y) in pairs(area) {
        if let Some(first) = word(x, y) {
            bus.set(lfb_address(x, y), word(x + 1, y).unwrap_or(first) << 16 | first);
        }
    }
}

/// Reads a rectangle through the LFB, and gives its words by their place.
pub fn grab(
    bus: &mut Bus,
    source: Buffer,
    area: [u32; 4],
) -> impl Fn(u32, u32) -> Option<u32> + use<> {
    bus.set(LFB_MODE, LfbMode::empty().with_read_source(source).bits());
    let mut options = Options::default();
    options.vsync = false;
    let mut card = Card::new(&options).expect("the default options are valid");
    bus.iter().for_each(|&record| card.access(record));
    let values = Vec::from_iter(pairs(area).map(|(x, y)| {
        let read = Record::new(Op::Read(Width::Word), lfb_address(x, y), 0);
        bus.access(read);
        card.perform(read).unwrap_or_default()
    }));
    let [left, top, right, _] = area;
    move |x, y| {
        Some(values[((y - top) * (right - left) + x - left) as usize / 2] >> (x % 2 * 16) & 0xFFFF)
    }
}
