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
const MAX_PICTURE_SIDE: u32 = MAX_SIDE * sst1::Options::MAX_SCALE;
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
            // Hidden files are the system's.
            let is_hidden =
                path.file_name().is_some_and(|it| it.as_encoded_bytes().starts_with(b"."));
            let Some(kind) = kind_of(&path).filter(|_| !is_hidden) else { continue };
            let Some(number) = number_of(&path) else {
                tracing::warn!("{} is left out: its name has no frame number", path.display());
                continue;
            };
            if let Some(other) = frames.entry(number).or_default()[kind].replace(path.clone()) {
                bail!("both {} and {} are frame {number}", other.display(), path.display());
            }
        }
        ensure!(
            !frames.is_empty(),
            "the folder has no frames, which are named like 0000.png, 0000.rgb565 or 0000.aux"
        );
        Ok(Self(frames))
    }

    /// If `path` names a picture or a raw buffer. One without a number is frame 0.
    pub fn of_one(path: &Path) -> Option<(Self, u64)> {
        let (mut files, number) = ([None, None, None], number_of(path).unwrap_or(0));
        files[kind_of(path)?] = Some(path.into());
        Some((Self([(number, files)].into()), number))
    }

    /// Frame `number`, if it has that. Raw colours go before a PNG file, which may be enhanced.
    pub fn buffers(&self, number: u64) -> Result<Option<Buffers>> {
        let Some([png, color, aux]) = self.0.get(&number) else { return Ok(None) };
        let read = |path: &Option<PathBuf>, read: fn(&Path) -> Result<Image>| {
            path.as_ref().map(|it| read(it).with_context(|| it.display().to_string())).transpose()
        };
        let (mut color, aux) = (read(color, read_raw)?, read(aux, read_raw)?);
        let picture = if color.is_some() { None } else { read(png, read_png)? };
        let small = picture.as_ref().filter(|it| it.size.iter().all(|&side| side <= MAX_SIDE));
        color = color.or(small.map(narrowed));
        let is_widened = small.is_some_and(is_widened);
        Ok(Some(Buffers { color, aux, picture, is_widened, is_drawn: false }))
    }
}

/// Its place among a frame's files.
fn kind_of(path: &Path) -> Option<usize> {
    let extension = path.extension()?;
    ["png"].iter().chain(&RAW_EXTENSIONS).position(|known| extension.eq_ignore_ascii_case(known))
}

fn number_of(path: &Path) -> Option<u64> {
    let stem = path.file_stem()?.to_string_lossy();
    let digits = stem.rsplit(|c: char| !c.is_ascii_digit()).find(|it| !it.is_empty())?;
    digits.parse::<u32>().ok().map(u64::from)
}

/// Programs widen RGB565 in different ways, but all of them keep its bits on top.
fn narrowed(picture: &Image) -> Image {
    let words =
        picture.words.iter().map(|it| it >> 8 & 0xF800 | it >> 5 & 0x07E0 | it >> 3 & 0x001F);
    Image { words: words.collect(), ..*picture }
}

/// Whether each channel's low bits follow from those on top.
fn is_widened(picture: &Image) -> bool {
    [(16, 3), (8, 2), (0, 3)].into_iter().all(|(shift, low_bits)| {
        let (mut seen, mut bytes) =
            ([None; 64], picture.words.iter().map(|it| (it >> shift) as u8));
        bytes.all(|byte| *seen[usize::from(byte >> low_bits)].get_or_insert(byte) == byte)
    })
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
    let words = words.iter().copied().map(|it| u16::from_le_bytes(it).into()).collect();
    Ok(Image { size: usual.unwrap_or([count, 1]), is_size_known: false, words })
}

fn read_png(path: &Path) -> Result<Image> {
    let mut decoder = Decoder::new(BufReader::new(File::open(path)?));
    decoder.set_transformations(Transformations::normalize_to_color8());
    let mut reader = decoder.read_info()?;
    let (width, height) = reader.info().size();
    ensure!(
        width.max(height) <= MAX_PICTURE_SIDE,
        "{width}x{height} is larger than any frame: the limit is {MAX_PICTURE_SIDE}x{MAX_PICTURE_SIDE}"
    );
    let mut bytes = vec![0; reader.output_buffer_size().unwrap_or_default()];
    let layout = reader.next_frame(&mut bytes)?;
    ensure!([layout.width, layout.height] == [width, height], "its picture does not fill it");
    let words = bytes.chunks(layout.color_type.samples()).map(|pixel| {
        let [r, g, b] = pixel.first_chunk().copied().unwrap_or([pixel[0]; 3]);
        u32::from_be_bytes([0, r, g, b])
    });
    Ok(Image { size: [width, height], is_size_known: true, words: words.collect() })
}
