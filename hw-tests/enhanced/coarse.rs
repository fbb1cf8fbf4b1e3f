//! What has no detail to gain keeps the card's own pixels.

use crate::probe::*;

/// Draws a letter of 8×8 texels at (`x`, `y`), bilinearly and texel for pixel.
fn letter(card: &mut Card, x: i32, y: i32) {
    let bilinear = TextureMode::MINIFY_BILINEAR | TextureMode::MAGNIFY_BILINEAR;
    let (format, lod) = (TexelFormat::Rgb565, levels(5, 5));
    card.texture(plain_texture(format) | bilinear, lod);
    card.download(0, (lod, format), 5, |s, t| if (s * s + t) % 3 == 0 { 0xFFFF } else { 0xF800 });
    card.set(FBZ_COLOR_PATH, FbzColorPath::TEXTURE.with_other_color(OtherSource::Texture).bits());
    for (register, value) in [(START_S, 16.0_f32), (START_T, 16.0), (DS_DX, 32.0), (DT_DY, 32.0)] {
        card.set(FLOAT + register, value.to_bits());
    }
    card.rectangle(x..x + 8, y..y + 8);
}

#[test]
fn text_and_tiles_stay_crisp_unless_that_is_switched_off() {
    for crisp in [true, false] {
        enhanced(&format!("crisp_2d={crisp}"), |card, scale| {
            letter(card, 3, 5);
            letter(card, 11, 5);
            assert_eq!(card.pixel(3, 5), 0xFFFF);
            assert_eq!(card.picture().pixels == enlarged(card, scale), crisp);
        });
    }
}

#[test]
fn a_sprite_is_hidden_sample_by_sample() {
    enhanced("", |card, _| {
        card.wipe(Buffer::Front, 0, 0xFFFF);
        let depth =
            (FbzMode::DEPTH_TEST | FbzMode::WRITE_AUX).with_depth_function(Comparison::Less);
        card.mode(FbzMode::WRITE_COLOR | depth);
        card.iterate(0x00_00FF);
        card.cover([[0.0, 0.0], [13.0, 2.0], [3.0, 9.0]]);
        let blue =
            |card: &mut Card| Vec::from_iter(card.picture().pixels.iter().map(|&it| it == 0xFF));
        let before = blue(card);
        card.set(START_Z, 100 << 12);
        letter(card, 2, 2);
        assert!(blue(card) == before && card.picture().pixels.contains(&0xFF_0000));
    });
}

#[test]
fn glides_point_fills_its_pixel() {
    enhanced("crisp_2d=off", |card, scale| {
        card.iterate(0xFF_FFFF);
        card.cover([[7.5, 9.5], [8.0, 9.5], [8.0, 10.0]]);
        assert!(card.pixel(7, 9) == 0xFFFF && card.picture().pixels == enlarged(card, scale));
    });
}

/// Draws a cell of an atlas: `texels` wide, green, and among red ones. Its texture may be mirrored.
fn cell(
    card: &mut Card,
    [left, top]: [f32; 2],
    pixels: f32,
    texels: [f32; 2],
    filter: TextureMode,
) {
    let (format, lod) = (TexelFormat::Rgb565, levels(2, 2));
    card.texture(plain_texture(format) | filter, lod);
    let is_inside = |at: u32| (16..48).contains(&at);
    card.download(0, (lod, format), 2, |s, t| {
        if is_inside(s) && is_inside(t) { 0x0400 + (s * s + t) % 3 * 0x01E0 } else { 0xF800 }
    });
    let path = FbzColorPath::TEXTURE | FbzColorPath::SUBPIXEL;
    card.set(FBZ_COLOR_PATH, path.with_other_color(OtherSource::Texture).bits());
    let [a, b, c, d] = [[0, 0], [1, 0], [1, 1], [0, 1]].map(|[u, v]| Vertex {
        x: left + pixels * u as f32,
        y: top + pixels * v as f32,
        parameters: [0.0, 0.0, 0.0, 0.0, 0.0, 4.0 * texels[u], 4.0 * texels[v], 1.0],
    });
    card.triangle([a, b, c]);
    card.triangle([a, c, d]);
}

const BILINEAR: TextureMode = TextureMode::MINIFY_BILINEAR.union(TextureMode::MAGNIFY_BILINEAR);

#[test]
fn a_sprite_has_the_cards_pixels_wherever_it_lies() {
    started_at_each_scale(|card, scale| {
        for (offset, filter) in [(0.375, BILINEAR), (0.5, TextureMode::empty()), (0.75, BILINEAR)] {
            cell(card, [9.0 * offset, 3.0 + offset], 41.0, [16.0, 48.0], filter);
            assert!(card.picture().pixels == enlarged(card, scale), "at {offset}");
        }
    });
}

#[test]
fn a_reduced_sprite_gains_detail_and_no_texel_beyond_the_cards() {
    started_at_each_scale(|card, scale| {
        for (pixels, texels) in [(16.0, [16.0, 48.0]), (11.0, [48.0, 16.0]), (5.0, [16.0, 48.0])] {
            cell(card, [2.0 * pixels, 3.125], pixels, texels, BILINEAR | TextureMode::PERSPECTIVE);
            let (samples, own) = (card.picture().pixels, enlarged(card, scale));
            let has_red = |pixels: &[u32]| pixels.iter().any(|pixel| pixel >> 16 != 0);
            assert!(!has_red(&own) && !has_red(&samples) && samples != own, "at {pixels}");
        }
    });
}

#[test]
fn spans_hide_what_was_drawn_before_them() {
    enhanced("", |card, scale| {
        card.iterate(0xFF_0000);
        card.rectangle(0..64, 0..64);
        card.iterate(0x00_FF00);
        for at in (4..30).map(|at| at as f32 + 0.5) {
            card.cover([[3.0, at], [29.0, at], [3.0, at + 1.0]]);
            card.cover([[at + 30.0, 3.5], [at + 30.0, 50.5], [at + 31.0, 3.5]]);
        }
        assert!(card.pixel(28, 29) == 0x07E0 && card.picture().pixels == enlarged(card, scale));
    });
}

/// In 16 bits, where the samples can equal the card's pixels.
fn started_at_each_scale(test: impl Fn(&mut Card, u32)) {
    for scale in 2..=4 {
        started_with(&format!("scale={scale}"), |card| {
            card.set_largest_picture(4096, 4096);
            test(card, scale);
        });
    }
}
