//! Training data: YaneuraOu's [`PackedSfen`] and [`PackedSfenValue`], dlshogi's [`HuffmanCodedPos`],
//! [`Hcpe`] and HCPE3, and the games of `hisshi selfplay`. A [`DataReader`] reads a file of any of them.
//!
//! A position in 32 bytes:
//!
//! ```
//! use hisshi::board::Position;
//! use hisshi::formats::training::PackedSfen;
//!
//! let packed = PackedSfen::pack(&Position::start()).expect("both kings are there");
//! assert_eq!(packed.unpack(1)?, Position::start());
//! assert!(PackedSfen([0; 32]).unpack(1).is_err());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! From a file of games to one of PackedSfenValue, and reading that:
//!
//! ```
//! use hisshi::board::{Color, Position};
//! use hisshi::formats::training::{GameReader, PackedSfenValue, PlayedGame, write_games};
//!
//! let moves = vec![("7g7f".parse()?, 100), ("3c3d".parse()?, -100)];
//! let game = PlayedGame { id: [0, 0], start: Position::start(), moves, winner: Some(Color::Black) };
//! let mut games = Vec::new();
//! write_games(&mut games, [&game])?;
//!
//! let (mut reader, mut packed) = (GameReader::new(&games[..])?, Vec::new());
//! while let Some(game) = reader.read()? {
//!     let values = game.positions()?.into_iter().filter_map(|one| PackedSfenValue::pack(&one));
//!     packed.extend(values.flat_map(PackedSfenValue::to_bytes));
//! }
//!
//! let second = PackedSfenValue::from_bytes(&packed.as_chunks().0[1]);
//! assert_eq!((second.score, second.game_ply, second.game_result), (-90, 2, -1));
//! let labelled = second.unpack()?.expect("it has a move");
//! assert_eq!((labelled.mv, labelled.score), game.moves[1]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod any_format;
pub mod dlshogi;
mod entry;
mod game_file;
mod hcpe;
mod hcpe3;
#[cfg(feature = "cli")]
mod output;
mod packed_sfen_value;
mod reader;

pub use any_format::DataError;
pub use entry::{DataFormat, Entry, Labelled};
pub(crate) use entry::{WON, rescale, stored_score};
pub(crate) use game_file::MAX_MOVES;
pub use game_file::{GameReader, GamesError, PlayedGame, write_games};
pub use hcpe::{Hcpe, HuffmanCodedPos, pack_apery_move, unpack_apery_move};
#[cfg(all(feature = "cli", any(test, fuzzing)))]
pub(crate) use output::export;
#[cfg(feature = "cli")]
pub(crate) use output::{GameWriter, export_file};
pub use packed_sfen_value::PackedSfenValue;
pub use reader::{DataReader, Run};

pub use super::huffman::UnpackError;
pub use super::packed_sfen::{PackedSfen, pack_move, unpack_move};
