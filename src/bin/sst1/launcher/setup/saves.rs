//! Brings saved games out of `sst1/drive_c`, a layer that the first format laid over a game's drive.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use walkdir::WalkDir;

use super::choices::ChoicesFile;
use super::folder::{self, Folder, OWN_FOLDER};
use super::ini::Ini;
use super::plan::{copy, earlier};
use super::sources::Sources;
use super::{edits, overlay};
use crate::console::print;
use crate::launcher::emulator::Emulator;

pub const LAYER: &str = "drive_c";

/// Copying a folder gives its files new times, in any order.
const SAME_TIME: Duration = Duration::from_secs(60);

/// DOSBox-X's, which load only into the machine and the drives that they were saved from.
pub fn has_states(folder: &Folder, home: &Path) -> bool {
    folder.files_of_type("sav").any(|file| file.parent() == Some(&home.join("save")))
}

/// Makes the layer's mount a choice of the player's.
pub fn keep_layer(file: &mut ChoicesFile, mount: &str) {
    if !file.mentions(LAYER) {
        file.add("autoexec", "# Your saved states need the next line. Without it, sst1 moves the saved games out of that layer.");
        file.add("autoexec", mount);
    }
}

/// Says whether there were any.
pub fn bring_out(sources: &Sources, home: &Path, choices: &ChoicesFile) -> Result<bool> {
    let config =
        Ini::read(&folder::any_case(home, Emulator::DosboxX.config_name())).unwrap_or_default();
    let is_in_states = edits::is_first_format(&config)
        && config.section("autoexec").any(|line| line.contains(LAYER))
        && has_states(&sources.folder, home);
    if is_in_states || choices.mentions(LAYER) {
        return Ok(false);
    }
    let drives = sources.folder.own_files.iter().filter_map(|file| {
        let layer = file.ancestors().find(|it| folder::is_named(it, LAYER))?;
        layer
            .parent()
            .filter(|it| folder::is_named(it, OWN_FOLDER))?
            .parent()
            .map(|drive| (layer, drive))
    });
    let mut drives: Vec<_> = drives.filter(|(_, drive)| drive.starts_with(home)).collect();
    drives.sort();
    drives.dedup();
    for &(layer, drive) in &drives {
        // GOG's launcher has a layer of its own for saved games.
        let shops = sources.starts.iter().find_map(|start| {
            let mounts = &start.branch.mounts;
            let letter = mounts.iter().find(|it| it.paths == [drive])?.letter;
            mounts.iter().find(|it| it.slot() == (letter, true))
        });
        let target = shops.map_or(drive, |it| &it.paths[0]);
        merge(layer, drive, target, home)
            .with_context(|| format!("cannot bring the saved games out of {}", layer.display()))?;
    }
    Ok(!drives.is_empty())
}

/// The layer itself is put aside last, so that a crash only makes this start again.
fn merge(layer: &Path, drive: &Path, target: &Path, home: &Path) -> Result<()> {
    for entry in WalkDir::new(layer).min_depth(1).follow_links(true).sort_by_file_name() {
        let entry = entry?;
        let relative = entry.path().strip_prefix(layer)?;
        let to = folder::any_case(target, relative);
        // The emulators' notes of what was deleted.
        let is_note =
            entry.file_name().to_string_lossy().trim_start_matches('$').starts_with("DBOVERLAY");
        if entry.file_type().is_dir() {
            crate::output::create_folder(&to)?;
        } else if !is_note && !overlay::has_its_name(relative) {
            let seen =
                [to.clone(), folder::any_case(drive, relative)].into_iter().find(|it| it.is_file());
            bring(entry.path(), seen, &to, home)?;
        }
    }
    let aside = earlier(home, layer)?;
    fs::rename(layer, &aside)?;
    print(format_args!(
        "Saved games are now in {}. The old folder is {}",
        target.display(),
        aside.display()
    ))?;
    Ok(())
}

/// `seen` is the file of that name that the shop's launcher shows.
fn bring(from: &Path, seen: Option<PathBuf>, to: &Path, home: &Path) -> Result<()> {
    if let Some(seen) = seen {
        if fs::read(&seen)? == fs::read(from)? {
            return Ok(());
        }
        if seen.metadata()?.modified()? > from.metadata()?.modified()? + SAME_TIME {
            print(format_args!("Kept {}, which is newer than {}", seen.display(), from.display()))?;
            return Ok(());
        }
        if seen == to {
            copy(to, &earlier(home, to)?)?;
        }
    }
    copy(from, to)
}
