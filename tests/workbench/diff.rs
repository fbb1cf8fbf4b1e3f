//! `sst1 diff`.

use std::fs::{self, File};

use serde_json::json;

use crate::commands::read_png;
use crate::{Desk, FOG, Trace};

#[test]
fn the_first_difference_is_measured_and_drawn() {
    let desk = Desk::new();
    assert_eq!(desk.run("diff fog.bus fog.bus", 0)[0], "No difference in 2 frames.\n");

    let marks =
        "write lfbMode write_target=Back\nwrite16 lfb[7,1] 0xFFFE\nwrite16 lfb[4,3] 0x001F\n";
    let (frames, last_swap) = FOG.split_at(FOG.rfind("write swap").unwrap());
    desk.put("marked.bus", &Trace::parse(&format!("{frames}{marks}{last_swap}")));
    let report = desk.json("diff fog.bus marked.bus -o diff.png", 1);
    assert_eq!(report["equal_frames"], 1);
    assert_eq!(
        report["difference"],
        json!({
            "frame": 1, "pixels": 2, "bounds": [4, 1, 7, 3],
            "largest": [31, 63, 1], "mean": [15.5, 31.5, 0.5],
            "first": { "x": 7, "y": 1, "a": 0xFFFF, "b": 0xFFFE },
            "worst": { "x": 4, "y": 3, "a": 0xFFFF, "b": 0x001F },
        })
    );
    let picture = read_png(&desk.path("diff.png"));
    let marked: Vec<_> = (0..).zip(picture.chunks(3)).filter(|(_, rgb)| rgb[0] != rgb[2]).collect();
    assert_eq!(marked, [(15, &[255, 223, 0][..]), (28, &[255, 0, 0])]);
}

#[test]
fn sizes_and_lengths_differ_too() {
    let desk = Desk::new();
    let sizes = desk.json("diff fog.bus palette.bus", 1);
    assert_eq!(sizes["difference"], json!({ "frame": 0, "sizes": [[8, 4], [4, 4]] }));
    desk.run("cut fog.bus --frames 0 -o short.bus", 0);
    let lengths = desk.json("diff fog.bus short.bus", 1);
    assert_eq!(lengths["difference"], json!({ "frame": 1, "missing_in": "b" }));
    desk.refuses("diff fog.bus short.bus --from 2", "fog.bus has frames 0 to 1");
}

#[test]
fn a_folder_may_hold_some_frames_in_any_form() {
    let desk = Desk::new();
    desk.run("replay fog.bus --png ours", 0);
    assert_eq!(desk.json("diff ours fog.bus", 0)["equal_frames"], 2);
    desk.refuses("diff fog.bus palette.bus --from 9", "no frames to compare");

    // Sixteen bits a channel, with alpha, and widened with zeros.
    fs::create_dir(desk.path("theirs")).unwrap();
    desk.refuses("diff fog.bus theirs", "the folder has no frames");
    let words = &Trace::parse(FOG).frames()[1].pixels;
    let channels =
        words.iter().flat_map(|word| [word & 0xF800, word << 5 & 0xFC00, word << 11, !0]);
    let mut encoder =
        png::Encoder::new(File::create(desk.path("theirs/run 7 frame-1.PNG")).unwrap(), 8, 4);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_depth(png::BitDepth::Sixteen);
    let bytes: Vec<_> = channels.flat_map(u16::to_be_bytes).collect();
    encoder.write_header().unwrap().write_image_data(&bytes).unwrap();
    fs::write(desk.path("theirs/._frame-1.png"), "").unwrap();
    assert_eq!(desk.json("diff fog.bus theirs", 0)["equal_frames"], 1);

    fs::copy(desk.path("ours/0001.png"), desk.path("theirs/0.png")).unwrap();
    desk.refuses("diff fog.bus theirs -o theirs/0.png", "it is an input");
    fs::write(desk.path("theirs/0.png"), "not a picture").unwrap();
    desk.refuses("diff fog.bus theirs", "0.png: ");
    fs::write(desk.path("theirs/00.png"), "").unwrap();
    desk.refuses("diff fog.bus theirs", "are frame 0");
}

#[test]
fn raw_buffers_are_compared_with_their_depth() {
    let desk = Desk::new();
    desk.run("replay fog.bus --raw ours", 0);
    desk.run("replay fog.bus --raw theirs --png theirs --scale 2", 0);
    assert_eq!(desk.json("diff fog.bus theirs", 0)["equal_frames"], 2);

    let mut aux = fs::read(desk.path("theirs/0001.aux")).unwrap();
    aux[2 * 10] = 3;
    fs::write(desk.path("theirs/0001.aux"), &aux).unwrap();
    let pixel = json!({ "x": 2, "y": 1, "a": 0x1200, "b": 0x1203 });
    let aux_only = json!({
        "frame": 1,
        "aux": { "pixels": 1, "bounds": [2, 1, 2, 1], "largest": [3], "mean": [3.0], "first": pixel, "worst": pixel },
    });
    for line in ["diff fog.bus theirs -o diff.png", "diff ours theirs --size 8x4"] {
        assert_eq!(desk.json(line, 1)["difference"], aux_only, "{line}");
    }
    assert_eq!(read_png(&desk.path("diff.png"))[3 * 10..][..3], [255, 255, 0]);
    assert_eq!(desk.json("diff ours theirs", 1)["difference"]["aux"]["first"]["x"], 10);

    fs::write(desk.path("theirs/0001.aux"), &aux[2..]).unwrap();
    assert_eq!(
        desk.json("diff fog.bus theirs", 1)["difference"]["sizes"],
        json!([[8, 4], [31, 1]])
    );
    fs::write(desk.path("theirs/0001.aux"), &aux[1..]).unwrap();
    desk.refuses("diff fog.bus theirs", "0001.aux: its 63 bytes are no whole number");
}

#[test]
fn two_traces_differ_in_depth_only_if_that_is_asked() {
    let desk = Desk::new();
    desk.put("nearer.bus", &Trace::parse(&FOG.replace("depth=0xFFFF", "depth=0xFFFE")));
    desk.run("diff fog.bus nearer.bus", 0);
    assert_eq!(desk.json("diff fog.bus nearer.bus --aux", 1)["difference"]["aux"]["pixels"], 16);
}

#[test]
fn single_frames_and_pictures_are_compared() {
    let desk = Desk::new();
    desk.run("replay fog.bus --png ours --raw ours", 0);
    for (sides, status) in [
        ("fog.bus:1 fog.bus:1", 0),
        ("fog.bus:1 fog.bus:0", 1),
        ("ours/0000.png ours/0000.png", 0),
        ("ours/0000.png ours/0001.png", 1),
        ("fog.bus:1 ours/0001.png", 0),
        ("fog.bus:0 ours/0001.png", 1),
        ("ours/0001.rgb565 ours/0001.png", 0),
        ("ours/0000.aux fog.bus:0", 0),
    ] {
        assert_eq!(
            desk.json(&format!("diff {sides}"), status)["equal_frames"],
            1 - status,
            "{sides}"
        );
    }
    assert_eq!(desk.json("diff fog.bus:0 fog.bus:1", 1)["difference"]["pixels"], 32);
    desk.refuses("diff fog.bus:0 fog.bus:2", "there is no frame 2");
}

#[test]
fn enhanced_pictures_are_compared_at_their_own_size_and_depth() {
    let desk = Desk::new();
    // Neither change reaches one of the card's own pixels.
    desk.put(
        "moved.bus",
        &Trace::parse(&FOG.replace("fvertexBx 8", "fvertexBx 8.5\nwrite vertexAy 0.0625")),
    );
    desk.put("tinted.bus", &Trace::parse(&FOG.replace("color1 0x0000FF", "color1 0x0100FF")));
    for (other, options) in [("moved.bus", "scale=4"), ("tinted.bus", "color=24")] {
        desk.run(&format!("diff fog.bus {other}"), 0);
        desk.run(&format!("diff fog.bus {other} {options}"), 1);
        desk.run(&format!("replay fog.bus --png ours {options}"), 0);
        desk.run(&format!("diff fog.bus ours {options}"), 0);
        desk.run(&format!("diff {other} ours {options}"), 1);
    }
}
