//! Keeps the shared library mapped after `dlclose`.
//!
//! Once a card has started threads, Rust's standard library holds a thread-local key and the thread
//! pool some global memory, and neither is ever given back. If it were really unloaded, it would
//! take them again at each load, and abort the host when the keys run out, after about a thousand.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if env::var("CARGO_CFG_TARGET_OS").is_ok_and(|os| os == "linux") {
        println!("cargo::rustc-link-arg-cdylib=-Wl,-z,nodelete");
    }
}
