//! The `key=value` form of the options.

use std::str::FromStr;

use super::{OptionError, Options};

impl FromStr for Options {
    type Err = OptionError;

    fn from_str(text: &str) -> Result<Self, OptionError> {
        Self::default().with_text(text)
    }
}

impl Options {
    /// These options with those of `text` on top, as a user's go over a host's defaults.
    ///
    /// The text has `key=value` items parted by spaces or commas. A value may stand in quotes, and
    /// has no escapes, so that Windows paths can be typed as they are.
    pub fn with_text(mut self, text: &str) -> Result<Self, OptionError> {
        for_each_item(text, |key, value| self.set(key, value))?;
        Ok(self)
    }
}

/// Shows `take` each key, which is one of the list's, with its value.
pub(super) fn for_each_item(
    text: &str,
    mut take: impl FnMut(&'static str, &str) -> Result<(), OptionError>,
) -> Result<(), OptionError> {
    if text.len() > Options::MAX_TEXT_BYTES {
        return Err(OptionError(format!(
            "the options are longer than {} bytes",
            Options::MAX_TEXT_BYTES
        )));
    }
    let keys: Vec<_> = Options::list().iter().map(|option| (option.key, option.key)).collect();
    let mut rest = text.trim_start_matches(parts_items);
    let mut after_bare_path = false;
    while !rest.is_empty() {
        let (word, after) =
            rest.split_at(rest.find(|c| parts_items(c) || c == '=').unwrap_or(rest.len()));
        let after = after.trim_start().strip_prefix('=');
        let key = choose("option", &word.to_lowercase(), &keys);
        if key.is_err() && after.is_none() && after_bare_path {
            return Err(OptionError(format!(
                "{word:?} is no option: put a path with spaces or commas in double quotes"
            )));
        }
        let (key, after) = (key?, after.unwrap_or_default());
        let (value, next) = split_value(after)
            .ok_or_else(|| OptionError(format!("option {key} lacks its closing quote")))?;
        if value.is_empty() {
            return Err(OptionError(format!("option {key} needs a value, as in {key}=VALUE")));
        }
        take(key, value)?;
        after_bare_path = key == "record" && after.trim_start().starts_with(value);
        rest = next.trim_start_matches(parts_items);
    }
    Ok(())
}

fn parts_items(c: char) -> bool {
    c.is_whitespace() || c == ','
}

/// Splits what follows an `=` into the value, which may be empty, and the rest. `None` means that
/// a quote is left open.
fn split_value(text: &str) -> Option<(&str, &str)> {
    let (spaced, text) = (text.starts_with(char::is_whitespace), text.trim_start());
    for (open, close) in [('"', '"'), ('\'', '\''), ('“', '”')] {
        if let Some(quoted) = text.strip_prefix(open) {
            return quoted.split_once(close);
        }
    }
    // A comma before a digit is a decimal comma, not the start of another item.
    let is_decimal = |at: usize| {
        text[at..].strip_prefix(',').is_some_and(|s| s.starts_with(|c: char| c.is_ascii_digit()))
    };
    let end = text.char_indices().find(|&(at, c)| parts_items(c) && !is_decimal(at));
    let (value, rest) = text.split_at(end.map_or(text.len(), |(at, _)| at));
    // In `record= threads=2` the value was forgotten.
    let is_next_item = spaced && value.contains('=') || rest.trim_start().starts_with('=');
    Some(if is_next_item { ("", text) } else { (value, rest) })
}

/// The choice named `word`, or an error that names the nearest one.
pub(super) fn choose<T: Clone>(
    what: &str,
    word: &str,
    choices: &[(&str, T)],
) -> Result<T, OptionError> {
    let nearest = choices.iter().max_by_key(|(name, _)| {
        (1000.0 * strsim::normalized_damerau_levenshtein(name, word)) as u32
    });
    let nearest = match nearest {
        Some((name, choice)) if *name == word => return Ok(choice.clone()),
        nearest => nearest.map_or("", |(name, _)| name),
    };
    let names: Vec<_> = choices.iter().map(|&(name, _)| name).collect();
    Err(OptionError(format!(
        "unknown {what} {word:?}: did you mean {nearest}? The choices are {}",
        names.join(", ")
    )))
}
