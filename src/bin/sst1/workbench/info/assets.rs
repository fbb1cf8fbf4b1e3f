//! Textures and fog tables as files.

use std::path::Path;

use anyhow::{Result, ensure};
use sst1::inspect::{FogEntry, Texture};

use crate::output::{create_folder, write_png, write_whole};

/// A game that animates its textures never runs out of new ones.
const MAX_TEXTURES: usize = 100_000;

pub struct TextureFolder<'a> {
    pub path: &'a Path,
    trace: &'a Path,
    pub count: usize,
}

impl<'a> TextureFolder<'a> {
    pub fn new(path: &'a Path, trace: &'a Path) -> Self {
        Self { path, trace, count: 0 }
    }

    pub fn write(&mut self, textures: &[Texture]) -> Result<()> {
        create_folder(self.path)?;
        for Texture { tmu, address, format, size: size @ [width, height], rgba, .. } in textures {
            let number = self.count;
            ensure!(
                number < MAX_TEXTURES,
                "the limit is {MAX_TEXTURES} textures: name fewer --frames"
            );
            let name =
                format!("{number:04}-tmu{tmu}-{address:06x}-{width}x{height}-{format:?}.png");
            write_png(&self.path.join(name), &[self.trace], *size, rgba)?;
            self.count += 1;
        }
        Ok(())
    }
}

pub fn write_fog_tables(file: &Path, trace: &Path, tables: &[[FogEntry; 64]]) -> Result<()> {
    write_whole(file, &[trace], |output| {
        writeln!(output, "table,entry,w,density,step")?;
        for (table, entries) in tables.iter().enumerate() {
            for (entry, FogEntry { w, density, step, .. }) in entries.iter().enumerate() {
                writeln!(output, "{table},{entry},{w:.3},{density},{step}")?;
            }
        }
        Ok(())
    })
}
