//! The library that the emulator loads.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{SystemTime, UNIX_EPOCH};

use anyhow::{Context, Result, ensure};
use etcetera::BaseStrategy;

use super::folder;
use crate::console::print;
use crate::launcher::remembered::Remembered;
use crate::output::{create_folder, write_whole};

/// Where Cargo has left this program's source.
const MANIFEST: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/Cargo.toml");

pub fn name() -> String {
    format!("{DLL_PREFIX}sst1{DLL_SUFFIX}")
}

/// One that was named since this program was installed, else the one beside the program or in
/// `../lib`, else the one that has been built for it.
pub fn find() -> Option<PathBuf> {
    let program = std::env::current_exe().ok()?;
    let named = Remembered::LIBRARY.get().filter(|_| Remembered::LIBRARY.since() >= installed_at());
    let installed = ["", "../lib"].map(|dir| program.with_file_name(dir).join(name()));
    named.into_iter().chain(installed).chain(built_path()).find_map(|path| open(&path).ok())
}

fn installed_at() -> Option<SystemTime> {
    std::env::current_exe().and_then(|program| program.metadata()?.modified()).ok()
}

/// Each build of this program has its own.
fn built_path() -> Option<PathBuf> {
    let stamp = installed_at()?.duration_since(UNIX_EPOCH).ok()?.as_nanos();
    let cache = etcetera::choose_base_strategy().ok()?.cache_dir();
    Some(cache.join("sst1").join(format!("{stamp:x}")).join(name()))
}

/// `cargo install` installs only programs.
pub fn build() -> Result<PathBuf> {
    build_from_source().with_context(|| {
        format!(
            "{} is not installed with this program, and building it has failed. Install sst1 \
             again, or name a library with --library",
            name()
        )
    })
}

fn build_from_source() -> Result<PathBuf> {
    ensure!(Path::new(MANIFEST).is_file(), "{MANIFEST} is gone");
    let path = built_path().context("this user has no folder for caches")?;
    let cache = path.parent().unwrap_or(&path);
    print(format_args!("Building {}, once. That takes a few minutes", path.display()))?;
    // What a build that was broken off has left there speeds the next one up.
    let target = cache.with_file_name("build");
    create_folder(cache)?;
    let status = Command::new("cargo")
        .args([
            "build",
            "--release",
            "--locked",
            "--package",
            "sst1-capi",
            "--manifest-path",
            MANIFEST,
        ])
        .arg("--target-dir")
        .arg(&target)
        .env_remove("CARGO_BUILD_TARGET")
        .current_dir(cache)
        .status()
        .context("cannot start cargo")?;
    ensure!(status.success(), "cargo has failed ({status})");
    let built = open(&target.join("release").join(name()))?;
    write_whole(&path, &[], |output| Ok(output.write_all(&fs::read(&built)?)?))?;
    // Only room is lost otherwise.
    let _ = fs::remove_dir_all(target);
    Ok(path)
}

/// The whole path of a file that is the library.
pub fn open(path: &Path) -> Result<PathBuf> {
    let path = folder::existing_file(path)?;
    let bytes = folder::read(&path)?;
    ensure!(
        folder::mentions(&bytes, "sst1_get_api") && !bytes.starts_with(b"!<arch>"),
        "{} is not sst1's shared library, {}",
        path.display(),
        name()
    );
    Ok(path)
}
