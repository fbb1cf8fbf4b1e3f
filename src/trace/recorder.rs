//! Records a running card to a file.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::{Compression, Op, Record, Start, Writer};
use crate::Error;
use crate::device::reads_status;
use crate::process::Owner;

/// A record holds about four seconds, so a longer gap is shortened to bound the work.
const LONGEST_GAP_NS: u64 = 300_000_000_000;

pub(crate) struct Recorder {
    path: PathBuf,
    writer: Writer<OwnFile>,
    /// Time that has passed since the last record.
    gap_ns: u64,
    /// The last record, if it was a poll of the status.
    poll: Option<Record>,
}

/// A file that a forked child must leave alone.
struct OwnFile(File, Owner);

impl OwnFile {
    fn get(&self) -> io::Result<&File> {
        let is_own = self.1.is_this_process();
        is_own
            .then_some(&self.0)
            .ok_or_else(|| io::Error::other("the parent process is writing it"))
    }
}

impl Write for OwnFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.get()?.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.get()?.flush()
    }
}

/// `path` with a number before its extensions, such as `bug-2.bus.zst`.
fn numbered(path: &Path, number: u64) -> PathBuf {
    let (mut name, mut extensions) = (Path::new(path.file_name().unwrap_or_default()), Vec::new());
    while let (Some(stem), Some(extension)) = (name.file_stem(), name.extension()) {
        name = Path::new(stem);
        extensions.push(extension);
    }
    let mut name = name.as_os_str().to_owned();
    name.push(format!("-{number}"));
    extensions.iter().rev().for_each(|extension| name.extend([".".as_ref(), *extension]));
    path.with_file_name(name)
}

/// Makes a file under the first free name. A pipe or a device holds nothing to lose, and is opened.
fn create(wanted: &Path) -> io::Result<(File, PathBuf)> {
    if fs::metadata(wanted).is_ok_and(|facts| !facts.is_file()) {
        return Ok((File::options().write(true).open(wanted)?, wanted.into()));
    }
    let (mut path, mut number) = (wanted.to_owned(), 1);
    loop {
        match File::create_new(&path) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => number += 1,
            file => return Ok((file?, path)),
        }
        path = numbered(wanted, number);
    }
}

impl Recorder {
    pub fn new(wanted: &Path, start: &Start) -> Result<Self, Error> {
        let failure = |cause| Error::Recording { path: wanted.into(), cause };
        let (file, path) = create(wanted).map_err(failure)?;
        let is_new = file.metadata().is_ok_and(|facts| facts.is_file());
        let file = OwnFile(file, Owner::this_process());
        let writer = Writer::new(file, start, Compression::for_path(wanted)).map_err(|cause| {
            // Part of an opening state is of no use, and may be holding a full disk's last room.
            if is_new {
                _ = fs::remove_file(&path);
            }
            failure(cause)
        })?;
        Ok(Self { path, writer, gap_ns: 0, poll: None })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn advance(&mut self, ns: u64) {
        self.gap_ns = self.gap_ns.saturating_add(ns).min(LONGEST_GAP_NS);
    }

    /// Adds a record, unless it repeats a poll. After an error the file is a whole trace, and
    /// nothing more may be added.
    pub fn push(&mut self, record: Record) -> Result<(), Error> {
        if self.poll == Some(record) {
            return Ok(());
        }
        let polls = matches!(record.op(), Op::Read(_)) && reads_status(record.address());
        self.poll = polls.then_some(record);
        self.write_gap()
            .and_then(|()| self.writer.push(record))
            .map_err(|cause| self.give_up(cause))
    }

    pub fn finish(mut self) -> Result<(), Error> {
        self.write_gap().and_then(|()| self.writer.flush()).map_err(|cause| self.give_up(cause))
    }

    fn write_gap(&mut self) -> io::Result<()> {
        while self.gap_ns > 0 {
            let ns = self.gap_ns.min(u32::MAX.into());
            self.gap_ns -= ns;
            self.writer.push(Record::new(Op::Time, 0, ns as u32))?;
        }
        Ok(())
    }

    fn give_up(&self, cause: io::Error) -> Error {
        // If this fails too, the trace still replays up to where it is cut off.
        let _ = self
            .writer
            .output()
            .get()
            .and_then(|file| file.set_len(self.writer.whole_length(file.metadata()?.len())));
        Error::Recording { path: self.path.clone(), cause }
    }
}
