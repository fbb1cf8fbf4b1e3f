//! A card allocates nothing once it is warm, and holds a bounded amount whatever the guest does.

use std::alloc::System;
use std::fs::File;

use sst1::driver::{Driver, LOCAL, Vertex, lfb_address};
use sst1::regs::offset::*;
use sst1::regs::*;
use sst1::trace::{Op, Reader, Record};
use sst1::{Board, Card, Options, PixelFormat, Target};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

/// The allocator counts for the whole process, so the parts take turns in one test.
#[test]
fn memory() {
    // With threads, which batch gets which work depends on timing, so a list may still grow once.
    assert_eq!(allocations_in_320_warm_frames("threads=1"), 0);
    assert_eq!(allocations_in_320_warm_frames("threads=1 scale=2 color=24"), 0);
    assert!(allocations_in_320_warm_frames("threads=2") < 320);
    for (threads, picture, added) in [
        (1, "", 0),
        (2, "", 0),
        (16, "", 0),
        (2, "scale=2 color=24", 140),
        (16, "scale=4 color=24", 296),
    ] {
        let (options, most) = (&format!("threads={threads} {picture}"), 88 + threads + added);
        let held = bytes_held_for_a_greedy_guest(options);
        println!("{options}: {} MiB", held >> 20);
        assert!(held < most << 20);
    }
}

fn card(board: Board, options: &str) -> Card {
    let mut options: Options = options.parse().unwrap();
    (options.board, options.vsync, options.largest_picture) = (board, false, [4096; 2]);
    Card::new(&options).unwrap()
}

fn scan_out(card: &mut Card, pixels: &mut [u8]) {
    let (format, lines) = (PixelFormat::Xrgb8888, 0..card.display().picture_height);
    card.scan_out(Target { format, lines, pixels, pitch: 4 * 4096 }).unwrap();
}

fn allocations_in_320_warm_frames(options: &str) -> usize {
    let reader = Reader::new(File::open("traces/desert.bus.zst").unwrap()).unwrap();
    let mut card = card(reader.start().board(), options);
    let records: Vec<_> = reader.map(Result::unwrap).collect();
    let mut pixels = vec![0; 64 << 20];
    let mut play = |frames: u64| {
        let end = card.display().swaps + frames;
        while card.display().swaps < end {
            records.iter().for_each(|&record| _ = card.perform(record));
            scan_out(&mut card, &mut pixels);
        }
    };
    play(160);
    let region = Region::new(ALLOCATOR);
    play(320);
    region.change().allocations + region.change().reallocations
}

/// The most that is held at any point by the large board with the largest buffers, under a guest
/// that never uses a texture, palette or state twice, and swells each list of a batch in turn.
fn bytes_held_for_a_greedy_guest(options: &str) -> usize {
    let mut bus: Vec<Record> = Vec::with_capacity(4096);
    let mut pixels = vec![0; 64 << 20];
    let region = Region::new(ALLOCATOR);
    let mut card = card(Board::TwelveMegabytes, options);
    bus.start_up(960, 1023);
    bus.lay_out(15, 511, FbiInit2::empty());
    bus.set(FBZ_MODE, (FbzMode::WRITE_COLOR | FbzMode::CLIP).bits());
    bus.set(FBZ_COLOR_PATH, TEXTURED.bits());
    let mut most = 0;
    for (step, count) in STEPS.into_iter().cycle().take(2 * STEPS.len()) {
        for i in 0..count {
            step(&mut bus, i);
            bus.drain(..).for_each(|record| _ = card.perform(record));
            most = most.max(region.change().bytes_allocated - region.change().bytes_deallocated);
        }
        scan_out(&mut card, &mut pixels);
    }
    assert!(card.statistics().evictions.memory > 0 && card.statistics().queued.lfb_pixels > 0);
    let scale = card.display().scale;
    for step in (1..=scale).rev().chain([scale]) {
        card.set_scale(step).unwrap();
        scan_out(&mut card, &mut pixels);
        most = most.max(region.change().bytes_allocated - region.change().bytes_deallocated);
    }
    most
}

const TEXTURED: FbzColorPath = FbzColorPath::TEXTURE.union(FbzColorPath::from_bits_retain(1));

type Step = fn(&mut Vec<Record>, u32);

/// What the guest does, and how often.
const STEPS: [(Step, u32); 8] = [
    (new_texture, 12_000),
    (state_and_pipelined_pixel, 120_000),
    (program_and_pipelined_pixel, 40_000),
    (|bus, i| (0..40).for_each(|j| bus.set(lfb_address(j * 8, i / 30 % 1023), i)), 8000),
    (|bus, i| sliver(bus, i % 900, 0, 1023), 9000),
    (|bus, i| sliver(bus, i % 900, i / 2000 * 32 % 990, 30), 64_000),
    (new_texture, 3000),
    (read_and_write_row, 3 * 1023),
];

fn read_and_write_row(bus: &mut Vec<Record>, i: u32) {
    let buffer = [Buffer::Front, Buffer::Back][i as usize / 1023 % 2];
    bus.set(LFB_MODE, LfbMode::empty().with_read_source(buffer).with_write_target(buffer).bits());
    for address in (0..960).step_by(4).map(|x| lfb_address(x, i % 1023)) {
        bus.access(Record::new(Op::Read(Width::Word), address, 0));
        bus.set(address, i);
    }
}

fn sliver(bus: &mut Vec<Record>, x: u32, y: u32, height: u32) {
    let corners = [(x, y), (x + 1, y), (x, y + height)];
    bus.triangle(corners.map(|(x, y)| Vertex { x: x as f32, y: y as f32, ..Vertex::default() }));
}

fn new_texture(bus: &mut Vec<Record>, i: u32) {
    let format = if i.is_multiple_of(2) { TexelFormat::Palette8 } else { TexelFormat::Rgb565 };
    bus.set(
        TEXTURE_MODE,
        TextureMode::empty().with_format(format).with_color_combiner(LOCAL).bits(),
    );
    let least = if i < 2000 { i % 9 } else { 6 };
    bus.set(T_LOD, TextureLod::empty().with_minimum(4 * least).with_maximum(32).bits());
    bus.set(TEX_BASE_ADDR, i);
    bus.set_palette(0, i % 256, i);
    bus.set(ALPHA_MODE, i << 8);
    sliver(bus, i % 600, i * 7 % 990, if least < 3 || i.is_multiple_of(64) { 999 } else { 4 });
}

fn state_and_pipelined_pixel(bus: &mut Vec<Record>, i: u32) {
    bus.set(COLOR0, i);
    bus.set(LFB_MODE, LfbMode::PIPELINE.with_format(LfbFormat::Argb8888).bits());
    bus.set(LFB_BASE + 4096 * (i % 1023), i);
    bus.set(LFB_MODE, 0);
}

fn program_and_pipelined_pixel(bus: &mut Vec<Record>, i: u32) {
    bus.set(FBZ_COLOR_PATH, i.wrapping_mul(0x9E37_79B9));
    state_and_pipelined_pixel(bus, i);
    bus.set(FBZ_COLOR_PATH, TEXTURED.bits());
}
