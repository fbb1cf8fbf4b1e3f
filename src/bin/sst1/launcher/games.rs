//! `sst1 games`: the catalogue.

use anyhow::Result;

use crate::console::print;
use crate::launcher::setup::catalogue::{Entry, entries};

/// List the games that `run` knows, and what each needs
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args) -> Result<()> {
    let tried: Vec<_> =
        entries().iter().filter(|it| it.has_run).map(|it| it.title.as_str()).collect();
    print(format_args!(
        "These entries come from public notes. Only these have been run on sst1: {}.\n\
         A game that is not listed is found by its shop's configuration, or by its use of Glide.",
        tried.join(", ")
    ))?;
    entries().iter().try_for_each(|entry| print(describe(entry)).map(drop))
}

fn describe(entry: &Entry) -> String {
    let pairs =
        entry.variables.iter().chain(&entry.machine).map(|(key, value)| format!("{key}={value}"));
    let free = entry.free_mb.map(|mb| format!("{mb} MB free"));
    let gets: Vec<_> =
        pairs.chain(free).chain(entry.options.split_whitespace().map(Into::into)).collect();
    let start = format!("{} {}", entry.programs.join(" or "), entry.arguments);
    let mut text =
        format!("\n{} ({})", entry.title, if entry.has_run { "has been run" } else { "untried" });
    for (label, value) in
        [("Starts", start.trim()), ("With", &gets.join(", ")), ("By hand", &entry.by_hand)]
    {
        if !value.is_empty() {
            text += &format!("\n  {label:<8} {value}");
        }
    }
    text
}
