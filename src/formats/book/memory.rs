//! A whole book in memory, to change and to write.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;

use super::entry::{Entry, add_comments, key};
use super::error::BookError;
use super::faults::Faults;
use super::load::{self, MAX_WHOLE_BYTES};
use super::source::Source;
use crate::board::Position;
use crate::util::text::{check_size, has_all};

#[derive(Debug, Default, PartialEq, Eq)]
pub struct MemoryBook {
    /// The comments on the whole book.
    pub preface: Vec<String>,
    pub(super) entries: BTreeMap<String, Entry>,
}

impl MemoryBook {
    /// Merges the book at `path` into this one.
    pub fn add_file(&mut self, path: &Path) -> Result<Faults, BookError> {
        let mut add = || {
            check_size(path.metadata()?.len(), MAX_WHOLE_BYTES)?;
            self.add(&load::from_path(path)?)
        };
        add().map_err(|error| BookError::new(path, error))
    }

    pub(super) fn add(&mut self, source: &Source) -> Result<Faults> {
        add_comments(&mut self.preface, load::preface(source)?);
        load::read_all(source, |position, entry| self.entry(position).merge(entry))
    }

    pub fn get(&self, position: &Position) -> Option<&Entry> {
        self.entries.get(&key(position))
    }

    pub fn positions(&self) -> impl Iterator<Item = Position> {
        self.entries
            .iter()
            .filter_map(|(key, entry)| format!("{key} {}", entry.move_number).parse().ok())
    }

    /// The entry of `position`, which is made if there is none.
    pub fn entry(&mut self, position: &Position) -> &mut Entry {
        let entry = self.entries.entry(key(position)).or_insert_with(|| Entry::new(position));
        entry.move_number = entry.move_number.min(position.move_number());
        entry
    }

    /// Whether nothing of `old` would be lost if this took its place.
    pub(super) fn keeps(&self, old: &Self) -> bool {
        let nothing = Entry::default();
        has_all(&self.preface, &old.preface)
            && old
                .entries
                .iter()
                .all(|(key, old)| self.entries.get(key).unwrap_or(&nothing).keeps(old))
    }
}
