//! The text of the DOSBox-X configuration.
//!
//! DOSBox-X starts in the configuration's own folder, so the game's path appears nowhere in it.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::folder;
use super::game::Game;
use super::overlay::{LAYER_FOLDER, OWN_FOLDER, Route};

pub const FILE_NAME: &str = "sst1.conf";

/// DOSBox-X cuts longer paths short.
const MAX_PATH_BYTES: usize = 500;

pub struct Config<'a> {
    pub game: &'a Game,
    pub route: Route,
    pub cd: Option<&'a Path>,
    pub library: Option<&'a Path>,
}

impl Config<'_> {
    pub fn text(&self) -> Result<String> {
        let library = self.library.map(setting).transpose()?.unwrap_or_default();
        let commands = self.commands()?.join("\n");
        Ok(format!(
            "\
# Written by `sst1 setup`, for a DOSBox-X with the sst1 patch. Yours to edit.

[dosbox]
working directory option=config
fastbioslogo=true
memsize=63

[cpu]
core=dynamic
cputype=pentium
cycles=fixed 150000

[dos]
# With a limit, a state saved while the game uses the disk can hang when it is loaded.
hard drive data rate limit=0

[voodoo]
glide=false
voodoo_card=plugin
voodoo_plugin={library}
# For example: gamma=1.3 filter=on
voodoo_plugin_options=

[autoexec]
{commands}
if errorlevel 1 pause
exit
"
        ))
    }

    fn commands(&self) -> Result<Vec<String>> {
        let game = self.game;
        let mut commands = vec!["@echo off".to_owned(), "mount c .".to_owned()];
        match self.route {
            Route::InPlace => {}
            Route::Path => commands.push(format!("set PATH=C:\\{OWN_FOLDER};%PATH%")),
            Route::Layer => {
                let layer = self.argument(&folder::any_case(&game.drive, LAYER_FOLDER))?;
                commands.push(format!("mount c {layer} -t overlay"));
            }
        }
        if let Some(cd) = self.cd {
            commands.push(format!("imgmount d {} -t iso", self.argument(cd)?));
        }
        commands.push("c:".to_owned());
        commands.push(format!("cd \\{}", game.dos_folders.join("\\")));

        // With its whole path, no program can be taken for one of the shell's commands.
        let folders: String = game.dos_folders.iter().map(|name| format!("{name}\\")).collect();
        let call = if folder::has_type(&game.program, "bat") { "call " } else { "" };
        commands.push(format!("{call}C:\\{folders}{}", game.dos_name));
        Ok(commands)
    }

    /// A host path as one argument of a DOS command.
    fn argument(&self, path: &Path) -> Result<String> {
        let relative = path.strip_prefix(&self.game.drive).map(|rest| Path::new(".").join(rest));
        let text = setting(relative.as_deref().unwrap_or(path))?;
        let unquotable = |c| c == '"' || (c == '\\' && !cfg!(windows));
        ensure!(
            !text.contains(unquotable),
            "DOSBox-X cannot mount {path:?}: the path has a double quote or a backslash"
        );
        Ok(format!("\"{}\"", text.replace('%', "%%")))
    }
}

/// A path as the rest of one line.
fn setting(path: &Path) -> Result<&str> {
    let refusal = |cause: &str| format!("{path:?} cannot go into a configuration: {cause}");
    let text = path.to_str().with_context(|| refusal("it is not UTF-8"))?;
    ensure!(!text.contains(char::is_control), refusal("it has a control character"));
    ensure!(!text.ends_with(' '), refusal("it ends in a space"));
    ensure!(text.len() <= MAX_PATH_BYTES, refusal(&format!("it is over {MAX_PATH_BYTES} bytes")));
    Ok(text)
}
