//! Tells a program that uses Glide by its content, or by its name if it is packed.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::folder::{self, Folder, stem};
use super::overlay::INIT_CODE_MARK;

/// How the names begin of programs that are not the game.
const TOOLS: [&str; 14] = [
    "setup", "install", "set3dfx", "setsound", "setsnd", "sndset", "sound", "config", "uvconfig",
    "uninst", "readme", "detect", "dos4gw", "cwsdpmi",
];

/// How a program gets its Glide, from the least sure sign of a game to the surest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Glide {
    /// The program loads some `.dxe`, which may be an OpenGL driver for the `glide3x.dxe` nearby.
    Driver,
    /// It is linked in, or is `glide3x.dxe`. So it is in 3dfx's small tools, which many games ship.
    Own,
    /// It is linked in, or else the program sets the overlay's environment variables.
    Either,
    Overlay,
}

impl Glide {
    pub fn of(program: &Path, folder: &Folder) -> Option<Self> {
        let bytes = folder::read(program).ok().filter(|_| folder::has_type(program, "exe"))?;
        Self::within(&bytes, folder)
    }

    fn within(program: &[u8], folder: &Folder) -> Option<Self> {
        let has = |text| folder::mentions(program, text);
        let has_glide3 = || folder.files_of_type("dxe").any(|path| stem(path) == "glide3x");
        if is_for_windows(program) {
            return None;
        }
        match (has("glide2x"), has(INIT_CODE_MARK)) {
            (true, false) => Some(Self::Overlay),
            (true, true) => Some(Self::Either),
            (false, linked) if linked || has("glide3x") => Some(Self::Own),
            _ => (has(".dxe") && has_glide3()).then_some(Self::Driver),
        }
    }
}

/// DOSBox itself, which GOG installs with a game, mentions Glide too.
fn is_for_windows(program: &[u8]) -> bool {
    folder::new_header(program) == Some(b"PE")
}

pub fn is_tool(program: &Path) -> bool {
    TOOLS.iter().any(|tool| stem(program).starts_with(tool))
}

/// 2 if a name or an argument says 3dfx, and 1 if it hints at it.
pub fn hint(text: &str) -> u8 {
    let text = text.to_lowercase();
    if ["3dfx", "3fx", "voodoo", "glide"].iter().any(|word| text.contains(word)) {
        return 2;
    }
    u8::from(text.ends_with("fx") || text.starts_with("gl") || text.ends_with("gl"))
}

pub fn name_hint(program: &Path) -> u8 {
    hint(&stem(program))
}

/// Whether `software` and `glide` are named like two versions of one game, such as `GAME.EXE` and
/// `GAME3DFX.EXE`, and not like a launcher and a part of the game.
pub fn are_twins(software: &Path, glide: &Path) -> bool {
    let [software, name] = [software, glide].map(stem);
    let own = ["3dfx", "voodoo", "glide", "gl", "fx", "_"]
        .iter()
        .fold(name, |it, word| it.replace(word, ""));
    let alike = own.is_empty() || own.chars().take(2).eq(software.chars().take(2));
    name_hint(glide) > 0 && hint(&software) == 0 && alike
}

/// The programs that are most likely the game's 3dfx version.
pub fn likeliest(folder: &Folder) -> Vec<PathBuf> {
    let ranked = folder.read_all("exe").filter_map(|(path, bytes)| {
        let (glide, hint) = (Glide::within(&bytes, folder), name_hint(path));
        let is_packed = hint == 2 && !is_for_windows(&bytes);
        let loads_overlay = glide >= Some(Glide::Either);
        let has_opengl = glide == Some(Glide::Driver) && folder::mentions(&bytes, "glBegin");
        let rank = (!is_tool(path), loads_overlay, hint, glide.min(Some(Glide::Own)), has_opengl);
        (glide.is_some() || is_packed).then(|| (Reverse(rank), path.to_owned()))
    });
    let ranked: Vec<_> = ranked.collect();
    let best = ranked.iter().map(|(rank, _)| *rank).min();
    ranked.into_iter().filter(|(rank, _)| Some(*rank) == best).map(|(_, path)| path).collect()
}

pub fn only_program(folder: &Folder) -> Result<PathBuf> {
    match &likeliest(folder)[..] {
        [only] => Ok(only.clone()),
        [] => bail!(
            "no DOS program in {} mentions Glide; name the game's with --program",
            folder.path.display()
        ),
        several => bail!(
            "several programs use Glide; name one with --program:{}",
            super::listed(several.iter().map(PathBuf::as_path))
        ),
    }
}
