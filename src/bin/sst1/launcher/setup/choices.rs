//! The player's choices for a game, in `sst1.ini`. Lines change only when the player asks for it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::ValueEnum;
use sst1::Options;

use super::dos;
use super::ini::{Ini, Line, NOT_UTF_8};
use super::machine::{Cycles, Settings};
use crate::launcher::emulator::Emulator;

pub const FILE_NAME: &str = "sst1.ini";

const TEMPLATE: &str = "\
# Your choices for this game, which go over the shop's and sst1's own. For example:
#
#   program = BIN/GAME.EXE
#   arguments = -nointro
#   cd = cd/disc1.cue          (a line for each disc)
#   overlay = drivers/GLIDE2X.OVL
#   cycles = 100000
#   fullscreen = on
#   scale = 2                  (and any other option of the card)
#
# After those may come sections of the emulator's configuration, such as [sblaster], or
# [dosbox-x sdl] for one emulator alone. [autoexec] runs just before the game.
";

/// Those that both emulators have. Any other is more likely a slip.
const SECTIONS: [&str; 15] = [
    "autoexec", "cpu", "dos", "dosbox", "gus", "ipx", "joystick", "midi", "mixer", "render",
    "sblaster", "sdl", "serial", "speaker", "voodoo",
];

#[derive(Default)]
pub struct Choices {
    /// Paths count from the file's folder.
    pub program: Option<PathBuf>,
    pub discs: Vec<PathBuf>,
    pub overlay: Option<PathBuf>,
    pub arguments: String,
    pub cycles: Option<Cycles>,
    pub fullscreen: Option<bool>,
    /// The card's.
    pub options: String,
    pub settings: Settings,
    pub commands: Vec<String>,
}

#[derive(Clone)]
pub struct ChoicesFile {
    pub path: PathBuf,
    ini: Ini,
    changed: bool,
}

impl ChoicesFile {
    pub fn open(home: &Path) -> Result<Self> {
        let path = super::folder::any_case(home, FILE_NAME);
        let is_new = path.symlink_metadata().is_err();
        let ini = if is_new { Ini::parse(TEMPLATE) } else { Ini::read(&path)? };
        Ok(Self { path, ini, changed: is_new })
    }

    /// The values of a key that stands before the sections.
    pub fn get(&self, key: &str) -> Vec<&str> {
        self.ini.lines.iter().filter_map(|line| value_of(line, "", key)).collect()
    }

    /// Gives a key a line for each value, in place of those that it had.
    pub fn set(&mut self, section: &str, key: &str, values: &[&str]) {
        let lines = &mut self.ini.lines;
        if lines.iter().filter_map(|line| value_of(line, section, key)).eq(values.iter().copied()) {
            return;
        }
        lines.retain(|line| value_of(line, section, key).is_none());
        self.changed = true;
        values.iter().for_each(|value| self.add(section, &format!("{key} = {value}")));
    }

    /// The card's options, as typed. One alone takes its earlier line's place.
    pub fn set_options(&mut self, text: &str) {
        match text.split_once('=') {
            Some((key, value)) if !value.contains('=') => {
                self.set("", &key.trim().to_ascii_lowercase(), &[value.trim()])
            }
            _ => self.add("", text),
        }
    }

    pub fn drop_commands(&mut self, is_gone: impl Fn(&str) -> bool) {
        let before = self.ini.lines.len();
        self.ini.lines.retain(|line| {
            !(line.section.ends_with("autoexec") && line.content().is_some_and(&is_gone))
        });
        self.changed |= self.ini.lines.len() != before;
    }

    pub fn mentions(&self, text: &str) -> bool {
        self.ini.lines.iter().filter_map(Line::content).any(|line| line.contains(text))
    }

    /// Drops an emulator's setting, in whatever section.
    pub fn forget(&mut self, key: &str) {
        self.ini.lines.retain(|line| line.setting().is_none_or(|(name, _)| name != key));
    }

    /// Puts a line at the end of a section.
    pub fn add(&mut self, section: &str, text: &str) {
        let (lines, line) = (&mut self.ini.lines, |text| Line { section: section.into(), text });
        let is_filled = |it: &Line| it.section == section && !it.text.trim().is_empty();
        match lines.iter().rposition(is_filled) {
            Some(last) => lines.insert(last + 1, line(text.into())),
            None if section.is_empty() => lines.insert(0, line(text.into())),
            None => lines.extend([String::new(), format!("[{section}]"), text.into()].map(line)),
        }
        self.changed = true;
    }

    /// What is to be written, if anything.
    pub fn new_text(&self) -> Option<String> {
        self.changed.then(|| self.ini.lines.iter().map(|line| format!("{}\n", line.text)).collect())
    }

    pub fn choices(&self, emulator: Emulator) -> Result<Choices> {
        let mut choices = Choices::default();
        // Sections first, since what stands before them goes over them.
        let (own, sections): (Vec<_>, Vec<_>) =
            self.ini.lines.iter().partition(|it| it.section.is_empty());
        for line in sections.into_iter().chain(own) {
            let Some(text) = line.content() else { continue };
            let taken = match line.section.as_str() {
                _ if text.contains(char::REPLACEMENT_CHARACTER) => Err(anyhow::anyhow!(NOT_UTF_8)),
                "" => choices.take(line, text),
                _ => choices.take_setting(line, text, emulator),
            };
            taken.with_context(|| format!("{text:?} in {}", self.path.display()))?;
        }
        Ok(choices)
    }
}

/// A line with several options is no one key's.
fn value_of<'a>(line: &'a Line, section: &str, key: &str) -> Option<&'a str> {
    let (name, value) = line.setting().filter(|_| line.section == section)?;
    let is_option = section.is_empty() && Options::list().iter().any(|it| it.key == key);
    (name == key && !(is_option && value.contains('='))).then_some(value)
}

/// The name of a section that only one emulator reads.
pub fn section_for(emulator: Emulator, section: &str) -> String {
    format!("{} {section}", emulator.name())
}

fn path(value: &str) -> PathBuf {
    let bare = value.strip_prefix('"').and_then(|it| it.strip_suffix('"')).unwrap_or(value);
    // As typed on Windows, or in DOS.
    bare.replace('\\', "/").into()
}

fn without_comment(text: &str) -> &str {
    let start = [" #", "\t#", " ;"].iter().filter_map(|mark| text.find(mark)).min();
    start.filter(|&at| !text[..at].contains(['"', '\''])).map_or(text, |at| text[..at].trim())
}

impl Choices {
    fn take(&mut self, line: &Line, text: &str) -> Result<()> {
        let (key, value) = line.setting().unwrap_or_default();
        let file = (!value.is_empty()).then(|| path(value));
        match key.as_str() {
            "program" => self.program = file,
            "cd" => self.discs.extend(file),
            "overlay" => self.overlay = file,
            "arguments" => {
                dos::check_text(value)?;
                self.arguments = value.into();
            }
            "cycles" => self.cycles = Some(without_comment(value).parse()?),
            "fullscreen" => {
                self.fullscreen = Some(match &*without_comment(value).to_ascii_lowercase() {
                    "on" | "yes" | "true" | "1" => true,
                    "off" | "no" | "false" | "0" => false,
                    _ => bail!("it must be on or off"),
                })
            }
            _ => self.take_options(without_comment(text))?,
        }
        Ok(())
    }

    fn take_options(&mut self, text: &str) -> Result<()> {
        text.parse::<Options>()?;
        self.options += &format!(" {text}");
        Ok(())
    }

    fn take_setting(&mut self, line: &Line, text: &str, emulator: Emulator) -> Result<()> {
        let (first, rest) = dos::first_word(&line.section);
        let section = match Emulator::from_str(first, true) {
            Ok(other) if other != emulator => return Ok(()),
            Ok(_) => rest,
            Err(_) => {
                ensure!(
                    SECTIONS.contains(&&*line.section),
                    "not both emulators have a section [{}]; name one, as in [{}]",
                    line.section,
                    section_for(emulator, &line.section)
                );
                &line.section
            }
        };
        if section == "autoexec" {
            self.commands.push(text.into());
            return Ok(());
        }
        let (key, value) = line.setting().context("it is no setting, such as irq=5")?;
        let is_ours = ["program", "arguments", "cd", "overlay", "scale", "gamma"].contains(&&*key);
        ensure!(!is_ours, "it must stand before the first section");
        match (key.as_str(), value.parse()) {
            ("cycles" | "cpu_cycles", Ok(cycles)) => self.cycles = Some(cycles),
            ("voodoo_plugin_options", _) => self.take_options(value)?,
            _ => self.settings.set(section, &key, value),
        }
        Ok(())
    }
}
