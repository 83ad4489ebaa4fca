//! A whole book in memory, to change and to write.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, ensure};

use super::source::MAX_WHOLE_BYTES;
use super::{BookError, BookOutput, Entry, Faults, Source, Written, key, read_all};
use crate::board::Position;

#[derive(Debug, Default, PartialEq, Eq)]
pub struct MemoryBook(BTreeMap<String, Entry>);

impl MemoryBook {
    /// Merges the book at `path` into this one.
    pub fn add_file(&mut self, path: &Path) -> Result<Faults, BookError> {
        let mut add = || {
            ensure!(
                path.metadata()?.len() <= MAX_WHOLE_BYTES,
                "it is larger than the limit of {MAX_WHOLE_BYTES} bytes"
            );
            read_all(&Source::open(path)?, |position, entry| self.entry(position).merge(entry))
        };
        add().map_err(|error| BookError::new(path, error))
    }

    pub fn get(&self, position: &Position) -> Option<&Entry> {
        self.0.get(&key(position))
    }

    /// The entry of `position`, which is made if there is none.
    pub fn entry(&mut self, position: &Position) -> &mut Entry {
        let entry = self.0.entry(key(position)).or_insert_with(|| Entry::new(position));
        entry.move_number = entry.move_number.min(position.move_number());
        entry
    }

    pub fn write(&mut self, output: &mut BookOutput) -> Result<Written> {
        self.0.values_mut().for_each(Entry::sort);
        output.write(self.0.iter().map(|(key, entry)| (key.as_str(), entry)))
    }
}
