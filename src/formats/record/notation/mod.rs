//! Moves as people write them: `▲７六歩` and `P-7f`.

mod description;
pub(super) mod japanese;
#[cfg(test)]
mod tests;
mod western;

use anyhow::{Context, Result, anyhow};
use clap::ValueEnum;

use crate::board::{Game, Move, Position, Square, excerpt};
use crate::util::text::narrow;
use description::Ambiguity;
pub(super) use description::{Description, Motion, Side};
pub use japanese::{japanese, kanji_number, one_kanji};
pub use western::western;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Notation {
    /// ▲７六歩
    Japanese,
    /// P-7f
    Western,
    /// ▲７六歩(77), as analysis in KIF's comments has it.
    #[value(skip)]
    Kif,
}

impl Notation {
    /// Each of `moves`, as played after the first `ply` moves of `game`. The last may be illegal.
    pub fn line(self, game: &Game, ply: usize, moves: &[Move]) -> Vec<String> {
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
    pub fn write(self, game: &Game, ply: usize, moves: &[Move]) -> String {
        self.line(game, ply, moves).join(" ")
    }
}

/// Reads a legal move in USI, Western or Japanese notation. `previous` is where the last move
/// went, for 同. The error for an illegal move has the board's `IllegalMove` as its cause.
pub fn parse_move(position: &Position, text: &str, previous: Option<Square>) -> Result<Move> {
    let (plain, quoted) = (narrow(text), || excerpt(text.trim()));
    let mv = match plain.trim().parse() {
        Ok(mv) => mv,
        Err(_) => describe(plain.trim())
            .with_context(|| format!("{:?} is not a move, such as 7g7f, P-7f or ７六歩", quoted()))?
            .resolve(position, previous)
            .map_err(|error| spell_out_choices(error, position).context(quoted()))?,
    };
    position.play(mv).with_context(|| format!("{} is illegal", quoted()))?;
    Ok(mv)
}

/// Whether `text` says which way to go where promotion is a choice. A USI move always does.
pub fn settles_promotion(text: &str) -> bool {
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

/// Whoever typed a move that fits two pieces needs to know what to type instead.
fn spell_out_choices(error: anyhow::Error, position: &Position) -> anyhow::Error {
    let Some(&Ambiguity(first, second)) = error.downcast_ref() else { return error };
    let both_ways = |mv| format!("{} ({})", western(position, mv), japanese(position, mv, None));
    anyhow!("it could be {} or {}", both_ways(first), both_ways(second))
}
