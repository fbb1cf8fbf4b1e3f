//! What stands before a trace's records.

use zerocopy::little_endian::U32;
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use crate::{Board, StateError, state};

pub(super) const MAGIC: [u8; 8] = *b"SST1BUS\0";
/// Version 1 starts at power-on, and version 2 with a saved state.
pub(super) const NEWEST_VERSION: u32 = 2;

#[derive(FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub(super) struct Header {
    pub magic: [u8; 8],
    pub version: U32,
    pub board: [u8; 4],
}

/// The card that a trace starts with.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Start {
    board: Board,
    state: Option<Vec<u8>>,
}

impl Start {
    /// A `board` at power-on.
    pub fn power_on(board: Board) -> Self {
        Self { board, state: None }
    }

    /// A saved state, unless it is foreign or damaged.
    pub fn saved(state: Vec<u8>) -> Result<Self, StateError> {
        Ok(Self { board: state::check(&state)?.board, state: Some(state) })
    }

    /// The board.
    pub fn board(&self) -> Board {
        self.board
    }

    /// The saved state, unless the trace starts at power-on.
    pub fn state(&self) -> Option<&[u8]> {
        self.state.as_deref()
    }

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let version = if self.state.is_some() { 2 } else { 1 };
        let mut bytes = Header { magic: MAGIC, version: version.into(), board: self.board.code() }
            .as_bytes()
            .to_vec();
        if let Some(state) = &self.state {
            bytes.extend((state.len() as u64).to_le_bytes());
            bytes.extend(state);
            bytes.resize(bytes.len().next_multiple_of(8), 0);
        }
        bytes
    }
}
