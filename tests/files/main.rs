//! Traces, saved states, `.crc` files and options, good and bad, in the library and the program.

mod fixtures;
mod mid_game;
mod options;
#[cfg(feature = "cli")]
mod program;
mod recording;
mod state_layout;
mod states;
mod traces;

use sst1::trace::Record;
use sst1::{Card, Options};
use sst1_test_support::{game, state_file};

/// A card with the options in `text`, after `records`.
fn card_after(text: &str, records: &[Record]) -> Card {
    let mut card = Card::new(&text.parse::<Options>().unwrap()).unwrap();
    records.iter().for_each(|&record| _ = card.perform(record));
    card
}

/// `bytes` with `patch` at `offset`.
fn patched(bytes: &[u8], offset: usize, patch: &[u8]) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    bytes[offset..offset + patch.len()].copy_from_slice(patch);
    bytes
}

#[track_caller]
fn assert_names(message: impl ToString, cause: &str) {
    let message = message.to_string();
    assert!(message.contains(cause), "{message:?} does not say {cause:?}");
}
