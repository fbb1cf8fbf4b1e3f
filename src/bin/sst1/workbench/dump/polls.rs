//! Folds a run of equal reads, with the time between them, into one line.

use std::io::{self, Write};

use sst1::trace::text::{Line, Repeats};
use sst1::trace::{Op, Record};

/// What has been held back, since the next record may continue it.
#[derive(Default)]
pub struct Polls {
    run: Option<(Record, Line, Repeats)>,
    /// Nanoseconds that have passed since its last read.
    time: Option<u32>,
}

impl Polls {
    /// Takes `record` if it is or may become part of a run, and says so. Otherwise its line is due.
    pub fn take(&mut self, record: Record, line: Line, output: &mut dyn Write) -> io::Result<bool> {
        if let Some((read, _, repeats)) = &mut self.run {
            if (record.op(), record.address(), self.time) == (Op::Time, 0, None) {
                self.time = Some(record.value());
                return Ok(true);
            }
            if record == *read && repeats.add(self.time) {
                self.time = None;
                return Ok(true);
            }
        }
        self.flush(output)?;
        self.run = matches!(record.op(), Op::Read(_)).then(|| (record, line, Repeats::default()));
        Ok(self.run.is_some())
    }

    pub fn flush(&mut self, output: &mut dyn Write) -> io::Result<()> {
        if let Some((_, line, repeats)) = self.run.take() {
            writeln!(output, "{line}{repeats}")?;
        }
        if let Some(ns) = self.time.take() {
            writeln!(output, "{}", Line::new(Record::new(Op::Time, 0, ns)))?;
        }
        Ok(())
    }
}
