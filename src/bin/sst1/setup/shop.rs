//! The configurations that a shop or a collection ships with a game.

use std::path::{Path, PathBuf};

use super::batch::{self, Branch};
use super::dos;
use super::folder::{self, Folder, stem};
use super::ini::Ini;
use super::machine::Machine;
use super::mounts::{self, Mount};
use crate::console::tell;

const MAX_CONFIGS: usize = 32;
/// GOG has configurations for network play and for a game's set-up program too.
const SIDE_USES: [&str; 7] = ["client", "server", "multi", "network", "ipx", "setting", "setup"];

/// One way in which the shop starts something.
#[derive(Clone)]
pub struct Start {
    pub config: PathBuf,
    pub branch: Branch,
    pub machine: Machine,
}

/// Those for playing alone come first.
pub fn starts(folder: &Folder) -> Vec<Start> {
    let mut configs = read_all(folder);
    configs.sort_by_key(|(path, _)| {
        let name = stem(path);
        (!name.contains("single"), SIDE_USES.iter().any(|word| name.contains(word)))
    });
    let mut each: Vec<_> = configs.iter().map(|(path, ini)| branches(folder, path, ini)).collect();
    let starts_something = |branches: &[Branch]| branches.iter().any(|it| !it.calls.is_empty());
    let idle = configs.iter().zip(&each).filter(|(_, branches)| !starts_something(branches));
    let idle: Vec<_> = idle.map(|(config, _)| config).collect();

    let mut starts = Vec::new();
    for ((path, ini), branches) in configs.iter().zip(&mut each) {
        // The machine is often in a file of its own, whose name this one's begins with.
        let others =
            idle.iter().filter(|(other, _)| other != path && other.parent() == path.parent());
        let base = others.max_by_key(|(other, _)| {
            let name = stem(other);
            (stem(path).starts_with(&name).then_some(name.len()), usize::MAX - name.len())
        });
        let mut machine = Machine::default();
        let inis = base.map(|(_, base)| base).into_iter().chain([ini]);
        let unused: Vec<_> = inis.flat_map(|ini| machine.take_all(ini)).collect();
        for mut branch in branches.drain(..) {
            if !unused.is_empty() {
                let names = unused.join(" ");
                branch.left_out.push(format!("{names}: they are for the shop's own emulator"));
            }
            starts.push(Start { config: path.clone(), branch, machine: machine.clone() });
        }
    }
    starts
}

fn read_all(folder: &Folder) -> Vec<(PathBuf, Ini)> {
    let is_dosbox = |ini: &Ini| {
        ini.lines
            .iter()
            .any(|line| ["autoexec", "dosbox", "cpu", "sblaster"].contains(&&*line.section))
    };
    let files =
        ["conf", "cfg", "ini", "txt"].into_iter().flat_map(|kind| folder.files_of_type(kind));
    let configs = files.filter(|path| !stem(path).starts_with("sst1")).filter_map(|path| {
        let is_surely_one = folder::has_type(path, "conf");
        // Other types are games' own files and manuals too.
        if folder::has_type(path, "txt") && !stem(path).contains("conf") {
            return None;
        }
        let ini = Ini::read(path).inspect_err(|cause| {
            if is_surely_one {
                tell(format_args!("sst1: left out: {cause:#}"));
            }
        });
        let has_commands = |ini: &Ini| ini.section("autoexec").next().is_some();
        let is_one = |ini: &Ini| {
            has_commands(ini) || is_dosbox(ini) && (is_surely_one || stem(path).contains("dosbox"))
        };
        Some((path.to_owned(), ini.ok().filter(is_one)?))
    });
    configs.take(MAX_CONFIGS).collect()
}

fn branches(folder: &Folder, config: &Path, ini: &Ini) -> Vec<Branch> {
    let (top, lines): (_, Vec<_>) = (&folder.path, ini.section("autoexec").collect());
    // Paths count from where DOSBox is started, which only the shop's launcher knows. A collection
    // starts it above all its games.
    let beside = config.parent().unwrap_or(config);
    let mut bases: Vec<_> = top.ancestors().take(4).map(PathBuf::from).collect();
    bases.reverse();
    bases.extend([top.join("DOSBOX"), beside.join("DOSBOX"), beside.into()]);
    let mounts = lines.iter().filter_map(|line| Mount::parse(dos::without_redirection(line)));
    let mounts: Vec<_> = mounts.take(64).collect();
    let count_found = |base: &&PathBuf| {
        mounts.iter().filter_map(|(it, _)| it.found(|path| mounts::inside(top, base, path))).count()
    };
    batch::branches(&lines, top, bases.iter().max_by_key(count_found).unwrap_or(top))
}
