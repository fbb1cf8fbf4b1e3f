//! Paths, commands and text as DOS has them.

use std::ffi::OsStr;
use std::fmt;
use std::path::PathBuf;

use anyhow::{Result, ensure};

pub const PROGRAM_TYPES: [&str; 3] = ["com", "exe", "bat"];
const MAX_ARGUMENT_BYTES: usize = 126;

/// A whole path, whose names mean nothing to the shell.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct DosPath {
    /// A small letter.
    pub letter: char,
    /// In capitals.
    pub names: Vec<String>,
}

impl DosPath {
    pub fn root(letter: char) -> Self {
        Self { letter, names: Vec::new() }
    }

    /// Where `text` leads from this folder.
    pub fn join(&self, text: &str) -> Option<Self> {
        let (mut path, rest) = match text.split_once(':') {
            Some((drive, rest)) if letter(drive)? != self.letter => {
                (Self::root(letter(drive)?), rest)
            }
            Some((_, rest)) => (self.clone(), rest),
            None => (self.clone(), text),
        };
        if rest.starts_with(['\\', '/']) {
            path.names.clear();
        }
        for part in rest.split(['\\', '/']) {
            match part {
                "" | "." => {}
                ".." => _ = path.names.pop(),
                _ => path.names.push(name(part.as_ref())?),
            }
        }
        Some(path)
    }

    pub fn parent(&self) -> Self {
        self.join("..").unwrap_or_else(|| self.clone())
    }
}

impl fmt::Display for DosPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:\\{}", self.letter.to_ascii_uppercase(), self.names.join("\\"))
    }
}

/// A program as it is started.
#[derive(Clone)]
pub struct Call {
    pub folder: DosPath,
    pub program: DosPath,
    /// None for one on a CD image.
    pub file: Option<PathBuf>,
    pub arguments: String,
    /// Such as `loadfix -64`, or empty.
    pub loader: String,
}

impl Call {
    pub fn name(&self) -> &str {
        self.program.names.last().map_or("", String::as_str)
    }

    pub fn commands(&self) -> [String; 3] {
        let is_batch = self.name().ends_with(".BAT") || !self.name().contains('.');
        let prefix = if is_batch { "call" } else { &self.loader };
        // With its whole path, no program can be taken for one of the shell's commands.
        let start = format!("{prefix} {} {}", self.program, escaped(&self.arguments));
        [
            format!("{}:", self.folder.letter),
            format!("cd \\{}", self.folder.names.join("\\")),
            start.trim().into(),
        ]
    }
}

/// The small letter of `c`, `C:` or `C:\`. Z: is the emulator's own.
pub fn letter(drive: &str) -> Option<char> {
    let letter = drive.trim_end_matches([':', '\\']).to_ascii_lowercase().parse().ok()?;
    ('a'..='y').contains(&letter).then_some(letter)
}

/// The name in capitals, if it is of the 8.3 form and means nothing to the shell.
pub fn name(name: &OsStr) -> Option<String> {
    let name = name.to_str()?;
    let (stem, extension) = name.split_once('.').unwrap_or((name, ""));
    let plain = |c: char| c.is_ascii_alphanumeric() || "_-~!#$&'()@".contains(c);
    let fits = (1..=8).contains(&stem.len()) && extension.len() <= 3 && !name.ends_with('.');
    (fits && stem.chars().chain(extension.chars()).all(plain)).then(|| name.to_ascii_uppercase())
}

/// Refuses arguments or a variable's value that the shell would not pass on as they are.
pub fn check_text(text: &str) -> Result<()> {
    ensure!(
        text.chars().all(|c| (' '..='~').contains(&c) && !"<>|".contains(c)),
        "DOS cannot pass on {text:?}: it has <, >, | or a character beyond ASCII"
    );
    ensure!(
        text.len() <= MAX_ARGUMENT_BYTES,
        "DOS takes at most {MAX_ARGUMENT_BYTES} characters of arguments"
    );
    Ok(())
}

/// So that it names no variable.
pub fn escaped(text: &str) -> String {
    text.replace('%', "%%")
}

/// A command up to any redirection.
pub fn without_redirection(line: &str) -> &str {
    let mut quoted = false;
    let end = line.find(|c| {
        quoted ^= c == '"';
        !quoted && "<>|".contains(c)
    });
    line[..end.unwrap_or(line.len())].trim()
}

/// A command's words as DOSBox's shell parts them.
pub fn words(line: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for (index, part) in without_redirection(line).split('"').enumerate() {
        if index % 2 == 1 {
            words.push(part);
        } else {
            words.extend(part.split_whitespace());
        }
    }
    words
}

/// The first word, and the rest.
pub fn first_word(line: &str) -> (&str, &str) {
    let line = line.trim();
    let (word, rest) = line.split_at(line.find(char::is_whitespace).unwrap_or(line.len()));
    (word, rest.trim_start())
}

/// The name of a line's command in small letters, and the rest. It need not end in a space.
pub fn command(line: &str) -> (String, &str) {
    let line = line.trim_start_matches(|c: char| c == '@' || c.is_whitespace());
    let line = line.strip_prefix("Z:\\").or(line.strip_prefix("z:\\")).unwrap_or(line);
    let end = line.find(|c: char| c.is_whitespace() || "\\/.=".contains(c)).unwrap_or(line.len());
    let (name, rest) = line.split_at(end);
    let typed = rest.get(..4).is_some_and(|it| it.eq_ignore_ascii_case(".com"));
    (name.to_ascii_lowercase(), rest[if typed { 4 } else { 0 }..].trim())
}
