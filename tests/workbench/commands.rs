//! `sst1 info`, and what all the commands share.

use std::fs::{self, File};
use std::io::BufReader;
use std::path::Path;

use serde_json::{Value, json};

use crate::{Desk, PALETTE, Trace};

pub fn read_png(path: &Path) -> Vec<u8> {
    let mut reader =
        png::Decoder::new(BufReader::new(File::open(path).unwrap())).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut bytes).unwrap();
    bytes
}

#[test]
fn info_counts_work_and_names_modes() {
    let desk = Desk::new();
    let lines = desk.json_lines("info fog.bus --each");
    let [_, second, summary] = &lines[..] else { panic!("{lines:?}") };
    assert_eq!(
        *second,
        json!({ "frame": 1, "triangles": 2, "triangle_pixels": 32, "fill_pixels": 32, "lfb_pixels": 0, "download_bytes": 0 })
    );
    assert_eq!(
        summary["per_frame"]["triangles"],
        json!({ "least": 1, "mean": 1.5, "most": 2, "total": 3 })
    );
    assert_eq!(
        summary["video_modes"],
        json!([{ "width": 8, "height": 4, "hz": 60.0, "color_buffers": 2, "first_frame": 0, "frames": 2 }])
    );
    let [text, _] = desk.run("info fog.bus", 0);
    let modes = "  66.7%  colour = iterated, W test Less, blend SourceAlpha + InverseSourceAlpha\n  \
                 33.3%  colour = iterated, W test Less, table fog, stores W\n";
    assert!(text.ends_with(modes), "{text}");
}

#[test]
fn info_writes_a_frames_textures_and_fog_tables() {
    let desk = Desk::new();
    let report = desk.json("info palette.bus --frame 0 --textures textures", 0);
    assert_eq!(report["per_frame"]["download_bytes"]["total"], 8);
    assert_eq!(report["written"]["textures"]["count"], 1);
    let texels = read_png(&desk.path("textures/0000-tmu0-015540-4x4-Palette8.png"));
    // Black is the chroma key.
    assert_eq!(texels[..16], [255, 0, 0, 255, 0, 255, 0, 255, 255, 0, 0, 255, 0, 0, 0, 0]);

    for (frame, lines, entry_4) in [(0, 65, Some("0,4,2.000,64,128")), (1, 1, None)] {
        desk.run(&format!("info fog.bus --frame {frame} --fog fog.csv"), 0);
        let table = fs::read_to_string(desk.path("fog.csv")).unwrap();
        assert_eq!((table.lines().count(), table.lines().nth(5)), (lines, entry_4));
    }
}

#[test]
fn info_takes_the_textures_of_all_frames_once_and_names_them_as_pixel_does() {
    let desk = Desk::new();
    let again = "write triangleCMD\nwrite swapbufferCMD\n";
    let recolored = format!("{PALETTE}{again}write nccTable0[5] 0x80123456\n{again}");
    desk.put("three.bus", &Trace::parse(&recolored));
    for (frames, count) in [("", 2), (" --frames 0..2", 1)] {
        let report = desk.json(&format!("info three.bus --textures all{frames}"), 0);
        assert_eq!(report["written"]["textures"]["count"], count);
    }
    assert!(desk.path("all/0001-tmu0-015540-4x4-Palette8.png").exists());
    assert!(desk.run("pixel three.bus --frame 2 0 0", 0)[0].contains("4x4 Palette8 at 0x015540"));
}

#[test]
fn what_is_out_of_range_gets_the_valid_range() {
    let desk = Desk::new();
    for line in [
        "pixel fog.bus 0 0 --frame",
        "info fog.bus --frame",
        "play fog.bus --frame",
        "dump fog.bus --frames",
        "draws fog.bus --frame",
        "export fog.bus -o fog.glb --frame",
        "replay fog.bus --frames",
    ] {
        desk.refuses(&format!("{line} 2"), "fog.bus: there is no frame 2: the frames are 0 to 1");
    }
    desk.refuses("play fog.bus --frame 1 --draw 2", "frame 1 has 2 draws");
    desk.refuses("replay fog.bus --until 999", "there is no record 999: the records are 0 to");
    desk.refuses("pixel fog.bus --frame 1 0 0 1", "the column 1, but no row");
    for pixel in ["8 0", "0 4", "-1 0", "1,1 8,0"] {
        desk.refuses(&format!("pixel fog.bus --frame 1 {pixel}"), "X is 0 to 7 and Y is 0 to 3");
    }
}

#[test]
fn replay_reports_in_json() {
    let desk = Desk::new();
    let frame = desk.json("replay palette.bus --crc", 0);
    let line = format!("0 {} 4x4\n", frame["crc32"].as_str().unwrap());
    fs::write(desk.path("palette.crc"), line).unwrap();
    assert_eq!(desk.json("replay palette.bus --check palette.crc", 0)["mismatch"], Value::Null);
    let report = desk.json("replay fog.bus --check palette.crc", 1);
    assert!(report["mismatch"].as_str().unwrap().starts_with("frame 0 differs"));
}

#[test]
fn a_check_gives_its_verdict_into_a_closed_pipe() {
    let desk = Desk::new();
    let [lines, _] = desk.run("replay fog.bus --crc", 0);
    for (list, status) in [(lines.replace('\n', "\r"), 0), (lines.clone() + "2 0 8x4", 1)] {
        fs::write(desk.path("fog.crc"), list).unwrap();
        let (_, closed) = std::io::pipe().unwrap();
        let output = desk.command("replay fog.bus --crc --check fog.crc").stdout(closed).output();
        assert_eq!(output.unwrap().status.code(), Some(status));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn play_without_a_display_says_what_else_to_do() {
    Desk::new().refuses("play fog.bus", "--png DIR");
}

#[test]
fn every_command_has_an_example() {
    let desk = Desk::new();
    for name in "replay bench play draws pixel info diff export cut dump assemble import cardtest"
        .split(' ')
    {
        let [help, _] = desk.run(&format!("{name} --help"), 0);
        assert!(help.contains(&format!("\n  sst1 {name} ")), "{help}");
    }
}
