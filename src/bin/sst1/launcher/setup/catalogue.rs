//! The games that sst1 knows. `games.toml` explains the fields.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Result, ensure};
use serde::Deserialize;

use super::dos::Call;
use super::folder::{self, Folder};
use super::machine::Machine;

#[derive(Deserialize)]
struct Catalogue {
    game: Vec<Entry>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Entry {
    pub title: String,
    pub programs: Vec<String>,
    pub signs: Vec<String>,
    pub software: Vec<String>,
    pub add_on: bool,
    pub software_has_same_name: bool,
    pub has_own_glide: bool,
    pub arguments: String,
    pub variables: BTreeMap<String, String>,
    pub machine: BTreeMap<String, String>,
    pub options: String,
    pub free_mb: Option<u32>,
    pub disc: Option<String>,
    pub needs: Vec<Need>,
    pub resolution: Option<Resolution>,
    pub by_hand: String,
    pub has_run: bool,
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "snake_case")]
pub enum Need {
    Overlay,
    Cd,
    Subfolder,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Resolution {
    pub file: String,
    pub section: String,
    pub key: String,
}

pub fn entries() -> &'static [Entry] {
    static CATALOGUE: LazyLock<Catalogue> =
        LazyLock::new(|| toml::from_str(include_str!("games.toml")).expect("a test has read it"));
    &CATALOGUE.game
}

/// The entry of the game that `program` starts.
pub fn entry_of(program: &Path) -> Option<&'static Entry> {
    entries().iter().find(|entry| entry.programs.iter().any(|it| entry.matches(it, program)))
}

/// The known game in a folder, and each of its files that has the best of its programs' names.
pub fn find(folder: &Folder) -> Result<Option<(&'static Entry, Vec<PathBuf>)>> {
    let found = entries().iter().filter_map(|entry| {
        let mut named = entry.programs.iter().filter(|pattern| !pattern.ends_with('*'));
        named.find_map(|pattern| {
            let files = folder.files().filter(|file| entry.matches(pattern, file));
            let files: Vec<_> = files.map(PathBuf::from).collect();
            (!files.is_empty()).then_some((entry, files))
        })
    });
    let (add_ons, games): (Vec<_>, Vec<_>) = found.partition(|(entry, _)| entry.add_on);
    ensure!(
        games.len() < 2,
        "several games are here; name the folder of one, or its program with --program:{}",
        super::listed(games.iter().map(|(_, files)| files[0].as_path()))
    );
    Ok(games.into_iter().chain(add_ons).next())
}

/// What to tell the player, if the folder has only the software version of a known game.
pub fn lacking_3dfx(folder: &Folder) -> Option<String> {
    let is_there = |entry: &&Entry| {
        entry.software.iter().any(|it| folder.files().any(|file| entry.matches(it, file)))
    };
    let entry = entries().iter().find(is_there).filter(|_| matches!(find(folder), Ok(None)))?;
    Some(format!("this is {} without its 3dfx program. {}", entry.title, entry.by_hand))
}

impl Entry {
    fn matches(&self, pattern: &str, program: &Path) -> bool {
        let (wanted_folder, name) = pattern.split_once('/').unwrap_or(("", pattern));
        let parent = program.parent().unwrap_or(program);
        (name == "*" || folder::is_named(program, name))
            && (wanted_folder.is_empty()
                || folder::is_named(parent, wanted_folder)
                || self.signs.iter().any(|sign| folder::any_case(parent, sign).is_file()))
    }

    /// Whether `call` starts this game on the card.
    pub fn is_started_by(&self, call: &Call) -> bool {
        let is_ours = |file: &Path| self.programs.iter().any(|it| self.matches(it, file));
        call.file.as_deref().is_some_and(is_ours) && self.has_switch(&call.arguments)
    }

    /// Whether `arguments` have the first of the entry's own.
    pub fn has_switch(&self, arguments: &str) -> bool {
        let switch = self.arguments.split(' ').next().unwrap_or_default();
        switch.is_empty() || arguments.split(' ').any(|word| word.eq_ignore_ascii_case(switch))
    }

    pub fn machine(&self) -> Machine {
        let mut machine = Machine::default();
        self.machine.iter().for_each(|(key, value)| _ = machine.take(key, value));
        machine
    }
}

#[cfg(test)]
mod tests {
    use super::super::dos;
    use super::*;

    #[test]
    fn every_entry_holds_only_what_can_be_used() {
        for entry in entries() {
            let title = &entry.title;
            assert!(!title.is_empty() && !entry.programs.is_empty(), "{title}");
            let names = entry.programs.iter().flat_map(|pattern| pattern.split('/'));
            for name in names.filter(|name| *name != "*") {
                assert_eq!(dos::name(name.as_ref()).as_deref(), Some(name), "{title}");
            }
            for (key, value) in &entry.machine {
                assert!(Machine::default().take(key, value).is_some(), "{title}: {key}");
            }
            entry.options.parse::<sst1::Options>().expect(title);
            for text in entry.variables.values().chain([&entry.arguments]) {
                dos::check_text(text).expect(title);
            }
        }
    }
}
