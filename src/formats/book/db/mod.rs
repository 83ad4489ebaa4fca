//! YaneuraOu's text format. `docs/books.md` describes it.

mod reader;
mod sorted;

use std::borrow::Borrow;
use std::io::{self, Write};

use anyhow::{Result, ensure};

pub use reader::Reader;
pub use sorted::seems_sorted;

use super::{Entry, Faults, Lookup, Source, key};
use crate::board::{Position, excerpt};
use crate::util::text::one_line;

const SIGNATURE: &str = "#YANEURAOU-DB2016";
const VERSION: &str = "1.00";

/// Searched by bisection.
pub struct Sorted;

/// Each position's key and offset, sorted.
pub struct Indexed(Vec<(u64, u64)>);

pub fn is_large_and_sorted(source: &Source) -> Result<bool> {
    Ok(source.is_on_disk() && seems_sorted(&mut Reader::new(source)?)?)
}

impl Lookup for Sorted {
    fn find(&self, source: &Source, wanted: &Position, faults: &mut Faults) -> Result<Entry> {
        let mut reader = Reader::new(source)?;
        let offsets = sorted::find(&mut reader, &key(wanted))?;
        let entry = gather(&mut reader, offsets, wanted);
        faults.append(reader.faults);
        entry
    }
}

impl Indexed {
    pub fn open(source: &Source, faults: &mut Faults) -> Result<Self> {
        let mut index = Vec::new();
        *faults = Reader::new(source)?
            .read_all(|offset, position, _| index.push((position.key(), offset)))?;
        index.sort_unstable();
        Ok(Self(index))
    }
}

impl Lookup for Indexed {
    fn find(&self, source: &Source, wanted: &Position, _: &mut Faults) -> Result<Entry> {
        gather(&mut Reader::new(source)?, super::fixed::values_of(&self.0, wanted.key()), wanted)
    }
}

/// A position may be listed several times, under different move numbers.
fn gather(reader: &mut Reader, offsets: Vec<u64>, wanted: &Position) -> Result<Entry> {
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

/// `entries` come in the order of their keys.
pub fn write<'a>(
    output: &mut impl Write,
    entries: impl Iterator<Item = (&'a str, impl Borrow<Entry>)>,
) -> io::Result<()> {
    writeln!(output, "{SIGNATURE} {VERSION}")?;
    for (key, entry) in entries {
        let entry = entry.borrow();
        writeln!(output, "sfen {key} {}", entry.move_number)?;
        write_comments(output, &entry.comments)?;
        for book_move in &entry.moves {
            writeln!(output, "{book_move}")?;
            write_comments(output, &book_move.comments)?;
        }
    }
    Ok(())
}

fn write_comments(output: &mut impl Write, comments: &[String]) -> io::Result<()> {
    comments.iter().try_for_each(|comment| writeln!(output, "#{}", one_line(comment)))
}

/// Many books have no header.
pub fn check_version(text: &str) -> Result<()> {
    let header = text.trim_start_matches('\u{feff}').trim_start().strip_prefix(SIGNATURE);
    let words = header.and_then(|rest| rest.lines().next()).unwrap_or_default();
    let version = words.split([' ', '\t', ';', ',', '\u{3000}']).find(|word| !word.is_empty());
    let version = version.unwrap_or(VERSION);
    ensure!(
        version.starts_with("1."),
        "it has format version {}, and this release reads {VERSION}",
        excerpt(version)
    );
    Ok(())
}
