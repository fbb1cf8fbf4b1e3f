//! `sst1 setup`: from an installed DOS Glide game to a DOSBox-X configuration that starts it.

mod config;
mod folder;
mod game;
mod overlay;
mod plan;

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::console::print;
use config::Config;
use folder::Folder;
use game::Game;
use overlay::{Overlay, Route};
use plan::Plan;

/// Write a DOSBox-X configuration for an installed game, and print the command that starts it
#[derive(clap::Args)]
pub struct Args {
    /// The game's top folder
    #[arg(value_name = "GAME_FOLDER")]
    folder: PathBuf,
    /// The .EXE, .COM or .BAT file to start [default: the one that uses Glide]
    #[arg(long, value_name = "FILE")]
    program: Option<PathBuf>,
    /// 3dfx's GLIDE2X.OVL [default: the one in the game's folder]
    #[arg(long, value_name = "FILE")]
    overlay: Option<PathBuf>,
    /// A CD image or cue sheet to mount as D: [default: GOG's game.ins]
    #[arg(long, value_name = "FILE")]
    cd: Option<PathBuf>,
    /// The sst1 library [default: the one installed with this program]
    #[arg(long, value_name = "FILE")]
    library: Option<PathBuf>,
    /// Replace the files of an earlier set-up where they differ
    #[arg(long)]
    force: bool,
}

pub fn run(args: Args) -> Result<()> {
    let folder = Folder::list(&args.folder)?;
    let overlay = match &args.overlay {
        Some(path) => Overlay::open(path)?,
        None => Overlay::find(&folder)?,
    };
    let game = Game::find(&folder, args.program.as_deref())?;
    let overlay = Overlay::beside(&game).filter(|_| args.overlay.is_none()).unwrap_or(overlay);
    let cd = match &args.cd {
        Some(path) => Some(existing_file(path)?),
        None => game.own_cd(&folder)?,
    };
    let library = match &args.library {
        Some(path) => Some(existing_file(path)?),
        None => installed_library(),
    };

    let route = overlay.route(&game)?;
    let config = Config { game: &game, route, cd: cd.as_deref(), library: library.as_deref() };
    let config_path = game.drive.join(config::FILE_NAME);
    let command = start_command(&config_path)?;
    let mut plan = Plan::new(args.force);
    if let Some(copy) = route.copy_path(&game) {
        plan.add(copy, overlay.bytes)?;
    }
    plan.add(config_path, config.text()?.into_bytes())?;

    print(format_args!("Game: {}", game.program.display()))?;
    print(format_args!("Overlay: {}", overlay.path.display()))?;
    let inputs = [Some(&overlay.path), cd.as_ref(), library.as_ref()];
    plan.write(&inputs.into_iter().flatten().map(PathBuf::as_path).collect::<Vec<_>>())?;
    if route == Route::Layer {
        print(format_args!(
            "Another {} lies beside the game, so C: gets a layer that hides it.\n\
             What the game saves from now on goes to {}",
            overlay::FILE_NAME,
            game.drive.join(overlay::LAYER_FOLDER).display()
        ))?;
    }
    if library.is_none() {
        print(format_args!(
            "{} is not installed with this program, so DOSBox-X will look among the system's \
             libraries.\nTo name it, run this again with --library FILE --force.",
            library_name()
        ))?;
    }
    print(format_args!("Start the game with your patched DOSBox-X:\n{command}"))?;
    Ok(())
}

fn existing_file(path: &Path) -> Result<PathBuf> {
    let found = folder::resolve(path)?;
    ensure!(found.is_file(), "{} is not a file", path.display());
    Ok(found)
}

fn library_name() -> String {
    format!("{DLL_PREFIX}sst1{DLL_SUFFIX}")
}

/// Beside the program, as Cargo builds it, or in `../lib`, as it is installed.
fn installed_library() -> Option<PathBuf> {
    let program = std::env::current_exe().ok()?;
    let bin = program.parent()?;
    ["", "../lib"].iter().find_map(|dir| existing_file(&bin.join(dir).join(library_name())).ok())
}

fn start_command(config: &Path) -> Result<String> {
    let path = config.to_str().with_context(|| format!("{} is not UTF-8", config.display()))?;
    // A Windows path holds no double quote.
    let quoted = if cfg!(windows) { format!("\"{path}\"") } else { shlex::try_quote(path)?.into() };
    Ok(format!("dosbox-x -conf {quoted}"))
}
