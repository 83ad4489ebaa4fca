//! Joining books.

use std::path::Path;

use anyhow::{Result, ensure};

use crate::formats::book::{BookOutput, Faults, MemoryBook};
use crate::util::output::is_same_file;

/// Reads `files` into one book for `output`. Damaged entries are told to `warn` and skipped, unless
/// writing `output` would then destroy them.
pub fn merge(
    files: &[impl AsRef<Path>],
    output: &BookOutput,
    warn: fn(Faults),
) -> Result<MemoryBook> {
    let mut book = MemoryBook::default();
    for file in files.iter().map(AsRef::as_ref) {
        let faults = book.add_file(file)?;
        let would_lose = !faults.is_empty() && is_same_file(file, output.path());
        warn(faults);
        ensure!(!would_lose, "writing {} again would lose those lines", file.display());
    }
    Ok(book)
}
