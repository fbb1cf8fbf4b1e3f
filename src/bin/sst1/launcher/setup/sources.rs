//! Which program is the game: by the player's word, the catalogue, the shop or a search.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};

use super::catalogue::{self, Entry};
use super::dos::Call;
use super::folder::{self, Folder, stem};
use super::search::{self, Glide};
use super::shop::{self, Start};

/// Whether a start is of a game, whether that uses Glide, whether its names say so, and how much of
/// its branch has run by then.
type Rank = (bool, bool, u8, usize);

/// What a game's folder has to say.
pub struct Sources {
    pub folder: Folder,
    pub starts: Vec<Start>,
    /// Those of the batch files, each by itself.
    batch_starts: Vec<Start>,
}

pub enum Pick<'a> {
    /// The shop starts it.
    Start(&'a Start),
    /// It does not. The shop's nearest start still has the drives and the machine.
    Program { file: PathBuf, folder: PathBuf, near: Option<&'a Start> },
}

impl Pick<'_> {
    /// The program and those that it starts, as far as they are in the game's folder.
    pub fn files(&self) -> Vec<&Path> {
        match self {
            Self::Start(start) => files(start).collect(),
            Self::Program { file, .. } => vec![file],
        }
    }
}

fn files(start: &Start) -> impl Iterator<Item = &Path> {
    start.branch.programs().filter_map(|call| call.file.as_deref())
}

impl Sources {
    pub fn read(path: &Path) -> Result<Self> {
        let folder = Folder::list(path)?;
        let starts = shop::starts(&folder);
        let batch_starts = shop::batch_starts(&folder, starts.first());
        let mut sources = Self { folder, starts, batch_starts };
        if sources.starts.iter().all(|start| start.branch.calls.is_empty()) {
            sources.starts.splice(..0, sources.starts_of_the_games_batch_file());
        }
        Ok(sources)
    }

    /// Of the batch files that start a user of Glide, that with the clearest name, unless two are alike.
    fn starts_of_the_games_batch_file(&self) -> Vec<Start> {
        let is_for_playing = |path: &Path| !search::is_tool(path) && !shop::is_for_side_use(path);
        let starts =
            self.batch_starts.iter().filter(|it| is_for_playing(&it.config) && self.rank(it).1);
        let mut starts: Vec<_> = starts.cloned().collect();
        let best = starts.iter().map(|it| search::name_hint(&it.config)).max();
        starts.retain(|it| Some(search::name_hint(&it.config)) == best);
        if starts.iter().all(|it| it.config == starts[0].config) { starts } else { Vec::new() }
    }

    fn best<'a>(&self, starts: impl Iterator<Item = &'a Start>) -> Option<(Rank, &'a Start)> {
        let starts = starts.filter(|start| !start.branch.calls.is_empty());
        starts.map(|start| (self.rank(start), start)).min_by_key(|(rank, _)| Reverse(*rank))
    }

    pub fn pick(&self, named: Option<&Path>) -> Result<Pick<'_>> {
        if let Some(named) = named {
            let mut starts = self.starts.iter().filter(|start| files(start).next() == Some(named));
            let entry = catalogue::entry_of(named);
            let start =
                starts.find(|start| entry.is_none_or(|it| it.has_switch(&own(start).arguments)));
            // A batch file may not mount anything itself, so one that does is followed.
            let text = folder::has_type(named, "bat").then(|| folder::read(named).ok()).flatten();
            let mounts = text.is_some_and(|text| folder::mentions(&text, "mount "));
            let inside = self.batch_starts.iter().filter(|it| mounts && it.config == named);
            let start = start.or_else(|| Some(self.best(inside)?.1));
            return Ok(start.map_or_else(|| self.program(named), Pick::Start));
        }
        let best = self.best(self.starts.iter());
        let uses_glide = best.filter(|((_, glide, ..), _)| *glide).map(|(_, start)| start);
        let known = catalogue::find(&self.folder);
        if let Some(pick) =
            known.as_ref().ok().and_then(|known| self.known(known.as_ref()?, uses_glide))
        {
            return Ok(pick);
        }
        match best.filter(|((is_game, ..), _)| *is_game) {
            Some(((_, false, 0, _), start)) => Ok(match &search::likeliest(&self.folder)[..] {
                [glide] if files(start).any(|it| search::are_twins(it, glide)) => {
                    self.program(glide)
                }
                _ => Pick::Start(start),
            }),
            Some((_, start)) => Ok(Pick::Start(start)),
            None => {
                known?;
                let found = search::only_program(&self.folder);
                let advised = |cause| match catalogue::lacking_3dfx(&self.folder) {
                    Some(advice) => anyhow!("{advice}"),
                    None => cause,
                };
                Ok(self.program(&found.map_err(advised)?))
            }
        }
    }

    fn known<'a>(
        &'a self,
        (entry, found): &(&Entry, Vec<PathBuf>),
        uses_glide: Option<&'a Start>,
    ) -> Option<Pick<'a>> {
        let is_3dfx =
            |file: &Path| !entry.software_has_same_name || Glide::of(file, &self.folder).is_some();
        let starts_it =
            |call: &Call| entry.is_started_by(call) && call.file.as_deref().is_some_and(is_3dfx);
        if let Some(start) = self.starts.iter().find(|start| start.branch.programs().any(starts_it))
        {
            return Some(Pick::Start(start));
        }
        // The shop has a 3dfx version that the catalogue does not know of.
        if uses_glide.is_some_and(|start| files(start).all(|it| catalogue::entry_of(it).is_none()))
        {
            return None;
        }
        let started =
            |file: &&PathBuf| self.starts.iter().any(|start| files(start).any(|it| it == *file));
        let installed = found.iter().find(started).unwrap_or(&found[0]);
        // The other may still lie among the patches.
        let file = [installed].into_iter().chain(found).find(|it| is_3dfx(it)).unwrap_or(installed);
        let Pick::Program { folder, near, .. } = self.program(installed) else { return None };
        Some(Pick::Program { file: file.clone(), folder, near })
    }

    pub fn program(&self, file: &Path) -> Pick<'_> {
        let nearness = |start: &&Start| {
            let shared = |other: &Path| other.iter().zip(file).take_while(|(a, b)| a == b).count();
            let is_game = files(start).next().is_some_and(|it| !search::is_tool(it));
            Reverse((files(start).map(shared).max(), is_game, start.branch.mounts.len()))
        };
        let (folder, near) =
            (file.parent().unwrap_or(file).into(), self.starts.iter().min_by_key(nearness));
        Pick::Program { file: file.into(), folder, near }
    }

    fn rank(&self, start: &Start) -> Rank {
        let is_game = !search::is_tool(own(start).name().as_ref());
        let uses_glide =
            files(start).any(|file| Glide::of(file, &self.folder) > Some(Glide::Driver));
        let hints = start
            .branch
            .programs()
            .map(|call| search::name_hint(call.name().as_ref()).max(search::hint(&call.arguments)));
        let hint = hints.max().unwrap_or(0)
            + start.branch.hint
            + u8::from(search::hint(&stem(&start.config)) == 2);
        (
            is_game,
            uses_glide,
            hint,
            if uses_glide || hint > 0 { 0 } else { start.branch.calls.len() },
        )
    }
}

fn own(start: &Start) -> &Call {
    &start.branch.calls[start.branch.calls.len() - 1]
}
