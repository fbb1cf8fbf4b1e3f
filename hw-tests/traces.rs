//! Traces replay to their `.crc` files and their recorded reads, with a test for each back end.
//!
//! It has a harness of its own, so that a back end which this CPU lacks is reported as ignored. The
//! shared traces hold other people's artwork, and so live beside the project.

use std::fs::{self, File};
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use libtest_mimic::{Arguments, Completion, Failed, Trial};
use sst1::statistics::Statistics;
use sst1::trace::text::Parser;
use sst1::trace::{Reader, Record, Start};
use sst1::{Backend, Event, Options, Replay};

/// A test's name, its folder, the end of its files' names and how many of them there are at least.
type Set = (&'static str, &'static str, &'static str, usize);

const SETS: [Set; 3] = [
    ("samples", "traces", ".bus.zst", 9),
    ("shared_traces", "../shared/traces", ".bus.zst", 59),
    ("shared_cases", "../shared/cases", ".txt", 9),
];

fn main() -> ExitCode {
    let trials = SETS.into_iter().flat_map(|set @ (name, folder, ..)| {
        Backend::all().map(move |backend| {
            let trial = Trial::ignorable_test(format!("{name}::{backend}"), move || {
                if !backend.is_available() {
                    return Ok(Completion::ignored_with("skipped: this CPU lacks the back end"));
                }
                check_all(set, backend).map(|()| Completion::Completed)
            });
            trial.with_ignored_flag(folder.starts_with(".."))
        })
    });
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit_code()
}

/// Checks them all before failing, since which ones differ is the best clue.
fn check_all((_, folder, ending, least): Set, backend: Backend) -> Result<(), Failed> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
    let entries =
        fs::read_dir(&folder).map_err(|cause| format!("{}: {cause}", folder.display()))?;
    let mut paths: Vec<PathBuf> =
        entries.map(|entry| Ok(entry?.path())).collect::<Result<_, Failed>>()?;
    paths.retain(|path| path.to_string_lossy().ends_with(ending));
    paths.sort();
    assert!(paths.len() >= least, "{} has only {}", folder.display(), paths.len());

    let mut failures = String::new();
    for (path, turn) in paths.iter().zip([1, 2, 5].into_iter().cycle()) {
        // The random traces reach every corner, and are small.
        let is_random =
            path.file_name().is_some_and(|name| name.to_string_lossy().starts_with("random-"));
        let counts = [1, 2, 5]
            .into_iter()
            .filter(|&n| n == turn || is_random && backend != Backend::Reference);
        for threads in counts {
            let options = format!("backend={backend} threads={threads}").parse()?;
            if let Err(failure) = check(path, &options, !is_random) {
                let cause = failure.message().unwrap_or_default();
                failures += &format!("{}, {threads} threads: {cause}\n", path.display());
            }
        }
    }
    if failures.is_empty() { Ok(()) } else { Err(failures.into()) }
}

/// What a program draws must also take the fast path, but for an odd command.
fn check(path: &Path, options: &Options, is_program: bool) -> Result<(), Failed> {
    let file = BufReader::new(File::open(path)?);
    let Statistics { queued, detours, .. } = if path.extension().is_some_and(|end| end == "txt") {
        let parser = Parser::new(file)?;
        replay(&parser.start().clone(), parser, "", options)?
    } else {
        let frames = fs::read_to_string(path.with_extension("").with_extension("crc"))?;
        let reader = Reader::new(file)?;
        replay(&reader.start().clone(), reader, &frames, options)?
    };
    let is_fast = !is_program || detours.total() <= queued.total() / 500;
    if is_fast || options.backend == Some(Backend::Reference) {
        Ok(())
    } else {
        Err(format!("it left the fast path: {detours:?} beside {queued:?}").into())
    }
}

fn replay<E: std::fmt::Display>(
    start: &Start,
    mut records: impl Iterator<Item = Result<Record, E>>,
    frames: &str,
    options: &Options,
) -> Result<Statistics, Failed> {
    let (mut replay, mut expected) = (Replay::new(start, options)?, frames.lines());
    while let Some(event) = replay.next_event(&mut records)? {
        let Event::Frame { number, .. } = event else { return Err(format!("{event:x?}").into()) };
        let frame = replay.frame();
        let line = format!("{number} {:08x} {}x{}", frame.crc32(), frame.width, frame.height);
        if expected.next() != Some(&line) {
            return Err(format!("frame `{line}` is not as expected").into());
        }
    }
    match expected.next() {
        Some(line) => Err(format!("frame `{line}` is missing").into()),
        None => Ok(replay.card().statistics()),
    }
}
