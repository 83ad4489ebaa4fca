//! Reading whole text files.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::Path;

use anyhow::Result;

use super::encoding::decode;
use super::error::{CannotRead, TextError};

/// How much of a file is read to tell its kind.
const HEAD_BYTES: u64 = 64 << 10;

/// Reads a text file of at most `max_bytes`, in UTF-8, Shift_JIS, or UTF-16 with its mark.
pub fn read_file(path: &Path, max_bytes: u64) -> Result<String> {
    let read = read_bytes(path, max_bytes).and_then(|bytes| decode(bytes, None, |_| false));
    Ok(read.map_err(|source| CannotRead { path: path.to_owned(), source })?.0)
}

/// Reads a file or a pipe of at most `max_bytes`.
pub fn read_bytes(path: &Path, max_bytes: u64) -> io::Result<Vec<u8>> {
    let (file, mut bytes) = (File::open(path)?, Vec::new());
    let size = file.metadata()?.len();
    if size <= max_bytes {
        bytes.reserve_exact(size as usize + 1);
        // A pipe's length is not known until it has been read.
        file.take(max_bytes + 1).read_to_end(&mut bytes)?;
    }
    check_size(size.max(bytes.len() as u64), max_bytes).map(|()| bytes)
}

/// The first 64 KB of a file. Empty if there is no such file.
pub fn head(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    match File::open(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => {}
        file => drop(file?.take(HEAD_BYTES).read_to_end(&mut bytes)?),
    }
    Ok(bytes)
}

pub fn check_size(size: u64, max_bytes: u64) -> io::Result<()> {
    if size <= max_bytes { Ok(()) } else { Err(TextError::TooLarge(max_bytes).into()) }
}

/// The trimmed lines that are neither blank nor `#` comments, with their numbers from 1.
pub fn content_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    // Files that were joined together carry byte-order marks in the middle.
    let lines = text.lines().map(|line| line.trim_start_matches('\u{feff}').trim());
    (1..).zip(lines).filter(|(_, line)| !line.is_empty() && !line.starts_with('#'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn content_lines_keep_their_numbers() {
        let lines: Vec<_> = content_lines("# title\n\n a \n\u{feff}b").collect();
        assert_eq!(lines, [(3, "a"), (4, "b")]);
    }

    #[test]
    fn a_file_is_read_within_its_limit() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, "12345").unwrap();
        assert_eq!(read_file(file.path(), 5).unwrap(), "12345");
        let error = read_file(file.path(), 4).unwrap_err();
        assert!(format!("{error:#}").contains("limit of 4 bytes"));
    }
}
