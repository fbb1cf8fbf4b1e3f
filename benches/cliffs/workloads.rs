//! The accesses of each benchmark. All start from one ordinary state: a mipmapped, bilinear 256×256
//! texture in perspective, lit, W-buffered, fogged by the table and dithered.

use sst1::regs::offset::*;
use sst1::regs::*;
use sst1::trace::{Op, Record};
use sst1::{Board, Width};

use sst1::driver::{Driver, LOCAL, TMU, Vertex, lfb_address, texture_address};

pub struct Workload {
    pub board: Board,
    pub set_up: Vec<Record>,
    pub records: Vec<Record>,
    pub elements: u64,
}

pub type Make = fn() -> Workload;

pub const ALL: &[(&str, Make)] = &[
    ("pixels, 640x480", || screens(Scene::new(), 1.0)),
    ("pixels, 800x600", || screens(Scene::on(Board::TwelveMegabytes, [800, 600]), 1.0)),
    ("pixels, two TMUs", || {
        screens(Scene::on(Board::TwelveMegabytes, [640, 480]).with_both_tmus(), 1.0)
    }),
    ("pixels, palette", || screens(Scene::new().with_format(TexelFormat::Palette8), 1.0)),
    ("pixels, W above 1", || screens(Scene::new(), 300.0)),
    ("pixels, W tiny", || screens(Scene::new(), 1e-5)),
    ("pixels, W negative", || screens(Scene::new(), -1.0)),
    ("quad, inside", || quads(Scene::new(), 0.0, FbzMode::empty())),
    ("quad, overhanging", || quads(Scene::new(), 2.0, FbzMode::empty())),
    ("quad, rotating stipple", || quads(Scene::new(), 0.0, FbzMode::STIPPLE)),
    ("plain quad, inside", || quads(Scene::new().untextured(), 0.0, FbzMode::empty())),
    ("plain quad, overhanging", || quads(Scene::new().untextured(), 2.0, FbzMode::empty())),
    ("plain quad, rotating stipple", || quads(Scene::new().untextured(), 0.0, FbzMode::STIPPLE)),
    ("quad, overhanging clip rectangle", || {
        let mut scene = Scene::new();
        scene.bus.clip(0..642, 0..482);
        quads(scene, 2.0, FbzMode::CLIP)
    }),
    ("largest triangle", || largest_triangle(Scene::new(), FbzMode::empty())),
    ("largest plain triangle", || largest_triangle(Scene::new().untextured(), FbzMode::empty())),
    ("triangles, empty", || triangles(Scene::new(), 0.0, |_, _| {})),
    ("triangles, tiny", || triangles(Scene::new(), 4.0, |_, _| {})),
    ("triangles, small", || triangles(Scene::new(), SMALL, |_, _| {})),
    ("small, state change", || {
        triangles(Scene::new(), SMALL, |bus, i| {
            let blend = AlphaMode::BLEND.with_source_color(BlendFactor::SourceAlpha);
            bus.set(ALPHA_MODE, if i % 2 == 0 { blend.bits() } else { 0 });
            bus.set(COLOR0, i);
        })
    }),
    ("small, palette entry", || {
        triangles(Scene::new().with_format(TexelFormat::Palette8), SMALL, |bus, i| {
            bus.set_palette(0, i % 256, i)
        })
    }),
    ("small, whole palette", || {
        triangles(Scene::new().with_format(TexelFormat::Palette8), SMALL, |bus, i| {
            (0..256).for_each(|index| bus.set_palette(0, index, i * index));
        })
    }),
    ("small, NCC table", || {
        triangles(Scene::new().with_format(TexelFormat::Yiq422), SMALL, |bus, i| {
            (0..12).for_each(|word| bus.set(NCC_TABLE0 + 4 * word, (i + word) * 0x1235));
        })
    }),
    ("small, fog table", || {
        triangles(Scene::new(), SMALL, |bus, i| bus.set_fog_table(&[i as u8; 64]))
    }),
    ("small, download a word", || {
        triangles(Scene::new(), SMALL, |bus, i| bus.set(texture_address(0, 0, i % 256, i % 128), i))
    }),
    ("small, download a row", || {
        triangles(Scene::new(), SMALL, |bus, i| {
            (0..128).for_each(|word| bus.set(texture_address(0, 0, i % 256, word), i))
        })
    }),
    ("small, new base address", || {
        triangles(Scene::new(), SMALL, |bus, i| bus.set(TEX_BASE_ADDR, 61 * i))
    }),
    ("lfb, write", || lfb(LfbMode::empty(), &[Op::Write(Width::Word)], 2)),
    ("lfb, write 16 bits", || lfb(LfbMode::empty(), &[Op::Write(Width::Half)], 1)),
    ("lfb, write through the pipeline", || lfb(LfbMode::PIPELINE, &[Op::Write(Width::Word)], 2)),
    ("lfb, read", || lfb(LfbMode::empty(), &[Op::Read(Width::Word)], 2)),
    ("lfb, read-modify-write", || {
        lfb(LfbMode::empty(), &[Op::Read(Width::Half), Op::Write(Width::Half)], 1)
    }),
    ("fills, full screen", || fills(640, 480)),
    ("fills, overhanging", || fills(642, 482)),
    ("fills, 8x8", || fills(8, 8)),
];

/// The legs of a triangle of 128 pixels.
pub const SMALL: f32 = 16.0;

pub struct Scene {
    board: Board,
    size: [u32; 2],
    bus: Vec<Record>,
}

impl Scene {
    pub fn new() -> Self {
        Self::on(Board::FourMegabytes, [640, 480])
    }

    pub fn on(board: Board, size: [u32; 2]) -> Self {
        let mut bus = Vec::new();
        bus.start_up(size[0], size[1]);
        bus.set(FBZ_MODE, (unclipped() | FbzMode::CLIP).bits());
        let path =
            (FbzColorPath::TEXTURE | FbzColorPath::SUBPIXEL).with_other_color(OtherSource::Texture);
        bus.set(
            FBZ_COLOR_PATH,
            path.with_color_combiner(modulate()).with_alpha_combiner(LOCAL).bits(),
        );
        bus.set(FOG_MODE, FogMode::ENABLE.bits());
        bus.set_fog_table(&std::array::from_fn(|i| 3 * i as u8));
        (0..256).for_each(|index| bus.set_palette(0, index, index * 0x01_0305));
        Self { board, size, bus }.with_format(TexelFormat::Rgb565)
    }

    fn with_format(mut self, format: TexelFormat) -> Self {
        let lod = TextureLod::empty().with_maximum(32);
        self.bus.set(TEXTURE_MODE, filtered(format).with_color_combiner(LOCAL).bits());
        self.bus.set(T_LOD, lod.bits());
        for (tmu, level) in (0..2).flat_map(|tmu| (0..9).map(move |level| (tmu, level))) {
            self.bus.download(tmu, (lod, format), level, |x, y| (x * 73) ^ (y * 151));
        }
        self
    }

    fn untextured(mut self) -> Self {
        self.bus.set(FBZ_COLOR_PATH, FbzColorPath::SUBPIXEL.bits());
        self.bus.set(FOG_MODE, 0);
        self
    }

    fn with_both_tmus(mut self) -> Self {
        self.bus.set(
            TMU[0] + TEXTURE_MODE,
            filtered(TexelFormat::Rgb565).with_color_combiner(modulate()).bits(),
        );
        self
    }

    pub fn workload(self, records: Vec<Record>, elements: u32) -> Workload {
        Workload { board: self.board, set_up: self.bus, records, elements: elements.into() }
    }
}

pub fn unclipped() -> FbzMode {
    let depth = FbzMode::DEPTH_TEST | FbzMode::DEPTH_FROM_W | FbzMode::WRITE_AUX;
    (FbzMode::DITHER | FbzMode::WRITE_COLOR | depth).with_depth_function(Comparison::Always)
}

fn modulate() -> Combiner {
    Combiner::KEEP_FACTOR.with_factor(Factor::Local)
}

fn filtered(format: TexelFormat) -> TextureMode {
    (TextureMode::PERSPECTIVE | TextureMode::MINIFY_BILINEAR | TextureMode::MAGNIFY_BILINEAR)
        .with_format(format)
}

/// A point on a floor that recedes upwards, with all of its W scaled by `scale`.
pub fn vertex(x: f32, y: f32, scale: f32) -> Vertex {
    let w = 0.1 + y / 1000.0;
    Vertex {
        x,
        y,
        parameters: [
            x / 4.0,
            y / 3.0,
            200.0,
            0.0,
            128.0,
            0.3 * x * scale,
            0.3 * y * scale,
            w * scale,
        ],
    }
}

/// Triangles with legs of 80 pixels.
pub fn screen(bus: &mut Vec<Record>, [width, height]: [u32; 2], scale: f32) {
    for (x, y) in (0..height).step_by(80).flat_map(|y| (0..width).step_by(80).map(move |x| (x, y)))
    {
        let corner =
            |right: u32, down: u32| vertex((x + 80 * right) as f32, (y + 80 * down) as f32, scale);
        bus.triangle([corner(0, 0), corner(1, 0), corner(0, 1)]);
        bus.triangle([corner(1, 0), corner(0, 1), corner(1, 1)]);
    }
}

/// Four frames of those.
fn screens(scene: Scene, scale: f32) -> Workload {
    let ([width, height], mut bus) = (scene.size, Vec::new());
    for _ in 0..4 {
        screen(&mut bus, scene.size, scale);
        // Or each screen would hide the one before.
        bus.set(SWAPBUFFER_CMD, 0);
    }
    scene.workload(bus, 4 * width * height)
}

/// Four frames of one quad, which reaches `beyond` the screen on every side.
fn quads(scene: Scene, beyond: f32, flags: FbzMode) -> Workload {
    let ([left, right], [top, bottom]) = ([-beyond, 640.0 + beyond], [-beyond, 480.0 + beyond]);
    let mut bus = Vec::new();
    bus.set(FBZ_MODE, (unclipped() | flags).bits());
    bus.set(STIPPLE, 0xF0F3_5A71);
    for _ in 0..4 {
        for (x, y) in [(right, top), (left, bottom)] {
            bus.triangle([vertex(left, top, 1.0), vertex(x, y, 1.0), vertex(right, bottom, 1.0)]);
        }
        bus.set(SWAPBUFFER_CMD, 0);
    }
    scene.workload(bus, 4 * 640 * 480)
}

/// An unclipped one that reaches as far as vertices do.
pub fn largest_triangle(scene: Scene, flags: FbzMode) -> Workload {
    let far = |x: f32, y: f32| Vertex {
        x: 2047.0 * x,
        y: 2047.0 * y,
        ..vertex(320.0 * (x + 1.0), 240.0 * (y + 1.0), 1.0)
    };
    let mut bus = Vec::new();
    bus.set(FBZ_MODE, (unclipped() | flags).with_depth_function(Comparison::LessOrEqual).bits());
    bus.set(ZA_COLOR, 0xFFFF);
    bus.set(FASTFILL_CMD, 0);
    bus.triangle([far(-1.0, -1.0), far(1.0, 1.0), far(-1.0, 1.0)]);
    scene.workload(bus, 4094 * 4094 / 2)
}

/// Triangles all over the screen, with `between` before each.
pub fn triangles(scene: Scene, legs: f32, between: impl Fn(&mut Vec<Record>, u32)) -> Workload {
    const COUNT: u32 = 4000;
    let mut bus = Vec::new();
    for i in 0..COUNT {
        between(&mut bus, i);
        let (x, y) = ((i * 37 % 620) as f32, (i * 101 % 460) as f32);
        bus.triangle([vertex(x, y, 1.0), vertex(x + legs, y, 1.0), vertex(x, y + legs, 1.0)]);
    }
    scene.workload(bus, COUNT)
}

/// A triangle, so that something is queued, then `ops` at every `step`th pixel of the screen.
pub fn lfb(mode: LfbMode, ops: &[Op], step: usize) -> Workload {
    let mut bus = Vec::new();
    bus.triangle([vertex(0.0, 0.0, 1.0), vertex(200.0, 0.0, 1.0), vertex(0.0, 200.0, 1.0)]);
    bus.set(LFB_MODE, mode.bits());
    for (x, y) in (0..480).flat_map(|y| (0..640).step_by(step).map(move |x| (x, y))) {
        bus.extend(ops.iter().map(|&op| Record::new(op, lfb_address(x, y), x * 0x1_0021 + y)));
    }
    Scene::new().workload(bus, 640 * 480)
}

/// Fills of colour and depth.
fn fills(width: u32, height: u32) -> Workload {
    const COUNT: u32 = 200;
    let mut bus = Vec::new();
    for i in 0..COUNT {
        let (x, y) = (i * 37 % (641 - width.min(640)), i * 101 % (481 - height.min(480)));
        bus.clip(x..x + width, y..y + height);
        bus.set(COLOR1, i);
        bus.set(FASTFILL_CMD, 0);
    }
    Scene::new().workload(bus, COUNT)
}
