//! The card under made-up times. Its display is never asked, since that would add real ones.

use super::*;
use crate::driver::Driver;
use crate::{PixelFormat, Target};

fn card(options: &str) -> Card {
    let mut card = Card::new(&options.parse().unwrap()).unwrap();
    card.start_up(64, 48);
    card.set_largest_picture(192, 999);
    card
}

/// Plays at 50 retraces a second with a frame for `every` of them, and gives the picture's size.
fn play(card: &mut Card, seconds: u32, every: u32, waited_ms: u64) -> [u32; 2] {
    let (waited, drawn) = (Duration::from_millis(waited_ms), Duration::from_millis(waited_ms + 1));
    let [width, height] = card.device.size(PixelFormat::Xrgb8888);
    let (pitch, pixels) = (4 * width as usize, &mut vec![0; (4 * width * height) as usize]);
    for retrace in 0..50 * seconds {
        let frames = u64::from(retrace % every == 0);
        let tally = Tally { emulated_ns: 20_000_000, frames, due_ns: frames * 20_000_000 };
        let load = Load { waited, drawn, workers: 1, ..Load::default() };
        card.take_times(Duration::from_millis(20), tally, load);
        card.scan_out(Target { format: PixelFormat::Xrgb8888, lines: 0..height, pixels, pitch })
            .unwrap();
        assert_eq!(card.device.size(PixelFormat::Xrgb8888), [width, height]);
    }
    [width, height]
}

fn texts(card: &Card) -> Vec<&str> {
    card.watch.notices.texts().collect()
}

#[test]
fn the_scale_moves_beneath_a_picture_of_one_size_and_the_guest_cannot_tell() {
    for color in ["color=16", "color=24"] {
        let card = &mut card(&format!("scale=auto messages=on {color}"));
        let state = card.save_state();
        assert_eq!((play(card, 5, 1, 0), card.device.renderer.scale()), ([192, 144], 3));
        assert!(texts(card).is_empty());
        assert_eq!((play(card, 2, 3, 18), card.device.renderer.scale()), ([192, 144], 1));
        assert_eq!(texts(card), ["scale=auto (1)"]);
        card.load_state(&state).unwrap();
        assert_eq!(card.device.renderer.scale(), 1);
        assert_eq!((play(card, 12, 1, 0), card.device.renderer.scale()), ([192, 144], 3));
        assert!(card.save_state() == state && card.take_warning().is_none());
    }
}

#[test]
fn the_figures_name_the_limit() {
    let card = &mut card("scale=2 stats=on");
    assert_eq!(texts(card), ["-- fps  scale=2  color=16"]);
    for (every, waited_ms, figures) in [
        (1, 10, "50 fps  scale=2  color=16  full speed"),
        (2, 10, "25 fps  scale=2  color=16  limit: drawing"),
        (2, 1, "25 fps  scale=2  color=16  limit: emulated CPU"),
    ] {
        play(card, 2, every, waited_ms);
        assert_eq!(texts(card), [figures]);
    }
}

#[test]
fn only_a_host_that_wants_messages_hears_that_the_computer_is_too_slow() {
    let [mut asked, mut unasked] = ["scale=2 messages=on", "scale=2 stats=on"].map(card);
    play(&mut asked, 10, 2, 15);
    play(&mut unasked, 10, 2, 15);
    assert_eq!(texts(&asked), ["this computer cannot keep up with scale=2"]);
    assert_eq!(asked.take_warning(), Some(Warning::TooSlow { scale: Some(2) }));
    assert_eq!([asked.take_warning(), unasked.take_warning()], [None, None]);
    asked.set_scale(1).unwrap();
    assert_eq!(texts(&asked), ["scale=1"]);
}

#[test]
fn a_message_names_what_has_changed() {
    let card = &mut card("messages=on");
    card.set_options("scale=auto GAMMA=1,5 board=4mb filter=off color=next").unwrap();
    assert_eq!(texts(card), ["scale=auto (3)  color=24  gamma=1.5"]);
    card.set_options("stats=next").unwrap();
    assert_eq!(texts(card)[0], "-- fps  scale=auto (3)  color=24");
    card.set_options("messages=off stats=off").unwrap();
    assert!(card.watch.notices.is_empty());
}
