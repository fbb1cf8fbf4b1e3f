//! The file around a saved state's body, built here as `docs/formats.md` gives it.

pub const HEADER_BYTES: usize = 24;

pub fn body(state: &[u8]) -> Vec<u8> {
    zstd::decode_all(&state[HEADER_BYTES..]).unwrap()
}

/// A state of the newest version with a right checksum, whatever it holds.
pub fn around(board: [u8; 4], packed: &[u8]) -> Vec<u8> {
    let length = (packed.len() as u32).to_le_bytes();
    let crc = crc32fast::hash(&[&board, &length, packed].concat()).to_le_bytes();
    [&b"SST1STA\0\x03\0\0\0"[..], &board, &length, &crc, packed].concat()
}
