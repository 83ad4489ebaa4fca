//! An entry of the transposition table, and the slot that threads read and write it through.

use std::sync::atomic::AtomicU64;

use bytemuck::Zeroable;

use crate::board::keys::folded_product;
use crate::engine::mate::nodes::proof_pieces::ProofPieces;
use crate::engine::mate::nodes::value::{Checks, Depth, ProofNumbers};
use crate::util::memory::Unordered;

/// A result is kept as if it had cost this many doublings more than an open node.
const RESULT_BONUS: usize = 2;
/// One more than the greatest [`Entry::worth`].
pub const WORTHS: usize = u16::BITS as usize + 1 + RESULT_BONUS;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Open = 1,
    Proven,
    Disproven,
    /// Disproven on one path only (GHI).
    Repetition,
}

#[derive(Clone, Copy)]
pub struct Entry {
    pub board: u64,
    pub hand: ProofPieces,
    /// Open: both numbers. Repetition: the path's signature and the cycle's shallowest depth.
    pub payload: u64,
    pub checks: Checks,
    /// Open: the least depth at which it was searched. Repetition: the cycle's deepest.
    pub depth: Depth,
    /// The nodes spent on it.
    pub work: u16,
    pub kind: Kind,
    /// Set only while the table is rebuilt.
    pub misplaced: bool,
}

impl Entry {
    pub fn numbers(&self) -> ProofNumbers {
        ProofNumbers { proof: self.payload as u32, disproof: (self.payload >> 32) as u32 }
    }

    /// How much garbage collection wants to keep it.
    pub fn worth(&self) -> usize {
        let bonus = if self.kind == Kind::Open { 0 } else { RESULT_BONUS };
        (u16::BITS - self.work.leading_zeros()) as usize + bonus
    }

    /// Whether this entry makes `old`, which has the same board, useless. `hand` was searched.
    pub fn supersedes(&self, old: &Self, hand: ProofPieces) -> bool {
        match old.kind {
            Kind::Open | Kind::Repetition => old.hand == hand,
            _ if old.kind != self.kind => false,
            Kind::Proven => old.hand.covers(self.hand) && old.checks >= self.checks,
            Kind::Disproven => self.hand.covers(old.hand) && old.checks <= self.checks,
        }
    }
}

/// Lockless hashing: the board is stored XORed with a checksum of the other words. An entry that is
/// read while another thread writes it thus has a board that no position has.
#[derive(Zeroable)]
pub struct Slot {
    board: AtomicU64,
    hand: AtomicU64,
    payload: AtomicU64,
    /// The small fields, or 0 if the slot is empty.
    fields: AtomicU64,
}

#[inline(always)]
fn checksum(hand: u64, payload: u64, fields: u64) -> u64 {
    let fold =
        |a: u64, b: u64| folded_product(a ^ 0x9e37_79b9_7f4a_7c15, b ^ 0xd6e8_feb8_6659_fd93);
    fold(fold(hand, payload), fields)
}

impl Slot {
    #[inline(always)]
    pub fn get(&self) -> Option<Entry> {
        let fields = self.fields.read();
        if fields == 0 {
            return None;
        }
        let (hand, payload) = (self.hand.read(), self.payload.read());
        Some(Entry {
            board: self.board.read() ^ checksum(hand, payload, fields),
            hand: ProofPieces::from_bits(hand),
            payload,
            checks: fields as Checks,
            depth: (fields >> 16) as Depth,
            work: (fields >> 32) as u16,
            kind: match (fields >> 48) as u8 {
                1 => Kind::Open,
                2 => Kind::Proven,
                3 => Kind::Disproven,
                _ => Kind::Repetition,
            },
            misplaced: fields >> 56 != 0,
        })
    }

    #[inline(always)]
    pub fn set(&self, entry: Entry) {
        let fields = u64::from(entry.checks)
            | u64::from(entry.depth) << 16
            | u64::from(entry.work) << 32
            | (entry.kind as u64) << 48
            | u64::from(entry.misplaced) << 56;
        self.board.write(entry.board ^ checksum(entry.hand.bits(), entry.payload, fields));
        self.hand.write(entry.hand.bits());
        self.payload.write(entry.payload);
        self.fields.write(fields);
    }

    pub fn empty(&self) {
        self.fields.write(0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_half_written_entry_matches_no_board() {
        let slot_of = |pawns, checks| {
            let slot = Slot::zeroed();
            let (hand, kind) = (ProofPieces::from_bits(pawns), Kind::Proven);
            slot.set(Entry {
                board: 7,
                hand,
                payload: 0,
                checks,
                depth: 0,
                work: 0,
                kind,
                misplaced: false,
            });
            slot
        };
        let (old, new) = (slot_of(2, 2), slot_of(3, 3));
        assert_eq!(old.get().map(|entry| (entry.board, entry.checks)), Some((7, 2)));
        for (torn, word) in [(&old.hand, &new.hand), (&old.fields, &new.fields)] {
            torn.write(word.read());
            assert_ne!(old.get().unwrap().board, 7);
        }
    }
}
