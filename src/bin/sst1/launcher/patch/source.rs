//! One of the emulator's files, as lines of bytes: it may have any encoding and any line ends.

use std::borrow::Cow;

use anyhow::{Result, bail, ensure};
use memchr::memmem;

use super::recipe::{Insertion, Place};
use super::removal::MARK;

/// Each line keeps its end.
pub struct Source<'a>(Vec<Cow<'a, [u8]>>);

impl<'a> Source<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self(bytes.split_inclusive(|&byte| byte == b'\n').map(Cow::from).collect())
    }

    pub fn bytes(&self) -> Vec<u8> {
        self.0.concat()
    }

    pub fn insert(&mut self, insertion: &Insertion) -> Result<()> {
        let (Place::Before(anchor) | Place::After(anchor)) = insertion.place;
        let found: Vec<_> = self.lines_with(anchor).collect();
        let index = match found[..] {
            [only] => only,
            [] => bail!("no line has `{anchor}`"),
            _ => bail!("{} lines have `{anchor}`, where one should", found.len()),
        };
        let brace_follows = self.0.get(index + 1).is_some_and(|next| next.trim_ascii() == b"{");
        let at = match insertion.place {
            Place::Before(_) => index,
            Place::After(_) => index + 1 + usize::from(brace_follows),
        };
        ensure!(at == 0 || self.0[at - 1].ends_with(b"\n"), "the file ends right after `{anchor}`");
        let end = if self.0[index].ends_with(b"\r\n") { "\r\n" } else { "\n" };
        let marked = |line| Cow::from(format!("{line} {MARK}{end}").into_bytes());
        self.0.splice(at..at, insertion.lines.iter().map(marked));
        Ok(())
    }

    fn lines_with(&self, text: &str) -> impl Iterator<Item = usize> {
        let finder = memmem::Finder::new(text);
        (0..self.0.len()).filter(move |&index| finder.find(&self.0[index]).is_some())
    }
}
