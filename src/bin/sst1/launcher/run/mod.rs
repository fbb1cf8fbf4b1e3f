//! `sst1 run`: works out a game's configuration, and starts it in a patched emulator.

mod program;
mod session;

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use crate::console::print;
use crate::launcher::remembered::Remembered;
use crate::launcher::setup::autoexec::Ending;
use crate::launcher::setup::choices::ChoicesFile;
use crate::launcher::setup::game::Game;
use crate::launcher::setup::machine::Cycles;
use crate::launcher::setup::{Named, config, dos, library};
use program::Program;
use session::Session;

/// Play a game in a patched emulator
#[derive(clap::Args)]
pub struct Args {
    /// The game's top folder
    #[arg(value_name = "GAME_FOLDER")]
    folder: PathBuf,
    /// The card's options and the CPU's cycles, such as scale=auto max_fps=30 cycles=100000
    #[arg(value_name = "OPTION=VALUE")]
    options: Vec<String>,
    /// More arguments for the game
    #[arg(last = true, value_name = "ARGUMENT")]
    arguments: Vec<String>,
    /// Keep all that is given here for next time, in the game's sst1.ini
    #[arg(long)]
    keep: bool,
    /// Open a DOS prompt in the game's folder
    #[arg(long, conflicts_with = "arguments")]
    prompt: bool,
    /// Start on the full screen
    #[arg(long)]
    fullscreen: bool,
    /// The patched emulator, or the folder that it was built in. It is remembered
    /// [default: the last one named, else the one patched last, else one on PATH]
    #[arg(long, value_name = "PATH")]
    emulator: Option<PathBuf>,
    /// The sst1 library. It is remembered until sst1 is upgraded [default: this program's own]
    #[arg(long, value_name = "FILE")]
    library: Option<PathBuf>,
    #[command(flatten)]
    named: Named,
}

pub fn run(args: Args) -> Result<()> {
    let typed = Typed::new(&args)?;
    let Program { path: program, emulator } = Program::find(args.emulator.as_deref())?;
    print(format_args!("Emulator: {emulator}, {}", program.display()))?;
    if args.emulator.is_some() {
        Remembered::EMULATOR.set(&program)?;
    }
    let named_library = args.library.as_deref().map(library::open).transpose()?;
    let mut game = Game::open(&args.folder, args.named.program.as_deref(), emulator)?;
    let named = game.named(&args.named)?;
    let library = named_library.clone().or_else(library::find).map_or_else(library::build, Ok)?;
    print(format_args!("Library: {}", library.display()))?;
    named_library.iter().try_for_each(|named| Remembered::LIBRARY.set(named))?;

    let mut now = game.kept.clone();
    for (key, values) in named {
        let values: Vec<_> = values.iter().map(String::as_str).collect();
        // Nobody wants to name again what the game cannot do without.
        let is_needed =
            game.kept.get(key).is_empty() && (key != "program" || game.needs_its_program_named());
        if args.keep || args.named.force || is_needed {
            game.kept.set("", key, &values);
        } else if key == "program" && now.get(key) != values {
            now.set("", "arguments", &[]);
        }
        now.set("", key, &values);
    }
    typed.put_into(&mut now);
    if args.keep {
        typed.put_into(&mut game.kept);
    }
    if named_library.is_some() {
        now.forget("voodoo_plugin");
    }

    game.keep(Some(&library), None)?;
    let ending = if args.prompt { Ending::Prompt } else { Ending::Report };
    let text = game.config(&now, emulator, Some(&library), ending, true)?;
    game.plan.write()?;
    let expects_card = !args.prompt && args.named.program.is_none();
    Session { program: &program, emulator, plan: &game.plan, ending, expects_card }.run(&text)
}

/// The choices of the command line, as `sst1.ini` has them.
struct Typed {
    options: Vec<String>,
    arguments: Option<String>,
}

impl Typed {
    fn new(args: &Args) -> Result<Self> {
        let mut options: Vec<String> = Vec::new();
        for word in &args.options {
            ensure!(!word.contains(char::is_control), "{word:?} has a control character");
            match options.last_mut() {
                // As in `scale = 2` and `cycles=max limit 90000`.
                Some(last) if last.ends_with('=') || word.starts_with('=') => *last += word,
                Some(last) if key_of(last) == "cycles" && !word.contains('=') => {
                    *last += &format!(" {word}")
                }
                _ => options.push(word.clone()),
            }
        }
        let mut options = options.iter().map(|it| checked(it)).collect::<Result<Vec<_>>>()?;
        options.extend(args.fullscreen.then(|| "fullscreen=on".into()));

        let quoted = |word: &String| {
            if word.contains(' ') && !word.contains('"') {
                format!("\"{word}\"")
            } else {
                word.clone()
            }
        };
        let arguments = args.arguments.iter().map(quoted).collect::<Vec<_>>().join(" ");
        dos::check_text(&arguments)?;
        Ok(Self { options, arguments: (!arguments.is_empty()).then_some(arguments) })
    }

    fn put_into(&self, file: &mut ChoicesFile) {
        self.options.iter().for_each(|option| file.set_options(option));
        self.arguments.iter().for_each(|arguments| file.set("", "arguments", &[arguments]));
    }
}

fn key_of(option: &str) -> String {
    option.split('=').next().unwrap_or_default().trim().to_ascii_lowercase()
}

fn checked(option: &str) -> Result<String> {
    let value = option.split_once('=').unwrap_or_default().1.trim();
    let option = match &*key_of(option) {
        "cycles" => return value.parse::<Cycles>().map(|_| option.into()),
        "fullscreen" => return Ok(option.into()),
        "record" if !value.is_empty() => {
            // The shell has taken any quotes away, and the emulator runs in another folder.
            let path = std::path::absolute(value.trim_matches('"'))?;
            let path = config::setting(&path)?;
            let quote = ['"', '\''].into_iter().find(|&quote| !path.contains(quote));
            let quote = quote.with_context(|| format!("{path:?} has both kinds of quote"))?;
            format!("record={quote}{path}{quote}")
        }
        _ => option.into(),
    };
    config::checked_options(&option)?;
    Ok(option)
}
