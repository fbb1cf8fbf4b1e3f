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
