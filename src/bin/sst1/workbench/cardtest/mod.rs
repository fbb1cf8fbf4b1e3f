//! `sst1 cardtest`: the other half of `CARDTEST.EXE`, whose source is in `hw-tests/dos`.

mod comparison;
mod model;
mod pack;
mod parting;
mod report;
mod results;
mod safety;
mod script;
mod suite;
#[cfg(test)]
mod tests;

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use sst1::trace::Start;
use sst1::trace::text::{Header, Line};

use crate::Mismatch;
use crate::console::print;
use crate::input::decode_text;
use crate::output::write_whole;
use report::Report;
use suite::Test;

/// The mode that the overlay sets.
const SCREEN: [u32; 2] = [640, 480];
/// Its top left corner, which each test reads back.
const WINDOW: [u32; 2] = [16, 8];

/// Read the results that CARDTEST.EXE left on a real card or in another emulator
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  sst1 cardtest CARD001.TXT\n  \
                        sst1 cardtest --trace blend-rounding > test.txt")]
#[command(group = clap::ArgGroup::new("task").required(true))]
pub struct Args {
    /// The file of results
    #[arg(group = "task")]
    results: Option<PathBuf>,
    /// Print a JSON object for the card, and one for each test
    #[arg(long, conflicts_with_all = ["list", "trace", "pack"])]
    json: bool,
    /// List the tests instead
    #[arg(long, group = "task")]
    list: bool,
    /// Print that test as a whole text trace instead, with what its reads give in sst1
    #[arg(long, value_name = "TEST", group = "task")]
    trace: Option<String>,
    /// Write the tests as CARDTEST.EXE holds them, for its build
    #[arg(long, value_name = "FILE", group = "task")]
    pack: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<()> {
    let tests = suite::built_in()?;
    if let Some(path) = args.results {
        return read(&tests, &path, args.json);
    }
    if let Some(path) = args.pack {
        let packed = pack::pack(&tests)?;
        return write_whole(&path, &[], |output| Ok(output.write_all(&packed)?));
    }
    let lines = match args.trace {
        Some(name) => trace(&tests, &name)?,
        None => tests.iter().map(|test| format!("{:24} {}", test.name, test.about)).collect(),
    };
    print(lines.join("\n")).map(drop)
}

fn read(tests: &[Test], path: &Path, json: bool) -> Result<()> {
    let name = || path.display().to_string();
    let results =
        results::parse(decode_text(File::open(path).with_context(name)?)).with_context(name)?;
    let report = Report::new(tests, &results).with_context(name)?;
    print(if json { report.json() } else { report.text() })?;
    ensure!(report.agrees(), Mismatch(format!("{} is not the same as sst1", name())));
    Ok(())
}

fn trace(tests: &[Test], name: &str) -> Result<Vec<String>> {
    let test = tests.iter().find(|test| test.name.eq_ignore_ascii_case(name));
    let test = test.with_context(|| format!("there is no test {name:?}: --list names them"))?;
    let head = format!("# {}\n{}", test.about, Header(&Start::power_on(model::board(test))));
    let lines = model::trace(test)?.into_iter().map(|record| Line::new(record).to_string());
    Ok([head.trim_end().into()].into_iter().chain(lines).collect())
}
