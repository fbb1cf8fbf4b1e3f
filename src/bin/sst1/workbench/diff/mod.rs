//! `sst1 diff`.

mod difference;
mod finding;
mod folder;
mod frames;

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use indicatif::ProgressDrawTarget;
use serde_json::json;

use crate::Mismatch;
use crate::console::print;
use crate::input::CardArgs;
use crate::output::{counted, write_png};
use crate::workbench::crc_file;
use finding::{Finding, Unequal};
use frames::Frames;

/// Find the first frame in which two traces, or a trace and a folder of frames, differ
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sst1 diff game.bus.zst frames-from-my-core -o diff.png")]
pub struct Args {
    /// A trace, or a folder of .png, .rgb565 or .aux files with frame numbers in their names
    a: PathBuf,
    /// Another of either
    b: PathBuf,
    /// Start at this frame, counted from 0
    #[arg(long, value_name = "N", default_value = "0")]
    from: u32,
    /// Compare two traces' aux buffers too, as a folder's .aux files always are
    #[arg(long)]
    aux: bool,
    /// The size of raw files, where the other side does not give it and it is no usual one
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<[u32; 2]>,
    /// Write a picture of the differences to this file, as PNG
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Print a JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    card: CardArgs,
}

fn size(text: &str) -> Result<[u32; 2], &'static str> {
    crc_file::parse_size(text).ok_or("the form is 640x480")
}

pub fn run(args: Args) -> Result<()> {
    let options = args.card.options()?;
    let mut sides = [Frames::open(&args.a, &options)?, Frames::open(&args.b, &options)?];
    if let [Frames::Trace(_), Frames::Trace(second)] = &sides {
        // They keep step, so one bar serves.
        second.0.progress.set_draw_target(ProgressDrawTarget::hidden());
    }
    let (equal, found) = compare(&mut sides, &args)?;
    let names = [&args.a, &args.b].map(|path| path.display().to_string());
    if equal == 0 && found.is_none() {
        let [a, b] = [sides[0].extent()?, sides[1].extent()?];
        bail!(
            "no frames to compare from {} on: {} has {a}, and {} has {b}",
            args.from,
            names[0],
            names[1]
        );
    }
    for side in &mut sides {
        side.close(found.is_some())?;
    }

    let mut picture = None;
    if let (Some(path), Some((_, Finding::Words(buffers)))) = (&args.output, &found)
        && let Some(Unequal { images, channels, .. }) = buffers.iter().flatten().next()
    {
        let mut inputs = vec![args.a.as_path(), &args.b];
        inputs.extend(sides.iter().flat_map(Frames::files));
        write_png(path, &inputs, images[0].size, &difference::picture(images, channels))?;
        picture = Some(path.display().to_string());
    }
    let report = if args.json {
        let difference = found.as_ref().map(|(frame, finding)| finding.json(*frame));
        json!({ "a": names[0], "b": names[1], "equal_frames": equal, "difference": difference, "picture": picture })
            .to_string()
    } else if let Some((frame, finding)) = &found {
        let picture = picture.map(|path| format!("\n  picture   {path}")).unwrap_or_default();
        format!(
            "Frame {frame} differs, after {}.\n{}{picture}",
            counted(equal, "equal frame"),
            finding.text(&names)
        )
    } else {
        format!("No difference in {}.", counted(equal, "frame"))
    };
    print(report)?;
    if found.is_some() {
        bail!(Mismatch(format!("{} and {} differ", names[0], names[1])));
    }
    Ok(())
}

/// How many frames are equal, and the first that is not. A folder need not hold every frame.
fn compare(sides: &mut [Frames; 2], args: &Args) -> Result<(u64, Option<(u64, Finding)>)> {
    let with_aux = args.aux || !matches!(sides, [Frames::Trace(_), Frames::Trace(_)]);
    let (mut equal, mut least) = (0, args.from.into());
    while let Some((a, b)) = sides[0].next_number(least).zip(sides[1].next_number(least)) {
        if a != b {
            least = a.max(b);
            continue;
        }
        let frame = a;
        let finding = match (sides[0].buffers(frame, with_aux)?, sides[1].buffers(frame, with_aux)?)
        {
            (None, None) => break,
            (None, _) => Some(Finding::Missing(0)),
            (_, None) => Some(Finding::Missing(1)),
            (Some(a), Some(b)) => {
                ensure!(
                    a.iter().zip(&b).any(|(a, b)| a.is_some() && b.is_some()),
                    "frame {frame} has only its colours on one side, and only its aux buffer on the other"
                );
                Finding::between([a, b], args.size)
            }
        };
        if let Some(finding) = finding {
            return Ok((equal, Some((frame, finding))));
        }
        (equal, least) = (equal + 1, frame + 1);
    }
    Ok((equal, None))
}
