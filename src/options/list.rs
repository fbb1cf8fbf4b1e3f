//! The options as a list, from which a host can build its menu.

use std::ops::RangeInclusive;

use super::{GAMMAS, MAX_FPS, Options};
use crate::Backend;

/// One option of the text form.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct OptionInfo {
    /// What stands before the `=`.
    pub key: &'static str,
    /// The words that it takes on this machine.
    pub values: Vec<&'static str>,
    /// What else it takes.
    pub kind: OptionKind,
    /// One of the words, unless the option does nothing by default.
    pub default: Option<&'static str>,
    /// A sentence or two for the user.
    pub help: &'static str,
}

/// What an option takes besides its words.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum OptionKind {
    /// Nothing.
    Choice,
    /// A whole number.
    Integer(RangeInclusive<i32>),
    /// Any number.
    Number(RangeInclusive<f64>),
    /// A file's name.
    Path,
}

impl Options {
    /// Every option of the text form.
    pub fn list() -> Vec<OptionInfo> {
        use OptionKind::*;
        // The first word is the default.
        let option = |key, values: &[&'static str], kind, help| OptionInfo {
            key,
            values: values.into(),
            kind,
            default: values.first().copied(),
            help,
        };
        let backends: Vec<_> =
            ["auto"].into_iter().chain(Backend::available().map(Backend::name)).collect();
        vec![
            option(
                "board",
                &["4mb", "12mb"],
                Choice,
                "The card's memory. 12mb has two texture units; some games crash on it.",
            ),
            option(
                "gamma",
                &["game", "off"],
                Number(GAMMAS),
                "The game's gamma table, none, or a power curve. Above 1 brightens.",
            ),
            option(
                "filter",
                &["off", "on", "card"],
                Choice,
                "Smooths the dither on the way to the monitor: cleanly, or as the real card did.",
            ),
            option(
                "vsync",
                &["on", "off"],
                Choice,
                "Lets swaps wait for the retrace. Without it many games run too fast.",
            ),
            option(
                "threads",
                &["auto"],
                Integer(1..=Self::MAX_THREADS as i32),
                "How many threads draw. auto is one for each core, up to 16.",
            ),
            option(
                "backend",
                &backends,
                Choice,
                "What draws. All give the same pixels, and auto is the fastest.",
            ),
            option(
                "record",
                &[],
                Path,
                "Writes a trace from power-on to this file, or the next free name. A .zst is compressed.",
            ),
            option(
                "max_fps",
                &["off", "refresh"],
                Integer(1..=MAX_FPS as i32),
                "The most frames a second, for games that never wait for the retrace.",
            ),
            option(
                "status",
                &["paced", "plain"],
                Choice,
                "paced keeps games from lagging or hanging. plain is the chip's own status register.",
            ),
            option(
                "idle",
                &["on", "off"],
                Choice,
                "Lets the emulator rest while the game only waits for the card.",
            ),
            option(
                "scale",
                &["1", "2", "3", "4"],
                Choice,
                "Draws at so many times the resolution.",
            ),
            option("color", &["16", "24"], Choice, "Bits a pixel. With 24 there is no dither."),
            option(
                "downsample",
                &["off", "on"],
                Choice,
                "Averages the picture down to the card's size, as antialiasing.",
            ),
            option(
                "crisp_2d",
                &["on", "off"],
                Choice,
                "Keeps text and other sprites at the card's own resolution, where they stay sharp.",
            ),
        ]
    }
}
