//! What SpinalVoodoo's traces and states have in common: little-endian words, and a board.

use std::io::Read;

use anyhow::{Result, anyhow, bail, ensure};
use sst1::Board;

/// The newest format version that is known, of either kind of file.
const NEWEST_VERSION: u32 = 2;
/// The Voodoo Graphics is type 0 or 1, by who wrote the file.
const LAST_TYPE: u32 = 1;

/// The next `count` bytes, or as many as there are.
pub fn take(input: &mut impl Read, count: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(count);
    // As it is, the error would pass for one of the output.
    input.take(count as u64).read_to_end(&mut bytes).map_err(|cause| anyhow!("{cause}"))?;
    Ok(bytes)
}

/// `None` unless there are just enough bytes.
pub fn words<const N: usize>(bytes: &[u8]) -> Option<[u32; N]> {
    let words: [[u8; 4]; N] = bytes.as_chunks().0.try_into().ok()?;
    Some(words.map(u32::from_le_bytes))
}

/// The 16 words of a header, which starts with `magic` and the format version.
pub fn header(input: &mut impl Read, magic: &[u8; 4], what: &str) -> Result<[u32; 16]> {
    let bytes = take(input, 64)?;
    ensure!(!bytes.is_empty(), "the file is empty");
    ensure!(
        !bytes.starts_with(b"version https://git-lfs"),
        "this only points to the {what}: `git lfs pull` fetches it"
    );
    ensure!(bytes.starts_with(magic), "not a SpinalVoodoo {what}");
    let Some(header @ [_, version, ..]) = words::<16>(&bytes) else {
        bail!("the {what} is cut off")
    };
    ensure!(
        (1..=NEWEST_VERSION).contains(&version),
        "the {what} has format version {version}, and this release reads 1 to {NEWEST_VERSION}"
    );
    Ok(header)
}

/// The least board with so many bytes of frame buffer, TMUs, and bytes in each.
pub fn board(card_type: u32, frame_buffer: u64, tmus: u32, tmu: u64) -> Result<Board> {
    ensure!(card_type <= LAST_TYPE, "it is of card type {card_type}, a Voodoo 2 or later");
    let holds = |board: &Board| {
        frame_buffer <= board.frame_buffer_bytes() as u64
            && tmus as usize <= board.tmus()
            && tmu <= board.tmu_bytes() as u64
    };
    [Board::FourMegabytes, Board::TwelveMegabytes].into_iter().find(holds).ok_or_else(|| {
        anyhow!("its board is larger than the largest, which has a {}", Board::TwelveMegabytes)
    })
}
