//! `hisshi convert`: writes the games of a file in another format.

use std::io::{self, Seek, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};

use super::inputs::InputOptions;
use super::outputs::OutputOptions;
use crate::formats::record::{self, Encoding, Format, Record, RecordFile, RecordOutput};

/// Standard output waits in memory up to this size, and beyond it in a file with no name.
const SPOOL_BYTES: usize = 8 << 20;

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
    #[command(flatten)]
    replacing: OutputOptions,
    #[command(flatten)]
    input: InputOptions,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let Arguments { file, to, output, encoding, replacing, input } = arguments;
    let format = to.or_else(|| Format::of_path(output.as_ref()?));
    let format = format.context("--output names no format, so --to must")?;
    let consent = replacing.consent(std::slice::from_ref(file));
    let claim = |path| RecordOutput::claim(path, format, consent, Record::keeps);
    let output = output.as_deref().map(claim).transpose()?;
    let file = RecordFile::read(file, input.encoding)?;
    if let Some(mut output) = output {
        if let Some(warning) = output.save_from(*encoding, || file.records())? {
            let _ = writeln!(io::stderr(), "warning: {warning}");
        }
    } else {
        // Nothing is printed until all has been read, so that a fault leaves no half of a file.
        let mut spool = tempfile::spooled_tempfile(SPOOL_BYTES);
        record::write_all(&mut spool, format, encoding.unwrap_or_default(), file.records())?;
        spool.rewind()?;
        io::copy(&mut spool, &mut io::stdout())?;
    }
    Ok(ExitCode::SUCCESS)
}
