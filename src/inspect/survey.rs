//! What a trace asks of the card.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::BuildHasher;

use super::mode::{Mode, tmus_in_use};
use super::{Binding, reach};
use crate::Replay;
use crate::chip::{Chip, Color, Tmu};
use crate::device::{Command, Observer, Ram};
use crate::reference::texture::texel;
use crate::regs::{FbzMode, FogMode, OtherSource, TexelFormat};

/// Counts a replay's work.
pub struct Survey(Replay);

/// Counts of drawing commands, and of their pixels after clipping and before any test.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Work {
    /// Triangles.
    pub triangles: u64,
    /// Their pixels.
    pub triangle_pixels: u64,
    /// The pixels of fast fills.
    pub fill_pixels: u64,
    /// Pixels written to the linear frame buffer, clipped or not. A byte counts as one.
    pub lfb_pixels: u64,
    /// Bytes downloaded to texture memory.
    pub download_bytes: u64,
}

/// What was drawn with, in order of first use and without repeats.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Assets {
    /// The textures.
    pub textures: Vec<Texture>,
    /// The fog tables.
    pub fog_tables: Vec<[FogEntry; 64]>,
    /// There were more than [`Survey::MAX_KEPT`] of either.
    pub incomplete: bool,
}

/// The largest level of a texture that its LOD limits allow.
#[derive(Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Texture {
    /// The unit that holds it.
    pub tmu: usize,
    /// Where its first texel is in that unit's memory.
    pub address: u32,
    /// How it is stored.
    pub format: TexelFormat,
    /// Its width and height.
    pub size: [u32; 2],
    /// Red, green, blue and alpha of each texel, from row 0 on. Under a chroma key, the texels of
    /// that colour have an alpha of 0.
    pub rgba: Vec<u8>,
}

/// An entry of the fog table.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FogEntry {
    /// The depth at which it starts.
    pub w: f64,
    /// The density there, from 0 to 255.
    pub density: u32,
    /// Four times its rise up to the next entry.
    pub step: u32,
}

/// A unit, the chroma key and the registers.
type TextureKey = (usize, Option<[u8; 3]>, Vec<u32>);

#[derive(Default)]
struct Tally {
    work: Work,
    /// `None` stands for the modes past the limit.
    modes: HashMap<Option<Mode>, u64>,
    assets: Option<Assets>,
    /// When, by the unit's memory, a texture was last decoded.
    decoded: HashMap<TextureKey, u64>,
    /// The hashes of those that have been kept.
    kept: HashSet<u64>,
}

impl Survey {
    /// The most render modes, textures and fog tables that are told apart.
    pub const MAX_KEPT: usize = 2048;

    /// Counts from where `replay` stands.
    pub fn new(mut replay: Replay) -> Self {
        replay.card().observe(Some(Box::<Tally>::default()));
        Self(replay)
    }

    /// The replay, to move it on.
    pub fn replay(&mut self) -> &mut Replay {
        &mut self.0
    }

    /// How many colour buffers the card has now: 2 or 3.
    pub fn color_buffers(&mut self) -> u32 {
        2 + u32::from(self.0.card().chip().triple_buffered())
    }

    /// The work since the last call.
    pub fn take_work(&mut self) -> Work {
        std::mem::take(&mut self.0.card().observer::<Tally>().work)
    }

    /// Each render mode so far in words, with its pixels, the busiest first.
    pub fn modes(&mut self) -> Vec<(String, u64)> {
        let mut by_words = BTreeMap::<_, u64>::new();
        for (mode, pixels) in &self.0.card().observer::<Tally>().modes {
            let words = mode.map_or("modes past the limit".into(), |mode| mode.to_string());
            *by_words.entry(words).or_default() += pixels;
        }
        let mut modes: Vec<_> = by_words.into_iter().collect();
        modes.sort_by_key(|&(_, pixels)| std::cmp::Reverse(pixels));
        modes
    }

    /// Starts keeping the textures and fog tables that pixels are drawn with.
    pub fn keep_assets(&mut self) {
        let tally = self.0.card().observer::<Tally>();
        tally.assets = Some(Assets::default());
        (tally.decoded, tally.kept) = Default::default();
    }

    /// Hands the textures so far over, to make room for others. They are not kept again.
    pub fn take_textures(&mut self) -> Vec<Texture> {
        let assets = self.0.card().observer::<Tally>().assets.as_mut();
        assets.map(|assets| std::mem::take(&mut assets.textures)).unwrap_or_default()
    }

    /// Stops keeping them, and hands them over.
    pub fn take_assets(&mut self) -> Assets {
        self.0.card().observer::<Tally>().assets.take().unwrap_or_default()
    }
}

impl Observer for Tally {
    fn observe(&mut self, chip: &Chip, command: Command, _: Ram<'_>) {
        let (work, pixels) = (&mut self.work, reach::pixels(chip, command));
        match command {
            Command::Triangle { .. } => {
                work.triangles += 1;
                work.triangle_pixels += pixels;
            }
            Command::PipelinedPixel { .. }
            | Command::DirectPixel { .. }
            | Command::DirectByte { .. } => work.lfb_pixels += 1,
            Command::FastFill => work.fill_pixels += pixels,
            Command::Download { bytes } => work.download_bytes += bytes as u64,
        }
        if let mode @ Some(_) = Mode::of(chip, command).filter(|_| pixels > 0) {
            let has_room = self.modes.len() < Survey::MAX_KEPT || self.modes.contains_key(&mode);
            *self.modes.entry(mode.filter(|_| has_room)).or_default() += pixels;
            self.collect(chip, command);
        }
    }
}

impl Tally {
    fn collect(&mut self, chip: &Chip, command: Command) {
        let Some(assets) = &mut self.assets else { return };
        let other_densities = FogMode::CONSTANT | FogMode::FROM_ALPHA | FogMode::FROM_Z;
        if chip.fbi.fog_mode & (FogMode::ENABLE | other_densities) == FogMode::ENABLE {
            let table = std::array::from_fn(|index| {
                let (density, step) = chip.fbi.fog_entry(index);
                // The index is floating W's exponent and the top two bits of its mantissa.
                let w = f64::from(8 << (index / 4)) / (8 - index % 4) as f64;
                FogEntry { w, density, step }
            });
            assets.incomplete |= !keep(&mut assets.fog_tables, table);
        }
        let (fbi, is_triangle) = (&chip.fbi, matches!(command, Command::Triangle { .. }));
        let is_keyed = fbi.mode.contains(FbzMode::CHROMA_KEY)
            && fbi.color_path.other_color() == OtherSource::Texture;
        let key = is_keyed.then(|| Color::from(fbi.chroma_key).rgb());
        let tmus = if is_triangle { tmus_in_use(chip) } else { &[] };
        for (tmu, Binding { tmu: unit, address, format, size }) in
            tmus.iter().zip(Binding::all_of(tmus))
        {
            if self.decoded.len() == 16 * Survey::MAX_KEPT {
                self.decoded.clear();
            }
            let last = self.decoded.insert((unit, key, inputs_of(tmu)), tmu.ram.now());
            let bytes = size[0] * size[1] * format.bytes();
            if last
                .is_some_and(|it| it == tmu.ram.now() || !tmu.ram.written_since(it, address, bytes))
            {
                continue;
            }
            let rgba = decode(tmu)
                .flat_map(|it| [it.r, it.g, it.b, if Some(it.rgb()) == key { 0 } else { it.a }]);
            let texture = Texture { tmu: unit, address, format, size, rgba: rgba.collect() };
            if self.kept.insert(self.kept.hasher().hash_one(&texture)) {
                assets.incomplete |= !keep(&mut assets.textures, texture);
            }
        }
    }
}

/// Adds `item` unless it is there, and says whether it is there now.
fn keep<T: PartialEq>(items: &mut Vec<T>, item: T) -> bool {
    let is_new = !items.contains(&item);
    let has_room = items.len() < Survey::MAX_KEPT;
    if is_new && has_room {
        items.push(item);
    }
    !is_new || has_room
}

/// The registers and tables that a unit's texels depend on.
pub(super) fn inputs_of(tmu: &Tmu) -> Vec<u32> {
    let (format, registers) =
        (tmu.mode.format(), [tmu.mode.bits(), tmu.lod.bits(), tmu.detail.bits()]);
    let table = if format.is_yiq() { tmu.ncc.as_flattened() } else { &tmu.palette };
    [&registers[..], &tmu.bases.map(u32::from)[..], if format.indexes() { table } else { &[] }]
        .concat()
}

/// The texels of its largest level.
pub(super) fn decode(tmu: &Tmu) -> impl Iterator<Item = Color> {
    let level = tmu.largest_level();
    let places = (0..level.height as i32)
        .flat_map(move |row| (0..level.width as i32).map(move |x| (x, row)));
    places.map(move |(column, row)| texel(tmu, level, column, row, &mut ()))
}
