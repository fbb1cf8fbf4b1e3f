//! The body of a saved state lies as `docs/formats.md` says, and impossible contents are refused.

use sst1::regs::offset::*;
use sst1::regs::{LFB_BASE, RegisterAddress, TEXTURE_BASE};
use sst1::{Card, Width};

use crate::state_file::body;
use crate::states::wrap;
use crate::{assert_names, card_after, patched};

const MIB: usize = 1 << 20;
const SIZE: usize = 47;
const BEAM: usize = 713;
const BUFFERS: usize = 721;
const BLOCKING_SWAP: usize = 741;
const FIFO: usize = 746;
/// Counted from the FIFO's end, as are the next two.
const PARAMETERS: usize = 20;
const FBI: usize = 260;
const TMUS: usize = 441;
const TMU_REGISTER_BYTES: usize = 1148;

fn write_all(card: &mut Card, writes: impl IntoIterator<Item = (u32, u32)>) {
    writes.into_iter().for_each(|(address, value)| _ = card.write(address, Width::Word, value));
}

/// A 12 MB card whose beam runs at 60 Hz.
fn running_card() -> Card {
    let mut card = card_after("board=12mb", &[]);
    card.config_write(config::INIT_ENABLE, 1);
    card.config_write(config::START_VIDEO_CLOCK, 0);
    write_all(&mut card, [(FBI_INIT1, 0xA0), (FBI_INIT2, 150 << 11)]);
    card
}

fn words(words: impl IntoIterator<Item = u32>) -> Vec<u8> {
    words.into_iter().flat_map(u32::to_le_bytes).collect()
}

#[track_caller]
fn assert_at(body: &[u8], offset: usize, expected: &[u8]) {
    assert_eq!(&body[offset..offset + expected.len()], expected, "at {offset}");
}

#[test]
fn the_bus_video_and_swaps_lie_as_documented() {
    let mut card = running_card();
    for (offset, value) in [(0x04, 2), (0x13, 0xD0), (0x3C, 11)] {
        card.config_write(offset, value);
    }
    let registers = [
        (FBI_INIT0, 0x11),
        (FBI_INIT1, 0xA0),
        (FBI_INIT2, 0x4_B010),
        (FBI_INIT3, 0x40),
        (FBI_INIT4, 0x44),
        (BACK_PORCH, 0x55),
        (VIDEO_DIMENSIONS, 200 << 16 | 319),
        (H_SYNC, 0x06),
        (V_SYNC, 500 << 16 | 25),
        (MAX_RGB_DELTA, 0x77),
    ];
    write_all(&mut card, registers);
    // Register 2 is written and read, and PLL entry 0 half written.
    write_all(&mut card, [0x2EE, 0x400, 0x5AB, 0xA00].map(|value| (DAC_DATA, value)));
    write_all(&mut card, [(CLUT_DATA, 0x2012_3456), (SWAPBUFFER_CMD, 0)]);
    card.advance(50_000_001);
    write_all(&mut card, [(SWAPBUFFER_CMD, 0x21), (SWAPBUFFER_CMD, 3), (COLOR0, 7)]);
    card.write(LFB_BASE + 6, Width::Half, 0xBEEF);
    card.write(LFB_BASE + 7, Width::Byte, 0x1234);

    let body = body(&card.save_state());
    assert_at(&body, 0, &[2, 0xD0, 11, 1, 0, 0, 0]);
    assert_at(&body, 7, &words(registers.map(|(_, value)| value)));
    assert_at(&body, SIZE, &words([320, 200]));
    assert_at(&body, 55, &[1, 0, 0, 0xEE, 0, 0, 0, 0, 0, 0xAB, 0xFF, 0x55, 0xFF]);
    assert_at(&body, 576, &[1, 0, 1, 0xEE]);
    assert_at(&body, 580 + 4 * 32, &[0x56, 0x34, 0x12, 0, 1]);
    // One nanosecond into a frame, at 31,500 lines a second.
    assert_at(&body, BEAM, &words([31_500, 0]));
    assert_at(&body, BUFFERS, &[2, 0, 1]);
    assert_at(&body, 724, &words([3, 1, 0]));
    assert_at(&body, 736, &[1, 0x21, 0, 0, 0, 1, 3, 0, 0, 0]);
    assert_at(
        &body,
        FIFO,
        &words([
            3,
            3 << 24 | COLOR0,
            7,
            2 << 24 | (LFB_BASE + 4),
            0xBEEF << 16,
            LFB_BASE + 7,
            0x34,
        ]),
    );
}

#[test]
fn the_chips_and_their_memory_lie_as_documented() {
    let mut card = running_card();
    let to_tmu1 = RegisterAddress::TMU1.bits();
    write_all(&mut card, [(TEXTURE_BASE + 2 * MIB as u32, 0xCAFE), (LFB_BASE, 0x1234_5678)]);
    let fbi = [FBZ_COLOR_PATH, FOG_MODE, ALPHA_MODE, FBZ_MODE, LFB_MODE, CLIP_LEFT_RIGHT]
        .into_iter()
        .chain([CLIP_LOW_Y_HIGH_Y, FOG_COLOR, ZA_COLOR, CHROMA_KEY, STIPPLE, COLOR0, COLOR1])
        .chain((FOG_TABLE..).step_by(4).take(32));
    let tmu =
        (TEXTURE_MODE..=TEX_BASE_ADDR_3_8).step_by(4).chain((NCC_TABLE0..).step_by(4).take(24));
    write_all(&mut card, fbi.zip(1..).chain(tmu.map(|offset| offset | to_tmu1).zip(1..)));
    write_all(&mut card, (VERTEX_AX..TRIANGLE_CMD).step_by(4).map(|offset| (offset, offset)));
    write_all(&mut card, [(START_W | to_tmu1, 1), (TREX_INIT1, 1 << 18)]);
    write_all(&mut card, [((NCC_TABLE0 + 20) | to_tmu1, 0xFF65_4321)]);

    let body = body(&card.save_state());
    let rest = &body[FIFO + 4..];
    assert_at(rest, 0, &words([0, 0, 0, 0, 2]));
    let gradient = |start: u32| [start, start + 0x20, start + 0x40];
    let wide = |values: [u32; 3], shift| words(values.into_iter().flat_map(|v| [v << shift, 0]));
    let parameters = [
        vec![8, 0, 12, 0, 16, 0, 20, 0, 24, 0, 28, 0],
        words([START_R, START_G, START_B, START_A, START_Z].into_iter().flat_map(gradient)),
        wide(gradient(START_W), 2),
        [wide(gradient(START_S), 14), wide(gradient(START_T), 14)].concat(),
        wide(gradient(START_W), 2),
        [wide(gradient(START_S), 14), wide(gradient(START_T), 14)].concat(),
        wide([1, DW_DX, DW_DY], 2),
    ];
    assert_at(rest, PARAMETERS, &parameters.concat());
    assert_at(rest, FBI, &[words(1..=45), vec![1]].concat());
    let tmu1 = TMUS + TMU_REGISTER_BYTES + 4 * MIB;
    assert_at(rest, tmu1, &words(1..=31));
    assert_at(rest, tmu1 + TMU_REGISTER_BYTES - 4, &words([0x65_4321, 0xCAFE]));
    let frame_buffer = tmu1 + TMU_REGISTER_BYTES + 4 * MIB;
    assert_at(rest, frame_buffer, &words([0x1234_5678]));
    assert_eq!(rest.len(), frame_buffer + 4 * MIB + 6);
}

#[test]
fn the_reads_behind_a_waiting_swap_come_last() {
    let mut card = running_card();
    write_all(&mut card, [(SWAPBUFFER_CMD, 1), (NOP_CMD, 0)]);
    card.read(STATUS, Width::Word);
    card.advance(0x123);
    assert!(body(&card.save_state()).ends_with(&[1, 1, 0x23, 1, 0, 0]));
}

#[test]
fn impossible_contents_are_refused_despite_a_right_checksum() {
    let mut card = running_card();
    write_all(&mut card, [(SWAPBUFFER_CMD, 1), (COLOR0, 7)]);
    let good = body(&card.save_state());
    assert_eq!(good[BLOCKING_SWAP], 1);
    for (offset, patch, cause) in [
        (SIZE, words([1026]), "picture size"),
        (SIZE + 4, words([479]), "picture size"),
        (SIZE + 8, vec![0], "stopped beam"),
        (BEAM, vec![0xFF; 8], "outside the frame"),
        (BUFFERS, vec![2], "buffer that does not exist"),
        (BUFFERS + 2, vec![255], "buffer that does not exist"),
        (FIFO, words([u32::MAX]), "too long"),
        (FIFO + 4, words([COLOR0]), "impossible write"),
        (FIFO + 4, words([3 << 24 | FBI_INIT1]), "impossible write"),
    ] {
        let state = wrap([4, 2, 4, 0], &patched(&good, offset, &patch));
        assert_names(card.load_state(&state).expect_err(cause), cause);
    }
}

#[test]
fn version_1_has_no_byte_writes() {
    let mut card = running_card();
    write_all(&mut card, [(SWAPBUFFER_CMD, 1)]);
    card.write(LFB_BASE, Width::Byte, 1);
    let state = patched(&card.save_state(), 8, &[1]);
    assert_names(card.load_state(&state).unwrap_err(), "impossible write");
}
