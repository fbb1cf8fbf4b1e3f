//! `sst1 cut`.

use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;
use sst1::trace::{Compression, Writer};

use crate::console::print;
use crate::input::{CardArgs, Trace};
use crate::output::{counted, write_whole};
use crate::workbench::range::Span;

/// Keep some frames as a trace that stands alone
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sst1 cut game.bus.zst --frames 100..110 -o glitch.bus.zst")]
pub struct Args {
    /// The trace, plain or compressed with zstd
    trace: PathBuf,
    /// Frames A to B − 1, counted from 0; also A.., ..B or N
    #[arg(long, value_name = "A..B")]
    frames: Span,
    /// The trace to write, compressed if its name ends in .zst
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Print a JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    card: CardArgs,
}

pub fn run(args: Args) -> Result<()> {
    let mut trace = Trace::open(&args.trace)?;
    let mut replay = trace.replay(&args.card.options()?)?;
    let frames = args.frames.range();
    let mut skipped = 0;
    write_whole(&args.output, &[&args.trace], |output| {
        replay.run_to(frames.start, &mut trace)?;
        skipped = replay.position();
        let start = if frames.start == 0 && trace.start().state().is_none() {
            trace.start().clone()
        } else {
            replay.start_of_cut(frames.end - frames.start)
        };
        let mut writer = Writer::new(output, &start, Compression::for_path(&args.output))?;
        let mut copied = trace.by_ref().map(|record| {
            let record = record?;
            writer.push(record)?;
            anyhow::Ok(record)
        });
        replay.run_to(frames.end, &mut copied)?;
        if replay.frames() <= args.frames.last_needed() {
            return Err(trace.lacks_frame(args.frames.last_needed(), &replay));
        }
        writer.finish()?;
        Ok(())
    })?;
    trace.progress.finish_and_clear();

    let (name, first) = (args.output.display(), frames.start);
    let (frames, records) = (replay.frames() - first, replay.position() - skipped);
    let report = if args.json {
        json!({ "output": name.to_string(), "first_frame": first, "frames": frames, "records": records })
            .to_string()
    } else {
        format!(
            "{name}: {} from frame {first} on, in {}",
            counted(frames, "frame"),
            counted(records, "record")
        )
    };
    print(report).map(drop)
}
