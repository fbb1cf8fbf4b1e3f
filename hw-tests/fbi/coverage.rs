//! Which pixels a triangle covers, and where they go.

use crate::probe::*;

fn white(test: impl Fn(&mut Card)) {
    started(|card| {
        card.iterate(!0);
        test(card);
    });
}

#[test]
fn a_centre_on_an_edge_belongs_to_the_pixels_right_of_it_and_below() {
    white(|card| {
        card.cover([[0.5, 0.5], [4.5, 0.5], [0.5, 4.5]]);
        assert_eq!(card.sketch(5, 0..5), ["####.", "###..", "##...", "#....", "....."]);
    });
}

#[test]
fn a_sixteenth_past_the_centre_misses_it() {
    white(|card| {
        card.cover([[0.5625, 0.5625], [4.5, 0.5625], [0.5625, 4.5]]);
        assert_eq!(card.sketch(5, 0..5), [".....", ".###.", ".##..", ".#...", "....."]);
    });
}

#[test]
fn the_order_of_the_vertices_does_not_matter() {
    let [a, b, c] = [[3.0, 0.0], [0.0, 2.0], [5.0, 4.0]];
    white(|card| {
        for vertices in [[a, b, c], [a, c, b], [b, a, c], [b, c, a], [c, a, b], [c, b, a]] {
            card.wipe(Buffer::Front, 0, 0);
            card.cover(vertices);
            assert_eq!(card.sketch(6, 0..4), ["..#...", ".###..", ".###..", "....#."]);
        }
    });
}

#[test]
fn a_fan_covers_each_pixel_once() {
    let rim = [[0.0, 0.0], [23.3, 0.0], [64.0, 0.0], [64.0, 41.7], [64.0, 64.0], [0.0, 64.0]];
    started(|card| {
        card.iterate(0x08);
        card.set(ALPHA_MODE, 0x4410);
        for i in 0..6 {
            card.cover([[30.2, 17.9], rim[i], rim[(i + 1) % 6]]);
        }
        assert_eq!(card.frame().pixels, [1; 64 * 64]);
    });
}

#[test]
fn float_vertices_are_truncated_and_lose_a_rounding_bias() {
    white(|card| {
        for bias in [0.0f32, 786_432.0] {
            let left = if bias == 0.0 { 0.56 } else { 0.5 };
            for (i, v) in (0..).zip([left, 0.0, 40.0, 0.0, left, 2.0]) {
                card.set(0x088 + 4 * i, (bias + v).to_bits());
            }
            card.wipe(Buffer::Front, 0, 0);
            card.set(FTRIANGLE_CMD, 0);
            assert_eq!(card.sketch(3, 0..3), ["###", "###", "..."]);
        }
    });
}

#[test]
fn without_clipping_a_span_runs_into_the_neighbouring_rows_and_buffers() {
    expect_detours(&["overhang"]);
    white(|card| {
        card.rectangle(62..66, 0..1);
        card.rectangle(-1..0, 4..5);
        card.rectangle(0..1, 64..65);
        assert_eq!(card.sketch(3, 0..3), ["...", "##.", "..."]);
        assert_eq!([card.pixel(63, 3), card.stored(Buffer::Back, 0, 0)], [0xFFFF; 2]);
    });
}

#[test]
fn the_clip_rectangle_goes_by_the_unflipped_y() {
    white(|card| {
        card.clip(1..3, 1..4);
        card.mode(FbzMode::WRITE_COLOR | FbzMode::CLIP | FbzMode::FLIP_Y);
        card.rectangle(0..4, 0..4);
        assert_eq!(card.sketch(4, 59..64), ["....", ".##.", ".##.", ".##.", "...."]);
    });
}

#[test]
fn flipped_rows_wrap_at_1024() {
    expect_detours(&["overhang"]);
    white(|card| {
        card.mode(FbzMode::WRITE_COLOR | FbzMode::FLIP_Y);
        card.rectangle(0..1, 63..65);
        card.rectangle(1..2, 1086..1087);
        assert_eq!(card.sketch(2, 0..2), ["#.", ".#"]);
        assert_eq!(card.pixel(0, 1023), 0xFFFF);
    });
}

#[test]
fn only_front_and_back_are_targets() {
    white(|card| {
        card.set(START_Z, 1 << 12);
        for (target, x) in
            [Buffer::Front, Buffer::Back, Buffer::Aux, Buffer::Reserved].into_iter().zip(0..)
        {
            card.mode((FbzMode::WRITE_COLOR | FbzMode::WRITE_AUX).with_target(target));
            card.rectangle(x..x + 1, 0..1);
        }
        let stored = [Buffer::Front, Buffer::Back, Buffer::Aux]
            .map(|buffer| [0, 1, 2, 3].map(|x| card.stored(buffer, x, 0)));
        assert_eq!(stored, [[0xFFFF, 0, 0, 0], [0, 0xFFFF, 0, 0], [1, 1, 0, 0]]);
    });
}
