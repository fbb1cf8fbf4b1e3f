//! The user's options, and their `key=value` text form.

mod change;
mod list;
mod text;

use std::num::NonZeroU32;
use std::ops::RangeInclusive;
use std::str::FromStr;

use crate::Backend;
use crate::enhancement::Enhancement;
pub use list::{OptionInfo, OptionKind, Options};
use text::choose;

/// What smooths the dither on the way to the monitor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Default)]
#[non_exhaustive]
pub enum Filter {
    /// Nothing.
    #[default]
    Off,
    /// An average that leaves edges alone.
    Clean,
    /// The real card's way, from descriptions.
    Card,
}

/// A limit to the rate of swaps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Default)]
#[non_exhaustive]
pub enum MaxFps {
    /// None.
    #[default]
    Off,
    /// One for each refresh of the monitor, unless [`Options::vsync`] is off or
    /// [`Options::plain_status`] is on.
    Refresh,
    /// So many a second, up to 1000.
    Rate(NonZeroU32),
}

/// The gamma correction at scan-out.
#[derive(Clone, Copy, Debug, PartialEq, Default)]
#[non_exhaustive]
pub enum Gamma {
    /// The table that the guest has loaded.
    #[default]
    Game,
    /// None: the stored colours.
    Off,
    /// A power curve, from 0.25 to 4. Above 1 it brightens; Glide's own is 1.7.
    Value(f64),
}

const GAMMAS: RangeInclusive<f64> = 0.25..=4.0;
const MAX_FPS: u32 = 1000;

/// An option that is unknown or cannot be met.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct OptionError(String);

impl Options {
    /// The most threads that a card accepts.
    pub const MAX_THREADS: usize = 256;
    /// The greatest scale.
    pub const MAX_SCALE: u32 = Enhancement::MAX_SCALE as u32;
    /// The [`scale`](Self::scale) that stands for `scale=auto`. The card then measures real time
    /// in [`Card::display`](crate::Card::display), which the host must call at each retrace.
    pub const AUTO_SCALE: u32 = u32::MAX;
    /// The longest text that is parsed, in bytes.
    pub const MAX_TEXT_BYTES: usize = 8192;

    /// Refuses what this machine cannot do and numbers out of range, as a new card would.
    pub fn check(&self) -> Result<(), OptionError> {
        if let Some(backend) = self.backend.filter(|backend| !backend.is_available()) {
            let available: Vec<_> = Backend::available().map(Backend::name).collect();
            let available = available.join(", ");
            return Err(OptionError(format!(
                "this CPU lacks the {backend} back end; it has {available}"
            )));
        }
        if let Some(threads) = self.threads.filter(|threads| threads.get() > Self::MAX_THREADS) {
            return Err(bad_threads(&threads.to_string()));
        }
        if !(1..=Self::MAX_SCALE).contains(&self.scale) && !self.has_auto_scale() {
            return Err(bad_scale(&self.scale.to_string()));
        }
        if let MaxFps::Rate(rate) = self.max_fps
            && rate.get() > MAX_FPS
        {
            return Err(bad_rate(&rate.to_string()));
        }
        match self.gamma {
            Gamma::Value(gamma) if !GAMMAS.contains(&gamma) => Err(bad_gamma(&gamma.to_string())),
            _ => Ok(()),
        }
    }

    /// Whether the card chooses the scale.
    pub fn has_auto_scale(&self) -> bool {
        self.scale == Self::AUTO_SCALE
    }

    /// The scale is a number by now.
    pub(crate) fn enhancement(&self) -> Option<Enhancement> {
        let Self { scale, true_color, crisp_2d, .. } = *self;
        (scale > 1 || true_color).then_some(Enhancement {
            scale: scale as i32,
            true_color,
            crisp_2d,
        })
    }
}

impl FromStr for Gamma {
    type Err = OptionError;

    fn from_str(text: &str) -> Result<Self, OptionError> {
        match text.to_lowercase().as_str() {
            "game" => Ok(Self::Game),
            "off" => Ok(Self::Off),
            number => {
                let gamma =
                    number.replace(',', ".").parse().ok().filter(|gamma| GAMMAS.contains(gamma));
                gamma.map(Self::Value).ok_or_else(|| bad_gamma(text))
            }
        }
    }
}

impl FromStr for Backend {
    type Err = OptionError;

    fn from_str(text: &str) -> Result<Self, OptionError> {
        let choices: Vec<_> = Self::all().map(|backend| (backend.name(), backend)).collect();
        choose("back end", &text.to_lowercase(), &choices)
    }
}

fn bad_threads(value: &str) -> OptionError {
    OptionError(format!(
        "threads must be auto or a number from 1 to {}, not {value:?}",
        Options::MAX_THREADS
    ))
}

fn bad_scale(value: &str) -> OptionError {
    OptionError(format!(
        "scale must be auto or a whole number from 1 to {}, not {value:?}",
        Options::MAX_SCALE
    ))
}

fn bad_rate(value: &str) -> OptionError {
    OptionError(format!(
        "max_fps must be off, refresh or a whole number from 1 to {MAX_FPS}, not {value:?}"
    ))
}

fn bad_gamma(value: &str) -> OptionError {
    OptionError(format!(
        "gamma must be game, off or a number from {} to {}, not {value:?}",
        GAMMAS.start(),
        GAMMAS.end()
    ))
}
