//! Explains a trace: why a pixel has its colour, and what each frame and draw asks of the card.

mod draw;
mod draws;
mod history;
mod mode;
mod out_of_range;
mod outline;
mod reach;
#[doc(hidden)]
pub mod scene;
mod state;
mod survey;
mod watcher;

pub use crate::reference::probe::Value;
pub use draw::{Binding, Draw, DrawKind};
pub use draws::Draws;
pub use history::{History, Source, Stage, Touch, histories, history, sample_histories};
pub use out_of_range::OutOfRange;
pub use outline::Outline;
pub use survey::{Assets, FogEntry, Survey, Texture, Work};
