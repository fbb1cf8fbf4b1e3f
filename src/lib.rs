//! The 3dfx Voodoo Graphics (SST-1) card, for emulators.
//!
//! A [`Card`] takes PCI accesses and emulated time, and gives pictures. [`regs`] names what a
//! driver writes to it, and [`driver`] is a small one. [`trace`] and [`Replay`] deal with recorded
//! accesses, which [`inspect`] explains. C hosts reach the same card through `include/sst1.h`.
//!
//! ```
//! use sst1::regs::{Clip, FbiInit1, FbiInit2, FbzMode, offset};
//! use sst1::{Card, Options, Width};
//!
//! let mut card = Card::new(&Options::default())?;
//! card.config_write(offset::config::INIT_ENABLE, 1);
//! for (register, value) in [
//!     (offset::FBI_INIT1, FbiInit1::empty().with_pitch(10).bits()),
//!     (offset::FBI_INIT2, FbiInit2::empty().with_buffer_pages(150).bits()),
//!     (offset::FBZ_MODE, FbzMode::WRITE_COLOR.bits()),
//!     (offset::CLIP_LEFT_RIGHT, Clip::empty().with_end(640).bits()),
//!     (offset::CLIP_LOW_Y_HIGH_Y, Clip::empty().with_end(480).bits()),
//!     (offset::COLOR1, 0x00FF_0000),
//!     (offset::FASTFILL_CMD, 0),
//! ] {
//!     card.write(register, Width::Word, value);
//! }
//! assert_eq!(card.frame().pixels, vec![0xF800; 640 * 480]);
//! # Ok::<(), sst1::Error>(())
//! ```

mod board;
mod card;
mod chip;
mod device;
pub mod driver;
mod enhancement;
mod error;
#[allow(unsafe_code)]
mod ffi;
mod frame;
pub mod inspect;
mod notices;
mod options;
mod pace;
mod pipeline;
mod process;
mod reference;
pub mod regs;
mod render;
mod replay;
#[allow(unsafe_code)]
mod simd;
mod state;
pub mod statistics;
mod stopwatch;
pub mod trace;
mod video;
mod warning;

pub use board::{Board, UnknownBoard};
pub use card::{Card, Memory, MemoryError};
pub use error::Error;
pub use frame::{Frame, Picture};
pub use options::{Filter, Gamma, MaxFps, OptionError, OptionInfo, OptionKind, Options};
#[doc(no_inline)]
pub use regs::Width;
#[doc(hidden)]
pub use replay::Checkpoint;
pub use replay::{Event, Replay};
pub use simd::Backend;
pub use state::{MAX_STATE_BYTES, StateError};
pub use video::{Display, PixelFormat, Target, TargetError};
pub use warning::Warning;
