//! The linear frame buffer.

use crate::probe::*;

const PIPELINE: u32 = 1 << 8;
const SWAP_HALVES: u32 = 1 << 11;
const REVERSE_BYTES: u32 = 1 << 12;
const FLIP: u32 = 1 << 13;

/// Writes the first word of the buffer in `mode`.
fn write(card: &mut Card, mode: u32, value: u32) {
    card.set(LFB_MODE, mode);
    card.set(LFB_BASE, value);
}

#[test]
fn every_format_in_every_channel_order() {
    // Red 10001, green 01010 or 010100, blue 00111 and, where there is one, a set alpha.
    let rgb565 = [0x8A87, 0x3A91, 0x8A87, 0x3A91];
    let argb1555 = [0xC547, 0x9D51, 0x8A8F, 0x3AA3];
    let argb8888 = [0xFF88_5038, 0xFF38_5088, 0x8850_38FF, 0x3850_88FF];
    started(|card| {
        for (format, words, alpha) in [
            (0, rgb565, 0),
            (1, argb1555, 0),
            (2, argb1555, 255),
            (4, argb8888, 0),
            (5, argb8888, 255),
            (12, rgb565, 0),
            (13, argb1555, 0),
            (14, argb1555, 255),
        ] {
            for (order, word) in (0..).zip(words) {
                card.wipe(Buffer::Front, 0, 0);
                card.mode(FbzMode::AUX_IS_ALPHA);
                write(card, format | order << 9, word);
                let stored = [card.pixel(0, 0), card.aux(0, 0)];
                assert_eq!(stored, [0x8A87, alpha], "format {format}, order {order}");
            }
        }
    });
}

#[test]
fn lines_are_1024_pixels_of_either_size() {
    started(|card| {
        card.set(LFB_BASE + 3 * 2048 + 4, 0x2222_1111);
        assert_eq!(card.row(3), [0, 0, 0x1111, 0x2222, 0]);
        card.set(LFB_MODE, 12);
        card.set(LFB_BASE + 5 * 4096 + 4, 0x4444_3333);
        assert_eq!((card.row(5), card.aux(1, 5)), ([0, 0x3333, 0], 0x4444));
    });
}

#[test]
fn depths_go_to_aux_unless_it_holds_alpha() {
    started(|card| {
        write(card, 15, 0x2222_1111);
        card.mode(FbzMode::AUX_IS_ALPHA);
        write(card, 15, !0);
        assert_eq!([card.aux(0, 0), card.aux(1, 0), card.pixel(0, 0)], [0x1111, 0x2222, 0]);
    });
}

#[test]
fn reserved_formats_drop_the_write() {
    started(|card| {
        for mode in [3, 6, 7, 8, 9, 10, 11] {
            write(card, mode, !0);
            write(card, mode | PIPELINE, !0);
        }
        let stored = [Buffer::Front, Buffer::Back, Buffer::Aux].map(|b| card.stored(b, 0, 0));
        assert_eq!((stored, card.counters()), ([0; 3], [0; 5]));
    });
}

#[test]
fn reserved_targets_are_the_front_buffer() {
    started(|card| {
        card.set(SWAPBUFFER_CMD, 0);
        for (target, word) in [(0x20, 0x1100), (0x30, 0x2200)] {
            for (way, word) in [0, PIPELINE, 12].into_iter().zip(word..) {
                write(card, target | way, word);
                assert_eq!([card.pixel(0, 0), card.stored(Buffer::Back, 0, 0)], [word, 0]);
            }
            write(card, target | 15, word);
            assert_eq!(card.aux(0, 0), word);
        }
    });
}

#[test]
fn writes_reverse_bytes_and_then_swap_halves() {
    started(|card| {
        for (mode, pixels) in [
            (SWAP_HALVES, [0x1122, 0x3344]),
            (REVERSE_BYTES, [0x2211, 0x4433]),
            (SWAP_HALVES | REVERSE_BYTES, [0x4433, 0x2211]),
        ] {
            write(card, mode, 0x1122_3344);
            assert_eq!(card.row(0), pixels);
        }
        write(card, 4 | SWAP_HALVES, 0x00FF_0000);
        assert_eq!(card.pixel(0, 0), 0xF800, "32-bit colours keep their halves");
    });
}

#[test]
fn a_half_carries_only_its_own_part() {
    started(|card| {
        // The mode and the byte offset; then pixels 0 and 1, and the depth of pixel 0.
        for (mode, offset, expected) in [
            (SWAP_HALVES, 0, [0xFFFF, 0x1234, 7]),
            (REVERSE_BYTES, 2, [0x3412, 0xFFFF, 7]),
            (SWAP_HALVES | REVERSE_BYTES, 0, [0x3412, 0xFFFF, 7]),
            (4, 0, [0x0086, 0xFFFF, 7]),
            (4, 2, [0xFFFF, 0xFFFF, 7]),
            (12, 0, [0x1234, 0xFFFF, 7]),
            (12, 2, [0xFFFF, 0xFFFF, 0x1234]),
            (12 | PIPELINE, 0, [0x1234, 0xFFFF, 0]),
            (12 | PIPELINE, 2, [0, 0xFFFF, 0x1234]),
            (15, 2, [0xFFFF, 0xFFFF, 7]),
        ] {
            card.wipe(Buffer::Front, !0, 7);
            card.set(LFB_MODE, mode);
            card.write(LFB_BASE + offset, Width::Half, 0x1234);
            let stored = [card.pixel(0, 0), card.pixel(1, 0), card.aux(0, 0)];
            assert_eq!(stored, expected, "mode {mode:#x} at +{offset}");
        }
    });
}

#[test]
fn direct_writes_pass_the_clip_tests_and_masks_but_are_dithered() {
    started(|card| {
        card.clip(9..10, 9..10);
        card.mode(FbzMode::CLIP | FbzMode::DEPTH_TEST | FbzMode::DITHER | FbzMode::FLIP_Y);
        // Red 16 widens to 132, and 2·132 − 8 + 1 + 15 reaches 17·16.
        card.set(lfb_address(0, 3), 0x8000_8000);
        assert_eq!(card.row(3), [0x8800, 0x8000]);
    });
}

#[test]
fn direct_writes_and_reads_flip_by_lfb_mode_and_pipelined_ones_by_fbz_mode() {
    started(|card| {
        write(card, FLIP, 0x1111);
        assert_eq!([card.get(LFB_BASE), card.pixel(0, 63)], [0x1111; 2]);
        write(card, FLIP | PIPELINE, 0x2222);
        card.mode(FbzMode::WRITE_COLOR | FbzMode::FLIP_Y);
        write(card, PIPELINE, 0x3333);
        assert_eq!([card.pixel(0, 0), card.pixel(0, 63)], [0x2222, 0x3333]);
    });
}

#[test]
fn pipelined_writes_are_clipped_by_their_unflipped_y() {
    started(|card| {
        card.clip(0..2, 1..2);
        card.mode(FbzMode::WRITE_COLOR | FbzMode::CLIP | FbzMode::FLIP_Y);
        card.set(LFB_MODE, PIPELINE);
        [0, 1, 2, 62].into_iter().for_each(|y| card.set(lfb_address(0, y), !0));
        assert_eq!([1, 61, 62, 63].map(|row| card.pixel(0, row)), [0, 0, 0xFFFF, 0]);
    });
}

#[test]
fn reads_exchange_red_and_blue_then_halves_then_bytes() {
    started(|card| {
        write(card, 0, 0xF801_0FE2);
        write(card, 15, 0xF801_0FE2);
        for (mode, expected) in [
            (0, 0xF801_0FE2),
            (0x40, 0),
            (0xC0, !0),
            (1 << 9, 0x081F_17E1),
            (1 << 9 | 0x80, 0xF801_0FE2),
            (1 << 10, 0xF801_0FE2),
            (1 << 15, 0x0FE2_F801),
            (1 << 16, 0xE20F_01F8),
            (1 << 9 | 3 << 15, 0x1F08_E117),
        ] {
            card.set(LFB_MODE, mode);
            assert_eq!(card.get(LFB_BASE), expected, "mode {mode:#x}");
        }
    });
}

#[test]
fn the_pipeline_fills_in_what_a_format_lacks() {
    started(|card| {
        card.wipe(Buffer::Front, 0x00FF_00FF, 0x9A00_4321);
        card.set(COLOR1, 0x0000_FF00);
        write(card, 15 | PIPELINE, 0x1111);
        assert_eq!([card.pixel(0, 0), card.aux(0, 0)], [0x07E0, 0x1111]);
        write(card, PIPELINE, 0x1234);
        assert_eq!([card.pixel(0, 0), card.aux(0, 0)], [0x1234, 0x4321]);
        card.mode(FbzMode::WRITE_AUX | FbzMode::AUX_IS_ALPHA);
        write(card, PIPELINE, 0);
        assert_eq!(card.aux(0, 0), 0x9A);
    });
}

#[test]
fn a_pipelined_pixel_is_both_other_and_iterated() {
    started(|card| {
        // Other is said to be zero, yet other + local doubles the pixel.
        card.set(FBZ_COLOR_PATH, 0x400F);
        write(card, 4 | PIPELINE, 0x0020_4060);
        assert_eq!(card.pixel(0, 0), 0x4418);
    });
}

#[test]
fn a_pipelined_depth_is_tested_and_biased_as_it_is_even_in_w_mode() {
    started(|card| {
        card.wipe(Buffer::Front, 0, 0x2000);
        card.set(ZA_COLOR, 3);
        let mode = FbzMode::DEPTH_FROM_W | FbzMode::DEPTH_BIAS | FbzMode::DEPTH_TEST;
        card.mode((mode | FbzMode::WRITE_AUX).with_depth_function(Comparison::Less));
        write(card, 15 | PIPELINE, 0x1FFD_1FFC);
        assert_eq!([card.aux(0, 0), card.aux(1, 0)], [0x1FFF, 0x2000]);
        assert_eq!(card.counters()[2], 1);
    });
}

#[test]
fn fog_on_pipelined_pixels_goes_by_their_depth_or_by_za_color() {
    started(|card| {
        card.set_fog_table(&std::array::from_fn(|i| if i == 4 { 255 } else { 0 }));
        card.set(FOG_COLOR, !0);
        // A depth of 0x8000 is W = 1/2, which has the code 0x1000 and so entry 4.
        for (fog_mode, w_from_za, depth, za_color, expected) in [
            (1, 0, 0x8000, 0x4000, 0xFFFF),
            (1, 0, 0x4000, 0x8000, 0),
            (1, 1, 0x4000, 0x8000, 0xFFFF),
            (9, 0, 0x8000, 0x8000_0000, 0x8410),
        ] {
            card.set(FOG_MODE, fog_mode);
            card.set(ZA_COLOR, za_color);
            write(card, 12 | PIPELINE | w_from_za << 14, depth << 16);
            assert_eq!(card.pixel(0, 0), expected);
        }
    });
}
