//! `sst1 diff`.

mod difference;
mod finding;
mod folder;
mod frames;

use std::path::PathBuf;

use anyhow::{Result, anyhow, bail};
use indicatif::ProgressDrawTarget;
use serde_json::json;

use crate::Mismatch;
use crate::console::print;
use crate::input::CardArgs;
use crate::output::{counted, write_png};
use crate::workbench::crc_file;
use finding::{Finding, Unequal};
use frames::{Buffers, Frames};

/// Find the first frame in which traces, folders of frames or single pictures differ
///
/// With scale=N or color=24, a trace's enhanced pictures are compared too.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  sst1 diff game.bus.zst frames-from-my-core -o diff.png\n  \
                        sst1 diff game.bus.zst:120 game.bus.zst:121\n  \
                        sst1 diff game.bus.zst:120 shot.png scale=2 color=24")]
pub struct Args {
    /// A trace, one frame of it as TRACE:N, a .png, .rgb565 or .aux file, or a folder of those with
    /// frame numbers in their names
    a: PathBuf,
    /// Another of these
    b: PathBuf,
    /// Start at this frame, counted from 0
    #[arg(long, value_name = "N")]
    from: Option<u32>,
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
    let [(a, only_a), (b, only_b)] =
        [Frames::open(&args.a, &args.card)?, Frames::open(&args.b, &args.card)?];
    let mut sides = [a, b];
    if let [Frames::Trace(..), Frames::Trace(second, _)] = &sides {
        // They keep step, so one bar serves.
        second.0.progress.set_draw_target(ProgressDrawTarget::hidden());
    }
    let names = [&args.a, &args.b].map(|path| path.display().to_string());
    let (equal, found) = match only_a.or(only_b) {
        Some(only) => {
            let other = args.from.map_or(only, u64::from);
            compare_one(&mut sides, [only_a, only_b].map(|it| it.unwrap_or(other)), &names, &args)?
        }
        None => compare(&mut sides, &args)?,
    };
    if equal == 0 && found.is_none() {
        let [a, b] = [sides[0].extent()?, sides[1].extent()?];
        bail!(
            "no frames to compare from {} on: {} has {a}, and {} has {b}",
            args.from.unwrap_or(0),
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
        let heading = match only_a.or(only_b) {
            Some(_) => "They differ".into(),
            None => format!("Frame {frame} differs, after {}", counted(equal, "equal frame")),
        };
        format!("{heading}.\n{}{picture}", finding.text(&names))
    } else {
        format!("No difference in {}.", counted(equal, "frame"))
    };
    print(report)?;
    if found.is_some() {
        bail!(Mismatch(format!("{} and {} differ", names[0], names[1])));
    }
    Ok(())
}

/// How many frames are equal, and the first that is not.
type Verdict = (u64, Option<(u64, Finding)>);

fn with_aux(sides: &[Frames; 2], args: &Args) -> bool {
    args.aux || !matches!(sides, [Frames::Trace(..), Frames::Trace(..)])
}

fn judge(frame: u64, sides: [Buffers; 2], args: &Args) -> Result<Option<Finding>> {
    Finding::between(sides, args.size).map_err(|cause| anyhow!("frame {frame} {cause}"))
}

/// For the frames with these `numbers`.
fn compare_one(
    sides: &mut [Frames; 2],
    numbers: [u64; 2],
    names: &[String; 2],
    args: &Args,
) -> Result<Verdict> {
    let with_aux = with_aux(sides, args);
    let mut frame = |side: usize| match sides[side].buffers(numbers[side], with_aux)? {
        Some(buffers) => Ok(buffers),
        None => bail!(
            "{}: there is no frame {}: it has {}",
            names[side],
            numbers[side],
            sides[side].extent()?
        ),
    };
    let finding = judge(numbers[0], [frame(0)?, frame(1)?], args)?;
    Ok((finding.is_none().into(), finding.map(|it| (numbers[0], it))))
}

/// A folder need not hold every frame.
fn compare(sides: &mut [Frames; 2], args: &Args) -> Result<Verdict> {
    let with_aux = with_aux(sides, args);
    let (mut equal, mut least) = (0, args.from.unwrap_or(0).into());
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
            (Some(a), Some(b)) => judge(frame, [a, b], args)?,
        };
        if let Some(finding) = finding {
            return Ok((equal, Some((frame, finding))));
        }
        (equal, least) = (equal + 1, frame + 1);
    }
    Ok((equal, None))
}
