//! `sst1 play`.

mod layer;
mod player;
mod reel;
mod stepper;
mod view;
mod window;

use std::path::PathBuf;

use anyhow::Result;
use sst1::Options;

use crate::input::{CardArgs, Source};

const KEYS: &str = "\
Keys:
  Space            pause or play
  Left, Right      a frame back or on; Page Up and Page Down move by 10
  Home             the first frame
  Up, Down         a draw of this frame back or on, outlined
  Comma, Period    a triangle back or on
  +, -, the wheel  zoom at the pointer; 0 shows the whole frame
  D                depth view
  O                overdraw, from blue for once through green and red to white for 8 times
  G                colours as stored, without gamma or blanking
  S                save a screenshot in the current folder
  Click, or H      print the history of the pixel under the pointer
  Esc, Q           quit";

/// Watch a trace in a window, step through its frames, draws and triangles, and click a pixel for its history
#[derive(clap::Args)]
#[command(after_help = format!("{KEYS}\n\nExample:\n  sst1 play game.bus.zst --frame 120"))]
pub struct Args {
    /// The trace, plain or compressed with zstd
    trace: PathBuf,
    /// Start paused at this frame, counted from 0
    #[arg(long, value_name = "N")]
    frame: Option<u64>,
    /// And after this draw of it, as `sst1 draws` numbers them
    #[arg(long, value_name = "N", requires = "frame")]
    draw: Option<usize>,
    /// Start again at the end
    #[arg(long = "loop")]
    repeat: bool,
    /// Print each history as a line of JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    card: CardArgs,
}

/// No window can be opened.
#[derive(Debug, thiserror::Error)]
#[error("no display to open a window on ({0})")]
pub struct NoDisplay(String);

#[derive(Default)]
struct Settings {
    paused_at: Option<u64>,
    draw: Option<usize>,
    repeat: bool,
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    let settings =
        Settings { paused_at: args.frame, draw: args.draw, repeat: args.repeat, json: args.json };
    window::play(&Source::File(args.trace), &args.card.live_options()?, &settings).map_err(
        |error| {
            if error.is::<NoDisplay>() {
                anyhow::anyhow!("{error}; `sst1 replay TRACE --png DIR` writes the frames instead")
            } else {
                error
            }
        },
    )
}

/// Plays a trace until its window is closed. The error can be [`NoDisplay`].
pub fn show(source: &Source, options: &Options, repeat: bool) -> Result<()> {
    window::play(source, options, &Settings { repeat, ..Settings::default() })
}
