//! Files of each released format, which every later release must open. They are never made again.

use sst1::trace::{Op, Reader, Record};
use sst1::{Backend, Board, Width};

use crate::{card_after, game};

const TRACE_1: &[u8] = include_bytes!("../fixtures/trace-1.bus.zst");
/// Opens inside a triangle, with swaps and writes waiting.
const TRACE_2: &[u8] = include_bytes!("../fixtures/trace-2.bus.zst");
/// A state of each version, and the frames that follow. Each is a card after [`STATES_PLACE`] records
/// of `TRACE_1`, likewise. What a release had drawn by then stays as it drew it.
const STATES: [(&[u8], Board, &str); 3] = [
    (
        include_bytes!("../fixtures/state-1.sta"),
        Board::TwelveMegabytes,
        include_str!("../fixtures/state-1.crc"),
    ),
    // Byte writes wait in it too, which show in frame 2.
    (
        include_bytes!("../fixtures/state-2.sta"),
        Board::FourMegabytes,
        include_str!("../fixtures/state-2.crc"),
    ),
    // The guest has read the status behind a nop.
    (
        include_bytes!("../fixtures/state-3.sta"),
        Board::FourMegabytes,
        include_str!("../fixtures/state-3.crc"),
    ),
];
const STATES_PLACE: usize = 2362;

const FRAMES_1: &str = include_str!("../fixtures/trace-1.crc");
const FRAMES_2: &str = include_str!("../fixtures/trace-2.crc");

#[test]
fn traces_of_each_version_give_their_frames() {
    for (version, trace, frames) in [(1, TRACE_1, FRAMES_1), (2, TRACE_2, FRAMES_2)] {
        assert_eq!(zstd::decode_all(trace).unwrap()[8], version);
        assert!(game::frames(trace).lines().eq(frames.lines()), "version {version}");
    }
}

#[test]
fn the_newest_version_of_states_has_its_fixture() {
    assert_eq!(usize::from(card_after("", &[]).save_state()[8]), STATES.len());
}

#[test]
fn states_of_each_version_carry_on_to_their_frames() {
    let records: Vec<Record> = Reader::new(TRACE_1).unwrap().map(Result::unwrap).collect();
    for (version, (state, board, frames)) in (1..).zip(STATES) {
        assert_eq!(state[8], version);
        for backend in Backend::available() {
            let mut card = card_after(&format!("backend={backend}"), &[]);
            card.load_state(state).unwrap();
            assert_eq!(card.board(), board);
            // Time stands still meanwhile, so that each retrace then shows one frame.
            for record in &records[STATES_PLACE..] {
                if record.op() == Op::Write(Width::Word) {
                    card.perform(*record);
                }
            }
            for line in frames.lines() {
                card.advance(card.next_event().unwrap());
                let (number, crc) = (card.display().swaps - 1, card.frame().crc32());
                assert_eq!(
                    format!("{number} {crc:08x} 256x192"),
                    line,
                    "version {version}, {backend}"
                );
            }
        }
    }
}
