//! Continuation history: what came of the same last moves on other boards.
//!
//! A long problem goes round a cycle many times, and each round changes one piece. No entry of the
//! last round applies, yet its side lines end just as they did. So a value is also stored under the
//! moves that led to it, where it gives a new node its initial numbers. It only steers: every proof
//! and disproof is still made in full.

use super::table::Probe;
use crate::board::Move;
use crate::board::keys::mix;
use crate::engine::mate::nodes::key::Key;
use crate::engine::mate::nodes::proof_pieces::ProofPieces;
use crate::engine::mate::nodes::value::{ProofNumbers, Value};

/// A shorter search meets few lines twice, and is spared the cost.
pub const LEAST_NODES: u64 = 1 << 14;

/// The last eight moves of a line.
#[derive(Clone, Copy, Default)]
pub struct Continuation(u128);

impl Continuation {
    #[inline(always)]
    pub fn after(self, mv: Move) -> Self {
        Self(self.0 << 16 | u128::from(mv.to_bits()))
    }

    /// Its key in the table, which it takes in place of a board. Hand dominance thus applies.
    #[inline(always)]
    pub fn key(self, hand: ProofPieces) -> Key {
        Key { board: mix(mix(!self.0 as u64) ^ (self.0 >> 64) as u64), hand }
    }
}

/// The part of `value` that may hold on another board.
#[inline(always)]
pub fn lesson(value: Value) -> Option<Value> {
    match value {
        // Each round has another length, and would take another entry.
        Value::Proven { hand, .. } => Some(Value::Proven { checks: 0, hand }),
        Value::Disproven { cycle: Some(_), .. } => None,
        _ => Some(value),
    }
}

/// A new node's `initial` numbers, corrected by what the table says of its continuation.
#[inline(always)]
pub fn correct(initial: ProofNumbers, earlier: Probe) -> ProofNumbers {
    match earlier {
        Probe::Settled(Value::Proven { .. }) => initial.if_mate_is_likely(),
        Probe::Settled(_) => ProofNumbers { disproof: 1, ..initial },
        // A proof number is not carried over. It would hide the key move, which fails in every
        // round but the last.
        Probe::Searched { numbers, .. } | Probe::New(numbers) => {
            ProofNumbers { disproof: initial.disproof.max(numbers.disproof), ..initial }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Position;
    use crate::engine::mate::nodes::value::{Cycle, NEVER};

    #[test]
    fn a_key_is_of_the_last_eight_moves() {
        let moves = &Position::start().legal_moves()[..10];
        let key_with_other_move_at = |changed: usize| {
            let line = (0..9).map(|ply| moves[if ply == changed { 9 } else { ply }]);
            line.fold(Continuation::default(), Continuation::after).key(ProofPieces::NONE).board
        };
        let is_same = |ply| key_with_other_move_at(ply) == key_with_other_move_at(usize::MAX);
        assert_eq!(Vec::from_iter((0..9).filter(|&ply| is_same(ply))), [0]);
    }

    #[test]
    fn only_a_mate_changes_a_proof_number() {
        let numbers = |proof, disproof| ProofNumbers { proof, disproof };
        let corrected = |earlier| correct(numbers(9, 4), earlier);
        let hand = ProofPieces::NONE;
        let failure = |cycle| Value::Disproven { checks: NEVER, hand, cycle };
        assert_eq!(corrected(Probe::Settled(Value::Proven { checks: 0, hand })), numbers(1, 8));
        assert_eq!(corrected(Probe::Settled(failure(None))), numbers(9, 1));
        assert_eq!(corrected(Probe::New(numbers(70, 50))), numbers(9, 50));
        assert_eq!(lesson(failure(Some(Cycle::to(3)))), None);
    }
}
