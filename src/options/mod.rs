//! The user's options, and their `key=value` text form.

mod list;

use std::num::{NonZeroU32, NonZeroUsize};
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::str::FromStr;

use crate::enhancement::Enhancement;
use crate::{Backend, Board};
pub use list::{OptionInfo, OptionKind};

/// How a card is built. Text such as `board=12mb threads=4` parses into it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// The card's memory and texture units.
    pub board: Board,
    /// What draws. `None` takes the fastest back end that the CPU has.
    pub backend: Option<Backend>,
    /// How many threads draw, the caller's included, up to [`Self::MAX_THREADS`]. `None` takes one
    /// per core, up to 16.
    pub threads: Option<NonZeroUsize>,
    /// Whether swaps wait for the retrace when the guest asks for that.
    pub vsync: bool,
    /// The most swaps a second, up to 1000.
    pub max_fps: Option<NonZeroU32>,
    /// Whether, without such a number, the monitor's refresh rate is the limit. It is none while
    /// [`Self::vsync`] is off or [`Self::plain_status`] is on.
    pub hold_to_refresh: bool,
    /// Whether the status register is the chip's own. Otherwise it keeps the guest from running more
    /// than two frames ahead, and lets a driver that reads it only once get through its waits.
    pub plain_status: bool,
    /// Whether [`Card::idle_time`](crate::Card::idle_time) reports the guest's waits.
    pub idle: bool,
    /// The gamma correction at scan-out.
    pub gamma: Gamma,
    /// Whether scan-out smooths the dither.
    pub filter: bool,
    /// Whether it does so as the real card did, in place of that.
    pub card_filter: bool,
    /// How many samples are drawn for a pixel each way, up to [`Self::MAX_SCALE`]. The guest never
    /// sees them. With more than one, or with [`true_color`](Self::true_color), the picture is
    /// *enhanced*, and is not filtered.
    pub scale: u32,
    /// Whether the picture is blended and kept at 8 bits a channel.
    pub true_color: bool,
    /// Whether it is averaged down to the card's size, whatever the host can take.
    pub downsample: bool,
    /// Whether text and other sprites keep the card's own pixels at any scale.
    pub crisp_2d: bool,
    /// The greatest width and height that the host can take; the card's own size always fits. This
    /// is the host's to say, so it has no text form.
    pub largest_picture: [u32; 2],
    /// A trace to record from power-on.
    pub record: Option<PathBuf>,
    /// Whether the host can make its CPU wait. If not, an access that would stall completes the
    /// waiting swaps early. This is the host's to say, so it has no text form.
    pub host_can_stall: bool,
}

/// The gamma correction at scan-out.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Gamma {
    /// The table that the guest has loaded.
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

impl Default for Options {
    fn default() -> Self {
        Self {
            board: Board::default(),
            backend: None,
            threads: None,
            vsync: true,
            max_fps: None,
            hold_to_refresh: false,
            plain_status: false,
            idle: true,
            gamma: Gamma::Game,
            filter: false,
            card_filter: false,
            scale: 1,
            true_color: false,
            downsample: false,
            crisp_2d: true,
            largest_picture: [0; 2],
            record: None,
            host_can_stall: true,
        }
    }
}

impl Options {
    /// The most threads that a card accepts.
    pub const MAX_THREADS: usize = 256;
    /// The greatest scale.
    pub const MAX_SCALE: u32 = Enhancement::MAX_SCALE as u32;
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
        if !(1..=Self::MAX_SCALE).contains(&self.scale) {
            return Err(bad_scale(&self.scale.to_string()));
        }
        if let Some(rate) = self.max_fps.filter(|rate| rate.get() > MAX_FPS) {
            return Err(bad_rate(&rate.to_string()));
        }
        match self.gamma {
            Gamma::Value(gamma) if !GAMMAS.contains(&gamma) => Err(bad_gamma(&gamma.to_string())),
            _ => Ok(()),
        }
    }

    pub(crate) fn enhancement(&self) -> Option<Enhancement> {
        let Self { scale, true_color, crisp_2d, .. } = *self;
        (scale > 1 || true_color).then_some(Enhancement {
            scale: scale as i32,
            true_color,
            crisp_2d,
        })
    }

    fn set(&mut self, key: &str, value: &str) -> Result<(), OptionError> {
        let word = value.to_lowercase();
        let switch = [
            ("on", true),
            ("off", false),
            ("yes", true),
            ("no", false),
            ("true", true),
            ("false", false),
            ("1", true),
            ("0", false),
        ];
        match key {
            "board" => {
                self.board = choose(
                    key,
                    &word,
                    &[("4mb", Board::FourMegabytes), ("12mb", Board::TwelveMegabytes)],
                )?
            }
            "backend" if word == "auto" => self.backend = None,
            "backend" => self.backend = Some(word.parse()?),
            "threads" if word == "auto" => self.threads = None,
            "threads" => self.threads = Some(word.parse().map_err(|_| bad_threads(value))?),
            "vsync" => self.vsync = choose(key, &word, &switch)?,
            "max_fps" => {
                self.hold_to_refresh = word == "refresh";
                self.max_fps = match &*word {
                    "off" | "0" | "refresh" => None,
                    rate => Some(rate.parse().map_err(|_| bad_rate(value))?),
                }
            }
            "status" => {
                self.plain_status = choose(key, &word, &[("paced", false), ("plain", true)])?
            }
            "idle" => self.idle = choose(key, &word, &switch)?,
            "gamma" => self.gamma = word.parse()?,
            "filter" => {
                let plain = switch.map(|(word, on)| (word, (on, false)));
                let filters = [&plain[..2], &[("card", (false, true))], &plain[2..]].concat();
                (self.filter, self.card_filter) = choose(key, &word, &filters)?;
            }
            "scale" => {
                self.scale = word.trim_end_matches('x').parse().map_err(|_| bad_scale(value))?
            }
            "color" => self.true_color = choose(key, &word, &[("16", false), ("24", true)])?,
            "downsample" => self.downsample = choose(key, &word, &switch)?,
            "crisp_2d" => self.crisp_2d = choose(key, &word, &switch)?,
            _ => self.record = Some(value.into()),
        }
        Ok(())
    }
}

impl FromStr for Options {
    type Err = OptionError;

    fn from_str(text: &str) -> Result<Self, OptionError> {
        Self::default().with_text(text)
    }
}

impl Options {
    /// These options with those of `text` on top, as a user's go over a host's defaults.
    ///
    /// The text has `key=value` items parted by spaces or commas. A value may stand in quotes, and
    /// has no escapes, so that Windows paths can be typed as they are.
    pub fn with_text(mut self, text: &str) -> Result<Self, OptionError> {
        if text.len() > Self::MAX_TEXT_BYTES {
            return Err(OptionError(format!(
                "the options are longer than {} bytes",
                Self::MAX_TEXT_BYTES
            )));
        }
        let keys: Vec<_> = Self::list().iter().map(|option| (option.key, option.key)).collect();
        let mut rest = text.trim_start_matches(parts_items);
        let mut after_bare_path = false;
        while !rest.is_empty() {
            let (word, after) =
                rest.split_at(rest.find(|c| parts_items(c) || c == '=').unwrap_or(rest.len()));
            let after = after.trim_start().strip_prefix('=');
            let key = choose("option", &word.to_lowercase(), &keys);
            if key.is_err() && after.is_none() && after_bare_path {
                return Err(OptionError(format!(
                    "{word:?} is no option: put a path with spaces or commas in double quotes"
                )));
            }
            let (key, after) = (key?, after.unwrap_or_default());
            let (value, next) = split_value(after)
                .ok_or_else(|| OptionError(format!("option {key} lacks its closing quote")))?;
            if value.is_empty() {
                return Err(OptionError(format!("option {key} needs a value, as in {key}=VALUE")));
            }
            self.set(key, value)?;
            after_bare_path = key == "record" && after.trim_start().starts_with(value);
            rest = next.trim_start_matches(parts_items);
        }
        Ok(self)
    }
}

fn parts_items(c: char) -> bool {
    c.is_whitespace() || c == ','
}

/// Splits what follows an `=` into the value, which may be empty, and the rest. `None` means that
/// a quote is left open.
fn split_value(text: &str) -> Option<(&str, &str)> {
    let (spaced, text) = (text.starts_with(char::is_whitespace), text.trim_start());
    for (open, close) in [('"', '"'), ('\'', '\''), ('“', '”')] {
        if let Some(quoted) = text.strip_prefix(open) {
            return quoted.split_once(close);
        }
    }
    // A comma before a digit is a decimal comma, not the start of another item.
    let is_decimal = |at: usize| {
        text[at..].strip_prefix(',').is_some_and(|s| s.starts_with(|c: char| c.is_ascii_digit()))
    };
    let end = text.char_indices().find(|&(at, c)| parts_items(c) && !is_decimal(at));
    let (value, rest) = text.split_at(end.map_or(text.len(), |(at, _)| at));
    // In `record= threads=2` the value was forgotten.
    let is_next_item = spaced && value.contains('=') || rest.trim_start().starts_with('=');
    Some(if is_next_item { ("", text) } else { (value, rest) })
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

/// The choice named `word`, or an error that names the nearest one.
fn choose<T: Copy>(what: &str, word: &str, choices: &[(&str, T)]) -> Result<T, OptionError> {
    let &(nearest, choice) = choices
        .iter()
        .max_by_key(|(name, _)| {
            (1000.0 * strsim::normalized_damerau_levenshtein(name, word)) as u32
        })
        .expect("every option has choices");
    if nearest == word {
        return Ok(choice);
    }
    let names: Vec<_> = choices.iter().map(|&(name, _)| name).collect();
    Err(OptionError(format!(
        "unknown {what} {word:?}: did you mean {nearest}? The choices are {}",
        names.join(", ")
    )))
}

fn bad_threads(value: &str) -> OptionError {
    OptionError(format!(
        "threads must be auto or a number from 1 to {}, not {value:?}",
        Options::MAX_THREADS
    ))
}

fn bad_scale(value: &str) -> OptionError {
    OptionError(format!(
        "scale must be a whole number from 1 to {}, not {value:?}",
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
