//! What the traces show, and the little 3D library that the scenes share.

mod briefing;
mod cockpit;
mod corridor;
mod desert;
mod gem;
mod inventory;
mod seams;
mod test_card;
mod tunnel;
mod yard;

pub use briefing::briefing;
pub use cockpit::cockpit;
pub use corridor::corridor;
pub use desert::desert;
pub use gem::gem;
pub use inventory::inventory;
pub use seams::seams;
pub use test_card::test_card;
pub use tunnel::tunnel;

use sst1::regs::offset::*;
use sst1::regs::*;
use sst1::trace::{Op, Record};

use sst1::driver::{Driver, LOCAL, TMU, Vertex, level_size};

type Bus = Vec<Record>;

/// The distance of the 640×480 screen from the eye, in pixels.
const FOCUS: f32 = 420.0;
const RETRACE_NS: u32 = 16_671_500;

/// Draws dithered colour into the back buffer.
const PAINT: FbzMode = FbzMode::from_bits_retain(0x4301);
/// The same with a W-buffer.
const PAINT_NEAREST: FbzMode = FbzMode::from_bits_retain(0x4739);
/// The combiner setting for *other* × *local*.
const PRODUCT: Combiner = Combiner::from_bits_retain(0x24);
const GOURAUD: FbzColorPath = FbzColorPath::SUBPIXEL;
/// The texture times the iterated colour, with the texture's alpha.
const LIT_TEXTURE: FbzColorPath = FbzColorPath::from_bits_retain(0x0C00_2405);

fn started() -> Bus {
    let mut bus = Bus::new();
    bus.start_up(640, 480);
    bus
}

/// Shows the back buffer for this many retraces.
fn show(bus: &mut Bus, retraces: u32) {
    bus.set(SWAPBUFFER_CMD, SwapCommand::WAIT.with_interval(retraces - 1).bits());
    bus.wait(retraces * RETRACE_NS);
}

fn state(bus: &mut Bus, mode: FbzMode, path: FbzColorPath, blend: Option<BlendFactor>) {
    let blend = blend.map_or(AlphaMode::empty(), |stored| {
        AlphaMode::BLEND.with_source_color(BlendFactor::SourceAlpha).with_destination_color(stored)
    });
    bus.set(FBZ_MODE, mode.bits());
    bus.set(FBZ_COLOR_PATH, path.bits());
    bus.set(ALPHA_MODE, blend.bits());
}

/// Fog that hides half of what lies `distance` away.
fn load_fog(bus: &mut Bus, color: u32, distance: f32) {
    bus.set(FOG_COLOR, color);
    bus.set_fog_table(&std::array::from_fn(|i| {
        let depth = (8 << (i / 4)) as f32 / (8 - i % 4) as f32;
        (255.9 * (1.0 - (-depth / distance).exp2())) as u8
    }));
}

/// A point of the screen, with its ARGB and its texture coordinates, in which a texture is 1 wide.
fn flat(x: f32, y: f32, color: u32, [u, v]: [f32; 2]) -> Vertex {
    let [a, r, g, b] = color.to_be_bytes().map(f32::from);
    Vertex { x, y, parameters: [r, g, b, 0.0, a, 256.0 * u, 256.0 * v, 1.0] }
}

/// The same for a point in space: x to the right, y up, and z at least 1 ahead.
fn project([x, y, z]: [f32; 3], color: u32, place: [f32; 2]) -> Vertex {
    let mut vertex = flat(320.0 + FOCUS * x / z, 240.0 - FOCUS * y / z, color, place);
    vertex.parameters[5..].iter_mut().for_each(|parameter| *parameter /= z);
    vertex
}

/// Draws the four corners that `corner` gives for the unit square's.
fn quad(bus: &mut Bus, corner: impl Fn(f32, f32) -> Vertex) {
    let [a, b, c, d] = [(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)].map(|(u, v)| corner(u, v));
    bus.triangle([a, b, c]);
    bus.triangle([a, c, d]);
}

/// A rectangle of the screen that fades from its top colour to its bottom one.
fn gradient(bus: &mut Bus, [top, bottom]: [f32; 2], colors: [u32; 2]) {
    quad(bus, |u, v| flat(640.0 * u, top + (bottom - top) * v, colors[v as usize], [0.0; 2]));
}

/// The opaque colour with these channels, from 0 to 1.
fn argb(rgb: [f32; 3]) -> u32 {
    let [r, g, b] = rgb.map(|channel| (255.0 * channel) as u8);
    u32::from_be_bytes([255, r, g, b])
}

/// A number from 0 to 1 that looks random.
fn noise(x: u32, y: u32) -> f32 {
    fastrand::Rng::with_seed(u64::from(x) << 32 | u64::from(y)).f32()
}

/// How bright a wall of `courses` rows of stones is at (`u`, `v`).
fn masonry(u: f32, v: f32, courses: f32) -> f32 {
    let row = v * courses;
    let column = u * courses / 2.0 + 0.5 * (row.floor() % 2.0);
    let stone = noise((column % (courses / 2.0)) as u32, row as u32);
    if row.fract() < 0.13 || column.fract() < 0.06 { 0.42 } else { 0.72 + 0.28 * stone }
}

/// A square texture of 64 texels a side, with every smaller level.
#[derive(Clone, Copy)]
struct Texture {
    tmu: usize,
    /// Where it lies, counted in textures.
    slot: u32,
    format: TexelFormat,
    flags: TextureMode,
    combiner: Combiner,
}

impl Texture {
    const FIRST_LEVEL: u32 = 2;

    /// One for TMU 0, filtered and in perspective.
    fn new(slot: u32, format: TexelFormat) -> Self {
        let flags =
            TextureMode::PERSPECTIVE | TextureMode::MINIFY_BILINEAR | TextureMode::MAGNIFY_BILINEAR;
        Self { tmu: 0, slot, format, flags, combiner: LOCAL }
    }

    fn bind(self, bus: &mut Bus) -> TextureLod {
        let mode = self.flags.with_format(self.format).with_color_combiner(self.combiner);
        let lod = TextureLod::empty().with_minimum(4 * Self::FIRST_LEVEL).with_maximum(32);
        bus.set(TMU[self.tmu] + TEXTURE_MODE, mode.with_alpha_combiner(LOCAL).bits());
        bus.set(TMU[self.tmu] + T_LOD, lod.bits());
        bus.set(TMU[self.tmu] + TEX_BASE_ADDR, 0x8000 * self.slot);
        lod
    }

    /// Downloads it. Each texel is what `encode` makes of the mean of `picture` over its area.
    fn load<const N: usize>(
        self,
        bus: &mut Bus,
        picture: impl Fn(f32, f32) -> [f32; N],
        encode: impl Fn([f32; N]) -> u32,
    ) -> Self {
        let lod = self.bind(bus);
        for level in Self::FIRST_LEVEL..=8 {
            let side = 256 / level_size(lod, level)[0];
            bus.download(self.tmu as u32, (lod, self.format), level, |column, row| {
                let place = |first: u32, i: u32| ((first * side + i) as f32 + 0.5) / 256.0;
                let samples: Vec<_> = (0..side * side)
                    .map(|i| picture(place(column, i % side), place(row, i / side)))
                    .collect();
                encode(std::array::from_fn(|i| {
                    samples.iter().map(|s| s[i]).sum::<f32>() / samples.len() as f32
                }))
            });
        }
        self
    }
}

fn byte([value]: [f32; 1]) -> u32 {
    (255.0 * value.clamp(0.0, 1.0)) as u32
}

fn rgb565([r, g, b]: [f32; 3]) -> u32 {
    byte([r]) >> 3 << 11 | byte([g]) >> 2 << 5 | byte([b]) >> 3
}
