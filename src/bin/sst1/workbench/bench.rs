//! `sst1 bench`.

use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use cpu_time::ProcessTime;
use serde_json::{Value, json};
use sst1::regs::offset::SWAPBUFFER_CMD;
use sst1::regs::{Address, RegisterAddress, Space};
use sst1::statistics::Statistics;
use sst1::trace::{Op, Record, Start};
use sst1::{Card, Options, PixelFormat, Target};

use crate::console::print;
use crate::input::{CardFlags, Trace};

/// A trace is held in memory, up to 4 GiB of it.
const MAX_RECORDS: usize = 1 << 29;

/// Time traces: from memory, an access at a time, until the last pixel is drawn
///
/// With a scale or 24 bits, the monitor's picture of every frame is taken too, straight after its swap.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sst1 bench game.bus.zst --threads 2 --runs 5")]
pub struct Args {
    /// The traces, plain or compressed with zstd, and the card's options
    #[arg(required = true, value_name = "TRACE|OPTION=VALUE")]
    words: Vec<PathBuf>,
    #[command(flatten)]
    card: CardFlags,
    /// Report the best of this many runs, each on a new card
    #[arg(long, value_name = "N", default_value = "3")]
    runs: NonZeroU32,
    /// Print one JSON object a line, with what left the fast path and what drained the queue
    #[arg(long)]
    json: bool,
}

#[derive(Default)]
struct Run {
    elapsed: Duration,
    cpu: Duration,
    frames: u64,
    statistics: Statistics,
}

pub fn run(args: Args) -> Result<()> {
    let is_option = |word: &PathBuf| word.to_string_lossy().contains('=') && !word.exists();
    let (items, traces): (Vec<_>, Vec<_>) = args.words.into_iter().partition(is_option);
    ensure!(!traces.is_empty(), "name a trace to time");
    let items: Vec<_> = items.iter().map(|item| item.to_string_lossy().into_owned()).collect();
    let mut options = args.card.options(&items)?;
    let mut screen = Vec::new();
    for path in &traces {
        let (start, records) = load(path)?;
        (options.board, options.vsync) = (start.board(), false);
        let runs: Result<Vec<_>> =
            (0..args.runs.get()).map(|_| time(&start, &records, &options, &mut screen)).collect();
        let runs = runs.context(path.display().to_string())?;
        let Run { elapsed, cpu, frames, statistics } =
            runs.into_iter().min_by_key(|run| run.elapsed).unwrap_or_default();

        let (trace, seconds, cpu_seconds) =
            (path.display().to_string(), elapsed.as_secs_f64(), cpu.as_secs_f64());
        let fps = if frames == 0 { 0.0 } else { frames as f64 / seconds };
        let line = if args.json {
            let figures = json!({
                "trace": trace, "frames": frames,
                "seconds": seconds, "cpu_seconds": cpu_seconds, "fps": fps,
                "backend": options.backend.unwrap_or_default().name(),
                "queued": Value::from_iter(statistics.queued.named()),
                "detours": Value::from_iter(statistics.detours.named()),
                "drains": Value::from_iter(statistics.drains.named()),
                "evictions": Value::from_iter(statistics.evictions.named()),
            });
            figures.to_string()
        } else {
            format!(
                "{trace}: {frames} frames in {seconds:.4} s ({cpu_seconds:.4} s of CPU), {fps:.1} frames a second"
            )
        };
        if !print(line)? {
            break;
        }
    }
    Ok(())
}

fn load(path: &Path) -> Result<(Start, Vec<Record>)> {
    let mut trace = Trace::open(path)?;
    let mut records = Vec::new();
    while let Some(record) = trace.next() {
        ensure!(
            records.len() < MAX_RECORDS,
            "{}: over the limit of {MAX_RECORDS} records for a benchmark",
            trace.name
        );
        records
            .try_reserve(1)
            .with_context(|| format!("{}: does not fit in memory", trace.name))?;
        records.push(record?);
    }
    Ok((trace.start().clone(), records))
}

fn time(start: &Start, records: &[Record], options: &Options, screen: &mut Vec<u8>) -> Result<Run> {
    let mut card = Card::new(options)?;
    if let Some(state) = start.state() {
        card.load_state(state)?;
    }
    let swaps_before = card.display().swaps;
    card.set_largest_picture(u32::MAX, u32::MAX);
    let frames: Vec<_> = records.split_inclusive(is_swap).collect();

    let (clock, cpu_clock) = (Instant::now(), ProcessTime::now());
    if start.state().is_some() {
        // Releases whatever swap was waiting when the state was saved.
        card.advance(u64::MAX);
    }
    for frame in frames {
        perform(&mut card, frame);
        if options.scale > 1 || options.true_color {
            take_picture(&mut card, screen)?;
        }
    }
    card.finish();
    Ok(Run {
        elapsed: clock.elapsed(),
        cpu: cpu_clock.elapsed(),
        frames: card.display().swaps.wrapping_sub(swaps_before),
        statistics: card.statistics(),
    })
}

#[inline(never)]
fn perform(card: &mut Card, records: &[Record]) {
    for &record in records {
        std::hint::black_box(card.perform(record));
    }
}

fn take_picture(card: &mut Card, pixels: &mut Vec<u8>) -> Result<()> {
    let display = card.display();
    let (pitch, height) = (4 * display.picture_width as usize, display.picture_height);
    pixels.resize(pixels.len().max(pitch * height as usize), 0);
    Ok(card.scan_out(Target { format: PixelFormat::Xrgb8888, lines: 0..height, pixels, pitch })?)
}

fn is_swap(record: &Record) -> bool {
    matches!(record.op(), Op::Write(_))
        && Address::from(record.address()).space() == Space::Registers
        && RegisterAddress::from(record.address()).offset() == SWAPBUFFER_CMD
}
