//! Reads a configuration of any DOSBox, and files of the same form.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::folder;
use crate::input::decode_text;

const MAX_BYTES: usize = 1 << 20;

pub const NOT_UTF_8: &str = "its encoding is not UTF-8; save the file as UTF-8";

pub fn read_text(path: &Path) -> Result<String> {
    let bytes = folder::read(path)?;
    ensure!(bytes.len() <= MAX_BYTES, "{} is over {} MiB", path.display(), MAX_BYTES >> 20);
    let mut text = String::new();
    decode_text(&bytes[..])
        .read_to_string(&mut text)
        .with_context(|| format!("cannot read {}", path.display()))?;
    ensure!(
        !text.trim_end_matches('\0').contains('\0'),
        "{} has zero bytes, so its encoding is not UTF-8, nor UTF-16 with a byte order mark; \
         save it as UTF-8",
        path.display()
    );
    Ok(text)
}

#[derive(Clone, Default)]
pub struct Ini {
    pub lines: Vec<Line>,
}

#[derive(Clone)]
pub struct Line {
    /// In small letters, and empty before the first heading. A heading is part of its section.
    pub section: String,
    pub text: String,
}

impl Line {
    pub fn is_heading(&self) -> bool {
        heading(&self.text).is_some()
    }

    /// What it says, unless it is blank, a comment or a heading.
    pub fn content(&self) -> Option<&str> {
        let text = self.text.trim();
        (!text.is_empty() && !text.starts_with(['#', ';']) && !self.is_heading()).then_some(text)
    }

    /// Its key in small letters, and its value.
    pub fn setting(&self) -> Option<(String, &str)> {
        let (key, value) = self.content()?.split_once('=')?;
        Some((key.trim().to_ascii_lowercase(), value.trim()))
    }
}

fn heading(text: &str) -> Option<&str> {
    Some(text.trim().strip_prefix('[')?.split_once(']')?.0.trim())
}

impl Ini {
    pub fn read(path: &Path) -> Result<Self> {
        Ok(Self::parse(&read_text(path)?))
    }

    pub fn parse(text: &str) -> Self {
        let mut section = String::new();
        let lines = text.lines().flat_map(|line| line.split('\r')).map(|text| {
            if let Some(heading) = heading(text) {
                section = heading.to_ascii_lowercase();
            }
            Line { section: section.clone(), text: text.into() }
        });
        Self { lines: lines.collect() }
    }

    /// The lines that say something, in every section of that name.
    pub fn section<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a str> {
        self.lines.iter().filter(move |line| line.section == name).filter_map(Line::content)
    }

    /// What a setting was given last.
    pub fn value(&self, section: &str, key: &str) -> Option<&str> {
        let settings =
            self.lines.iter().filter(|it| it.section == section).filter_map(Line::setting);
        settings.filter(|(name, _)| name == key).map(|(_, value)| value).next_back()
    }
}
