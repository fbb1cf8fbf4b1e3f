//! Options that change in mid-game, and what the player is shown.

use std::fs;

use sst1::driver::Driver;
use sst1::regs::Buffer;
use sst1::{Card, Gamma, Options, PixelFormat, Target};

use crate::{assert_names, card_after, game};

const FORMATS: [PixelFormat; 2] = [PixelFormat::Xrgb8888, PixelFormat::Rgb565];

/// It shows plain blue.
fn still_card(options: &str, [width, height]: [u32; 2]) -> Card {
    let mut card = card_after(options, &[]);
    card.set_largest_picture(4096, 4096);
    card.start_up(width, height);
    card.wipe(Buffer::Front, 0xFF, 0);
    card
}

/// Line by line, as `0xRRGGBB` or as words, scanned out `at_a_time` lines at a time.
fn shown(card: &mut Card, format: PixelFormat, at_a_time: u32) -> Vec<Vec<u32>> {
    let display = card.display();
    let (width, height, bytes) = match format {
        PixelFormat::Rgb565 => (display.width, display.height, 2),
        _ => (display.picture_width, display.picture_height, 4),
    };
    let pitch = bytes * width as usize;
    let mut all = vec![0; pitch * height as usize];
    for first in (0..height).step_by(at_a_time as usize) {
        let (lines, pixels) =
            (first..height.min(first + at_a_time), &mut all[first as usize * pitch..]);
        card.scan_out(Target { format, lines, pixels, pitch }).unwrap();
    }
    let pixel = |bytes: &[u8]| match *bytes {
        [a, b] => u16::from_ne_bytes([a, b]).into(),
        _ => u32::from_ne_bytes(bytes.try_into().unwrap()),
    };
    all.chunks(pitch).map(|line| line.chunks(bytes).map(pixel).collect()).collect()
}

fn colors(card: &mut Card, format: PixelFormat) -> Vec<u32> {
    let mut colors = shown(card, format, 9999).concat();
    colors.dedup();
    colors.sort();
    colors.dedup();
    colors
}

#[test]
fn a_change_gives_what_a_card_gives_that_always_had_it() {
    let records = game::play(4);
    for text in ["color=24", "gamma=1.3 filter=on", "scale=2 crisp_2d=off downsample=on"] {
        let mut changed = card_after("vsync=off", &records[..records.len() / 4]);
        let before = changed.display().changes;
        changed.set_options(text).unwrap();
        assert_ne!(changed.display().changes, before);
        records[records.len() / 4..].iter().for_each(|&record| _ = changed.perform(record));
        let [mut always, mut never] =
            [text, ""].map(|text| card_after(&format!("vsync=off {text}"), &records));
        let [picture, right, plain] =
            [&mut changed, &mut always, &mut never].map(|card| shown(card, FORMATS[0], 9999));
        assert!(picture == right && picture != plain, "{text}");
        assert!(changed.save_state() == never.save_state());
    }
}

#[test]
fn an_error_changes_nothing() {
    let mut card = still_card("messages=on", [64, 64]);
    let (options, display) = (card.options().clone(), card.display());
    for (text, cause) in [
        ("color=24 board=12mb", "board cannot change in mid-game; only scale, color"),
        ("vsync=next", "vsync cannot change"),
        ("record=next", "record cannot change"),
        ("gamma=2 scale=9", "from 1 to 4"),
        ("stats=on colour=24", "did you mean color"),
    ] {
        assert_names(card.set_options(text).unwrap_err(), cause);
        assert_eq!((card.display(), card.options()), (display, &options));
    }
    card.set_options("board=4mb, color=16").unwrap();
    assert_eq!(card.display(), display);
}

#[test]
fn next_goes_round() {
    let mut card = card_after("", &[]);
    let mut round = || {
        card.set_options("scale=next gamma=NEXT").unwrap();
        (card.options().scale, card.options().gamma)
    };
    let [low, glides, high] = [1.3, 1.7, 2.2].map(Gamma::Value);
    assert_eq!(
        [(); 5].map(|()| round()),
        [(2, Gamma::Off), (3, low), (4, glides), (Options::AUTO_SCALE, high), (1, Gamma::Game)]
    );
}

#[test]
fn a_message_comes_and_goes_at_every_scale_and_in_every_format() {
    for options in ["scale=1", "color=24", "scale=2", "scale=3", "scale=4", "scale=auto"] {
        let card = &mut still_card(&format!("messages=on {options}"), [128, 48]);
        let (stored, before) = ((card.frame(), card.picture()), card.display());
        card.set_options("gamma=off").unwrap();
        let during = card.display();
        assert_eq!(FORMATS.map(|it| colors(card, it)), [[0, 0xFF, 0xFF_FFFF], [0, 0x1F, 0xFFFF]]);
        assert!((card.frame(), card.picture()) == stored);

        let [large, small] = FORMATS.map(|format| shown(card, format, 9999));
        assert!(FORMATS.map(|format| shown(card, format, 5)) == [large.clone(), small.clone()]);
        let zoom = large.len() / small.len();
        for (y, line) in large.iter().enumerate() {
            let is_white = |x: usize| small[y / zoom][x / zoom] == 0xFFFF;
            assert!(line.iter().enumerate().all(|(x, &it)| (it == 0xFF_FFFF) == is_white(x)));
        }

        card.advance(3_100_000_000);
        let after = card.display();
        assert!(before.changes < during.changes && during.changes < after.changes);
        assert_eq!(during.guest_changes, after.guest_changes);
        assert_eq!(FORMATS.map(|it| colors(card, it)), [[0xFF], [0x1F]]);
    }
}

#[test]
fn notices_fit_a_picture_of_any_size() {
    let folder = tempfile::tempdir().unwrap();
    for size in [[2, 2], [10, 300], [1024, 10], [30, 30]] {
        let card = &mut still_card("messages=on stats=on scale=2", size);
        let plain = FORMATS.map(|format| shown(&mut still_card("scale=2", size), format, 9999));
        card.start_recording(&folder.path().join("世界 ünd so weiter.bus")).unwrap();
        for (format, plain) in FORMATS.into_iter().zip(plain) {
            let whole = shown(card, format, 9999);
            assert!(shown(card, format, 1) == whole && (whole == plain) == (size[0] == 2));
        }
    }
}

#[test]
fn a_host_that_does_not_ask_finds_nothing_in_its_picture() {
    let (folder, card) = (tempfile::tempdir().unwrap(), &mut still_card("", [640, 480]));
    card.start_recording(&folder.path().join("a.bus")).unwrap();
    card.set_scale(2).unwrap();
    card.set_options("color=24").unwrap();
    assert_eq!(FORMATS.map(|it| colors(card, it)), [[0xFF], [0x1F]]);
}

#[test]
fn the_dot_lasts_as_long_as_the_recording_and_stays_out_of_it() {
    let (folder, records) = (tempfile::tempdir().unwrap(), game::play(3));
    let [told, untold] = ["messages=on stats=on", ""].map(|options| {
        let path = folder.path().join(format!("{options}.bus"));
        let mut card = card_after(&format!("vsync=off {options} record='{}'", path.display()), &[]);
        for records in records.chunks(records.len() / 20) {
            records.iter().for_each(|&record| _ = card.perform(record));
            shown(&mut card, FORMATS[0], 9999);
        }
        (card.save_state(), card.stop_recording().map(|()| fs::read(path).unwrap()).unwrap())
    });
    assert!(told == untold);

    let card = &mut still_card("messages=on", [640, 480]);
    let corner = |card: &mut Card| FORMATS.map(|format| shown(card, format, 9999)[20][620]);
    card.start_recording(&folder.path().join("a.bus")).unwrap();
    card.advance(60_000_000_000);
    assert_eq!(corner(card), [0xFF_0000, 0xF800]);
    let state = card.save_state();
    card.load_state(&state).unwrap();
    assert_eq!(corner(card), [0xFF, 0x1F]);
    assert_eq!(colors(card, FORMATS[0]), [0, 0xFF, 0xFF_FFFF], "it says that it has ended");
}

#[test]
fn an_automatic_scale_goes_up_to_the_nearest_that_the_screen_shows() {
    let mut card = still_card("scale=auto", [640, 480]);
    for (screen, scale) in [
        ([0, 0], 4),
        ([1, 1], 1),
        ([959, 999], 1),
        ([1024, 768], 2),
        ([2560, 1440], 3),
        ([!0; 2], 4),
    ] {
        card.set_screen_size(screen[0], screen[1]);
        let display = card.display();
        assert_eq!((display.scale, display.picture_width), (scale, 640 * scale), "{screen:?}");
    }
    card.set_largest_picture(1919, 9999);
    assert_eq!(card.display().scale, 2);
    card.set_options("downsample=on").unwrap();
    assert_eq!((card.display().scale, card.display().picture_width), (4, 640));
}
