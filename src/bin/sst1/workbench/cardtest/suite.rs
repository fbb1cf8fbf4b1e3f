//! The tests: text traces, with directives in comments that start with `#:`.
//!
//! `hw-tests/dos/README.md` gives the directives.

use std::collections::HashMap;

use anyhow::{Context, Result, anyhow, bail, ensure};
use bitflags::bitflags;
use sst1::trace::text::Parser;
use sst1::trace::{Op, Record};

use super::safety;

macro_rules! files {
    ($($name:literal)*) => {
        [$(($name, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/hw-tests/dos/tests/", $name)))),*]
    };
}

/// In the order in which they run.
pub const FILES: [(&str, &str); 8] = files!(
    "parts.txt" "triangles.txt" "pixels.txt" "textures.txt" "lfb.txt" "bus.txt" "times.txt"
    "questions.txt"
);

/// The DOS program has room for one more byte.
pub const MAX_NAME: usize = 27;

bitflags! {
    /// What a test asks of the card or its owner. `tests.h` has the same bits.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Needs: u32 {
        const TWO_TMUS = 1;
        const TMU_REVISION_1 = 2;
        const RESERVED = 4;
        const THREE_BUFFERS = 8;
    }
}

/// An access, and for a read the bits that count.
#[derive(Clone, Copy, Debug)]
pub struct Access {
    pub record: Record,
    pub mask: u32,
}

impl Access {
    pub fn is_read(&self) -> bool {
        matches!(self.record.op(), Op::Read(_) | Op::ConfigRead(_))
    }
}

/// A way in which the card might behave.
#[derive(Clone, Debug)]
pub struct Answer {
    pub text: String,
    /// What the test's own reads then give.
    pub values: Vec<u32>,
}

#[derive(Clone, Debug, Default)]
pub struct Test {
    pub name: String,
    pub about: String,
    /// The stage of the pipeline that it aims at.
    pub stage: String,
    /// The CRC-32 of all that sst1 gives it to read.
    pub checksum: u32,
    pub needs: Needs,
    /// Those of the part `reset`, and then its own.
    pub accesses: Vec<Access>,
    /// Where its own start.
    pub first: usize,
    /// For an open question, sst1's answer and then the others.
    pub answers: Vec<Answer>,
    /// If it is timed and not compared: how often its last access is made.
    pub repeats: Option<u32>,
}

pub fn built_in() -> Result<Vec<Test>> {
    parse(&FILES)
}

/// Takes each file's name and text. A test that could harm a card is refused.
pub fn parse(files: &[(&str, &str)]) -> Result<Vec<Test>> {
    let mut reader = Reader::default();
    for (file, text) in files {
        for (number, line) in (1..).zip(text.lines()) {
            reader.line(line.trim()).with_context(|| format!("{file}, line {number}"))?;
        }
    }
    for test in &mut reader.tests {
        let reads = test.accesses.iter().filter(|access| access.is_read());
        let values: Vec<_> = reads.map(|read| read.record.value()).collect();
        if let Some(own) = test.answers.first_mut() {
            own.values.clone_from(&values);
        }
        let name = &test.name;
        ensure!(
            test.answers.iter().all(|answer| answer.values.len() == values.len()),
            "{name}: each answer but the first needs a value for each read"
        );
        safety::check(test).with_context(|| format!("{name} is not safe on a card"))?;
    }
    Ok(reader.tests)
}

#[derive(Default)]
struct Reader {
    tests: Vec<Test>,
    parts: HashMap<String, Vec<Access>>,
    /// The part that lines go to. Without one they go to the last test.
    part: Option<String>,
    stage: String,
    ignored_bits: u32,
}

impl Reader {
    fn line(&mut self, line: &str) -> Result<()> {
        if let Some(directive) = line.strip_prefix("#:") {
            return self.directive(directive);
        }
        if line.is_empty() || line.starts_with('#') {
            return Ok(());
        }
        let records = Parser::new(line.as_bytes()).and_then(Iterator::collect::<Result<Vec<_>, _>>);
        let records = records.map_err(|error| anyhow!(error.cause))?;
        let mask = !self.ignored_bits;
        self.accesses()?.extend(records.into_iter().map(|record| Access { record, mask }));
        Ok(())
    }

    fn directive(&mut self, text: &str) -> Result<()> {
        let (keyword, rest) = first_word(text);
        match keyword {
            "stage" => self.stage = rest.into(),
            "part" => {
                ensure!(self.parts.insert(rest.into(), Vec::new()).is_none(), "{rest} is taken");
                self.part = Some(rest.into());
            }
            "use" => {
                for name in rest.split_whitespace() {
                    let part = self.named_part(name)?;
                    self.accesses()?.extend(part);
                }
            }
            "test" | "time" => self.begin(keyword == "time", rest)?,
            "mask" => self.ignored_bits = !hex(rest)?,
            "needs" => {
                let needs = bitflags::parser::from_str(rest).map_err(|error| anyhow!("{error}"))?;
                self.test()?.needs = needs;
            }
            "answer" => {
                let (text, values) = rest.split_once('=').unwrap_or((rest, ""));
                let values = values.split_whitespace().map(hex).collect::<Result<_>>()?;
                self.test()?.answers.push(Answer { text: text.trim().into(), values });
            }
            _ => bail!("unknown directive {keyword:?}"),
        }
        Ok(())
    }

    fn begin(&mut self, is_timed: bool, text: &str) -> Result<()> {
        let (name, rest) = first_word(text);
        let (number, about) = first_word(rest);
        ensure!((1..=MAX_NAME).contains(&name.len()), "a name has up to {MAX_NAME} letters");
        ensure!(self.tests.iter().all(|test| test.name != name), "{name} is taken");
        let (checksum, repeats) =
            if is_timed { (0, Some(number.parse()?)) } else { (hex(number)?, None) };
        let accesses = self.named_part("reset")?;
        self.tests.push(Test {
            name: name.into(),
            about: about.into(),
            stage: self.stage.clone(),
            checksum,
            first: accesses.len(),
            accesses,
            repeats,
            ..Test::default()
        });
        (self.part, self.ignored_bits) = (None, 0);
        Ok(())
    }

    fn named_part(&self, name: &str) -> Result<Vec<Access>> {
        self.parts.get(name).cloned().with_context(|| format!("no part {name:?} comes before"))
    }

    fn test(&mut self) -> Result<&mut Test> {
        self.tests.last_mut().filter(|_| self.part.is_none()).context("this belongs in a test")
    }

    fn accesses(&mut self) -> Result<&mut Vec<Access>> {
        match self.part.clone() {
            Some(name) => Ok(self.parts.entry(name).or_default()),
            None => Ok(&mut self.test()?.accesses),
        }
    }
}

pub fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim();
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim()))
}

pub fn hex(word: &str) -> Result<u32> {
    u32::from_str_radix(word.trim_start_matches("0x"), 16)
        .with_context(|| format!("{word:?} is no number in hex"))
}
