//! `sst1 pixel`.

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde_json::{Value as Json, json};
use sst1::inspect::{self, History, Stage, Touch, Value};
use sst1::trace::Record;
use sst1::trace::text::Line;

use crate::console::print;
use crate::input::{CardFlags, Source, name_range_error};
use crate::workbench::draws::{binding_json, binding_text};

/// Tell why a pixel has its colour: each command that touched it, stage by stage
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  sst1 pixel game.bus.zst --frame 120 320 240\n  \
                        sst1 pixel game.bus.zst --frame 120 320,240 321,240 16,400 --json\n  \
                        sst1 pixel game.bus.zst --frame 120 --samples 641 481 scale=2")]
pub struct Args {
    /// The trace, plain or compressed with zstd
    trace: PathBuf,
    /// The frame, counted from 0
    #[arg(long, value_name = "N")]
    frame: u64,
    /// Each pixel's column and row, counted from 0 at the top left; up to 4096 pixels. Also any
    /// OPTION=VALUE of the card's
    #[arg(value_name = "X Y", required = true, allow_negative_numbers = true)]
    words: Vec<String>,
    /// X and Y count the samples of the enhanced picture, which scale=N or color=24 asks for
    #[arg(long)]
    samples: bool,
    /// Print a JSON object for each pixel
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    card: CardFlags,
}

pub fn run(args: Args) -> Result<()> {
    let (items, words): (Vec<_>, Vec<_>) = args.words.into_iter().partition(|it| it.contains('='));
    let (source, options) = (Source::File(args.trace), args.card.options(&items)?);
    let number = |text: &str| text.parse().with_context(|| format!("{text:?} is no column or row"));
    let positions =
        words.iter().flat_map(|word| word.split(',')).map(number).collect::<Result<Vec<i64>>>()?;
    let (pixels, rest) = positions.as_chunks();
    ensure!(!positions.is_empty(), "name a pixel by its column and row");
    ensure!(rest.is_empty(), "the last pixel has the column {}, but no row", rest[0]);
    ensure!(
        !args.samples || options.scale > 1 || options.true_color,
        "--samples needs an enhanced picture, such as scale=2 or color=24"
    );
    let open = || source.replay(None, &options);
    let follow = if args.samples { inspect::sample_histories } else { inspect::histories };
    let noun = if args.samples { "Sample" } else { "Pixel" };
    let histories = follow(open, args.frame, pixels)
        .map_err(|error| name_range_error(error, &source.name()))?;
    for (index, (&pixel, history)) in pixels.iter().zip(&histories).enumerate() {
        let gap = if index == 0 || args.json { "" } else { "\n\n" };
        if !print(format_args!("{gap}{}", report(args.frame, (noun, pixel), history, args.json)))? {
            break;
        }
    }
    Ok(())
}

pub fn report(
    frame: u64,
    (noun, [x, y]): (&str, [i64; 2]),
    history: &History,
    json: bool,
) -> String {
    let History { before, shown_in, dropped, touches, after, .. } = history;
    if json {
        let shown_in = shown_in.as_ref().map(|frames| [frames.start(), frames.end()]);
        let touches: Vec<_> = touches.iter().map(touch_json).collect();
        return json!({
            "frame": frame, "x": x, "y": y, "word": after, "rgb": history.rgb(),
            "before": before, "shown_in": shown_in, "dropped": dropped, "touches": touches,
            "explained": history.is_explained(),
        })
        .to_string();
    }

    let [r, g, b] = history.rgb();
    let origin = match shown_in.as_ref().map(|frames| (frames.start(), frames.end())) {
        None => "when the replay started".into(),
        Some((first, last)) if first == last => format!("in frame {last}"),
        Some((first, last)) => format!("in frame {last}, and has been since frame {first}"),
    };
    let [before, after] = match history.true_colors {
        Some(colors) => colors.map(hex),
        None => [before, after].map(|word| format!("{word:#06x}")),
    };
    let mut parts = vec![format!(
        "{noun} {x} {y} of frame {frame} is {after}: red {r}, green {g}, blue {b}.\n\
         Its word of memory was {before} {origin}."
    )];
    if touches.is_empty() {
        parts[0] += " Nothing has touched it since.";
    } else if touches.len() > 1 {
        parts[0] += "\nA register is listed again only if it has changed.";
    }
    if *dropped > 0 {
        parts.push(format!("{dropped} touches before the last {} are left out.", touches.len()));
    }
    let mut listed = HashMap::new();
    parts.extend(touches.iter().map(|touch| touch_text(touch, frame, &mut listed)));
    if !history.is_explained() {
        parts.push(format!(
            "It became {after} without a command of its own: it was a hole and took its pixel's colour, \
             or came back with a copy that the guest had read."
        ));
    }
    parts.join("\n\n")
}

fn hex([r, g, b]: [u8; 3]) -> String {
    format!("0x{r:02x}{g:02x}{b:02x}")
}

/// A triangle has its vertices as they were written.
fn kind(touch: &Touch) -> (&'static str, Option<[[f32; 2]; 3]>) {
    match touch.source {
        inspect::Source::Triangle(vertices) => {
            ("triangle", Some(vertices.map(|vertex| vertex.map(|at| f32::from(at) / 16.0))))
        }
        inspect::Source::Fill => ("fill", None),
        _ => ("LFB write", None),
    }
}

/// `listed` holds the registers' values as last listed, which are not repeated.
fn touch_text(touch: &Touch, frame: u64, listed: &mut HashMap<u32, u32>) -> String {
    let (kind, vertices) = kind(touch);
    let place = touch.position.map_or("In the opening state".into(), |at| format!("Record {at}"));
    let when = if touch.frame == frame {
        String::new()
    } else {
        format!(", before frame {}", touch.frame)
    };
    let stored = touch.stored.map(|word| format!("{word:#06x}")).or(touch.stored_rgb.map(hex));
    let outcome = match (touch.rejected_by(), stored) {
        (Some(test), _) => format!("rejected by the {test}"),
        (None, Some(value)) => format!("stores {value}"),
        (None, None) => "leaves the colour".into(),
    };
    let corners = [
        ("vertices", touch.corners),
        ("before the flip", vertices.filter(|&it| Some(it) != touch.corners)),
    ];
    let corners = corners.into_iter().filter_map(|(name, corners)| {
        Some((name.into(), corners?.map(|[x, y]| format!("({x}, {y})")).join(" ")))
    });
    let changed = (touch.state.iter().copied())
        .filter(|record| listed.insert(record.address(), record.value()) != Some(record.value()))
        .map(Line::new);
    let rows = (touch.mode.clone().map(|mode| ("mode".into(), mode)).into_iter())
        .chain(corners)
        .chain(touch.textures.iter().map(|it| ("texture".into(), binding_text(it))))
        .chain(changed.map(|line| (line.target(), line.value())));
    let mut text = format!("{place}{when}: {kind}, {outcome}\n  {:20} {}", "draw", touch.draw);
    for (name, value) in rows {
        text += &format!("\n  {name:20} {value}");
    }
    text.extend(touch.stages.iter().map(|stage| format!("\n  {}", stage_text(stage))));
    text
}

pub fn stage_text(Stage { name, values, .. }: &Stage) -> String {
    let values: Vec<_> = values.iter().map(|&(name, value)| value_text(name, value)).collect();
    format!("> {name:18} {}", values.join(", "))
}

fn value_text(name: &str, value: Value) -> String {
    match value {
        Value::Flag(true) => name.into(),
        Value::Flag(false) => format!("not {name}"),
        Value::Fixed(number) => format!("{name} {number:.4}"),
        Value::Word(word) => format!("{name} {word:#06x}"),
        Value::Color([r, g, b, a]) => format!("{name} ({r} {g} {b} {a})"),
        Value::Comparison(function) => format!("{function:?}"),
        Value::Number(number) => format!("{name} {number}"),
        _ => format!("nothing {name}"),
    }
}

/// Each register by its name, as a number and in words.
pub fn state_json(state: &[Record]) -> Json {
    let register = |&record| {
        let line = Line::new(record);
        (line.target(), json!({ "value": record.value(), "decoded": line.value() }))
    };
    state.iter().map(register).collect()
}

fn touch_json(touch: &Touch) -> Json {
    let ((kind, vertices), state) = (kind(touch), state_json(&touch.state));
    json!({
        "record": touch.position, "frame": touch.frame, "draw": touch.draw, "kind": kind,
        "vertices": touch.corners, "written_vertices": vertices,
        "textures": touch.textures.iter().map(binding_json).collect::<Json>(),
        "mode": touch.mode, "state": state, "stages": touch.stages.iter().map(stage_json).collect::<Json>(),
        "rejected_by": touch.rejected_by(), "stored": touch.stored, "stored_rgb": touch.stored_rgb,
    })
}

pub fn stage_json(stage: &Stage) -> Json {
    let values = stage.values.iter().map(|&(name, value)| (name, value_json(value)));
    [("stage", stage.name.into())].into_iter().chain(values).collect()
}

fn value_json(value: Value) -> Json {
    match value {
        Value::Flag(flag) => flag.into(),
        Value::Number(number) => number.into(),
        Value::Fixed(number) => number.into(),
        Value::Word(word) => word.into(),
        Value::Color(channels) => channels.into(),
        Value::Comparison(function) => format!("{function:?}").into(),
        _ => Json::Null,
    }
}
