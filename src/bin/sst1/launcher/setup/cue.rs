//! Cue sheets that both emulators can mount, whatever a disc's files are called.
//!
//! DOSBox-X wants each file spelled as on the disk. DOSBox Staging loses a path's accents on its
//! way through `[autoexec]`, but not those inside a sheet.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::ini::{self, NOT_UTF_8};
use super::{discs, dos, folder, mounts};

/// DOSBox-X reads no longer line.
const MAX_LINE_BYTES: usize = 500;

/// The name and the type in a `FILE` line.
fn file_of(line: &str) -> Option<(&str, &str)> {
    let (_, rest) =
        Some(dos::first_word(line)).filter(|(word, _)| word.eq_ignore_ascii_case("file"))?;
    let (name, kind) = match rest.strip_prefix('"') {
        Some(quoted) => quoted.split_once('"')?,
        None => rest.rsplit_once(char::is_whitespace)?,
    };
    Some((name.trim_end(), kind.trim()))
}

fn text_of(disc: &Path) -> Option<String> {
    discs::is_cue_sheet(disc).then(|| ini::read_text(disc).ok())?
}

/// Where a sheet's file is. One that was made on another computer may still have a whole path.
fn track(sheet: &Path, name: &str) -> PathBuf {
    let (beside, name) = (sheet.parent().unwrap_or(sheet), PathBuf::from(name.replace('\\', "/")));
    let bare = folder::any_case(beside, name.file_name().unwrap_or_default());
    let named = folder::any_case(beside, &name);
    if bare.is_file() && (name.has_root() || !named.is_file()) { bare } else { named }
}

/// A file that a sheet names outside `top`.
pub fn outside_track(disc: &Path, top: &Path) -> Option<String> {
    let text = text_of(disc)?;
    let mut names = text.lines().filter_map(file_of).map(|(name, _)| name);
    names.find(|name| mounts::inside(top, top, &track(disc, name)).is_none()).map(String::from)
}

/// The text of a sheet to mount in the disc's place, if it needs one. It is to lie in a subfolder
/// of `home`, where the emulator runs.
pub fn corrected(disc: &Path, home: &Path, remarks: &mut Vec<String>) -> Result<Option<String>> {
    let has_plain_path =
        disc.strip_prefix(home).unwrap_or(disc).to_str().is_some_and(str::is_ascii);
    let Some(text) = text_of(disc) else {
        let Some(mode) = discs::track_mode(disc).filter(|_| !has_plain_path) else {
            return Ok(None);
        };
        let file = file_line(disc, "BINARY", home)?;
        return Ok(Some(format!("{file}\n  TRACK 01 {mode}\n    INDEX 01 00:00:00\n")));
    };
    let has_mark = encoding_rs::Encoding::for_bom(&folder::read(disc)?).is_some();
    let (mut is_right, mut lines) = (has_plain_path && !has_mark, String::new());
    for line in text.lines() {
        let Some((name, kind)) = file_of(line) else {
            lines += &format!("{line}\n");
            continue;
        };
        let file = track(disc, name);
        if !file.is_file() {
            let cause = if name.contains(char::REPLACEMENT_CHARACTER) {
                NOT_UTF_8
            } else {
                "that is missing"
            };
            remarks
                .push(format!("{} will not mount: it names {name:?}, and {cause}", disc.display()));
            return Ok(None);
        }
        // The emulators try the name from their own folder first.
        let is_shadowed = home.join(name) != file && home.join(name).exists();
        is_right &= file == disc.with_file_name(name) && !is_shadowed;
        lines += &format!("{}\n", file_line(&file, kind, home)?);
    }
    Ok((!is_right).then_some(lines))
}

fn file_line(file: &Path, kind: &str, home: &Path) -> Result<String> {
    let relative = file.strip_prefix(home).map(|rest| Path::new("..").join(rest));
    let path = relative.ok().filter(|it| !home.join(it).exists()).unwrap_or(file.into());
    let name = path.to_str().filter(|it| !it.contains(|c: char| c == '"' || c.is_control()));
    let name = name.with_context(|| {
        format!("a cue sheet cannot name {file:?}: it has a double quote or a control character")
    })?;
    ensure!(
        name.len() < MAX_LINE_BYTES,
        "a cue sheet cannot name {file:?}: it is over {MAX_LINE_BYTES} bytes"
    );
    Ok(format!("FILE \"{name}\" {kind}"))
}
