//! The rules of shogi: positions, legal moves, SFEN, the end of a game, and perft.
//!
//! - A [`Position`] parses from and prints as SFEN, lists its [legal moves](Position::legal_moves),
//!   and [plays](Position::play) one or says which rule it breaks.
//! - A [`Game`] adds the history and the [`Rules`], and so knows the [`Outcome`].
//! - A search of your own can use the [key](Position::key), the [checkers](Position::checkers), the
//!   [pieces' squares](Position::squares_of) as [`Bitboard`]s, [attacks](Piece::attacks), a
//!   [null move](Position::pass) and [unchecked play](Position::play_unchecked).
//!   `examples/alpha_beta.rs` is one.
//! - [`perft()`] and [`Perft`] count move sequences.
//!
//! ```
//! use hisshi::board::{Color, Game, Outcome, Position, Stage};
//!
//! assert_eq!(Position::start().legal_moves().len(), 30);
//!
//! // A mating problem, in which the attacker has no king.
//! let problem: Position = "4k4/9/4P4/9/9/9/9/9/9 b G 1".parse()?;
//! let mut mates = Vec::new();
//! for check in problem.moves(Stage::Checks) {
//!     let mut game = Game::new(problem);
//!     game.play(check)?;
//!     if game.outcome() == Some(Outcome::Checkmate { winner: Color::Black }) {
//!         mates.push(check.to_string());
//!     }
//! }
//! assert_eq!(mates, ["G*5b"]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

/// An array built at compile time, where closures cannot be called. `$blank` gives the type.
macro_rules! table {
    ($blank:expr; $len:expr, |$index:ident| $entry:expr) => {{
        let mut entries = [$blank; $len];
        let mut $index = 0;
        while $index < $len {
            entries[$index] = $entry;
            $index += 1;
        }
        entries
    }};
}
pub(crate) use table;

mod attack_map;
pub(crate) mod attacks;
mod bitboard;
mod color;
pub(crate) mod cpu;
mod excerpt;
mod flip;
mod formation;
#[cfg(all(feature = "engine", any(test, fuzzing)))]
pub(crate) mod fuzz;
mod game;
mod hand;
mod handicap;
pub(crate) mod keys;
mod legality;
mod mate_in_one;
mod movegen;
mod moves;
mod outcome;
mod perft;
mod piece;
mod placement;
mod position;
pub(crate) mod repetition;
mod rules;
mod setup;
mod sfen;
#[cfg(feature = "python")]
mod short_mate;
mod square;
mod threats;

pub(crate) use attack_map::AttackMap;
pub use bitboard::Bitboard;
pub(crate) use bitboard::SECOND_LANE;
pub use color::Color;
pub use cpu::CodePath;
pub(crate) use excerpt::excerpt;
pub use game::{Game, ParseGameError};
pub use hand::Hand;
pub use handicap::Handicap;
pub use legality::IllegalMove;
pub(crate) use movegen::CheckSquares;
pub use movegen::{MoveList, Stage};
pub(crate) use moves::Origin;
pub use moves::{Move, ParseMoveError};
pub use outcome::Outcome;
pub use perft::{Leaves, Perft, PerftCounts, PerftError, perft};
pub use piece::{Piece, PieceKind};
pub(crate) use placement::{Group, Placement};
pub use position::Position;
pub use rules::{DeclarationError, EnteringKingRule, Rules};
pub use setup::{Setup, SetupError};
pub use sfen::SfenError;
pub use square::{ParseSquareError, Square};
pub(crate) use threats::Threats;
