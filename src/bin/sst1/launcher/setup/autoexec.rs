//! The commands of a configuration, and the files of sst1's own that they use.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::config::setting;
use super::folder::stem;
use super::launch::Launch;
use super::mounts::{Kind, Mount};
use super::plan::Plan;
use super::{cue, dos, overlay};
use crate::launcher::emulator::Emulator;

macro_rules! dos_program {
    ($name:literal) => {
        ($name, include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/hosts/dos/", $name)))
    };
}

const REDIRECTOR: (&str, &[u8]) = dos_program!("OVERLAY.COM");
const SCREEN_PRINTER: (&str, &[u8]) = dos_program!("SCREEN.COM");

/// In sst1's own folder, with [`Ending::Report`]: the screen after an error, and drives that failed.
pub const SCREEN_FILE: &str = "SCREEN.TXT";
pub const DRIVES_FILE: &str = "DRIVES.TXT";

/// The name under which a game's folder lies on its drive, if it must not be the root.
const NEST: &str = "GAME";

#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    /// After an error, it waits for a key.
    Pause,
    /// It leaves the cause in files for `sst1 run`.
    Report,
    /// It starts no program.
    Prompt,
}

pub struct Autoexec<'a> {
    pub emulator: Emulator,
    pub launch: &'a Launch,
    /// The player's commands. With `exit` as their last, they start the game themselves.
    pub own: &'a [String],
    pub ending: Ending,
    pub plan: &'a mut Plan,
    pub remarks: &'a mut Vec<String>,
}

impl Autoexec<'_> {
    pub fn commands(mut self) -> Result<Vec<String>> {
        let launch = self.launch;
        let is_mount = |line: &&String| dos::command(line).0.ends_with("mount");
        let (own_mounts, own): (Vec<_>, Vec<_>) = self.own.iter().partition(is_mount);
        let own_letters: Vec<_> = own_mounts.iter().filter_map(|line| slot_of(line)).collect();
        let is_free = |&letter: &char| {
            launch
                .branch
                .mounts
                .iter()
                .map(Mount::slot)
                .chain(own_letters.clone())
                .all(|it| it.0 != letter)
        };
        // DOSBox Staging has a Y: of its own.
        let ours = ('e'..='x')
            .rev()
            .find(is_free)
            .context("no drive letter is free")?
            .to_ascii_uppercase();

        let mut commands = vec!["@echo off".to_owned()];
        // A layer needs its drive first.
        for layers in [false, true] {
            let slots = launch.branch.mounts.iter().filter(|it| it.slot().1 == layers);
            for mount in slots.filter(|it| !own_letters.contains(&it.slot())) {
                commands.push(self.mount(mount)?);
            }
            let is_layer = |line: &str| slot_of(line).is_some_and(|(_, layer)| layer);
            commands.extend(
                own_mounts.iter().filter(|line| is_layer(line) == layers).map(|it| it.to_string()),
            );
        }
        commands.push(format!("mount {ours} {}", self.quoted(&self.plan.own(""))?));
        if own.is_empty() && self.ending != Ending::Prompt {
            // So that no batch file of the shop's can mount more.
            commands.push("config -securemode".into());
        }
        commands.extend(launch.branch.variables.iter().map(|(name, value)| {
            format!("set {name}={}", dos::escaped(value).replace("%%PATH%%", "%PATH%"))
        }));
        let copy = launch.overlay.as_ref().map(|it| it.bytes.clone());
        self.plan.folder(self.plan.own(""));
        if let Some(bytes) = copy {
            self.plan.add(self.plan.own(overlay::FILE_NAME), bytes);
            commands.push(format!("set PATH={ours}:\\;%PATH%"));
        }
        if launch.overlay_is_hidden {
            commands.push(format!(
                "{} {ours}:\\{}",
                self.program(REDIRECTOR, ours),
                overlay::FILE_NAME
            ));
        }
        commands.extend(self.start(own));
        match self.ending {
            Ending::Prompt => return Ok(commands),
            Ending::Pause => commands.push("if errorlevel 1 pause".into()),
            // No redirection may come before the game. It would reorder DOS's open files, and
            // DOSBox-X would hang on a state that was saved under another configuration.
            Ending::Report => {
                let printer = self.program(SCREEN_PRINTER, ours);
                commands.push(format!("if errorlevel 1 {printer} > {ours}:\\{SCREEN_FILE}"));
                let letters =
                    launch.branch.mounts.iter().filter(|it| it.has_images()).map(|it| it.letter);
                commands.extend(letters.map(|it| {
                    format!("if not exist {it}:\\nul echo {it} >> {ours}:\\{DRIVES_FILE}")
                }));
            }
        }
        commands.push("exit".into());
        Ok(commands)
    }

    fn start(&self, mut own: Vec<&String>) -> Vec<String> {
        let mut commands = Vec::new();
        for mut call in self.launch.branch.calls.clone() {
            if self.launch.nests {
                [&mut call.folder, &mut call.program]
                    .into_iter()
                    .for_each(|it| it.names.insert(0, NEST.into()));
            }
            commands.extend(call.commands());
        }
        let program = commands.pop();
        let takes_over = own.pop_if(|line| line.eq_ignore_ascii_case("exit")).is_some();
        if self.ending == Ending::Prompt {
            commands.drain(..commands.len() - 2);
            own.retain(|line| dos::command(line).0 == "set");
        }
        commands.extend(own.into_iter().cloned());
        commands.extend(program.filter(|_| !takes_over && self.ending != Ending::Prompt));
        commands
    }

    fn program(&mut self, (name, bytes): (&str, &[u8]), drive: char) -> String {
        self.plan.add(self.plan.own(name), bytes);
        format!("{drive}:\\{name}")
    }

    fn mount(&mut self, mount: &Mount) -> Result<String> {
        let command = if mount.has_images() { "imgmount" } else { "mount" };
        let mut paths = Vec::new();
        for path in &mount.paths {
            let path = self.mountable(path, mount)?;
            paths.push(self.quoted(&path)?);
        }
        let kind = match mount.kind {
            Kind::Folder => "",
            Kind::Layer => " -t overlay",
            Kind::CdFolder => " -t cdrom",
            Kind::CdImages => " -t iso",
            Kind::FloppyFolder | Kind::FloppyImages => " -t floppy",
        };
        let label = mount.label.as_ref().filter(|_| !mount.has_images());
        let label = label.map(|label| format!(" -label \"{label}\"")).unwrap_or_default();
        let free = mount.free_mb.map(|mb| format!(" -freesize {mb}")).unwrap_or_default();
        Ok(format!("{command} {} {}{kind}{label}{free}", mount.letter, paths.join(" ")))
    }

    /// `path`, or a file of our own that leads there.
    fn mountable(&mut self, path: &Path, mount: &Mount) -> Result<PathBuf> {
        let home = self.plan.home.clone();
        let relative = path.strip_prefix(&home).ok();
        let plain: String =
            stem(path).chars().filter(char::is_ascii_alphanumeric).take(40).collect();
        let name = format!(
            "{:08x}-{plain}",
            crc32fast::hash(relative.unwrap_or(path).as_os_str().as_encoded_bytes())
        );
        let target = |ups: &str| relative.map_or(path.into(), |rest| Path::new(ups).join(rest));

        if mount.kind == Kind::CdImages
            && let Some(sheet) = cue::corrected(path, &home, self.remarks)?
        {
            let copy = self.plan.own(format!("{name}.cue"));
            self.plan.add(copy.clone(), sheet);
            return Ok(copy);
        }
        if self.launch.nests && mount.slot() == (self.launch.call().folder.letter, false) {
            let root = self.plan.own("root");
            self.plan.link(root.join(NEST), target("../.."));
            return Ok(root);
        }
        if self.emulator == Emulator::DosboxStaging && mount.kind == Kind::Layer {
            self.plan.capitalise(path.into());
        }
        // DOSBox Staging would turn the path into DOS's code page.
        if self.emulator == Emulator::DosboxStaging
            && !setting(relative.unwrap_or(path))?.is_ascii()
        {
            let link = self
                .plan
                .own(name)
                .with_extension(path.extension().filter(|it| it.is_ascii()).unwrap_or_default());
            self.plan.link(link.clone(), target(".."));
            return Ok(link);
        }
        Ok(path.into())
    }

    /// A host path as one argument of a DOS command.
    fn quoted(&self, path: &Path) -> Result<String> {
        let relative = path.strip_prefix(&self.plan.home).map(|rest| Path::new(".").join(rest));
        let relative = relative.map(|it| it.components().collect::<PathBuf>());
        let text = setting(relative.as_deref().unwrap_or(path))?;
        let unquotable = |c| c == '"' || (c == '\\' && !cfg!(windows));
        ensure!(
            !text.contains(unquotable),
            "{} cannot mount {path:?}: the path has a double quote or a backslash",
            self.emulator
        );
        Ok(if text == "." { text.into() } else { format!("\"{}\"", dos::escaped(text)) })
    }
}

/// The letter that a player's line mounts, and whether as a layer.
fn slot_of(line: &str) -> Option<(char, bool)> {
    let words = dos::words(line);
    Some((dos::letter(words.get(1)?)?, words.iter().any(|it| it.eq_ignore_ascii_case("overlay"))))
}
