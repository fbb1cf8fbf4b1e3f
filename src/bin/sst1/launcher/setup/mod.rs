//! `sst1 setup`: from an installed DOS Glide game to a configuration that starts it.

pub mod autoexec;
mod batch;
pub mod catalogue;
pub mod choices;
pub mod config;
mod cue;
mod discs;
pub mod dos;
mod edits;
pub mod folder;
pub mod game;
mod ini;
mod launch;
pub mod library;
pub mod machine;
mod mounts;
mod overlay;
pub mod plan;
mod saves;
mod search;
mod shop;
mod sources;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::console::print;
use crate::launcher::emulator::Emulator;
use autoexec::Ending;
use game::Game;

/// Write an emulator's configuration for an installed game, and print the command that starts it
#[derive(clap::Args)]
pub struct Args {
    /// The game's top folder
    #[arg(value_name = "GAME_FOLDER")]
    folder: PathBuf,
    /// The emulator that will read the configuration
    #[arg(long = "for", value_name = "EMULATOR", value_enum, default_value_t, ignore_case = true)]
    emulator: Emulator,
    /// The sst1 library [default: the one installed with this program]
    #[arg(long, value_name = "FILE")]
    library: Option<PathBuf>,
    #[command(flatten)]
    named: Named,
}

/// The files that the user can name. They count from the game's folder, or else from the working
/// directory.
#[derive(clap::Args)]
pub struct Named {
    /// The .EXE, .COM or .BAT file to start, such as SETUP [default: the game's 3dfx version]
    #[arg(long, value_name = "FILE")]
    pub program: Option<PathBuf>,
    /// 3dfx's GLIDE2X.OVL [default: the one in the game's folder]
    #[arg(long, value_name = "FILE")]
    overlay: Option<PathBuf>,
    /// A CD image or cue sheet, once for each disc [default: the shop's, or those in the folder]
    #[arg(long, value_name = "FILE")]
    cd: Vec<PathBuf>,
    /// Keep these three in place of those that were kept before
    #[arg(long)]
    pub force: bool,
}

pub fn run(args: Args) -> Result<()> {
    let emulator = args.emulator;
    let library =
        args.library.as_deref().map(folder::existing_file).transpose()?.or_else(library::find);
    let mut game = Game::open(&args.folder, args.named.program.as_deref(), emulator)?;
    let mut named = game.named(&args.named)?;
    // A set-up program is for this configuration alone.
    let once = named.extract_if(.., |(key, _)| *key == "program" && game.names_a_tool()).last();
    for (key, values) in named {
        let (kept, values): (_, Vec<_>) =
            (game.kept.get(key), values.iter().map(String::as_str).collect());
        ensure!(
            kept.is_empty() || kept == values || args.named.force,
            "{} keeps another {key}, {}; --force replaces it",
            game.kept.path.display(),
            kept.join(", ")
        );
        game.kept.set("", key, &values);
    }
    let mut now = game.kept.clone();
    if let Some((key, values)) = once {
        now.set("", key, &[&values[0]]);
        now.set("", "arguments", &[]);
    }
    game.keep(library.as_deref(), Some(&now))?;
    game.plan.write()?;
    if library.is_none() {
        print(format_args!(
            "{} is not installed with this program, so {emulator} will look among the system's \
             libraries.\n`sst1 run` builds it, or you can name one with --library FILE.",
            library::name()
        ))?;
    }
    let command = start_command(emulator, &game.config_path(emulator))?;
    print(format_args!(
        "Start the game with `sst1 run`, or with your patched {emulator}:\n{command}"
    ))?;
    Ok(())
}

/// A file as the player's choices name it: from `home` if it is inside.
fn path_text(path: &Path, home: &Path) -> Result<String> {
    config::setting(path.strip_prefix(home).unwrap_or(path)).map(String::from)
}

/// Each path on a line of its own, after a message.
pub fn listed<'a>(paths: impl IntoIterator<Item = &'a Path>) -> String {
    paths.into_iter().map(|path| format!("\n  {}", path.display())).collect()
}

fn start_command(emulator: Emulator, config: &Path) -> Result<String> {
    let mut command = emulator.program_names()[0].to_owned();
    for argument in config::arguments(emulator, config, Ending::Pause) {
        let text = argument.to_str().with_context(|| format!("{argument:?} is not UTF-8"))?;
        // A Windows path holds no double quote.
        let is_windows_path = cfg!(windows) && !text.starts_with('-');
        let quoted =
            if is_windows_path { format!("\"{text}\"").into() } else { shlex::try_quote(text)? };
        command += &format!(" {quoted}");
    }
    Ok(command)
}
