//! The linear frame buffer and the samples.

use crate::probe::*;

fn white_wedge(card: &mut Card) {
    card.iterate(0xFF_FFFF);
    card.cover([[0.0, 0.0], [61.0, 3.0], [5.0, 40.0]]);
}

fn pixels() -> impl Iterator<Item = (u32, u32)> {
    (0..64).flat_map(|y| (0..64).map(move |x| (x, y)))
}

#[test]
fn writes_lie_over_or_under_triangles_in_their_order() {
    for mode in [LfbMode::empty(), LfbMode::PIPELINE] {
        enhanced("", |card, scale| {
            white_wedge(card);
            let wedge = card.picture().pixels;
            card.set(LFB_MODE, mode.bits());
            pixels().for_each(|(x, y)| _ = card.write(lfb_address(x, y), Width::Half, 0x001F));
            white_wedge(card);
            (0..64).for_each(|x| _ = card.write(lfb_address(x, 9), Width::Half, 0xF800));
            let expected = (0..).zip(wedge).map(|(i, wedge)| match i / (64 * scale * scale) {
                9 => 0xFF_0000,
                _ => wedge | 0xFF,
            });
            assert!(card.picture().pixels.into_iter().eq(expected));
        });
    }
}

#[test]
fn what_is_read_and_written_back_unchanged_keeps_its_detail() {
    for format in [LfbFormat::Rgb565, LfbFormat::Argb8888] {
        enhanced("", |card, scale| {
            white_wedge(card);
            let mut expected = card.picture().pixels;
            assert!(expected != enlarged(card, scale));
            card.mode(FbzMode::WRITE_COLOR | FbzMode::DITHER);
            card.set(LFB_MODE, LfbMode::empty().with_format(format).bits());
            for (x, y) in pixels() {
                let (word, _) = card.read(lfb_address(x, y), Width::Half);
                let (word, color) =
                    if y == 2 { (0x001F, 0xFF) } else { (word, word / 0xFFFF * 0xFF_FFFF) };
                _ = match format {
                    LfbFormat::Rgb565 => card.write(lfb_address(x, y), Width::Half, word),
                    _ => card.write(lfb_address(2 * x, 2 * y), Width::Word, color),
                };
            }
            // The changed row's neighbours hold samples of its old colours.
            let row = (64 * scale * scale) as usize;
            expected[row..4 * row].copy_from_slice(&enlarged(card, scale)[row..4 * row]);
            assert!(card.picture().pixels == expected);
        });
    }
}

#[test]
fn a_panel_is_solid_also_where_it_matches_what_was_there() {
    enhanced("", |card, _| {
        white_wedge(card);
        pixels().for_each(|(x, y)| _ = card.write(lfb_address(x, y), Width::Half, 0));
        assert!(card.picture().pixels.iter().all(|&pixel| pixel == 0));
    });
}
