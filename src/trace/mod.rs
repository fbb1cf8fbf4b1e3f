//! Bus traces: a card's accesses and the time between them. `docs/formats.md` gives the format.

mod header;
mod reader;
mod record;
mod recorder;
pub mod text;
mod writer;

pub use header::Start;
pub use reader::{Reader, TraceError};
pub use record::{Op, Record};
pub(crate) use recorder::Recorder;
#[doc(hidden)]
pub use writer::{Compression, Writer};
