//! Texture coordinates, perspective and filtering.

use crate::probe::*;

/// Loads a level 0 whose texels give their own row as alpha and their column as grey.
fn with_map(flags: TextureMode, test: impl Fn(&mut Card)) {
    textured("", |card| {
        let (lod, format) = (levels(0, 0), TexelFormat::AlphaIntensity88);
        card.texture(plain_texture(format) | flags, lod);
        card.download(0, (lod, format), 0, |column, row| row << 8 | column);
        test(card);
    });
}

/// The column and row of the map at (`s`, `t`).
fn place(card: &mut Card, s: f32, t: f32) -> [u32; 2] {
    let color = card.sample(s, t);
    [color & 0xFF, color >> 24]
}

#[test]
fn each_axis_wraps_or_clamps() {
    for (flags, expected) in [
        (TextureMode::empty(), [[255, 44], [44, 253]]),
        (TextureMode::CLAMP_S, [[0, 44], [255, 253]]),
        (TextureMode::CLAMP_T, [[255, 255], [44, 0]]),
    ] {
        with_map(flags, |card| {
            assert_eq!(place(card, 7.99, 200.0), [7, 200]);
            assert_eq!([place(card, -0.1, 300.0), place(card, 300.0, -2.5)], expected);
        });
    }
}

#[test]
fn fixed_point_coordinates_have_18_fraction_bits() {
    with_map(TextureMode::empty(), |card| {
        card.set(START_S, (78 << 18) - 1);
        card.set(START_T, (-3i32 << 18) as u32);
        assert_eq!(card.shade(), 0xFD_4D_4D_4D);
    });
}

#[test]
fn perspective_divides_by_the_units_own_w() {
    with_map(TextureMode::PERSPECTIVE, |card| {
        // The reciprocal of 3 is 21845/65536, so 300/3 falls just short of 100.
        for (w, s, expected) in
            [(0.25f32, 10.0, 40), (3.0, 300.0, 99), (-0.5, 10.0, 236), (1.0 / 4096.0, 0.03125, 128)]
        {
            card.set(FLOAT + START_W, w.to_bits());
            card.set(1 << 10 | START_W, 1 << 30);
            assert_eq!(place(card, s, s), [expected; 2], "{w}");
        }
    });
}

#[test]
fn a_large_w_loses_no_precision() {
    with_map(TextureMode::PERSPECTIVE, |card| {
        for w in [1.999f32, 2.0, 3.0, 100.0, 1000.0, 30_000.0, -1000.0] {
            card.set(FLOAT + START_W, w.to_bits());
            assert_eq!(place(card, 250.5 * w, -3.5 * w), [250, 252], "{w}");
        }
    });
}

#[test]
fn a_w_of_zero_has_the_greatest_reciprocal() {
    with_map(TextureMode::PERSPECTIVE, |card| {
        // (2³¹ − 1)/2¹⁵ times 100/2¹⁶ falls just short of 100.
        assert_eq!(place(card, 100.0 / 65536.0, 0.0), [99, 0]);
    });
}

#[test]
fn a_negative_w_can_zero_the_coordinates_with_or_without_perspective() {
    for perspective in [TextureMode::PERSPECTIVE, TextureMode::empty()] {
        with_map(TextureMode::ZERO_NEGATIVE_W | perspective, |card| {
            for (w, expected) in [(1.0f32, [5, 6]), (-1.0, [0, 0])] {
                card.set(FLOAT + START_W, w.to_bits());
                assert_eq!(place(card, 5.0, 6.0), expected);
            }
        });
    }
}

#[test]
fn the_correction_reaches_the_units_only_when_textured() {
    with_map(TextureMode::empty(), |card| {
        card.set(DS_DX, 16 << 18);
        card.set(DT_DY, 32 << 18);
        card.mode(FbzMode::WRITE_COLOR | FbzMode::WRITE_AUX | FbzMode::AUX_IS_ALPHA);
        for path in [0x400_0005, 0xC00_0005] {
            card.set(FBZ_COLOR_PATH, path);
            card.cover([[0.0, 0.0], [2.0, 0.0], [0.0, 2.0]]);
        }
        assert_eq!([card.pixel(0, 0), card.aux(0, 0)], [0x0841, 16]);
    });
}

#[test]
fn bilinear_mixes_across_and_then_down_and_floors_each_step() {
    const TEXELS: [[i32; 2]; 2] = [[250, 3], [17, 140]];
    let mix = |a: i32, b: i32, sixteenths: i32| a + (((b - a) * sixteenths) >> 4);
    textured("", |card| {
        let (lod, format) = (levels(7, 7), TexelFormat::Alpha8);
        card.texture(plain_texture(format) | TextureMode::MAGNIFY_BILINEAR, lod);
        card.download(0, (lod, format), 7, |column, row| {
            TEXELS[row as usize][column as usize] as u32
        });
        for (u, v) in (0..256).map(|i| (i % 16, i / 16)) {
            let [top, bottom] = TEXELS.map(|[left, right]| mix(left, right, u));
            // A texel of this level is 128 of level 0, and what lies below a sixteenth is dropped.
            let [s, t] = [u, v].map(|sixteenths| (64 + 8 * sixteenths + 7) as f32);
            assert_eq!(card.sample(s, t), mix(top, bottom, v) as u32 * 0x0101_0101, "{u}, {v}");
        }
    });
}

#[test]
fn bilinear_wraps_or_clamps_each_neighbour_at_the_edges() {
    let clamp = TextureMode::CLAMP_S | TextureMode::CLAMP_T;
    for (flags, expected) in [(TextureMode::empty(), [127, 191]), (clamp, [0, 255])] {
        with_map(TextureMode::MAGNIFY_BILINEAR | flags, |card| {
            assert_eq!(place(card, 0.0, 255.75), expected);
            assert_eq!(place(card, 255.75, 0.0), [expected[1], expected[0]]);
        });
    }
}
