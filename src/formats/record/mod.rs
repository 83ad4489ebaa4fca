//! Game records in KIF, KI2, CSA, JKF, USI and SFEN, and the [`notation`]s of moves.
//!
//! A [`RecordFile`] gives [`Record`]s, and a [`Writer`] writes them. A record keeps its times,
//! comments and variations from one to the other, as far as the format holds them.
//!
//! ```
//! use hisshi::board::Color;
//! use hisshi::formats::record::{Encoding, Ending, Format, Record, RecordFile, Writer};
//!
//! let file = RecordFile::from_text("先手：甲\n▲７六歩\n*角道\n△３四歩\nまで2手で後手の勝ち");
//! let record = file.records().next().unwrap()?;
//! assert_eq!((&*record.names[0], &*record.comments(1)[0]), ("甲", "角道"));
//! assert_eq!(record.ending(), Some(Ending::Resignation));
//! assert_eq!(record.winner(), Some(Color::White));
//!
//! let mut game = record.game();
//! game.play("2g2f".parse()?)?;
//! let mut longer = Record::from_game(&game, Some(Ending::TimeUp));
//! longer.headers.push(("棋戦".to_owned(), "練習".to_owned()));
//!
//! let mut bytes = Vec::new();
//! Writer::new(&mut bytes, Format::Csa, Encoding::Utf8).write(&longer)?;
//! assert!(String::from_utf8(bytes)?.ends_with("-3334FU\n+2726FU\n%TIME_UP\n"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// Every format is read through `builder`, which checks the moves and the limits, and is written
// from the flat list of `steps`.
mod builder;
pub(crate) mod csa;
mod detect;
mod error;
#[cfg(any(test, fuzzing))]
pub(crate) mod fuzz;
mod jkf;
mod kif;
mod link;
mod loss;
mod model;
pub mod notation;
#[cfg(feature = "cli")]
mod output;
pub(crate) mod picture;
mod read;
mod result;
mod source;
mod starts;
mod steps;
#[cfg(test)]
mod tests;
mod usi;
mod verdict;
mod write;

pub use error::ReadError;
pub(crate) use error::{AtLine, Fault, RecordError};
pub(crate) use model::{EVENT, End, Evaluation, MATE_SCORE, Notes, RecordedMove, Variation};
pub use model::{Ending, Record};
#[cfg(feature = "cli")]
pub(crate) use output::{RECORDS, RecordOutput, SavedInUtf8};
pub use read::RecordFile;
pub(crate) use read::read_games;
pub(crate) use starts::{UnknownHandicap, named, parse_handicap};
pub(crate) use usi::{is_game_line, parse_usi};
pub(crate) use write::write_all;
pub use write::{Encoding, Format, WriteError, Writer};

pub use crate::util::text::{InputEncoding, UnknownEncoding};
