//! Pixel histories.

use serde_json::json;
use sst1::inspect::{self, History, Source};
use sst1::{Options, Replay};

use crate::{Desk, FOG, PALETTE, Trace, queued_frames, traces_named};

/// The history, which must end in the frame's value.
fn history(trace: &Trace, frame: u64, [x, y]: [usize; 2]) -> History {
    let history = inspect::history(|| Ok(trace.open()), frame, [x as i64, y as i64]).unwrap();
    let frame = &trace.frames()[frame as usize];
    assert_eq!(
        [last_value(&history), history.after],
        [frame.pixels[y * frame.width as usize + x]; 2]
    );
    history
}

fn last_value(history: &History) -> u16 {
    history.touches.iter().rev().find_map(|touch| touch.stored).unwrap_or(history.before)
}

fn outcomes(history: &History) -> Vec<(Option<&'static str>, Option<u16>)> {
    history.touches.iter().map(|touch| (touch.rejected_by(), touch.stored)).collect()
}

/// One frame of 8x4 pixels, with a white triangle's registers ready.
fn scene(lines: &str) -> Trace {
    let setup = &FOG[..FOG.find("# Clear").unwrap()];
    let triangle = "vertexBx 8,vertexCy 4,startR 255,startG 255,startB 255";
    let writes = format!("{triangle},{lines},swapbufferCMD");
    let writes: String =
        writes.split(',').map(|line| format!("write {}\n", line.replace(';', ","))).collect();
    Trace::parse(&format!("{setup}{writes}"))
}

#[test]
fn stages_show_their_values() {
    let desk = Desk::new();
    let report = desk.json("pixel fog.bus --frame 0 1 1", 0);
    assert_eq!(report["touches"][0]["kind"], "fill");
    let triangle = &report["touches"][1];
    let record = Trace::parse(FOG).records[triangle["record"].as_u64().unwrap() as usize];
    assert_eq!(record.address(), sst1::regs::offset::TRIANGLE_CMD);
    assert_eq!(triangle["state"]["fogMode"], json!({ "value": 1, "decoded": "ENABLE" }));
    assert_eq!(
        triangle["stages"],
        json!([
            { "stage": "inputs", "iterated": [255, 0, 0, 127], "z": 0, "w": 0x1200 },
            { "stage": "depth test", "depth": 0x1200, "function": "Less", "stored": 0xFFFF, "passed": true },
            { "stage": "combiner", "other": [255, 0, 0, 127], "local": [255, 0, 0, 127], "result": [255, 0, 0, 127] },
            { "stage": "fog table", "index": 4, "fraction": 128, "density": 64, "step": 128 },
            { "stage": "fog", "density": 80, "fog_color": [255, 255, 255, 0], "result": [255, 80, 80, 127] },
            { "stage": "store color", "color": [255, 80, 80, 127], "word": 0xFA8A },
            { "stage": "store aux", "word": 0x1200 },
        ])
    );
    let [text, _] = desk.run("pixel palette.bus --frame 0 1 0", 0);
    assert!(text.contains("column 1, row 0, bits 0x0002, color (0 255 0 255)"), "{text}");
}

#[test]
fn a_rejection_names_its_test() {
    let blended = history(&Trace::parse(FOG), 1, [1, 1]);
    assert_eq!(
        outcomes(&blended),
        [(None, Some(0xFFFF)), (Some("depth test"), None), (None, Some(0xFC10))]
    );
    assert_eq!(outcomes(&history(&Trace::parse(PALETTE), 0, [3, 0])), [(Some("chroma key"), None)]);
    for (lines, test) in [
        ("clipLeftRight end=1,fbzMode CLIP", "clip"),
        ("fbzMode STIPPLE", "stipple"),
        ("fbzMode ALPHA_MASK", "alpha mask"),
        ("alphaMode TEST,fbzMode", "alpha test"),
    ] {
        let trace = scene(&format!("{lines} WRITE_COLOR target=Back,triangleCMD"));
        assert_eq!(outcomes(&history(&trace, 0, [1, 1])), [(Some(test), None)]);
    }
}

#[test]
fn clipping_goes_by_the_unflipped_y() {
    let flipped =
        "fbiInit3 flip_row=3,clipLowYHighY end=1,fbzMode CLIP FLIP_Y WRITE_COLOR target=Back";
    let trace = scene(&format!("{flipped},triangleCMD"));
    assert_eq!(outcomes(&history(&trace, 0, [0, 3])), [(None, Some(0xFFFF))]);
    assert_eq!(outcomes(&history(&trace, 0, [0, 2])), [(Some("clip"), None)]);

    let desk = Desk::new();
    desk.put("flipped.bus", &trace);
    assert_eq!(desk.json("info flipped.bus", 0)["per_frame"]["triangle_pixels"]["total"], 7);
}

#[test]
fn a_byte_write_is_a_touch() {
    let mut trace = scene("lfbMode write_target=Back,lfb[0;0] 0x44332211");
    let byte = Trace::parse("write8 lfb[1,0]+1 0x77").records[0];
    trace.records.insert(trace.records.len() - 1, byte);
    assert_eq!(outcomes(&history(&trace, 0, [1, 0])), [(None, Some(0x4433)), (None, Some(0x7733))]);
    assert_eq!(outcomes(&history(&trace, 0, [0, 0])), [(None, Some(0x2211))]);

    let desk = Desk::new();
    desk.put("byte.bus", &trace);
    assert_eq!(desk.json("info byte.bus", 0)["per_frame"]["lfb_pixels"]["total"], 3);
}

#[test]
fn the_stipple_rotates_through_the_pixels_before() {
    // Pixel 1 1 is the triangle's ninth.
    let trace = scene("stipple 0x00800000,fbzMode STIPPLE WRITE_COLOR target=Back,triangleCMD");
    assert_eq!(outcomes(&history(&trace, 0, [1, 1])), [(None, Some(0xFFFF))]);
    assert_eq!(outcomes(&history(&trace, 0, [2, 1])), [(Some("stipple"), None)]);
}

#[test]
fn the_word_of_memory_is_followed() {
    let beyond_the_row = scene("lfbMode write_target=Back,lfb[66;0] 0x12345678");
    let lfb = history(&beyond_the_row, 0, [3, 1]);
    assert_eq!((lfb.touches[0].source, lfb.after), (Source::Lfb, 0x1234));

    // With no pitch, three rows add their light to one word.
    let one_row = scene(
        "fbiInit1 0,startG 0,startB 0,startR 8,alphaMode BLEND source_color=One destination_color=One,\
         fbzMode WRITE_COLOR target=Back,triangleCMD",
    );
    assert_eq!(
        outcomes(&history(&one_row, 0, [1, 0])),
        [1, 2, 3].map(|red| (None, Some(red << 11)))
    );

    let one_buffer = scene("fbiInit2 0,zaColor depth=77,fbzMode WRITE_AUX,fastfillCMD");
    assert_eq!(outcomes(&history(&one_buffer, 0, [0, 0])), [(None, Some(77))]);
}

#[test]
fn a_history_starts_where_the_buffer_was_last_shown() {
    let idle =
        history(&Trace::parse(&format!("{FOG}{}", "write swapbufferCMD\n".repeat(5))), 6, [1, 1]);
    assert_eq!((idle.shown_in, idle.touches.len()), (Some(0..=4), 0));

    let queued = queued_frames();
    for (frame, position) in [(1, None), (2, None), (3, Some(1)), (4, Some(4))] {
        let touches = history(&queued, frame, [7, 3]).touches;
        let places: Vec<_> = touches.iter().map(|touch| (touch.frame, touch.position)).collect();
        assert_eq!(places, [(frame, position)]);
    }
}

#[test]
fn only_the_last_touches_are_kept() {
    let writes = "lfb[0;0] 1,".repeat(History::MAX_TOUCHES + 2);
    let history =
        history(&scene(&format!("lfbMode write_target=Back,{writes}lfb[0;0] 2")), 0, [0, 0]);
    assert_eq!((history.dropped, history.touches.len()), (3, History::MAX_TOUCHES));
}

#[test]
#[ignore = "needs ../shared"]
fn shared_histories_end_in_the_frames_values() {
    let mut random = fastrand::Rng::with_seed(5);
    for path in [traces_named("random-"), traces_named("scene-island")].concat() {
        let trace = Trace::read(&path);
        let (frames, (mut replay, mut records)) = (trace.frames(), trace.open());
        let mut drawn = 0;
        for number in (0..frames.len() as u64).step_by(5) {
            replay.run_to(number.saturating_sub(3), &mut records).unwrap();
            let (checkpoint, position) = (replay.checkpoint(), replay.position() as usize);
            let open = || {
                let records = trace.records[position..].iter().copied().map(anyhow::Ok);
                Ok((Replay::resume(&checkpoint, &Options::default())?, records))
            };
            let frame = &frames[number as usize];
            for at in [(); 6].map(|()| random.u32(..frame.width * frame.height)) {
                let pixel = [at % frame.width, at / frame.width].map(i64::from);
                let history = inspect::history(open, number, pixel).unwrap();
                let place = format!("{}, frame {number}, {pixel:?}", path.display());
                assert_eq!(last_value(&history), frame.pixels[at as usize], "{place}");
                drawn += usize::from(history.touches.iter().any(|touch| touch.mode.is_some()));
            }
        }
        assert!(drawn > 20, "{}: only {drawn} samples ran the pipeline", path.display());
    }
}

#[test]
fn many_pixels_in_one_run_have_their_own_histories() {
    let desk = crate::Desk::new();
    let pixels = ["0 0", "7,3", "1 0", "0,0"];
    let alone = pixels.map(|pixel| desk.json(&format!("pixel fog.bus --frame 1 {pixel}"), 0));
    assert_eq!(desk.json_lines(&format!("pixel fog.bus --frame 1 {}", pixels.join(" "))), alone);
    desk.refuses(&format!("pixel fog.bus --frame 1{}", " 0,0".repeat(4097)), "the limit is 4096");
}

#[test]
fn a_touch_has_its_draw_and_its_vertices_where_the_picture_has_them() {
    let desk = Desk::new();
    let touches = &desk.json("pixel fog.bus --frame 1 1 1", 0)["touches"];
    let draws: Vec<_> = touches.as_array().unwrap().iter().map(|it| it["draw"].clone()).collect();
    assert_eq!(draws, [0, 1, 1]);

    desk.put(
        "flipped.bus",
        &scene("fbiInit3 flip_row=3,fbzMode WRITE_COLOR FLIP_Y target=Back,triangleCMD"),
    );
    let touch = &desk.json("pixel flipped.bus --frame 0 6 3", 0)["touches"][0];
    assert_eq!(touch["vertices"], json!([[0.0, 4.0], [8.0, 4.0], [0.0, 0.0]]));
    assert_eq!(touch["written_vertices"], json!([[0.0, 0.0], [8.0, 0.0], [0.0, 4.0]]));
}

#[test]
fn a_samples_history_ends_in_the_enhanced_picture() {
    let trace = Trace::read(
        &std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("traces/desert.bus.zst"),
    );
    for options in ["scale=2", "scale=3 color=24"] {
        let mut options: Options = options.parse().unwrap();
        options.largest_picture = [u32::MAX; 2];
        let open = || {
            anyhow::Ok((
                Replay::new(&trace.start, &options)?,
                trace.records.iter().copied().map(Ok),
            ))
        };
        let (mut replay, mut records) = open().unwrap();
        replay.run_to(2, &mut records).unwrap();
        let (picture, mut random) = (replay.card().picture(), fastrand::Rng::with_seed(23));
        let samples = [(); 60]
            .map(|()| [picture.width, picture.height].map(|side| random.i64(0..side.into())));
        let histories = inspect::sample_histories(open, 1, &samples).unwrap();
        for ([x, y], history) in samples.into_iter().zip(histories) {
            let [_, rgb @ ..] =
                picture.pixels[(y * i64::from(picture.width) + x) as usize].to_be_bytes();
            assert_eq!(history.rgb(), rgb, "{x} {y}");
            assert!(history.is_explained() && history.touches.len() > 1, "{x} {y}");
        }
    }
    Desk::new().refuses("pixel fog.bus --frame 0 --samples 1 1", "needs an enhanced picture");
}
