//! `hisshi convert`: writes the games of a file in another format.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};

use crate::formats::record::{Encoding, Format, Output, read_games};

#[derive(clap::Args)]
pub struct Arguments {
    /// Games or positions in KIF, KI2, CSA, JKF, USI or SFEN, or board diagrams
    file: PathBuf,
    /// The format to write [default: that of --output's extension]
    #[arg(long, value_name = "FORMAT", ignore_case = true, required_unless_present = "output")]
    to: Option<Format>,
    /// Write this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The encoding to write [default: shift_jis for a .kif, .ki2 or .bod file, otherwise utf-8]
    #[arg(long, ignore_case = true)]
    encoding: Option<Encoding>,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let format = arguments.to.or_else(|| Format::of_path(arguments.output.as_ref()?));
    let mut output = Output::new(format.context("--output names no format, so --to must")?);
    // Nothing is written until all has been read, so that a fault leaves no half of a file.
    read_games(&arguments.file, |record| {
        output.push(&record);
        Ok(())
    })?;
    if let Some(path) = &arguments.output {
        if let Some(warning) = output.save(path, arguments.encoding)? {
            let _ = writeln!(io::stderr(), "warning: {warning}");
        }
    } else {
        io::stdout()
            .write_all(&output.into_bytes(arguments.encoding.unwrap_or(Encoding::Utf8))?)?;
    }
    Ok(ExitCode::SUCCESS)
}
