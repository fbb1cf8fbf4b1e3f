//! A SpinalVoodoo state: a header, the registers as writes, the frame buffer, and each TMU's memory.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use anyhow::{Result, bail, ensure};
use sst1::driver::Driver;
use sst1::regs::offset::*;
use sst1::regs::{Buffer, FbiInit2, FbiInit3, FbzMode, LFB_BASE, RegisterAddress};
use sst1::trace::Start;
use sst1::{Board, Card, Memory, Options, Width};

use super::layout::{board, header, take, words};

const MAX_REGISTERS: u32 = 1 << 16;

/// What Glide leaves in the registers that it sets only once.
pub fn set_up(driver: &mut impl Driver, [width, height]: [u32; 2]) {
    driver.start_up(width, height);
    driver.set(FBI_INIT3, FbiInit3::ALTERNATE_MAP.with_flip_row(height - 1).bits());
}

/// The state in `path` as ours, on at least the trace's board.
pub fn load(path: &Path, traces_board: Board) -> Result<Start> {
    let mut input = BufReader::new(File::open(path)?);
    let header = header(&mut input, b"VSTA", "state")?;
    let [_, version, _, card_type, frame_bytes, tmu_bytes, tmus, registers, ..] = header;
    let [.., row_bytes, drawn, aux_start, width, height, _, _] = header;
    ensure!(
        registers <= MAX_REGISTERS,
        "it has {registers} registers: the limit is {MAX_REGISTERS}"
    );
    let size = if width == 0 || height == 0 { [640, 480] } else { [width, height] };
    ensure!(
        size[0].max(size[1]).max(row_bytes / 2) < 1024,
        "its picture is larger than the card's"
    );

    let mut options = Options::default();
    let boards = [board(card_type, frame_bytes.into(), tmus, tmu_bytes.into())?, traces_board];
    options.board = boards.into_iter().max_by_key(|board| board.tmus()).unwrap_or_default();
    let mut card = Card::new(&options)?;
    set_up(&mut card, size);
    if row_bytes > 0 && aux_start > 0 {
        card.lay_out(row_bytes / 128, aux_start / 2 / 4096, FbiInit2::empty());
    }
    for _ in 0..registers {
        let Some([address, value]) = words(&take(&mut input, 8)?) else {
            bail!("the state is cut off")
        };
        match RegisterAddress::from(address).offset() {
            // Their last values are listed, and are not to act again.
            TRIANGLE_CMD | FTRIANGLE_CMD | NOP_CMD | FASTFILL_CMD | SWAPBUFFER_CMD => {}
            // Version 1 has them in bytes.
            TEX_BASE_ADDR..=TEX_BASE_ADDR_3_8 if version == 1 => {
                card.set(address % LFB_BASE, value / 8)
            }
            _ => card.set(address % LFB_BASE, value),
        }
    }
    turn_buffers(&mut card, drawn);

    let tmus = (0..tmus.max(1) as usize).map(|unit| (Memory::Texture(unit), tmu_bytes));
    for (memory, length) in [(Memory::FrameBuffer, frame_bytes)].into_iter().chain(tmus) {
        let bytes = take(&mut input, length as usize)?;
        // SpinalVoodoo's own reader asks for no second TMU.
        let is_left_out = bytes.is_empty() && memory == Memory::Texture(1);
        ensure!(bytes.len() == length as usize || is_left_out, "the state is cut off");
        card.write_memory(memory, 0, &bytes)?;
    }
    Ok(Start::saved(card.save_state())?)
}

/// Swaps until `fbzMode` aims at the buffer that starts at byte `drawn`.
fn turn_buffers(card: &mut Card, drawn: u32) {
    let layout = FbiInit2::from(card.read(FBI_INIT2, Width::Word).0);
    let target = FbzMode::from(card.read(FBZ_MODE, Width::Word).0).target();
    let buffers = if layout.contains(FbiInit2::TRIPLE_BUFFER) { 3 } else { 2 };
    let number = drawn.checked_div(4096 * layout.buffer_pages()).unwrap_or(1) % buffers;
    let front = if target == Buffer::Front { number } else { (number + buffers - 1) % buffers };
    (0..front).for_each(|_| card.set(SWAPBUFFER_CMD, 0));
}
