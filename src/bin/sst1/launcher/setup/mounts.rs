//! Drives, and what `mount` and `imgmount` say of them.
//!
//! Only letters, known types, plain labels, sizes and paths are taken from such a line. None of its
//! text is passed on as a command.

use std::path::{Component, Path, PathBuf};

use super::dos::{self, DosPath};
use super::folder;

/// No game has more, and each costs a search of the disk.
const MAX_PATHS: usize = 64;
/// The emulators' arithmetic overflows not far beyond this.
const MAX_FREE_MB: u32 = 2000;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Folder,
    /// It lies over the folder of the same letter, and takes what the game writes.
    Layer,
    CdFolder,
    FloppyFolder,
    CdImages,
    FloppyImages,
}

#[derive(Clone, PartialEq)]
pub struct Mount {
    /// A small letter.
    pub letter: char,
    pub kind: Kind,
    /// One folder, or one image for each disc.
    pub paths: Vec<PathBuf>,
    pub label: Option<String>,
    pub free_mb: Option<u32>,
}

impl Mount {
    pub fn new(letter: char, kind: Kind, paths: Vec<PathBuf>) -> Self {
        Self { letter, kind, paths, label: None, free_mb: None }
    }

    pub fn is_cd(&self) -> bool {
        matches!(self.kind, Kind::CdFolder | Kind::CdImages)
    }

    pub fn has_images(&self) -> bool {
        matches!(self.kind, Kind::CdImages | Kind::FloppyImages)
    }

    /// Two mounts of one slot exclude each other.
    pub fn slot(&self) -> (char, bool) {
        (self.letter, self.kind == Kind::Layer)
    }

    /// What a line mounts, if that is of a kind that we know, and the switches that are passed over.
    pub fn parse(line: &str) -> Option<(Self, Vec<&str>)> {
        let (command, rest) = dos::command(line);
        let images = ["mount", "imgmount"].iter().position(|it| *it == command)? == 1;
        let (mut plain, mut unused) = (Vec::new(), Vec::new());
        let (mut kind, mut label, mut free_mb) = (String::new(), None, None);
        let mut words = dos::words(rest).into_iter().peekable();
        while let Some(word) = words.next() {
            match word.to_ascii_lowercase().as_str() {
                "-u" => return None,
                "-t" => kind = words.next()?.to_ascii_lowercase(),
                "-fs" if words.next()?.eq_ignore_ascii_case("iso") => kind = "iso".into(),
                "-fs" => {}
                "-label" => label = words.next(),
                "-freesize" => free_mb = words.next()?.parse().ok(),
                "-size" | "-usecd" => unused.extend([word, words.next()?]),
                // DOSBox-X may have a controller's name after it, such as `2m`.
                "-ide" => {
                    let names = |it: &&str| it.len() <= 2 || ["auto", "none"].contains(it);
                    unused.extend(
                        [word]
                            .into_iter()
                            .chain(words.next_if(|it| names(it) && !it.starts_with('-'))),
                    );
                }
                flag if flag.starts_with('-') => unused.push(word),
                _ => plain.push(word),
            }
        }
        let (drive, paths) = plain.split_first()?;
        let is_disc = ["iso", "cue", "ins", "inst", "gog", "chd"]
            .iter()
            .any(|it| paths.iter().any(|path| folder::has_type(path.as_ref(), it)));
        let kind = match (images, kind.as_str()) {
            (false, "" | "dir") => Kind::Folder,
            (false, "overlay") => Kind::Layer,
            (false, "cdrom") => Kind::CdFolder,
            (false, "floppy") => Kind::FloppyFolder,
            (true, "iso" | "cdrom") => Kind::CdImages,
            (true, "") if is_disc => Kind::CdImages,
            (true, "floppy") => Kind::FloppyImages,
            _ => return None,
        };
        let is_plain = |label: &&str| {
            label.starts_with(|c: char| c.is_ascii_alphanumeric())
                && label.chars().all(|c| c.is_ascii_alphanumeric() || " _-.".contains(c))
        };
        let mount = Self {
            letter: dos::letter(drive)?,
            kind,
            paths: paths.iter().map(|path| path.replace('\\', "/").into()).collect(),
            label: label.filter(is_plain).map(String::from),
            free_mb: free_mb
                .filter(|_| matches!(kind, Kind::Folder | Kind::Layer))
                .map(|mb: u32| mb.min(MAX_FREE_MB)),
        };
        (1..=if images { MAX_PATHS } else { 1 }).contains(&paths.len()).then_some((mount, unused))
    }

    /// The same with each path as `find` gives it, if all of them exist.
    pub fn found(&self, find: impl Fn(&Path) -> Option<PathBuf>) -> Option<Self> {
        let fits = |path: &PathBuf| if self.has_images() { path.is_file() } else { path.is_dir() };
        let paths = self.paths.iter().map(|path| find(path).filter(fits)).collect::<Option<_>>()?;
        Some(Self { paths, ..self.clone() })
    }
}

/// `base/path` as the disk spells it, unless that is outside `top`.
pub fn inside(top: &Path, base: &Path, path: &Path) -> Option<PathBuf> {
    let mut whole = PathBuf::new();
    for part in base.join(path).components() {
        match part {
            Component::ParentDir => _ = whole.pop(),
            _ => whole.push(part),
        }
    }
    let mut parts = whole.iter();
    let is_inside =
        top.iter().all(|own| parts.next().is_some_and(|it| it.eq_ignore_ascii_case(own)));
    is_inside.then(|| folder::any_case(top, parts.as_path()))
}

/// The file or folder of the host that DOS has at `path`.
pub fn host_path(mounts: &[Mount], path: &DosPath) -> Option<PathBuf> {
    let drives = mounts.iter().filter(|it| it.letter == path.letter && !it.has_images());
    let below = |mount: &Mount| {
        path.names.iter().try_fold(mount.paths[0].clone(), |at, name| folder::dos_entry(&at, name))
    };
    drives.filter_map(below).next()
}

/// Where DOS sees a file of the host, on C: if it can.
pub fn dos_path(mounts: &[Mount], file: &Path) -> Option<DosPath> {
    let seen = mounts.iter().filter(|mount| !mount.has_images()).filter_map(|mount| {
        let names = file.strip_prefix(&mount.paths[0]).ok()?.iter().map(dos::name);
        Some(DosPath { letter: mount.letter, names: names.collect::<Option<_>>()? })
    });
    seen.min_by_key(|path| (path.letter != 'c', path.names.len()))
}
