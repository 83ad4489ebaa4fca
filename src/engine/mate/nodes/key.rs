//! Hash keys.
//!
//! Most moves are only ever looked up, so their keys come from the move, without making it.

use super::proof_pieces::ProofPieces;
use crate::board::keys::{content, mix};
use crate::board::{Move, Position, Square};

/// What identifies a node in the table and on the path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key {
    pub board: u64,
    /// The attacker's.
    pub hand: ProofPieces,
}

/// What the legal move `mv` flips in a board's key.
#[inline(always)]
pub fn change(position: &Position, mv: Move) -> u64 {
    let (mover, to) = (position.mover(mv), mv.to());
    let left = mv.from().map_or(0, |from| content(Some(mover), from));
    let arrived = content(Some(mover.promoted_if(mv.is_promotion())), to);
    left ^ content(position.piece_on(to), to) ^ arrived
}

/// The key of what a node holds besides its pieces.
#[inline(always)]
pub fn state([first, second]: [bool; 2], square: Option<Square>) -> u64 {
    let square = square.map_or(Square::COUNT, Square::index) as u64;
    // Inverted, to stay apart from the numbers of the pieces.
    mix(!(square << 2 | u64::from(first) << 1 | u64::from(second)))
}
