//! Reading and writing whole files.

use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use encoding_rs::{Encoding, SHIFT_JIS, UTF_8};

/// Reads a text file of at most `max_bytes`: UTF-8, Shift_JIS, or UTF-16 with a byte-order mark.
pub fn read_file(path: &Path, max_bytes: u64) -> Result<String> {
    let read = || {
        let mut bytes = Vec::new();
        File::open(path)?.take(max_bytes + 1).read_to_end(&mut bytes)?;
        ensure!(
            bytes.len() as u64 <= max_bytes,
            "it is larger than the limit of {max_bytes} bytes"
        );
        decode(&bytes)
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}

fn decode(bytes: &[u8]) -> Result<String> {
    let (encodings, body) = match Encoding::for_bom(bytes) {
        Some((encoding, bom_length)) => (vec![encoding], &bytes[bom_length..]),
        None => (vec![UTF_8, SHIFT_JIS], bytes),
    };
    let decoded = encodings
        .iter()
        .find_map(|encoding| encoding.decode_without_bom_handling_and_without_replacement(body));
    match decoded {
        Some(text) if !text.contains('\0') => Ok(text.replace("\r\n", "\n").replace('\r', "\n")),
        _ => bail!("it is not UTF-8, Shift_JIS or marked UTF-16 text"),
    }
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
    fn every_usual_encoding_reads_the_same() {
        let utf16: Vec<u8> =
            "\u{feff}将棋\r\nb".encode_utf16().flat_map(u16::to_le_bytes).collect();
        let forms: [&[u8]; 4] =
            ["将棋\rb".as_bytes(), "\u{feff}将棋\r\nb".as_bytes(), b"\x8f\xab\x8a\xfb\nb", &utf16];
        for bytes in forms {
            assert_eq!(decode(bytes).unwrap(), "将棋\nb");
        }
        assert!(decode(b"a\0b\0").is_err());
        assert!(decode(b"\xff\xff").is_err());
    }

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
