//! The commands that replay, time and take apart traces.

pub mod assemble;
pub mod bench;
pub mod cardtest;
mod crc_file;
pub mod cut;
pub mod diff;
pub mod draws;
pub mod dump;
pub mod export;
pub mod import;
pub mod info;
pub mod pixel;
pub mod play;
mod range;
pub mod replay;
mod video;
