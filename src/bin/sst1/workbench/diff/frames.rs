//! One side of a comparison: a trace's frames, or a folder's.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use sst1::{Options, Replay};

use super::folder::Folder;
use crate::input::Trace;

/// A buffer's words, from the top row down.
pub struct Image {
    pub size: [u32; 2],
    /// Otherwise the size is a guess from their number.
    pub is_size_known: bool,
    pub words: Vec<u16>,
}

impl Image {
    /// Takes `size` in place of a guess, if that fits.
    pub fn adopt(&mut self, size: [u32; 2]) {
        if !self.is_size_known && u64::from(size[0]) * u64::from(size[1]) == self.words.len() as u64
        {
            (self.size, self.is_size_known) = (size, true);
        }
    }
}

/// A frame's colour buffer and its aux buffer, as far as a side has them.
pub type Buffers = [Option<Image>; 2];

pub enum Frames {
    Trace(Box<(Trace, Replay)>),
    Folder(Folder),
}

impl Frames {
    pub fn open(path: &Path, options: &Options) -> Result<Self> {
        if path.is_dir() {
            return Ok(Self::Folder(Folder::open(path).context(path.display().to_string())?));
        }
        let trace = Trace::open(path)?;
        let replay = trace.replay(options)?;
        Ok(Self::Trace(Box::new((trace, replay))))
    }

    /// The first number from `least` on that may be a frame's, unless a folder has run out.
    pub fn next_number(&self, least: u64) -> Option<u64> {
        match self {
            Self::Trace(_) => Some(least),
            Self::Folder(Folder(files)) => files.range(least..).next().map(|(&number, _)| number),
        }
    }

    /// Frame `number`, if there is one. The numbers asked for must rise. A trace's aux buffer is
    /// read only `with_aux`.
    pub fn buffers(&mut self, number: u64, with_aux: bool) -> Result<Option<Buffers>> {
        match self {
            Self::Trace(both) => {
                let (trace, replay) = &mut **both;
                Ok(replay.run_to(number + 1, trace)?.then(|| {
                    let aux = if with_aux { replay.aux() } else { None };
                    let frame = replay.frame();
                    let size = [frame.width, frame.height];
                    [Some(frame.pixels.clone()), aux]
                        .map(|words| Some(Image { size, is_size_known: true, words: words? }))
                }))
            }
            Self::Folder(folder) => folder.buffers(number),
        }
    }

    /// Takes the progress bar away. Damage to a compressed trace shows only at its checksum, so
    /// before a difference is believed, the rest is read.
    pub fn close(&mut self, differs: bool) -> Result<()> {
        if let Self::Trace(both) = self {
            if differs {
                both.0.try_for_each(|record| record.map(drop))?;
            }
            both.0.progress.finish_and_clear();
        }
        Ok(())
    }

    /// The first and last frames, in words. It takes a trace to its end.
    pub fn extent(&mut self) -> Result<String> {
        let ends = match self {
            Self::Trace(both) => {
                both.1.run_to(u64::MAX, &mut both.0)?;
                Some(0).zip(both.1.frames().checked_sub(1))
            }
            Self::Folder(Folder(files)) => {
                files.keys().next().copied().zip(files.keys().next_back().copied())
            }
        };
        Ok(ends.map_or("no frames".into(), |(first, last)| format!("frames {first} to {last}")))
    }

    /// The files in a folder.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        let files = if let Self::Folder(folder) = self { Some(folder.0.values()) } else { None };
        files.into_iter().flatten().flatten().flatten().map(PathBuf::as_path)
    }
}
