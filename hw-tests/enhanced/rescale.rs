//! A picture that is not drawn again keeps its detail through changes of scale.

use crate::probe::*;

fn wedge(card: &mut Card, color: u32) -> Vec<u32> {
    card.iterate(color);
    card.cover([[0.0, 0.0], [61.0, 3.0], [5.0, 40.0]]);
    card.picture().pixels
}

#[test]
fn twice_the_scale_repeats_each_sample() {
    for color in [16, 24] {
        started_with(&format!("scale=2 color={color}"), |card| {
            card.set_largest_picture(4096, 4096);
            let before = wedge(card, 0x12_3456);
            card.set_scale(4).unwrap();
            let repeated = (0..256 * 256).map(|at| before[at / 512 * 128 + at % 256 / 2]);
            assert!(card.picture().pixels.into_iter().eq(repeated));
        });
    }
}

#[test]
fn a_round_through_the_scales_loses_nothing() {
    enhanced("", |card, scale| {
        for color in [0x12_3456, 0xFE_DCBA] {
            let before = wedge(card, color);
            for step in (scale..scale + 4).map(|scale| scale % 4 + 1) {
                card.set_scale(step).unwrap();
                assert!(step == 1 || card.picture().pixels != enlarged(card, step));
            }
            assert!(card.picture().pixels == before);
        }
    });
}

#[test]
fn what_is_drawn_between_two_changes_stays() {
    enhanced("", |card, scale| {
        wedge(card, 0xFF_0000);
        card.set_scale(1).unwrap();
        wedge(card, 0x00_FF00);
        card.set_scale(scale).unwrap();
        assert!(card.picture().pixels == enlarged(card, scale));
    });
}
