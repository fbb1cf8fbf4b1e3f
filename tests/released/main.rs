//! A Rust host, with the names that the manual promises. It is never changed to fit.

use sst1::regs::offset;
use sst1::{Backend, Board, Card, Gamma, Options, PixelFormat, Target, Width};
#[allow(unused_imports, reason = "the manual names them")]
use sst1::{driver, inspect, trace::text};

#[test]
fn a_host_drives_the_card() {
    let mut card = Card::new(&Options::default()).unwrap();
    card.config_write(0x40, 1);
    assert_eq!(card.config_read(0), 0x1A);
    let stall: u64 = card.write(offset::COLOR1, Width::Word, 7);
    card.advance(card.next_event().unwrap_or(1) + card.idle_time() + stall);
    let state = card.save_state();
    card.reset();
    card.load_state(&state).unwrap();
    assert_eq!(card.read(offset::COLOR1, Width::Word), (7, 0));

    let (lines, pitch) = (0..card.display().height, 2 * card.display().width as usize);
    let pixels = &mut vec![1; pitch * lines.len()];
    card.scan_out(Target { format: PixelFormat::Rgb565, lines, pixels, pitch }).unwrap();
    assert!(card.take_warning().is_none() && card.statistics().queued.triangles == 0);
}

#[test]
fn the_options_keep_their_words_and_defaults() {
    let text = "board=4mb backend=auto threads=auto vsync=on gamma=game filter=off max_fps=0";
    assert_eq!(text.parse::<Options>().unwrap(), Options::default());
    let text =
        "BOARD=12MB, backend=portable threads=256 vsync=no gamma=1,5 filter=true record='a b'";
    let options: Options = text.parse().unwrap();
    assert_eq!((options.board, options.backend), (Board::TwelveMegabytes, Some(Backend::Portable)));
    assert_eq!((options.threads.unwrap().get(), options.gamma), (256, Gamma::Value(1.5)));
    assert_eq!((options.vsync, options.record), (false, Some("a b".into())));
}
