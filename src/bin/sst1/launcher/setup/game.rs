//! A game's folder with the player's choices, from which its configurations are written.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::autoexec::Ending;
use super::choices::{self, ChoicesFile};
use super::config::Config;
use super::dos::PROGRAM_TYPES;
use super::edits::{self, Edits};
use super::folder::{self, Folder};
use super::ini::Ini;
use super::launch::{self, Launch};
use super::overlay::Overlay;
use super::plan::Plan;
use super::sources::{Pick, Sources};
use super::{Named, saves, search};
use crate::console::{print, tell};
use crate::launcher::emulator::Emulator;

pub struct Game {
    sources: Sources,
    /// It gets the configuration, and the emulator starts in it.
    pub home: PathBuf,
    pub kept: ChoicesFile,
    pub plan: Plan,
    emulator: Emulator,
    /// Configurations whose edits are now among the choices.
    edited: Vec<Emulator>,
    /// The program that the command line names.
    program: Option<PathBuf>,
}

impl Game {
    pub fn open(path: &Path, program: Option<&Path>, emulator: Emulator) -> Result<Self> {
        let mut sources = Sources::read(path)?;
        let program = program.map(|named| named_program(&sources, named)).transpose()?;
        let home = find_home(&sources, program.as_deref())?;
        let (kept, plan) = (ChoicesFile::open(&home)?, Plan::new(&home));
        if saves::bring_out(&sources, &home, &kept)? {
            sources.folder = Folder::list(path)?;
        }
        let mut game = Self { sources, home, kept, plan, emulator, edited: Vec::new(), program };
        // The edits for the emulator in use count last.
        let others = Emulator::ALL.into_iter().filter(|&it| it != emulator);
        others.chain([emulator]).try_for_each(|it| game.take_edits(it))?;
        Ok(game)
    }

    pub fn config_path(&self, emulator: Emulator) -> PathBuf {
        folder::any_case(&self.home, emulator.config_name())
    }

    fn take_edits(&mut self, emulator: Emulator) -> Result<()> {
        let path = self.config_path(emulator);
        let ini = path.exists().then(|| Ini::read(&path)).transpose()?;
        let Some(ini) = ini.filter(|ini| !edits::is_as_written(ini)) else { return Ok(()) };
        let has_twin = Emulator::ALL.iter().all(|&it| self.config_path(it).exists());
        let edits =
            Edits { ini: &ini, emulator, has_twin, home: &self.home, sources: &self.sources };
        if let Some(copy) = edits.carry_into(&mut self.kept)? {
            let text = self.overlay_text(&copy, true)?;
            self.kept.set("", "overlay", &[&text]);
        }
        self.edited.push(emulator);
        Ok(())
    }

    /// How the choices name an overlay. One that may not stay where it is gets a copy.
    fn overlay_text(&mut self, path: &Path, may_go: bool) -> Result<String> {
        let overlay = Overlay::open(path)?;
        let copy = self.plan.own(format!("{:08X}.OVL", crc32fast::hash(&overlay.bytes)));
        if may_go {
            self.plan.add(copy.clone(), overlay.bytes);
        }
        super::path_text(if may_go { &copy } else { path }, &self.home)
    }

    /// The keys that the command line names, with their values.
    pub fn named(&mut self, named: &Named) -> Result<Vec<(&'static str, Vec<String>)>> {
        let text = |path: &PathBuf| super::path_text(path, &self.home);
        let program = self.program.iter().map(text).collect::<Result<_>>()?;
        let folder = &self.sources.folder;
        let discs =
            named.cd.iter().map(|it| text(&folder.named_file(it)?)).collect::<Result<_>>()?;
        let overlay = named.overlay.as_ref().map(|it| folder.named_file(it)).transpose()?;
        let is_outside = overlay.as_ref().is_some_and(|it| !it.starts_with(&folder.path));
        let overlay =
            overlay.iter().map(|it| self.overlay_text(it, is_outside)).collect::<Result<_>>()?;
        let all: [(_, Vec<_>); 3] = [("program", program), ("cd", discs), ("overlay", overlay)];
        Ok(all.into_iter().filter(|(_, values)| !values.is_empty()).collect())
    }

    pub fn names_a_tool(&self) -> bool {
        self.program.as_deref().is_some_and(search::is_tool)
    }

    /// Whether the named program is a game that sst1 would not find again.
    pub fn needs_its_program_named(&self) -> bool {
        self.program.as_deref().is_some_and(|it| !search::is_tool(it))
            && self.sources.pick(None).is_err()
    }

    /// A whole configuration for `file`'s choices. It says what that starts, if `tells`.
    pub fn config(
        &mut self,
        file: &ChoicesFile,
        emulator: Emulator,
        library: Option<&Path>,
        ending: Ending,
        tells: bool,
    ) -> Result<String> {
        let mut choices = file.choices(emulator)?;
        // The player's own start of the game is none of another program, or with other arguments.
        let differs =
            ["program", "arguments"].iter().any(|key| file.get(key) != self.kept.get(key));
        if differs && choices.commands.last().is_some_and(|it| it == "exit") {
            choices.commands.retain(|line| {
                ["set", "mount", "imgmount"].contains(&&*super::dos::command(line).0)
            });
        }
        let launch = Launch::new(&self.sources, &choices, &self.plan, ending)?;
        let mut remarks = launch.remarks.clone();
        let text = Config { emulator, launch: &launch, choices: &choices, library, ending }
            .text(&mut self.plan, &mut remarks)?;
        if tells {
            print(launch.summary.join("\n"))?;
            remarks.iter().for_each(|remark| tell(format_args!("sst1: {remark}")));
        }
        Ok(text)
    }

    /// Plans the kept choices, and the configurations that follow from them. That of the emulator in
    /// use follows from `asked_for`, if given, and only then must be possible.
    pub fn keep(&mut self, library: Option<&Path>, asked_for: Option<&ChoicesFile>) -> Result<()> {
        let kept = self.kept.clone();
        if let Some(text) = kept.new_text() {
            // Its own bytes would be lost.
            if text.contains(char::REPLACEMENT_CHARACTER) && kept.path.exists() {
                self.plan.copy_aside(kept.path.clone());
            }
            self.plan.add(kept.path.clone(), text);
        }
        for emulator in Emulator::ALL {
            let (path, is_edited) = (self.config_path(emulator), self.edited.contains(&emulator));
            let is_main = emulator == self.emulator;
            if is_edited {
                self.plan.copy_aside(path.clone());
            }
            if is_main || path.exists() {
                let asked_for = asked_for.filter(|_| is_main);
                let file = asked_for.unwrap_or(&kept);
                match self.config(file, emulator, library, Ending::Pause, asked_for.is_some()) {
                    Ok(text) => self.plan.add(path, edits::with_marks(&text)),
                    Err(cause) if asked_for.is_some() => return Err(cause),
                    // Or its edits would go over later choices.
                    Err(_) if is_edited => self.plan.remove(path),
                    Err(_) => {}
                }
            }
        }
        Ok(())
    }
}

/// Where the game has been set up, or else where it is to be.
fn find_home(sources: &Sources, program: Option<&Path>) -> Result<PathBuf> {
    let folder = &sources.folder;
    let names =
        [choices::FILE_NAME, Emulator::ALL[0].config_name(), Emulator::ALL[1].config_name()];
    let is_ours = |file: &&Path| names.iter().any(|name| folder::is_named(file, name));
    let mut homes: Vec<_> = folder.files().filter(is_ours).filter_map(Path::parent).collect();
    homes.dedup();
    homes.retain(|home| program.is_none_or(|program| program.starts_with(home)));
    ensure!(
        homes.len() < 2 || homes[0] == folder.path,
        "several games are set up here; name the folder of one:{}",
        super::listed(homes)
    );
    Ok(match homes.first() {
        Some(home) => home.into(),
        None => match sources.pick(program) {
            Ok(Pick::Program { file, near: None, .. }) => launch::home_of(folder, &file),
            _ => folder.path.clone(),
        },
    })
}

/// Its extension and its folder may be left out, as in DOS.
fn named_program(sources: &Sources, named: &Path) -> Result<PathBuf> {
    let folder = &sources.folder;
    let program = folder.named_file(named).or_else(|cause| {
        let typed = PathBuf::from(named.to_string_lossy().replace('\\', "/"));
        let names =
            PROGRAM_TYPES.map(|kind| typed.with_extension(kind).to_string_lossy().to_lowercase());
        let fits = |file: &&Path| {
            let file = PathBuf::from(file.to_string_lossy().to_lowercase());
            names.iter().any(|name| file.ends_with(name))
                && typed.extension().is_none_or(|it| folder::has_type(&file, &it.to_string_lossy()))
        };
        let found: Vec<_> = folder.files().filter(fits).collect();
        let pick = sources.pick(None).ok();
        let game = pick.as_ref().and_then(|it| it.files().first()?.parent());
        let beside = found.iter().find(|file| file.parent() == game);
        beside.or(found.first()).map(PathBuf::from).ok_or(cause)
    })?;
    ensure!(
        program.starts_with(&folder.path),
        "{} is outside {}",
        program.display(),
        folder.path.display()
    );
    ensure!(
        folder::is_program(&program),
        "{} is not an .EXE, .COM or .BAT file",
        program.display()
    );
    Ok(program)
}
