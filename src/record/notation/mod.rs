//! Moves as people write them: `▲７六歩` and `P-7f`.

mod description;
pub(super) mod japanese;
#[cfg(test)]
mod tests;
mod western;

use anyhow::{Context, Result, anyhow};

use crate::board::{Move, Position, Square, excerpt};
use crate::text::narrow;
use description::Ambiguity;
pub(super) use description::{Description, Motion, Side};
pub use japanese::japanese;
pub use western::western;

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
