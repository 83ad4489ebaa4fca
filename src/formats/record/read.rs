//! Reading a file of games, in whichever format its content shows.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};

use super::model::Record;
use super::source::{Fault, Source};
use super::{csa, jkf, kif, usi};
use crate::board::excerpt;
use crate::util::text::read_file;

const MAX_FILE_BYTES: u64 = 512 << 20;

/// Hands each game of a file to `visit`, keeping only one in memory. It is an error if there is
/// none. An error, `visit`'s included, names the file and the line.
pub fn read_games(path: &Path, mut visit: impl FnMut(Record) -> Result<()>) -> Result<()> {
    RecordFile::open(path, MAX_FILE_BYTES)?.for_each(|_, record| visit(record))
}

/// KIF, KI2 and board diagrams share one reader, as do USI and SFEN.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Family {
    Kif,
    Csa,
    Jkf,
    Usi,
}

pub struct RecordFile {
    path: PathBuf,
    text: String,
}

impl RecordFile {
    pub fn open(path: &Path, max_bytes: u64) -> Result<Self> {
        Ok(Self::new(path, read_file(path, max_bytes)?))
    }

    pub(super) fn new(path: &Path, text: String) -> Self {
        Self { path: path.to_owned(), text }
    }

    /// Whether it has a line of USI or SFEN for each game.
    pub fn is_usi(&self) -> bool {
        matches!(detect(&mut Source::new(&self.text, holds_moves)), Ok(Some(Family::Usi)))
    }

    /// As [`read_games`], with the number of the line where each game starts.
    pub fn for_each(&self, mut visit: impl FnMut(usize, Record) -> Result<()>) -> Result<()> {
        let mut source = Source::new(&self.text, holds_moves);
        let family = detect(&mut source).map_err(|error| self.locate(error, &source))?;
        let (mut line, mut counted, mut games) = (1, 0, 0);
        while let Some(family) = family {
            source.begin_game();
            let read = match family {
                Family::Kif => kif::read_game(&mut source),
                Family::Csa => csa::read_game(&mut source),
                Family::Jkf => jkf::read_game(&mut source),
                Family::Usi => usi::read_game(&mut source),
            };
            let Some(record) = read.map_err(|error| self.locate(error, &source))? else { break };
            line += line_breaks(&self.text[counted..source.game_offset]);
            (counted, games) = (source.game_offset, games + 1);
            visit(line, record).map_err(|error| error.context(self.place(line)))?;
        }
        if games == 0 {
            bail!("{} has no position and no game", self.path.display());
        }
        Ok(())
    }

    fn locate(&self, error: anyhow::Error, source: &Source) -> anyhow::Error {
        let offset = error.downcast_ref::<Fault>().map_or(source.offset, |fault| fault.offset);
        error.context(self.place(1 + line_breaks(&self.text[..offset])))
    }

    fn place(&self, line: usize) -> String {
        format!("{}, line {line}", self.path.display())
    }
}

fn holds_moves(text: &str) -> bool {
    let line = text.lines().next().unwrap_or_default().trim_end();
    (line.starts_with(['+', '-']) && csa::is_csa(line))
        || (usi::is_usi(line) && line.contains(" moves "))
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
