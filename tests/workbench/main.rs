//! The commands that look into traces, and the library behind them.
#![cfg(feature = "cli")]

mod cardtest;
mod commands;
mod cut;
mod diff;
mod draws;
mod export;
mod history;
mod import;
#[cfg(target_os = "linux")]
mod plumbing;
mod replay;
mod text;
mod video;

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use serde_json::Value;
use sst1::trace::text::{Parser, TextError};
use sst1::trace::{Compression, Reader, Record, Start, Writer};
use sst1::{Event, Frame, Options, Replay};
use tempfile::TempDir;

const FOG: &str = include_str!("texts/fog.txt");
const PALETTE: &str = include_str!("texts/palette.txt");

#[derive(Clone, Debug, PartialEq)]
struct Trace {
    start: Start,
    records: Vec<Record>,
}

impl Trace {
    fn try_parse(text: &str) -> Result<Self, TextError> {
        let parser = Parser::new(text.as_bytes())?;
        Ok(Self { start: parser.start().clone(), records: parser.collect::<Result<_, _>>()? })
    }

    fn parse(text: &str) -> Self {
        Self::try_parse(text).unwrap()
    }

    fn read(path: &Path) -> Self {
        let reader = Reader::new(File::open(path).unwrap()).unwrap();
        Self { start: reader.start().clone(), records: reader.map(Result::unwrap).collect() }
    }

    fn open(&self) -> (Replay, impl Iterator<Item = anyhow::Result<Record>>) {
        (
            Replay::new(&self.start, &Options::default()).unwrap(),
            self.records.iter().copied().map(Ok),
        )
    }

    /// Its frames. Its reads must come true.
    fn frames(&self) -> Vec<Frame> {
        let ((mut replay, mut records), mut frames) = (self.open(), Vec::new());
        while let Some(event) = replay.next_event(&mut records).unwrap() {
            assert!(matches!(event, Event::Frame { .. }), "{event:x?}");
            frames.push(replay.frame().clone());
        }
        frames
    }
}

/// A folder in which `sst1` runs.
struct Desk(TempDir);

impl Desk {
    /// With the two texts as `fog.bus` and `palette.bus`.
    fn new() -> Self {
        let desk = Self(TempDir::new().unwrap());
        desk.put("fog.bus", &Trace::parse(FOG));
        desk.put("palette.bus", &Trace::parse(PALETTE));
        desk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn put(&self, name: &str, trace: &Trace) {
        let mut writer = Writer::new(Vec::new(), &trace.start, Compression::None).unwrap();
        trace.records.iter().for_each(|&record| writer.push(record).unwrap());
        fs::write(self.path(name), writer.finish().unwrap()).unwrap();
    }

    fn command(&self, line: &str) -> std::process::Command {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_sst1"));
        command.args(line.split(' ')).current_dir(self.0.path()).env_remove("DISPLAY");
        command
    }

    /// Standard output and standard error of a run that must end with `status`.
    fn run(&self, line: &str, status: i32) -> [String; 2] {
        let output = self.command(line).output().unwrap();
        let texts = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(output.status.code(), Some(status), "{line}: {texts:?}");
        texts
    }

    fn json(&self, line: &str, status: i32) -> Value {
        serde_json::from_str(&self.run(&format!("{line} --json"), status)[0]).unwrap()
    }

    fn json_lines(&self, line: &str) -> Vec<Value> {
        let [text, _] = self.run(&format!("{line} --json"), 0);
        text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// A file of little-endian words.
    fn words(&self, name: &str) -> Vec<u16> {
        let bytes = fs::read(self.path(name)).unwrap();
        bytes.as_chunks().0.iter().copied().map(u16::from_le_bytes).collect()
    }

    #[track_caller]
    fn refuses(&self, line: &str, message: &str) {
        let [_, error] = self.run(line, 2);
        assert!(error.contains(message), "{line}: {error}");
    }
}

/// The shared traces whose names start with `prefix`. There is at least one.
fn traces_named(prefix: &str) -> Vec<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/traces");
    let mut paths: Vec<_> =
        fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| {
        let name = path.file_name().unwrap().to_string_lossy();
        name.starts_with(prefix) && name.ends_with(".bus.zst")
    });
    paths.sort();
    assert!(!paths.is_empty(), "no trace is named {prefix}*");
    paths
}

/// A trace that opens on a FIFO with three frames of one colour each, and then draws two more.
fn queued_frames() -> Trace {
    let frames = |colors: &[u32]| -> String {
        let frame =
            |color| format!("write color1 {color}\nwrite fastfillCMD\nwrite swapbufferCMD WAIT\n");
        colors.iter().map(frame).collect()
    };
    let setup = &FOG[..FOG.find("write color1").unwrap()];
    let mut card = sst1::Card::new(&Options::default()).unwrap();
    for record in
        Trace::parse(&format!("{setup}config_write 0xC0 0\n{}", frames(&[8, 16, 24]))).records
    {
        card.perform(record);
    }
    assert_eq!(card.display().swaps, 0);
    Trace { start: Start::saved(card.save_state()).unwrap(), ..Trace::parse(&frames(&[32, 40])) }
}
