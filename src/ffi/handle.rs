//! What a host holds: a card, and the guard that keeps its panics from crossing the boundary.

use std::any::Any;
use std::collections::VecDeque;
use std::ffi::CString;
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::types::{Refusal, Status};
use crate::Card;
use crate::process::Forked;
use crate::simd::with_default_rounding;

const KEPT_MESSAGES: usize = 16;

/// `sst1_card`.
pub struct Handle {
    card: Card,
    /// After a panic the card is only ever dropped, so no broken state can be seen.
    dead: bool,
    messages: VecDeque<CString>,
    /// The text and the state that the host may still be reading.
    lent_text: CString,
    pub lent_state: Vec<u8>,
}

impl Handle {
    pub fn new(card: Card) -> Self {
        Self {
            card,
            dead: false,
            messages: VecDeque::new(),
            lent_text: CString::default(),
            lent_state: Vec::new(),
        }
    }

    /// The card unless it is dead, for the two commonest accesses: they cannot panic, and cost less
    /// than the guard would.
    #[inline(always)]
    pub fn unguarded(&mut self) -> Option<&mut Card> {
        (!self.dead).then_some(&mut self.card)
    }

    /// Runs `work` on the card, unless it is dead or dies of it.
    #[inline(always)]
    pub fn guard<T>(&mut self, work: impl FnOnce(&mut Card) -> T) -> Option<T> {
        if self.dead {
            return None;
        }
        catch_unwind(AssertUnwindSafe(|| work(&mut self.card)))
            .map_err(|panic| self.die(panic))
            .ok()
    }

    #[cold]
    fn die(&mut self, panic: Box<dyn Any + Send>) {
        self.dead = true;
        self.report(failure(&*panic).1);
    }

    /// Runs `work` like [`guard`](Self::guard), and leaves the cause of a refusal as a message. These
    /// calls are few, so all of each is shielded from the host's floating-point traps.
    pub fn status(&mut self, work: impl FnOnce(&mut Card) -> Result<(), Refusal>) -> Status {
        match self.guard(|card| with_default_rounding(|| work(card))) {
            Some(Ok(())) => Status::Ok,
            Some(Err(Refusal(status, cause))) => {
                self.report(cause);
                status
            }
            None => Status::Failed,
        }
    }

    fn report(&mut self, message: String) {
        if self.messages.len() == KEPT_MESSAGES {
            self.messages.pop_front();
        }
        self.messages.push_back(CString::new(message.replace('\0', " ")).unwrap_or_default());
    }

    pub fn next_message(&mut self) -> Option<&CString> {
        while let Some(warning) = self.guard(Card::take_warning).flatten() {
            self.report(warning.to_string());
        }
        self.lent_text = self.messages.pop_front()?;
        Some(&self.lent_text)
    }

    pub fn recording_path(&mut self) -> Option<&CString> {
        let path =
            self.guard(|card| Some(card.recording_path()?.to_string_lossy().into_owned()))??;
        self.lent_text = CString::new(path).ok()?;
        Some(&self.lent_text)
    }
}

pub fn failure(panic: &(dyn Any + Send)) -> Refusal {
    let cause = if panic.is::<Forked>() {
        "the card has failed, since its threads stayed with the process that forked this one".into()
    } else {
        format!("the card has failed, by a fault in sst1: {}", crate::error::panic_message(panic))
    };
    Refusal(Status::Failed, cause)
}
