//! The drives that DOS gets: the game's own, those that its shop mounts, and the CD.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::folder::{self, Folder};
use super::game::Game;
use super::mounts::{Kind, Mount};
use crate::console::tell;

const GOG_CUE_SHEET: &str = "game.ins";

/// The drives beside the game's own, with the CD `named` in place of any other.
pub fn others(
    folder: &Folder,
    game: &Game,
    mut shipped: Vec<Mount>,
    named: Option<PathBuf>,
) -> Result<Vec<Mount>> {
    let is_games = |mount: &Mount| mount.letter == game.letter && mount.kind != Kind::Layer;
    let replaced = shipped.iter().any(|it| is_games(it) && it.paths != [game.drive.clone()]);
    if replaced {
        let letter = game.letter.to_ascii_uppercase();
        tell(format_args!("sst1: the shop's {letter}: is left out, since the game is not on it"));
    }
    shipped.retain(|mount| mount.letter != game.letter || !(replaced || is_games(mount)));

    let shipped_cd = shipped.iter().find(|mount| mount.is_cd()).map(|mount| mount.letter);
    let cd = match (named, shipped_cd) {
        (Some(named), _) => Some(named),
        (None, Some(_)) => return Ok(shipped),
        (None, None) => folder.file(GOG_CUE_SHEET).or_else(|| lone_cd(folder)),
    };
    ensure!(
        cd.is_some() || !game.is_redguard,
        "Redguard needs its CD, but {} has no {GOG_CUE_SHEET}; name an image with --cd",
        folder.path.display()
    );
    if let Some(cd) = cd {
        let is_free = |&it: &char| it != game.letter && shipped.iter().all(|m| m.letter != it);
        let letter = shipped_cd.or_else(|| ('d'..='y').find(is_free)).unwrap_or('d');
        shipped.retain(|mount| mount.letter != letter);
        shipped.push(Mount::new(letter, Kind::CdImages, &cd));
    }
    Ok(shipped)
}

/// The only cue sheet or, if there is none, the only image.
fn lone_cd(folder: &Folder) -> Option<PathBuf> {
    // The other types are also those of games' own data.
    let with = |sure: &'static str, unsure: [&'static str; 3], test: fn(&[u8]) -> bool| {
        let unsure = unsure.into_iter().flat_map(|kind| folder.files_of_type(kind));
        let tested = unsure.filter(|path| test(&beginning(path)));
        folder.files_of_type(sure).chain(tested).collect::<Vec<_>>()
    };
    let mut found = with("cue", ["ins", "inst", "dat"], is_cue_sheet);
    if found.is_empty() {
        found = with("iso", ["gog", "bin", "img"], is_iso_9660);
    }
    if found.len() > 1 {
        let list = super::listed(found);
        tell(format_args!(
            "sst1: no CD is mounted, since there are several. Name one with --cd:{list}"
        ));
        return None;
    }
    found.first().map(PathBuf::from)
}

/// As far as a raw image's first volume descriptor.
fn beginning(path: &Path) -> Vec<u8> {
    let mut bytes = Vec::new();
    // What cannot be read cannot be mounted either.
    let _ = File::open(path).and_then(|file| file.take(17 * 2352).read_to_end(&mut bytes));
    bytes
}

fn is_cue_sheet(bytes: &[u8]) -> bool {
    ["FILE ", "TRACK ", "INDEX "].iter().all(|word| folder::mentions(bytes, word))
        && !bytes.contains(&0)
}

/// Sector 16, of 2,048 bytes or raw in mode 1 or 2.
fn is_iso_9660(bytes: &[u8]) -> bool {
    [16 * 2048, 16 * 2352 + 16, 16 * 2352 + 24]
        .iter()
        .any(|&sector| bytes.get(sector + 1..sector + 6) == Some(b"CD001"))
}
