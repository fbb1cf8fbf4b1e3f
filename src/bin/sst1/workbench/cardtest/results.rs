//! The file that `CARDTEST.EXE` leaves. `docs/formats.md` describes it.

use std::io::Read;

use anyhow::{Context, Result, bail, ensure};

use super::pack::checksum;
use super::suite::{first_word, hex};

/// The program writes under a tenth of this.
const MAX_BYTES: u64 = 1 << 20;
const MAX_VALUES: usize = 4096;

#[derive(Debug, Default)]
pub struct Results {
    /// Names and values, such as `tmus` and `1`.
    pub card: Vec<(String, String)>,
    pub entries: Vec<Entry>,
    pub is_finished: bool,
}

#[derive(Debug)]
pub struct Entry {
    pub name: String,
    pub identity: u32,
    pub outcome: Outcome,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Outcome {
    /// The computer stopped, or the card stayed busy.
    Hung,
    Skipped,
    Values(Vec<u32>),
    /// In periods of the PC's timer.
    Took(u32),
}

pub fn parse(input: impl Read) -> Result<Results> {
    let mut text = String::new();
    input.take(MAX_BYTES + 1).read_to_string(&mut text)?;
    ensure!(text.len() as u64 <= MAX_BYTES, "it is longer than any file of results: over 1 MiB");
    // DOS's COPY ends a text with Ctrl-Z.
    let text = text.to_lowercase().replace("\r\n", "\n").replace('\x1a', "");
    let lines = (1..).zip(text.split(['\r', '\n']).map(first_word));
    let mut lines =
        lines.filter(|(_, (keyword, _))| !keyword.is_empty() && !keyword.starts_with('#'));
    match lines.next() {
        Some((_, ("cardtest", "1"))) => {}
        Some((_, ("cardtest", version))) => {
            bail!("its version is {version}, which needs a later sst1")
        }
        _ => bail!("it is not from CARDTEST.EXE: it does not start with \"cardtest 1\""),
    }
    let (mut results, mut values) = (Results::default(), Vec::new());
    for (number, (keyword, rest)) in lines {
        results.line(keyword, rest, &mut values).with_context(|| format!("line {number}"))?;
    }
    Ok(results)
}

impl Results {
    /// `values` gathers those of the last test.
    fn line(&mut self, keyword: &str, rest: &str, values: &mut Vec<u32>) -> Result<()> {
        let outcome = match keyword {
            "card" => {
                let pairs = rest.split_whitespace().filter_map(|pair| pair.split_once('='));
                self.card = pairs.map(|(name, value)| (name.into(), value.into())).collect();
                return Ok(());
            }
            "test" => {
                let (name, identity) = first_word(rest);
                let (name, identity) = (name.into(), hex(identity)?);
                self.entries.push(Entry { name, identity, outcome: Outcome::Hung });
                values.clear();
                return Ok(());
            }
            "v" => return add_values(values, rest),
            "end" => {
                self.is_finished = true;
                return Ok(());
            }
            "same" | "differs" => {
                ensure!(hex(rest)? == checksum(values), "the values above it are damaged");
                Outcome::Values(std::mem::take(values))
            }
            "took" => Outcome::Took(rest.parse().with_context(|| format!("{rest:?} is no time"))?),
            "skipped" => Outcome::Skipped,
            "busy" => Outcome::Hung,
            _ => bail!("CARDTEST.EXE writes no line that starts with {keyword:.20}"),
        };
        self.entries.last_mut().context("no test comes before it")?.outcome = outcome;
        Ok(())
    }
}

/// Each word is a value in hex, or `VALUE*COUNT`.
fn add_values(values: &mut Vec<u32>, words: &str) -> Result<()> {
    for word in words.split_whitespace() {
        let (value, count) = word.split_once('*').unwrap_or((word, "1"));
        let count: usize = count.parse().with_context(|| format!("{count:?} is no count"))?;
        ensure!(count <= MAX_VALUES - values.len(), "a test has at most {MAX_VALUES} values");
        values.extend(std::iter::repeat_n(hex(value)?, count));
    }
    Ok(())
}
