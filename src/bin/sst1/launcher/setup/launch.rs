//! Works out how a game starts: its drives, variables, machine, overlay and commands.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use sst1::{Board, Options};

use super::autoexec::Ending;
use super::batch::Branch;
use super::catalogue::{self, Entry, Need};
use super::choices::Choices;
use super::discs;
use super::dos::{self, Call};
use super::folder::{self, Folder};
use super::ini::Ini;
use super::machine::{Cycles, Machine};
use super::mounts::{self, Kind, Mount};
use super::overlay::Overlay;
use super::plan::Plan;
use super::search::{self, Glide};
use super::sources::{Pick, Sources};

/// Far more than the 250 MB of DOSBox Staging, at which games stop.
const FREE_MB: u32 = 512;
/// Set-up programs time themselves with loops, and divide by zero on a fast CPU.
const TOOL_CYCLES: u32 = 30_000;
/// The real card smoothed its dither too.
const DEFAULT_OPTIONS: &str = "filter=on";

pub struct Launch {
    /// Its last call is the program.
    pub branch: Branch,
    pub machine: Machine,
    /// The card's.
    pub options: String,
    pub overlay: Option<Overlay>,
    /// Whether the game would find another file of the overlay's name first.
    pub overlay_is_hidden: bool,
    /// Whether the game's drive must show its folder as a subfolder.
    pub nests: bool,
    /// What is started, for the player.
    pub summary: Vec<String>,
    /// What the player should know about it.
    pub remarks: Vec<String>,
}

/// The folder that gets the configuration. No DOS game relies on a folder that DOS cannot name, so
/// a drive can begin at the last such.
pub fn home_of(folder: &Folder, program: &Path) -> PathBuf {
    let mut above = program.ancestors().skip(1);
    let home = above.find(|&it| it == folder.path || it.file_name().and_then(dos::name).is_none());
    home.unwrap_or(&folder.path).into()
}

impl Launch {
    /// The paths of `choices` count from the plan's home.
    pub fn new(sources: &Sources, choices: &Choices, plan: &Plan, ending: Ending) -> Result<Self> {
        let (folder, home) = (&sources.folder, &plan.home);
        let named = |path: &PathBuf| folder.named_file(&folder::any_case(home, path));
        let program = choices.program.as_ref().map(named).transpose()?;
        let pick = match sources.pick(program.as_deref()) {
            // A prompt is for installing the game too.
            Err(_) if ending == Ending::Prompt => sources.program(&home.join("COMMAND.COM")),
            pick => pick?,
        };
        let files = pick.files();
        let is_tool = files.first().is_some_and(|it| search::is_tool(it));
        // What a set-up program detects and saves must be right for the game.
        let game = is_tool.then(|| sources.pick(None).ok()).flatten();
        let games_files = game.as_ref().map_or(files.clone(), Pick::files);
        let entry = games_files.iter().find_map(|it| catalogue::entry_of(it));
        let mut launch = Self::of_pick(&pick, folder, entry)?;
        if entry.is_none()
            && program.is_none()
            && files.iter().all(|it| Glide::of(it, folder).is_none())
        {
            launch.remarks.extend(catalogue::lacking_3dfx(folder));
        }
        launch.remarks.extend(other_programs(sources, &launch.branch));
        if is_tool {
            launch.machine.cycles = Some(Cycles::Fixed(TOOL_CYCLES));
        }
        if let Some(entry) = entry.filter(|_| !is_tool) {
            launch.follow(entry, &files, folder, choices)?;
        }
        launch.options += &choices.options;
        launch.add_arguments(&choices.arguments)?;
        let batch =
            files.first().filter(|it| folder::has_type(it, "bat") && !choices.arguments.is_empty());
        if let Some(batch) =
            batch.filter(|it| folder::read(it).is_ok_and(|text| !folder::mentions(&text, "%1")))
        {
            launch.remarks.push(format!(
                "{} passes no arguments on; name what it starts with --program",
                batch.display()
            ));
        }

        let named_discs = choices.discs.iter().map(named).collect::<Result<_>>()?;
        // Another program's branch may have another disc.
        let disc = entry.and_then(|it| it.disc.as_deref());
        let is_shops = matches!(pick, Pick::Start(_));
        let near = discs::Near { program: files.first().copied(), disc, is_shops };
        launch.remarks.extend(discs::mount(&mut launch.branch.mounts, named_discs, folder, near));
        let needs = |need| entry.is_some_and(|it| it.needs.contains(&need));
        ensure!(
            is_tool || !needs(Need::Cd) || launch.branch.mounts.iter().any(Mount::is_cd),
            "{} needs its CD, but {} has no image of it, such as game.ins; name one with --cd",
            entry.map_or("", |it| &it.title),
            folder.path.display()
        );

        let overlay = choices.overlay.as_ref().map(|path| match plan.contents(&home.join(path)) {
            Some(bytes) => Ok(Overlay { path: home.join(path), bytes: bytes.into() }),
            None => Overlay::open(&named(path)?),
        });
        let is_optional =
            is_tool || ending == Ending::Prompt || entry.is_some_and(|it| it.has_own_glide);
        let is_needed =
            if is_optional { Some(false) } else { needs(Need::Overlay).then_some(true) };
        launch.choose_overlay(overlay.transpose()?, &files, folder, is_needed)?;
        launch.give_room(entry.and_then(|it| it.free_mb).unwrap_or(0), &choices.commands);
        launch.nests = needs(Need::Subfolder) && !is_shops && launch.call().folder.names.is_empty();
        launch.summarise(entry.filter(|_| !is_tool), files.first().copied());
        Ok(launch)
    }

    pub fn call(&self) -> &Call {
        &self.branch.calls[self.branch.calls.len() - 1]
    }

    fn of_pick(pick: &Pick, folder: &Folder, entry: Option<&Entry>) -> Result<Self> {
        let start = match pick {
            Pick::Start(start) => Some(*start),
            Pick::Program { near, .. } => *near,
        };
        let (mut branch, mut shops) =
            start.map(|it| (it.branch.clone(), it.machine.clone())).unwrap_or_default();
        let config = start.map(|it| it.config.file_name().unwrap_or_default().display());
        let left_out = branch
            .left_out
            .iter()
            .filter_map(|it| Some(format!("left out of {}: {it}", config.as_ref()?)));
        let mut remarks: Vec<_> = left_out.collect();
        if branch.mounts.iter().all(|it| it.slot() != ('c', false)) {
            branch.mounts.insert(0, Mount::new('c', Kind::Folder, vec![folder.path.clone()]));
        }
        let known = entry.map(Entry::machine).unwrap_or_default();
        let mut machine = known.clone().under(&shops);

        if let Pick::Program { file, folder: own_folder, .. } = pick {
            let cannot = || {
                format!(
                    "{} has no DOS name (up to 8 plain letters or digits, a dot and 3 more)",
                    file.display()
                )
            };
            file.file_name().and_then(dos::name).with_context(cannot)?;
            if mounts::dos_path(&branch.mounts, file).is_none() {
                if start.is_some() {
                    remarks.push("the shop's C: is left out, since the game is not on it".into());
                }
                branch.mounts.retain(|it| it.letter != 'c');
                branch.mounts.insert(0, Mount::new('c', Kind::Folder, vec![home_of(folder, file)]));
            }
            let program = mounts::dos_path(&branch.mounts, file).with_context(cannot)?;
            let folder = mounts::dos_path(&branch.mounts, own_folder).unwrap_or(program.parent());
            let shops_call = branch.calls.pop();
            // The same program without its switch for the card keeps its other arguments.
            let same = shops_call.as_ref().filter(|it| it.program == program);
            let arguments = same.map(|it| it.arguments.clone()).unwrap_or_default();
            branch.calls = vec![Call {
                folder,
                program,
                file: Some(file.clone()),
                arguments,
                loader: String::new(),
            }];
            // A machine for the software version may be too small or too slow.
            if shops_call.is_some() {
                (shops.memory_mb, shops.cycles) = (None, None);
                machine = shops.under(&known);
            }
        }
        machine.memory_mb = machine.memory_mb.max(known.memory_mb);
        let (overlay, summary) = (None, Vec::new());
        let [overlay_is_hidden, nests] = [false; 2];
        let options = DEFAULT_OPTIONS.into();
        Ok(Self { branch, machine, options, overlay, overlay_is_hidden, nests, summary, remarks })
    }

    fn follow(
        &mut self,
        entry: &Entry,
        files: &[&Path],
        folder: &Folder,
        choices: &Choices,
    ) -> Result<()> {
        if !self.branch.programs().any(|call| entry.has_switch(&call.arguments)) {
            self.add_arguments(&entry.arguments)?;
        }
        for (name, value) in &entry.variables {
            if self.branch.variable(name).is_none() {
                self.branch.set(name, dos::escaped(value));
            }
        }
        self.options = format!("{} {}", self.options, entry.options).trim().into();
        if entry.software_has_same_name && files.iter().all(|it| Glide::of(it, folder).is_none()) {
            self.remarks.push(format!("{} seems to be the software version", self.call().name()));
        }
        let Some((setting, program)) = entry.resolution.as_ref().zip(files.last()) else {
            return Ok(());
        };
        let path = folder::any_case(program.parent().unwrap_or(program), &setting.file);
        let ini = Ini::read(&path).unwrap_or_default();
        let value = ini.value(&setting.section, &setting.key).unwrap_or_default();
        let digits = value.split(|c: char| !c.is_ascii_digit()).next().unwrap_or_default();
        let Ok(number) = digits.parse() else { return Ok(()) };
        let (size, least_board) = resolution(number);
        if least_board == Some(Board::TwelveMegabytes) {
            self.options += " board=12mb";
        }
        let board = format!("{} {}", self.options, choices.options).parse::<Options>()?.board;
        if least_board.is_none_or(|least| least == Board::TwelveMegabytes && board != least) {
            self.remarks.push(format!(
                "{} asks for resolution {number}{size}, which this board cannot give. Under [{}], \
                 set {key} = 7 for 640x480, or {key} = 8 for 800x600 on board=12mb",
                path.display(),
                setting.section,
                key = setting.key
            ));
        }
        Ok(())
    }

    /// A layer hides its drive's figure, so both get it.
    fn give_room(&mut self, least_mb: u32, own_commands: &[String]) {
        let own: Vec<_> =
            own_commands.iter().filter_map(|line| Some(Mount::parse(line)?.0)).collect();
        let shops = self.branch.mounts.clone();
        for mount in
            self.branch.mounts.iter_mut().filter(|it| matches!(it.kind, Kind::Folder | Kind::Layer))
        {
            let named =
                shops.iter().filter(|it| it.letter == mount.letter).filter_map(|it| it.free_mb);
            let own = own.iter().filter(|it| it.letter == mount.letter).find_map(|it| it.free_mb);
            mount.free_mb = own.or(Some(named.max().unwrap_or(FREE_MB).max(least_mb)));
        }
    }

    /// They go after the game's own, unless they repeat those.
    fn add_arguments(&mut self, more: &str) -> Result<()> {
        let Some(call) = self.branch.calls.last_mut() else { return Ok(()) };
        let repeats = format!(" {more} ").contains(&format!(" {} ", call.arguments));
        call.arguments =
            if repeats { more.into() } else { format!("{} {more}", call.arguments).trim().into() };
        dos::check_text(&call.arguments)
    }

    /// `is_needed` is what is known apart from the programs' content.
    fn choose_overlay(
        &mut self,
        named: Option<Overlay>,
        files: &[&Path],
        folder: &Folder,
        is_needed: Option<bool>,
    ) -> Result<()> {
        // A game looks in the current folder, and then along PATH.
        let mounts = &self.branch.mounts;
        let places =
            self.branch.programs().flat_map(|call| [call.folder.clone(), call.program.parent()]);
        let beside = places.filter_map(|it| it.join(super::overlay::FILE_NAME)).flat_map(|path| {
            mounts.chunks(1).filter_map(move |drive| mounts::host_path(drive, &path))
        });
        let beside: Vec<_> = beside.collect();
        let found = || {
            beside
                .iter()
                .find_map(|it| Overlay::open(it).ok())
                .map_or_else(|| Overlay::find(folder), Ok)
        };

        let glide = files.iter().filter_map(|file| Glide::of(file, folder)).max();
        let another_loads_it = || {
            search::likeliest(folder).iter().any(|it| Glide::of(it, folder) == Some(Glide::Overlay))
        };
        self.overlay = match (named, glide) {
            (Some(named), _) => Some(named),
            _ if is_needed == Some(false) => found().ok(),
            (_, Some(Glide::Own | Glide::Driver)) if is_needed.is_none() => None,
            (_, Some(Glide::Overlay)) => Some(found()?),
            (_, None) if is_needed.is_some() || another_loads_it() => Some(found()?),
            _ => found().inspect_err(|_| self.remarks.push(super::overlay::UNSURE.into())).ok(),
        };
        let differs = |overlay: &Overlay| {
            beside.iter().any(|it| !folder::read(it).is_ok_and(|it| it == overlay.bytes))
        };
        self.overlay_is_hidden = self.overlay.as_ref().is_some_and(differs);
        Ok(())
    }

    fn summarise(&mut self, entry: Option<&Entry>, file: Option<&Path>) {
        let title = entry.map_or(String::new(), |it| format!("{}, ", it.title));
        let program =
            file.map_or_else(|| self.call().program.to_string(), |it| it.display().to_string());
        self.summary
            .push(format!("Game: {title}{program} {}", self.call().arguments).trim().into());
        self.summary
            .extend(self.overlay.iter().map(|it| format!("Overlay: {}", it.path.display())));
        let discs = self.branch.mounts.iter().filter(|it| it.is_cd()).flat_map(|it| &it.paths);
        self.summary.extend(discs.map(|disc| format!("CD: {}", disc.display())));
        self.summary.extend(
            entry.filter(|it| !it.by_hand.is_empty()).map(|it| format!("Note: {}", it.by_hand)),
        );
    }
}

/// What else the shop's configurations start, so that none is left out in silence.
fn other_programs(sources: &Sources, taken: &Branch) -> Option<String> {
    let mut names = Vec::new();
    for call in sources.starts.iter().filter_map(|start| start.branch.calls.last()) {
        let name = format!("{} {}", call.program, call.arguments).trim().to_owned();
        let is_taken = |it: &Call| it.program == call.program && it.arguments == call.arguments;
        if !taken.calls.iter().any(is_taken) && !names.contains(&name) {
            names.push(name);
        }
    }
    (!names.is_empty())
        .then(|| format!("the shop also starts {}; --program runs another", names.join(", ")))
}

/// Glide's number of a resolution: its size, and the least board that has it with a depth buffer.
fn resolution(number: u32) -> (&'static str, Option<Board>) {
    match number {
        3 | 6 | 7 | 11 => ("", Some(Board::FourMegabytes)),
        8 => (" (800x600)", Some(Board::TwelveMegabytes)),
        10 => (" (856x480)", Some(Board::TwelveMegabytes)),
        9 => (" (960x720)", None),
        12 => (" (1024x768)", None),
        _ => ("", None),
    }
}
