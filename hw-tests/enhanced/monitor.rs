//! From the samples to the host: sizes, averaging and gamma, and changes in mid-game.

use sst1::Options;

use crate::probe::*;

fn draw(card: &mut Card) {
    let corner =
        |x, y, [r, g, b]: [f32; 3]| Vertex { x, y, parameters: [r, g, b, 0.0, 0.0, 0.0, 0.0, 1.0] };
    card.triangle([
        corner(3.0, 1.0, [255.0, 0.0, 80.0]),
        corner(62.0, 17.0, [0.0, 255.0, 0.0]),
        corner(20.0, 63.0, [90.0, 0.0, 255.0]),
    ]);
}

/// The mean over each pixel's square, for a picture whose side goes from `from` to `to`.
fn averaged(samples: &[u32], from: u32, to: u32) -> Vec<u32> {
    let parts = |at: u32| (at * from..(at + 1) * from).map(move |part| part / to);
    let pixel = |x, y| {
        let square =
            parts(y).flat_map(|y| parts(x).map(move |x| samples[(64 * from * y + x) as usize]));
        let sums = square.map(channels).fold([0; 4], |a, b| std::array::from_fn(|i| a[i] + b[i]));
        let count = (from * from) as i32;
        saturated(sums.map(|sum| (sum + count / 2) / count))
    };
    (0..64 * to).flat_map(|y| (0..64 * to).map(move |x| pixel(x, y))).collect()
}

#[test]
fn the_host_gets_the_largest_picture_that_fits() {
    enhanced("", |card, scale| {
        draw(card);
        let samples = card.picture().pixels;
        for (width, height, fits) in
            [(0, 0, 1), (127, 999, 1), (128, 128, 2), (999, 255, 3), (256, 256, 4)]
        {
            card.set_largest_picture(width, height);
            let (display, to) = (card.display(), fits.min(scale));
            assert_eq!((display.width, display.picture_width, display.scale), (64, 64 * to, scale));
            assert!(card.shown_lines(0..display.picture_height) == averaged(&samples, scale, to));
        }
    });
}

#[test]
fn downsampling_gives_what_a_host_gets_that_never_asks() {
    let [mut asked, mut unasked] = ["scale=3 downsample=on", "scale=3"].map(|options| {
        let mut card = Card::new(&options.parse().unwrap()).unwrap();
        card.start_up(64, 64);
        card.mode(FbzMode::WRITE_COLOR);
        draw(&mut card);
        card
    });
    asked.set_largest_picture(4096, 4096);
    assert_eq!([asked.display().picture_height, unasked.display().picture_height], [64; 2]);
    let shown = asked.shown_lines(0..64);
    assert!(shown == unasked.shown_lines(0..64) && shown != enlarged(&mut asked, 1));
}

#[test]
fn gamma_and_blanking_apply() {
    enhanced("", |card, scale| {
        card.wipe(Buffer::Front, 0x84_8284, 0);
        assert_eq!(card.shown()[0], 0x84_8284);
        (0..33).for_each(|index| card.set(CLUT_DATA, index << 24 | index << 18 | 0x40));
        assert_eq!(card.shown(), vec![0x42_0040; 64 * scale as usize]);
        card.switch(FBI_INIT1, FbiInit1::BLANK.bits(), true);
        assert_eq!(card.shown(), vec![0; 64 * scale as usize]);
    });
}

#[test]
fn a_new_scale_is_a_change_of_the_display_and_a_wrong_one_is_none() {
    enhanced("", |card, scale| {
        draw(card);
        let (fine, before) = (card.picture(), card.display().changes);
        card.set_scale(scale % 4 + 1).unwrap();
        assert!(card.display().changes != before);
        assert_eq!(card.picture().width, 64 * (scale % 4 + 1));
        card.set_scale(scale).unwrap();
        card.wipe(Buffer::Front, 0, 0);
        draw(card);
        assert!(card.picture() == fine);
        assert!(card.set_scale(0).is_err() && card.set_scale(5).is_err() && card.picture() == fine);
    });
}

#[test]
fn a_state_loads_at_any_setting() {
    enhanced("", |card, scale| {
        draw(card);
        let (state, mut native) = (card.save_state(), Card::new(&Options::default()).unwrap());
        native.load_state(&state).unwrap();
        assert!(native.frame() == card.frame() && native.display().scale == 1);
        card.wipe(Buffer::Front, 0x12_3456, 0);
        card.load_state(&native.save_state()).unwrap();
        assert!(
            card.picture().pixels == enlarged(&mut native, scale) && card.save_state() == state
        );
    });
}

/// No public call makes the governor step down, but a new video mode takes the ceiling up at once,
/// and the scale only after the next picture.
#[test]
fn an_automatic_scale_is_enlarged_to_the_screen() {
    for (from, to) in [(1, 2), (1, 3), (1, 4), (2, 3), (2, 4), (3, 4)] {
        for color in [16, 24] {
            let fixed = format!("scale={from} color={color} filter=on gamma=off");
            let [mut fixed, mut auto] = [&fixed, &format!("{fixed} scale=auto")].map(|options| {
                let mut card = Card::new(&options.parse().unwrap()).unwrap();
                card.start_up(64, 64);
                card.set(VIDEO_DIMENSIONS, 63 | (64 * to / from - 1) << 16);
                card.set_largest_picture(4096, 64 * to);
                card.set(VIDEO_DIMENSIONS, 63 | 64 << 16);
                card.mode(FbzMode::WRITE_COLOR | FbzMode::DITHER);
                draw(&mut card);
                card
            });
            let display = auto.display();
            assert_eq!((display.scale, display.picture_width), (from, 64 * to));
            let shown = [0..7, 7..64 * to].map(|lines| auto.shown_lines(lines)).concat();
            assert!(shown == averaged(&fixed.shown_lines(0..64 * from), from, to), "{from} {to}");
            assert_eq!(auto.display().scale, to);
        }
    }
}
