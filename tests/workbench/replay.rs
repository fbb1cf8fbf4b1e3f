//! Parts of a trace and raw buffers, in `sst1 replay`.

use std::fs;

use sst1::regs::offset::{SWAPBUFFER_CMD, TRIANGLE_CMD};

use crate::{Desk, FOG, Trace};

fn records_at(address: u32) -> Vec<usize> {
    let records = Trace::parse(FOG).records;
    (0..records.len()).filter(|&record| records[record].address() == address).collect()
}

#[test]
fn raw_files_hold_the_frames_that_are_asked_for() {
    let desk = Desk::new();
    assert_eq!(desk.json("replay fog.bus --frames 1.. --raw raw", 0)["frames"], 1);
    assert_eq!(fs::read_dir(desk.path("raw")).unwrap().count(), 2);
    assert_eq!(desk.words("raw/0001.rgb565"), Trace::parse(FOG).frames()[1].pixels);
    assert_eq!(desk.words("raw/0001.aux")[5..9], [0x1200, 0x1200, 0xFFFF, 0x1200]);
}

#[test]
fn a_part_is_checked_against_the_whole_list_or_its_own() {
    let desk = Desk::new();
    let [[whole, _], [part, _]] =
        ["", " --frames 1"].map(|frames| desk.run(&format!("replay fog.bus --crc{frames}"), 0));
    assert_eq!(whole.lines().nth(1), Some(part.trim()));
    for (list, frames, status) in
        [(&*whole, 0, 0), (&whole, 1, 0), (&part, 1, 0), (&part, 0, 2), ("1 0 8x4", 1, 1)]
    {
        fs::write(desk.path("fog.crc"), list).unwrap();
        desk.run(&format!("replay fog.bus --frames {frames} --check fog.crc"), status);
    }
}

#[test]
fn until_gives_the_frame_as_that_record_leaves_it() {
    let (desk, last_triangle) = (Desk::new(), records_at(TRIANGLE_CMD)[2]);
    for (record, word) in [(last_triangle - 1, 0xFFFF), (last_triangle, 0xFC10)] {
        let report = desk.json(&format!("replay fog.bus --until {record} --raw raw"), 0);
        assert_eq!([&report["frames"], &report["unfinished"]], [2, 1]);
        assert_eq!(desk.words("raw/0001.rgb565")[0], word);
    }
    let swap = records_at(SWAPBUFFER_CMD)[0];
    let report = desk.json(&format!("replay fog.bus --until {swap}"), 0);
    assert!(report["frames"] == 1 && report["unfinished"].is_null());
    desk.refuses(&format!("replay fog.bus --frames 1 --until {swap}"), "belongs to frame 0");
}

#[test]
fn the_cards_options_are_taken_as_words_or_as_flags() {
    let desk = Desk::new();
    let picture = |options: &str| {
        desk.run(&format!("replay fog.bus --frames 1 --png out {options}"), 0);
        fs::read(desk.path("out/0001.png")).unwrap()
    };
    assert!(
        picture("scale=2 color=24 crisp_2d=off") == picture("--scale 2 --color 24 crisp_2d=off")
    );
    assert!(picture("scale=2") != picture("") && picture("gamma=2") != picture(""));
    assert_eq!(desk.json("bench fog.bus threads=1 scale=2 --runs 1", 0)["frames"], 2);
    desk.refuses("replay fog.bus gama=2", "did you mean gamma");
    desk.refuses("bench scale=2", "name a trace");
}

#[test]
fn what_needs_a_clock_and_a_screen_is_refused() {
    let desk = Desk::new();
    for option in ["scale=auto", "stats=on", "messages=on"] {
        for command in ["replay fog.bus", "bench fog.bus", "demo --png pictures", "demo"] {
            let [_, error] = desk.run(&format!("{command} {option}"), 2);
            assert!(error.contains(&format!("{option} is for a window")), "{error}");
        }
    }
}
