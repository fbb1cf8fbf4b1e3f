//! Each option, declared once: its field, its text form and its entry in a host's menu.

use std::num::NonZeroUsize;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use super::change::CHANGEABLE;
use super::text::choose;
use super::{
    Filter, GAMMAS, Gamma, MAX_FPS, MaxFps, OptionError, bad_rate, bad_scale, bad_threads,
};
use crate::{Backend, Board};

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
    /// [`Card::set_options`](crate::Card::set_options) can change it.
    pub changeable: bool,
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

/// An option is its help, `field: Type = key [words]`, of which the first is the default, and then
/// what else it takes, with a function to parse that.
macro_rules! options {
    ($(
        $(#[doc = $help:literal])+
        $field:ident: $type:ty = $key:literal $words:expr $(, $kind:expr => $parse:expr)?;
    )*) => {
        /// How a card is built. Text such as `board=12mb threads=4` parses into it.
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        pub struct Options {
            $($(#[doc = $help])+ pub $field: $type,)*
            /// The greatest width and height that the host can take; the card's own size always
            /// fits. This is the host's to say, so it has no text form.
            pub largest_picture: [u32; 2],
            /// Whether the host can make its CPU wait. If not, an access that would stall completes
            /// the waiting swaps early. This has no text form either.
            pub host_can_stall: bool,
            /// The pixels of the host's window or screen, or zeros if it cannot tell. `scale=auto`
            /// draws no finer than they show. It has no text form.
            pub screen_size: [u32; 2],
            /// The emulated CPU does a set amount of work in each emulated second, however little
            /// real time the drawing leaves it. It has no text form.
            pub fixed_speed: bool,
        }

        impl Default for Options {
            fn default() -> Self {
                Self {
                    $($field: default_of(&$words),)*
                    largest_picture: [0; 2],
                    host_can_stall: true,
                    screen_size: [0; 2],
                    fixed_speed: false,
                }
            }
        }

        impl Options {
            /// Every option of the text form.
            pub fn list() -> Vec<OptionInfo> {
                use OptionKind::*;
                vec![$({
                    let words: &[(_, $type)] = &$words;
                    let values: Vec<_> = words.iter().map(|&(word, _)| word).collect();
                    let kind = [$($kind,)? Choice][0].clone();
                    let help = concat!($($help),+).trim();
                    let (default, changeable) = (values.first().copied(), CHANGEABLE.contains(&$key));
                    OptionInfo { key: $key, default, values, kind, help, changeable }
                }),*]
            }

            /// The word that comes so many `steps` after the option's own, going round.
            pub(super) fn word(&self, key: &str, steps: usize) -> &'static str {
                match key {
                    $($key => word_after(&self.$field, steps, &$words),)*
                    _ => "",
                }
            }

            pub(super) fn same(&self, other: &Self, key: &str) -> bool {
                match key {
                    $($key => self.$field == other.$field,)*
                    _ => true,
                }
            }

            /// `key` is one of the list's.
            pub(super) fn set(&mut self, key: &str, value: &str) -> Result<(), OptionError> {
                match key {
                    $($key => self.$field = parse($key, value, &$words, [$(Some($parse as Parser<_>),)? None][0])?,)*
                    _ => {}
                }
                Ok(())
            }
        }
    };
}

options! {
    /// The card's memory. 12mb has two texture units; some games crash on it.
    board: Board = "board" [("4mb", Board::FourMegabytes), ("12mb", Board::TwelveMegabytes)];
    /// The game's gamma table, none, or a power curve. Above 1 brightens.
    gamma: Gamma = "gamma" [("game", Gamma::Game), ("off", Gamma::Off)], Number(GAMMAS) => str::parse;
    /// Smooths the dither on the way to the monitor: cleanly, or as the real card did.
    filter: Filter = "filter" [("off", Filter::Off), ("on", Filter::Clean), ("card", Filter::Card)];
    /// Lets swaps wait for the retrace. Without it many games run too fast.
    vsync: bool = "vsync" ON;
    /// How many threads draw. auto is one for each core, up to 16.
    threads: Option<NonZeroUsize> = "threads" [("auto", None)], Integer(1..=Self::MAX_THREADS as i32)
        => |text| text.parse().map(Some).map_err(|_| bad_threads(text));
    /// What draws. All give the same pixels, and auto is the fastest.
    backend: Option<Backend> = "backend" backends(), Choice => |text| text.parse().map(Some);
    /// Writes a trace from power-on to this file, or the next free name. A .zst is compressed.
    record: Option<PathBuf> = "record" [], Path => |text| Ok(Some(text.into()));
    /// The most frames a second, for games that never wait for the retrace.
    max_fps: MaxFps = "max_fps" [("off", MaxFps::Off), ("refresh", MaxFps::Refresh)], Integer(1..=MAX_FPS as i32)
        => |text| if text == "0" { Ok(MaxFps::Off) } else { text.parse().map(MaxFps::Rate).map_err(|_| bad_rate(text)) };
    /// paced keeps games from lagging or hanging. plain is the chip's own status register.
    plain_status: bool = "status" [("paced", false), ("plain", true)];
    /// Lets the emulator rest while the game only waits for the card.
    idle: bool = "idle" ON;
    /// Draws at so many times the resolution. auto takes the most that the screen shows and the computer sustains.
    scale: u32 = "scale" [("1", 1), ("2", 2), ("3", 3), ("4", 4), ("auto", Options::AUTO_SCALE)], Choice
        => |text| text.trim_end_matches(['x', 'X']).parse().ok().filter(|&it| it != Self::AUTO_SCALE).ok_or_else(|| bad_scale(text));
    /// Bits a pixel. With 24 there is no dither.
    true_color: bool = "color" [("16", false), ("24", true)];
    /// Averages the picture down to the card's size, as antialiasing.
    downsample: bool = "downsample" OFF;
    /// Keeps text and other sprites at the card's own resolution, where they stay sharp.
    crisp_2d: bool = "crisp_2d" ON;
    /// Tells in the picture of new settings, of recordings and of a computer that falls behind.
    messages: bool = "messages" OFF;
    /// Shows the frame rate in the picture, with the scale and what limits the rate.
    stats: bool = "stats" OFF;
}

const ON: [(&str, bool); 2] = [("on", true), ("off", false)];
const OFF: [(&str, bool); 2] = [ON[1], ON[0]];

fn backends() -> Vec<(&'static str, Option<Backend>)> {
    let available = Backend::available().map(|backend| (backend.name(), Some(backend)));
    [("auto", None)].into_iter().chain(available).collect()
}

/// The first word's value. An option without words has none by default.
fn default_of<T: Clone + Default>(words: &[(&str, T)]) -> T {
    words.first().map(|(_, value)| value.clone()).unwrap_or_default()
}

fn word_after<T: PartialEq>(value: &T, steps: usize, words: &[(&'static str, T)]) -> &'static str {
    let own = words.iter().position(|(_, it)| it == value);
    own.map_or("", |own| words[(own + steps) % words.len()].0)
}

type Parser<T> = fn(&str) -> Result<T, OptionError>;

/// One of `words` in any letter case, or else what `other` makes of it.
fn parse<T: Clone>(
    key: &str,
    text: &str,
    words: &[(&str, T)],
    other: Option<Parser<T>>,
) -> Result<T, OptionError> {
    let word = text.to_lowercase();
    let is_switch = words.iter().any(|&(word, _)| word == "on");
    let word = match &*word {
        "yes" | "true" | "1" if is_switch => "on",
        "no" | "false" | "0" if is_switch => "off",
        word => word,
    };
    choose(key, word, words).or_else(|error| other.map_or(Err(error), |other| other(text)))
}
