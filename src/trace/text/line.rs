//! A record as a line of text, both ways.

use std::fmt;

use super::number::whole;
use super::value::Meaning;
use super::{choose, target};
use crate::Width::{Byte, Half, Word};
use crate::regs::{FbiInit3, LfbFormat, LfbMode, RegisterAddress, WINDOW_SIZE};
use crate::trace::{Op, Record, Start};

const KEYWORDS: [(&str, Op); 13] = [
    ("write", Op::Write(Word)),
    ("write16", Op::Write(Half)),
    ("write8", Op::Write(Byte)),
    ("read", Op::Read(Word)),
    ("read16", Op::Read(Half)),
    ("read8", Op::Read(Byte)),
    ("config_write", Op::ConfigWrite(Word)),
    ("config_write16", Op::ConfigWrite(Half)),
    ("config_write8", Op::ConfigWrite(Byte)),
    ("config_read", Op::ConfigRead(Word)),
    ("config_read16", Op::ConfigRead(Half)),
    ("config_read8", Op::ConfigRead(Byte)),
    ("time", Op::Time),
];

/// Displays the lines that stand before a trace's records, each with its line end.
#[derive(Clone, Copy, Debug)]
pub struct Header<'a>(pub &'a Start);

impl fmt::Display for Header<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [frame_buffer, tmus, tmu, _] = self.0.board().code();
        writeln!(f, "board {}mb", frame_buffer + tmus * tmu)?;
        for bytes in self.0.state().unwrap_or_default().chunks(48) {
            f.write_str("state ")?;
            bytes.iter().try_for_each(|byte| write!(f, "{byte:02x}"))?;
            writeln!(f)?;
        }
        Ok(())
    }
}

/// Displays a record, without a line end.
#[derive(Clone, Copy, Debug)]
pub struct Line {
    record: Record,
    alternate: bool,
    wide_lfb: bool,
}

impl Line {
    /// Names the address as a card at power-on takes it.
    pub fn new(record: Record) -> Self {
        Self { record, alternate: false, wide_lfb: false }
    }

    /// Names the address as a card with these registers takes it. Either name parses to the same
    /// record.
    #[must_use]
    pub fn for_card(self, init3: FbiInit3, lfb_mode: LfbMode) -> Self {
        use LfbFormat::*;
        let is_write = matches!(self.record.op(), Op::Write(_));
        let remaps = RegisterAddress::from(self.record.address()).contains(RegisterAddress::REMAP);
        Self {
            alternate: is_write && remaps && init3.contains(FbiInit3::ALTERNATE_MAP),
            wide_lfb: is_write
                && !matches!(lfb_mode.format(), Rgb565 | Xrgb1555 | Argb1555 | Depth),
            ..self
        }
    }

    /// The address alone, such as `tmu0.tLOD`.
    pub fn target(&self) -> String {
        target::print(self.record.op(), self.record.address(), self.alternate, self.wide_lfb)
    }

    /// The value alone, such as `DITHER target=Back`.
    pub fn value(&self) -> String {
        Meaning::of(self.record.op(), self.record.address(), self.alternate)
            .print(self.record.value())
    }
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (keyword, op) =
            KEYWORDS.iter().find(|(_, op)| *op == self.record.op()).ok_or(fmt::Error)?;
        match (op, self.record.address()) {
            (Op::Time, 0) => write!(f, "{keyword} {}", self.value()),
            (Op::Time, unused) => write!(f, "{keyword} {} @{unused:#x}", self.value()),
            _ => write!(f, "{keyword} {} {}", self.target(), self.value()),
        }
    }
}

pub(super) fn parse(keyword: &str, words: &[&str]) -> Result<Record, String> {
    let op = choose("keyword", keyword, KEYWORDS.into_iter())?;
    let (address, alternate, value) = match (op, words) {
        (Op::Time, [value @ .., unused]) if unused.starts_with('@') => {
            (whole(&unused[1..], 0..=i64::from(WINDOW_SIZE) - 1)?, false, value)
        }
        (Op::Time, _) => (0, false, words),
        (_, []) => return Err(format!("{keyword} needs an address and a value")),
        (_, [target, value @ ..]) => {
            let (address, alternate) = target::parse(op, target)?;
            let is_command = op == Op::Write(Word) && target.to_ascii_uppercase().ends_with("CMD");
            (address, alternate, if is_command && value.is_empty() { &["0"] } else { value })
        }
    };
    Ok(Record::new(op, address, Meaning::of(op, address, alternate).parse(value)?))
}
