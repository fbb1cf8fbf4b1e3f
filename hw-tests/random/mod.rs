//! Seeded random guests, on which every back end and thread count must equal the reference renderer.
//!
//! `SST1_SEEDS=N` multiplies the number of seeds by N, and `SST1_SEED=N` runs that seed alone.

mod addresses;
mod compare;
mod enhanced;
mod explain;
mod garbage;
mod guest;
mod limits;
mod modes;
mod pacing;
mod ports;
mod route;
mod rules;
mod shapes;
mod suites;
mod textures;

use std::ops::Range;

/// The seeds of a test that takes `count` by default.
fn seeds(count: u64) -> Range<u64> {
    let number = |name| {
        let text = std::env::var(name).ok()?;
        Some(text.parse::<u64>().unwrap_or_else(|_| panic!("{name} is {text:?}, not a number")))
    };
    match number("SST1_SEED") {
        Some(seed) => seed..seed + 1,
        None => 0..count * number("SST1_SEEDS").unwrap_or(1),
    }
}
