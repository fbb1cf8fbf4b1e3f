//! Writes a trace in blocks, so that it is a whole trace after each of them.

use std::io::{self, Write};
use std::path::Path;

use zerocopy::IntoBytes;
use zstd::bulk::Compressor;

use super::{Record, Start};
use crate::simd::with_default_rounding;

/// Small enough that packing one does not make a game stutter.
const BLOCK_RECORDS: usize = 1 << 16;

/// Whether a trace is written compressed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Compression {
    /// Plain.
    None,
    /// With zstd and its checksums.
    Zstd,
}

impl Compression {
    /// Compressed if the name ends in `.zst`.
    pub fn for_path(path: &Path) -> Self {
        if path.extension().is_some_and(|end| end.eq_ignore_ascii_case("zst")) {
            Self::Zstd
        } else {
            Self::None
        }
    }
}

/// Writes a trace. Its last records reach the sink in [`finish`](Self::finish).
pub struct Writer<W> {
    sink: Sink<W>,
    block: Vec<Record>,
}

struct Sink<W> {
    output: W,
    compressor: Option<Compressor<'static>>,
    packed: Vec<u8>,
    whole_bytes: u64,
}

impl<W: Write> Writer<W> {
    /// Writes the header.
    pub fn new(output: W, start: &Start, compression: Compression) -> io::Result<Self> {
        let mut sink = Sink { output, compressor: None, packed: Vec::new(), whole_bytes: 0 };
        if compression == Compression::Zstd {
            sink.compressor.insert(Compressor::new(1)?).include_checksum(true)?;
        }
        sink.write(&start.to_bytes())?;
        Ok(Self { sink, block: Vec::with_capacity(BLOCK_RECORDS) })
    }

    /// Adds a record.
    #[inline]
    pub fn push(&mut self, record: Record) -> io::Result<()> {
        self.block.push(record);
        if self.block.len() < BLOCK_RECORDS { Ok(()) } else { self.flush() }
    }

    /// Writes what is left, and gives the sink back.
    pub fn finish(mut self) -> io::Result<W> {
        self.flush()?;
        Ok(self.sink.output)
    }

    pub(super) fn flush(&mut self) -> io::Result<()> {
        if !self.block.is_empty() {
            self.sink.write(self.block.as_bytes())?;
            self.block.clear();
        }
        self.sink.output.flush()
    }

    pub(super) fn output(&self) -> &W {
        &self.sink.output
    }

    /// The length of the longest whole trace in the first `written` bytes of the output.
    pub(super) fn whole_length(&self, written: u64) -> u64 {
        if self.sink.compressor.is_some() { self.sink.whole_bytes } else { written - written % 8 }
    }
}

impl<W: Write> Sink<W> {
    fn write(&mut self, plain: &[u8]) -> io::Result<()> {
        let mut bytes = plain;
        if let Some(compressor) = &mut self.compressor {
            self.packed.clear();
            self.packed.reserve(zstd::zstd_safe::compress_bound(bytes.len()));
            with_default_rounding(|| compressor.compress_to_buffer(bytes, &mut self.packed))?;
            bytes = &self.packed;
        }
        self.output.write_all(bytes)?;
        self.whole_bytes += bytes.len() as u64;
        Ok(())
    }
}
