//! Choosing among a position's book moves.

use super::entry::BookMove;
use crate::board::Game;

/// The index of the move to play, by lot among those that are `allowed`.
///
/// A book knows nothing of the game's history. So it has no say in a position that has come
/// before, and no move that brings one back: the search knows who would lose the repetition.
pub fn choose(
    game: &Game,
    moves: &[BookMove],
    allowed: impl Fn(&BookMove) -> bool,
    random: &mut fastrand::Rng,
) -> Option<usize> {
    let (position, earlier) = game.positions().split_last()?;
    if earlier.contains(position) {
        return None;
    }
    let is_playable = |one: &BookMove| {
        !one.is_marked_bad() && allowed(one) && !earlier.contains(&position.after(one.mv))
    };
    let weight = |one: &BookMove| u128::from(is_playable(one)) * u128::from(one.weight());
    let mut lot = random.u128(..moves.iter().map(weight).sum::<u128>().max(1));
    moves.iter().position(|one| lot.checked_sub(weight(one)).map(|left| lot = left).is_none())
}
