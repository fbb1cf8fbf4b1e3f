//! The files to write. All are checked before the first is written, and each is announced.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::folder;
use crate::console::print;
use crate::output::write_whole;

pub struct Plan {
    replace: bool,
    /// No bytes where the file is right already.
    files: Vec<(PathBuf, Option<Vec<u8>>)>,
}

impl Plan {
    pub fn new(replace: bool) -> Self {
        Self { replace, files: Vec::new() }
    }

    pub fn add(&mut self, path: PathBuf, bytes: Vec<u8>) -> Result<()> {
        let current = path.is_file() && folder::read(&path)? == bytes;
        ensure!(
            current || self.replace || path.symlink_metadata().is_err(),
            "{} exists and differs from what would be written; --force replaces it",
            path.display()
        );
        self.files.push((path, (!current).then_some(bytes)));
        Ok(())
    }

    pub fn write(self, inputs: &[&Path]) -> Result<()> {
        for (path, bytes) in self.files {
            if let Some(bytes) = bytes {
                let parent = path.parent().unwrap_or(&path);
                fs::create_dir_all(parent)
                    .with_context(|| format!("cannot make the folder {}", parent.display()))?;
                write_whole(&path, inputs, |output| Ok(output.write_all(&bytes)?))?;
                print(format_args!("Wrote {}", path.display()))?;
            } else {
                print(format_args!("Up to date: {}", path.display()))?;
            }
        }
        Ok(())
    }
}
