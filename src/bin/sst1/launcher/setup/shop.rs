//! The configurations that a shop or a collection ships with a game.

use std::path::{Path, PathBuf};

use super::batch::{self, Branch};
use super::dos;
use super::folder::{self, Folder, stem};
use super::ini::{self, Ini};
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
    configs.sort_by_key(|(path, _)| (!stem(path).contains("single"), is_for_side_use(path)));
    let starts_nothing = |(path, ini): &&(PathBuf, Ini)| {
        let lines: Vec<_> = ini.section("autoexec").collect();
        branches(folder, path, &lines).iter().all(|it| it.calls.is_empty())
    };
    let idle: Vec<_> = configs.iter().filter(starts_nothing).collect();

    let mut starts = Vec::new();
    for (path, ini) in &configs {
        // The machine is often in a file of its own, whose name this one's begins with.
        let others =
            idle.iter().filter(|(other, _)| other != path && other.parent() == path.parent());
        let base = others.max_by_key(|(other, _)| {
            let name = stem(other);
            (stem(path).starts_with(&name).then_some(name.len()), usize::MAX - name.len())
        });
        let (mut machine, base) = (Machine::default(), base.map(|(_, base)| base));
        let unused: Vec<_> =
            base.into_iter().chain([ini]).flat_map(|ini| machine.take_all(ini)).collect();
        let mounts_c =
            ini.section("autoexec").filter_map(Mount::parse).any(|(it, _)| it.letter == 'c');
        let inis = base.filter(|_| !mounts_c).into_iter().chain([ini]);
        let lines: Vec<_> = inis.flat_map(|ini| ini.section("autoexec")).collect();
        for mut branch in branches(folder, path, &lines) {
            if !unused.is_empty() {
                let names = unused.join(" ");
                branch.left_out.push(format!("{names}: they are for the shop's own emulator"));
            }
            let machine = machine.clone().under(&branch.machine);
            starts.push(Start { config: path.clone(), branch, machine });
        }
    }
    starts
}

pub fn is_for_side_use(path: &Path) -> bool {
    SIDE_USES.iter().any(|word| stem(path).contains(word))
}

/// What each batch file starts by itself, with the drives and the machine of `near`.
pub fn batch_starts(folder: &Folder, near: Option<&Start>) -> Vec<Start> {
    let mut starts = Vec::new();
    for path in folder.files_of_type("bat").take(MAX_CONFIGS) {
        let mounts = near.map(|it| it.branch.mounts.clone()).unwrap_or_default();
        for branch in batch::of_file(path, &folder.path, mounts) {
            let machine =
                near.map(|it| it.machine.clone()).unwrap_or_default().under(&branch.machine);
            starts.push(Start { config: path.into(), branch, machine });
        }
    }
    starts
}

/// The commands that a script of the host's gives DOSBox with `-c`, as a configuration.
fn of_launcher(path: &Path) -> Option<(PathBuf, Ini)> {
    let text = ini::read_text(path).ok()?;
    let line =
        text.lines().find(|it| folder::mentions(it.as_bytes(), "dosbox") && it.contains(" -c "))?;
    let words = dos::words(line);
    let commands: Vec<_> =
        words.windows(2).filter(|two| two[0] == "-c").map(|two| two[1]).collect();
    Some((path.into(), Ini::parse(&format!("[autoexec]\n{}", commands.join("\n")))))
}

fn read_all(folder: &Folder) -> Vec<(PathBuf, Ini)> {
    let is_dosbox = |ini: &Ini| {
        ini.lines
            .iter()
            .any(|line| ["autoexec", "dosbox", "cpu", "sblaster"].contains(&&*line.section))
    };
    let files =
        ["conf", "cfg", "ini", "txt"].into_iter().flat_map(|kind| folder.files_of_type(kind));
    // eXoDOS keeps its configurations beside the games' folders.
    let collections =
        folder.path.with_file_name("!dos").join(folder.path.file_name().unwrap_or_default());
    let collections = Some(collections.join("dosbox.conf")).filter(|it| it.is_file());
    let configs = files
        .chain(collections.as_deref())
        .filter(|path| !stem(path).starts_with("sst1"))
        .filter_map(|path| {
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
                has_commands(ini)
                    || is_dosbox(ini) && (is_surely_one || stem(path).contains("dosbox"))
            };
            Some((path.to_owned(), ini.ok().filter(is_one)?))
        });
    let scripts = ["bat", "cmd", "sh"].into_iter().flat_map(|kind| folder.files_of_type(kind));
    configs.chain(scripts.filter_map(of_launcher)).take(MAX_CONFIGS).collect()
}

fn branches(folder: &Folder, config: &Path, lines: &[&str]) -> Vec<Branch> {
    let top = &folder.path;
    // Paths count from where DOSBox is started, which only the shop's launcher knows.
    let beside = config.parent().unwrap_or(config);
    let bases = [top.clone(), top.join("DOSBOX"), beside.join("DOSBOX"), beside.into()];
    let mounts = lines.iter().filter_map(|line| Mount::parse(dos::without_redirection(line)));
    let mounts: Vec<_> = mounts.take(64).collect();
    let count_found = |base: &&PathBuf| {
        mounts.iter().filter_map(|(it, _)| it.found(|path| mounts::inside(top, base, path))).count()
    };
    batch::branches(lines, top, bases.iter().max_by_key(count_found).unwrap_or(top))
}
