//! Reading and writing whole files.

use std::fs::File;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::NamedTempFile;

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
        let (mut file, target) = temporary_for(path)?;
        if let Ok(old) = target.metadata() {
            // Some file systems have no permissions to keep.
            let _ = file.as_file().set_permissions(old.permissions());
        }
        let result = fill(file.as_file_mut())?;
        file.as_file().sync_all()?;
        file.persist(target).map_err(std::io::Error::from)?;
        Ok(result)
    };
    write().with_context(|| unwritable(path))
}

/// Says before long work is done whether its result could then replace `path`.
pub fn check_writable(path: &Path) -> Result<()> {
    temporary_for(path).map(drop).with_context(|| unwritable(path))
}

/// Also gives the name to rename it to, which must not destroy a device, a pipe or a link.
fn temporary_for(path: &Path) -> Result<(NamedTempFile, PathBuf)> {
    ensure!(!path.exists() || path.is_file(), "it is not a regular file");
    let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let folder = target.parent().filter(|parent| !parent.as_os_str().is_empty());
    // Created by hand so that it gets the user's usual permissions, not a secret's.
    let create = |name: &Path| File::create_new(name);
    Ok((tempfile::Builder::new().make_in(folder.unwrap_or(Path::new(".")), create)?, target))
}

/// Whether the two names lead to one file that exists.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}

fn unwritable(path: &Path) -> String {
    format!("cannot write {}", path.display())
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
    #[cfg(unix)]
    fn only_a_regular_file_is_replaced_and_it_keeps_its_links_and_permissions() {
        use std::os::unix::fs::PermissionsExt;

        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("socket");
        std::os::unix::net::UnixListener::bind(&path).unwrap();
        let error = write_atomically(&path, b"new").unwrap_err();
        assert!(format!("{error:#}").ends_with("socket: it is not a regular file"), "{error:#}");
        assert!(check_writable(&folder.path().join("missing/file")).is_err());

        let [link, target] = ["link", "target"].map(|name| folder.path().join(name));
        write_atomically(&target, b"old").unwrap();
        std::os::unix::fs::symlink(&target, &link).unwrap();
        std::fs::set_permissions(&target, PermissionsExt::from_mode(0o600)).unwrap();
        write_atomically(&link, b"new").unwrap();
        assert_eq!(target.metadata().unwrap().permissions().mode() & 0o777, 0o600);
        assert!(link.is_symlink() && read_file(&target, 3).unwrap() == "new");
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
