//! Reading a file of games, in whichever format its content shows.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Error, Result};

use super::detect::{Family, detect, holds_moves};
use super::error::{AtLine, Fault, ReadError, RecordError};
use super::model::Record;
use super::source::Source;
use super::{csa, jkf, kif, usi};
use crate::formats::training::DataFormat;
use crate::util::text::{InputEncoding, check_size, decode, head, read_bytes};

pub const MAX_FILE_BYTES: u64 = 512 << 20;

/// Hands each game of a file to `visit`, keeping only one in memory. It is an error if there is
/// none. An error, `visit`'s included, names the file and the line. `encoding` overrides the file's.
pub fn read_games(
    path: &Path,
    encoding: Option<InputEncoding>,
    mut visit: impl FnMut(Record) -> Result<()>,
) -> Result<()> {
    RecordFile::read(path, encoding)?.for_each(|_, record| visit(record))
}

/// The text of a file of games, in KIF, KI2, CSA, JKF, USI or SFEN, or of board diagrams.
#[derive(Clone, Debug)]
pub struct RecordFile {
    path: PathBuf,
    text: String,
    /// The encoding, if it was guessed and is an unlikely one.
    doubtful_encoding: Option<InputEncoding>,
}

impl RecordFile {
    /// Reads a file of up to 512 MB. Without an `encoding`, it has that of its byte-order mark, or
    /// the one that it declares, or UTF-8 if it is valid as that. Failing those, CSA and USI are
    /// Shift_JIS, and the encoding of any other format is detected.
    pub fn read(
        path: impl AsRef<Path>,
        encoding: Option<InputEncoding>,
    ) -> Result<Self, ReadError> {
        Self::open(path.as_ref(), MAX_FILE_BYTES, encoding)
    }

    /// As [`Self::read`], for a file that is in memory. Errors call it `bytes`.
    pub fn from_bytes(
        bytes: impl Into<Vec<u8>>,
        encoding: Option<InputEncoding>,
    ) -> Result<Self, ReadError> {
        let bytes = bytes.into();
        let bytes = check_size(bytes.len() as u64, MAX_FILE_BYTES).map(|()| bytes);
        Self::decode(Path::new("bytes"), bytes, encoding)
    }

    /// Games that are already in memory. Errors call them `text`.
    pub fn from_text(text: &str) -> Self {
        let text = match text.contains('\r') {
            true => text.replace("\r\n", "\n").replace('\r', "\n"),
            false => text.to_owned(),
        };
        Self { path: "text".into(), text, doubtful_encoding: None }
    }

    /// Each game in turn, with every move checked. Nothing follows an error.
    pub fn records(&self) -> impl Iterator<Item = Result<Record, ReadError>> {
        self.numbered_records::<ReadError>().map(|read| Ok(read?.1))
    }

    pub(crate) fn open(
        path: &Path,
        max_bytes: u64,
        encoding: Option<InputEncoding>,
    ) -> Result<Self, ReadError> {
        // Such a file may be past the limit, and its kind is the better reason to give.
        let bytes = read_bytes(path, max_bytes).or_else(|error| match path.is_file() {
            true => refuse_training_data(&head(path)?).and(Err(error)),
            false => Err(error),
        });
        Self::decode(path, bytes, encoding)
    }

    fn decode(
        path: &Path,
        bytes: io::Result<Vec<u8>>,
        encoding: Option<InputEncoding>,
    ) -> Result<Self, ReadError> {
        // The names in CSA and USI are too short to guess from, and their specifications have a rule.
        let is_guessed =
            |bytes: &[u8]| !matches!(Family::of(bytes), Some(Family::Csa | Family::Usi));
        let decoded = bytes.and_then(|bytes| {
            refuse_training_data(&bytes)?;
            decode(bytes, encoding, is_guessed)
        });
        let (text, used) =
            decoded.map_err(|cause| ReadError::Io { path: path.to_owned(), cause })?;
        let doubtful_encoding = (encoding.is_none() && !used.is_usual()).then_some(used);
        Ok(Self { path: path.to_owned(), text, doubtful_encoding })
    }

    /// Whether it has a line of USI or SFEN for each game.
    pub(crate) fn is_usi(&self) -> bool {
        matches!(detect(&mut Source::new(&self.text, holds_moves)), Ok(Some(Family::Usi)))
    }

    pub(crate) fn lines(&self) -> usize {
        1 + line_breaks(&self.text)
    }

    /// As [`read_games`], with the number of the line where each game starts.
    pub(crate) fn for_each(
        &self,
        mut visit: impl FnMut(usize, Record) -> Result<()>,
    ) -> Result<()> {
        self.unbroken_records().try_for_each(|read| {
            let (line, record) = read?;
            visit(line, record).map_err(|source| self.at_line(line, source))
        })
    }

    /// Each game, with the line where it starts. A pass in a main line is an error.
    pub(crate) fn unbroken_records(&self) -> impl Iterator<Item = Result<(usize, Record)>> {
        self.numbered_records::<Error>().map(|read| {
            let (line, record) = read?;
            record.refuse_pass().map_err(|source| self.at_line(line, source))?;
            Ok((line, record))
        })
    }

    fn at_line(&self, line: usize, source: Error) -> Error {
        AtLine { path: self.path.clone(), line, source }.into()
    }

    fn numbered_records<E: From<AtLine> + From<ReadError>>(
        &self,
    ) -> impl Iterator<Item = Result<(usize, Record), E>> {
        let mut source = Source::new(&self.text, holds_moves);
        // `None` once there has been an error.
        let mut detected = Some(detect(&mut source));
        let mut title = &self.text[..self.text.len() - source.rest().len()];
        let (mut line, mut counted, mut is_first) = (1, 0, true);
        std::iter::from_fn(move || {
            let read = detected.take()?.and_then(|family| {
                let Some(family) = family else { return Ok(None) };
                let record = read_game(family, &mut source)?;
                detected = Some(Ok(Some(family)));
                Ok(record)
            });
            match (read, std::mem::take(&mut is_first)) {
                (Ok(Some(mut record)), _) => {
                    let above = Source::new(std::mem::take(&mut title), holds_moves).lines_ahead();
                    record.stray_lines.splice(..0, above.map(str::to_owned));
                    line += line_breaks(&self.text[counted..source.game_offset]);
                    counted = source.game_offset;
                    Some(Ok((line, record)))
                }
                (Ok(None), true) => Some(Err(ReadError::Empty { path: self.path.clone() }.into())),
                (Ok(None), false) => None,
                (Err(error), _) => Some(Err(self.locate(error, &source).into())),
            }
        })
    }

    fn locate(&self, error: Error, source: &Source) -> AtLine {
        let offset = error.downcast_ref::<Fault>().map_or(source.offset, |fault| fault.offset);
        let cause = match self.doubtful_encoding {
            Some(used) => RecordError::ReadAs(error, used).into(),
            None => error,
        };
        let line = 1 + line_breaks(&self.text[..offset]);
        AtLine { path: self.path.clone(), line, source: cause }
    }
}

fn refuse_training_data(head: &[u8]) -> io::Result<()> {
    match DataFormat::detect(Path::new(""), head).is_some() {
        true => Err(io::Error::new(io::ErrorKind::InvalidData, RecordError::TrainingData)),
        false => Ok(()),
    }
}

fn read_game(family: Family, source: &mut Source) -> Result<Option<Record>> {
    source.begin_game();
    match family {
        Family::Kif => kif::read_game(source),
        Family::Csa => csa::read_game(source),
        Family::Jkf => jkf::read_game(source),
        Family::Usi => usi::read_game(source),
    }
}

fn line_breaks(text: &str) -> usize {
    memchr::memchr_iter(b'\n', text.as_bytes()).count()
}
