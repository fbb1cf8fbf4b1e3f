//! Takes the patch's lines out of a file again, whatever a formatter has made of them.

use std::ops::Range;

use anyhow::{Result, bail};
use memchr::memmem;

/// It ends every line that is put in.
pub const MARK: &str = "// sst1 patch";

/// What a formatter adds besides spaces, when it splits a string or a comment, or adds braces.
const FILLERS: &[u8] = b"\"*{";

/// `text` without the patch. `known` are the lines that this release puts into it.
pub fn unpatched(text: &[u8], known: &[&str]) -> Result<Vec<u8>> {
    let mut text = text.to_vec();
    let mut unknown = Vec::new();
    while let Some(mark) = first_mark(&text) {
        // The longest, since one line may end like another.
        let found = known.iter().filter_map(|line| known_line(&text, &mark, line));
        let code = match found.min_by_key(|code| code.start) {
            Some(code) => code,
            None => {
                let start = line_start(&text, mark.start);
                unknown.extend_from_slice(&text[start..mark.start]);
                if !stands_alone(&text, start..mark.start) {
                    bail!(
                        "this line of the patch has been changed, so take it out by hand: {}",
                        line_at(&text, start)
                    );
                }
                start..mark.end
            }
        };
        text.drain(with_its_line(&text, code));
    }
    if !is_balanced(&unknown, [b'{', b'}']) {
        bail!("the lines that end in `{MARK}` have been changed, so take them out by hand");
    }
    if let Some(at) =
        ["sst1::", "sst1_"].iter().find_map(|name| memmem::find(&text, name.as_bytes()))
    {
        bail!(
            "this line uses the adapter, but `sst1 patch` did not write it: {}",
            line_at(&text, at)
        );
    }
    Ok(text)
}

/// A formatter may have wrapped the comment.
fn first_mark(text: &[u8]) -> Option<Range<usize>> {
    memmem::find_iter(text, "sst1").find_map(|at| {
        let before = text[..at].trim_ascii_end().strip_suffix(b"//")?;
        let after = text[at + "sst1".len()..].trim_ascii_start();
        let after = after.strip_prefix(b"//").unwrap_or(after).trim_ascii_start();
        let after = after.strip_prefix(b"patch")?;
        line_rest(after).trim_ascii().is_empty().then(|| before.len()..text.len() - after.len())
    })
}

/// Where `line` stands with `mark`, if that is what comes before the mark.
fn known_line(text: &[u8], mark: &Range<usize>, line: &str) -> Option<Range<usize>> {
    let (mut before, mut braces) = (&text[..mark.start], 0);
    for wanted in line.bytes().rev().filter(|byte| !byte.is_ascii_whitespace()) {
        loop {
            let (&byte, rest) = before.trim_ascii_end().split_last()?;
            before = rest;
            if byte == wanted {
                break;
            }
            FILLERS.contains(&byte).then_some(())?;
            braces += usize::from(byte == b'{');
        }
    }
    let mut after = &text[mark.end..];
    for _ in 0..braces {
        after = after.trim_ascii_start().strip_prefix(b"}")?;
    }
    Some(before.len()..text.len() - after.len())
}

/// Whether a line of another release is whole, and not the end of one that was split or joined.
fn stands_alone(text: &[u8], line: Range<usize>) -> bool {
    let before = text[..line.start].trim_ascii_end();
    let previous = before[line_start(before, before.len())..].trim_ascii();
    let begins_afresh = matches!(previous, [] | [b'#', ..] | [.., b';' | b'{' | b'}' | b'/']);
    begins_afresh && is_balanced(&text[line], [b'(', b')'])
}

fn is_balanced(code: &[u8], brackets: [u8; 2]) -> bool {
    let [opened, closed] = brackets.map(|bracket| memchr::memchr_iter(bracket, code).count());
    opened == closed
}

/// `code` with its indent and its line's end, unless it shares the line.
fn with_its_line(text: &[u8], code: Range<usize>) -> Range<usize> {
    let (start, rest) = (line_start(text, code.start), line_rest(&text[code.end..]));
    let alone = text[start..code.start].trim_ascii().is_empty() && rest.trim_ascii().is_empty();
    if alone { start..code.end + rest.len() } else { code }
}

fn line_start(text: &[u8], at: usize) -> usize {
    memchr::memrchr(b'\n', &text[..at]).map_or(0, |end| end + 1)
}

fn line_rest(text: &[u8]) -> &[u8] {
    text.split_inclusive(|&byte| byte == b'\n').next().unwrap_or_default()
}

fn line_at(text: &[u8], at: usize) -> String {
    String::from_utf8_lossy(line_rest(&text[line_start(text, at)..]).trim_ascii()).into()
}
