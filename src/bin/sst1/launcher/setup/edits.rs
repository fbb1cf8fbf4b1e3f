//! Finds what the player has edited in a written configuration, and carries that into `sst1.ini`.
//!
//! A configuration has a checksum of each of its lines before its first section. One without them is
//! of the first format, which was the player's to edit.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::choices::{ChoicesFile, section_for};
use super::dos::{self, DosPath};
use super::folder::{self, OWN_FOLDER};
use super::ini::{Ini, Line};
use super::machine::Cycles;
use super::mounts::{self, Kind, Mount};
use super::sources::Sources;
use super::{discs, overlay, saves, search};
use crate::launcher::emulator::Emulator;

const MARKS: &str = "# sst1's marks:";

/// The settings that the first format wrote, for either emulator.
const FIRST_SETTINGS: &str = "output=opengl windowresolution=1024x768 windowposition=, \
    fullresolution=desktop autolock=true aspect=true workingdirectoryoption=config fastbioslogo=true \
    memsize=63 core=dynamic cputype=pentium cycles=fixed150000 harddrivedataratelimit=0 glide=false \
    aspect=on integer_scaling=off viewport=fit autoexec_section=overwrite cpu_cycles=150000 \
    cpu_cycles_protected=auto voodoo=true voodoo_card=plugin voodoo_plugin_options= joysticktype=none";
const FIRST_COMMANDS: [&str; 3] = ["@echo off", "if errorlevel 1 pause", "exit"];

fn marked(ini: &Ini) -> impl Iterator<Item = &Line> {
    ini.lines.iter().filter(|line| !line.text.trim().is_empty() && !line.text.starts_with(MARKS))
}

fn mark(line: &Line) -> String {
    let text = format!("{}]{}", line.section, line.text.trim());
    format!("{:06x}", crc32fast::hash(text.as_bytes()) >> 8)
}

fn stored_marks(ini: &Ini) -> Vec<&str> {
    let lines = ini.lines.iter().filter_map(|line| line.text.strip_prefix(MARKS));
    lines.flat_map(str::split_whitespace).collect()
}

/// `text` with the marks before its first section.
pub fn with_marks(text: &str) -> String {
    let marks: Vec<_> = marked(&Ini::parse(text)).map(mark).collect();
    let lines: String = marks.chunks(12).map(|it| format!("{MARKS} {}\n", it.join(" "))).collect();
    text.replacen("\n[", &format!("{lines}\n["), 1)
}

pub fn is_first_format(ini: &Ini) -> bool {
    stored_marks(ini).is_empty()
}

pub fn is_as_written(ini: &Ini) -> bool {
    let stored = stored_marks(ini);
    !stored.is_empty() && marked(ini).map(mark).eq(stored)
}

pub struct Edits<'a> {
    pub ini: &'a Ini,
    pub emulator: Emulator,
    /// Whether the other emulator has a configuration too.
    pub has_twin: bool,
    pub home: &'a Path,
    pub sources: &'a Sources,
}

impl Edits<'_> {
    /// Gives an overlay that the player has chosen, if only its copy tells of that.
    pub fn carry_into(&self, file: &mut ChoicesFile) -> Result<Option<PathBuf>> {
        let marks = stored_marks(self.ini);
        let is_edit = |line: &&Line| line.content().is_some() && !marks.contains(&&*mark(line));
        let (commands, settings): (Vec<_>, Vec<_>) =
            self.ini.lines.iter().filter(is_edit).partition(|line| line.section == "autoexec");
        for line in settings.into_iter().filter(|line| !line.section.is_empty()) {
            let Some((key, value)) = line.setting() else { continue };
            let bare = format!("{key}={value}").replace(' ', "");
            let was_written =
                key == "voodoo_plugin" || FIRST_SETTINGS.split(' ').any(|it| it == bare);
            // A saved state loads only into as much memory as it was saved from.
            let was_written = was_written
                && !(key == "memsize"
                    && self.emulator == Emulator::DosboxX
                    && saves::has_states(&self.sources.folder, self.home));
            match key.as_str() {
                _ if marks.is_empty() && was_written => {}
                "voodoo_plugin_options" if value.is_empty() => {}
                // In the first format each emulator had its own.
                _ if marks.is_empty() && self.has_twin => {
                    file.set(&section_for(self.emulator, &line.section), &key, &[value])
                }
                "voodoo_plugin_options" => file.set_options(value),
                "cycles" | "cpu_cycles" if value.parse::<Cycles>().is_ok() => {
                    file.set("", "cycles", &[value])
                }
                _ => file.set(&section_for(self.emulator, &line.section), &key, &[value]),
            }
        }
        // A command of the player's that has been changed or taken out.
        file.drop_commands(|text| {
            let line = Line { section: "autoexec".into(), text: text.into() };
            marks.contains(&&*mark(&line)) && self.ini.section("autoexec").all(|it| it != text)
        });
        let commands: Vec<_> = commands.iter().filter_map(|line| line.content()).collect();
        self.carry_commands(&commands, marks.is_empty(), file)?;
        Ok(marks.is_empty().then(|| self.chosen_overlay()).flatten())
    }

    fn mount_of(&self, line: &str) -> Option<(Mount, bool)> {
        let line = line.replace("%%", "%");
        let (mut mount, unused) = Mount::parse(&line)?;
        let whole =
            |path: &PathBuf| folder::any_case(self.home, path.strip_prefix(".").unwrap_or(path));
        mount.paths = mount.paths.iter().map(whole).collect();
        Some((mount, unused.is_empty()))
    }

    /// The file that a line starts by its whole path, and the arguments.
    fn start_of<'a>(&self, line: &'a str) -> Option<(PathBuf, &'a str)> {
        let (command, rest) = dos::command(line);
        let (word, arguments) = dos::first_word(if command == "call" { rest } else { line });
        let path = DosPath::root('c').join(word).filter(|_| word.contains(":\\"))?;
        let drives = self.ini.section("autoexec").filter_map(|line| Some(self.mount_of(line)?.0));
        let file = mounts::host_path(&drives.collect::<Vec<_>>(), &path)?;
        let is_ours = file.parent().is_some_and(|it| it.ends_with(OWN_FOLDER));
        (folder::is_program(&file) && !is_ours).then_some((file, arguments))
    }

    /// `edited` are the commands that may be the player's.
    fn carry_commands(
        &self,
        edited: &[&str],
        is_first_format: bool,
        file: &mut ChoicesFile,
    ) -> Result<()> {
        let all: Vec<_> = self.ini.section("autoexec").collect();
        let is_own = |line: &str| edited.contains(&line) && !FIRST_COMMANDS.contains(&line);
        let start =
            all.iter().enumerate().rev().find_map(|(at, line)| Some((at, self.start_of(line)?)));
        if let Some((_, (program, arguments))) = start.as_ref().filter(|(at, _)| is_own(all[*at])) {
            // The first format does not say whether a program was named or found.
            let was_found = is_first_format && self.first_format_found(program);
            if !was_found && !search::is_tool(program) {
                file.set("", "program", &[&super::path_text(program, self.home)?]);
            }
            if !arguments.is_empty() && dos::check_text(arguments).is_ok() {
                file.set("", "arguments", &[&arguments.replace("%%", "%")]);
            }
        }

        // Unless the player's lines all come before a plain start, they are a start of their own.
        let plain = start.filter(|(at, (_, arguments))| {
            dos::check_text(arguments).is_ok() && !all[at + 1..].iter().any(|line| is_own(line))
        });
        let takes_over = plain.is_none() && all.iter().any(|line| is_own(line));
        let section = section_for(self.emulator, "autoexec");
        for (at, &line) in all.iter().enumerate() {
            let moves = line.len() == 2 && line.ends_with(':') || line.starts_with("cd \\");
            let is_start = self.start_of(line).is_some();
            let is_kept = match self.mount_of(line) {
                Some((mount, is_plain)) => {
                    is_own(line) && !(is_plain && self.carry_mount(&mount, file)?)
                }
                None if takes_over => is_own(line) || moves || is_start,
                // The game starts in its own folder, unless the player has named another.
                None if moves => is_own(line) && !is_first_format,
                None => is_own(line) && plain.as_ref().is_none_or(|(start, _)| *start != at),
            };
            if is_kept && !line.ends_with(&format!("\\{OWN_FOLDER};%PATH%")) {
                file.add(&section, line);
            }
        }
        if takes_over {
            file.add(&section, "exit");
        }
        Ok(())
    }

    /// It took Redguard, or else the one program that mentions Glide.
    fn first_format_found(&self, program: &Path) -> bool {
        let folder = &self.sources.folder;
        folder.file("Redguard/RGFX.EXE").map_or_else(|| search::likeliest(folder), |it| vec![it])
            == [program]
    }

    /// Whether that has settled it: sst1 would mount the same, or it has become a choice of discs.
    fn carry_mount(&self, mount: &Mount, file: &mut ChoicesFile) -> Result<bool> {
        let shops = self.sources.starts.iter().flat_map(|start| &start.branch.mounts);
        let mut known = shops.map(|it| Mount { free_mb: None, ..it.clone() });
        let is_layer = mount.paths[0].ends_with(Path::new(OWN_FOLDER).join(saves::LAYER));
        let is_home = *mount == Mount::new('c', Kind::Folder, vec![self.home.into()]);
        // It is still there if saved states need it.
        if is_layer && mount.paths[0].is_dir() {
            let path = super::path_text(&mount.paths[0], self.home)?;
            saves::keep_layer(
                file,
                &format!(
                    "mount {} \"./{}\" -t overlay -freesize 512",
                    mount.letter,
                    dos::escaped(&path)
                ),
            );
        }
        if is_layer || is_home || known.any(|it| it == *mount) {
            return Ok(true);
        }
        let is_disc = mount.kind == Kind::CdImages && mount.letter == 'd';
        if is_disc && mount.paths != discs::in_folder(&self.sources.folder) {
            let paths = mount.paths.iter().map(|path| super::path_text(path, self.home));
            let paths = paths.collect::<Result<Vec<_>>>()?;
            file.set("", "cd", &paths.iter().map(String::as_str).collect::<Vec<_>>());
        }
        Ok(is_disc)
    }

    /// The first format's copy, if it is of no overlay that the game would get anyway.
    fn chosen_overlay(&self) -> Option<PathBuf> {
        let folder = &self.sources.folder;
        let had_layer = self.ini.section("autoexec").any(|line| line.contains(saves::LAYER));
        let is_in_layer =
            |path: &Path| path.iter().any(|it| it.to_string_lossy().starts_with(saves::LAYER));
        let copies = folder
            .own_files
            .iter()
            .filter(|it| it.starts_with(self.home) && is_in_layer(it) == had_layer);
        let copy = copies
            .filter(|path| overlay::has_its_name(path))
            .find_map(|it| overlay::Overlay::open(it).ok())?;
        let found = overlay::Overlay::find(folder).ok()?;
        (found.bytes != copy.bytes).then_some(copy.path)
    }
}
