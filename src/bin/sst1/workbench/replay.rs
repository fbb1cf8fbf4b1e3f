//! `sst1 replay`.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::iter;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use indicatif::ProgressBar;
use serde_json::json;
use sst1::regs::offset::{FBZ_MODE, LFB_MODE, SWAPBUFFER_CMD};
use sst1::regs::{Address, Buffer, FbzMode, LfbMode, Space, SwapCommand};
use sst1::trace::{Op, Record};
use sst1::{Event, Replay, Width};

use crate::Mismatch;
use crate::console::{print, still_read};
use crate::input::{CardArgs, Trace, monitors_picture};
use crate::output::{FrameFolder, counted, write_whole};
use crate::workbench::crc_file::{CrcFile, Line};
use crate::workbench::range::Span;
use crate::workbench::video::{Pace, Video};

/// Draw a trace's frames, and list, check or save them
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  sst1 replay game.bus.zst --check game.crc --png frames\n  \
                        sst1 replay game.bus.zst --frames 120 --until 8400213 --raw buffers\n  \
                        sst1 replay game.bus.zst scale=2 --video - | ffmpeg -i - game.mp4")]
pub struct Args {
    /// The trace, plain or compressed with zstd
    trace: PathBuf,
    /// Only frames A to B − 1, counted from 0; also A.., ..B or N
    #[arg(long, value_name = "A..B")]
    frames: Option<Span>,
    /// Stop after this record, and take the frame that is being drawn as it is then
    #[arg(long, value_name = "RECORD")]
    until: Option<u64>,
    /// Print the lines of a .crc file: each frame's number, CRC-32 and size
    #[arg(long)]
    crc: bool,
    /// Compare the frames with this .crc file, and reads of pixels and counters with the trace
    #[arg(long, value_name = "FILE")]
    check: Option<PathBuf>,
    /// Write each frame into this folder, as 0000.png and so on; with --scale or --color, enhanced
    #[arg(long, value_name = "DIR")]
    png: Option<PathBuf>,
    /// Give --png the monitor's picture, with gamma and blanking, and not the stored colours
    #[arg(long, requires = "png")]
    monitor: bool,
    /// Write what the monitor shows to this file at the trace's pace, as YUV4MPEG2; - is standard output
    #[arg(long, value_name = "FILE.y4m")]
    video: Option<PathBuf>,
    /// Write each frame's buffers into this folder as little-endian words: 0000.rgb565 and 0000.aux
    #[arg(long, value_name = "DIR")]
    raw: Option<PathBuf>,
    /// Print one JSON object a line: the frames and their times with --crc, and otherwise the summary
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    card: CardArgs,
}

/// Where the frames go.
struct Outputs<'a> {
    args: &'a Args,
    png: Option<FrameFolder>,
    raw: Option<FrameFolder>,
    video: Option<Video<'a>>,
    pace: Pace,
    progress: ProgressBar,
    frames: u64,
}

impl Args {
    fn inputs(&self) -> Vec<&Path> {
        [self.trace.as_path()].into_iter().chain(self.check.as_deref()).collect()
    }

    fn is_piped(&self) -> bool {
        self.video.as_deref() == Some(Path::new("-"))
    }

    /// Whether there is work for it when nobody reads its standard output.
    fn has_files(&self) -> bool {
        let video = self.video.as_ref().filter(|_| !self.is_piped());
        self.check.is_some() || self.png.is_some() || self.raw.is_some() || video.is_some()
    }
}

impl<'a> Outputs<'a> {
    fn new(args: &'a Args, video: Option<Video<'a>>, progress: ProgressBar) -> Result<Self> {
        let [png, raw] =
            [&args.png, &args.raw].map(|path| path.as_deref().map(FrameFolder::create));
        let (png, raw) = (png.transpose()?, raw.transpose()?);
        Ok(Self { args, png, raw, video, pace: Pace::default(), progress, frames: 0 })
    }

    /// Has `work` go on with any video. Says whether anybody still wants anything.
    fn film(&mut self, work: impl FnOnce(&mut Video) -> io::Result<()>) -> Result<bool> {
        let Some(video) = &mut self.video else { return Ok(true) };
        let written = work(video);
        if !self.args.is_piped() {
            written?;
        } else if !still_read(written)? {
            self.video = None;
            return Ok(self.args.has_files());
        }
        Ok(true)
    }

    /// Puts the front buffer out. Gives its line, unless nobody wants any more.
    fn take(&mut self, number: u64, replay: &mut Replay) -> Result<Option<Line>> {
        let (args, line, time) = (self.args, Line::of(number, replay.frame()), self.pace.shown);
        self.frames += 1;
        if !self.film(|video| video.take_frame(replay.card(), time))? {
            return Ok(None);
        }
        if args.crc {
            let mut json = line.json();
            json["seconds"] = (time as f64 / 1e9).into();
            let text = if args.json { json.to_string() } else { line.to_string() };
            let is_read = self.progress.suspend(|| print(text))?;
            if !is_read && !args.has_files() {
                return Ok(None);
            }
        }
        if let Some(folder) = &self.png {
            let camera = if args.monitor { monitors_picture } else { args.card.camera() };
            folder.write(number, &camera(replay.card()), &args.inputs())?;
        }
        if let Some(folder) = &self.raw {
            folder.write_raw(number, replay, &args.inputs())?;
        }
        Ok(Some(line))
    }
}

pub fn run(args: Args) -> Result<()> {
    let mut outcome = None;
    if args.is_piped() {
        ensure!(
            !args.crc && !args.json,
            "--video - takes standard output, so --crc and --json cannot"
        );
        ensure!(
            !io::stdout().is_terminal(),
            "--video - is for a pipe, as in `| ffmpeg -i - game.mp4`"
        );
        let mut output = BufWriter::new(io::stdout());
        outcome = replay(&args, Some(Video::new(&mut output)))?;
        still_read(output.flush())?;
    } else if let Some(path) = &args.video {
        write_whole(path, &args.inputs(), |file| {
            replay(&args, Some(Video::new(file))).map(|it| outcome = it)
        })?;
    } else {
        outcome = replay(&args, None)?;
    }
    let Some(Outcome { frames, unfinished, mismatch }) = outcome else { return Ok(()) };
    if !args.crc && !args.is_piped() {
        summary(&args, frames, unfinished, &mismatch).map(print).transpose()?;
    }
    if let Some(difference) = mismatch {
        bail!(Mismatch(format!("{}: {difference}", args.trace.display())));
    }
    Ok(())
}

struct Outcome {
    frames: u64,
    unfinished: Option<u64>,
    mismatch: Option<String>,
}

/// Gives nothing if nobody wanted the rest.
fn replay<'a>(args: &'a Args, video: Option<Video<'a>>) -> Result<Option<Outcome>> {
    let wanted = args.frames.map_or(0..u64::MAX, Span::range);
    let mut trace = Trace::open(&args.trace)?;
    let mut expected =
        args.check.as_deref().map(|it| CrcFile::open(it, wanted.start)).transpose()?;
    let mut replay = trace.replay(&args.card.options()?)?;
    let mut outputs = Outputs::new(args, video, trace.progress.clone())?;

    let limit = args.until.map_or(usize::MAX, |record| record.saturating_add(1) as usize);
    let (mut mismatch, mut last_record, mut last_swap) = (None, None, 0);
    let mut records =
        trace.by_ref().take(limit).inspect(|record| last_record = record.as_ref().ok().copied());
    while mismatch.is_none() && replay.frames() < wanted.end {
        // The records pause when the video wants to look at the monitor.
        let (due, now) =
            (outputs.video.as_ref().map_or(u64::MAX, Video::due), &mut outputs.pace.now);
        let mut until_due = iter::from_fn(|| {
            let record = if *now > due { None } else { records.next() }?;
            let time = record.as_ref().ok().filter(|it| it.op() == Op::Time);
            *now = now.saturating_add(time.map_or(0, |it| it.value().into()));
            Some(record)
        });
        let Some(event) = replay.next_event(&mut until_due)? else {
            let now = outputs.pace.now;
            if now <= due {
                break;
            } else if outputs.film(|video| video.look(replay.card(), now))? {
                continue;
            }
            return Ok(None);
        };
        mismatch = match event {
            Event::Frame { number, swap, .. } => {
                outputs.pace.swap(replay.card(), swap);
                last_swap = replay.position();
                if number < wanted.start {
                    continue;
                }
                let Some(line) = outputs.take(number, &mut replay)? else { return Ok(None) };
                expected.as_mut().map(|file| file.compare(line)).transpose()?.flatten()
            }
            Event::WrongRead { position, record, value, .. }
                if expected.is_some() && replay.frames() >= wanted.start =>
            {
                Some(format!(
                    "record {position}, before frame {}: the read at {:#08x} gives {value:#010x}, but {:#010x} was recorded",
                    replay.frames(),
                    record.address(),
                    record.value()
                ))
            }
            _ => None,
        };
    }

    let (frames, mut unfinished) = (replay.frames(), None);
    if mismatch.is_some() {
        // Damage to a compressed trace shows only at its checksum, and is the likelier cause.
        trace.try_for_each(|record| record.map(drop))?;
    } else if frames == wanted.end {
        // All that was asked for is done.
    } else if let Some(record) = args.until {
        if replay.position() <= record {
            return Err(trace.lacks_record(record, replay.position()));
        }
        let current = frames - u64::from(last_swap == replay.position());
        ensure!(
            current >= wanted.start,
            "{}: record {record} belongs to frame {current}, which comes before frame {}",
            trace.name,
            wanted.start
        );
        unfinished = last_record.filter(|_| current == frames).map(|last| (current, last));
    } else if let Some(file) = &mut expected
        && file.next_line()?.is_some()
    {
        let missing = frames.max(wanted.start);
        mismatch =
            Some(format!("frame {missing} is in {}, but the trace ends before it", file.name));
    } else if let Some(span) = args.frames.filter(|span| frames <= span.last_needed()) {
        return Err(trace.lacks_frame(span.last_needed(), &replay));
    }
    if let Some((number, last_record)) = unfinished {
        show_unfinished(&mut replay, last_record);
        outputs.pace.swap(replay.card(), SwapCommand::WAIT);
        outputs.take(number, &mut replay)?;
    }
    let end = outputs.pace.shown.saturating_add(outputs.pace.stay);
    outputs.film(|video| video.write_until(end))?;
    let is_empty = outputs.video.is_some_and(|video| video.pictures == 0);
    ensure!(!is_empty, "{}: it has no frame to make a video of", trace.name);

    trace.progress.finish_and_clear();
    let unfinished = unfinished.map(|(number, _)| number);
    Ok(Some(Outcome { frames: outputs.frames, unfinished, mismatch }))
}

/// Brings the buffer that is being drawn into to the front.
fn show_unfinished(replay: &mut Replay, last_record: Record) {
    let card = replay.card();
    let wrote_lfb = matches!(last_record.op(), Op::Write(_))
        && Address::from(last_record.address()).space() == Space::Lfb;
    let target = if wrote_lfb {
        LfbMode::from(card.read(LFB_MODE, Width::Word).0).write_target()
    } else {
        FbzMode::from(card.read(FBZ_MODE, Width::Word).0).target()
    };
    if target == Buffer::Back {
        card.write(SWAPBUFFER_CMD, Width::Word, 0);
    }
}

fn summary(
    args: &Args,
    frames: u64,
    unfinished: Option<u64>,
    mismatch: &Option<String>,
) -> Option<String> {
    let name = args.trace.display().to_string();
    let [png, raw, video] = [&args.png, &args.raw, &args.video]
        .map(|folder| folder.as_ref().map(|it| it.display().to_string()));
    if args.json {
        let summary = json!({
            "trace": name, "frames": frames, "checked": args.check.is_some(),
            "mismatch": mismatch, "png": png, "raw": raw, "video": video, "unfinished": unfinished,
        });
        return Some(summary.to_string());
    }
    let mut folders: Vec<_> = png.into_iter().chain(raw).chain(video).collect();
    folders.dedup();
    let parts = [
        Some(format!("{name}: {}", counted(frames, "frame"))),
        unfinished.map(|number| format!("of which frame {number} is unfinished")),
        args.check.as_ref().map(|_| {
            if unfinished.is_some() { "the others as expected" } else { "all as expected" }.into()
        }),
        (!folders.is_empty()).then(|| format!("written to {}", folders.join(" and "))),
    ];
    mismatch.is_none().then(|| parts.into_iter().flatten().collect::<Vec<_>>().join(", "))
}
