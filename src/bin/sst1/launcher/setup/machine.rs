//! The emulated PC: an emulator's settings, and those that a game's own files may decide.

use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Result, ensure};

use super::ini::Ini;
use crate::launcher::emulator::Emulator;

/// By section. Both emulators have them, and none names anything of the host.
const GAMES_OWN: [(&str, &[&str]); 7] = [
    ("dosbox", &["memsize", "machine"]),
    ("cpu", &["cputype"]),
    ("dos", &["xms", "ems", "umb"]),
    ("sblaster", &["sbtype", "sbbase", "irq", "dma", "hdma", "sbmixer", "oplmode"]),
    ("gus", &["gus", "gusbase", "gusirq", "gusdma", "ultradir"]),
    ("midi", &["mpu401"]),
    ("joystick", &["joysticktype", "timed", "autofire", "swap34", "buttonwrap"]),
];

/// Sections, keys and values, each key once.
#[derive(Clone, Default)]
pub struct Settings(Vec<[String; 3]>);

impl Settings {
    pub fn set(&mut self, section: &str, key: &str, value: &str) {
        match self.0.iter_mut().find(|[s, k, _]| s == section && k == key) {
            Some([.., old]) => *old = value.into(),
            None => self.0.push([section, key, value].map(Into::into)),
        }
    }

    pub fn extend(&mut self, others: &Self) {
        others.0.iter().for_each(|[section, key, value]| self.set(section, key, value));
    }

    pub fn of(ini: &Ini) -> Self {
        let mut settings = Self::default();
        for line in ini.lines.iter().filter(|line| line.section != "autoexec") {
            line.setting().inspect(|(key, value)| settings.set(&line.section, key, value));
        }
        settings
    }
}

impl fmt::Display for Settings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut settings: Vec<_> = self.0.iter().collect();
        settings
            .sort_by_key(|[section, ..]| self.0.iter().position(|[first, ..]| first == section));
        for section in settings.chunk_by(|one, next| one[0] == next[0]) {
            writeln!(f, "[{}]", section[0][0])?;
            section.iter().try_for_each(|[_, key, value]| writeln!(f, "{key}={value}"))?;
            writeln!(f)?;
        }
        Ok(())
    }
}

/// What a game asks of the PC.
#[derive(Clone, Default)]
pub struct Machine {
    pub memory_mb: Option<u32>,
    pub cycles: Option<Cycles>,
    pub settings: Settings,
}

impl Machine {
    /// Takes a setting if it is one that a game may decide. Its key alone says which.
    pub fn take(&mut self, key: &str, value: &str) -> Option<()> {
        let value = value.to_ascii_lowercase();
        let is_plain = value.len() <= 64
            && value.chars().all(|c| c.is_ascii_alphanumeric() || "_:\\".contains(c));
        match key {
            "cycles" | "cpu_cycles" | "cpu_cycles_protected" if value == "auto" => {}
            "cycles" | "cpu_cycles" | "cpu_cycles_protected" => {
                self.cycles = Some(value.parse().ok()?)
            }
            "memsize" => {
                self.memory_mb = Some(value.parse().ok().filter(|mb| (1..=1024).contains(mb))?)
            }
            // Glide needs a Pentium, and the games an SVGA card.
            "cputype" if ["auto", "pentium", "pentium_slow"].contains(&&*value) => {}
            "cputype" if value != "pentium_mmx" => return None,
            "machine" if !value.starts_with("svga_") && !value.starts_with("vesa_") => return None,
            _ => {
                let (section, _) = GAMES_OWN.iter().find(|(_, keys)| keys.contains(&key))?;
                (is_plain && !value.is_empty()).then(|| self.settings.set(section, key, &value))?;
            }
        }
        Some(())
    }

    /// Takes what it may of a shop's configuration, and names the other sections and keys.
    pub fn take_all(&mut self, ini: &Ini) -> Vec<String> {
        let mut left_out = Vec::new();
        for line in ini.lines.iter().filter(|line| line.section != "autoexec") {
            let Some((key, value)) = line.setting() else { continue };
            let name = if GAMES_OWN.iter().all(|(section, _)| *section != line.section) {
                format!("[{}]", line.section)
            } else if self.take(&key, value).is_none() {
                key
            } else {
                continue;
            };
            if !left_out.contains(&name) {
                left_out.push(name);
            }
        }
        left_out
    }

    /// The same with `other`'s wishes on top.
    pub fn under(mut self, other: &Self) -> Self {
        self.settings.extend(&other.settings);
        Self {
            memory_mb: other.memory_mb.or(self.memory_mb),
            cycles: other.cycles.or(self.cycles),
            ..self
        }
    }
}

/// Instructions in a millisecond.
#[derive(Clone, Copy, PartialEq)]
pub enum Cycles {
    /// As many as the computer manages, up to any limit.
    Max(Option<u32>),
    Fixed(u32),
}

impl Cycles {
    pub fn apply(self, emulator: Emulator, settings: &mut Settings) {
        // DOSBox Staging needs it too: the old key in a user's own configuration beats the new ones.
        settings.set("cpu", "cycles", &self.to_string());
        if emulator == Emulator::DosboxStaging {
            let (Self::Max(Some(count)) | Self::Fixed(count)) = self else {
                return settings.set("cpu", "cpu_cycles", "max");
            };
            settings.set("cpu", "cpu_cycles", &count.to_string());
        }
    }
}

impl fmt::Display for Cycles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Max(None) => write!(f, "max"),
            Self::Max(Some(limit)) => write!(f, "max limit {limit}"),
            Self::Fixed(count) => write!(f, "fixed {count}"),
        }
    }
}

impl FromStr for Cycles {
    type Err = anyhow::Error;

    /// As DOSBox has them. `auto` is `max` for a program in protected mode, as all of Glide's are.
    fn from_str(text: &str) -> Result<Self> {
        let advice = || format!("cycles must be max or a number from 100 to 2000000, not {text:?}");
        let count = |word: &str| -> Result<u32> {
            let count = word.replace([',', '_'], "").parse().ok().with_context(advice)?;
            ensure!((100..=2_000_000).contains(&count), advice());
            Ok(count)
        };
        match text.to_ascii_lowercase().split_whitespace().collect::<Vec<_>>()[..] {
            ["max" | "auto", .., "limit", limit] => Ok(Self::Max(Some(count(limit)?))),
            ["max" | "auto", ..] => Ok(Self::Max(None)),
            ["fixed", number] | [number] => Ok(Self::Fixed(count(number)?)),
            _ => anyhow::bail!(advice()),
        }
    }
}
