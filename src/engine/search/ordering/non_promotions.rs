//! Which non-promotions are worth searching.
//!
//! A pawn, bishop or rook, or a lance on the second rank, loses nothing by promoting. The only
//! reason to decline is that a stronger piece can turn a pawn's check into a forbidden mate.
//! That can save the side that is mated too, so the search tries them all before it calls a node lost.

use crate::board::{CheckSquares, Move, Position};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NonPromotions {
    None,
    /// Those that could bear on a pawn-drop mate: checks, evasions and moves near the enemy king.
    NearMate,
    All,
}

impl NonPromotions {
    /// Whether to search the legal move `mv`.
    #[inline(always)]
    pub fn allow(self, position: &Position, mv: Move) -> bool {
        !mv.declines_needlessly(position.mover(mv))
            || self == Self::All
            || (self == Self::NearMate && is_near_mate(position, mv))
    }
}

#[cold]
fn is_near_mate(position: &Position, mv: Move) -> bool {
    let near_king = position.king(!position.turn()).is_some_and(|king| king.distance(mv.to()) <= 2);
    near_king || position.is_in_check() || CheckSquares::new(position).is_check(position, mv)
}
