//! Runs the emulator, passes on the card's messages, and finds the cause of a failure.

use std::collections::VecDeque;
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, ExitStatus};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use crate::console::tell;
use crate::launcher::emulator::Emulator;
use crate::launcher::setup::autoexec::{DRIVES_FILE, Ending, SCREEN_FILE};
use crate::launcher::setup::plan::Plan;
use crate::launcher::setup::{config, folder};
use crate::output::write_whole;

const CONFIG_NAME: &str = "sst1-run.conf";
const LOG_NAME: &str = "emulator.log";
const POLL: Duration = Duration::from_millis(50);
/// Of the log, in a message.
const MOST_LINES: usize = 4;

pub struct Session<'a> {
    pub program: &'a Path,
    pub emulator: Emulator,
    pub plan: &'a Plan,
    pub ending: Ending,
    pub expects_card: bool,
}

/// What the log has said.
#[derive(Default)]
struct Heard {
    no_card: Option<String>,
    has_card: bool,
    has_shown: bool,
    /// The last lines that speak of a fault, and the very last.
    faults: VecDeque<String>,
    last: String,
}

impl Session<'_> {
    pub fn run(&self, config_text: &str) -> Result<()> {
        let (config, log) = (self.plan.home.join(CONFIG_NAME), self.plan.own(LOG_NAME));
        let take_report = |name| {
            let bytes = folder::read(&self.plan.own(name)).unwrap_or_default();
            // What is left is only taken for the next start's.
            let _ = fs::remove_file(self.plan.own(name));
            String::from_utf8_lossy(&bytes).into_owned()
        };
        let _ = [SCREEN_FILE, DRIVES_FILE].map(take_report);
        write_whole(&config, &[], |output| Ok(output.write_all(config_text.as_bytes())?))?;
        let outcome = self.start(&config, &log).and_then(|child| follow(child, &log));
        let _ = fs::remove_file(&config);
        let (status, heard) = outcome?;

        let [screen, drives] = [SCREEN_FILE, DRIVES_FILE].map(take_report);
        for letter in drives.split_whitespace() {
            tell(format_args!(
                "sst1: {} could not mount {}:, so that image is damaged or incomplete",
                self.emulator,
                letter.to_uppercase()
            ));
        }
        if let Some(cause) = heard.no_card {
            bail!("{} has no Voodoo card: {cause}", self.emulator);
        }
        let faults = if heard.faults.is_empty() { vec![heard.last] } else { heard.faults.into() };
        ensure!(
            status.success(),
            "{} has failed ({status}):{}\nIts whole log is {}",
            self.emulator,
            indented(faults),
            log.display()
        );
        let lines = screen.lines().map(str::trim).filter(|line| !line.is_empty());
        let lines: Vec<_> = lines.map(String::from).collect();
        ensure!(
            screen.is_empty(),
            "the program has ended with an error. Its screen said:{}",
            indented(lines)
        );
        if self.expects_card && heard.has_card && !heard.has_shown {
            ensure!(drives.is_empty(), "the game has ended without its CD");
            tell(
                "sst1: the game has not used the card. It may need its own SETUP first, or be the software version",
            );
        }
        Ok(())
    }

    /// The log goes to a file, since a pipe would end the game if this program were killed.
    fn start(&self, config: &Path, log: &Path) -> Result<Child> {
        let output =
            File::create(log).with_context(|| format!("cannot write {}", log.display()))?;
        Command::new(self.program)
            .current_dir(&self.plan.home)
            .args(config::arguments(self.emulator, config, self.ending))
            .stdout(output.try_clone()?)
            .stderr(output)
            .spawn()
            .with_context(|| format!("cannot start {}", self.program.display()))
    }
}

fn indented(lines: Vec<String>) -> String {
    lines.iter().map(|line| format!("\n  {line}")).collect()
}

fn follow(mut child: Child, log: &Path) -> Result<(ExitStatus, Heard)> {
    let (mut log, mut line, mut heard) =
        (BufReader::new(File::open(log)?), Vec::new(), Heard::default());
    loop {
        let status = child.try_wait()?;
        while log.read_until(b'\n', &mut line)? > 0 && (line.ends_with(b"\n") || status.is_some()) {
            heard.take(String::from_utf8_lossy(&std::mem::take(&mut line)).trim());
        }
        match status {
            Some(status) => return Ok((status, heard)),
            // That is said before DOS starts.
            None if heard.no_card.is_some() => child.kill()?,
            None => {}
        }
        thread::sleep(POLL);
    }
}

impl Heard {
    fn take(&mut self, line: &str) {
        tracing::debug!("{line}");
        if let Some((_, cause)) = line.split_once("no Voodoo card: ") {
            self.no_card = Some(cause.into());
        } else if let Some((_, message)) = line.split_once("sst1: ") {
            self.has_card |= message.ends_with("is the Voodoo card");
            self.has_shown |= message.starts_with("showing");
            tell(format_args!("sst1: {message}"));
        } else if !line.is_empty() {
            self.last = line.into();
            let is_fault = ["e_exit", "abort", "error", "fatal", "can't", "cannot", "could not"]
                .iter()
                .any(|it| folder::mentions(line.as_bytes(), it));
            self.faults.extend(is_fault.then(|| line.to_owned()));
            if self.faults.len() > MOST_LINES {
                self.faults.pop_front();
            }
        }
    }
}
