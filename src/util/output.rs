//! The one rule for every file that a command writes:
//!
//! - A file of another kind is not replaced, nor one that is read-only or has changed since it was claimed.
//! - A [protected](OutputFile::protect) one, which is a record or a book, is replaced only if the
//!   command read it, if nothing in it would be lost, or by force.
//! - A second writer is refused.
//! - The new content goes to `NAME.hisshi-tmp`, which is then renamed, so that a crash leaves the old
//!   file or the new one. What a kill leaves under that name, the next writer removes.
//!
//! The lock is on the file itself, so that it also keeps out commands that append. It is on the
//! temporary file while there is no other, and on Windows, where a lock would keep readers out too.

use std::fs::{self, File, Metadata, TryLockError};
use std::io::{self, ErrorKind, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Error, Result, bail, ensure};

use super::text::head;

const TEMPORARY_EXTENSION: &str = "hisshi-tmp";
/// A longer name may leave no room for that extension.
const MAX_NAME_BYTES: usize = 200;
/// A process that was just killed, or a child that is being started, holds a lock for a moment.
const LOCK_PATIENCE: Duration = Duration::from_millis(500);
/// On Windows a virus scanner, an indexer or a viewer holds a file for a moment.
const RENAME_PATIENCE: Duration = Duration::from_secs(if cfg!(windows) { 5 } else { 0 });
const RETRY_INTERVAL: Duration = Duration::from_millis(10);
/// As many as Linux follows.
const MAX_LINKS: usize = 40;

#[derive(Debug, thiserror::Error)]
pub enum OutputError {
    #[error("cannot write {}", .path.display())]
    CannotWrite { path: PathBuf, source: Error },
    #[error("{} would be replaced, and is not {wanted}", .path.display())]
    OtherKind { path: PathBuf, wanted: &'static str },
    #[error("it is not a regular file")]
    NotRegular,
    #[error("it is read-only")]
    ReadOnly,
    #[error("another running command is writing it")]
    Busy,
    #[error("what it holds would be lost, and only --force replaces it")]
    Loss,
    #[error("something else has changed it")]
    Changed,
    #[error("{cause}, so the new version is in {}", .spare.display())]
    Spared { cause: Error, spare: PathBuf },
}

/// What a command writes, and so what it may replace. An empty file is of every kind.
pub struct Kind {
    /// As in "it is not a book".
    pub name: &'static str,
    /// Whether a file is one, given its path and its first 64 KB.
    pub recognises: fn(&Path, &[u8]) -> bool,
}

/// What lets a command replace a protected file whatever it holds.
#[derive(Clone, Copy, Default)]
pub struct Consent<'a> {
    /// The files whose content the command carries into its output.
    pub inputs: &'a [PathBuf],
    pub force: bool,
}

impl Consent<'_> {
    pub fn is_input(&self, path: &Path) -> bool {
        self.inputs.iter().any(|input| is_same_file(input, path))
    }
}

/// Whether all that the file at a path holds is also in these new bytes.
type IsKept = Box<dyn Fn(&Path, Vec<u8>) -> bool + Send + Sync>;

/// The right to replace a file, for as long as this lives.
pub struct OutputFile {
    /// As the user gave it.
    path: PathBuf,
    /// Where its links lead.
    target: PathBuf,
    /// What the file was when it was claimed or last written.
    stamp: Option<Stamp>,
    /// The test that the first write must pass.
    protection: Option<IsKept>,
    /// Each is kept open for its lock.
    locked_target: Option<File>,
    temporary: Option<Temporary>,
}

impl OutputFile {
    /// Call this before any long work, and before reading a file that is to be written again.
    pub fn claim(path: &Path, kind: &Kind) -> Result<Self> {
        let file = Self::claim_any(path)?;
        let head = head(&file.target).map_err(|error| unwritable(path, error))?;
        ensure!(
            head.is_empty() || (kind.recognises)(path, &head),
            OutputError::OtherKind { path: path.to_owned(), wanted: kind.name }
        );
        Ok(file)
    }

    fn claim_any(path: &Path) -> Result<Self> {
        let claim = || -> Result<Self> {
            ensure!(!path.exists() || path.is_file(), OutputError::NotRegular);
            ensure!(!is_read_only(path), OutputError::ReadOnly);
            let target = follow_links(path)?;
            let (temporary, locked_target) = until_free(|| lock_both(&target))?;
            let temporary = locked_target.is_none().then_some(temporary);
            let (path, stamp) = (path.to_owned(), Stamp::of(&target));
            Ok(Self { path, target, stamp, protection: None, locked_target, temporary })
        };
        claim().map_err(|error| unwritable(path, error))
    }

    /// Lets the file be replaced only with `consent`, or by bytes for which `is_kept` holds.
    pub fn protect(
        &mut self,
        consent: Consent,
        is_kept: impl Fn(&Path, Vec<u8>) -> bool + Send + Sync + 'static,
    ) {
        let is_empty = self.stamp.is_none_or(|Stamp(size, ..)| size == 0);
        if !(is_empty || consent.force || consent.is_input(&self.path)) {
            self.protection = Some(Box::new(is_kept));
        }
    }

    /// Refuses a protected file before any long work, if it is already plain that it cannot be kept.
    pub fn foresee(&self, can_be_kept: impl FnOnce(&Path) -> bool) -> Result<()> {
        let is_safe = self.protection.is_none() || can_be_kept(&self.path);
        if is_safe { Ok(()) } else { Err(unwritable(&self.path, OutputError::Loss)) }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Replaces the file with `bytes`. This may be done any number of times.
    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.replace(|file| Ok(file.write_all(bytes)?))
    }

    /// As [`Self::write`], with whatever `fill` writes.
    pub fn replace<T>(&mut self, fill: impl FnOnce(&mut File) -> Result<T>) -> Result<T> {
        let replaced = self.fill_and_rename(fill);
        if self.locked_target.is_none() {
            self.temporary = Temporary::create(&self.target).ok().flatten();
        }
        replaced.map_err(|error| unwritable(&self.path, error))
    }

    fn fill_and_rename<T>(&mut self, fill: impl FnOnce(&mut File) -> Result<T>) -> Result<T> {
        let mut temporary = match self.temporary.take() {
            Some(temporary) => temporary,
            None => until_free(|| Temporary::create(&self.target))?,
        };
        if let Ok(old) = self.target.metadata() {
            // Some file systems have no permissions to keep.
            let _ = temporary.file.set_permissions(old.permissions());
        }
        let result = fill(&mut temporary.file)?;
        if let Some(is_kept) = &self.protection
            && self.target.exists()
        {
            // Through the handle, as on Windows its lock keeps any other reader out.
            let mut new = Vec::new();
            temporary.file.rewind()?;
            temporary.file.read_to_end(&mut new)?;
            ensure!(
                holds_exactly(&self.target, &new)? || is_kept(&self.path, new),
                OutputError::Loss
            );
        }
        temporary.file.sync_all()?;
        let renamed = match Stamp::of(&self.target) {
            now @ Some(_) if now != self.stamp => Err(Error::new(OutputError::Changed)),
            _ => retry(RENAME_PATIENCE, || temporary.rename(&self.target)).map_err(Into::into),
        };
        if let Err(cause) = renamed {
            let spare = spare_name(&self.target);
            ensure!(temporary.rename(&spare).is_ok(), cause);
            bail!(OutputError::Spared { cause, spare });
        }
        self.locked_target = cfg!(unix).then(|| temporary.file.try_clone()).transpose()?;
        drop(temporary);
        (self.stamp, self.protection) = (Stamp::of(&self.target), None);
        Ok(result)
    }
}

/// Claims a file that is appended to, until it is closed.
pub fn lock(file: &File) -> Result<()> {
    // The superuser can open it all the same.
    ensure!(!file.metadata()?.permissions().readonly(), OutputError::ReadOnly);
    until_free(|| Ok((!cfg!(unix) || try_lock(file)).then_some(())))
}

/// Whether the two names lead to one file that exists.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}

/// A rename asks only for the folder's permission, so it would replace such a file.
fn is_read_only(path: &Path) -> bool {
    let is_denied = |error: io::Error| error.kind() == ErrorKind::PermissionDenied;
    path.metadata().is_ok_and(|metadata| metadata.permissions().readonly())
        || File::options().append(true).open(path).is_err_and(is_denied)
}

/// The file that `path` stands for, which need not exist.
fn follow_links(path: &Path) -> Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        let Ok(next) = path.read_link() else { return Ok(path) };
        path.pop();
        path.push(next);
    }
    bail!("its links form a loop")
}

fn holds_exactly(path: &Path, bytes: &[u8]) -> io::Result<bool> {
    Ok(path.metadata()?.len() == bytes.len() as u64 && fs::read(path)? == bytes)
}

fn unwritable(path: &Path, source: impl Into<Error>) -> Error {
    OutputError::CannotWrite { path: path.to_owned(), source: source.into() }.into()
}

/// Enough to tell that a file has been written or replaced.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Stamp(u64, Option<SystemTime>, u64);

impl Stamp {
    fn of(path: &Path) -> Option<Self> {
        let metadata = path.metadata().ok()?;
        Some(Self(metadata.len(), metadata.modified().ok(), inode(&metadata)))
    }
}

#[cfg(unix)]
fn inode(metadata: &Metadata) -> u64 {
    std::os::unix::fs::MetadataExt::ino(metadata)
}

#[cfg(not(unix))]
fn inode(_: &Metadata) -> u64 {
    0
}

/// A locked file beside the target, which is removed unless it gets another name.
struct Temporary {
    file: File,
    path: Option<PathBuf>,
}

impl Temporary {
    /// `None` if the name is taken. If that is by a writer that died, it is freed for the next try.
    fn create(target: &Path) -> io::Result<Option<Self>> {
        let name = target.file_name().unwrap_or_default().as_encoded_bytes();
        let path = match name.len() {
            ..=MAX_NAME_BYTES => target.to_owned(),
            _ => target.with_file_name(crc32fast::hash(name).to_string()),
        };
        let path = path.with_added_extension(TEMPORARY_EXTENSION);
        // Another writer may remove or rename the file between its opening and its locking.
        let is_ours = |file: &File| {
            try_lock(file)
                && path.symlink_metadata().is_ok_and(|named| {
                    file.metadata().is_ok_and(|open| inode(&open) == inode(&named))
                })
        };
        match File::create_new(&path) {
            Ok(file) => Ok(is_ours(&file).then(|| Self { file, path: Some(path) })),
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                let left = path.is_file().then(|| File::open(&path).ok()).flatten();
                if left.as_ref().is_some_and(is_ours) {
                    fs::remove_file(&path)?;
                }
                Ok(None)
            }
            Err(error) => Err(error),
        }
    }

    fn rename(&mut self, to: &Path) -> io::Result<()> {
        self.path.iter().try_for_each(|path| fs::rename(path, to))?;
        self.path = None;
        Ok(())
    }
}

impl Drop for Temporary {
    fn drop(&mut self) {
        let _ = self.path.as_ref().map(fs::remove_file);
    }
}

/// The temporary file comes first: whoever has it knows that the target is not being replaced.
fn lock_both(target: &Path) -> io::Result<Option<(Temporary, Option<File>)>> {
    let Some(temporary) = Temporary::create(target)? else { return Ok(None) };
    let existing = cfg!(unix).then(|| File::open(target).ok()).flatten();
    Ok(existing.as_ref().is_none_or(try_lock).then_some((temporary, existing)))
}

/// File systems that have no locks are let through.
fn try_lock(file: &File) -> bool {
    !matches!(file.try_lock(), Err(TryLockError::WouldBlock))
}

fn until_free<T>(mut attempt: impl FnMut() -> io::Result<Option<T>>) -> Result<T> {
    Ok(retry(LOCK_PATIENCE, || attempt().transpose().ok_or(OutputError::Busy))??)
}

fn retry<T, E>(patience: Duration, mut attempt: impl FnMut() -> Result<T, E>) -> Result<T, E> {
    let deadline = Instant::now() + patience;
    loop {
        match attempt() {
            Err(_) if Instant::now() < deadline => std::thread::sleep(RETRY_INTERVAL),
            result => return result,
        }
    }
}

/// `game.new1.kif` for `game.kif`.
fn spare_name(target: &Path) -> PathBuf {
    let extension = target.extension().unwrap_or_default();
    let name =
        |number| target.with_extension(format!("new{number}")).with_added_extension(extension);
    (1..u32::MAX).map(name).find(|name| name.symlink_metadata().is_err()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    const BUSY: &str = "another running command is writing it";
    const NOTE: Kind = Kind { name: "a note", recognises: |_, head| head.starts_with(b"note") };

    #[track_caller]
    fn assert_refused<T>(result: Result<T>, cause: &str) {
        let error = format!("{:#}", result.err().unwrap());
        assert!(error.contains(cause), "{error}");
    }

    fn write_note(path: &Path, bytes: &[u8]) -> Result<()> {
        OutputFile::claim(path, &NOTE)?.write(bytes)
    }

    fn names(folder: &Path) -> Vec<String> {
        let name = |entry: io::Result<fs::DirEntry>| entry.unwrap().file_name().into_string();
        let mut names = Vec::from_iter(fs::read_dir(folder).unwrap().flat_map(name));
        names.sort();
        names
    }

    #[test]
    fn a_file_of_another_kind_is_kept() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file");
        fs::write(&path, "a letter").unwrap();
        assert_refused(write_note(&path, b"note"), "would be replaced, and is not a note");
        assert_eq!((fs::read(&path).unwrap(), names(folder.path()).len()), (b"a letter".into(), 1));
    }

    #[test]
    fn a_protected_file_needs_consent_unless_it_is_kept() {
        let folder = tempfile::tempdir().unwrap();
        let inputs = [folder.path().join("file")];
        let replace = |consent, bytes: &[u8]| {
            fs::write(&inputs[0], "note 1").unwrap();
            let mut file = OutputFile::claim(&inputs[0], &NOTE)?;
            file.protect(consent, |_, new| new == b"note 1 and 2");
            file.write(bytes).and_then(|()| file.write(b"note 3"))
        };
        let none = Consent::default();
        assert_refused(replace(none, b"note 2"), "only --force replaces it");
        assert_eq!(
            (fs::read(&inputs[0]).unwrap(), names(folder.path()).len()),
            (b"note 1".into(), 1)
        );
        replace(none, b"note 1").unwrap();
        replace(none, b"note 1 and 2").unwrap();
        replace(Consent { force: true, ..none }, b"note 2").unwrap();
        replace(Consent { inputs: &inputs, ..none }, b"note 2").unwrap();
    }

    #[test]
    fn a_read_only_file_is_kept() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file");
        write_note(&path, b"note 1").unwrap();
        let mut permissions = path.metadata().unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(&path, permissions).unwrap();
        assert_refused(write_note(&path, b"note 2"), "it is read-only");
        assert_refused(lock(&File::open(&path).unwrap()), "it is read-only");
        assert_eq!(fs::read(&path).unwrap(), b"note 1");
    }

    #[test]
    #[cfg(unix)]
    fn a_link_to_no_file_has_its_target_written() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name| folder.path().join(name);
        for (link, target) in [("first", "second"), ("second", "target"), ("loop", "loop")] {
            std::os::unix::fs::symlink(target, path(link)).unwrap();
        }
        write_note(&path("first"), b"note").unwrap();
        assert!(path("first").is_symlink() && path("second").is_symlink());
        assert_eq!(fs::read(path("target")).unwrap(), b"note");
        assert_refused(write_note(&path("loop"), b"note"), "its links form a loop");
    }

    #[test]
    fn a_second_writer_is_refused_before_and_after_a_save() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("x".repeat(250));
        let mut first = OutputFile::claim(&path, &NOTE).unwrap();
        assert_refused(OutputFile::claim(&path, &NOTE), BUSY);
        first.write(b"note 1").unwrap();
        first.write(b"note 2").unwrap();
        assert_refused(write_note(&path, b"note 3"), BUSY);
        drop(first);
        assert_eq!((fs::read(&path).unwrap(), names(folder.path()).len()), (b"note 2".into(), 1));
        if cfg!(unix) {
            let appended = File::open(&path).unwrap();
            lock(&appended).unwrap();
            assert_refused(OutputFile::claim(&path, &NOTE), BUSY);
        }
    }

    #[test]
    fn a_file_that_changed_is_kept_and_so_is_the_new_version() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.txt");
        let mut file = OutputFile::claim(&path, &NOTE).unwrap();
        file.write(b"note").unwrap();
        fs::write(&path, "note, edited").unwrap();
        assert_refused(file.write(b"note 2"), "has changed it, so the new version is in");
        drop(file);
        let content = |name: String| fs::read_to_string(folder.path().join(name)).unwrap();
        assert_eq!(names(folder.path()), ["a.new1.txt", "a.txt"]);
        assert!(names(folder.path()).into_iter().map(content).eq(["note 2", "note, edited"]));
    }

    #[test]
    fn what_a_kill_left_is_removed_by_the_next_writer() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("a.txt.hisshi-tmp"), "half a not").unwrap();
        write_note(&folder.path().join("a.txt"), b"note").unwrap();
        assert_eq!(names(folder.path()), ["a.txt"]);
    }

    #[test]
    fn a_refusal_that_passes_is_waited_out() {
        let mut answers = [Err("held"), Err("held"), Ok(3), Err("held")].into_iter();
        assert_eq!(retry(Duration::from_secs(60), || answers.next().unwrap()), Ok(3));
        assert_eq!(retry(Duration::ZERO, || answers.next().unwrap()), Err("held"));
    }

    #[test]
    #[cfg(unix)]
    fn only_a_regular_file_is_replaced_and_it_keeps_its_links_and_permissions() {
        use std::os::unix::fs::PermissionsExt;

        let folder = tempfile::tempdir().unwrap();
        assert_refused(write_note(folder.path(), b"note 2"), "it is not a regular file");
        assert!(OutputFile::claim(&folder.path().join("missing/file"), &NOTE).is_err());

        let [link, target] = ["link", "target"].map(|name| folder.path().join(name));
        write_note(&target, b"note 1").unwrap();
        std::os::unix::fs::symlink(&target, &link).unwrap();
        fs::set_permissions(&target, PermissionsExt::from_mode(0o600)).unwrap();
        write_note(&link, b"note 2").unwrap();
        assert_eq!(target.metadata().unwrap().permissions().mode() & 0o777, 0o600);
        assert!(link.is_symlink() && fs::read(&target).unwrap() == b"note 2");
    }
}
