//! Hash keys.
//!
//! Most moves are only ever looked up, so their keys come from the move, without making it.

use super::pieces::Pieces;
use crate::board::{Move, Piece, Position, Square};

/// What identifies a node in the table and on the path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key {
    pub board: u64,
    /// The attacker's.
    pub hand: Pieces,
}

/// MurmurHash3's finaliser: every bit of the input affects every bit of the output.
#[inline(always)]
pub fn scramble(mut bits: u64) -> u64 {
    bits = (bits ^ bits >> 33).wrapping_mul(0xff51_afd7_ed55_8ccd);
    bits = (bits ^ bits >> 33).wrapping_mul(0xc4ce_b9fe_1a85_ec53);
    bits ^ bits >> 33
}

#[inline(always)]
fn piece_on(piece: Piece, square: Square) -> u64 {
    scramble((piece.index() * Square::COUNT + square.index()) as u64)
}

/// What the legal move `mv` flips in a board's key.
#[inline(always)]
pub fn change(position: &Position, mv: Move) -> u64 {
    let (mover, to) = (position.mover(mv), mv.to());
    let left = mv.from().map_or(0, |from| piece_on(mover, from));
    let captured = position.piece_on(to).map_or(0, |piece| piece_on(piece, to));
    left ^ captured ^ piece_on(mover.promoted_if(mv.is_promotion()), to)
}

/// The key of what a node holds besides its pieces.
#[inline(always)]
pub fn state([first, second]: [bool; 2], square: Option<Square>) -> u64 {
    let square = square.map_or(Square::COUNT, Square::index) as u64;
    // Inverted, to stay apart from the numbers of the pieces.
    scramble(!(square << 2 | u64::from(first) << 1 | u64::from(second)))
}
