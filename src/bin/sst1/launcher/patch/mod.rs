//! `sst1 patch`: puts the adapter into an emulator's source, or takes it out.

mod changes;
mod recipe;
mod removal;
mod source;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::console::print;
use crate::launcher::remembered::Remembered;
use crate::launcher::setup::folder::{mentions, resolve};
use changes::Changes;
use recipe::Recipe;
use source::Source;

/// Add the card to the source of DOSBox-X or DOSBox Staging
#[derive(clap::Args)]
pub struct Args {
    /// The top folder of the emulator's source
    #[arg(value_name = "DIR")]
    tree: PathBuf,
    /// Take the card out again, which restores every byte
    #[arg(long)]
    undo: bool,
}

pub fn run(args: Args) -> Result<()> {
    let tree = resolve(&args.tree)?;
    let recipe = Recipe::for_tree(&tree)?;
    let changes = plan(&tree, &recipe, args.undo).context("nothing was changed")?;
    let name = format!("{} in {}", recipe.emulator, tree.display());
    let summary = match (changes.is_empty(), args.undo) {
        (true, true) => format!("{name} is not patched."),
        (true, false) => format!("{name} is patched already."),
        (false, true) => format!("{name} is as it was before the patch."),
        (false, false) => format!("{name} is patched."),
    };
    for line in changes.make()? {
        print(line)?;
    }
    print(summary)?;
    if args.undo {
        Remembered::SOURCE.forget(&tree);
    } else {
        Remembered::SOURCE.set(&tree)?;
        print(format_args!(
            "Now build it as {} there says. Then play with: sst1 run GAME_FOLDER",
            recipe.instructions
        ))?;
    }
    Ok(())
}

fn plan(tree: &Path, recipe: &Recipe, undo: bool) -> Result<Changes> {
    let supported = || format!("sst1 patches {}", recipe.emulator.supported_versions());
    let mut changes = Changes::in_tree(tree);
    for file in recipe.files() {
        let insertions = recipe.insertions.iter().filter(|insertion| insertion.file == file);
        let bytes = changes.read(file)?;
        let bytes = bytes.with_context(|| format!("{file} is missing; {}", supported()))?;
        let lines: Vec<_> = insertions.clone().flat_map(|it| it.lines).copied().collect();
        let bytes = removal::unpatched(&bytes, &lines).with_context(|| file)?;
        let mut source = Source::new(&bytes);
        for insertion in insertions.filter(|_| !undo) {
            source
                .insert(insertion)
                .map_err(|fault| anyhow::anyhow!("{file}: {fault}; {}", supported()))?;
        }
        changes.add(file, Some(source.bytes()))?;
    }

    for (file, text) in &recipe.headers {
        let foreign = changes.read(file)?.is_some_and(|old| !is_adapter(&old));
        ensure!(!foreign || undo, "{file} is in the way, and is not sst1's");
        if !foreign {
            changes.add(file, (!undo).then(|| text.as_bytes().into()))?;
        }
    }
    Ok(changes)
}

fn is_adapter(header: &[u8]) -> bool {
    mentions(header, "#ifndef SST1_") && mentions(header, "MIT OR Apache-2.0")
}
