//! The file around a saved state: header, checksum and compression. `docs/formats.md` describes it.

use zerocopy::little_endian::U32;
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use crate::{Board, UnknownBoard};

const MAGIC: [u8; 8] = *b"SST1STA\0";
/// | Version | Adds |
/// |---|---|
/// | 2 | Byte writes in the FIFO |
/// | 3 | The reads of the status behind a waiting swap |
pub(crate) const VERSION: u32 = 3;

/// No saved state is larger, packed or unpacked. Larger ones are refused.
pub const MAX_STATE_BYTES: usize = 16 << 20;

#[derive(FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
struct Header {
    magic: [u8; 8],
    version: U32,
    board: [u8; 4],
    /// Of the packed body that follows.
    length: U32,
    /// Of the board, the length and the packed body.
    crc: U32,
}

impl Header {
    fn checksum(&self, packed: &[u8]) -> u32 {
        let mut crc = crc32fast::Hasher::new();
        for part in [&self.board, self.length.as_bytes(), packed] {
            crc.update(part);
        }
        crc.finalize()
    }
}

/// Why a saved state was refused.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StateError {
    /// It has no bytes.
    #[error("the saved state is empty")]
    Empty,
    /// It is something else.
    #[error("not an sst1 saved state")]
    Foreign,
    /// A later release wrote it, in this format version.
    #[error(
        "the saved state has format version {0}, newer than the {VERSION} that this release reads"
    )]
    Newer(u32),
    /// It is larger than [`MAX_STATE_BYTES`].
    #[error("the saved state is larger than the limit of {} MiB", MAX_STATE_BYTES >> 20)]
    TooLarge,
    /// Its end is missing.
    #[error("the saved state is cut off")]
    CutOff,
    /// It names a board that was never made.
    #[error("the saved state has an {0}")]
    Board(UnknownBoard),
    /// Its contents are wrong.
    #[error("the saved state is damaged: {0}")]
    Damaged(&'static str),
}

pub(crate) fn pack(board: Board, body: &[u8]) -> Vec<u8> {
    let packed = zstd::bulk::compress(body, 1).expect("zstd sizes its own buffer");
    let length = U32::new(packed.len() as u32);
    let mut header = Header {
        magic: MAGIC,
        version: VERSION.into(),
        board: board.code(),
        length,
        crc: U32::ZERO,
    };
    header.crc = header.checksum(&packed).into();
    [header.as_bytes(), &packed].concat()
}

/// A whole state's parts.
pub(crate) struct Packed<'a> {
    pub version: u32,
    pub board: Board,
    body: &'a [u8],
}

impl Packed<'_> {
    pub fn unpack(&self) -> Result<Vec<u8>, StateError> {
        zstd::bulk::decompress(self.body, MAX_STATE_BYTES)
            .map_err(|_| StateError::Damaged("it does not unpack within the size limit"))
    }
}

pub(crate) fn check(state: &[u8]) -> Result<Packed<'_>, StateError> {
    if state.is_empty() {
        return Err(StateError::Empty);
    }
    if !MAGIC.starts_with(&state[..state.len().min(MAGIC.len())]) {
        return Err(StateError::Foreign);
    }
    let (header, packed) = Header::ref_from_prefix(state).map_err(|_| StateError::CutOff)?;
    let length = header.length.get() as usize;
    match header.version.get() {
        0 => Err(StateError::Damaged("its format version is 0")),
        version if version > VERSION => Err(StateError::Newer(version)),
        _ if state.len().max(length) > MAX_STATE_BYTES => Err(StateError::TooLarge),
        _ if packed.len() < length => Err(StateError::CutOff),
        _ if packed.len() > length => Err(StateError::Damaged("bytes follow its end")),
        _ if header.crc != header.checksum(packed) => {
            Err(StateError::Damaged("its checksum is wrong"))
        }
        version => {
            let board = Board::from_code(header.board).map_err(StateError::Board)?;
            Ok(Packed { version, board, body: packed })
        }
    }
}
