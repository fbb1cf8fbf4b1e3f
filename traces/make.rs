//! Makes the traces in this folder and their `.crc` files: `cargo run --example make-traces`.

mod scenes;

use std::error::Error;
use std::fs;
use std::path::Path;

use sst1::regs::offset::SWAPBUFFER_CMD;
use sst1::trace::{Compression, Record, Start, Writer};
use sst1::{Backend, Board, Card, Options};

const ZSTD_LEVEL: i32 = 19;

fn main() -> Result<(), Box<dyn Error>> {
    for (name, board, records) in [
        ("briefing", Board::FourMegabytes, scenes::briefing()),
        ("cockpit", Board::FourMegabytes, scenes::cockpit()),
        ("corridor", Board::FourMegabytes, scenes::corridor()),
        ("desert", Board::FourMegabytes, scenes::desert()),
        ("gem", Board::FourMegabytes, scenes::gem()),
        ("inventory", Board::FourMegabytes, scenes::inventory()),
        ("seams", Board::FourMegabytes, scenes::seams()),
        ("test-card", Board::FourMegabytes, scenes::test_card()),
        ("tunnel", Board::TwelveMegabytes, scenes::tunnel()),
    ] {
        let (trace, crcs) = record(board, &records)?;
        write_whole(&format!("{name}.bus.zst"), &trace)?;
        write_whole(&format!("{name}.crc"), crcs.as_bytes())?;
        println!("{name}: {} frames, {} bytes", crcs.lines().count(), trace.len());
    }
    Ok(())
}

/// The trace and the `.crc` file. The frames and the values read come from the reference renderer.
fn record(board: Board, records: &[Record]) -> Result<(Vec<u8>, String), Box<dyn Error>> {
    let mut options = Options::default();
    (options.board, options.backend, options.vsync) = (board, Some(Backend::Reference), false);
    let mut card = Card::new(&options)?;
    let mut writer = Writer::new(Vec::new(), &Start::power_on(board), Compression::None)?;
    let mut crcs = String::new();
    for &record in records {
        let value = card.perform(record).unwrap_or(record.value());
        writer.push(Record::new(record.op(), record.address(), value))?;
        if record.address() == SWAPBUFFER_CMD {
            let (number, frame) = (crcs.lines().count(), card.frame());
            crcs += &format!("{number} {:08x} {}x{}\n", frame.crc32(), frame.width, frame.height);
        }
    }
    Ok((zstd::bulk::compress(&writer.finish()?, ZSTD_LEVEL)?, crcs))
}

fn write_whole(name: &str, bytes: &[u8]) -> Result<(), String> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("traces").join(name);
    let partial = path.with_added_extension("partial");
    fs::write(&partial, bytes)
        .and_then(|()| fs::rename(&partial, &path))
        .map_err(|cause| format!("cannot write {}: {cause}", path.display()))
}
