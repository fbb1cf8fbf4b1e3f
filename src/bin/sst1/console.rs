//! Standard output and standard error, either of which may be closed or full.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};

use anyhow::{Context, Result};

/// Prints a result. It gives `false` once nobody reads on, as after `| head`. That is no error,
/// and must not keep a command from writing its files or reaching its verdict.
pub fn print(text: impl Display) -> Result<bool> {
    still_read(writeln!(io::stdout(), "{text}"))
}

/// The same for the outcome of any write to standard output.
pub fn still_read(written: io::Result<()>) -> Result<bool> {
    match written {
        Ok(()) => Ok(true),
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(false),
        Err(error) => Err(error).context("cannot write to standard output"),
    }
}

/// Prints a message. If that fails, there is nowhere to say so.
pub fn tell(text: impl Display) {
    let _ = writeln!(io::stderr(), "{text}");
}
