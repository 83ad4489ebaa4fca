//! Reading whole text files.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::Path;

use anyhow::{Context, Result};

use super::encoding::{InputEncoding, decode};

/// Reads a text file of at most `max_bytes`, in whatever encoding it has.
pub fn read_file(path: &Path, max_bytes: u64) -> Result<String> {
    let read = read_file_as(path, max_bytes, None);
    Ok(read.with_context(|| format!("cannot read {}", path.display()))?.0)
}

/// As [`read_file`], unless `encoding` overrides it. Also gives the encoding that was used.
pub fn read_file_as(
    path: &Path,
    max_bytes: u64,
    encoding: Option<InputEncoding>,
) -> io::Result<(String, InputEncoding)> {
    let (file, mut bytes) = (File::open(path)?, Vec::new());
    let size = file.metadata()?.len();
    if size <= max_bytes {
        bytes.reserve_exact(size as usize + 1);
        // A pipe's length is not known until it has been read.
        file.take(max_bytes + 1).read_to_end(&mut bytes)?;
    }
    if size.max(bytes.len() as u64) > max_bytes {
        let refusal = format!("it is larger than the limit of {max_bytes} bytes");
        return Err(io::Error::new(ErrorKind::FileTooLarge, refusal));
    }
    decode(bytes, encoding)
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
