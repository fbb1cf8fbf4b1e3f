//! Made-up folders of games and of emulators' sources.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs;
use std::path::PathBuf;

use assert_cmd::Command;
use assert_cmd::assert::Assert;
use tempfile::TempDir;

pub const SST1: &str = env!("CARGO_BIN_EXE_sst1");

pub const ROOT_DRIVE: &str = "mount c . -freesize 512";
pub const OWN_DRIVE: &str = r#"mount X "./sst1""#;
pub const LOCK: &str = "config -securemode";
pub const SET_PATH: &str = r"set PATH=X:\;%PATH%";

/// Standard output, then standard error.
pub fn said(run: Assert) -> String {
    let output = run.get_output();
    String::from_utf8([&output.stdout[..], &output.stderr].concat()).unwrap()
}

pub fn assert_says(run: Assert, parts: &[&str]) {
    let said = said(run);
    for part in parts {
        assert!(said.contains(part), "{part}: {said}");
    }
}

pub fn executable(signature: &str, contents: &str) -> Vec<u8> {
    let mut bytes = b"MZ".to_vec();
    bytes.resize(0x3C, 0);
    bytes.extend(0x40u32.to_le_bytes());
    bytes.extend(signature.bytes().chain(contents.bytes()));
    bytes
}

pub fn real() -> Vec<u8> {
    executable("LE", "_GRGLIDEINIT@0 SST_VGA_PASS")
}

/// Larger than the real one, so that only its content gives it away.
pub fn forwarder() -> Vec<u8> {
    executable("LE", &"_GRGLIDEINIT@0 ".repeat(30_000))
}

pub fn glide_game() -> Vec<u8> {
    executable("LE", "cannot load glide2x.ovl")
}

/// A DOS program that shows nothing of Glide.
pub fn plain() -> Vec<u8> {
    executable("LE", "packed")
}

pub fn linked() -> Vec<u8> {
    executable("LE", "SST_VGA_PASS")
}

pub struct Folder {
    pub outside: TempDir,
    pub top: PathBuf,
    home: TempDir,
}

impl Folder {
    pub fn named(name: &str) -> Self {
        let outside = TempDir::new().unwrap();
        let top = outside.path().join(name);
        fs::create_dir(&top).unwrap();
        Self { outside, top, home: TempDir::new().unwrap() }
    }

    pub fn with(self, path: &str, bytes: impl AsRef<[u8]>) -> Self {
        let path = self.top.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
        self
    }

    /// A cue sheet with its image beside it.
    pub fn with_disc(self, sheet: &str) -> Self {
        let image = PathBuf::from(sheet).with_extension("bin");
        let name = image.file_name().unwrap().display();
        let text =
            format!("FILE \"{name}\" BINARY\r\n TRACK 01 MODE1/2352\r\n  INDEX 01 00:00:00\r\n");
        self.with(sheet, text).with(image.to_str().unwrap(), "image")
    }

    pub fn gog_without_overlay(name: &str) -> Self {
        Self::named(name)
            .with("game.gog", "image")
            .with("game.ins", "cue sheet")
            .with("Redguard/RGFX.EXE", "packed")
            .with("DOSBOX/glide2x.ovl", forwarder())
    }

    pub fn gog(name: &str) -> Self {
        Self::gog_without_overlay(name).with("DOSBOX/glide2x_emu.ovl", real())
    }

    pub fn files(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        let entries = walkdir::WalkDir::new(self.outside.path()).into_iter().map(Result::unwrap);
        let files = entries.map(|entry| entry.into_path()).filter(|path| path.is_file());
        files.map(|path| (path.clone(), fs::read(path).unwrap())).collect()
    }

    /// A program, run beside the folder by a user who has a home and a PATH of their own.
    pub fn bare_command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut sst1 = Command::new(program);
        for name in ["HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "APPDATA", "LOCALAPPDATA"] {
            sst1.env(name, self.home.path());
        }
        sst1.env("PATH", self.outside.path().join("bin")).current_dir(self.outside.path());
        sst1
    }

    /// `sst1 COMMAND FOLDER`.
    pub fn command(&self, program: impl AsRef<OsStr>, command: &str) -> Command {
        let mut sst1 = self.bare_command(program);
        sst1.arg(command).arg(&self.top);
        sst1
    }

    /// The program with no library beside it, as `cargo install` leaves it.
    #[cfg(unix)]
    pub fn copy_of_sst1(&self) -> PathBuf {
        let copy = self.outside.path().join("sst1");
        // Another test's fork could inherit a file that this process writes, and keep it busy.
        Command::new("cp").arg(SST1).arg(&copy).assert().success();
        copy
    }

    pub fn sst1(&self, command: &str, args: &[&str]) -> Assert {
        self.command(SST1, command).args(args).assert()
    }

    pub fn setup(&self, args: &[&str]) -> Assert {
        self.sst1("setup", args)
    }

    /// Sets the game up and returns all that was said, having checked that it names every new file
    /// and that none of the game's changed.
    pub fn succeeds(&self, args: &[&str]) -> String {
        let before = self.files();
        let (said, mut after) = (said(self.setup(args).success()), self.files());
        for (path, bytes) in before {
            let is_ours =
                path.iter().rev().take(2).any(|it| it.to_string_lossy().starts_with("sst1"));
            assert!(
                after.remove(&path).is_some_and(|now| is_ours || now == bytes),
                "{path:?} changed"
            );
        }
        for path in after.keys() {
            let path = dunce::canonicalize(path.parent().unwrap())
                .unwrap()
                .join(path.file_name().unwrap());
            assert!(said.contains(&format!("Wrote {}", path.display())), "{path:?}: {said}");
        }
        said
    }

    pub fn refuses(&self, args: &[&str], causes: &[&str]) {
        self.refuses_to("setup", args, causes);
    }

    pub fn refuses_to(&self, command: &str, args: &[&str], causes: &[&str]) {
        let before = self.files();
        assert_says(self.sst1(command, args).code(2), causes);
        assert!(self.files() == before, "a refusal changed the folder");
    }

    pub fn text(&self, path: &str) -> String {
        String::from_utf8(self.read(path)).unwrap()
    }

    pub fn read(&self, path: &str) -> Vec<u8> {
        fs::read(self.top.join(path)).unwrap()
    }

    /// A configuration's commands, with the same separator in the host's paths on every system.
    pub fn autoexec(&self, config: &str) -> Vec<String> {
        let text = self.text(config);
        let lines = text.split_once("[autoexec]\n").unwrap().1.lines();
        let same = |line: &str| {
            if line.contains("mount ") { line.replace('\\', "/") } else { line.into() }
        };
        lines.map(same).collect()
    }

    /// Those but for the ones that every game gets.
    pub fn commands(&self, config: &str) -> Vec<String> {
        let usual = ["@echo off", OWN_DRIVE, ROOT_DRIVE, LOCK, "if errorlevel 1 pause", "exit"];
        self.autoexec(config).into_iter().filter(|line| !usual.contains(&line.as_str())).collect()
    }

    /// Checks that a file has these lines, in this order.
    #[track_caller]
    pub fn assert_has(&self, file: &str, wanted: &[&str]) {
        assert_has_lines(&self.text(file), wanted);
    }
}

#[track_caller]
pub fn assert_has_lines(text: &str, wanted: &[&str]) {
    let mut lines = text.lines().map(|line| line.replace(".\\", "./"));
    for wanted in wanted {
        assert!(lines.any(|line| line == *wanted), "{wanted}:\n{text}");
    }
}
