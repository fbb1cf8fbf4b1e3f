//! Changes to the files of a tree, which are made all or not at all.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::output::write_whole;

const MAX_FILE_BYTES: u64 = 16 << 20;

/// `None` stands for no file.
type Contents = Option<Vec<u8>>;

pub struct Changes {
    tree: PathBuf,
    files: Vec<Change>,
}

struct Change {
    file: String,
    old: Contents,
    new: Contents,
}

impl Changes {
    pub fn in_tree(tree: &Path) -> Self {
        Self { tree: tree.into(), files: Vec::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    pub fn read(&self, file: &str) -> Result<Contents> {
        let path = self.tree.join(file);
        let cannot = || format!("cannot read {}", path.display());
        if !path.try_exists().with_context(cannot)? {
            return Ok(None);
        }
        let facts = path.metadata().with_context(cannot)?;
        ensure!(facts.is_file(), "{}: it is not an ordinary file", cannot());
        ensure!(
            facts.len() <= MAX_FILE_BYTES,
            "{}: it is over {} MiB",
            cannot(),
            MAX_FILE_BYTES >> 20
        );
        fs::read(&path).map(Some).with_context(cannot)
    }

    /// A file that is right already is left alone, so that the emulator's build has nothing to do.
    pub fn add(&mut self, file: &str, new: Contents) -> Result<()> {
        let old = self.read(file)?;
        if old != new {
            self.files.push(Change { file: file.into(), old, new });
        }
        Ok(())
    }

    /// Gives a line about each file.
    pub fn make(self) -> Result<Vec<String>> {
        self.make_with(|file, contents| self.put(file, contents))
    }

    fn make_with(&self, mut put: impl FnMut(&str, &Contents) -> Result<()>) -> Result<Vec<String>> {
        let Err(error) = self.files.iter().try_for_each(|change| put(&change.file, &change.new))
        else {
            return Ok(self.files.iter().map(Change::summary).collect());
        };
        // A write can fail after it has taken effect, as when the sync does. So look at the files.
        let differs =
            |change: &&Change| !self.read(&change.file).is_ok_and(|now| now == change.old);
        self.files.iter().filter(differs).for_each(|change| _ = put(&change.file, &change.old));
        let changed: Vec<_> =
            self.files.iter().filter(differs).map(|it| it.file.as_str()).collect();
        Err(error.context(match changed.join(", ") {
            files if files.is_empty() => "nothing was changed".into(),
            files => format!("the tree is half changed ({files}), so run this command again"),
        }))
    }

    fn put(&self, file: &str, contents: &Contents) -> Result<()> {
        let path = self.tree.join(file);
        match contents {
            Some(bytes) => write_whole(&path, &[], |output| Ok(output.write_all(bytes)?)),
            None => {
                fs::remove_file(&path).with_context(|| format!("cannot remove {}", path.display()))
            }
        }
    }
}

impl Change {
    fn summary(&self) -> String {
        let verb = match (&self.old, &self.new) {
            (None, _) => "Added",
            (_, None) => "Removed",
            _ => "Changed",
        };
        format!("{verb} {}", self.file)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Changes two files. From the second on, so many writes take effect and all fail.
    fn fail(mut effective: u32) -> (String, [Contents; 2]) {
        let tree = tempfile::tempdir().unwrap();
        let mut changes = Changes::in_tree(tree.path());
        for file in ["a", "b"] {
            fs::write(tree.path().join(file), "old").unwrap();
            changes.add(file, Some(b"new".into())).unwrap();
        }
        let mut first = true;
        let error = changes.make_with(|file, contents| {
            if std::mem::take(&mut first) {
                return changes.put(file, contents);
            }
            if let Some(left) = effective.checked_sub(1) {
                effective = left;
                changes.put(file, contents)?;
            }
            anyhow::bail!("cannot sync")
        });
        (format!("{:#}", error.unwrap_err()), ["a", "b"].map(|file| changes.read(file).unwrap()))
    }

    #[test]
    fn after_a_failed_sync_the_message_says_what_the_files_hold() {
        let [old, new] = [b"old", b"new"].map(|text| Some(text.to_vec()));
        assert_eq!(
            fail(3),
            ("nothing was changed: cannot sync".into(), [old.clone(), old.clone()])
        );
        let (message, files) = fail(2);
        assert!(message.contains("half changed (b)") && files == [old, new], "{message}");
    }
}
