//! Reading and writing whole files.

use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::encoding::decode;

/// Reads a text file of at most `max_bytes`, in any encoding that Japanese text is saved in.
pub fn read_file(path: &Path, max_bytes: u64) -> Result<String> {
    let read = || {
        let (file, mut bytes) = (File::open(path)?, Vec::new());
        let refusal = format!("it is larger than the limit of {max_bytes} bytes");
        ensure!(file.metadata()?.len() <= max_bytes, refusal);
        // A pipe's length is not known until it has been read.
        file.take(max_bytes + 1).read_to_end(&mut bytes)?;
        ensure!(bytes.len() as u64 <= max_bytes, refusal);
        decode(&bytes)
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}

/// The trimmed lines that are neither blank nor `#` comments, with their numbers from 1.
pub fn content_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    // Files that were joined together carry byte-order marks in the middle.
    let lines = text.lines().map(|line| line.trim_start_matches('\u{feff}').trim());
    (1..).zip(lines).filter(|(_, line)| !line.is_empty() && !line.starts_with('#'))
}

/// Replaces `path` with `bytes` so that a crash leaves either the old file or the new one.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    replace_atomically(path, |file| Ok(file.write_all(bytes)?))
}

/// As [`write_atomically`], with whatever `fill` writes.
pub fn replace_atomically<T>(path: &Path, fill: impl FnOnce(&mut File) -> Result<T>) -> Result<T> {
    let write = || -> Result<T> {
        let folder = path.parent().filter(|parent| !parent.as_os_str().is_empty());
        // Created by hand so that it gets the user's usual permissions, not a secret's.
        let mut file = tempfile::Builder::new()
            .make_in(folder.unwrap_or(Path::new(".")), |name| File::create_new(name))?;
        let result = fill(file.as_file_mut())?;
        file.as_file().sync_all()?;
        file.persist(path).map_err(std::io::Error::from)?;
        Ok(result)
    };
    write().with_context(|| format!("cannot write {}", path.display()))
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
    fn a_written_file_reads_back_within_its_limit() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file");
        write_atomically(&path, b"old").unwrap();
        write_atomically(&path, b"newer").unwrap();
        assert_eq!(read_file(&path, 5).unwrap(), "newer");
        assert!(format!("{:#}", read_file(&path, 4).unwrap_err()).contains("limit of 4 bytes"));
        assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
