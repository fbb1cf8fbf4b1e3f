//! `.crc` files: a line `n crc32 WIDTHxHEIGHT` for each frame.

use std::fmt;
use std::fs::File;
use std::io::{BufRead, Bytes, Read};
use std::iter::Peekable;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use sst1::Frame;

use crate::input::decode_text;

const MAX_LINE_BYTES: usize = 4096;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Line {
    number: u64,
    crc: u32,
    size: [u32; 2],
}

impl Line {
    pub fn of(number: u64, frame: &Frame) -> Self {
        Self { number, crc: frame.crc32(), size: [frame.width, frame.height] }
    }

    pub fn json(self) -> Value {
        let Self { number, crc, size: [width, height] } = self;
        json!({ "frame": number, "crc32": format!("{crc:08x}"), "width": width, "height": height })
    }

    fn parse(text: &str) -> Option<Self> {
        let [number, crc, size] = text.split_whitespace().collect::<Vec<_>>().try_into().ok()?;
        let size = parse_size(size)?;
        Some(Self { number: number.parse().ok()?, crc: u32::from_str_radix(crc, 16).ok()?, size })
    }
}

/// From a text such as `640x480`.
pub fn parse_size(text: &str) -> Option<[u32; 2]> {
    let (width, height) = text.split_once(['x', 'X', '×'])?;
    Some([width.parse().ok()?, height.parse().ok()?])
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {:08x} {}x{}", self.number, self.crc, self.size[0], self.size[1])
    }
}

/// A `.crc` file being streamed.
pub struct CrcFile {
    pub name: String,
    text: Peekable<Bytes<Box<dyn BufRead>>>,
    lines: u64,
    /// The frame that is due, once a line has been read.
    due: Option<u64>,
    first_wanted: u64,
}

impl CrcFile {
    /// The file may start at any frame up to the first that is wanted.
    pub fn open(path: &Path, first_wanted: u64) -> Result<Self> {
        let name = path.display().to_string();
        let file = File::open(path).context(name.clone())?;
        let text: Box<dyn BufRead> = Box::new(decode_text(file));
        Ok(Self { name, text: text.bytes().peekable(), lines: 0, due: None, first_wanted })
    }

    pub fn next_line(&mut self) -> Result<Option<Line>> {
        self.read().with_context(|| format!("{}: line {}", self.name, self.lines))
    }

    /// How `line` differs from the next one, if it does.
    pub fn compare(&mut self, line: Line) -> Result<Option<String>> {
        let (wanted, name, number) = (self.next_line()?, &self.name, line.number);
        Ok(match wanted {
            Some(wanted) if wanted == line => None,
            Some(wanted) => {
                Some(format!("frame {number} differs: it is `{line}`, but {name} has `{wanted}`"))
            }
            None => Some(format!("frame {number} is not in {name}, which ends before it")),
        })
    }

    fn read(&mut self) -> Result<Option<Line>> {
        loop {
            self.lines += 1;
            let mut bytes = Vec::new();
            while let Some(byte) = self.text.next().transpose()? {
                bytes.push(byte);
                if byte == b'\r' {
                    self.text.next_if(|next| matches!(next, Ok(b'\n')));
                }
                if matches!(byte, b'\r' | b'\n') {
                    break;
                }
                ensure!(
                    bytes.len() <= MAX_LINE_BYTES,
                    "longer than the limit of {MAX_LINE_BYTES} bytes"
                );
            }
            if bytes.is_empty() {
                return Ok(None);
            }
            let text = String::from_utf8(bytes)?;
            if !text.trim().is_empty() {
                let line = Line::parse(&text).context("not of the form `0 1a2b3c4d 640x480`")?;
                let due = self.due.unwrap_or(line.number.min(self.first_wanted));
                ensure!(
                    line.number == due,
                    "frame {} stands where frame {due} is due",
                    line.number
                );
                self.due = Some(due.saturating_add(1));
                if due >= self.first_wanted {
                    return Ok(Some(line));
                }
            }
        }
    }
}
