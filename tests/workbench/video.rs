//! `sst1 replay --video`, and the monitor's picture.

use std::fs;

use sst1::driver::Driver;
use sst1::regs::offset::{CLUT_DATA, SWAPBUFFER_CMD};
use sst1::regs::{Buffer, SwapCommand};
use sst1::trace::Start;

use crate::commands::read_png;
use crate::{Desk, Trace};

const REFRESH_NS: u32 = 16_672_000;

/// Frames of 8×6 pixels: each with its grey, the refreshes that pass before its swap, and its interval.
/// The monitor doubles each grey.
fn desk(frames: &[(u32, u32, u32)]) -> Desk {
    let mut records = Vec::new();
    records.start_up(8, 6);
    (0..33).for_each(|entry| {
        records.set(CLUT_DATA, entry << 24 | (0x01_0101 * (16 * entry).min(255)))
    });
    for &(grey, refreshes, interval) in frames {
        records.wipe(Buffer::Back, 0x01_0101 * grey, 0);
        (0..refreshes).for_each(|_| records.wait(REFRESH_NS));
        records.set(SWAPBUFFER_CMD, SwapCommand::WAIT.with_interval(interval - 1).bits());
    }
    let desk = Desk::new();
    desk.put("t.bus", &Trace { start: Start::power_on(sst1::Board::FourMegabytes), records });
    desk
}

/// The size, the rate in thousandths, and each picture's first luma.
fn decode(bytes: &[u8]) -> ([usize; 2], usize, Vec<u8>) {
    let (mut video, mut lumas) = (y4m::decode(bytes).unwrap(), Vec::new());
    while let Ok(picture) = video.read_frame() {
        lumas.push(picture.get_y_plane()[0]);
    }
    let rate = video.get_framerate();
    ([video.get_width(), video.get_height()], 1000 * rate.num / rate.den, lumas)
}

#[test]
fn a_video_has_the_traces_pace_and_the_monitors_gamma() {
    let desk = desk(&[(0, 0, 1), (16, 3, 1), (255, 0, 2), (0, 0, 1)]);
    desk.run("replay t.bus --video t.y4m", 0);
    let file = fs::read(desk.path("t.y4m")).unwrap();
    // In the limited range, 32 of 255 is 16 + 27.
    assert_eq!(decode(&file), ([8, 6], 59_983, vec![16, 16, 16, 43, 43, 235, 16]));

    let times =
        desk.json_lines("replay t.bus --crc").into_iter().map(|it| it["seconds"].as_f64().unwrap());
    assert_eq!(times.map(|it| (it * 59.98).round()).collect::<Vec<_>>(), [0.0, 3.0, 5.0, 6.0]);

    let piped = |more: &str| {
        desk.command(&format!("replay t.bus --video -{more}")).output().unwrap().stdout
    };
    assert_eq!(piped(""), file);
    assert_eq!(
        decode(&piped(" --frames 1..3 scale=3")),
        ([24, 18], 59_983, vec![43, 43, 235, 235])
    );
    desk.refuses("replay t.bus --video - --crc", "takes standard output");
}

#[test]
fn a_png_can_be_the_monitors() {
    let desk = desk(&[(16, 0, 1)]);
    for (flag, grey) in [("", 16), (" --monitor", 32)] {
        desk.run(&format!("replay t.bus --png out{flag}"), 0);
        assert_eq!(read_png(&desk.path("out/0000.png"))[..3], [grey; 3]);
    }
}

#[test]
fn a_trace_without_a_frame_leaves_no_video() {
    let desk = desk(&[]);
    desk.refuses("replay t.bus --video t.y4m", "no frame");
    assert!(!desk.path("t.y4m").exists());
}
