//! Paths that last from one command to the next, each as a line in a file of the user's settings.

use std::fs::{self, File};
use std::io::{BufRead, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result};
use etcetera::BaseStrategy;

use crate::console::{print, tell};
use crate::input::decode_text;
use crate::output::{create_folder, write_whole};

const MAX_BYTES: u64 = 64 << 10;

#[derive(Clone, Copy)]
pub struct Remembered(&'static str);

impl Remembered {
    /// What `run --emulator` named.
    pub const EMULATOR: Self = Self("emulator");
    /// What `run --library` named.
    pub const LIBRARY: Self = Self("library");
    /// The tree that `patch` changed last.
    pub const SOURCE: Self = Self("source");

    fn file(self) -> Option<PathBuf> {
        Some(etcetera::choose_base_strategy().ok()?.config_dir().join("sst1").join(self.0))
    }

    pub fn get(self) -> Option<PathBuf> {
        let text = decode_text(File::open(self.file()?).ok()?.take(MAX_BYTES));
        text.lines().next()?.ok().filter(|line| !line.is_empty()).map(PathBuf::from)
    }

    /// When it was last named.
    pub fn since(self) -> Option<SystemTime> {
        self.file()?.metadata().and_then(|facts| facts.modified()).ok()
    }

    /// A path that cannot be remembered only has to be named again, so that is no failure.
    pub fn set(self, path: &Path) -> Result<()> {
        let is_new = self.get().as_deref() != Some(path);
        match self.write(path) {
            Ok(file) if is_new => _ = print(format_args!("Remembered in {}", file.display()))?,
            Err(cause) if is_new => {
                tell(format_args!("sst1: {path:?} is not remembered: {cause:#}"))
            }
            _ => {}
        }
        Ok(())
    }

    pub fn forget(self, path: &Path) {
        if let Some(file) = self.file().filter(|_| self.get().as_deref() == Some(path)) {
            // What stays behind is passed over once it proves unpatched.
            let _ = fs::remove_file(file);
        }
    }

    fn write(self, path: &Path) -> Result<PathBuf> {
        let line = path.to_str().filter(|text| !text.contains(['\n', '\r']));
        let line = line.context("it is not one line of UTF-8")?;
        let file = self.file().context("this user has no folder for settings")?;
        create_folder(file.parent().unwrap_or(&file))?;
        write_whole(&file, &[], |output| Ok(writeln!(output, "{line}")?))?;
        Ok(file)
    }
}
