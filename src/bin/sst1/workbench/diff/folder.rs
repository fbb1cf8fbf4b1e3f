//! A folder of frames: PNG files, or buffers as little-endian words.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use png::{Decoder, Transformations};

use super::frames::{Buffers, Image};
use crate::output::RAW_EXTENSIONS;

/// No frame of the card's has a longer side.
const MAX_SIDE: u32 = 1024;
/// Sizes to guess from. Their areas differ.
const USUAL_SIZES: [[u32; 2]; 11] = [
    [320, 200],
    [320, 240],
    [400, 256],
    [512, 256],
    [512, 384],
    [640, 200],
    [640, 400],
    [640, 480],
    [800, 600],
    [856, 480],
    [960, 720],
];

/// Each frame's PNG file, raw colours and raw aux buffer, by the last number in their names.
pub struct Folder(pub BTreeMap<u64, [Option<PathBuf>; 3]>);

impl Folder {
    pub fn open(folder: &Path) -> Result<Self> {
        let mut frames = BTreeMap::<_, [Option<PathBuf>; 3]>::new();
        for entry in fs::read_dir(folder)? {
            let path = entry?.path();
            let (stem, extension) = (path.file_stem().unwrap_or_default(), path.extension());
            let stem = stem.to_string_lossy();
            let kind = (["png"].iter().chain(&RAW_EXTENSIONS))
                .position(|known| extension.is_some_and(|end| end.eq_ignore_ascii_case(known)));
            // Hidden files are the system's.
            let Some(kind) = kind.filter(|_| !stem.starts_with('.')) else { continue };
            let digits = stem.rsplit(|c: char| !c.is_ascii_digit()).find(|it| !it.is_empty());
            let Some(number) = digits.and_then(|digits| digits.parse::<u32>().ok()) else {
                tracing::warn!("{} is left out: its name has no frame number", path.display());
                continue;
            };
            if let Some(other) =
                frames.entry(number.into()).or_default()[kind].replace(path.clone())
            {
                bail!("both {} and {} are frame {number}", other.display(), path.display());
            }
        }
        ensure!(
            !frames.is_empty(),
            "the folder has no frames, which are named like 0000.png, 0000.rgb565 or 0000.aux"
        );
        Ok(Self(frames))
    }

    /// Frame `number`, if it has that. Raw colours go before a PNG file, which may be enhanced.
    pub fn buffers(&self, number: u64) -> Result<Option<Buffers>> {
        let Some([png, color, aux]) = self.0.get(&number) else { return Ok(None) };
        let read = |path: &Option<PathBuf>, read: fn(&Path) -> Result<Image>| {
            path.as_ref().map(|it| read(it).with_context(|| it.display().to_string())).transpose()
        };
        let color = if color.is_some() { read(color, read_raw) } else { read(png, read_png) };
        Ok(Some([color?, read(aux, read_raw)?]))
    }
}

/// The file does not say how wide it is. Unless it has a usual size, it is taken as one row.
fn read_raw(path: &Path) -> Result<Image> {
    let (mut bytes, most) = (Vec::new(), 2 * MAX_SIDE * MAX_SIDE);
    File::open(path)?.take(u64::from(most) + 1).read_to_end(&mut bytes)?;
    ensure!(
        bytes.len() <= most as usize,
        "it is larger than any frame: the limit is {MAX_SIDE}x{MAX_SIDE} words"
    );
    let (words, rest) = bytes.as_chunks();
    ensure!(rest.is_empty(), "its {} bytes are no whole number of 16-bit words", bytes.len());
    let count = words.len() as u32;
    let usual = USUAL_SIZES.into_iter().find(|[width, height]| width * height == count);
    let words = words.iter().copied().map(u16::from_le_bytes).collect();
    Ok(Image { size: usual.unwrap_or([count, 1]), is_size_known: false, words })
}

/// Programs widen RGB565 in different ways, but all of them keep its bits on top.
fn read_png(path: &Path) -> Result<Image> {
    let mut decoder = Decoder::new(BufReader::new(File::open(path)?));
    decoder.set_transformations(Transformations::normalize_to_color8());
    let mut reader = decoder.read_info()?;
    let (width, height) = reader.info().size();
    ensure!(
        width.max(height) <= MAX_SIDE,
        "{width}x{height} is larger than any frame: the limit is {MAX_SIDE}x{MAX_SIDE}"
    );
    let mut bytes = vec![0; reader.output_buffer_size().unwrap_or_default()];
    let layout = reader.next_frame(&mut bytes)?;
    ensure!([layout.width, layout.height] == [width, height], "its picture does not fill it");
    let words = bytes.chunks(layout.color_type.samples()).map(|pixel| {
        let [r, g, b] = pixel.first_chunk().copied().unwrap_or([pixel[0]; 3]).map(u16::from);
        r >> 3 << 11 | g >> 2 << 5 | b >> 3
    });
    Ok(Image { size: [width, height], is_size_known: true, words: words.collect() })
}
