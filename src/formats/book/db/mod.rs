//! YaneuraOu's text format. `docs/books.md` describes it.

mod reader;
mod sorted;

use std::borrow::Borrow;
use std::io::{self, Write};

use anyhow::Result;

pub use reader::Reader;
use reader::{SIGNATURE, VERSION};
pub use sorted::is_sorted;

use super::entry::{Entry, key};
use super::faults::Faults;
use super::lookup::Lookup;
use super::source::Source;
use crate::board::Position;
use crate::util::text::one_line;

/// Searched by bisection.
pub struct Sorted;

/// Each position's key and offset, sorted.
struct Indexed(Vec<(u64, u64)>);

pub fn open(source: &Source, faults: &mut Faults) -> Result<Box<dyn Lookup>> {
    Reader::new(source)?.preface()?;
    if source.is_on_disk() && is_sorted(source)? {
        return Ok(Box::new(Sorted));
    }
    let mut index = Vec::new();
    *faults = Reader::new(source)?
        .read_all(|offset, position, _| index.push((position.key(), offset)))?;
    index.sort_unstable();
    Ok(Box::new(Indexed(index)))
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
    preface: &[String],
    entries: impl Iterator<Item = (&'a str, impl Borrow<Entry>)>,
) -> io::Result<()> {
    writeln!(output, "{SIGNATURE} {VERSION}")?;
    write_comments(output, preface)?;
    for (key, entry) in entries {
        let entry = entry.borrow();
        writeln!(output, "sfen {key} {}", entry.move_number)?;
        write_comments(output, &entry.comments)?;
        for book_move in &entry.moves {
            writeln!(output, "{book_move}")?;
            write_comments(output, &book_move.comments)?;
        }
        entry.other_lines.iter().try_for_each(|line| writeln!(output, "{}", one_line(line)))?;
    }
    Ok(())
}

fn write_comments(output: &mut impl Write, comments: &[String]) -> io::Result<()> {
    comments.iter().try_for_each(|comment| writeln!(output, "#{}", one_line(comment)))
}
