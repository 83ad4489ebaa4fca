//! `hisshi convert`: writes games or training data in another format.

mod arguments;
mod data;
mod target;

use std::io::{self, Seek, Write};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};

use crate::formats::record::{self, Encoding, Format, ReadError, Record, RecordFile, RecordOutput};
use crate::tools::data::{is_training_data, records_of};
pub use arguments::Arguments;
use target::Target;

/// Standard output waits in memory up to this size, and beyond it in a file with no name.
const SPOOL_BYTES: usize = 8 << 20;

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let target = arguments.to.or_else(|| Target::of_path(arguments.output.as_ref()?));
    match target.context("--output names no format, so --to must")? {
        Target::Data(format) => data::write(arguments, format)?,
        Target::Records(format) => write_records(arguments, format)?,
    }
    Ok(ExitCode::SUCCESS)
}

fn write_records(arguments: &Arguments, format: Format) -> Result<()> {
    let Arguments { files, output, encoding, replacing, input, data, .. } = arguments;
    let has_data = files.iter().any(|file| is_training_data(file));
    // Only the main line and its scores would be left of a record that went that way.
    let consent = replacing.consent(if has_data { &[] } else { files });
    let claim = |path| RecordOutput::claim(path, format, consent, Record::keeps);
    let output = output.as_deref().map(claim).transpose()?;
    if has_data {
        let (games, path) = (data::to_games(arguments)?, &files[0]);
        return save(output, format, *encoding, || {
            let failure = (&games).rewind().err().map(Err);
            let records = failure.into_iter().chain(records_of(io::BufReader::new(&games)));
            records.map(|read| read.map_err(|cause| ReadError::Io { path: path.clone(), cause }))
        });
    }
    ensure!(
        !data.changes_anything(),
        "filters, --rescore, --shuffle and --unique are for training data"
    );
    let read = |file| RecordFile::read(file, input.encoding);
    let files = files.iter().map(read).collect::<Result<Vec<_>, _>>()?;
    save(output, format, *encoding, || files.iter().flat_map(RecordFile::records))
}

fn save<I: Iterator<Item = Result<Record, ReadError>>>(
    output: Option<RecordOutput>,
    format: Format,
    encoding: Option<Encoding>,
    records: impl Fn() -> I,
) -> Result<()> {
    if let Some(mut output) = output {
        if let Some(warning) = output.save_from(encoding, records)? {
            let _ = writeln!(io::stderr(), "warning: {warning}");
        }
    } else {
        // Nothing is printed until all has been read, so that a fault leaves no half of a file.
        let mut spool = tempfile::spooled_tempfile(SPOOL_BYTES);
        record::write_all(&mut spool, format, encoding.unwrap_or_default(), records())?;
        spool.rewind()?;
        io::copy(&mut spool, &mut io::stdout())?;
    }
    Ok(())
}
