//! The cache of decoded textures.
//!
//! Threads sample [`Image`]s and never a TMU's memory, so a download waits for nothing. An image is
//! brought up to date, row by row, when a triangle next uses it. Three things take [`Credit`]:
//!
//! | Work | Without credit |
//! |---|---|
//! | applying a palette | it is looked up for each pixel |
//! | copying an image that a batch still has, to change it | the batch is drawn first |
//! | decoding a large texture for a small triangle | its texels are fetched from a copy of the TMU's memory |

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::credit::Credit;
use super::image_pool::ImagePool;
use super::palettes::Palettes;
use super::queue::{Listed, Queue};
use crate::chip::{TextureRam, Tmu};
use crate::pipeline::{Image, ImageLayout, Texels, TextureState, Undecoded};
use crate::regs::{TexelFormat, TextureBase, TextureLod, TextureMode};
use crate::simd::dispatch;
use crate::statistics::{Eviction, Evictions};

const MAX_IMAGES: usize = 4096;
/// Credit is counted in decoded words.
const FULL_CREDIT: Credit = Credit::new(4 << 20);
const WORDS_PER_DOWNLOAD: usize = 8;
/// So many words are decoded in a fraction of the time that an undecoded pixel takes.
const WORDS_PER_PIXEL: usize = 2;

/// All that an image depends on, besides the TMU's memory.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key {
    unit: u8,
    format: TexelFormat,
    trilinear: bool,
    lod: TextureLod,
    bases: [TextureBase; 4],
    /// The number of the palette that is applied, or 0.
    palette: u64,
}

struct Entry {
    image: Arc<Image>,
    /// When, by the TMU's memory, it was last up to date.
    checked: u64,
    listed: Listed,
}

/// A texture cannot be bound until the queue has been finished.
pub(super) struct InUse;

pub(super) struct Textures {
    entries: FxHashMap<Key, Entry>,
    pool: ImagePool,
    palettes: Palettes,
    /// For a texture's first image. It is kept apart, so that the rest cannot starve that.
    first_credit: Credit,
    further_credit: Credit,
    downloads_credited: [u64; 2],
    /// Copies of the TMUs' memory, once a texture has not been worth decoding.
    rams: [Option<Arc<TextureRam>>; 2],
    /// How often that was so.
    pub undecoded: u64,
    pub evictions: Evictions,
}

impl Textures {
    pub fn new() -> Self {
        Self {
            entries: FxHashMap::default(),
            pool: ImagePool::default(),
            palettes: Palettes::new(),
            first_credit: FULL_CREDIT,
            further_credit: FULL_CREDIT,
            downloads_credited: [0; 2],
            rams: [None, None],
            undecoded: 0,
            evictions: Evictions::default(),
        }
    }

    #[inline(always)]
    pub fn earn_by_drawing(&mut self, pixels: usize) {
        self.further_credit.earn(pixels / 2);
    }

    /// Puts TMU `unit`'s current texture into the open batch, for a triangle of about `pixels`.
    pub fn bind(
        &mut self,
        queue: &mut Queue,
        tmu: &Tmu,
        unit: usize,
        pixels: usize,
    ) -> Result<TextureState, InUse> {
        let [base, rest @ ..] = tmu.bases;
        let [one, two, others] =
            if tmu.lod.contains(TextureLod::MULTIBASE) { rest } else { [base; 3] };
        let format = tmu.mode.format();
        let mut key = Key {
            unit: unit as u8,
            format,
            trilinear: tmu.mode.contains(TextureMode::TRILINEAR),
            lod: tmu.lod.with_bias(0) - TextureLod::ZERO_FRACTION,
            bases: [base, one, two, others],
            palette: if format.indexes() { self.palettes.look_at(tmu, unit) } else { 0 },
        };
        let entry = match self.entries.get_mut(&key) {
            Some(entry) if entry.checked == tmu.ram.now() => entry,
            _ => {
                if !self.prepare(queue, tmu, &mut key, pixels)? {
                    return self.bind_undecoded(queue, tmu, unit);
                }
                self.entries.get_mut(&key).expect("it has just been prepared")
            }
        };

        let image = queue.list_once(&mut entry.listed, |batch| batch.add_image(&entry.image));
        let palette = if key.texels() == Texels::Indexed {
            self.palettes.tables[unit].list(queue)
        } else {
            0
        };
        Ok(TextureState { image, palette, ..TextureState::of(tmu) })
    }

    #[inline(never)]
    fn bind_undecoded(
        &mut self,
        queue: &mut Queue,
        tmu: &Tmu,
        unit: usize,
    ) -> Result<TextureState, InUse> {
        let texture = Undecoded::new(tmu);
        let ram = self.rams[unit].get_or_insert_with(|| Arc::new(tmu.ram.clone()));
        if texture.is_stale(&tmu.ram, ram.now()) {
            Arc::get_mut(ram).ok_or(InUse)?.catch_up(&tmu.ram);
        }
        let (image, indexes) =
            (queue.open.add_undecoded(texture, unit, ram), tmu.mode.format().indexes());
        let palette = if indexes { self.palettes.tables[unit].list(queue) } else { 0 };
        self.undecoded += 1;
        Ok(TextureState { image, palette, is_undecoded: true, ..TextureState::of(tmu) })
    }

    /// Makes or updates the entry for `key`, which may lose its palette. Says whether that is worth it.
    #[inline(never)]
    fn prepare(
        &mut self,
        queue: &Queue,
        tmu: &Tmu,
        key: &mut Key,
        pixels: usize,
    ) -> Result<bool, InUse> {
        let (now, unit, cost) =
            (tmu.ram.now(), usize::from(key.unit), ImageLayout::rough_length(tmu));
        let downloads = now - std::mem::replace(&mut self.downloads_credited[unit], now);
        for credit in [&mut self.first_credit, &mut self.further_credit] {
            credit.earn((downloads as usize).saturating_mul(WORDS_PER_DOWNLOAD));
        }
        if key.palette != 0 && !self.entries.contains_key(key) && !self.further_credit.spend(cost) {
            key.palette = 0;
        }

        let mut since = None;
        match self.entries.get_mut(key) {
            Some(entry)
                if entry.checked == now || !entry.image.layout.is_stale(tmu, entry.checked) =>
            {
                entry.checked = now;
                return Ok(true);
            }
            Some(entry) if Arc::strong_count(&entry.image) == 1 => since = Some(entry.checked),
            Some(entry) if self.further_credit.spend(cost) => {
                let old = Arc::clone(&entry.image);
                since = Some(entry.checked);
                self.renew(*key, old.layout)?.words.copy_from_slice(&old.words);
            }
            Some(_) => return Err(InUse),
            None => {
                self.first_credit.earn((pixels + 1) * WORDS_PER_PIXEL);
                if key.palette == 0 && !self.first_credit.spend(cost) {
                    return Ok(false);
                }
                self.renew(*key, ImageLayout::new(tmu, key.texels()))?;
            }
        }
        let entry = self.entries.get_mut(key).expect("every case leaves an entry");
        let image = Arc::get_mut(&mut entry.image).expect("no batch has it");
        dispatch!(queue.set, simd => image.decode(simd, tmu, &self.palettes.tables[unit].colors, since));
        entry.checked = now;
        Ok(true)
    }

    /// Gives `key` an image of its own, with arbitrary words.
    fn renew(&mut self, key: Key, layout: ImageLayout) -> Result<&mut Image, InUse> {
        if self.entries.len() >= MAX_IMAGES {
            self.evict(Eviction::Number);
        }
        let image = loop {
            match self.pool.take(layout.length) {
                Some(image) => break image,
                None if self.pool.waits_for_batches() => return Err(InUse),
                None => self.evict(Eviction::Memory),
            }
        };
        if let Some(old) = self.entries.remove(&key) {
            self.pool.give_back(old.image);
        }
        let entry = self.entries.entry(key).or_insert(Entry {
            image,
            checked: 0,
            listed: Listed::default(),
        });
        let image = Arc::get_mut(&mut entry.image).expect("the pool gives unshared images");
        image.layout = layout;
        Ok(image)
    }

    /// Drops the entries that were last used in the older half of the time that they span.
    fn evict(&mut self, cause: Eviction) {
        let batches = || self.entries.values().map(|entry| entry.listed.batch);
        let middle = batches().min().unwrap_or(0).midpoint(batches().max().unwrap_or(0));
        for (_, entry) in self.entries.extract_if(|_, entry| entry.listed.batch <= middle) {
            self.evictions.count(cause);
            self.pool.give_back(entry.image);
        }
    }
}

impl Key {
    fn texels(&self) -> Texels {
        match self.format {
            TexelFormat::Alpha8 | TexelFormat::Intensity8 => Texels::Grey,
            format if format.indexes() && self.palette == 0 => Texels::Indexed,
            _ => Texels::Argb,
        }
    }
}
