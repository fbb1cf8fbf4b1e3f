//! Alpha blending.

use crate::probe::*;

/// Its colour fills 5, 6 and 5 bits.
const STORED: u32 = 0xB5_F8_44_98;
/// With those bits repeated downwards.
const WIDENED: u32 = 0xB5_FF_45_9C;

fn store(card: &mut Card) {
    card.clip(0..4, 0..4);
    card.wipe(Buffer::Front, STORED, 0x7700 | STORED >> 24);
}

#[test]
fn every_pair_of_colour_factors() {
    const UNFOGGED: u32 = 0x6C_23_D9_80;
    const FOG: u32 = 0x00_11_05_30;
    let (unfogged, new, old) = (channels(UNFOGGED), channels(UNFOGGED + FOG), channels(WIDENED));
    let weight = |factor, opposite, special| {
        let (alpha, stored) = (new[0], old[0]);
        let weights = [
            0,
            alpha + 1,
            opposite + 1,
            stored + 1,
            256,
            256 - alpha,
            256 - opposite,
            256 - stored,
        ];
        if factor == 15 { special + 1 } else { weights.get(factor).copied().unwrap_or(0) }
    };
    started(|card| {
        card.iterate(UNFOGGED);
        card.set(FOG_COLOR, FOG);
        card.set(FOG_MODE, 0x21);
        for factors in 0..256 {
            let expected = saturated(std::array::from_fn(|i| {
                let new_weight = weight(factors % 16, old[i], new[0].min(256 - old[0]));
                let old_weight = weight(factors / 16, new[i], unfogged[i]);
                ((new[i] * new_weight) >> 8) + ((old[i] * old_weight) >> 8)
            }));
            store(card);
            card.set(ALPHA_MODE, (factors as u32) << 8 | 0x10);
            assert_eq!(card.shade(), expected & 0xFF_FFFF, "factors {factors:#04x}");
        }
    });
}

#[test]
fn only_the_factor_one_keeps_an_alpha() {
    started(|card| {
        card.iterate(0x6000_0000);
        for factors in 0..256 {
            let expected = match (factors % 16, factors / 16) {
                (4, 4) => 0xFF,
                (4, _) => 0x60,
                (_, 4) => 0xB5,
                _ => 0,
            };
            store(card);
            card.set(ALPHA_MODE, factors << 16 | 0x10);
            assert_eq!(card.shade() >> 24, expected, "factors {factors:#04x}");
        }
    });
}

#[test]
fn without_alpha_planes_the_stored_alpha_is_255() {
    started(|card| {
        card.iterate(0x00_FF_80_40);
        card.set(ALPHA_MODE, 0x0310);
        card.mode(FbzMode::WRITE_COLOR | FbzMode::DITHER);
        card.rectangle(0..4, 0..4);
        assert_eq!(card.undither(), 0xFF_80_40);
    });
}

#[test]
fn dither_subtraction_adds_back_what_the_threshold_may_have_taken() {
    started(|card| {
        card.set(ALPHA_MODE, 0x4010);
        store(card);
        card.mode(FbzMode::WRITE_COLOR | FbzMode::DITHER | FbzMode::DITHER_SUBTRACT);
        card.rectangle(0..4, 0..4);
        for (row, thresholds) in (0..).zip(DITHER) {
            let restored = |t: u32| STORED + (15 - t) / 2 * 0x01_00_01 + (15 - t) / 4 * 0x01_00;
            assert_eq!(card.row(row), thresholds.map(|t| dithered(restored(t), t)));
        }
    });
}

#[test]
fn dither_subtraction_needs_dither() {
    started(|card| {
        // Half of 0x4A and 0x22 makes 0x47. With 0x48 + 7 for the first, red would be 9.
        card.wipe(Buffer::Front, 0x48_0000, 0);
        card.iterate(0x7F22_0000);
        card.set(ALPHA_MODE, 0x1410);
        card.mode(FbzMode::WRITE_COLOR | FbzMode::DITHER_SUBTRACT);
        card.rectangle(0..1, 0..1);
        assert_eq!(card.pixel(0, 0), 8 << 11);
    });
}
