//! `sst1 export`.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use gltf::material::AlphaMode;
use gltf::{Gltf, Node, Semantic};
use serde_json::Value;
use sst1::driver::{Driver, LOCAL, Vertex, lfb_address};
use sst1::regs::offset::*;
use sst1::regs::*;
use sst1::trace::{Record, Start};

use crate::commands::read_png;
use crate::{Desk, Trace, traces_named};

struct Export {
    file: Gltf,
    report: Value,
}

impl Export {
    fn of(trace: &Trace, arguments: &str) -> Self {
        let desk = Desk::new();
        desk.put("t.bus", trace);
        let report = desk.json(&format!("export t.bus -o t.glb {arguments}"), 0);
        Self { file: Gltf::from_slice(&fs::read(desk.path("t.glb")).unwrap()).unwrap(), report }
    }

    fn group(&self, name: &str) -> Vec<Node<'_>> {
        self.file
            .nodes()
            .filter(|node| node.name() == Some(name))
            .flat_map(|node| node.children())
            .collect()
    }

    fn attribute<const N: usize>(&self, node: &Node, semantic: &Semantic) -> Option<Vec<[f32; N]>> {
        let view = node.mesh()?.primitives().next()?.get(semantic)?.view()?;
        let bytes = &self.file.blob.as_ref()?[view.offset()..][..view.length()];
        let floats: Vec<_> = bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
        Some(floats.as_chunks().0.into())
    }

    fn fog_levels(&self, node: &Node) -> Option<Vec<[f32; 3]>> {
        self.attribute(node, &Semantic::Extras("FOGLEVEL".into()))
    }

    /// Its vertices through the file's camera: x and y in a picture of this size, and the distance.
    fn seen(&self, node: &Node, [width, height]: [f32; 2]) -> Vec<[f32; 3]> {
        let camera = self.file.cameras().next().unwrap();
        let gltf::camera::Projection::Perspective(lens) = camera.projection() else { panic!() };
        assert_eq!(lens.aspect_ratio(), Some(width / height));
        let focus = height / 2.0 / (lens.yfov() / 2.0).tan();
        let project = |[x, y, z]: [f32; 3]| {
            assert!((lens.znear()..lens.zfar().unwrap()).contains(&-z));
            [width / 2.0 - focus * x / z, height / 2.0 + focus * y / z, -z]
        };
        self.attribute(node, &Semantic::Positions).unwrap().into_iter().map(project).collect()
    }

    fn texels(&self, node: &Node) -> Vec<u8> {
        let material = node.mesh().unwrap().primitives().next().unwrap().material();
        let texture = material.pbr_metallic_roughness().base_color_texture().unwrap().texture();
        let gltf::image::Source::View { view, .. } = texture.source().source() else { panic!() };
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, &self.file.blob.as_ref().unwrap()[view.offset()..][..view.length()])
            .unwrap();
        read_png(file.path())
    }

    fn losses(&self) -> Vec<(&str, u64)> {
        let losses = self.report["losses"].as_array().unwrap().iter();
        losses.map(|it| (it["kind"].as_str().unwrap(), it["triangles"].as_u64().unwrap())).collect()
    }
}

const SIZE: [f32; 2] = [640.0, 480.0];
/// A floor: x and y in the picture, and the distance.
const FLOOR: [[f32; 3]; 4] =
    [[250.5, 260.0, 40.0], [400.0, 255.25, 50.0], [620.0, 470.0, 4.0], [10.0, 460.0, 5.0]];
const W_BUFFER: FbzMode =
    FbzMode::DEPTH_TEST.union(FbzMode::DEPTH_FROM_W).union(FbzMode::WRITE_AUX);

fn frame(draw: impl FnOnce(&mut Vec<Record>)) -> Trace {
    let mut records = Vec::new();
    records.start_up(640, 480);
    records.wipe(Buffer::Back, 0x20_4060, 0xFFFF);
    set_mode(&mut records, W_BUFFER);
    draw(&mut records);
    records.set(SWAPBUFFER_CMD, 0);
    Trace { start: Start::power_on(sst1::Board::FourMegabytes), records }
}

fn set_mode(records: &mut Vec<Record>, mode: FbzMode) {
    let mode = (mode | FbzMode::WRITE_COLOR).with_depth_function(Comparison::LessOrEqual);
    records.set(FBZ_MODE, mode.with_target(Buffer::Back).bits());
}

/// Alpha is five times the distance, and Z is that of a perspective from 1 to the horizon.
fn quad(records: &mut Vec<Record>, corners: [[f32; 3]; 4]) {
    let vertex = |i: usize| {
        let ([x, y, w], [s, t]) =
            (corners[i], [[0.0, 0.0], [256.0, 0.0], [256.0, 256.0], [0.0, 256.0]][i]);
        Vertex {
            x,
            y,
            parameters: [
                255.0,
                255.0,
                255.0,
                65535.0 * (1.0 - 1.0 / w),
                5.0 * w,
                s / w,
                t / w,
                1.0 / w,
            ],
        }
    };
    records.triangle([0, 1, 2].map(vertex));
    records.triangle([0, 2, 3].map(vertex));
}

/// 2×2 texels of a palette: red, green, blue and white.
fn use_texture(records: &mut Vec<Record>) {
    let (lod, format) =
        (TextureLod::empty().with_minimum(28).with_maximum(28), TexelFormat::Palette8);
    let mode = (TextureMode::PERSPECTIVE | TextureMode::CLAMP_T | TextureMode::MAGNIFY_BILINEAR)
        .with_format(format);
    records.set(TEXTURE_MODE, mode.with_color_combiner(LOCAL).with_alpha_combiner(LOCAL).bits());
    records.set(T_LOD, lod.bits());
    (0..)
        .zip([0xFF_0000, 0xFF00, 0xFF, 0xFF_FFFF])
        .for_each(|(index, color)| records.set_palette(0, index, color));
    records.download(0, (lod, format), 7, |column, row| 2 * row + column);
    records
        .set(FBZ_COLOR_PATH, FbzColorPath::TEXTURE.with_other_color(OtherSource::Texture).bits());
}

/// For each of the floor's corners, its place among `seen`, which has no others.
#[track_caller]
fn match_floor(seen: &[[f32; 3]]) -> [usize; 4] {
    assert_eq!(seen.len(), 4, "shared vertices are joined");
    FLOOR.map(|[x, y, w]| {
        let is_there =
            |it: &[f32; 3]| (it[0] - x).hypot(it[1] - y) < 0.01 && (it[2] / w - 1.0).abs() < 0.001;
        seen.iter().position(is_there).unwrap_or_else(|| panic!("{x} {y} {w}: {seen:?}"))
    })
}

#[test]
fn vertices_return_to_camera_space_from_w_or_from_z() {
    let flipped = FLOOR.map(|[x, y, w]| [x, 480.0 - y, w]);
    let z_buffer = W_BUFFER - FbzMode::DEPTH_FROM_W;
    for (mode, corners, fov) in [
        (W_BUFFER, FLOOR, 90.0_f32),
        (z_buffer, FLOOR, 50.0),
        (W_BUFFER | FbzMode::FLIP_Y, flipped, 120.0),
    ] {
        let trace = frame(|records| {
            set_mode(records, mode);
            quad(records, corners);
        });
        let export = Export::of(&trace, &format!("--frame 0 --fov {fov}"));
        let [floor] = &export.group("3D")[..] else { panic!() };
        assert_eq!(floor.name(), Some("Draw 0001"));
        let near = match_floor(&export.seen(floor, SIZE))[2];
        let [x, _, z] = export.attribute(floor, &Semantic::Positions).unwrap()[near];
        assert!((x / -z - 300.0 / 320.0 * (fov / 2.0).to_radians().tan()).abs() < 0.001);
        assert_eq!(export.losses(), []);
    }
}

/// Each exported vertex must be one that the trace wrote, and nearly each of those must be there.
fn check_projection(path: &Path, frame: u64) {
    let trace = Trace::read(path);
    let (mut replay, mut records) = trace.open();
    replay.run_to(frame, &mut records).unwrap();
    let (mut draws, mut written) = (sst1::inspect::Draws::default(), HashSet::new());
    let key = |x: f32, y: f32| [x, y].map(|it| (16.0 * it).round() as i32);
    while !matches!(
        draws.next_event(&mut replay, &mut records).unwrap().unwrap(),
        sst1::Event::Frame { .. }
    ) {
        for outline in draws.outlines() {
            if let sst1::inspect::Outline::Triangle(corners) = outline {
                written.extend(corners.map(|[x, y]| key(x, y)));
            }
        }
    }
    let (export, shown) =
        (Export::of(&trace, &format!("--frame {frame} --fov 70")), replay.frame());
    let size = [shown.width, shown.height].map(|side| side as f32);
    let places = |group| -> HashSet<_> {
        export
            .group(group)
            .iter()
            .flat_map(|node| export.seen(node, size))
            .map(|[x, y, _]| key(x, y))
            .collect()
    };
    let (solid, flat) = (places("3D"), places("2D"));
    assert!(!solid.is_empty() && solid.is_subset(&written), "{path:?}");
    let missing = written.iter().filter(|it| !solid.contains(*it) && !flat.contains(*it)).count();
    assert!(missing <= written.len() / 100, "{path:?} lacks {missing} of {}", written.len());
}

#[test]
fn a_samples_vertices_project_onto_the_traces_own() {
    for name in ["desert", "gem"] {
        check_projection(
            &Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("traces/{name}.bus.zst")),
            3,
        );
    }
}

#[test]
#[ignore = "needs ../shared/traces"]
fn shared_games_vertices_project_onto_the_traces_own() {
    for name in ["scene-island.", "glquake-ovl242.", "ovl-splash."] {
        check_projection(&traces_named(name)[0], 20);
    }
}

#[test]
fn fog_is_an_attribute_and_never_in_the_colour() {
    let densities = std::array::from_fn(|entry| 4 * entry as u8);
    for (source, level) in [
        (FogMode::FROM_ALPHA, (|w| 5.0 * w) as fn(f32) -> f32),
        (FogMode::FROM_Z, |w| 256.0 * (1.0 - 1.0 / w)),
        // Four entries for each doubling, even in 1/w.
        (FogMode::empty(), |w| 16.0 * (w.log2().floor() + 2.0 - 2.0 * w.log2().floor().exp2() / w)),
    ] {
        let trace = frame(|records| {
            records.set_fog_table(&densities);
            records.set(FOG_COLOR, 0xFF_0080);
            records.set(FOG_MODE, (FogMode::ENABLE | source).bits());
            quad(records, FLOOR);
        });
        let (export, clear) =
            (Export::of(&trace, "--frame 0"), Export::of(&trace, "--frame 0 --no-fog"));
        let floor = &export.group("3D")[0];
        let levels = export.fog_levels(floor).unwrap();
        for (index, [_, _, w]) in match_floor(&export.seen(floor, SIZE)).into_iter().zip(FLOOR) {
            assert!(
                (256.0 * levels[index][0] - 1.0 - level(w)).abs() <= 1.5,
                "{source:?} at {w}: {levels:?}"
            );
        }
        let [r, g, b] = export.attribute(floor, &Semantic::Extras("FOGCOLOR".into())).unwrap()[0];
        assert_eq!([r, g, (1000.0 * b).round()], [1.0, 0.0, 216.0]);
        for it in [&export, &clear] {
            assert_eq!(
                it.attribute(&it.group("3D")[0], &Semantic::Colors(0)).unwrap(),
                [[1.0; 4]; 4]
            );
        }
        assert_eq!(clear.fog_levels(&clear.group("3D")[0]), None);
    }
}

#[test]
fn a_texture_is_resolved_keyed_and_stored_once() {
    let trace = frame(|records| {
        use_texture(records);
        records.set(CHROMA_KEY, 0xFF);
        set_mode(records, W_BUFFER | FbzMode::CHROMA_KEY);
        quad(records, FLOOR);
        set_mode(records, W_BUFFER | FbzMode::CHROMA_KEY | FbzMode::DITHER);
        quad(records, FLOOR.map(|[x, y, w]| [x, y - 250.0, w]));
    });
    let export = Export::of(&trace, "--frame 0");
    let [floor, _] = &export.group("3D")[..] else { panic!() };
    assert_eq!(export.file.images().len(), 1);
    let texels = export.texels(floor);
    assert_eq!(
        [&texels[..8], &texels[11..]],
        [&[255, 0, 0, 255, 0, 255, 0, 255][..], &[0, 255, 255, 255, 255]]
    );

    let material = floor.mesh().unwrap().primitives().next().unwrap().material();
    assert!(material.unlit() && material.alpha_mode() == AlphaMode::Mask);
    let sampler =
        material.pbr_metallic_roughness().base_color_texture().unwrap().texture().sampler();
    let settings = (sampler.wrap_s(), sampler.wrap_t(), sampler.mag_filter(), sampler.min_filter());
    assert_eq!(format!("{settings:?}"), "(Repeat, ClampToEdge, Some(Linear), Some(Nearest))");
    let uvs = export.attribute::<2>(floor, &Semantic::TexCoords(0)).unwrap();
    let uvs = match_floor(&export.seen(floor, SIZE))
        .map(|index| uvs[index].map(|it| (100.0 * it).round()));
    assert_eq!(uvs, [[0.0, 0.0], [100.0, 0.0], [100.0, 100.0], [0.0, 100.0]]);
}

#[test]
fn a_second_pass_lies_just_before_the_first_and_its_loss_is_named() {
    let trace = frame(|records| {
        quad(records, FLOOR);
        use_texture(records);
        records.set(
            ALPHA_MODE,
            sst1::regs::AlphaMode::BLEND.with_destination_color(BlendFactor::Color).bits(),
        );
        quad(records, FLOOR);
    });
    let export = Export::of(&trace, "--frame 0");
    let [first, second] = &export.group("3D")[..] else { panic!() };
    for (below, above) in export.seen(first, SIZE).into_iter().zip(export.seen(second, SIZE)) {
        assert!((below[0] - above[0]).hypot(below[1] - above[1]) < 0.01);
        assert!((0.99..0.999).contains(&(above[2] / below[2])));
    }
    assert_eq!(export.texels(second)[12..], [0; 4], "white leaves what is behind it");
    assert_eq!(export.losses(), [("Tint", 2)]);
}

#[test]
fn flat_things_stand_apart_behind_or_in_front() {
    let mut trace = frame(|records| {
        quad(records, FLOOR);
        set_mode(records, FbzMode::empty());
        quad(records, [[8.0, 8.0, 1.0], [40.0, 8.0, 1.0], [40.0, 40.0, 1.0], [8.0, 40.0, 1.0]]);
        records.set(LFB_MODE, LfbMode::empty().with_write_target(Buffer::Back).bits());
        records.set(lfb_address(100, 50), 0x001F_F800);
    });
    // The third frame draws only the floor, over the first.
    trace.records.set(SWAPBUFFER_CMD, 0);
    set_mode(&mut trace.records, W_BUFFER);
    quad(&mut trace.records, FLOOR);
    trace.records.set(SWAPBUFFER_CMD, 0);

    let export = Export::of(&trace, "--frame 0");
    let flat = export.group("2D");
    let distances: Vec<_> = flat.iter().map(|node| export.seen(node, SIZE)[0][2]).collect();
    assert!(
        matches!(distances[..], [fill, square, pixels] if fill > 50.0 && square < 4.0 && pixels < square),
        "{distances:?}"
    );
    assert_eq!(export.texels(&flat[2]), [255, 0, 0, 255, 0, 0, 255, 255]);

    let export = Export::of(&trace, "--frame 2");
    let [rest] = &export.group("2D")[..] else { panic!() };
    let texel = |x: usize, y: usize| export.texels(rest)[4 * (640 * y + x)..][..4].to_vec();
    assert_eq!(
        (rest.name(), texel(20, 20), texel(320, 400)[3]),
        (Some("Earlier frames"), vec![255; 4], 0)
    );
}

#[test]
fn bad_arguments_are_refused() {
    let desk = Desk::new();
    desk.refuses("export fog.bus --frame 0 -o t.gltf", "name it .glb");
    desk.refuses("export fog.bus --frame 0 -o t.glb --fov 180", "from 1 to 179");
    desk.refuses("export fog.bus --frame 0 -o fog.bus", "it is an input");
}
