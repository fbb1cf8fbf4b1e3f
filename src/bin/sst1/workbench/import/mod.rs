//! `sst1 import`, for SpinalVoodoo's traces. `docs/workbench.md` says what becomes of what.

mod entries;
mod layout;
mod state;

use std::io::BufReader;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::json;
use sst1::driver::Driver;
use sst1::regs::offset::{SWAPBUFFER_CMD, config};
use sst1::regs::{Buffer, InitEnable};
use sst1::trace::{Compression, Op, Record, Start, Writer};

use crate::console::print;
use crate::input::open_with_progress;
use crate::output::{counted, write_whole};
use crate::workbench::dump::register;
use entries::Entries;

/// Convert a trace of SpinalVoodoo's, with its opening state if it has one
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  sst1 import traces/test02.bin -o test02.bus.zst\n  \
                        sst1 import traces/quake -o quake.bus.zst")]
pub struct Args {
    /// The trace, or a folder with trace.bin
    input: PathBuf,
    /// Its opening state [default: the state.bin beside a trace.bin]
    #[arg(long, value_name = "FILE")]
    state: Option<PathBuf>,
    /// The trace to write, compressed if its name ends in .zst
    #[arg(short, long, value_name = "TRACE")]
    output: PathBuf,
    /// Print a JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    let path = if args.input.is_dir() { args.input.join("trace.bin") } else { args.input };
    let beside = Some(path.with_file_name("state.bin"))
        .filter(|state| path.ends_with("trace.bin") && state.exists());
    let state = args.state.or(beside);
    let name = |path: &Path| path.display().to_string();

    let (file, progress) = open_with_progress(&path)?;
    let mut entries = Entries::new(BufReader::new(file)).context(name(&path))?;
    let (start, mut opening) = match &state {
        Some(state) => (state::load(state, entries.board).context(name(state))?, Vec::new()),
        None => (Start::power_on(entries.board), unlock()),
    };
    let (mut records, mut frames, mut is_set_up) = (0, 0, state.is_some());
    let inputs: Vec<_> = [path.as_path()].into_iter().chain(state.as_deref()).collect();
    write_whole(&args.output, &inputs, |output| {
        let mut writer = Writer::new(output, &start, Compression::for_path(&args.output))?;
        let mut push = |record: Record| {
            records += 1;
            frames += u64::from(register(record) == Some(SWAPBUFFER_CMD));
            writer.push(record)
        };
        opening.drain(..).try_for_each(&mut push)?;
        while let Some(entry) = entries.next().with_context(|| name(&path))? {
            let writes = entry.record.is_some_and(|it| matches!(it.op(), Op::Write(_)));
            if writes && !std::mem::replace(&mut is_set_up, true) && !entry.sets_card_up() {
                progress.suspend(|| tracing::warn!(
                    "{} starts in mid-game and has no state: 640x480 is assumed, and earlier textures and registers are missing",
                    path.display()
                ));
                state::set_up(&mut opening, [640, 480]);
                opening.wipe(Buffer::Back, 0, 0xFFFF);
            }
            opening.drain(..).chain(entry.records()).try_for_each(&mut push)?;
        }
        writer.finish()?;
        Ok(())
    })?;
    progress.finish_and_clear();

    let (output, state) = (name(&args.output), state.as_deref().map(name));
    let report = if args.json {
        json!({ "output": output, "frames": frames, "records": records, "state": state })
            .to_string()
    } else {
        let origin = state.map(|state| format!(", from the state in {state}")).unwrap_or_default();
        format!("{output}: {} in {}{origin}", counted(frames, "frame"), counted(records, "record"))
    };
    print(report).map(drop)
}

/// Their traces hold nothing of PCI configuration space.
fn unlock() -> Vec<Record> {
    let mut records = Vec::new();
    records
        .configure(config::INIT_ENABLE, (InitEnable::INIT_WRITES | InitEnable::FIFO_WRITES).bits());
    records.configure(config::START_VIDEO_CLOCK, 0);
    records
}
