//! Which declined promotions are worth searching.
//!
//! A pawn, bishop or rook, or a lance on the second rank, loses nothing by promoting. The only
//! reason to decline is that a stronger piece can turn a pawn's check into a forbidden mate.

use crate::board::{Bitboard, CheckSquares, Move, Piece, PieceKind, Position};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Declines {
    None,
    /// Those that could bear on a pawn-drop mate: checks, evasions and moves near the enemy king.
    NearMate,
    All,
}

/// Whether `mv` declines a promotion that would only add to the moves of `mover`.
#[inline(always)]
pub fn is_needless_decline(mover: Piece, mv: Move) -> bool {
    let Some(from) = mv.from().filter(|_| !mv.is_promotion()) else { return false };
    let ranks = match mover.kind() {
        PieceKind::Pawn | PieceKind::Bishop | PieceKind::Rook => 3,
        PieceKind::Lance => 2,
        _ => 0,
    };
    Bitboard::far_ranks(mover.color(), ranks).meets(Bitboard::from(from) | mv.to().into())
}

impl Declines {
    /// Whether to search the legal move `mv`.
    #[inline(always)]
    pub fn allow(self, position: &Position, mv: Move) -> bool {
        !is_needless_decline(position.mover(mv), mv)
            || self == Self::All
            || (self == Self::NearMate && is_near_mate(position, mv))
    }
}

#[cold]
fn is_near_mate(position: &Position, mv: Move) -> bool {
    let to = mv.to();
    let near_king = position.king(!position.turn()).is_some_and(|king| {
        king.file().abs_diff(to.file()) <= 2 && king.rank().abs_diff(to.rank()) <= 2
    });
    near_king || position.is_in_check() || CheckSquares::new(position).is_check(position, mv)
}
