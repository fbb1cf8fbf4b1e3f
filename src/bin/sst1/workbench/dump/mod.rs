//! `sst1 dump`.

mod polls;

use std::io::{self, BufWriter, IsTerminal, Write};
use std::iter;
use std::path::PathBuf;

use anyhow::Result;
use indicatif::ProgressDrawTarget;
use serde_json::json;
use sst1::regs::offset::*;
use sst1::regs::{Address, RegisterAddress, Space};
use sst1::trace::text::{Header, Line};
use sst1::trace::{Op, Record};
use sst1::{Options, Replay, Width};

use crate::console::still_read;
use crate::input::Trace;
use crate::output::write_whole;
use crate::workbench::range::Span;
use polls::Polls;

/// Print a trace as text, with register names and decoded fields
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  sst1 dump game.bus.zst -o game.txt\n  \
                        sst1 dump game.bus.zst --records 5000..5040")]
pub struct Args {
    /// The trace, plain or compressed with zstd
    trace: PathBuf,
    /// Only the records that draw frames A to B − 1; also A.., ..B or N
    #[arg(long, value_name = "A..B")]
    frames: Option<Span>,
    /// Only records A to B − 1, counted from 0, each with its number
    #[arg(long, value_name = "A..B", conflicts_with = "frames")]
    records: Option<Span>,
    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Give each of a run of equal reads its own line, as --records and --json do
    #[arg(long)]
    unfolded: bool,
    /// Print a JSON object for each record
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    let mut trace = Trace::open(&args.trace)?;
    if let Some(path) = &args.output {
        return write_whole(path, &[&args.trace], |output| dump(&args, &mut trace, output));
    }
    if io::stdout().is_terminal() {
        trace.progress.set_draw_target(ProgressDrawTarget::hidden());
    }
    let mut output = BufWriter::new(io::stdout().lock());
    // The trace's errors are of another type.
    let written = match dump(&args, &mut trace, &mut output) {
        Ok(()) => output.flush(),
        Err(error) => Err(error.downcast::<io::Error>()?),
    };
    still_read(written).map(drop)
}

fn dump(args: &Args, trace: &mut Trace, output: &mut dyn Write) -> Result<()> {
    // It draws nothing, and only follows the frames and the meaning of addresses.
    let mut card = trace.replay(&Options::default())?;
    card.run_to(u64::MAX, &mut iter::empty::<Result<_>>())?;
    if args.frames.or(args.records).is_none() && !args.json {
        write!(output, "{}", Header(trace.start()))?;
    }
    let [frames, records] =
        [args.frames, args.records].map(|span| span.map_or(0..u64::MAX, Span::range));
    let folds = !(args.unfolded || args.json || args.records.is_some());

    let (mut position, mut polls) = (0, Polls::default());
    while position < records.end && card.frames() < frames.end {
        // A trace that is cut off shows all that it holds.
        let Some(record) = trace.next().transpose().inspect_err(|_| _ = polls.flush(output))?
        else {
            break;
        };
        let (frame, line) = (card.frames(), spell(record, &mut card));
        if steers(record) {
            card.next_event(&mut iter::once(anyhow::Ok(record)))?;
        }
        if position < records.start || frame < frames.start {
            // Not asked for.
        } else if folds && polls.take(record, line, output)? {
            // Held back.
        } else if args.json {
            let (address, value, text) = (record.address(), record.value(), line.to_string());
            let object = json!({ "record": position, "frame": frame, "address": address, "value": value, "text": text });
            writeln!(output, "{object}")?;
        } else if card.frames() > frame {
            writeln!(output, "{line}  # record {position}: frame {frame}\n")?;
        } else if args.records.is_some() || draws(record) {
            writeln!(output, "{line}  # record {position}")?;
        } else {
            writeln!(output, "{line}")?;
        }
        position += 1;
    }
    polls.flush(output)?;

    if let Some(span) = args.frames.filter(|span| card.frames() <= span.last_needed()) {
        return Err(trace.lacks_frame(span.last_needed(), &card));
    }
    if let Some(span) = args.records.filter(|span| position <= span.last_needed()) {
        return Err(trace.lacks_record(span.last_needed(), position));
    }
    Ok(())
}

fn spell(record: Record, replay: &mut Replay) -> Line {
    let mut read = |offset| replay.card().read(offset, Width::Word).0;
    Line::new(record).for_card(read(FBI_INIT3).into(), read(LFB_MODE).into())
}

/// The offset of the register that `record` writes.
pub fn register(record: Record) -> Option<u32> {
    let is_register = Address::from(record.address()).space() == Space::Registers;
    (is_register && matches!(record.op(), Op::Write(_)))
        .then(|| RegisterAddress::from(record.address()).offset())
}

fn draws(record: Record) -> bool {
    matches!(register(record), Some(TRIANGLE_CMD | FTRIANGLE_CMD | FASTFILL_CMD))
}

/// Whether `record` can swap, or change what an address means.
fn steers(record: Record) -> bool {
    // A word at an odd half reaches the next register too.
    let straddles = !record.address().is_multiple_of(4);
    matches!(record.op(), Op::ConfigWrite(_))
        || register(record)
            .is_some_and(|offset| straddles || offset > FTRIANGLE_CMD && !draws(record))
}
