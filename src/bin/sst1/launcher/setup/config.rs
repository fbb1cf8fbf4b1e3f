//! The text of an emulator's configuration.
//!
//! The emulator starts in the configuration's own folder, so the game's path appears nowhere in it.

use std::ffi::OsStr;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use sst1::Options;

use super::autoexec::{Autoexec, Ending};
use super::choices::{self, Choices};
use super::ini::Ini;
use super::launch::Launch;
use super::machine::{Cycles, Settings};
use super::plan::Plan;
use crate::launcher::emulator::Emulator;

/// DOSBox-X cuts longer paths short.
const MAX_PATH_BYTES: usize = 500;
/// And longer lines.
const MAX_OPTION_BYTES: usize = 900;
const MEMORY_MB: u32 = 63;

const DOSBOX_X: &str = "\
[sdl]
output=opengl
# The window follows the picture, and the full screen is filled at 4:3.
windowresolution=original
windowposition=,
fullresolution=desktop
autolock=true
[render]
aspect=true
[dosbox]
working directory option=config
fastbioslogo=true
[cpu]
core=dynamic
cputype=pentium
# Overlay 2.48 asks for registers that a Pentium lacks.
ignore undefined msr=true
[dos]
# With a limit, a state saved while the game uses the disk can hang when it is loaded.
hard drive data rate limit=0
[voodoo]
glide=false
voodoo_card=plugin";

const STAGING: &str = "\
[render]
aspect=on
integer_scaling=off
viewport=fit
# Without a graphics card, the usual shader takes all the time, and a game never starts.
glshader=sharp
[dosbox]
autoexec_section=overwrite
[cpu]
core=dynamic
cputype=pentium
cpu_cycles_protected=auto
[voodoo]
voodoo=true
voodoo_card=plugin";

/// The arguments with which the emulator reads `config`, and no other in its folder.
pub fn arguments(emulator: Emulator, config: &Path, ending: Ending) -> Vec<&OsStr> {
    let home = config.parent().unwrap_or(config).as_os_str();
    let mut arguments = Vec::new();
    if emulator == Emulator::DosboxStaging {
        arguments.extend(["--working-dir".as_ref(), home, "--nolocalconf".as_ref()]);
        // Or it would ignore `exit` in its first seconds.
        arguments.extend((ending == Ending::Report).then_some(OsStr::new("--exit")));
    }
    arguments.extend(["-conf".as_ref(), config.as_os_str()]);
    arguments
}

pub struct Config<'a> {
    pub emulator: Emulator,
    pub launch: &'a Launch,
    pub choices: &'a Choices,
    pub library: Option<&'a Path>,
    pub ending: Ending,
}

impl Config<'_> {
    /// Adds the files that it names to `plan`, and what the player should know to `remarks`.
    pub fn text(&self, plan: &mut Plan, remarks: &mut Vec<String>) -> Result<String> {
        let Self { emulator, launch, choices, ending, .. } = *self;
        let commands = Autoexec { emulator, launch, own: &choices.commands, ending, plan, remarks }
            .commands()?;
        let text = format!(
            "# For a {emulator} with the sst1 patch. sst1 works it out afresh for each start.\n\
             # Your choices belong in {}, where it also moves any lines that you change here.\n\n\
             {}[autoexec]\n{}\n",
            choices::FILE_NAME,
            self.settings()?,
            commands.join("\n")
        );
        Ok(text)
    }

    fn settings(&self) -> Result<Settings> {
        let Self { emulator, launch, choices, .. } = *self;
        let options = checked_options(&launch.options)?;
        let is_staging = emulator == Emulator::DosboxStaging;
        let mut settings = Settings::of(&Ini::parse(if is_staging { STAGING } else { DOSBOX_X }));
        if is_staging {
            // It takes no larger picture than that of scale 2.
            let scale = if options.downsample { 1 } else { options.scale.min(2) };
            settings.set("sdl", "windowresolution", &format!("{}x{}", 640 * scale, 480 * scale));
        }
        settings.set(
            "voodoo",
            "voodoo_plugin",
            self.library.map(setting).transpose()?.unwrap_or_default(),
        );
        settings.set("voodoo", "voodoo_plugin_options", &launch.options);
        settings.set(
            "dosbox",
            "memsize",
            &launch.machine.memory_mb.unwrap_or(MEMORY_MB).to_string(),
        );
        choices
            .cycles
            .or(launch.machine.cycles)
            .unwrap_or(Cycles::Max(None))
            .apply(emulator, &mut settings);
        settings.extend(&launch.machine.settings);
        settings.extend(&choices.settings);
        if let Some(fullscreen) = choices.fullscreen {
            settings.set("sdl", "fullscreen", &fullscreen.to_string());
        }
        Ok(settings)
    }
}

/// The emulator would only log a mistake, and go on without a card.
pub fn checked_options(text: &str) -> Result<Options> {
    ensure!(text.len() <= MAX_OPTION_BYTES, "the options are over {MAX_OPTION_BYTES} bytes");
    let options: Options = text.parse()?;
    options.check()?;
    let folder = options.record.as_deref().filter(|path| path.is_absolute()).and_then(Path::parent);
    if let Some(missing) = folder.filter(|folder| !folder.is_dir()) {
        bail!("cannot record into {}: there is no such folder", missing.display());
    }
    Ok(options)
}

/// A path as the rest of one line.
pub fn setting(path: &Path) -> Result<&str> {
    let refusal = |cause: &str| format!("{path:?} cannot go into a configuration: {cause}");
    let text = path.to_str().with_context(|| refusal("it is not UTF-8"))?;
    ensure!(!text.contains(char::is_control), refusal("it has a control character"));
    ensure!(!text.ends_with(' '), refusal("it ends in a space"));
    ensure!(text.len() <= MAX_PATH_BYTES, refusal(&format!("it is over {MAX_PATH_BYTES} bytes")));
    Ok(text)
}
