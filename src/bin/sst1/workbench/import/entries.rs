//! A SpinalVoodoo trace: a header, then an entry for each run of equal accesses.

use std::io::Read;
use std::iter::repeat_n;

use anyhow::{Result, bail, ensure};
use sst1::Board;
use sst1::Width::{Half, Word};
use sst1::regs::offset::{DAC_DATA, FBI_INIT4, V_SYNC};
use sst1::regs::{LFB_BASE, TEXTURE_BASE};
use sst1::trace::{Op, Record};

use super::layout::{board, header, take, words};
use crate::workbench::dump::register;

const MAX_REPEATS: u32 = 1 << 16;
const ENTRY_BYTES: usize = 24;
/// The entry of this type, a change of the display, has 8 bytes more and no time.
const DISPLAY: u8 = 12;

pub struct Entries<R> {
    input: R,
    pub board: Board,
    /// 0 if the timestamps only number the accesses.
    cycles_a_second: u64,
    /// 0 if the header does not say.
    promised: u32,
    read: u64,
    /// The last timestamp, and the cycles and whole nanoseconds up to it.
    timestamp: u32,
    cycles: u128,
    ns: u128,
}

/// What an entry becomes.
pub struct Entry {
    after_ns: u32,
    /// `None` for a mark, such as a retrace.
    pub record: Option<Record>,
    count: u32,
}

impl<R: Read> Entries<R> {
    pub fn new(mut input: R) -> Result<Self> {
        let [_, _, card_type, frame_buffer, tmu, tmus, _, _, low, high, _, promised, ..] =
            header(&mut input, b"DOOV", "trace")?;
        // SpinalVoodoo takes 0 for 4 MiB.
        let [frame_buffer, tmu] =
            [frame_buffer, tmu].map(|mib| u64::from(if mib == 0 { 4 } else { mib }) << 20);
        let board = board(card_type, frame_buffer, tmus, tmu)?;
        let cycles_a_second = u64::from(high) << 32 | u64::from(low);
        Ok(Self {
            input,
            board,
            cycles_a_second,
            promised,
            read: 0,
            timestamp: 0,
            cycles: 0,
            ns: 0,
        })
    }

    pub fn next(&mut self) -> Result<Option<Entry>> {
        let (bytes, number) = (take(&mut self.input, ENTRY_BYTES)?, self.read);
        if bytes.is_empty() && number >= self.promised.into() {
            return Ok(None);
        }
        let whole = match words::<6>(&bytes) {
            Some([_, _, kind, ..])
                if kind as u8 == DISPLAY && take(&mut self.input, 8)?.len() < 8 =>
            {
                None
            }
            words => words,
        };
        let Some([timestamp, _, kind, address, value, count]) = whole else {
            bail!("the trace is cut off after {number} entries")
        };
        self.read += 1;

        let (register, lfb) = (address % LFB_BASE, LFB_BASE + address % LFB_BASE);
        let (op, address) = match kind as u8 {
            0 => (Op::Write(Word), register),
            1 => (Op::Write(Half), register),
            2 => (Op::Write(Word), lfb),
            3 => (Op::Write(Half), lfb),
            4 => (Op::Write(Word), TEXTURE_BASE + address % TEXTURE_BASE),
            5 => bail!("entry {number} writes to a command FIFO, which only a Voodoo 2 has"),
            6 => (Op::Read(Word), register),
            7 => (Op::Read(Half), register),
            8 => (Op::Read(Word), lfb),
            9 => (Op::Read(Half), lfb),
            DISPLAY => return Ok(Some(Entry { after_ns: 0, record: None, count: 0 })),
            10 | 11 | 13 => {
                return Ok(Some(Entry { after_ns: self.pass(timestamp), record: None, count: 0 }));
            }
            kind => bail!("entry {number} has the unknown type {kind}"),
        };
        // Like our own recordings, it keeps one of a run of polls.
        let count = if matches!(op, Op::Read(_)) { 1 } else { count.max(1) };
        ensure!(
            count <= MAX_REPEATS,
            "entry {number} repeats {count} times: the limit is {MAX_REPEATS}"
        );
        let value =
            if matches!(op, Op::Read(Half) | Op::Write(Half)) { value & 0xFFFF } else { value };
        Ok(Some(Entry {
            after_ns: self.pass(timestamp),
            record: Some(Record::new(op, address, value)),
            count,
        }))
    }

    /// The nanoseconds until `timestamp`, which wraps. A step back takes none.
    fn pass(&mut self, timestamp: u32) -> u32 {
        let step = timestamp.wrapping_sub(std::mem::replace(&mut self.timestamp, timestamp));
        self.cycles += (step as i32).max(0) as u128;
        let ns =
            (self.cycles * 1_000_000_000).checked_div(self.cycles_a_second.into()).unwrap_or(0);
        (ns - std::mem::replace(&mut self.ns, ns)).try_into().unwrap_or(u32::MAX)
    }
}

impl Entry {
    pub fn records(&self) -> impl Iterator<Item = Record> + use<> {
        let time = (self.after_ns > 0).then(|| Record::new(Op::Time, 0, self.after_ns));
        time.into_iter().chain(repeat_n(self.record, self.count as usize).flatten())
    }

    /// Whether it writes an init or timing register, as a driver does first and a game never.
    pub fn sets_card_up(&self) -> bool {
        matches!(self.record.and_then(register), Some(FBI_INIT4..=V_SYNC | DAC_DATA))
    }
}
