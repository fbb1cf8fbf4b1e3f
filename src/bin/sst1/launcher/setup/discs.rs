//! Which CDs a game gets.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::cue;
use super::folder::{self, Folder, stem};
use super::mounts::{Kind, Mount};

const GOG_CUE_SHEET: &str = "game.ins";

/// What tells a game's discs from another's.
pub struct Near<'a> {
    pub program: Option<&'a Path>,
    /// The catalogue's name for it.
    pub disc: Option<&'a str>,
    /// Whether the mounts are of the shop's own start of this program.
    pub is_shops: bool,
}

/// Mounts the `named` discs, or else keeps the shop's, or else finds some. Gives remarks.
pub fn mount(
    mounts: &mut Vec<Mount>,
    named: Vec<PathBuf>,
    folder: &Folder,
    near: Near,
) -> Vec<String> {
    let mut remarks = Vec::new();
    let mut is_safe = |disc: &PathBuf| match cue::outside_track(disc, &folder.path) {
        Some(track) => {
            remarks.push(format!(
                "{} is left out: it names {track:?}, outside the game's folder",
                disc.display()
            ));
            false
        }
        None => true,
    };
    mounts.retain(|mount| mount.kind != Kind::CdImages || mount.paths.iter().all(&mut is_safe));
    let shops = mounts.iter().find(|mount| mount.is_cd()).map(|mount| mount.letter);

    let mut discs = named;
    if discs.is_empty() && (shops.is_none() || !near.is_shops && near.disc.is_some()) {
        discs = in_folder(folder);
        let is_known =
            |disc: &PathBuf| near.disc.is_some_and(|it| stem(disc).eq_ignore_ascii_case(it));
        let is_beside = |disc: &PathBuf| {
            near.program.and_then(Path::parent).is_some_and(|it| disc.starts_with(it))
        };
        if shops.is_some() || discs.iter().any(is_known) {
            discs.retain(is_known);
        }
        if discs.iter().any(is_beside) {
            discs.retain(is_beside);
        }
        discs.retain(is_safe);
        // The discs of one game differ only in their numbers.
        let title = |disc: &PathBuf| stem(disc).replace(|c: char| c.is_ascii_digit(), "");
        if discs.windows(2).any(|two| title(&two[0]) != title(&two[1])) {
            let list = super::listed(discs.iter().map(PathBuf::as_path));
            remarks.push(format!(
                "no CD is mounted, since there are several. Name them with --cd:{list}"
            ));
            discs.clear();
        }
    }
    if !discs.is_empty() {
        let is_free = |&letter: &char| mounts.iter().all(|it| it.letter != letter);
        let letter = shops.or_else(|| ('d'..='y').find(is_free)).unwrap_or('d');
        mounts.retain(|mount| mount.letter != letter);
        mounts.push(Mount::new(letter, Kind::CdImages, discs));
    }
    remarks
}

/// The cue sheets or, if there is none, the images, in the order of their numbers.
pub fn in_folder(folder: &Folder) -> Vec<PathBuf> {
    // The other types are also those of games' own data.
    let with = |sure: &'static str, unsure: [&'static str; 3], test: fn(&Path) -> bool| {
        let unsure = unsure.into_iter().flat_map(|kind| folder.files_of_type(kind));
        folder
            .files_of_type(sure)
            .chain(unsure.filter(|path| test(path)))
            .map(PathBuf::from)
            .collect()
    };
    let mut found: Vec<_> = with("cue", ["ins", "inst", "dat"], is_cue_sheet);
    if found.is_empty() {
        found.extend(folder.file(GOG_CUE_SHEET));
    }
    if found.is_empty() {
        found = with("iso", ["gog", "bin", "img"], |path| track_mode(path).is_some());
    }
    found.sort_by_cached_key(|path| (stem(path).len(), stem(path)));
    found
}

/// As far as a raw image's first volume descriptor.
fn beginning(path: &Path) -> Vec<u8> {
    let mut bytes = Vec::new();
    // What cannot be read cannot be mounted either.
    let _ = File::open(path).and_then(|file| file.take(17 * 2352).read_to_end(&mut bytes));
    bytes
}

pub fn is_cue_sheet(path: &Path) -> bool {
    let bytes = beginning(path);
    let is_text = !bytes.contains(&0) || encoding_rs::Encoding::for_bom(&bytes).is_some();
    let letters: Vec<_> = bytes.into_iter().filter(|&byte| byte != 0).collect();
    is_text && ["FILE", "TRACK", "INDEX"].iter().all(|word| folder::mentions(&letters, word))
}

/// How a cue sheet calls the sectors of an ISO 9660 image, by where its sector 16 is.
pub fn track_mode(path: &Path) -> Option<&'static str> {
    let bytes = beginning(path);
    let modes =
        [("MODE1/2048", 16 * 2048), ("MODE1/2352", 16 * 2352 + 16), ("MODE2/2352", 16 * 2352 + 24)];
    let found = modes.into_iter().find(|&(_, at)| bytes.get(at + 1..at + 6) == Some(b"CD001"));
    found.map(|(mode, _)| mode)
}
