//! A book that a command writes, as `.db` or `.ybb`.

use std::borrow::Borrow;
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::{Result, ensure};

use super::source::{Format, has_extension, head};
use super::{Book, Entry, db, ybb};
use crate::util::output::{Kind, OutputFile};

const BOOK: Kind = Kind { name: "a book", recognises: |path, _| Book::open(path).is_ok() };

pub struct BookOutput {
    file: OutputFile,
    is_ybb: bool,
    is_new: bool,
}

pub struct Written {
    pub positions: usize,
    pub warning: Option<String>,
}

impl BookOutput {
    /// A book that exists keeps its format. A new one has that of its name.
    pub fn claim(path: &Path) -> Result<Self> {
        let file = OutputFile::claim(path, &BOOK)?;
        let head = head(path).unwrap_or_default();
        let format = Format::of(path, &head).filter(|_| !head.is_empty());
        ensure!(
            !matches!(format, Some(Format::Sbk | Format::Apery)),
            "{} would be replaced, and only .db and .ybb books can be written",
            path.display()
        );
        let is_ybb = format.map_or(has_extension(path, "ybb"), |format| format == Format::Ybb);
        Ok(Self { file, is_ybb, is_new: format.is_none() })
    }

    pub fn path(&self) -> &Path {
        self.file.path()
    }

    /// Whether the file had nothing in it when it was claimed.
    pub fn is_new(&self) -> bool {
        self.is_new
    }

    /// `entries` come in the order of their keys, each with its moves sorted.
    pub fn write<'a>(
        &mut self,
        entries: impl Iterator<Item = (&'a str, impl Borrow<Entry>)>,
    ) -> Result<Written> {
        let mut positions = 0;
        let entries = entries.inspect(|_| positions += 1);
        let loses = self.file.replace(|file| {
            let mut output = BufWriter::new(file);
            let loses = match self.is_ybb {
                true => ybb::write(&mut output, entries)?,
                false => db::write(&mut output, entries).map(|()| false)?,
            };
            Ok(output.flush().map(|()| loses)?)
        })?;
        let is_misnamed =
            ["sbk", "bin"].iter().any(|extension| has_extension(self.path(), extension));
        let warning = match () {
            () if loses => Some("has no counts, replies or comments, which .ybb cannot hold"),
            () => (is_misnamed && !self.is_ybb).then_some("is a .db book, whatever its name"),
        };
        let warning = warning.map(|words| format!("{} {words}", self.path().display()));
        Ok(Written { positions, warning })
    }
}
