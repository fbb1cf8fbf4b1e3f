//! The files of a game's folder, whose names DOS reads in any letter case.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use memchr::memmem;
use walkdir::WalkDir;

use super::dos::PROGRAM_TYPES;
use crate::console::tell;

/// It holds what sst1 writes beside the configuration.
pub const OWN_FOLDER: &str = "sst1";

const MAX_DEPTH: usize = 6;
const MAX_ENTRIES: usize = 100_000;

/// Only this much of a file is searched. Overlays and DOS programs are far smaller.
const MAX_FILE_BYTES: u64 = 16 << 20;

pub struct Folder {
    pub path: PathBuf,
    /// The shallowest first.
    files: Vec<PathBuf>,
    /// Those in sst1's own folders, which are not among the others.
    pub own_files: Vec<PathBuf>,
}

impl Folder {
    pub fn list(path: &Path) -> Result<Self> {
        let path = resolve(path)?;
        ensure!(path.is_dir(), "{} is not a folder", path.display());
        // A link to a folder inside would list files twice, and one to a folder above, everything.
        let leads_elsewhere = |link: &Path| {
            resolve(link)
                .is_ok_and(|target| !target.starts_with(&path) && !path.starts_with(target))
        };
        let walk = WalkDir::new(&path).max_depth(MAX_DEPTH).follow_links(true).into_iter();
        let walk = walk.filter_entry(|entry| {
            !(entry.path_is_symlink() && entry.file_type().is_dir())
                || leads_elsewhere(entry.path())
        });
        let mut files = Vec::new();
        for (count, entry) in walk.enumerate() {
            ensure!(
                count <= MAX_ENTRIES,
                "{} holds more than {MAX_ENTRIES} files; name the folder of one game",
                path.display()
            );
            match entry {
                Ok(entry) => files.push(entry.into_path()),
                Err(cause) if cause.depth() == 0 => return Err(cause.into()),
                Err(cause) if cause.loop_ancestor().is_some() => {}
                Err(cause) => tell(format_args!("sst1: skipped: {cause}")),
            }
        }
        files.retain(|file| file.is_file());
        files.sort_by_cached_key(|file| (file.components().count(), file.clone()));
        let depth = path.iter().count();
        let (own_files, files) = files.into_iter().partition(|file: &PathBuf| {
            file.parent()
                .into_iter()
                .flatten()
                .skip(depth)
                .any(|it| it.eq_ignore_ascii_case(OWN_FOLDER))
        });
        Ok(Self { path, files, own_files })
    }

    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(PathBuf::as_path)
    }

    pub fn files_of_type(&self, extension: &str) -> impl Iterator<Item = &Path> {
        self.files().filter(move |file| has_type(file, extension))
    }

    pub fn file(&self, relative: impl AsRef<Path>) -> Option<PathBuf> {
        Some(any_case(&self.path, relative)).filter(|path| path.is_file())
    }

    /// A file that the user has named, from this folder or else from the working directory. One
    /// that lies behind a link in this folder keeps its path through the link.
    pub fn named_file(&self, named: &Path) -> Result<PathBuf> {
        let named = self.file(named).unwrap_or_else(|| named.to_owned());
        let real = existing_file(&named)?;
        let mut namesakes = self.files.iter().filter(|file| file.file_name() == named.file_name());
        let listed = namesakes.find(|file| resolve(file).is_ok_and(|target| target == real));
        Ok(listed.cloned().unwrap_or(real))
    }

    /// The contents of each file of a type, but for those that cannot be read.
    pub fn read_all(&self, extension: &str) -> impl Iterator<Item = (&Path, Vec<u8>)> {
        self.files_of_type(extension).filter_map(|path| {
            let bytes =
                read(path).inspect_err(|cause| tell(format_args!("sst1: skipped: {cause:#}")));
            Some((path, bytes.ok()?))
        })
    }
}

pub fn existing_file(path: &Path) -> Result<PathBuf> {
    let found = resolve(path)?;
    ensure!(found.is_file(), "{} is not a file", path.display());
    Ok(found)
}

/// An absolute path without links or `..`, in the form that the emulators take.
pub fn resolve(path: &Path) -> Result<PathBuf> {
    dunce::canonicalize(path).with_context(|| format!("cannot open {}", path.display()))
}

/// `base/relative`, with each part spelled as on the disk if it is there in any letter case.
pub fn any_case(base: &Path, relative: impl AsRef<Path>) -> PathBuf {
    relative.as_ref().iter().fold(base.to_owned(), |parent, part| {
        let spellings = fs::read_dir(&parent).into_iter().flatten().flatten();
        let found = spellings
            .map(|entry| entry.file_name())
            .filter(|name| name.eq_ignore_ascii_case(part))
            .min_by_key(|name| (name != part, name.clone()));
        parent.join(found.as_deref().unwrap_or(part))
    })
}

/// What DOS has in `folder` under a name, which may be a long one's short form, such as `REDGUA~1`.
pub fn dos_entry(folder: &Path, name: &str) -> Option<PathBuf> {
    Some(any_case(folder, name)).filter(|path| path.exists()).or_else(|| {
        let (start, number) = name.split('.').next()?.split_once('~')?;
        let entries = fs::read_dir(folder).ok()?.flatten().map(|entry| entry.path());
        let begins = |path: &PathBuf| {
            let long = path.file_name().unwrap_or_default();
            let short = long.to_string_lossy().to_uppercase().replace(' ', "");
            short.starts_with(start) && super::dos::name(long).is_none()
        };
        let mut paths: Vec<_> = entries.filter(begins).collect();
        paths.sort();
        paths.into_iter().nth(number.parse::<usize>().ok()?.checked_sub(1)?)
    })
}

pub fn is_program(file: &Path) -> bool {
    PROGRAM_TYPES.iter().any(|kind| has_type(file, kind))
}

/// In small letters.
pub fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub fn is_named(path: &Path, name: impl AsRef<OsStr>) -> bool {
    path.file_name().is_some_and(|it| it.eq_ignore_ascii_case(name))
}

pub fn has_type(file: &Path, extension: &str) -> bool {
    file.extension().is_some_and(|found: &OsStr| found.eq_ignore_ascii_case(extension))
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_FILE_BYTES).read_to_end(&mut bytes))
        .with_context(|| format!("cannot read {}", path.display()))?;
    Ok(bytes)
}

/// In any letter case.
pub fn mentions(bytes: &[u8], text: &str) -> bool {
    memmem::find(&bytes.to_ascii_lowercase(), text.to_ascii_lowercase().as_bytes()).is_some()
}

/// The signature that an executable's DOS header points to: `LE` for DOS/4GW, `PE` for Windows.
pub fn new_header(bytes: &[u8]) -> Option<&[u8; 2]> {
    let offset = bytes.strip_prefix(b"MZ").and(bytes.get(0x3C..)?.first_chunk())?;
    bytes.get(u32::from_le_bytes(*offset) as usize..)?.first_chunk()
}
