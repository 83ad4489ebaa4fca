//! Opening books: YaneuraOu's `.db` and `.ybb`, ShogiGUI's `.sbk`, Apery's `.bin`, and our `.hbk`.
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
//! let (mut mine, _) = Book::from_bytes(format!("sfen {start}\n2g2f none 30 20 1"))?;
//! assert_eq!(mine.probe(&start)?.0[0].depth, Some(20));
//!
//! match Book::open("my.ybb") {
//!     Ok((_book, faults)) => faults.messages().iter().for_each(|line| eprintln!("{line}")),
//!     Err(error) => assert!(matches!(error, BookError::Io { .. })),
//! }
//! # Ok::<(), BookError>(())
//! ```

mod apery;
#[cfg(feature = "engine")]
mod choice;
mod compact;
mod db;
mod entry;
mod error;
mod faults;
mod fixed;
#[cfg(all(feature = "cli", any(test, fuzzing)))]
pub(crate) mod fuzz;
mod load;
mod lookup;
#[cfg(feature = "cli")]
mod memory;
#[cfg(feature = "cli")]
mod output;
mod sbk;
mod source;
#[cfg(all(feature = "cli", test))]
mod tests;
mod ybb;

use std::collections::HashSet;
use std::path::Path;

use anyhow::Result;

#[cfg(feature = "python")]
pub(crate) use apery::key as apery_key;
#[cfg(feature = "engine")]
pub(crate) use choice::choose;
pub use entry::BookMove;
pub(crate) use entry::{Entry, key};
pub use error::BookError;
pub use faults::Faults;
use lookup::Lookup;
#[cfg(feature = "cli")]
pub(crate) use memory::MemoryBook;
#[cfg(feature = "cli")]
pub(crate) use output::{BookOutput, Written};
use source::Source;

use crate::board::Position;

/// A book to look positions up in. A large file stays on disk.
pub struct Book {
    source: Source,
    lookup: Box<dyn Lookup>,
    /// The offsets of the faults that probes have given.
    reported: HashSet<u64>,
}

impl Book {
    /// The book that Hisshi plays from by default.
    pub fn built_in() -> Self {
        let source = Source::built_in();
        let (lookup, _) = load::lookup(&source).expect("the built-in book is sound");
        Self::new(source, lookup)
    }

    fn new(source: Source, lookup: Box<dyn Lookup>) -> Self {
        Self { source, lookup, reported: HashSet::new() }
    }

    /// Opens a book in whichever format its content shows. Damaged entries are skipped.
    pub fn open(path: impl AsRef<Path>) -> Result<(Self, Faults), BookError> {
        Self::load(path.as_ref(), load::from_path(path.as_ref()))
    }

    /// As [`Self::open`], for a book that is in memory. Errors and faults call it `bytes`.
    pub fn from_bytes(bytes: impl Into<Vec<u8>>) -> Result<(Self, Faults), BookError> {
        let name = Path::new("bytes");
        Self::load(name, load::from_bytes(name, bytes.into()))
    }

    fn load(name: &Path, source: Result<Source>) -> Result<(Self, Faults), BookError> {
        let opened = source.and_then(|source| {
            let (lookup, faults) = load::lookup(&source)?;
            Ok((Self::new(source, lookup), faults))
        });
        opened.map_err(|error| BookError::new(name, error))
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
