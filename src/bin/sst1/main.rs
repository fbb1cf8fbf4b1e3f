//! The `sst1` command line.

// They panic on a closed pipe or a full disk, which `console` does not.
#![deny(clippy::print_stdout, clippy::print_stderr)]

mod console;
mod demo;
mod input;
mod launcher;
mod output;
mod workbench;

use std::io;
use std::process::ExitCode;

use clap::Parser;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use launcher::{games, patch, run, setup};
use workbench::{
    assemble, bench, cardtest, cut, diff, draws, dump, export, import, info, pixel, play, replay,
};

/// The 3dfx Voodoo Graphics (SST-1) card: play DOS games on it, and replay, benchmark and inspect its bus traces.
///
/// The exit status is 0 for success, 1 for a mismatch and 2 for bad input or output that cannot be written.
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print the library's diagnostics on standard error
    #[arg(short, long, global = true)]
    verbose: bool,
}

#[derive(clap::Subcommand)]
enum Command {
    Patch(patch::Args),
    Run(run::Args),
    Setup(setup::Args),
    Games(games::Args),
    Demo(demo::Args),
    Replay(replay::Args),
    Bench(bench::Args),
    Play(play::Args),
    Draws(draws::Args),
    Pixel(pixel::Args),
    Info(info::Args),
    Diff(diff::Args),
    Export(export::Args),
    Cut(cut::Args),
    Dump(dump::Args),
    Assemble(assemble::Args),
    Import(import::Args),
    Cardtest(cardtest::Args),
}

/// A difference that a command was asked to look for. It gives exit status 1.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct Mismatch(String);

fn main() -> ExitCode {
    let result = match Cli::try_parse() {
        Ok(cli) => run(cli),
        Err(mistake) if mistake.use_stderr() => mistake.exit(),
        Err(help) => console::still_read(help.print()).map(drop),
    };
    let Err(error) = result else { return ExitCode::SUCCESS };
    console::tell(format_args!("sst1: {error:#}"));
    ExitCode::from(if error.is::<Mismatch>() { 1 } else { 2 })
}

fn run(cli: Cli) -> anyhow::Result<()> {
    let level = if cli.verbose { tracing::Level::DEBUG } else { tracing::Level::WARN };
    let log = tracing_subscriber::fmt().with_max_level(level).with_writer(io::stderr);
    let own = Targets::new().with_target("sst1", level);
    log.log_internal_errors(false).without_time().finish().with(own).init();

    match cli.command {
        Command::Patch(args) => patch::run(args),
        Command::Run(args) => run::run(args),
        Command::Setup(args) => setup::run(args),
        Command::Games(args) => games::run(args),
        Command::Demo(args) => demo::run(args),
        Command::Replay(args) => replay::run(args),
        Command::Bench(args) => bench::run(args),
        Command::Play(args) => play::run(args),
        Command::Draws(args) => draws::run(args),
        Command::Pixel(args) => pixel::run(args),
        Command::Info(args) => info::run(args),
        Command::Diff(args) => diff::run(args),
        Command::Export(args) => export::run(args),
        Command::Cut(args) => cut::run(args),
        Command::Dump(args) => dump::run(args),
        Command::Assemble(args) => assemble::run(args),
        Command::Import(args) => import::run(args),
        Command::Cardtest(args) => cardtest::run(args),
    }
}
