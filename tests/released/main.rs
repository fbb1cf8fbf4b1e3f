//! The Rust API of the first release, as a program that names all of it with its types.
//!
//! It is never changed to fit: what keeps it from compiling would break a user's program too.
#![allow(clippy::type_complexity, reason = "the types are spelled out on purpose")]

mod regs;

use std::error::Error as StdError;
use std::fmt::{self, Debug};
use std::hash::Hash;
use std::num::NonZeroUsize;
use std::ops::{Range, RangeInclusive};
use std::path::{Path, PathBuf};
use std::{io, vec};

use sst1::inspect::*;
use sst1::regs::{Comparison, FbiInit3, LfbMode, SwapCommand, TexelFormat};
use sst1::trace::text::{Header, Line, MAX_LINE_BYTES, Parser, TextError};
use sst1::trace::*;
use sst1::*;

macro_rules! functions {
    ($($function:expr => $type:ty;)*) => { $(let _: $type = $function;)* };
}

macro_rules! fields {
    ($($name:ty { $($field:ident: $type:ty),* })*) => {
        $(let _ = |value: $name| { $(let _: $type = value.$field;)* };)*
    };
}

/// Each pattern, and the types of what it binds.
macro_rules! variants {
    ($($name:ty { $($pattern:pat $(=> [$($part:ident: $type:ty),*])?),* })*) => {
        $($(let _ = |value: $name| if let $pattern = value { $($(let _: $type = $part;)*)? };)*)*
    };
}

macro_rules! traits {
    ($([$($bounds:tt)*] $($type:ty),*;)*) => {$({
        fn has<T: $($bounds)*>() {}
        $(has::<$type>();)*
    })*};
}

type Records = vec::IntoIter<Result<Record, OutOfRange>>;

#[expect(dead_code, reason = "it only has to compile")]
fn the_card() {
    functions! {
        Card::new => fn(&Options) -> Result<Card, Error>;
        Card::board => fn(&Card) -> Board;
        Card::reset => fn(&mut Card);
        Card::config_read => fn(&mut Card, u32) -> u8;
        Card::config_write => fn(&mut Card, u32, u8);
        Card::read => fn(&mut Card, u32, Width) -> (u32, u64);
        Card::write => fn(&mut Card, u32, Width, u32) -> u64;
        Card::advance => fn(&mut Card, u64);
        Card::perform => fn(&mut Card, Record) -> Option<u32>;
        Card::next_event => fn(&Card) -> Option<u64>;
        Card::display => fn(&mut Card) -> Display;
        Card::scan_out => fn(&mut Card, Target<'_>) -> Result<(), TargetError>;
        Card::frame => fn(&mut Card) -> Frame;
        Card::finish => fn(&mut Card);
        Card::save_state => fn(&mut Card) -> Vec<u8>;
        Card::load_state => fn(&mut Card, &[u8]) -> Result<(), StateError>;
        Card::start_recording => fn(&mut Card, &Path) -> Result<(), Error>;
        Card::stop_recording => fn(&mut Card) -> Result<(), Error>;
        Card::is_recording => fn(&Card) -> bool;
        Card::take_recording_error => fn(&mut Card) -> Option<Error>;
        Frame::crc32 => fn(&Frame) -> u32;
        Frame::to_rgb => fn(&Frame) -> Vec<u8>;
        Backend::is_available => fn(Backend) -> bool;
        Backend::available().collect() => Vec<Backend>;
        const { Backend::Avx2.name() } => &'static str;
        const { [Board::FourMegabytes.frame_buffer_bytes(), Board::FourMegabytes.tmus()] } => [usize; 2];
        const { Board::FourMegabytes.tmu_bytes() } => usize;
        [MAX_STATE_BYTES, Options::MAX_THREADS, Options::MAX_TEXT_BYTES] => [usize; 3];
        |format: PixelFormat, lines: Range<u32>, pitch: usize| Target { format, lines, pixels: &mut [0u8; 0], pitch }
            => fn(_, _, _) -> Target<'static>;
    }
    fields! {
        Options {
            board: Board, backend: Option<Backend>, threads: Option<NonZeroUsize>, vsync: bool,
            gamma: Gamma, filter: bool, record: Option<PathBuf>, host_can_stall: bool
        }
        Display { active: bool, blank: bool, width: u32, height: u32, refresh: (u64, u64), changes: u64, swaps: u64 }
        Frame { width: u32, height: u32, pixels: Vec<u16> }
    }
    variants! {
        Board { Board::FourMegabytes, Board::TwelveMegabytes }
        Backend { Backend::Reference, Backend::Portable, Backend::Avx2, Backend::Avx512, Backend::Neon }
        Gamma { Gamma::Game, Gamma::Off, Gamma::Value(x) => [x: f64] }
        PixelFormat { PixelFormat::Xrgb8888, PixelFormat::Rgb565 }
        Error {
            Error::Option(x) => [x: OptionError], Error::State(x) => [x: StateError],
            Error::Recording { path, cause } => [path: PathBuf, cause: io::Error]
        }
        StateError {
            StateError::Empty, StateError::Foreign, StateError::Newer(x) => [x: u32], StateError::TooLarge,
            StateError::CutOff, StateError::Board(x) => [x: UnknownBoard], StateError::Damaged(x) => [x: &'static str]
        }
    }
    traits! {
        [Send + Sync + Unpin] Card, Replay, Survey, Checkpoint, Target<'static>;
        [Copy + Debug + Eq + Hash + Default + fmt::Display + Send + Sync] Board, Backend;
        [Copy + Debug + Eq + Send + Sync] Display, PixelFormat;
        [Clone + Debug + PartialEq + Default + Send + Sync] Options, Frame;
        [Copy + Debug + PartialEq] Gamma;
        [Eq] Frame;
        [Debug] Target<'static>;
        [std::str::FromStr<Err = OptionError>] Options, Gamma, Backend;
        [StdError + Send + Sync] Error, OptionError, StateError, TargetError, UnknownBoard;
        [From<OptionError> + From<StateError>] Error;
    }
}

#[expect(dead_code, reason = "it only has to compile")]
fn traces() {
    type Text = Parser<&'static [u8]>;
    type Bytes = Writer<Vec<u8>>;
    functions! {
        Record::new => fn(Op, u32, u32) -> Record;
        Record::op => fn(Record) -> Op;
        [Record::address, Record::value] => [fn(Record) -> u32; 2];
        Start::power_on => fn(Board) -> Start;
        Start::saved => fn(Vec<u8>) -> Result<Start, StateError>;
        Start::board => fn(&Start) -> Board;
        Start::state => fn(&Start) -> Option<&[u8]>;
        Reader::new => fn(&'static [u8]) -> Result<Reader<'static>, TraceError>;
        Reader::start => for<'a> fn(&'a Reader<'static>) -> &'a Start;
        Compression::for_path => fn(&Path) -> Compression;
        Writer::new => fn(Vec<u8>, &Start, Compression) -> io::Result<Bytes>;
        Writer::push => fn(&mut Bytes, Record) -> io::Result<()>;
        Writer::finish => fn(Bytes) -> io::Result<Vec<u8>>;
        Parser::new => fn(&'static [u8]) -> Result<Text, TextError>;
        Parser::start => fn(&Text) -> &Start;
        Parser::line => fn(&Text) -> u64;
        Header => fn(&'static Start) -> Header<'static>;
        Line::new => fn(Record) -> Line;
        Line::for_card => fn(Line, FbiInit3, LfbMode) -> Line;
        [Line::target, Line::value] => [fn(&Line) -> String; 2];
        MAX_LINE_BYTES => usize;
        Replay::new => fn(&Start, &Options) -> Result<Replay, Error>;
        Replay::resume => fn(&Checkpoint, &Options) -> Result<Replay, Error>;
        Replay::checkpoint => fn(&mut Replay) -> Checkpoint;
        Replay::start_of_cut => fn(&mut Replay, u64) -> Start;
        Replay::next_event => fn(&mut Replay, &mut Records) -> Result<Option<Event>, OutOfRange>;
        Replay::run_to => fn(&mut Replay, u64, &mut Records) -> Result<bool, OutOfRange>;
        Replay::frame => fn(&mut Replay) -> &Frame;
        Replay::aux => fn(&mut Replay) -> Option<Vec<u16>>;
        [Replay::frames, Replay::position] => [fn(&Replay) -> u64; 2];
        Replay::card => fn(&mut Replay) -> &mut Card;
        Checkpoint::frames => fn(&Checkpoint) -> u64;
    }
    fields! { TextError { line: u64, cause: String } }
    variants! {
        Op { Op::Write(x) | Op::Read(x) | Op::ConfigWrite(x) | Op::ConfigRead(x) => [x: Width], Op::Time }
        Compression { Compression::None, Compression::Zstd }
        Event {
            Event::Frame { number, swap, .. } => [number: u64, swap: SwapCommand],
            Event::WrongRead { position, record, value, .. } => [position: u64, record: Record, value: u32]
        }
        TraceError {
            TraceError::Empty, TraceError::Foreign, TraceError::Newer(x) => [x: u32],
            TraceError::Board(x) => [x: UnknownBoard], TraceError::State(x) => [x: StateError],
            TraceError::CutOff(x) => [x: u64], TraceError::Damaged(x) => [x: String],
            TraceError::WindowTooLarge, TraceError::Io(x) => [x: io::Error]
        }
    }
    traits! {
        [Copy + Debug + Eq + Send + Sync] Op, Record, Compression, Event;
        [Hash] Op;
        [zerocopy::IntoBytes + zerocopy::Immutable] Record;
        [Clone + Debug + Eq + Send + Sync] Start;
        [Clone + Debug] Checkpoint;
        [Copy + Debug + fmt::Display] Line, Header<'static>;
        [Send + Sync] Text, Bytes;
        [Iterator<Item = Result<Record, TraceError>>] Reader<'static>;
        [Iterator<Item = Result<Record, TextError>>] Text;
        [StdError + Send + Sync] TraceError, TextError;
        [From<StateError>] TraceError;
    }
}

#[expect(dead_code, reason = "it only has to compile")]
fn inspection() {
    type Open = fn() -> Result<(Replay, Records), OutOfRange>;
    functions! {
        history => fn(Open, u64, [i64; 2]) -> Result<History, OutOfRange>;
        History::rgb => fn(&History) -> [u8; 3];
        Touch::rejected_by => fn(&Touch) -> Option<&'static str>;
        Survey::new => fn(Replay) -> Survey;
        Survey::replay => fn(&mut Survey) -> &mut Replay;
        Survey::color_buffers => fn(&mut Survey) -> u32;
        Survey::take_work => fn(&mut Survey) -> Work;
        Survey::modes => fn(&mut Survey) -> Vec<(String, u64)>;
        Survey::keep_assets => fn(&mut Survey);
        Survey::take_assets => fn(&mut Survey) -> Assets;
        [History::MAX_TOUCHES, Survey::MAX_KEPT] => [usize; 2];
    }
    fields! {
        History { before: u16, shown_in: Option<RangeInclusive<u64>>, dropped: u64, touches: Vec<Touch>, after: u16 }
        Touch {
            position: Option<u64>, frame: u64, source: Source, mode: Option<String>, state: Vec<Record>,
            stages: Vec<Stage>, stored: Option<u16>
        }
        Stage { name: &'static str, values: Vec<(&'static str, Value)> }
        Work { triangles: u64, triangle_pixels: u64, fill_pixels: u64, lfb_pixels: u64, download_bytes: u64 }
        Assets { textures: Vec<Texture>, fog_tables: Vec<[FogEntry; 64]>, incomplete: bool }
        Texture { tmu: usize, address: u32, format: TexelFormat, size: [u32; 2], rgba: Vec<u8> }
        FogEntry { w: f64, density: u32, step: u32 }
    }
    variants! {
        Source { Source::Fill, Source::Lfb, Source::Triangle(x) => [x: [[i16; 2]; 3]] }
        Value {
            Value::Flag(x) => [x: bool], Value::Number(x) => [x: i64], Value::Fixed(x) => [x: f64],
            Value::Word(x) => [x: u16], Value::Color(x) => [x: [u8; 4]],
            Value::Comparison(x) => [x: Comparison], Value::Absent
        }
        OutOfRange {
            OutOfRange::Frame { wanted, frames } => [wanted: u64, frames: u64],
            OutOfRange::Pixel { wanted, width, height } => [wanted: [i64; 2], width: u32, height: u32]
        }
    }
    traits! {
        [Clone + Debug + Send + Sync] History, Touch, Stage;
        [Copy + Debug + PartialEq + Send + Sync] Source, Value, Work, FogEntry;
        [Eq + Debug] Source, Work, Texture;
        [Default + Debug] Work, Assets;
        [From<bool> + From<u8> + From<u16> + From<u32> + From<i32> + From<f64>] Value;
        [From<Option<u16>> + From<Comparison>] Value;
        [StdError + Send + Sync] OutOfRange;
    }
}

#[test]
fn the_options_keep_their_words_and_defaults() {
    let text = "board=4mb backend=auto threads=auto vsync=on gamma=game filter=off";
    assert_eq!(text.parse::<Options>().unwrap(), Options::default());
    let text =
        "BOARD=12MB, backend=portable threads=256 vsync=no gamma=1,5 filter=true record='a b'";
    let options: Options = text.parse().unwrap();
    assert_eq!((options.board, options.backend), (Board::TwelveMegabytes, Some(Backend::Portable)));
    assert_eq!((options.threads, options.gamma), (NonZeroUsize::new(256), Gamma::Value(1.5)));
    assert_eq!((options.vsync, options.filter, options.record), (false, true, Some("a b".into())));
}
