//! What several commands take in: a trace, and the choice of renderer.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use sst1::inspect::OutOfRange;
use sst1::trace::{Reader, Record, Start};
use sst1::{Card, Checkpoint, Options, Picture, PixelFormat, Replay, Target};
use zerocopy::IntoBytes;

/// The card's options, for a command that draws.
#[derive(clap::Args)]
pub struct CardArgs {
    /// The card's options, such as scale=2 color=24 threads=1. Naming gamma or filter makes
    /// pictures the monitor's, and not the stored colours
    #[arg(value_name = "OPTION=VALUE")]
    items: Vec<String>,
    #[command(flatten)]
    flags: CardFlags,
}

/// The commonest of them have flags too.
#[derive(clap::Args)]
#[command(next_help_heading = "Flags for the card's options")]
pub struct CardFlags {
    /// Threads that draw, this one included
    #[arg(long, value_name = "N")]
    threads: Option<String>,
    /// reference, portable, avx2, avx512 or neon
    #[arg(long, value_name = "B")]
    backend: Option<String>,
    /// Also draw at so many times the resolution, up to 4; in a window also auto
    #[arg(long, value_name = "N")]
    scale: Option<String>,
    /// With 24, also draw at 8 bits a channel, undithered
    #[arg(long, value_name = "BITS")]
    color: Option<String>,
    /// Average that picture down to the card's size
    #[arg(long)]
    downsample: bool,
}

impl CardArgs {
    pub fn options(&self) -> Result<Options> {
        self.flags.options(&self.items)
    }

    /// For a window, which has a clock and a screen.
    pub fn live_options(&self) -> Result<Options> {
        self.flags.live_options(&self.items)
    }

    /// What takes the picture of a frame.
    pub fn camera(&self) -> fn(&mut Card) -> Picture {
        let text = self.items.join(" ").to_lowercase();
        if text.contains("gamma") || text.contains("filter") {
            monitors_picture
        } else {
            Card::picture
        }
    }
}

pub fn monitors_picture(card: &mut Card) -> Picture {
    let mut picture = card.picture();
    let (lines, pitch) = (0..picture.height, 4 * picture.width as usize);
    let pixels = picture.pixels.as_mut_bytes();
    card.scan_out(Target { format: PixelFormat::Xrgb8888, lines, pixels, pitch })
        .expect("both have one size");
    picture
}

impl CardFlags {
    pub fn options(&self, items: &[String]) -> Result<Options> {
        let options = self.live_options(items)?;
        const WHERE: &str = "is for a window that plays in real time: `sst1 run`, `play` or `demo`";
        ensure!(
            !options.has_auto_scale(),
            "scale=auto {WHERE}. Name a scale from 1 to {}",
            Options::MAX_SCALE
        );
        ensure!(!options.stats, "stats=on {WHERE}");
        ensure!(!options.messages, "messages=on {WHERE}");
        Ok(options)
    }

    fn live_options(&self, items: &[String]) -> Result<Options> {
        let Self { threads, backend, scale, color, downsample } = self;
        let downsample = &downsample.then(|| "on".to_owned());
        let flags = [
            ("threads", threads),
            ("backend", backend),
            ("scale", scale),
            ("color", color),
            ("downsample", downsample),
        ];
        let flags =
            flags.into_iter().filter_map(|(key, value)| Some(format!("{key}={}", value.as_ref()?)));
        let mut options: Options =
            flags.chain(items.iter().cloned()).collect::<Vec<_>>().join(" ").parse()?;
        options.check()?;
        ensure!(options.record.is_none(), "record is for `sst1 run`; `sst1 cut` copies a trace");
        options.largest_picture = [u32::MAX; 2];
        Ok(options)
    }
}

/// A file, and a bar that shows on a terminal how much of it has been read.
pub fn open_with_progress(path: &Path) -> Result<(impl Read + use<>, ProgressBar)> {
    let name = path.display().to_string();
    let file = File::open(path).context(name.clone())?;
    let progress = ProgressBar::new(file.metadata().context(name.clone())?.len())
        .with_style(ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}%")?)
        .with_message(name)
        .with_finish(ProgressFinish::AndClear);
    Ok((progress.wrap_read(file), progress))
}

/// `bytes` as UTF-8, from that or from whatever a byte order mark says.
pub fn decode_text(bytes: impl Read) -> impl BufRead {
    BufReader::new(
        DecodeReaderBytesBuilder::new()
            .encoding(Some(encoding_rs::UTF_8))
            .bom_override(true)
            .build(bytes),
    )
}

/// Puts the trace's name before a frame or pixel out of range. Other errors have it already.
pub fn name_range_error(error: anyhow::Error, name: &str) -> anyhow::Error {
    if error.is::<OutOfRange>() { error.context(name.to_owned()) } else { error }
}

/// A trace that can be read more than once.
pub enum Source {
    File(PathBuf),
    Memory { name: String, open: Box<dyn Fn() -> Box<dyn Read>> },
}

impl Source {
    pub fn name(&self) -> String {
        match self {
            Self::File(path) => path.display().to_string(),
            Self::Memory { name, .. } => name.clone(),
        }
    }

    /// A card at `checkpoint` or at the start, and the records that follow.
    pub fn replay(
        &self,
        checkpoint: Option<&Checkpoint>,
        options: &Options,
    ) -> Result<(Replay, Trace)> {
        let mut trace = match self {
            Self::File(path) => {
                ensure!(
                    path.metadata().context(self.name())?.is_file(),
                    "{}: not an ordinary file, and this command reads it more than once",
                    self.name()
                );
                Trace::open(path)?
            }
            Self::Memory { open, .. } => Trace::new(open(), self.name(), ProgressBar::hidden())?,
        };
        let replay = match checkpoint {
            Some(checkpoint) => Replay::resume(checkpoint, options)?,
            None => trace.replay(options)?,
        };
        trace.by_ref().take(replay.position() as usize).try_for_each(|record| record.map(drop))?;
        Ok((replay, trace))
    }
}

/// A trace being streamed. Its errors name the file, and a terminal shows how far it has come.
pub struct Trace {
    reader: Reader<'static>,
    pub name: String,
    pub progress: ProgressBar,
}

impl Trace {
    pub fn open(path: &Path) -> Result<Self> {
        let (file, progress) = open_with_progress(path)?;
        Self::new(file, path.display().to_string(), progress)
    }

    fn new(bytes: impl Read + 'static, name: String, progress: ProgressBar) -> Result<Self> {
        let reader = Reader::new(bytes).context(name.clone())?;
        Ok(Self { reader, name, progress })
    }

    pub fn start(&self) -> &Start {
        self.reader.start()
    }

    /// The card that it starts with.
    pub fn replay(&self, options: &Options) -> Result<Replay> {
        Replay::new(self.start(), options).context(self.name.clone())
    }

    /// The error for a frame that lies beyond the end, which `replay` has reached.
    pub fn lacks_frame(&self, wanted: u64, replay: &Replay) -> anyhow::Error {
        name_range_error(OutOfRange::Frame { wanted, frames: replay.frames() }.into(), &self.name)
    }

    /// The same for a record, if there are so many.
    pub fn lacks_record(&self, wanted: u64, records: u64) -> anyhow::Error {
        let valid = records.checked_sub(1).map(|last| format!("the records are 0 to {last}"));
        let valid = valid.unwrap_or("the trace has none".into());
        anyhow!("{}: there is no record {wanted}: {valid}", self.name)
    }
}

impl Iterator for Trace {
    type Item = Result<Record>;

    #[inline]
    fn next(&mut self) -> Option<Result<Record>> {
        Some(self.reader.next()?.with_context(|| self.name.clone()))
    }
}
