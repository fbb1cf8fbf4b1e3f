//! The files to write. None is written until all has been worked out, and each is announced.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use walkdir::WalkDir;

use super::folder::{self, OWN_FOLDER};
use crate::console::print;
use crate::output::{create_folder, write_whole};

pub struct Plan {
    pub home: PathBuf,
    steps: Vec<(PathBuf, Step)>,
}

enum Step {
    Write(Vec<u8>),
    Folder,
    /// To this target, which counts from the link's folder.
    Link(PathBuf),
    /// Keeps a copy of a file that has the player's own lines.
    CopyAside,
    Remove,
    /// Gives what is in a layer its DOS name. DOSBox Staging sees no other there, and would start
    /// a second folder of saved games.
    Capitalise,
}

impl Plan {
    pub fn new(home: &Path) -> Self {
        Self { home: home.into(), steps: Vec::new() }
    }

    /// Where a file of sst1's own goes.
    pub fn own(&self, name: impl AsRef<Path>) -> PathBuf {
        folder::any_case(&self.home, Path::new(OWN_FOLDER).join(name))
    }

    pub fn add(&mut self, path: PathBuf, bytes: impl Into<Vec<u8>>) {
        self.steps.push((path, Step::Write(bytes.into())));
    }

    pub fn folder(&mut self, path: PathBuf) {
        self.steps.push((path, Step::Folder));
    }

    pub fn link(&mut self, path: PathBuf, target: PathBuf) {
        self.steps.push((path, Step::Link(target)));
    }

    pub fn copy_aside(&mut self, path: PathBuf) {
        self.steps.push((path, Step::CopyAside));
    }

    pub fn remove(&mut self, path: PathBuf) {
        self.steps.push((path, Step::Remove));
    }

    pub fn capitalise(&mut self, layer: PathBuf) {
        self.steps.push((layer, Step::Capitalise));
    }

    /// What is to be written to a file.
    pub fn contents(&self, file: &Path) -> Option<&[u8]> {
        self.steps.iter().find_map(|(path, step)| match step {
            Step::Write(bytes) if path == file => Some(&bytes[..]),
            _ => None,
        })
    }

    pub fn write(&self) -> Result<()> {
        self.steps.iter().try_for_each(|(path, step)| self.take(path, step))
    }

    fn take(&self, path: &Path, step: &Step) -> Result<()> {
        create_folder(path.parent().unwrap_or(path))?;
        match step {
            Step::Capitalise => return capitalise(path),
            Step::Folder => return create_folder(path),
            Step::CopyAside => return copy(path, &earlier(&self.home, path)?),
            Step::Remove => {
                return fs::remove_file(path)
                    .with_context(|| format!("cannot remove {}", path.display()));
            }
            Step::Write(bytes) if folder::read(path).is_ok_and(|old| old == *bytes) => {
                return Ok(());
            }
            Step::Link(target) if fs::read_link(path).is_ok_and(|old| old == *target) => {
                return Ok(());
            }
            Step::Write(bytes) => write_whole(path, &[], |output| Ok(output.write_all(bytes)?))?,
            Step::Link(target) => link(path, target).with_context(|| {
                format!(
                    "cannot make the link {}; move the game into a subfolder, and give that a \
                     name of plain letters",
                    path.display()
                )
            })?,
        }
        print(format_args!("Wrote {}", path.display())).map(drop)
    }
}

fn capitalise(layer: &Path) -> Result<()> {
    for entry in WalkDir::new(layer).min_depth(1).contents_first(true).sort_by_file_name() {
        let path = entry?.into_path();
        let new = path.file_name().and_then(super::dos::name).map(|it| path.with_file_name(it));
        if let Some(new) = new.filter(|it| it.symlink_metadata().is_err()) {
            fs::rename(&path, &new).with_context(|| format!("cannot rename {}", path.display()))?;
            print(format_args!(
                "Renamed {} to its DOS name, so that DOSBox Staging finds it",
                path.display()
            ))?;
        }
    }
    Ok(())
}

/// A free name for `replaced`, in the folder that keeps such files.
pub fn earlier(home: &Path, replaced: &Path) -> Result<PathBuf> {
    let name = replaced.file_name().unwrap_or_default().display();
    let folder = folder::any_case(home, Path::new(OWN_FOLDER).join("earlier"));
    create_folder(&folder)?;
    let mut paths = (1..).map(|number| folder.join(format!("{name}.{number}")));
    paths.find(|path| path.symlink_metadata().is_err()).context("no name is free")
}

/// Keeps the file's time, by which games sort their saves.
pub fn copy(from: &Path, to: &Path) -> Result<()> {
    let mut input = File::open(from).with_context(|| format!("cannot read {}", from.display()))?;
    write_whole(to, &[from], |output| Ok(io::copy(&mut input, output).map(drop)?))?;
    // Not every disk allows that.
    let _ = File::options()
        .write(true)
        .open(to)
        .and_then(|it| it.set_modified(input.metadata()?.modified()?));
    print(format_args!("Wrote {}", to.display())).map(drop)
}

fn link(path: &Path, target: &Path) -> io::Result<()> {
    #[cfg(windows)]
    use std::{fs::remove_dir as unlink, os::windows::fs::symlink_dir as symlink};
    #[cfg(unix)]
    use std::{fs::remove_file as unlink, os::unix::fs::symlink};
    if path.is_symlink() {
        unlink(path)?;
    }
    symlink(target, path)
}
