//! What commands put out: files that appear whole or not at all, and counts in words.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use atomic_write_file::AtomicWriteFile;
use sst1::{Picture, Replay};

/// Such as `1 frame` or `2 frames`.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Has `write` fill a temporary file, which then takes the name `path` unless that is an input's.
/// It keeps the old file's mode and owner. On Linux it has no name until then, so that no signal
/// leaves it behind.
pub fn write_whole(
    path: &Path,
    inputs: &[&Path],
    write: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    let cannot = || format!("cannot write {}", path.display());
    let is_input = inputs.iter().any(|input| same_file::is_same_file(path, input).unwrap_or(false));
    ensure!(!is_input, "{}: it is an input of this command", cannot());
    ensure!(
        fs::metadata(path).map_or(true, |old| old.is_file()),
        "{}: it is not an ordinary file",
        cannot()
    );

    let temporary = behind_links(path).and_then(AtomicWriteFile::open).with_context(cannot)?;
    let mut output = BufWriter::new(temporary);
    // Errors of the inputs name their own file.
    write(&mut output)
        .map_err(|error| if error.is::<io::Error>() { error.context(cannot()) } else { error })?;
    let whole = output.into_inner().map_err(|error| error.into_error());
    whole.and_then(AtomicWriteFile::commit).with_context(cannot)
}

/// Where `path` leads, whether or not a file is there yet.
fn behind_links(path: &Path) -> io::Result<PathBuf> {
    match fs::canonicalize(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => match fs::read_link(path) {
            Ok(target) => behind_links(&path.with_file_name(target)),
            Err(_) => Ok(path.into()),
        },
        found => found,
    }
}

/// Writes a picture of 8-bit channels: three a pixel, or four with alpha.
pub fn write_png(path: &Path, inputs: &[&Path], size: [u32; 2], channels: &[u8]) -> Result<()> {
    write_whole(path, inputs, |output| Ok(encode_png(output, size, channels)?))
}

pub fn encode_png(
    output: impl Write,
    [width, height]: [u32; 2],
    channels: &[u8],
) -> io::Result<()> {
    let mut encoder = png::Encoder::new(output, width, height);
    let has_alpha = channels.len() == 4 * width as usize * height as usize;
    encoder.set_color(if has_alpha { png::ColorType::Rgba } else { png::ColorType::Rgb });
    encoder.set_compression(png::Compression::Fast);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(channels)?;
    Ok(writer.finish()?)
}

pub fn create_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).with_context(|| format!("cannot make the folder {}", path.display()))
}

/// The ends of the names of a frame's colour buffer and aux buffer, as little-endian words.
pub const RAW_EXTENSIONS: [&str; 2] = ["rgb565", "aux"];

/// A folder that takes frames as `0000.png`, `0001.png` and so on.
pub struct FrameFolder(PathBuf);

impl FrameFolder {
    pub fn create(path: &Path) -> Result<Self> {
        create_folder(path)?;
        Ok(Self(path.into()))
    }

    /// Writes the front buffer, and the aux buffer if there is one, as they are stored.
    pub fn write_raw(&self, number: u64, replay: &mut Replay, inputs: &[&Path]) -> Result<()> {
        let buffers = [Some(replay.frame().pixels.clone()), replay.aux()];
        for (extension, words) in RAW_EXTENSIONS.into_iter().zip(buffers) {
            let Some(words) = words else { continue };
            let bytes: Vec<_> = words.into_iter().flat_map(u16::to_le_bytes).collect();
            let path = self.0.join(format!("{number:04}.{extension}"));
            write_whole(&path, inputs, |output| Ok(output.write_all(&bytes)?))?;
        }
        Ok(())
    }

    pub fn write(&self, number: u64, frame: &Picture, inputs: &[&Path]) -> Result<()> {
        if frame.pixels.is_empty() {
            tracing::warn!(
                "frame {number} is {}x{}, which no PNG can hold",
                frame.width,
                frame.height
            );
            return Ok(());
        }
        write_png(
            &self.0.join(format!("{number:04}.png")),
            inputs,
            [frame.width, frame.height],
            &frame.to_rgb(),
        )
    }
}
