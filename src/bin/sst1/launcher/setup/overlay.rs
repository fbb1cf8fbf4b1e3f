//! Finds 3dfx's DOS driver among the files that share its name.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::folder::{self, Folder};

pub const FILE_NAME: &str = "GLIDE2X.OVL";
/// An environment variable that 3dfx's start-up code reads.
pub const INIT_CODE_MARK: &str = "SST_VGA_PASS";

const ADVICE: &str = "The game needs 3dfx's own GLIDE2X.OVL for Voodoo Graphics, of 196 to 383 KB. \
    GOG keeps it as DOSBOX/glide2x_emu.ovl in the game's top folder, and many games have it on \
    their CD. Name it with --overlay.";

pub const UNSURE: &str = "the folder has no Glide overlay, and the game may need none. If it asks \
    for GLIDE2X.OVL, name 3dfx's own with --overlay FILE";

pub struct Overlay {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
}

impl Overlay {
    pub fn open(path: &Path) -> Result<Self> {
        let path = folder::existing_file(path)?;
        let bytes = folder::read(&path)?;
        if let Some(fault) = fault(&bytes) {
            bail!("{} {fault}.\n{ADVICE}", path.display());
        }
        Ok(Self { path, bytes })
    }

    /// The copies of an earlier set-up come last.
    pub fn find(folder: &Folder) -> Result<Self> {
        let mut refusals = String::new();
        for (path, bytes) in folder.read_all("ovl") {
            match fault(&bytes) {
                None => return Self::open(path),
                Some(fault) => refusals += &format!("  {} {fault}\n", path.display()),
            }
        }
        let mut copies = folder.own_files.iter().filter(|path| has_its_name(path));
        match copies.find_map(|path| Self::open(path).ok()) {
            Some(copy) => Ok(copy),
            None => bail!("no real Glide overlay in {}\n{refusals}{ADVICE}", folder.path.display()),
        }
    }
}

pub fn has_its_name(path: &Path) -> bool {
    folder::is_named(path, FILE_NAME)
}

/// Why the file cannot drive the card, if it cannot.
fn fault(bytes: &[u8]) -> Option<&'static str> {
    let has = |text| folder::mentions(bytes, text);
    // Each names its card when it finds none. They share much of their start-up code.
    Some(match () {
        _ if folder::new_header(bytes) != Some(b"LE") || !has("_GRGLIDEINIT@0") => {
            "is not a Glide overlay"
        }
        _ if has("Voodoo Graphics") && has(INIT_CODE_MARK) => return None,
        _ if has("Voodoo Rush") => "is for the Voodoo Rush, not for this card",
        _ if has("SSTH3_") => "is for the Voodoo Banshee, 3, 4 or 5, not for this card",
        _ if has("Voodoo2") || has("SSTV2_VGA_PASS") => "is for the Voodoo 2, not for this card",
        _ if has(INIT_CODE_MARK) => return None,
        _ => "only forwards calls to the emulator",
    })
}
