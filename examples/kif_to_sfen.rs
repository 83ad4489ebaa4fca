//! Prints the SFEN of every position in a folder of KIF files.
//!
//! ```sh
//! cargo run --example kif_to_sfen -- FOLDER
//! ```

use std::error::Error;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use hisshi::formats::record::{Format, RecordFile};

fn main() -> Result<(), Box<dyn Error>> {
    let folder = PathBuf::from(std::env::args_os().nth(1).ok_or("usage: kif_to_sfen FOLDER")?);
    let entries = folder.read_dir()?.map(|entry| Ok(entry?.path()));
    let mut paths = entries.collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| Format::of_path(path) == Some(Format::Kif));
    paths.sort();

    let mut output = BufWriter::new(io::stdout().lock());
    for path in paths {
        // With no encoding given, each file's own is found.
        let read = RecordFile::read(&path, None).and_then(|file| file.records().collect());
        // An error names the file and the line, and one bad file need not stop the rest.
        let records: Vec<_> = read.inspect_err(|error| eprintln!("{error}")).unwrap_or_default();
        for record in records {
            for position in record.game().positions() {
                writeln!(output, "{position}")?;
            }
        }
    }
    Ok(output.flush()?)
}
