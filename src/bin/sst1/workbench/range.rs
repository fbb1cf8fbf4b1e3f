//! Ranges of frames or records on the command line.

use std::ops::Range;
use std::str::FromStr;

/// `A..B` is A to B − 1. Either end can be left out, and `N` alone is just that one.
#[derive(Clone, Copy)]
pub struct Span {
    pub start: u64,
    pub end: Option<u64>,
}

impl Span {
    pub fn only(number: u64) -> Self {
        Self { start: number, end: Some(number.saturating_add(1)) }
    }

    pub fn range(self) -> Range<u64> {
        self.start..self.end.unwrap_or(u64::MAX)
    }

    /// The last one that must exist.
    pub fn last_needed(self) -> u64 {
        self.end.map_or(self.start, |end| end - 1)
    }
}

impl FromStr for Span {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let number = |word: &str| {
            let number = Some(word.trim()).filter(|word| !word.is_empty()).map(str::parse::<u64>);
            number.transpose().map_err(|_| "the forms are A..B (A to B − 1), A.., ..B and N")
        };
        let (start, end) = match text.split_once("..") {
            Some((start, end)) => (number(start)?.unwrap_or(0), number(end)?),
            None => {
                let only = number(text)?.ok_or("it is empty")?;
                (only, Some(only.saturating_add(1)))
            }
        };
        if end.is_some_and(|end| end <= start) {
            return Err("it holds nothing: A..B is A to B − 1".into());
        }
        Ok(Self { start, end })
    }
}
