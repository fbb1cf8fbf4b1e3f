//! `sst1 demo`: a driver and four scenes of our own, which reach the card only through its bus.

mod art;
mod geometry;
mod graphics;
mod scenes;
mod show;
mod sky;
mod tape;
mod terrain;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::thread;

use anyhow::{Context, Result};
use clap::ValueEnum;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use sst1::trace::{Compression, Writer};
use sst1::{Event, Replay};

use crate::console::print;
use crate::input::{CardArgs, Source};
use crate::output::{FrameFolder, write_whole};
use crate::workbench::play::{self, NoDisplay};
use scenes::Name;
use show::Show;

/// The frames of each scene that stand in for it without a display, its black ends included.
const STILLS: u32 = 5;

/// Show the card at work, with no game at hand
///
/// Without -o or --png it plays in a window, with the keys of `sst1 play`. Without a display it
/// writes a few pictures of each scene to a new folder instead.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  sst1 demo\n  sst1 demo -o demo.bus.zst\n  \
                        sst1 demo --scene flight --frames 10 --png pictures")]
pub struct Args {
    /// Write the demo's bus trace to this file, compressed if the name ends in .zst (140 MB; else 350 MB)
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Write each frame into this folder, as 0000.png and so on
    #[arg(long, value_name = "DIR")]
    png: Option<PathBuf>,
    /// Only this scene
    #[arg(long, ignore_case = true)]
    scene: Option<Name>,
    /// Only so many frames of a scene, evenly spread from its first to its last
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(2..))]
    frames: Option<u32>,
    #[command(flatten)]
    card: CardArgs,
}

pub fn run(args: Args) -> Result<()> {
    let scenes = if args.scene.is_some() { args.scene.as_slice() } else { Name::value_variants() };
    let show = args.frames.map_or_else(|| Show::whole(scenes), |count| Show::spread(scenes, count));
    if args.output.is_none() && args.png.is_none() {
        return play(show, scenes, &args.card);
    }

    let folder = args.png.as_deref();
    match &args.output {
        Some(path) => write_whole(path, &[], |file| {
            record(&show, Some((file, Compression::for_path(path))), folder, &args.card)
        })?,
        None => record(&show, None, folder, &args.card)?,
    }
    for place in args.output.iter().chain(&args.png) {
        print(format_args!("{} frames written to {}", show.frames(), place.display()))?;
    }
    Ok(())
}

fn play(show: Show, scenes: &[Name], card: &CardArgs) -> Result<()> {
    let options = &card.live_options()?;
    // The window opens on the first frames while the rest of the trace is being made.
    let (tape, reader) = tape::new();
    let mut writer = Writer::new(tape, &show::start(), Compression::Zstd)?;
    let making = thread::spawn(move || {
        show.perform(|records, _| {
            Ok(records.into_iter().try_for_each(|record| writer.push(record))?)
        })?;
        anyhow::Ok(writer.finish().map(drop)?)
    });
    let source =
        Source::Memory { name: "demo".into(), open: Box::new(move || Box::new(reader.clone())) };
    let played = play::show(&source, options, true);
    if making.is_finished() {
        making.join().expect("the demo runs")?;
    }
    drop(source);
    let error = match played {
        Err(error) if error.is::<NoDisplay>() => error,
        played => return played,
    };

    card.options().with_context(|| error.to_string())?;
    let (stills, folder) = (Show::spread(scenes, STILLS).without_ends(), fresh_folder()?);
    record(&stills, None, Some(&folder), card)?;
    let (count, folder) = (stills.frames(), folder.display());
    print(format_args!("{error}, so {count} pictures were written to {folder}")).map(drop)
}

/// Makes `sst1-demo` in the current folder, or else `sst1-demo-2` and so on.
fn fresh_folder() -> Result<PathBuf> {
    let mut path = PathBuf::from("sst1-demo");
    for number in 2.. {
        match std::fs::create_dir(&path) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
                path = format!("sst1-demo-{number}").into();
            }
            made => {
                made.with_context(|| format!("cannot make the folder {}", path.display()))?;
                break;
            }
        }
    }
    Ok(path)
}

/// Runs `show` into a trace, a folder of pictures, or both.
fn record(
    show: &Show,
    trace: Option<(&mut dyn Write, Compression)>,
    folder: Option<&Path>,
    card: &CardArgs,
) -> Result<()> {
    let start = show::start();
    let mut replay = Replay::new(&start, &card.options()?)?;
    let folder = folder.map(FrameFolder::create).transpose()?;
    let mut writer =
        trace.map(|(output, compression)| Writer::new(output, &start, compression)).transpose()?;
    let progress = ProgressBar::new(show.frames())
        .with_style(ProgressStyle::with_template("demo {wide_bar} frame {pos} of {len}")?)
        .with_finish(ProgressFinish::AndClear);

    show.perform(|records, frames| {
        if let Some(writer) = &mut writer {
            records.iter().try_for_each(|&record| writer.push(record))?;
        }
        if let Some(folder) = &folder {
            let mut records = records.into_iter().map(anyhow::Ok);
            while let Some(event) = replay.next_event(&mut records)? {
                if let Event::Frame { number, .. } = event {
                    folder.write(number, &card.camera()(replay.card()), &[])?;
                }
            }
        }
        progress.inc(frames);
        Ok(())
    })?;
    writer.map(Writer::finish).transpose()?;
    Ok(())
}
