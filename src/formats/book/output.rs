//! A book that a command writes, as `.db`, `.ybb` or `.hbk`.

use std::borrow::Borrow;
use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, Write};
use std::path::Path;

use anyhow::{Result, ensure};

use super::entry::Entry;
use super::load::{self, has_extension};
use super::memory::MemoryBook;
use super::source::Format;
use super::{compact, db, ybb};
use crate::util::output::{Consent, Kind, OutputFile};
use crate::util::text::{decode_line, head};

const BOOK: Kind = Kind {
    name: "a book",
    recognises: |path, _| load::from_path(path).and_then(|source| load::lookup(&source)).is_ok(),
};
/// By default YaneuraOu ignores a position whose first move has a lesser depth, or none.
const YANEURAOU_DEPTH_LIMIT: u32 = 16;

pub struct BookOutput {
    file: OutputFile,
    format: Format,
    is_new: bool,
}

pub struct Written {
    pub positions: usize,
    pub warnings: Vec<String>,
}

impl BookOutput {
    /// A book that exists keeps its format. A new one has that of its name.
    pub fn claim(path: &Path, consent: Consent) -> Result<Self> {
        let mut file = OutputFile::claim(path, &BOOK)?;
        let format = load::format_of(path, &head(path)?).ok();
        ensure!(
            !matches!(format, Some(Format::Sbk | Format::Apery)),
            "{} would be replaced, and only .db, .ybb and .hbk books can be written",
            path.display()
        );
        if format == Some(Format::Db) && !consent.force && consent.is_input(path) {
            check_text(path)?;
        }
        file.protect(consent, |old, new| is_kept(old, new).unwrap_or(false));
        let named = [("ybb", Format::Ybb), ("hbk", Format::Hbk)];
        let named = named.into_iter().find(|(extension, _)| has_extension(path, extension));
        let is_new = format.is_none();
        Ok(Self {
            file,
            format: format.or(named.map(|(_, named)| named)).unwrap_or(Format::Db),
            is_new,
        })
    }

    pub fn path(&self) -> &Path {
        self.file.path()
    }

    /// Whether it is a `.db` book, the one kind that holds everything.
    pub fn is_text(&self) -> bool {
        self.format == Format::Db
    }

    /// Whether the file had nothing in it when it was claimed.
    pub fn is_new(&self) -> bool {
        self.is_new
    }

    pub fn write_book(&mut self, book: &mut MemoryBook) -> Result<Written> {
        book.entries.values_mut().for_each(Entry::sort);
        self.write(&book.preface, book.entries.iter().map(|(key, entry)| (key.as_str(), entry)))
    }

    /// `entries` come in the order of their keys, each with its moves sorted.
    pub fn write<'a>(
        &mut self,
        preface: &[String],
        entries: impl Iterator<Item = (&'a str, impl Borrow<Entry>)>,
    ) -> Result<Written> {
        let (mut positions, mut shallow) = (0, 0);
        let entries = entries.inspect(|(_, entry)| {
            positions += 1;
            shallow += usize::from(is_too_shallow(entry.borrow(), self.format == Format::Ybb));
        });
        let loses = self.file.replace(|file| {
            let mut output = BufWriter::new(file);
            let loses = match self.format {
                Format::Ybb => ybb::write(&mut output, entries)? || !preface.is_empty(),
                Format::Hbk => compact::write(&mut output, entries)? || !preface.is_empty(),
                _ => db::write(&mut output, preface, entries).map(|()| false)?,
            };
            Ok(output.flush().map(|()| loses)?)
        })?;
        let (name, mut warnings) = (self.path().display(), Vec::new());
        if self.format == Format::Hbk {
            warnings
                .extend(loses.then(|| format!("{name} has no comments, which .hbk cannot hold")));
            return Ok(Written { positions, warnings });
        }
        if loses {
            warnings
                .push(format!("{name} has no counts, replies or comments, which .ybb cannot hold"));
        }
        if self.is_text() && ["sbk", "bin"].iter().any(|other| has_extension(self.path(), other)) {
            warnings.push(format!("{name} is a .db book, whatever its name"));
        }
        if shallow > 0 {
            warnings.push(format!(
                "YaneuraOu skips {shallow} of the {positions} positions of {name} unless its \
                 BookDepthLimit is 0, as they were not searched to depth {YANEURAOU_DEPTH_LIMIT}"
            ));
        }
        Ok(Written { positions, warnings })
    }
}

/// YaneuraOu puts first the move with the highest count, and then the highest score.
fn is_too_shallow(entry: &Entry, is_ybb: bool) -> bool {
    let moves = entry.moves.iter().rev();
    let first = moves.max_by_key(|one| (one.count.filter(|_| !is_ybb).unwrap_or(1), one.value()));
    first.is_some_and(|first| first.depth < Some(YANEURAOU_DEPTH_LIMIT))
}

fn is_kept(path: &Path, bytes: Vec<u8>) -> Result<bool> {
    let (mut old, mut new) = (MemoryBook::default(), MemoryBook::default());
    new.add(&load::from_bytes(path, bytes)?)?;
    Ok(old.add_file(path)?.is_empty() && new.keeps(&old))
}

/// A comment in some other encoding does no harm until the book is written again.
fn check_text(path: &Path) -> Result<()> {
    if load::is_utf16(&head(path)?) {
        return Ok(());
    }
    for (number, line) in (1..).zip(BufReader::new(File::open(path)?).split(b'\n')) {
        let line = line?;
        ensure!(
            str::from_utf8(&line).is_ok()
                || !decode_line(&line).contains(char::REPLACEMENT_CHARACTER),
            "line {number} of {} is neither UTF-8 nor Shift_JIS, and only --force garbles it",
            path.display()
        );
    }
    Ok(())
}
