//! `sst1 draws`.

use std::cmp::Reverse;
use std::path::PathBuf;

use anyhow::Result;
use serde_json::{Value, json};
use sst1::inspect::{Binding, Draw, DrawKind, Draws};

use crate::console::print;
use crate::input::{CardArgs, Trace, name_range_error};
use crate::output::counted;
use crate::workbench::pixel::state_json;

const HEADING: &str = " draw    record   cost  kind       count  covered  written  path      mode";

/// List a frame's draws: its runs of commands in one state
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  sst1 draws game.bus.zst --frame 120\n  \
                        sst1 draws game.bus.zst --frame 120 --sort order --json")]
pub struct Args {
    /// The trace, plain or compressed with zstd
    trace: PathBuf,
    /// The frame, counted from 0
    #[arg(long, value_name = "N")]
    frame: u64,
    /// What comes first
    #[arg(long, value_name = "BY", value_enum, default_value_t = Sort::Cost)]
    sort: Sort,
    /// Print a JSON object for each draw, with its registers too
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    card: CardArgs,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Sort {
    /// The most work, by an estimate
    Cost,
    /// The first to be drawn
    Order,
}

pub fn run(args: Args) -> Result<()> {
    let mut trace = Trace::open(&args.trace)?;
    let mut replay = trace.replay(&args.card.options()?)?;
    replay.run_to(args.frame, &mut trace)?;
    let mut draws = Draws::default();
    while replay.frames() <= args.frame {
        let event = draws.next_event(&mut replay, &mut trace);
        if event.map_err(|error| name_range_error(error, &trace.name))?.is_none() {
            return Err(trace.lacks_frame(args.frame, &replay));
        }
    }
    trace.progress.finish_and_clear();

    let mut list: Vec<_> = draws.list().iter().enumerate().collect();
    if args.sort == Sort::Cost {
        list.sort_by_key(|(_, draw)| Reverse(draw.cost()));
    }
    let whole_cost = draws.list().iter().map(Draw::cost).sum();
    if !args.json {
        print(format_args!("{}\n\n{HEADING}", summary(args.frame, draws.list())))?;
    }
    for (number, draw) in list {
        let line = if args.json {
            as_json(args.frame, number, draw).to_string()
        } else {
            as_text(number, draw, whole_cost)
        };
        if !print(line)? {
            break;
        }
    }
    Ok(())
}

fn triangles(draw: &Draw) -> u64 {
    if draw.kind == DrawKind::Triangles { draw.commands } else { 0 }
}

/// What each of a draw's commands is.
pub fn noun(draw: &Draw) -> &'static str {
    match draw.kind {
        DrawKind::Triangles => "triangle",
        DrawKind::Fills => "fill",
        _ => "LFB write",
    }
}

fn summary(frame: u64, draws: &[Draw]) -> String {
    let sum = |of: fn(&Draw) -> u64| draws.iter().map(of).sum::<u64>();
    format!(
        "Frame {frame} has {} with {}. They cover {}, and write {}.",
        counted(draws.len() as u64, "draw"),
        counted(sum(triangles), "triangle"),
        counted(sum(|draw| draw.covered), "pixel"),
        sum(|draw| draw.written),
    )
}

fn as_text(number: usize, draw: &Draw, whole_cost: u64) -> String {
    let Draw { commands, covered, written, .. } = draw;
    let record = draw.first_record.map_or("state".into(), |record| record.to_string());
    let share = 100.0 * draw.cost() as f64 / whole_cost as f64;
    let path = if draw.detours.is_empty() { "fast".into() } else { draw.detours.join("+") };
    let textures = draw.textures.iter().map(binding_text);
    let mode = draw.mode.iter().cloned().chain(textures).collect::<Vec<_>>().join("; ");
    let kind = noun(draw);
    let line = format!(
        "{number:5} {record:>9} {share:5.1}%  {kind:9} {commands:6} {covered:8} {written:8}  {path:8}  {mode}"
    );
    line.trim_end().into()
}

fn as_json(frame: u64, number: usize, draw: &Draw) -> Value {
    let textures = draw.textures.iter().map(binding_json);
    json!({
        "frame": frame, "draw": number, "first_record": draw.first_record, "last_record": draw.last_record,
        "kind": noun(draw), "mode": draw.mode, "textures": textures.collect::<Value>(),
        "commands": draw.commands, "triangles": triangles(draw),
        "covered": draw.covered, "written": draw.written, "cost": draw.cost(),
        "fast_path": draw.detours.is_empty(), "detours": draw.detours, "state": state_json(&draw.state),
    })
}

/// The address is the one in the names of `info --textures`.
pub fn binding_text(
    Binding { tmu, address, format, size: [width, height], .. }: &Binding,
) -> String {
    format!("TMU {tmu}: {width}x{height} {format:?} at {address:#08x}")
}

pub fn binding_json(
    Binding { tmu, address, format, size: [width, height], .. }: &Binding,
) -> Value {
    json!({ "tmu": tmu, "address": address, "format": format!("{format:?}"), "width": width, "height": height })
}
