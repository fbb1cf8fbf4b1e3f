//! Turns modes into programs.

pub mod plane;
pub mod program;
pub mod step;
