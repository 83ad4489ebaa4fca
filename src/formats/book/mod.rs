//! Opening books in YaneuraOu's `.db` format. `docs/books.md` describes it.

mod choice;
mod entry;
mod faults;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod memory;
mod reader;
mod sorted;
mod source;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Context, Result};

pub use choice::choose;
pub use entry::{BookMove, Entry};
pub use faults::Faults;
pub use memory::MemoryBook;
use reader::Reader;
use source::Source;

use crate::board::Position;

/// A book that is looked up where it lies.
pub struct Book {
    source: Source,
    /// Each position's key and offset, sorted. A large sorted file needs none.
    index: Option<Vec<(u64, u64)>>,
    /// The offsets of the faults that probes have given.
    reported: HashSet<u64>,
}

impl Book {
    /// The book of `book/default.db`.
    pub fn built_in() -> Self {
        Self::new(Source::built_in(), None)
    }

    fn new(source: Source, index: Option<Vec<(u64, u64)>>) -> Self {
        Self { source, index, reported: HashSet::new() }
    }

    pub fn open(path: &Path) -> Result<(Self, Faults)> {
        let open = || -> Result<_> {
            let source = Source::open(path)?;
            let mut reader = Reader::new(&source)?;
            if source.is_on_disk() && sorted::seems_sorted(&mut reader)? {
                return Ok((Self::new(source.clone(), None), Faults::new(&source)));
            }
            let mut index = Vec::new();
            let faults =
                reader.read_all(|offset, position, _| index.push((position.key(), offset)))?;
            index.sort_unstable();
            Ok((Self::new(source, Some(index)), faults))
        };
        open().with_context(|| source::unreadable(path))
    }

    /// The legal moves that the book has for `position`, or else for its twin with the colours
    /// swapped, the best first. The faults are those that have not been given before.
    pub fn probe(&mut self, position: &Position) -> Result<(Vec<BookMove>, Faults)> {
        let probe = || -> Result<_> {
            let mut reader = Reader::new(&self.source)?;
            let mut entry = self.find(&mut reader, position)?;
            if entry.moves.is_empty() {
                entry = self.find(&mut reader, &position.flipped())?;
                entry.moves.iter_mut().for_each(BookMove::flip);
            }
            entry.sort();
            let faults =
                if self.index.is_some() { Faults::new(&self.source) } else { reader.faults };
            Ok((entry.moves, faults))
        };
        let (moves, mut faults) =
            probe().with_context(|| source::unreadable(self.source.name()))?;
        faults.retain(|offset| self.reported.insert(offset));
        Ok((moves, faults))
    }

    /// A position may be listed several times, under different move numbers.
    fn find(&self, reader: &mut Reader, wanted: &Position) -> Result<Entry> {
        let offsets = match &self.index {
            None => sorted::find(reader, &entry::key(wanted))?,
            Some(index) => {
                let first = index.partition_point(|&(key, _)| key < wanted.key());
                let same = index[first..].iter().take_while(|&&(key, _)| key == wanted.key());
                same.map(|&(_, offset)| offset).collect()
            }
        };
        let mut all = Entry::new(wanted);
        for offset in offsets {
            reader.go_to(offset)?;
            if let Some((_, position, entry)) = reader.next_entry()?
                && position == *wanted
            {
                all.merge(entry);
            }
        }
        Ok(all)
    }
}
