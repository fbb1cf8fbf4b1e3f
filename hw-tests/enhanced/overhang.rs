//! Samples of triangles that leave their buffer.

use crate::probe::*;

/// Runs `test`, whose own pixels overhang, at two settings.
fn overhanging(test: impl Fn(&mut Card) -> [u32; 2]) {
    for (options, scale) in [("scale=2", 2), ("scale=3 color=24", 3)] {
        expect_detours(&["overhang"]);
        started_with(options, |card| {
            card.set_largest_picture(4096, 4096);
            let [top, bottom] = test(card);
            let pixels = card.picture().pixels;
            assert_eq!([pixels[0], pixels[pixels.len() - 1]], [top, bottom]);
            assert!(pixels == enlarged(card, scale));
        });
    }
}

#[test]
fn samples_beyond_the_aux_buffers_end_pass_the_depth_test_and_store_no_depth() {
    overhanging(|card| {
        // That leaves the aux buffer 32 rows.
        card.lay_out(2, 255, FbiInit2::empty());
        card.clip(0..64, 0..32);
        card.set(ZA_COLOR, 0xFFFF);
        card.mode(FbzMode::WRITE_AUX);
        card.set(FASTFILL_CMD, 0);
        card.clip(0..64, 0..64);
        let mode = FbzMode::WRITE_COLOR | FbzMode::WRITE_AUX | FbzMode::DEPTH_TEST;
        card.mode(mode.with_depth_function(Comparison::Less));
        for color in [0xFF_0000, 0x00_00FF] {
            card.iterate(color);
            card.rectangle(0..64, 0..64);
        }
        [0xFF_0000, 0x00_00FF]
    });
}

#[test]
fn flipped_lines_that_wrap_round_land_on_the_samples_each_time() {
    overhanging(|card| {
        card.mode(FbzMode::WRITE_COLOR | FbzMode::FLIP_Y);
        card.iterate(0x00_FF00);
        // Row 0 is line 63, and so line −961 too.
        card.rectangle(0..64, -965..32);
        [0x00_FF00; 2]
    });
}
