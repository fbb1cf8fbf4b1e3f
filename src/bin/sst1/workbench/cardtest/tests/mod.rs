//! The tests of `CARDTEST.EXE` against the library, and the reading of their results.

mod answers;
mod guards;
mod reading;

use sst1::{Board, Card, Options};

use super::suite::{self, FILES, Needs, Test};
use super::{model, pack};

fn compared() -> Vec<Test> {
    suite::built_in().unwrap().into_iter().filter(|test| test.repeats.is_none()).collect()
}

fn named(name: &str) -> Test {
    edited(name, &[])
}

/// A test with some of its words replaced. On sst1 it gives what another card would for the test itself.
fn edited(name: &str, edits: &[(&str, &str)]) -> Test {
    let head = format!("#: test {name} ");
    let (before, rest) = FILES.iter().find_map(|(_, text)| text.split_once(&head)).expect(name);
    let stage = before.lines().rfind(|line| line.starts_with("#: stage")).unwrap();
    let mut text = format!("{stage}\n{head}{}", rest.split("#: test").next().unwrap());
    for (from, to) in edits {
        assert!(text.contains(from), "{name} has no {from}");
        text = text.replace(from, to);
    }
    suite::parse(&[FILES[0], (name, &text)]).unwrap().remove(0)
}

#[test]
fn each_test_expects_what_the_library_gives() {
    let mut wrong = Vec::new();
    for test in compared() {
        let (name, values) = (&test.name, model::values(&test).unwrap());
        let reads = test.accesses.iter().filter(|access| access.is_read());
        for (number, (read, &value)) in reads.zip(&values).enumerate() {
            if read.record.value() != value {
                wrong.push(format!("read {number} of {name} gives {value:#010x}"));
            }
        }
        if pack::checksum(&values) != test.checksum {
            wrong.push(format!("{name} has the checksum {:08x}", pack::checksum(&values)));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn no_test_depends_on_the_board_the_options_or_the_tests_before_it() {
    for (board, options) in
        [(Board::FourMegabytes, "threads=2"), (Board::TwelveMegabytes, "scale=2")]
    {
        let mut options: Options = options.parse().unwrap();
        options.board = board;
        let (mut card, mut tests) = (Card::new(&options).unwrap(), compared());
        tests.retain(|test| {
            board == Board::TwelveMegabytes || !test.needs.contains(Needs::TWO_TMUS)
        });
        fastrand::Rng::with_seed(24).shuffle(&mut tests);
        for test in tests.iter().chain(tests.iter().rev()) {
            let values = model::run(&mut card, test);
            assert_eq!(pack::checksum(&values), test.checksum, "{} on {board:?}", test.name);
        }
    }
}

#[test]
fn the_manual_names_a_test_for_each_difference_and_open_question() {
    let manual = include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/accuracy.md"));
    let (differences, questions) = manual.split_once("### Open questions").unwrap();
    let names = |text: &'static str| {
        let rows = text.lines().filter(|line| line.starts_with("| ") && line.ends_with("` |"));
        rows.flat_map(|row| row.rsplit('|').nth(1).unwrap().split('`').skip(1).step_by(2))
    };
    let tests = compared();
    let differences: Vec<_> = names(differences).collect();
    assert!(differences.len() > 25);
    for name in differences {
        assert!(tests.iter().any(|test| test.name == name), "there is no test {name}");
    }
    let asked = tests.iter().filter(|test| !test.answers.is_empty()).map(|test| &*test.name);
    let [mut asked, mut listed]: [Vec<_>; 2] = [asked.collect(), names(questions).collect()];
    asked.sort_unstable();
    listed.sort_unstable();
    assert_eq!(asked, listed);
}
