//! Finds an emulator's program, and knows by its content whether it has the adapter.

use std::cmp::Reverse;
use std::env::{self, consts::EXE_SUFFIX};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use memchr::memmem;
use walkdir::WalkDir;

use crate::console::tell;
use crate::launcher::emulator::Emulator;
use crate::launcher::remembered::Remembered;
use crate::launcher::setup::folder::resolve;

/// A program's texts come before its debugging information.
const MAX_SEARCHED_BYTES: u64 = 256 << 20;
/// Deep enough for what Visual Studio and CMake's presets build.
const MAX_DEPTH: usize = 5;
const MAX_ENTRIES: usize = 100_000;

const ADVICE: &str = "Get the source of DOSBox-X or DOSBox Staging, run `sst1 patch DIR` on it and \
    build it. If its program is not found then, name it with --emulator PATH.";

pub struct Program {
    pub path: PathBuf,
    pub emulator: Emulator,
}

impl Program {
    pub fn find(named: Option<&Path>) -> Result<Self> {
        if let Some(named) = named {
            let on_path = on_path(&[named]).find(|_| !named.exists());
            let found = Self::at(&resolve(on_path.as_deref().unwrap_or(named))?);
            return found.map_err(|cause| anyhow::anyhow!("{cause:#}.\n{ADVICE}"));
        }
        let names: Vec<_> = program_names().collect();
        let remembered = [Remembered::EMULATOR, Remembered::SOURCE].map(Remembered::get);
        for place in remembered.into_iter().flatten().chain(on_path(&names)) {
            match resolve(&place).and_then(|place| Self::at(&place)) {
                Ok(program) => return Ok(program),
                Err(cause) => tell(format_args!("sst1: {cause:#}")),
            }
        }
        bail!("no emulator with the sst1 adapter was found.\n{ADVICE}")
    }

    fn at(place: &Path) -> Result<Self> {
        if place.is_dir() { Self::built_in(place) } else { Self::open(place) }
    }

    fn open(path: &Path) -> Result<Self> {
        let mut bytes = Vec::new();
        if path.is_file() {
            File::open(path)
                .and_then(|file| file.take(MAX_SEARCHED_BYTES).read_to_end(&mut bytes))
                .with_context(|| format!("cannot read {}", path.display()))?;
        }
        let is_marked =
            |it: &Emulator| memmem::find(&bytes, it.adapter_mark().as_bytes()).is_some();
        let emulator = Emulator::ALL.into_iter().find(is_marked).with_context(|| {
            if bytes.starts_with(b"#!") {
                format!("{} is a script, not the emulator's own program", path.display())
            } else {
                format!("{} was built without the sst1 adapter", path.display())
            }
        })?;
        Ok(Self { path: path.into(), emulator })
    }

    /// The newest program under `folder` that has the adapter.
    fn built_in(folder: &Path) -> Result<Self> {
        let walk = WalkDir::new(folder).max_depth(MAX_DEPTH).into_iter();
        let entries = walk.filter_entry(|entry| entry.file_name() != ".git").take(MAX_ENTRIES);
        let mut found: Vec<_> = (entries.flatten().map(|entry| entry.into_path()))
            .filter(|path| program_names().any(|name| path.ends_with(name)) && path.is_file())
            .collect();
        found.sort_by_cached_key(|path| Reverse(path.metadata().and_then(|it| it.modified()).ok()));
        let newest = found.first();
        let newest = newest
            .with_context(|| format!("no emulator has been built in {}", folder.display()))?;
        found.iter().find_map(|path| Self::open(path).ok()).map_or_else(|| Self::open(newest), Ok)
    }
}

fn program_names() -> impl Iterator<Item = String> {
    let names = Emulator::ALL.into_iter().flat_map(Emulator::program_names);
    names.map(|name| format!("{name}{EXE_SUFFIX}"))
}

fn on_path(names: &[impl AsRef<Path>]) -> impl Iterator<Item = PathBuf> {
    let folders: Vec<_> = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
    let paths = folders.into_iter().flat_map(|folder| names.iter().map(move |it| folder.join(it)));
    paths.filter(|path| path.is_file())
}
