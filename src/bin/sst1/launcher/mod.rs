//! The player's commands: from an emulator's source and a game's folder to a running game.

mod emulator;
pub mod games;
pub mod patch;
mod remembered;
pub mod run;
pub mod setup;
