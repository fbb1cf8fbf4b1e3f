//! One side of a comparison: a trace's frames, or a folder's.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use sst1::{Card, Picture, Replay};

use super::folder::Folder;
use crate::input::{CardArgs, Trace};

/// A buffer's words, from the top row down.
pub struct Image {
    pub size: [u32; 2],
    /// Otherwise the size is a guess from their number.
    pub is_size_known: bool,
    pub words: Vec<u32>,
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

/// A frame, as far as a side has it.
#[derive(Default)]
pub struct Buffers {
    pub color: Option<Image>,
    pub aux: Option<Image>,
    /// With 8 bits a channel.
    pub picture: Option<Image>,
    /// That is a file's, and shows no more than the colour buffer.
    pub is_widened: bool,
    pub is_drawn: bool,
}

pub enum Frames {
    /// With what takes its enhanced pictures, if it has any.
    Trace(Box<(Trace, Replay)>, Option<Camera>),
    Folder(Folder),
}

type Camera = fn(&mut Card) -> Picture;

impl Frames {
    /// Also gives the number of its one frame, if that is all that `path` names.
    pub fn open(path: &Path, card: &CardArgs) -> Result<(Self, Option<u64>)> {
        let (options, name) = (card.options()?, || path.display().to_string());
        if path.is_dir() {
            return Ok((Self::Folder(Folder::open(path).with_context(name)?), None));
        } else if let Some((folder, number)) = Folder::of_one(path) {
            return Ok((Self::Folder(folder), Some(number)));
        }
        let numbered = path.to_str().filter(|_| !path.exists()).and_then(|it| it.rsplit_once(':'));
        let numbered = numbered
            .and_then(|(path, number)| Some((Path::new(path), number.parse::<u32>().ok()?)));
        let trace = Trace::open(numbered.map_or(path, |it| it.0))?;
        let replay = trace.replay(&options)?;
        let camera = (options.scale > 1 || options.true_color).then(|| card.camera());
        Ok((Self::Trace(Box::new((trace, replay)), camera), numbered.map(|it| it.1.into())))
    }

    /// The first number from `least` on that may be a frame's, unless a folder has run out.
    pub fn next_number(&self, least: u64) -> Option<u64> {
        match self {
            Self::Trace(..) => Some(least),
            Self::Folder(Folder(files)) => files.range(least..).next().map(|(&number, _)| number),
        }
    }

    /// Frame `number`, if there is one. The numbers asked for must rise. A trace's aux buffer is
    /// read only `with_aux`.
    pub fn buffers(&mut self, number: u64, with_aux: bool) -> Result<Option<Buffers>> {
        match self {
            Self::Trace(both, camera) => {
                let (trace, replay) = &mut **both;
                Ok(replay.run_to(number + 1, trace)?.then(|| {
                    let image = |size, words| Image { size, is_size_known: true, words };
                    let picture = camera.map(|camera| camera(replay.card()));
                    let picture = picture.map(|it| {
                        image(
                            [it.width, it.height],
                            it.pixels.iter().map(|it| it & 0xFF_FFFF).collect(),
                        )
                    });
                    let aux = if with_aux { replay.aux() } else { None };
                    let frame = replay.frame();
                    let [color, aux] = [Some(&frame.pixels), aux.as_ref()].map(|words| {
                        Some(image(
                            [frame.width, frame.height],
                            words?.iter().map(|&it| it.into()).collect(),
                        ))
                    });
                    Buffers { color, aux, picture, is_widened: false, is_drawn: true }
                }))
            }
            Self::Folder(folder) => folder.buffers(number),
        }
    }

    /// Takes the progress bar away. Damage to a compressed trace shows only at its checksum, so
    /// before a difference is believed, the rest is read.
    pub fn close(&mut self, differs: bool) -> Result<()> {
        if let Self::Trace(both, _) = self {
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
            Self::Trace(both, _) => {
                both.1.run_to(u64::MAX, &mut both.0)?;
                Some(0).zip(both.1.frames().checked_sub(1))
            }
            Self::Folder(Folder(files)) => {
                files.keys().next().copied().zip(files.keys().next_back().copied())
            }
        };
        Ok(ends.map_or("no frames".into(), |(first, last)| format!("frames {first} to {last}")))
    }

    /// Those that it reads.
    pub fn files(&self) -> Vec<&Path> {
        match self {
            Self::Trace(both, _) => vec![Path::new(&both.0.name)],
            Self::Folder(folder) => {
                folder.0.values().flatten().flatten().map(PathBuf::as_path).collect()
            }
        }
    }
}
