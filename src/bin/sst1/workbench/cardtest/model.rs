//! The tests on sst1's own card.

use anyhow::Result;
use sst1::driver::Driver;
use sst1::inspect::{self, History};
use sst1::regs::offset::*;
use sst1::regs::{FbiInit2, FbiInit3, Status, Width};
use sst1::trace::{Op, Record, Start};
use sst1::{Board, Card, Options, Replay};

use super::SCREEN;
use super::script::{self, Step, is_status};
use super::suite::{Needs, Test};

/// Between the three reads of the status. At most one of them falls into a retrace.
const STATUS_GAP_NS: u64 = 4_000_000;

pub fn board(test: &Test) -> Board {
    if test.needs.contains(Needs::TWO_TMUS) { Board::TwelveMegabytes } else { Board::FourMegabytes }
}

/// What the overlay does before a test, as far as that can tell.
pub fn start_up(test: &Test) -> Vec<Record> {
    let ([width, height], mut records) = (SCREEN, Vec::new());
    records.start_up(width, height);
    if test.needs.contains(Needs::THREE_BUFFERS) {
        records.lay_out(width / 64, width * height / 2048, FbiInit2::TRIPLE_BUFFER);
    }
    records.set(FBI_INIT3, FbiInit3::ALTERNATE_MAP.with_flip_row(height - 1).bits());
    records
}

fn options(test: &Test) -> Result<Options> {
    let mut options: Options = "threads=1 status=plain".parse()?;
    options.board = board(test);
    Ok(options)
}

/// What each of the test's reads gives on a new card.
pub fn values(test: &Test) -> Result<Vec<u32>> {
    Ok(run(&mut Card::new(&options(test)?)?, test))
}

pub fn run(card: &mut Card, test: &Test) -> Vec<u32> {
    start_up(test).into_iter().for_each(|record| card.access(record));
    let mut values = Vec::new();
    for step in script::steps(test) {
        match step {
            Step::Do(record) => card.access(record),
            Step::Wait => {
                while Status::from(card.read(STATUS, Width::Word).0).contains(Status::BUSY) {
                    card.advance(STATUS_GAP_NS);
                }
            }
            Step::Read(access, _) if is_status(access.record) => {
                let [a, b, c] = [(); 3].map(|()| {
                    card.advance(STATUS_GAP_NS);
                    card.read(STATUS, Width::Word).0
                });
                values.push((a & b | b & c | a & c) & access.mask);
            }
            Step::Read(access, _) => {
                values.extend(card.perform(access.record).map(|it| it & access.mask))
            }
        }
    }
    values
}

/// The test as a trace from power-on, with the values that its reads give here. It ends with a
/// swap, so that its last frame shows what was read back.
pub fn trace(test: &Test) -> Result<Vec<Record>> {
    let (mut records, mut values) = (start_up(test), values(test)?.into_iter());
    records.extend(script::steps(test).into_iter().filter_map(|step| match step {
        Step::Do(record) => Some(record),
        Step::Read(read, _) => {
            Some(Record::new(read.record.op(), read.record.address(), values.next()?))
        }
        Step::Wait => None,
    }));
    records.set(SWAPBUFFER_CMD, 0);
    Ok(records)
}

/// The history of each of `pixels`, without the touches of the part `reset`.
pub fn histories(test: &Test, pixels: &[[i64; 2]]) -> Result<Vec<History>> {
    let mut records = start_up(test);
    let first = (records.len() + test.first) as u64;
    records.extend(test.accesses.iter().map(|access| access.record));
    let is_swap =
        |it: &&Record| it.op() == Op::Write(Width::Word) && it.address() == SWAPBUFFER_CMD;
    let frame = records.iter().filter(is_swap).count() as u64;
    records.set(SWAPBUFFER_CMD, 0);

    let open = || -> Result<_> {
        let replay = Replay::new(&Start::power_on(board(test)), &options(test)?)?;
        Ok((replay, records.iter().copied().map(Ok)))
    };
    let mut histories = inspect::histories(open, frame, pixels)?;
    for history in &mut histories {
        let is_earlier = |touch: &mut inspect::Touch| touch.position < Some(first);
        let earlier = history.touches.extract_if(.., is_earlier).filter_map(|touch| touch.stored);
        history.before = earlier.last().unwrap_or(history.before);
    }
    Ok(histories)
}
