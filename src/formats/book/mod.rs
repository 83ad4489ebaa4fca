//! Opening books: YaneuraOu's `.db` and `.ybb`, ShogiGUI's `.sbk` and Apery's `.bin`.
//!
//! ```
//! use hisshi::board::Position;
//! use hisshi::formats::book::{Book, BookError};
//!
//! let start = Position::start();
//! let (moves, faults) = Book::built_in().probe(&start)?;
//! assert!(faults.is_empty() && start.play(moves[0].mv).is_ok());
//! assert!(moves[0].score >= moves[1].score);
//!
//! match Book::open("my.ybb") {
//!     Ok((_book, faults)) => faults.messages().iter().for_each(|line| eprintln!("{line}")),
//!     Err(error) => assert!(matches!(error, BookError::Io { .. })),
//! }
//! # Ok::<(), BookError>(())
//! ```

mod apery;
mod choice;
mod db;
mod entry;
mod faults;
mod fixed;
#[cfg(any(test, fuzzing))]
pub(crate) mod fuzz;
mod memory;
mod output;
mod sbk;
mod source;
#[cfg(test)]
mod tests;
mod ybb;

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::Result;

pub(crate) use choice::choose;
pub use entry::BookMove;
pub(crate) use entry::{Entry, key};
pub use faults::Faults;
pub(crate) use memory::MemoryBook;
pub(crate) use output::{BookOutput, Written};
use source::{Format, Source};

use crate::board::Position;

/// Why a book could not be read. The message names the file and the cause.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BookError {
    /// The file cannot be read.
    #[error("cannot read the book {}: {cause}", .path.display())]
    Io {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// It is not a book, or is too damaged or too large to use.
    #[error("cannot read the book {}: {cause}", .path.display())]
    Invalid {
        /// The file.
        path: PathBuf,
        /// What is wrong, in words.
        cause: String,
    },
}

impl BookError {
    fn new(path: &Path, error: anyhow::Error) -> Self {
        let (path, words) = (path.to_owned(), format!("{error:#}"));
        match error.downcast() {
            Ok(cause) => Self::Io { path, cause },
            Err(_) => Self::Invalid { path, cause: words },
        }
    }
}

/// How one format finds a position.
trait Lookup: Send + Sync {
    /// Adds to `faults` what it skips, unless that was reported when the book was opened.
    fn find(&self, source: &Source, wanted: &Position, faults: &mut Faults) -> Result<Entry>;
}

/// Gives `keep` each entry of the book. A position may come more than once.
fn read_all(source: &Source, mut keep: impl FnMut(&Position, Entry)) -> Result<Faults> {
    match source.format() {
        Format::Db => db::Reader::new(source)?.read_all(|_, position, entry| keep(position, entry)),
        Format::Ybb => ybb::Ybb::open(source)?.read_all(source, keep),
        Format::Apery => apery::read_all(source, keep),
        Format::Sbk => sbk::walk(source, |_, position, entry| keep(position, entry)),
    }
}

/// A book to look positions up in. A large one that is sorted stays on disk.
pub struct Book {
    source: Source,
    lookup: Box<dyn Lookup>,
    /// The offsets of the faults that probes have given.
    reported: HashSet<u64>,
}

impl Book {
    /// The book that Hisshi plays from by default.
    pub fn built_in() -> Self {
        Self::new(Source::built_in(), Box::new(db::Sorted))
    }

    fn new(source: Source, lookup: Box<dyn Lookup>) -> Self {
        Self { source, lookup, reported: HashSet::new() }
    }

    /// Opens a book in whichever format its content shows. Damaged entries are skipped.
    pub fn open(path: impl AsRef<Path>) -> Result<(Self, Faults), BookError> {
        Self::open_path(path.as_ref()).map_err(|error| BookError::new(path.as_ref(), error))
    }

    fn open_path(path: &Path) -> Result<(Self, Faults)> {
        let source = Source::open(path)?;
        let mut faults = Faults::new(&source);
        let lookup: Box<dyn Lookup> = match source.format() {
            Format::Db if db::is_large_and_sorted(&source)? => Box::new(db::Sorted),
            Format::Db => Box::new(db::Indexed::open(&source, &mut faults)?),
            Format::Ybb => Box::new(ybb::Ybb::open(&source)?),
            Format::Apery => Box::new(apery::Apery::open(&source)?),
            Format::Sbk => Box::new(sbk::Sbk::open(&source, &mut faults)?),
        };
        Ok((Self::new(source, lookup), faults))
    }

    /// The legal moves that the book has for `position`, or else for its twin with the colours
    /// swapped, the best first. The faults are those that have not been given before.
    pub fn probe(&mut self, position: &Position) -> Result<(Vec<BookMove>, Faults), BookError> {
        let mut faults = Faults::new(&self.source);
        let mut find = |position| {
            let found = self.lookup.find(&self.source, position, &mut faults);
            found.map_err(|error| BookError::new(self.source.name(), error))
        };
        let (mut entry, twin) = (find(position)?, position.flipped());
        if entry.moves.is_empty() {
            entry = find(&twin)?;
            entry.moves.iter_mut().for_each(BookMove::flip);
        }
        entry.sort();
        faults.retain(|offset| self.reported.insert(offset));
        Ok((entry.moves, faults))
    }
}
