//! Repetition in a line of positions, the last of which is the current one.

#[cfg(feature = "python")]
use std::cmp::Ordering;

use super::{Color, Outcome, Position};

/// How often a position must occur to end the game.
pub const OCCURRENCES: usize = 4;

/// The outcome if the current position has occurred `occurrences` times, which is at least two.
pub fn repetition(positions: &[Position], occurrences: usize) -> Option<Outcome> {
    let current = positions.last()?;
    let plies = (0..positions.len()).rev().step_by(2);
    let first = plies.filter(|&ply| positions[ply] == *current).nth(occurrences - 1)?;
    let was_always_checked = |&color: &Color| {
        let mut turns = positions[first + 1..].iter().filter(|position| position.turn() == color);
        turns.all(Position::is_in_check)
    };
    Some(match [current.turn(), !current.turn()].into_iter().find(was_always_checked) {
        Some(winner) => Outcome::PerpetualCheck { winner },
        None => Outcome::Repetition,
    })
}

/// Whether the side to move holds more or less than it did, the last time that the board was the same
/// and its hand was plainly one or the other.
#[cfg(feature = "python")]
pub fn superiority(positions: &[Position]) -> Ordering {
    let Some(current) = positions.last() else { return Ordering::Equal };
    let same =
        positions.iter().rev().step_by(2).filter(|old| old.board_key() == current.board_key());
    let now = current.hand(current.turn());
    let hands = same.map(|old| old.hand(current.turn()));
    let mut changes = hands.map(|then| now.covers(then).cmp(&then.covers(now)));
    changes.find(|change| change.is_ne()).unwrap_or(Ordering::Equal)
}
