//! `sst1 assemble`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use serde_json::json;
use sst1::trace::text::Parser;
use sst1::trace::{Compression, Writer};

use crate::console::print;
use crate::input::{decode_text, open_with_progress};
use crate::output::{counted, write_whole};

/// Turn text, as `dump` prints it or as typed by hand, into a trace
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sst1 assemble test.txt -o test.bus")]
pub struct Args {
    /// The text
    text: PathBuf,
    /// The trace to write, compressed if its name ends in .zst
    #[arg(short, long, value_name = "TRACE")]
    output: PathBuf,
    /// Print a JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    let name = || args.text.display().to_string();
    let (file, progress) = open_with_progress(&args.text)?;
    let parser = Parser::new(decode_text(file)).with_context(name)?;
    let mut records = 0_u64;
    write_whole(&args.output, &[&args.text], |output| {
        let mut writer = Writer::new(output, parser.start(), Compression::for_path(&args.output))?;
        for record in parser {
            writer.push(record.with_context(name)?)?;
            records += 1;
        }
        writer.finish()?;
        Ok(())
    })?;
    progress.finish_and_clear();

    let output = args.output.display().to_string();
    let report = if args.json {
        json!({ "output": output, "records": records }).to_string()
    } else {
        format!("{output}: {}", counted(records, "record"))
    };
    print(report).map(drop)
}
