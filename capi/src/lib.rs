//! The shared library. Its one export is in the card's `ffi` module.
//!
//! It is a package of its own because Cargo gives no link-time optimisation to a library that it
//! also builds for Rust.

use card as _;
