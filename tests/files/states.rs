//! Saved states: they carry on exactly, and bad ones are refused with their cause.

use sst1::regs::offset::{STATUS, V_RETRACE};
use sst1::trace::{Compression, Record};
use sst1::{Backend, Board, Card, MAX_STATE_BYTES, Width};

use crate::state_file::{HEADER_BYTES, around, body};
use crate::{assert_names, card_after, game, patched};

pub fn wrap(board: [u8; 4], body: &[u8]) -> Vec<u8> {
    around(board, &zstd::encode_all(body, 1).unwrap())
}

/// Everything that the guest and the monitor see of `records`, and the last picture.
fn observe(card: &mut Card, records: &[Record]) -> (Vec<[u64; 4]>, u32) {
    let mut step = |&record| {
        let value = card.perform(record).unwrap_or(0);
        let [status, line] = [STATUS, V_RETRACE].map(|at| card.read(at, Width::Word).0);
        [value.into(), status.into(), line.into(), card.next_event().unwrap_or(0)]
    };
    let seen = records.iter().map(&mut step).collect();
    card.advance(u64::MAX);
    (seen, card.frame().crc32())
}

#[test]
fn a_state_saved_between_any_two_accesses_carries_on_the_same() {
    let records = game::play(6);
    let (seen, picture) = observe(&mut card_after("backend=reference", &[]), &records);
    let mut random = fastrand::Rng::with_seed(4);
    let places = [0, 1, 7].into_iter().chain((0..9).map(|_| random.usize(..records.len())));
    let backends: Vec<_> = Backend::available().collect();
    for (i, place) in places.enumerate() {
        let [from, to] = [i, i + 1].map(|i| {
            format!("backend={} threads={}", backends[i % backends.len()], [1, 2, 5][i % 3])
        });
        let state = card_after(&from, &records[..place]).save_state();
        let mut card = card_after(&format!("{to} board=12mb"), &records[..700]);
        card.load_state(&state).unwrap();
        assert_eq!(card.board(), Board::FourMegabytes);
        assert!(card.save_state() == state, "at {place}, from {from} to {to}");
        let rest = observe(&mut card, &records[place..]);
        assert!(rest == (seen[place..].to_vec(), picture), "at {place}, from {from} to {to}");
    }
}

#[test]
fn a_bad_state_is_refused_with_its_cause_and_changes_nothing() {
    let records = game::play(3);
    let good = card_after("", &records[..1000]).save_state();
    let good_body = body(&good);
    let small = [2, 1, 2, 0];
    let cases = [
        (Vec::new(), "is empty"),
        (b"\x89PNG\r\n\x1A\n and so on, at some length".to_vec(), "not an sst1 saved state"),
        (game::trace(&[], Compression::None), "not an sst1 saved state"),
        (patched(&good, 8, &[4]), "version 4, newer"),
        (patched(&good, 8, &[0]), "damaged"),
        (wrap([3, 1, 2, 0], &good_body), "impossible board [3, 1, 2, 0]"),
        (wrap([4, 2, 4, 0], &good_body), "does not fit its board"),
        (wrap(small, &good_body[1..]), "damaged"),
        (wrap(small, &[&good_body[..], &[0]].concat()), "does not fit its board"),
        (wrap(small, &[]), "does not fit its board"),
        (wrap(small, &vec![0; MAX_STATE_BYTES + 1]), "size limit"),
        (good[..5].to_vec(), "cut off"),
        (good[..HEADER_BYTES].to_vec(), "cut off"),
        (good[..good.len() - 1].to_vec(), "cut off"),
        ([&good[..], b"\n"].concat(), "bytes follow its end"),
        (patched(&good, 16, &[0xFF; 4]), "limit of 16 MiB"),
        (patched(&good, 900, &[!good[900]]), "checksum"),
    ];

    let folder = tempfile::tempdir().unwrap();
    let mut card = card_after("", &records);
    card.start_recording(&folder.path().join("goes-on.bus")).unwrap();
    let before = (card.save_state(), card.display());
    for (state, cause) in cases {
        assert_names(card.load_state(&state).expect_err(cause), cause);
    }
    for bit in 0..8 * (HEADER_BYTES + 8) {
        let state = patched(&good, bit / 8, &[good[bit / 8] ^ 1 << (bit % 8)]);
        assert!(card.load_state(&state).is_err(), "bit {bit}");
    }
    assert!((card.save_state(), card.display()) == before && card.is_recording());
    card.load_state(&wrap(small, &good_body)).unwrap();
}
