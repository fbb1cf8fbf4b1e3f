//! The player's commands, `patch`, `setup`, `run` and `games`, on made-up folders.
#![cfg(feature = "cli")]

mod catalogue;
mod choices;
mod drives;
mod folder;
#[cfg(unix)]
mod live;
mod patch;
#[cfg(unix)]
mod run;
mod setup;
mod shops;
mod upgrade;
