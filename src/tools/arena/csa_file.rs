//! The file that finished games are appended to. Nothing in it is ever overwritten.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::formats::record::csa::GAME_SEPARATOR;
use crate::util::output::lock;

/// What a file of records can start with: a comment, the version, a name, a field or the position.
const FIRST_WORDS: [&str; 8] = ["'", "V2", "V3", "N+", "N-", "$", "PI", "P1"];

pub struct CsaFile {
    file: File,
    path: PathBuf,
}

impl CsaFile {
    pub fn open(path: &Path) -> Result<Self> {
        let open = || -> Result<Self> {
            let mut file = File::options().read(true).append(true).create(true).open(path)?;
            ensure!(file.metadata()?.is_file(), "it is not a regular file");
            lock(&file)?;
            // A slip of the name would otherwise spoil an opening file or a state file.
            let start = read_from(&mut file, 0, 64)?;
            let start = String::from_utf8_lossy(&start);
            let start = start.trim_start_matches('\u{feff}').trim_start();
            ensure!(
                start.is_empty() || FIRST_WORDS.iter().any(|word| start.starts_with(word)),
                "it holds something other than CSA records"
            );
            Ok(Self { file, path: path.to_owned() })
        };
        open().with_context(|| format!("cannot write {}", path.display()))
    }

    /// Makes room for another record, and says where it will start.
    pub fn next_offset(&mut self) -> Result<u64> {
        self.edit(|file| {
            let length = file.metadata()?.len();
            let tail = read_from(file, length.saturating_sub(GAME_SEPARATOR.len() as u64 + 1), 8)?;
            match tail.as_slice() {
                [] => {}
                [b'\n', last_line @ ..] if last_line == GAME_SEPARATOR.as_bytes() => {}
                [.., b'\n'] => file.write_all(GAME_SEPARATOR.as_bytes())?,
                _ => write!(file, "\n{GAME_SEPARATOR}")?,
            }
            Ok(file.metadata()?.len())
        })
    }

    /// Appends whatever part of `record` is not yet at `offset`. Doing so again changes nothing,
    /// which lets a resumed match finish a write that a kill cut short.
    pub fn complete(&mut self, offset: u64, record: &str) -> Result<()> {
        self.edit(|file| {
            if offset > file.metadata()?.len() {
                return Ok(());
            }
            let written = read_from(file, offset, record.len())?;
            file.write_all(record.as_bytes().strip_prefix(written.as_slice()).unwrap_or_default())
        })
    }

    fn edit<T>(&mut self, edit: impl FnOnce(&mut File) -> io::Result<T>) -> Result<T> {
        edit(&mut self.file).with_context(|| format!("cannot write {}", self.path.display()))
    }
}

fn read_from(file: &mut File, offset: u64, max_bytes: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.seek(SeekFrom::Start(offset))?;
    file.take(max_bytes as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_record_cut_anywhere_is_completed_once() {
        let (folder, whole) = (tempfile::tempdir().unwrap(), "'ab\n/\nV3.0\n%TORYO\n");
        for cut in 3..=whole.len() {
            let path = folder.path().join(cut.to_string());
            std::fs::write(&path, &whole[..cut]).unwrap();
            let mut file = CsaFile::open(&path).unwrap();
            // The separator is one write, and comes before the game is saved.
            match cut {
                5 => continue,
                ..=6 => assert_eq!(file.next_offset().unwrap(), 6),
                _ => {}
            }
            file.complete(6, &whole[6..]).unwrap();
            file.complete(99, "of another file").unwrap();
            file.complete(0, "of another file").unwrap();
            assert_eq!(std::fs::read_to_string(&path).unwrap(), whole, "cut at byte {cut}");
        }
    }
}
