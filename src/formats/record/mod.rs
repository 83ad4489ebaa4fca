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
//!
//! # Variations, comments and times
//!
//! A [`Line`] is made of [plies](Ply), each with its [`Notes`] and the lines that could replace it.
//!
//! ```
//! use std::time::Duration;
//!
//! use hisshi::formats::record::{Action, Ending, RecordFile};
//!
//! let kif = "1 ７六歩(77) (0:03/0:00:03)\n*角道\n2 ３四歩(33)\n3 投了\n変化：2手\n2 ８四歩(83)";
//! let record = RecordFile::from_bytes(kif, None)?.records().next().unwrap()?;
//! let plies: Vec<_> = record.main_line().plies().collect();
//! assert_eq!(plies[0].notes.time, Some(Duration::from_secs(3)));
//! assert_eq!(plies[0].notes.comments, ["角道"]);
//! assert_eq!(plies[2].action, Action::End(Ending::Resignation));
//!
//! let instead = plies[1].variations().next().unwrap();
//! assert_eq!(instead.plies().next().unwrap().action, Action::Move("8c8d".parse()?));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A [`LineMut`] builds a record, or changes one that was read. It refuses an illegal move.
//!
//! ```
//! use std::time::Duration;
//!
//! use hisshi::board::{Move, Position};
//! use hisshi::formats::record::{Ending, Format, Record};
//!
//! let mv = |text: &str| text.parse::<Move>().unwrap();
//! let mut record = Record::new(Position::start());
//! let mut main = record.main_line_mut();
//! main.push(mv("7g7f"))?.time = Some(Duration::from_secs(3));
//! main.push(mv("3c3d"))?.comments.push("角道".to_owned());
//! main.push(Ending::Resignation)?;
//!
//! let mut variation = main.add_variation(1, mv("8c8d"))?;
//! variation.push(mv("2g2f"))?;
//! assert!(variation.push(mv("8d8f")).is_err());
//!
//! let kif = record.to_text(Format::Kif)?;
//! assert!(kif.contains("*角道") && kif.contains("変化：2手"));
//! assert!(record.to_text(Format::Csa)?.contains("+7776FU\nT3\n"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// Every format is read through `builder`, which checks the moves and the limits, and is written
// from the flat list of `steps`.
mod builder;
pub(crate) mod csa;
mod csa_move;
mod detect;
mod error;
#[cfg(any(test, fuzzing))]
pub(crate) mod fuzz;
mod jkf;
mod kif;
mod line;
mod link;
mod loss;
mod model;
pub mod notation;
#[cfg(feature = "cli")]
mod output;
pub(crate) mod picture;
mod read;
mod result;
mod score;
mod source;
mod starts;
mod steps;
#[cfg(feature = "python")]
pub(crate) mod svg;
#[cfg(test)]
mod tests;
mod usi;
mod verdict;
mod write;

pub(crate) use detect::is_record;
pub use error::ReadError;
pub(crate) use error::{AtLine, Fault, RecordError};
#[cfg(feature = "python")]
pub(crate) use kif::diagram_text;
pub use line::{Line, LineError, LineMut, Ply};
pub(crate) use model::{EVENT, End, Evaluation, MATE_SCORE, RecordedMove, Variation, parse_side};
pub use model::{Ending, Notes, Record};
#[cfg(feature = "cli")]
pub(crate) use output::{RECORDS, RecordOutput, SavedInUtf8};
pub use read::RecordFile;
pub(crate) use read::read_games;
#[cfg(feature = "python")]
pub(crate) use starts::NAMED_STARTS;
pub(crate) use starts::{UnknownHandicap, named, parse_handicap};
pub use steps::Action;
pub(crate) use usi::{is_game_line, parse_usi};
pub(crate) use write::write_all;
pub use write::{Encoding, Format, WriteError, Writer};

pub use crate::util::text::{InputEncoding, UnknownEncoding};
