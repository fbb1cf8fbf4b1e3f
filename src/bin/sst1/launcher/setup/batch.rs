//! Follows a shop's `[autoexec]` and batch files down every branch of their menus, and runs nothing.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::dos::{self, Call, DosPath, PROGRAM_TYPES};
use super::folder;
use super::ini::{self, NOT_UTF_8};
use super::machine::Machine;
use super::mounts::{self, Kind, Mount};
use super::search;

/// Over all branches, each of which may search the disk.
const MAX_STEPS: u32 = 5000;
const MAX_DEPTH: u32 = 4;

/// They only talk to the player, or steer the shell.
const HARMLESS: [&str; 10] =
    ["", "break", "cls", "color", "echo", "pause", "prompt", "rem", "rescan", "title"];

/// One way through, up to a program's start.
#[derive(Clone, Default)]
pub struct Branch {
    pub mounts: Vec<Mount>,
    /// Names in capitals, and values as the shell takes them.
    pub variables: Vec<(String, String)>,
    /// The last is the branch's own, and the others run before it.
    pub calls: Vec<Call>,
    /// If its own is a batch file, what that can start.
    pub leads_to: Vec<Call>,
    /// What its commands set.
    pub machine: Machine,
    /// How much its labels [hint](search::hint) at 3dfx.
    pub hint: u8,
    /// Each with its cause.
    pub left_out: Vec<String>,
}

impl Branch {
    /// Its own program, and those that this starts.
    pub fn programs(&self) -> impl Iterator<Item = &Call> {
        self.calls.last().into_iter().chain(&self.leads_to)
    }

    pub fn set(&mut self, name: &str, value: String) {
        self.variables.retain(|(known, _)| known != name);
        self.variables.extend((!value.is_empty()).then(|| (name.into(), value)));
    }

    pub fn variable(&self, name: &str) -> Option<&str> {
        let found = self.variables.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        found.map(|(_, value)| value.as_str())
    }
}

/// The branches of `lines`, whose host paths count from `base` and must stay inside `top`.
pub fn branches(lines: &[&str], top: &Path, base: &Path) -> Vec<Branch> {
    let mut reader = Reader { top, base, steps: 0, branches: Vec::new() };
    let shell = Shell { folders: vec![DosPath::root('c')], ..Shell::default() };
    let ends = reader.follow(lines, "", shell, 0);
    if reader.branches.is_empty() {
        reader.branches.extend(ends.into_iter().map(|shell| shell.branch).take(1));
    }
    if reader.steps > MAX_STEPS {
        let note = format!("all after its first {MAX_STEPS} commands");
        reader.branches.iter_mut().for_each(|branch| branch.left_out.push(note.clone()));
    }
    reader.branches
}

/// The branches of a batch file that is started in its own folder, with these drives.
pub fn of_file(file: &Path, top: &Path, mut mounts: Vec<Mount>) -> Vec<Branch> {
    if mounts.iter().all(|it| it.slot() != ('c', false)) {
        mounts.push(Mount::new('c', Kind::Folder, vec![top.into()]));
    }
    let Some(path) = mounts::dos_path(&mounts, file) else { return Vec::new() };
    let mut reader = Reader { top, base: top, steps: 0, branches: Vec::new() };
    let branch = Branch { mounts, ..Branch::default() };
    let shell = Shell { branch, folders: vec![path.parent()], ..Shell::default() };
    reader.follow(&[&path.to_string()], "", shell, 0);
    reader.branches
}

/// What the errorlevel comes from.
#[derive(Clone, Copy, Default, PartialEq)]
enum Answer {
    #[default]
    None,
    Choice,
    Program,
}

#[derive(Clone, Default)]
struct Shell {
    branch: Branch,
    /// The current folder of each drive that has been used. The current drive's is last.
    folders: Vec<DosPath>,
    answer: Answer,
    has_ended: bool,
}

impl Shell {
    fn folder(&self) -> &DosPath {
        &self.folders[self.folders.len() - 1]
    }

    fn is_on_image(&self, path: &DosPath) -> bool {
        self.branch.mounts.iter().any(|it| it.letter == path.letter && it.has_images())
    }

    fn leave_out(&mut self, line: &str, cause: &str) {
        let cause = if line.contains(char::REPLACEMENT_CHARACTER) { NOT_UTF_8 } else { cause };
        self.branch.left_out.push(format!("{line:?}: {cause}"));
    }

    /// Puts variables and arguments in. `%PATH%` stays, since the emulator has its own.
    fn expand(&self, mut line: &str, arguments: &str) -> String {
        let mut text = String::new();
        while let Some((before, rest)) = line.split_once('%') {
            text += before;
            let digit = rest.chars().next().and_then(|c| c.to_digit(10));
            let (value, after) = match (digit, rest.split_once('%')) {
                (Some(number), _) => {
                    let mut words = [""].into_iter().chain(arguments.split_whitespace());
                    (words.nth(number as usize), &rest[1..])
                }
                (_, Some(("", after))) => (Some("%"), after),
                (_, Some((name, after))) if name.eq_ignore_ascii_case("path") => {
                    (Some("%PATH%"), after)
                }
                (_, Some((name, after))) if !name.contains(' ') => {
                    (self.branch.variable(name), after)
                }
                _ => (Some("%"), rest),
            };
            text += value.unwrap_or_default();
            line = after;
        }
        text + line
    }

    /// Such as `config -set "sblaster irq=5"`, or `cycles 50000`.
    fn configure(&mut self, line: &str, text: &str) {
        let text = text.replace(['"', '='], " ");
        let words: Vec<_> = text.split_whitespace().collect();
        let machine = &mut self.branch.machine;
        let take =
            |at: usize| machine.take(&words[at].to_ascii_lowercase(), &words[at + 1..].join(" "));
        if (0..words.len().min(4)).find_map(take).is_none() {
            self.leave_out(line, "it is for the shop's own emulator");
        }
    }

    fn set(&mut self, line: &str, assignment: &str) {
        let (name, value) = assignment.split_once('=').unwrap_or_default();
        let is_name =
            !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        match dos::check_text(value) {
            Ok(()) if is_name => self.branch.set(&name.to_ascii_uppercase(), value.into()),
            _ => self.leave_out(line, "it is no plain variable"),
        }
    }
}

struct Reader<'a> {
    top: &'a Path,
    base: &'a Path,
    steps: u32,
    branches: Vec<Branch>,
}

impl Reader<'_> {
    /// Gives the shell as each way through a script leaves it. The first choice of a menu is first.
    fn follow(&mut self, lines: &[&str], arguments: &str, shell: Shell, depth: u32) -> Vec<Shell> {
        let (mut ends, mut seen) = (Vec::new(), HashSet::new());
        // With the command that a condition has let through, which comes before the line.
        let mut ways = vec![(0, None::<String>, shell)];
        while let Some((next, pending, mut shell)) = ways.pop() {
            self.steps += 1;
            let (line, next) = match (pending, lines.get(next)) {
                _ if shell.has_ended || self.steps > MAX_STEPS => (None, next),
                (Some(pending), _) => (Some(pending), next),
                (None, Some(_)) if !seen.insert((next, shell.folder().clone())) => continue,
                (None, line) => (line.map(|line| shell.expand(line, arguments)), next + 1),
            };
            let Some(line) = line else {
                ends.push(shell);
                continue;
            };
            let (command, rest) = dos::command(dos::without_redirection(&line));
            match command.as_str() {
                "if" => {
                    let (holds, then) = self.condition(rest, &mut shell);
                    if holds != Some(false) {
                        ways.push((next, Some(then.into()), shell.clone()));
                    }
                    if holds != Some(true) {
                        ways.push((next, None, shell));
                    }
                }
                "goto" => {
                    let wanted = dos::first_word(rest).0.trim_start_matches(':');
                    let label = lines.iter().position(|line| {
                        let label = line.trim().strip_prefix(':').map(|it| dos::first_word(it).0);
                        label.is_some_and(|label| label.eq_ignore_ascii_case(wanted))
                    });
                    // Back in the menu, all has been seen.
                    match label.filter(|&label| label >= next || shell.branch.calls.is_empty()) {
                        Some(label) => ways.push((label, None, shell)),
                        None => ends.push(shell),
                    }
                }
                _ => {
                    let after = self.perform(&line, shell, depth);
                    ways.extend(after.into_iter().rev().map(|shell| (next, None, shell)));
                }
            }
        }
        ends
    }

    /// Whether what follows `if` holds, unless that depends on the player, and the command after it.
    fn condition<'a>(&self, text: &'a str, shell: &mut Shell) -> (Option<bool>, &'a str) {
        let (word, rest) = dos::first_word(text);
        let (negated, text) =
            if word.eq_ignore_ascii_case("not") { (true, rest) } else { (false, text) };
        let (holds, then) = match dos::command(text) {
            (word, rest) if word == "errorlevel" => {
                let (level, then) = dos::first_word(rest.trim_start_matches('='));
                // Then that program was the menu.
                if shell.answer == Answer::Program {
                    shell.branch.calls.pop();
                    shell.answer = Answer::None;
                }
                (
                    (level == "0" || level == "1" && shell.answer == Answer::Choice)
                        .then_some(true),
                    then,
                )
            }
            (word, rest) if word == "exist" => {
                let (name, then) = dos::first_word(rest);
                let path = shell.folder().join(name).filter(|it| !shell.is_on_image(it));
                let path = path.filter(|it| it.names.last().is_some_and(|name| name != "NUL"));
                (path.map(|path| self.host_path(shell, &path).is_some()), then)
            }
            _ => {
                let (left, rest) = text.split_once("==").unwrap_or_default();
                let (right, then) = dos::first_word(rest);
                (Some(left.trim() == right), then)
            }
        };
        (holds.map(|holds| holds != negated), then)
    }

    /// Where no C: could be taken from the shop, the game's folder stands in for it.
    fn host_path(&self, shell: &Shell, path: &DosPath) -> Option<PathBuf> {
        if shell.branch.mounts.iter().any(|it| it.slot() == (path.letter, false)) {
            return mounts::host_path(&shell.branch.mounts, path);
        }
        mounts::host_path(&[Mount::new('c', Kind::Folder, vec![self.top.into()])], path)
    }

    fn perform(&mut self, line: &str, mut shell: Shell, depth: u32) -> Vec<Shell> {
        let plain = dos::without_redirection(line).trim_start_matches('@');
        let (command, rest) = dos::command(plain);
        match command.as_str() {
            _ if HARMLESS.contains(&&*command) && !plain.starts_with(['\\', '.']) => {}
            _ if command.starts_with(['#', ';']) => {}
            _ if command.starts_with(':') => {
                let hint = search::hint(command.trim_start_matches(':'));
                shell.branch.hint =
                    shell.branch.hint.max(hint * u8::from(!command.starts_with("::")));
            }
            "config" | "cycles" => shell.configure(line, &format!("{command} {rest}")),
            "exit" => shell.has_ended = true,
            "choice" => shell.answer = Answer::Choice,
            "mount" | "imgmount" => self.mount(line, &mut shell),
            "set" => shell.set(line, rest),
            "path" => shell.set(line, &format!("PATH={}", rest.trim_start_matches('='))),
            "cd" | "chdir" => match shell.folder().join(rest.trim_matches('"')) {
                Some(to) if shell.is_on_image(&to) || self.host_path(&shell, &to).is_some() => {
                    match shell.folders.iter_mut().find(|it| it.letter == to.letter) {
                        Some(folder) => *folder = to,
                        None => shell.folders.insert(0, to),
                    }
                }
                _ => shell.leave_out(line, "there is no such folder"),
            },
            _ if plain.len() <= 3 && command.ends_with(':') => {
                if let Some(letter) = dos::letter(plain) {
                    let known = shell.folders.iter().position(|it| it.letter == letter);
                    let folder = known.map_or(DosPath::root(letter), |at| shell.folders.remove(at));
                    shell.folders.push(folder);
                }
            }
            "call" => return self.start(line, rest, String::new(), shell, depth),
            "lh" | "loadhigh" => return self.start(line, rest, command, shell, depth),
            "dos4gw" | "dos32a" if !dos::first_word(rest).0.is_empty() => {
                let (extender, rest) = dos::first_word(plain);
                let own = self.find_program(&shell, extender, String::new());
                let loader = own.map_or(command, |it| it.program.to_string());
                return self.start(line, rest, loader, shell, depth);
            }
            "loadfix" => {
                let (size, after) = dos::first_word(rest);
                let kilobytes = size.strip_prefix('-').and_then(|it| it.parse::<u16>().ok());
                let (loader, rest) =
                    kilobytes.map_or((command, rest), |it| (format!("loadfix -{it}"), after));
                return self.start(line, rest, loader, shell, depth);
            }
            _ => return self.start(line, plain, String::new(), shell, depth),
        }
        vec![shell]
    }

    fn mount(&self, line: &str, shell: &mut Shell) {
        let words = dos::words(line);
        if words.iter().any(|word| word.eq_ignore_ascii_case("-u")) {
            let letters: Vec<_> = words.into_iter().filter_map(dos::letter).collect();
            return shell.branch.mounts.retain(|mount| !letters.contains(&mount.letter));
        }
        // An image may also be named as DOS sees it.
        let find = |path: &Path| {
            let in_dos = || {
                self.host_path(shell, &shell.folder().join(path.to_str()?)?)
                    .filter(|it| it.is_file())
            };
            // A collection's paths count from above all its games.
            let in_collection = || {
                let mut parts = path.iter();
                parts.find(|it| folder::is_named(self.top, it))?;
                mounts::inside(self.top, self.top, parts.as_path())
            };
            let found = mounts::inside(self.top, self.base, path).filter(|it| it.exists());
            found.or_else(in_dos).or_else(in_collection)
        };
        let parsed = Mount::parse(line);
        let Some((mount, unused)) =
            parsed.and_then(|(mount, unused)| Some((mount.found(find)?, unused)))
        else {
            return shell.leave_out(line, "it names no folder, CD or floppy in the game's folder");
        };
        if !unused.is_empty() {
            shell.leave_out(&unused.join(" "), "the drive is mounted without that");
        }
        if shell.branch.mounts.iter().all(|other| other.slot() != mount.slot()) {
            shell.branch.mounts.push(mount);
        }
    }

    fn find_program(&self, shell: &Shell, text: &str, loader: String) -> Option<Call> {
        let (word, arguments) = dos::first_word(text);
        let (word, arguments) = match word.split_once('/') {
            Some((word, _)) if !word.starts_with('.') => (word, &text[word.len()..]),
            _ => (word.trim_matches('"'), arguments),
        };
        let endings = [String::new()].into_iter().chain(PROGRAM_TYPES.map(|it| format!(".{it}")));
        let mut paths =
            endings.filter_map(|ending| shell.folder().join(&format!("{word}{ending}")));
        let (program, file) = paths.find_map(|path| {
            let file =
                self.host_path(shell, &path).filter(|it| it.is_file() && folder::is_program(it));
            (file.is_some() || shell.is_on_image(&path)).then_some((path, file))
        })?;
        dos::check_text(arguments).ok()?;
        Some(Call {
            folder: shell.folder().clone(),
            program,
            file,
            arguments: arguments.into(),
            loader,
        })
    }

    fn start(
        &mut self,
        line: &str,
        text: &str,
        loader: String,
        mut shell: Shell,
        depth: u32,
    ) -> Vec<Shell> {
        let Some(call) = self.find_program(&shell, text, loader) else {
            shell.leave_out(line, "it starts no program of the game's");
            return vec![shell];
        };
        let batch =
            call.file.as_deref().filter(|it| folder::has_type(it, "bat") && depth < MAX_DEPTH);
        let text = batch.and_then(|file| ini::read_text(file).ok()).unwrap_or_default();
        let lines: Vec<_> = text.split(['\n', '\r', '\x1A']).filter(|it| !it.is_empty()).collect();
        let first = self.branches.len();
        let ends = self.follow(&lines, &call.arguments, shell.clone(), depth + 1);

        // One that mounts or has a menu cannot run as it is, and one that starts nothing need not.
        let inner = &self.branches[first..];
        let has_menu = lines.iter().any(|line| dos::command(line).0 == "choice");
        let mounts = inner.iter().any(|it| it.mounts != shell.branch.mounts);
        if !lines.is_empty() && (has_menu || mounts || inner.is_empty()) {
            return ends;
        }
        let leads_to =
            self.branches.drain(first..).flat_map(|it| it.programs().cloned().collect::<Vec<_>>());
        let leads_to = leads_to.collect();
        shell.branch.calls.push(call);
        shell.answer = Answer::Program;
        self.branches.push(Branch { leads_to, ..shell.branch.clone() });
        vec![shell]
    }
}
