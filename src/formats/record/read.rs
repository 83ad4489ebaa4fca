//! Reading a file of games, in whichever format its content shows.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};

use super::model::Record;
use super::source::{Fault, Source};
use super::{csa, jkf, kif, usi};
use crate::board::{Move, excerpt};
use crate::util::output::Kind;
use crate::util::text::{InputEncoding, content_lines, decode_lossily, read_file_as};

pub const MAX_FILE_BYTES: u64 = 512 << 20;

/// What a command that writes games may replace.
pub const RECORDS: Kind = Kind { name: "a game record", recognises: |_, head| is_record(head) };

/// Why games could not be read. The message names the file and the cause.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// The file cannot be read, is too large, or is not text.
    #[error("cannot read {}: {cause}", .path.display())]
    Io {
        /// The file.
        path: PathBuf,
        /// What the system, or the decoder, said.
        cause: io::Error,
    },
    /// A line is not understood, or breaks a rule or a limit.
    #[error("{}, line {line}: {cause}", .path.display())]
    Invalid {
        /// The file.
        path: PathBuf,
        /// Counting from 1.
        line: usize,
        /// What is wrong, in words.
        cause: String,
    },
    /// The file holds nothing.
    #[error("{} has no position and no game", .path.display())]
    Empty {
        /// The file.
        path: PathBuf,
    },
}

/// Hands each game of a file to `visit`, keeping only one in memory. It is an error if there is
/// none. An error, `visit`'s included, names the file and the line. `encoding` overrides the file's.
pub fn read_games(
    path: &Path,
    encoding: Option<InputEncoding>,
    mut visit: impl FnMut(Record) -> Result<()>,
) -> Result<()> {
    RecordFile::read(path, encoding)?.for_each(|_, record| visit(record))
}

/// KIF, KI2 and board diagrams share one reader, as do USI and SFEN.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Family {
    Kif,
    Csa,
    Jkf,
    Usi,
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
    /// the one that it declares, or the one that is detected.
    pub fn read(
        path: impl AsRef<Path>,
        encoding: Option<InputEncoding>,
    ) -> Result<Self, ReadError> {
        Self::open(path.as_ref(), MAX_FILE_BYTES, encoding)
    }

    /// Games that are already in memory. Errors call them `text`.
    pub fn from_text(text: &str) -> Self {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        Self { path: "text".into(), text, doubtful_encoding: None }
    }

    /// Each game in turn, with every move checked. Nothing follows an error.
    pub fn records(&self) -> impl Iterator<Item = Result<Record, ReadError>> {
        self.numbered_records().map(|read| Ok(read?.1))
    }

    pub(crate) fn open(
        path: &Path,
        max_bytes: u64,
        encoding: Option<InputEncoding>,
    ) -> Result<Self, ReadError> {
        let (text, used) = read_file_as(path, max_bytes, encoding)
            .map_err(|cause| ReadError::Io { path: path.to_owned(), cause })?;
        let doubtful_encoding = (encoding.is_none() && !used.is_usual()).then_some(used);
        Ok(Self { path: path.to_owned(), text, doubtful_encoding })
    }

    /// Whether it has a line of USI or SFEN for each game.
    pub(crate) fn is_usi(&self) -> bool {
        matches!(detect(&mut Source::new(&self.text, holds_moves)), Ok(Some(Family::Usi)))
    }

    /// As [`read_games`], with the number of the line where each game starts.
    pub(crate) fn for_each(
        &self,
        mut visit: impl FnMut(usize, Record) -> Result<()>,
    ) -> Result<()> {
        for read in self.numbered_records() {
            let (line, record) = read?;
            let place = || format!("{}, line {line}", self.path.display());
            refuse_pass(&record)
                .and_then(|()| visit(line, record))
                .map_err(|error| error.context(place()))?;
        }
        Ok(())
    }

    fn numbered_records(&self) -> impl Iterator<Item = Result<(usize, Record), ReadError>> {
        let mut source = Source::new(&self.text, holds_moves);
        // `None` once there has been an error.
        let mut detected = Some(detect(&mut source));
        let (mut line, mut counted, mut is_first) = (1, 0, true);
        std::iter::from_fn(move || {
            let read = detected.take()?.and_then(|family| {
                let Some(family) = family else { return Ok(None) };
                let record = read_game(family, &mut source)?;
                detected = Some(Ok(Some(family)));
                Ok(record)
            });
            match (read, std::mem::take(&mut is_first)) {
                (Ok(Some(record)), _) => {
                    line += line_breaks(&self.text[counted..source.game_offset]);
                    counted = source.game_offset;
                    Some(Ok((line, record)))
                }
                (Ok(None), true) => Some(Err(ReadError::Empty { path: self.path.clone() })),
                (Ok(None), false) => None,
                (Err(error), _) => Some(Err(self.locate(&error, &source))),
            }
        })
    }

    fn locate(&self, error: &anyhow::Error, source: &Source) -> ReadError {
        let offset = error.downcast_ref::<Fault>().map_or(source.offset, |fault| fault.offset);
        let mut cause = format!("{error:#}");
        cause.extend(self.doubtful_encoding.map(|used| format!(" (the file was read as {used})")));
        let line = 1 + line_breaks(&self.text[..offset]);
        ReadError::Invalid { path: self.path.clone(), line, cause }
    }
}

/// Only `convert` can follow a game through a pass.
pub fn refuse_pass(record: &Record) -> Result<()> {
    match record.first_pass() {
        Some(plies) => {
            Err(anyhow!("move {} of this game is a pass, which is not a move of shogi", plies + 1))
        }
        None => Ok(()),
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

/// Whether a file that starts with `head` is one of games, sound or damaged.
fn is_record(head: &[u8]) -> bool {
    const MAX_TITLE_LINES: usize = 40;
    let text = decode_lossily(head);
    let top = String::from_iter(text.split_inclusive('\n').take(MAX_TITLE_LINES));
    let mut source = Source::new(&top, holds_moves);
    let family = detect(&mut source);
    match family {
        _ if top.contains('\0') || top.trim_start().starts_with('<') => false,
        // A book has lines of SFEN too, and a match's state is JSON.
        Ok(Some(Family::Usi)) => {
            content_lines(source.rest()).take(3).all(|(_, line)| usi::is_usi(line))
        }
        Ok(Some(Family::Jkf)) => {
            let packed = String::from_iter(text.split_whitespace());
            ["\"header\":{", "\"moves\":[{"].iter().any(|field| packed.contains(field))
        }
        _ => matches!(family, Ok(Some(_))),
    }
}

fn holds_moves(text: &str) -> bool {
    let line = text.lines().next().unwrap_or_default().trim_end();
    (line.starts_with(['+', '-']) && csa::is_csa(line))
        || (usi::is_usi(line) && line.contains(" moves "))
        || line.split(' ').all(|word| word.parse::<Move>().is_ok())
        || kif::is_move(line)
        || jkf::is_jkf(text)
}

fn line_breaks(text: &str) -> usize {
    text.bytes().filter(|&byte| byte == b'\n').count()
}

/// Goes by the first line that only one family could have. `source` is left where reading starts:
/// past any title, unless the family has lines of its own that come before that one.
fn detect(source: &mut Source) -> Result<Option<Family>> {
    let top = source.clone();
    let mut first_unknown = None;
    loop {
        if jkf::is_jkf(source.rest()) {
            return Ok(Some(Family::Jkf));
        }
        let here = source.clone();
        let Some(line) = source.next_line()? else { break };
        let (family, start) = if usi::is_usi(line) {
            (Family::Usi, here)
        } else if csa::is_csa(line) {
            (Family::Csa, top)
        } else if kif::is_kif(line) {
            (Family::Kif, top)
        } else {
            first_unknown = first_unknown.or(Some(line).filter(|line| !line.starts_with('#')));
            continue;
        };
        *source = start;
        return Ok(Some(family));
    }
    let Some(line) = first_unknown else { return Ok(None) };
    source.point_at(line);
    Err(anyhow!("{:?} starts no record in KIF, KI2, CSA, JKF, USI or SFEN", excerpt(line)))
}
