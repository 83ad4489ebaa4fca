//! A whole book in memory, to change and to write.

use std::collections::BTreeMap;
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::entry::{Entry, key};
use super::faults::Faults;
use super::reader::Reader;
use super::source::{SIGNATURE, Source, VERSION, unreadable};
use crate::board::Position;
use crate::util::text::{one_line, replace_atomically};

const MAX_FILE_BYTES: u64 = 1 << 30;

#[derive(Debug, Default, PartialEq, Eq)]
pub struct MemoryBook(BTreeMap<String, Entry>);

impl MemoryBook {
    /// Merges the book at `path` into this one.
    pub fn add_file(&mut self, path: &Path) -> Result<Faults> {
        let mut add = || {
            ensure!(
                path.metadata()?.len() <= MAX_FILE_BYTES,
                "it is larger than the limit of {MAX_FILE_BYTES} bytes"
            );
            let source = Source::open(path)?;
            Reader::new(&source)?.read_all(|_, position, entry| self.entry(position).merge(entry))
        };
        add().with_context(|| unreadable(path))
    }

    pub fn len(&self) -> usize {
        self.0.len()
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

    /// Keeps the entries for which `change` says so.
    pub fn retain(&mut self, mut change: impl FnMut(&mut Entry) -> bool) {
        self.0.retain(|_, entry| change(entry));
    }

    pub fn write(&mut self, path: &Path) -> Result<()> {
        replace_atomically(path, |file| {
            let mut output = BufWriter::new(file);
            writeln!(output, "{SIGNATURE} {VERSION}")?;
            for (key, entry) in &mut self.0 {
                entry.sort();
                writeln!(output, "sfen {key} {}", entry.move_number)?;
                write_comments(&mut output, &entry.comments)?;
                for book_move in &entry.moves {
                    writeln!(output, "{book_move}")?;
                    write_comments(&mut output, &book_move.comments)?;
                }
            }
            Ok(output.flush()?)
        })
    }
}

fn write_comments(output: &mut impl Write, comments: &[String]) -> std::io::Result<()> {
    comments.iter().try_for_each(|comment| writeln!(output, "#{}", one_line(comment)))
}
