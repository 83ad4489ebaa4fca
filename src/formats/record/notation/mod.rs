//! Moves as people write them: `▲７六歩` and `P-7f`.
//!
//! ```
//! use hisshi::board::Game;
//! use hisshi::formats::record::notation::{Notation, NotationError, read_move};
//!
//! let mut game: Game = "startpos moves 7g7f 3c3d".parse()?;
//! game.play(read_move(&game, "Bx2b+")?)?;
//! let recapture = read_move(&game, "同銀")?;
//! assert_eq!(Notation::Japanese.write_move(&game, recapture)?, "△同　銀");
//! assert_eq!(Notation::Western.write_move(&game, recapture)?, "Sx2b");
//! assert!(matches!(read_move(&game, "G-5b"), Err(NotationError::Ambiguous(..))));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod description;
mod error;
pub(super) mod japanese;
#[cfg(test)]
mod tests;
mod western;

use crate::board::{Game, IllegalMove, Move, Position, Square, excerpt};
use crate::util::text::narrow;
pub(super) use description::{Description, Motion, Side};
pub use error::NotationError;
pub(crate) use error::{MoveError, Unresolved};
#[cfg(feature = "python")]
pub(crate) use japanese::kind_with_origin;
pub(crate) use japanese::{japanese, kanji_number, one_kanji, square_symbols};
pub(crate) use western::western;

/// A way to write moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Notation {
    /// ▲７六歩
    Japanese,
    /// P-7f
    Western,
    /// ▲７六歩(77), as analysis in KIF's comments has it.
    #[cfg_attr(feature = "cli", value(skip))]
    Kif,
}

impl Notation {
    /// `mv` as the next move of `game`, unless it is illegal there.
    pub fn write_move(self, game: &Game, mv: Move) -> Result<String, IllegalMove> {
        game.position().play(mv)?;
        Ok(self.write(game, game.moves().len(), &[mv]))
    }

    /// Each of `moves`, as played after the first `ply` moves of `game`. The last may be illegal.
    pub(crate) fn line(self, game: &Game, ply: usize, moves: &[Move]) -> Vec<String> {
        let mut position = game.positions()[ply];
        // ShogiHome cannot read a line of analysis that starts with 同.
        let mut previous =
            game.moves()[..ply].last().filter(|_| self != Self::Kif).map(|mv| mv.to());
        let write = |&mv: &Move| {
            let text = match self {
                Self::Japanese => japanese(&position, mv, previous),
                Self::Western => western(&position, mv),
                Self::Kif => {
                    japanese::mark(position.turn()).to_owned()
                        + &japanese::with_origin(&position, mv, previous)
                }
            };
            (position, previous) = (position.play(mv).unwrap_or(position), Some(mv.to()));
            text
        };
        moves.iter().map(write).collect()
    }

    /// The same, with spaces between the moves.
    pub(crate) fn write(self, game: &Game, ply: usize, moves: &[Move]) -> String {
        self.line(game, ply, moves).join(" ")
    }
}

/// Reads the next move of `game`, in USI, Western or Japanese notation.
pub fn read_move(game: &Game, text: &str) -> Result<Move, NotationError> {
    let (position, previous) = (game.position(), game.moves().last().map(|mv| mv.to()));
    let mv = resolve(position, text, previous).ok_or(NotationError::Syntax)??;
    position.play(mv)?;
    Ok(mv)
}

/// `None` if `text` is in no notation.
fn resolve(
    position: &Position,
    text: &str,
    previous: Option<Square>,
) -> Option<Result<Move, Unresolved>> {
    let plain = narrow(text);
    let in_usi = plain.trim().parse().ok().map(Ok);
    in_usi.or_else(|| Some(describe(plain.trim())?.resolve(position, previous)))
}

/// As [`read_move`], with errors for whoever typed it. `previous` is where the last move
/// went, for 同.
pub(crate) fn parse_move(
    position: &Position,
    text: &str,
    previous: Option<Square>,
) -> Result<Move, MoveError> {
    let quoted = || excerpt(text.trim());
    let both_ways = |mv| format!("{} ({})", western(position, mv), japanese(position, mv, None));
    match resolve(position, text, previous).ok_or_else(|| MoveError::Syntax(quoted()))? {
        Ok(mv) => position.play(mv).map(|_| mv).map_err(|rule| MoveError::Illegal(quoted(), rule)),
        Err(Unresolved::Ambiguous(one, other)) => Err(MoveError::Ambiguous {
            text: quoted(),
            one: both_ways(one),
            other: both_ways(other),
        }),
        Err(cause) => Err(MoveError::Unresolved(quoted(), cause)),
    }
}

/// Whether `text` says which way to go where promotion is a choice. A USI move always does.
pub(crate) fn settles_promotion(text: &str) -> bool {
    let plain = narrow(text);
    let plain = plain.trim();
    plain.parse::<Move>().is_ok()
        || plain.ends_with(['+', '='])
        || japanese::parse(plain).is_some_and(|(said, _)| said.promotes.is_some())
}

fn describe(text: &str) -> Option<Description> {
    let whole = |(description, rest): (_, &str)| rest.is_empty().then_some(description);
    western::parse(text).or_else(|| whole(japanese::parse(text)?))
}
