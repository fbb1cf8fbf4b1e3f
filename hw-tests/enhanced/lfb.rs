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

type Area = [std::ops::Range<u32>; 2];

/// A wedge with a tip too fine for the card, in colours that 16 bits do not have.
fn scene(card: &mut Card, slant: f32) -> Vec<u32> {
    card.wipe(Buffer::Front, 0x01_0203, 0xFFFF);
    card.iterate(0xF1_E2D3);
    card.cover([[2.0, 2.0], [63.0, slant], [2.0, 7.0]]);
    card.cover([[30.0, 63.0 - slant / 2.0], [61.0, 60.0], [5.0, 59.0]]);
    card.picture().pixels
}

fn save(card: &mut Card, [columns, rows]: Area) -> Vec<(u32, u32)> {
    let addresses = rows.flat_map(|y| columns.clone().map(move |x| lfb_address(x, y)));
    addresses.map(|address| (address, card.read(address, Width::Half).0)).collect()
}

fn write(card: &mut Card, saved: &[(u32, u32)], change: impl Fn(u32) -> u32) {
    saved.iter().for_each(|&(address, word)| _ = card.write(address, Width::Half, change(word)));
}

#[test]
fn a_cursor_leaves_no_trail() {
    enhanced("", |card, _| {
        let picture = scene(card, 50.0);
        for step in [1, 4, 5, 6] {
            for at in (0..58).step_by(step) {
                let saved = save(card, [at..at + 6, at * 3 / 4..at * 3 / 4 + 6]);
                write(card, &saved, |_| 0xF81F);
                assert!(card.picture().pixels != picture);
                write(card, &saved, |word| word);
            }
            assert!(card.picture().pixels == picture, "in steps of {step}");
        }
    });
}

#[test]
fn pictures_come_back_after_swaps_drawing_and_many_other_reads() {
    enhanced("", |card, _| {
        let kept = [20.0, 45.0].map(|slant| (scene(card, slant), save(card, [0..64, 0..64])));
        for frame in 0..41 {
            card.set(SWAPBUFFER_CMD, 0);
            card.retrace();
            scene(card, frame as f32);
            save(card, [frame..frame + 4, 9..12]);
        }
        for (picture, saved) in kept.into_iter().rev() {
            write(card, &saved, |word| word);
            assert!(card.picture().pixels == picture);
        }
    });
}

#[test]
fn a_fade_leaves_no_outline_and_no_speck() {
    let dim = |word: u32| word >> 2 & 0x39E7;
    // The whole picture at a time, a row, and a pixel.
    for [width, height] in [[64, 64], [64, 1], [1, 1]] {
        enhanced("", |card, scale| {
            scene(card, 50.0);
            for (x, y) in pixels().filter(|(x, y)| x % width == 0 && y % height == 0) {
                let saved = save(card, [x..x + width, y..y + height]);
                write(card, &saved, dim);
            }
            assert!(card.picture().pixels == enlarged(card, scale));
        });
    }
}

#[test]
fn depths_come_back_too() {
    enhanced("", |card, _| {
        card.wipe(Buffer::Front, 0, 0xFFFF);
        card.set(START_Z, 9 << 12);
        white_wedge(card);
        let wedge = card.picture().pixels;
        let depths = LfbMode::empty().with_format(LfbFormat::Depth).with_read_source(Buffer::Aux);
        card.set(LFB_MODE, depths.bits());
        let saved = save(card, [0..64, 0..64]);
        card.wipe(Buffer::Front, 0, 0);
        write(card, &saved, |word| word);
        card.mode(
            (FbzMode::WRITE_COLOR | FbzMode::DEPTH_TEST).with_depth_function(Comparison::Equal),
        );
        card.rectangle(0..64, 0..64);
        assert!(card.picture().pixels == wedge);
    });
}
