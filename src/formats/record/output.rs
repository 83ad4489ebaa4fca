//! A file of games that a command writes.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;

use super::detect::{Family, is_record};
use super::error::ReadError;
use super::model::Record;
use super::read::RecordFile;
use super::write::{Encoding, Format, WriteError, write_all};
use crate::formats::extension;
use crate::util::output::{Consent, Kind, OutputFile};
use crate::util::text::head;

/// What a command that writes games may replace.
pub const RECORDS: Kind = Kind { name: "a game record", recognises: |_, head| is_record(head) };

/// Whether a new game may take the place of an old one, which comes second.
pub type Keeps = fn(&Record, &Record) -> bool;

/// A warning that Shift_JIS could not hold the games.
#[derive(Debug, thiserror::Error)]
#[error("{} is in UTF-8, as {cause}", .path.display())]
pub struct SavedInUtf8 {
    pub path: PathBuf,
    pub cause: WriteError,
}

pub struct RecordOutput {
    file: OutputFile,
    format: Format,
    /// Whether its games were read from it.
    is_input: bool,
}

impl RecordOutput {
    /// Without `consent`, each game of the file must be in what replaces it, as `keeps` judges.
    pub fn claim(path: &Path, format: Format, consent: Consent, keeps: Keeps) -> Result<Self> {
        let mut file = OutputFile::claim(path, &RECORDS)?;
        let is_input = consent.is_input(path);
        // Another format has no place for all that was read.
        let family = match format {
            Format::Kif | Format::Ki2 => Some(Family::Kif),
            Format::Csa | Format::Csa22 => Some(Family::Csa),
            Format::Jkf => Some(Family::Jkf),
            Format::Usi | Format::Sfen | Format::Bod => None,
        };
        let holds_all = is_input
            && family.is_some()
            && family == Family::of(&head(path)?)
            && !loses_times(path, format);
        let inputs = if holds_all { consent.inputs } else { &[] };
        file.protect(Consent { inputs, ..consent }, move |old, new| {
            RecordFile::from_bytes(new, None)
                .is_ok_and(|new| is_kept(old, new.records().map_while(Result::ok), keeps))
        });
        Ok(Self { file, format, is_input })
    }

    pub fn path(&self) -> &Path {
        self.file.path()
    }

    /// Refuses the file before any long work, unless each of its games comes from one of `sources`.
    pub fn foresee<T>(
        &self,
        sources: impl Iterator<Item = T>,
        leads_to: impl Fn(&T, &Record) -> bool,
    ) -> Result<()> {
        self.file.foresee(|old| is_kept(old, sources, leads_to))
    }

    /// Replaces the file with the games that `records` lists, which it may be asked to do twice.
    ///
    /// Without an `encoding`, programs expect Shift_JIS of `.kif`, `.ki2` and `.bod`. If that cannot
    /// hold the text, the file is in UTF-8, and the reason is returned for the user to see.
    pub fn save_from<I: Iterator<Item = Result<Record, ReadError>>>(
        &mut self,
        encoding: Option<Encoding>,
        records: impl Fn() -> I,
    ) -> Result<Option<SavedInUtf8>> {
        let (path, format, is_input) = (self.path().to_owned(), self.format, self.is_input);
        let expects_shift_jis = matches!(format, Format::Kif | Format::Ki2 | Format::Bod)
            && ["kif", "ki2", "bod"].contains(&extension(&path).as_str());
        let whole = |record| if is_input { with_stray_lines(record, format) } else { record };
        let mut save = |encoding| {
            let records = records().map(|record| record.map(whole));
            self.file.replace(|file| write_all(file, format, encoding, records))
        };
        if encoding.is_some() || !expects_shift_jis {
            return save(encoding.unwrap_or_default()).map(|()| None);
        }
        let Err(error) = save(Encoding::ShiftJis) else { return Ok(None) };
        let Some(&WriteError::Unencodable(lost)) = error.root_cause().downcast_ref() else {
            return Err(error);
        };
        save(Encoding::Utf8)?;
        Ok(Some(SavedInUtf8 { path, cause: WriteError::Unencodable(lost) }))
    }

    /// As [`Self::save_from`], for games that are in memory, in the encoding that the name suggests.
    pub fn save(&mut self, records: &[Record]) -> Result<Option<SavedInUtf8>> {
        self.save_from(None, || records.iter().cloned().map(Ok))
    }
}

/// KI2 and CSA 2.2 share their readers with formats that hold more of a move's time.
fn loses_times(path: &Path, format: Format) -> bool {
    let is_lost: fn(Duration) -> bool = match format {
        Format::Ki2 => |_| true,
        Format::Csa22 => |time| time.subsec_nanos() > 0,
        _ => return false,
    };
    RecordFile::read(path, None).is_ok_and(|file| {
        let mut moves = file.records().map_while(Result::ok).flat_map(|record| record.main.moves);
        moves.any(|played| played.notes.time.is_some_and(is_lost))
    })
}

/// Whether each game of the file `old` is among `new`, in the same order.
fn is_kept<T>(
    old: &Path,
    mut new: impl Iterator<Item = T>,
    keeps: impl Fn(&T, &Record) -> bool,
) -> bool {
    RecordFile::read(old, None).is_ok_and(|file| {
        file.records().all(|old| old.is_ok_and(|old| new.any(|new| keeps(&new, &old))))
    })
}

/// Puts them where `format` has room for free text.
fn with_stray_lines(mut record: Record, format: Format) -> Record {
    let kept = if format == Format::Jkf { &mut record.notes.comments } else { &mut record.remarks };
    kept.splice(..0, record.stray_lines.drain(..));
    record
}
