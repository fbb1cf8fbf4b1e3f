//! What a card has to tell its user, though no call has failed.

use std::collections::VecDeque;
use std::mem::{Discriminant, discriminant};
use std::path::PathBuf;

/// For a host that never takes them.
const MOST_WAITING: usize = 16;

/// Something that the user should know.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Warning {
    /// The system has refused to start threads, for this cause. It is given once.
    #[error("cannot start threads, so the caller's will draw: {0}")]
    NoThreads(String),
    /// The guest has written `fbiInit` of this number while `initEnable` locked it. It is given once.
    #[error(
        "a write to fbiInit{0} was dropped, since bit 0 of initEnable is clear; \
         do writes to PCI configuration space, at 0x40, reach the card?"
    )]
    InitLocked(u32),
    /// A recording has taken another name, so as to replace no file.
    #[error("{} exists, so the recording goes to {}", wanted.display(), taken.display())]
    NameTaken {
        /// The name that it was given.
        wanted: PathBuf,
        /// The next free one.
        taken: PathBuf,
    },
    /// A recording has ended by itself, as on a full disk, for this cause.
    #[error("{0}; the recording has ended, and what was written still replays")]
    RecordingEnded(String),
    /// The samples of the enhanced picture do not fit into the memory that is left.
    #[error(
        "too little memory for the enhanced picture at scale={wanted}, so the scale is {taken}"
    )]
    NoMemory {
        /// The scale that was asked for.
        wanted: u32,
        /// The largest that fits.
        taken: u32,
    },
    /// The game has run too slowly for seconds. It takes [`messages`](crate::Options::messages).
    #[error(
        "this computer cannot keep up with {}",
        scale.map_or("the game".into(), |scale| format!("scale={scale}"))
    )]
    TooSlow {
        /// The scale, if a lower one would help.
        scale: Option<u32>,
    },
}

#[derive(Default)]
pub(crate) struct Warnings {
    waiting: VecDeque<Warning>,
    given: Vec<Discriminant<Warning>>,
}

impl Warnings {
    #[cold]
    pub fn give(&mut self, warning: Warning) {
        tracing::warn!("{warning}");
        if self.waiting.len() == MOST_WAITING {
            self.waiting.pop_front();
        }
        self.waiting.push_back(warning);
    }

    /// Unless one of its kind has been given this way.
    #[cold]
    pub fn give_once(&mut self, warning: Warning) {
        if !self.given.contains(&discriminant(&warning)) {
            self.given.push(discriminant(&warning));
            self.give(warning);
        }
    }

    pub fn take(&mut self) -> Option<Warning> {
        self.waiting.pop_front()
    }
}
