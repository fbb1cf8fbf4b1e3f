//! A card records what it is given, whenever it is asked to.

use std::fs;
use std::path::PathBuf;

use sst1::regs::offset::{FBI_INIT2, STATUS, SWAPBUFFER_CMD};
use sst1::regs::{FbiInit2, Status};
use sst1::trace::{Compression, Op, Reader, Record};
use sst1::{Card, Warning, Width};
use tempfile::TempDir;

use crate::{assert_names, card_after, game};

/// A file in a folder that goes when this does.
struct Recording {
    path: PathBuf,
    _folder: TempDir,
}

impl Recording {
    fn start(card: &mut Card, name: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join(name);
        card.start_recording(&path).unwrap();
        Self { path, _folder: folder }
    }

    fn bytes(&self) -> Vec<u8> {
        fs::read(&self.path).unwrap()
    }

    fn records(&self) -> Vec<Record> {
        Reader::new(&self.bytes()[..]).unwrap().map(Result::unwrap).collect()
    }

    fn opens_with_a_state(&self) -> bool {
        Reader::new(&self.bytes()[..]).unwrap().start().state().is_some()
    }
}

fn perform(card: &mut Card, records: &[Record]) {
    records.iter().for_each(|&record| _ = card.perform(record));
}

fn crcs(trace: &[u8]) -> Vec<String> {
    game::frames(trace).lines().map(|line| line.split(' ').nth(1).unwrap().into()).collect()
}

#[test]
fn from_power_on_it_holds_every_access_and_the_name_picks_the_packing() {
    let records = game::play(5);
    for (name, magic) in [("a.bus", &b"SST1"[..]), ("A.BUS.ZST", b"\x28\xB5\x2F\xFD")] {
        let mut card = card_after("", &[]);
        let recording = Recording::start(&mut card, name);
        perform(&mut card, &records);
        drop(card);
        assert!(recording.bytes().starts_with(magic) && !recording.opens_with_a_state());
        assert!(recording.records() == records);
    }
}

#[test]
fn in_the_middle_it_yields_the_swaps_and_writes_that_were_waiting() {
    let double = game::play(7);
    let with_three_buffers = |&record: &Record| match record.address() {
        FBI_INIT2 => {
            Record::new(record.op(), FBI_INIT2, record.value() | FbiInit2::TRIPLE_BUFFER.bits())
        }
        _ => record,
    };
    let is_write = |record: &Record| !matches!(record.op(), Op::Read(_));
    let triple: Vec<_> = double.iter().map(with_three_buffers).filter(is_write).collect();

    // With three buffers, the first swap that waits has made its frame already.
    for (records, made_early) in [(double, 0), (triple, 1)] {
        let all = crcs(&game::trace(&records, Compression::None));
        let mut swaps = (0..records.len()).filter(|&i| records[i].address() == SWAPBUFFER_CMD);
        // Between two of a triangle's registers, with three swaps written in 15 ms.
        let place = swaps.nth(2).unwrap() + 100;
        let mut card = card_after("status=plain", &records[..place]);
        let status = Status::from(card.read(STATUS, Width::Word).0);
        assert!(status.pending_swaps() == 3 && status.memory_fifo_free() < 0xFF00);

        let recording = Recording::start(&mut card, "middle.bus.zst");
        perform(&mut card, &records[place..]);
        card.stop_recording().unwrap();
        assert!(recording.opens_with_a_state());
        assert_eq!(crcs(&recording.bytes()), all[made_early..]);
    }
}

#[test]
fn a_reset_or_a_loaded_state_ends_it_whole() {
    let records = game::play(2);
    let state = card_after("", &records).save_state();
    for loads in [false, true] {
        let mut card = card_after("", &[]);
        let recording = Recording::start(&mut card, "a.bus");
        // Hosts reset a card that they have only just made.
        card.reset();
        perform(&mut card, &records);
        assert!(card.is_recording());
        if loads {
            card.load_state(&state).unwrap()
        } else {
            card.reset()
        }
        assert!(!card.is_recording() && card.take_warning().is_none());
        assert!(recording.records() == records);

        let next = Recording::start(&mut card, "b.bus");
        assert_eq!(next.opens_with_a_state(), loads);
    }
}

#[test]
fn a_new_one_completes_the_one_under_way() {
    let records = game::play(2);
    let mut card = card_after("vsync=off", &[]);
    let first = Recording::start(&mut card, "a.bus.zst");
    perform(&mut card, &records[..1000]);
    let second = Recording::start(&mut card, "b.bus.zst");
    perform(&mut card, &records[1000..]);
    card.stop_recording().unwrap();
    assert!([first.records(), second.records()].concat() == records);
    assert_eq!(crcs(&second.bytes()), crcs(&game::trace(&records, Compression::None)));

    let error = card.start_recording(first.path.parent().unwrap()).unwrap_err();
    assert_names(error, &format!("cannot record to {}", first.path.parent().unwrap().display()));
    assert!(!card.is_recording());
}

#[test]
fn no_file_is_replaced_and_the_name_taken_is_told() {
    let records = game::play(1);
    for (name, next) in [
        ("bug.bus.zst", ["bug-2.bus.zst", "bug-3.bus.zst"]),
        ("SAVE.DAT", ["SAVE-2.DAT", "SAVE-3.DAT"]),
        (".trace", [".trace-2", ".trace-3"]),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let wanted = folder.path().join(name);
        fs::write(&wanted, "precious").unwrap();
        // Two cards at once, by the option and by the call.
        let mut cards =
            [card_after(&format!("record=\"{}\"", wanted.display()), &[]), card_after("", &[])];
        cards[1].start_recording(&wanted).unwrap();
        let paths = next.map(|name| folder.path().join(name));
        for (card, taken) in cards.iter_mut().zip(paths.clone()) {
            assert_eq!(card.recording_path(), Some(&*taken));
            assert_eq!(
                card.take_warning(),
                Some(Warning::NameTaken { wanted: wanted.clone(), taken })
            );
            perform(card, &records);
        }
        drop(cards);
        assert_eq!(fs::read(&wanted).unwrap(), b"precious");
        for path in paths {
            let trace = fs::read(path).unwrap();
            assert!(Reader::new(&trace[..]).unwrap().map(Result::unwrap).eq(records.clone()));
        }
    }
}

#[test]
fn time_is_summed_between_accesses_up_to_five_minutes() {
    let mut card = card_after("", &[]);
    let recording = Recording::start(&mut card, "a.bus");
    for gaps in [[3, 4], [5_000_000_000, 0], [u64::MAX, u64::MAX]] {
        gaps.into_iter().for_each(|ns| card.advance(ns));
        card.read(FBI_INIT2, Width::Word);
    }
    card.stop_recording().unwrap();
    let records = recording.records();
    let sum = |gap: &[Record]| gap.iter().map(|record| u64::from(record.value())).sum();
    let gaps: Vec<u64> = records.split(|record| record.op() != Op::Time).map(sum).collect();
    assert_eq!(gaps, [7, 5_000_000_000, 300_000_000_000, 0]);
}

#[test]
fn a_run_of_equal_polls_is_stored_once_and_keeps_its_time() {
    let mut card = card_after("vsync=off", &game::play(1));
    card.advance(card.next_event().unwrap() - 1_000_000);
    let recording = Recording::start(&mut card, "a.bus");
    let mut poll = |count, offset| {
        for _ in 0..count {
            card.read(offset, Width::Word);
            card.advance(100);
        }
    };
    // Into the retrace. Then another register, whose reads are all kept, and the status again.
    poll(10_010, STATUS);
    poll(2, FBI_INIT2);
    poll(5, STATUS);
    card.stop_recording().unwrap();

    let records = recording.records();
    let (reads, times): (Vec<Record>, Vec<_>) = records.iter().partition(|it| it.op() != Op::Time);
    let addresses: Vec<_> = reads.iter().map(|read| read.address()).collect();
    assert_eq!(addresses, [STATUS, STATUS, FBI_INIT2, FBI_INIT2, STATUS]);
    assert_eq!(reads[0].value() ^ reads[1].value(), Status::OUTSIDE_RETRACE.bits());
    let times: Vec<_> = times.iter().map(|time| time.value()).collect();
    assert_eq!(times, [1_000_000, 1000, 100, 100, 500]);
}
