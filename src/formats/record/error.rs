//! Why games could not be read.

use std::io;
use std::path::PathBuf;

use anyhow::Error;

use crate::board::{IllegalMove, SetupError};
use crate::util::text::InputEncoding;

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

/// As [`ReadError::Invalid`], with a cause that still has its type.
#[derive(Debug, thiserror::Error)]
#[error("{}, line {line}", .path.display())]
pub struct AtLine {
    pub path: PathBuf,
    pub line: usize,
    pub source: Error,
}

impl From<AtLine> for ReadError {
    fn from(AtLine { path, line, source }: AtLine) -> Self {
        Self::Invalid { path, line, cause: format!("{source:#}") }
    }
}

/// An error that lies somewhere other than where the reader stands.
#[derive(Debug, thiserror::Error)]
#[error("{cause:#}")]
pub struct Fault {
    pub offset: usize,
    pub cause: Error,
}

/// The faults that players meet, and so read in their own language.
#[derive(Debug, thiserror::Error)]
pub enum RecordError {
    #[error("it holds training data, which `hisshi convert` can turn into game records")]
    TrainingData,
    #[error("{0:?} starts no record in KIF, KI2, CSA, JKF, USI or SFEN")]
    NoRecord(String),
    #[error("these moves are of a game in another format")]
    OtherFormat,
    #[error("{0:#} (the file was read as {1})")]
    ReadAs(Error, InputEncoding),

    #[error("the position is impossible")]
    Impossible(#[source] SetupError),
    #[error("the board has {0} ranks, not 9")]
    RankCount(usize),
    #[error("rank {rank} has {squares} squares, not 9")]
    RankLength { rank: u8, squares: usize },

    #[error("move {0}")]
    Move(usize, #[source] Error),
    #[error("move {0}, {1}")]
    WrittenMove(usize, String, #[source] Error),
    #[error("move {0}, {1}, is illegal")]
    Illegal(usize, String, #[source] IllegalMove),
    #[error("{0:#} (a game that was lost by it must end with 反則勝ち or %ILLEGAL_MOVE)")]
    UnmarkedFoul(Error),
    #[error("move {found} stands where move {expected} should")]
    MoveOrder { found: usize, expected: usize },
    #[error("{0} comes after the end of the game")]
    AfterEnd(String),
    #[error("move {0} of this game is a pass, which is not a move of shogi")]
    Pass(usize),

    #[error("{0:?} is not a move, an ending or a * comment")]
    NotKifLine(String),
    #[error("{0:?} is not a move or an ending")]
    NotKifMove(String),
    #[error("{0:?} has words before its moves, and a comment would start with *")]
    WordsFirst(String),
    #[error("{0:?} is not a time, such as ( 0:03/00:01:15)")]
    NotKifTime(String),
    #[error("{0:?} is not a CSA move, such as +7776FU")]
    NotCsaMove(String),
    #[error("{0:?} is not CSA, and a comment would start with '")]
    NotCsa(String),
    #[error("this is not JKF: {0}")]
    NotJkf(String),
}
