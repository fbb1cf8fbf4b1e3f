//! `sst1 diff`.

mod difference;
mod frames;

use std::path::PathBuf;

use anyhow::{Result, bail};
use indicatif::ProgressDrawTarget;
use serde_json::{Value, json};

use crate::Mismatch;
use crate::console::print;
use crate::input::RendererArgs;
use crate::output::{counted, write_png};
use difference::{Difference, Pixel};
use frames::{Frames, Picture};

/// Find the first frame in which two traces, or a trace and a folder of pictures, differ
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sst1 diff game.bus.zst frames-from-my-core -o diff.png")]
pub struct Args {
    /// A trace, or a folder of PNG files with frame numbers in their names
    a: PathBuf,
    /// Another of either
    b: PathBuf,
    /// Start at this frame, counted from 0
    #[arg(long, value_name = "N", default_value = "0")]
    from: u32,
    /// Write a picture of the differences to this file, as PNG
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Print a JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    renderer: RendererArgs,
}

enum Finding {
    /// The side with this index lacks the frame.
    Missing(usize),
    Sizes([[u32; 2]; 2]),
    Pixels([Picture; 2], Difference),
}

pub fn run(args: Args) -> Result<()> {
    let options = args.renderer.options();
    let mut sides = [Frames::open(&args.a, &options)?, Frames::open(&args.b, &options)?];
    if let [Frames::Trace(_), Frames::Trace(second)] = &sides {
        // They keep step, so one bar serves.
        second.0.progress.set_draw_target(ProgressDrawTarget::hidden());
    }
    let (equal, found) = compare(&mut sides, args.from.into())?;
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
    if let (Some(path), Some((_, Finding::Pixels([a, b], _)))) = (&args.output, &found) {
        let mut inputs = vec![args.a.as_path(), &args.b];
        inputs.extend(sides.iter().flat_map(Frames::files));
        write_png(path, &inputs, a.size, &difference::picture(a, b))?;
        picture = Some(path.display().to_string());
    }
    let report = if args.json {
        let difference = found.as_ref().map(|(frame, finding)| as_json(*frame, finding));
        json!({ "a": names[0], "b": names[1], "equal_frames": equal, "difference": difference, "picture": picture })
            .to_string()
    } else if let Some((frame, finding)) = &found {
        let picture = picture.map(|path| format!("\n  picture   {path}")).unwrap_or_default();
        format!(
            "Frame {frame} differs, after {}.\n{}{picture}",
            counted(equal, "equal frame"),
            as_text(finding, &names)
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
fn compare(sides: &mut [Frames; 2], mut least: u64) -> Result<(u64, Option<(u64, Finding)>)> {
    let mut equal = 0;
    while let Some((a, b)) = sides[0].next_number(least).zip(sides[1].next_number(least)) {
        if a != b {
            least = a.max(b);
            continue;
        }
        let frame = a;
        let finding = match (sides[0].picture(frame)?, sides[1].picture(frame)?) {
            (None, None) => break,
            (None, _) => Some(Finding::Missing(0)),
            (_, None) => Some(Finding::Missing(1)),
            (Some(a), Some(b)) if a.size != b.size => Some(Finding::Sizes([a.size, b.size])),
            (Some(a), Some(b)) => {
                Difference::between(&a, &b).map(|found| Finding::Pixels([a, b], found))
            }
        };
        if let Some(finding) = finding {
            return Ok((equal, Some((frame, finding))));
        }
        (equal, least) = (equal + 1, frame + 1);
    }
    Ok((equal, None))
}

fn as_text(finding: &Finding, names @ [a, b]: &[String; 2]) -> String {
    match finding {
        Finding::Missing(side) => format!("  {} ends before it", names[*side]),
        Finding::Sizes([[a_width, a_height], [b_width, b_height]]) => {
            format!("  it is {a_width}x{a_height} in {a}, and {b_width}x{b_height} in {b}")
        }
        Finding::Pixels([picture, _], difference) => {
            let Difference {
                pixels,
                bounds: [left, top, right, bottom],
                largest,
                mean,
                first,
                worst,
            } = difference;
            let pixel = |at: &Pixel| {
                format!("{} {}: {:#06x} in {a}, {:#06x} in {b}", at.x, at.y, at.a, at.b)
            };
            let channels =
                |[r, g, b]: [String; 3]| format!("red {r} of 31, green {g} of 63, blue {b} of 31");
            [
                format!(
                    "  pixels    {pixels} of {}, from {left} {top} to {right} {bottom}",
                    picture.words.len()
                ),
                format!("  largest   {}", channels(largest.map(|steps| steps.to_string()))),
                format!("  mean      {}", channels(mean.map(|steps| format!("{steps:.1}")))),
                format!("  first     {}", pixel(first)),
                format!("  worst     {}", pixel(worst)),
            ]
            .join("\n")
        }
    }
}

fn as_json(frame: u64, finding: &Finding) -> Value {
    match finding {
        Finding::Missing(side) => json!({ "frame": frame, "missing_in": (["a", "b"][*side]) }),
        Finding::Sizes(sizes) => json!({ "frame": frame, "sizes": sizes }),
        Finding::Pixels(_, difference) => {
            let mut object = json!(difference);
            object["frame"] = frame.into();
            object
        }
    }
}
