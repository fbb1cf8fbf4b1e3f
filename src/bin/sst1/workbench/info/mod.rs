//! `sst1 info`.

mod assets;
mod summary;

use std::path::PathBuf;

use anyhow::Result;
use serde_json::Value;
use sst1::inspect::Survey;

use crate::console::print;
use crate::input::{CardArgs, Trace};
use crate::workbench::range::Span;
use assets::TextureFolder;
use summary::{Summary, key};

/// Sum a trace up: its video modes, its work per frame and its render modes
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  sst1 info game.bus.zst\n  \
                        sst1 info game.bus.zst --frame 120 --textures textures --fog fog.csv")]
pub struct Args {
    /// The trace, plain or compressed with zstd
    trace: PathBuf,
    /// Look at this frame alone, counted from 0
    #[arg(long, value_name = "N")]
    frame: Option<u64>,
    /// Or at frames A to B − 1; also A.. or ..B
    #[arg(long, value_name = "A..B", conflicts_with = "frame")]
    frames: Option<Span>,
    /// List each frame's work before the summary
    #[arg(long)]
    each: bool,
    /// Write the textures that these frames draw with into this folder, as PNG
    #[arg(long, value_name = "DIR")]
    textures: Option<PathBuf>,
    /// Write their fog tables against depth to this file, as CSV
    #[arg(long, value_name = "FILE")]
    fog: Option<PathBuf>,
    /// Print one JSON object a line, with every render mode
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    card: CardArgs,
}

pub fn run(args: Args) -> Result<()> {
    let mut trace = Trace::open(&args.trace)?;
    let mut replay = trace.replay(&args.card.options()?)?;
    let span = args.frames.or(args.frame.map(Span::only));
    let frames = span.map_or(0..u64::MAX, Span::range);
    replay.run_to(frames.start, &mut trace)?;
    let mut summary = Summary::new(&trace, &replay, span);
    let mut survey = Survey::new(replay);
    let writes_files = args.textures.is_some() || args.fog.is_some();
    if writes_files {
        survey.keep_assets();
    }

    let mut textures = args.textures.as_deref().map(|it| TextureFolder::new(it, &args.trace));

    for frame in frames {
        if !survey.replay().run_to(frame + 1, &mut trace)? {
            break;
        }
        let (counts, new) = (summary.add_frame(frame, &mut survey), survey.take_textures());
        textures.iter_mut().try_for_each(|folder| folder.write(&new))?;
        if args.each {
            let line = if args.json {
                let counts = counts.into_iter().map(|(name, count)| (key(name), count));
                [(key("frame"), frame)].into_iter().chain(counts).collect::<Value>().to_string()
            } else {
                format!(
                    "frame {frame}: {}",
                    counts.map(|(name, count)| format!("{count} {name}")).join(", ")
                )
            };
            if !trace.progress.suspend(|| print(line))? && !writes_files {
                return Ok(());
            }
        }
    }
    trace.progress.finish_and_clear();
    if let Some(frame) =
        span.map(Span::last_needed).filter(|&frame| survey.replay().frames() <= frame)
    {
        return Err(trace.lacks_frame(frame, survey.replay()));
    }

    let kept = survey.take_assets();
    if kept.incomplete {
        tracing::warn!(
            "only {} fog tables are written, and as many new textures a frame",
            Survey::MAX_KEPT
        );
    }
    if let Some(mut folder) = textures {
        folder.write(&kept.textures)?;
        summary.wrote("texture", folder.count, folder.path.into());
    }
    if let Some(file) = args.fog {
        assets::write_fog_tables(&file, &args.trace, &kept.fog_tables)?;
        summary.wrote("fog table", kept.fog_tables.len(), file);
    }
    let report =
        if args.json { summary.json(&mut survey).to_string() } else { summary.text(&mut survey) };
    print(report).map(drop)
}
