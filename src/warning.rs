//! What a card has to tell its user, though no call has failed.

use std::collections::VecDeque;
use std::mem::{Discriminant, discriminant};

/// Something that the user should know. A card gives each kind once.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Warning {
    /// The system has refused to start threads, for this cause.
    #[error("cannot start threads, so the caller's will draw: {0}")]
    NoThreads(String),
    /// The guest has written `fbiInit` of this number while `initEnable` locked it.
    #[error(
        "a write to fbiInit{0} was dropped, since bit 0 of initEnable is clear; \
         do writes to PCI configuration space, at 0x40, reach the card?"
    )]
    InitLocked(u32),
}

#[derive(Default)]
pub(crate) struct Warnings {
    waiting: VecDeque<Warning>,
    given: Vec<Discriminant<Warning>>,
}

impl Warnings {
    #[cold]
    pub fn give(&mut self, warning: Warning) {
        if !self.given.contains(&discriminant(&warning)) {
            tracing::warn!("{warning}");
            self.given.push(discriminant(&warning));
            self.waiting.push_back(warning);
        }
    }

    pub fn take(&mut self) -> Option<Warning> {
        self.waiting.pop_front()
    }
}
