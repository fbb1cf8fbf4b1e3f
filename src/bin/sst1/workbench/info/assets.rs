//! A frame's textures and fog tables as files.

use std::path::Path;

use anyhow::Result;
use sst1::inspect::{FogEntry, Texture};

use crate::output::{create_folder, write_png, write_whole};

pub fn write_textures(folder: &Path, trace: &Path, textures: &[Texture]) -> Result<()> {
    create_folder(folder)?;
    for (number, Texture { tmu, address, format, size, rgba, .. }) in textures.iter().enumerate() {
        let name =
            format!("{number:04}-tmu{tmu}-{address:06x}-{}x{}-{format:?}.png", size[0], size[1]);
        write_png(&folder.join(name), &[trace], *size, rgba)?;
    }
    Ok(())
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
