//! What is known of the defender's positions in a search for a brinkmate.

use std::collections::HashMap;

use smallvec::SmallVec;

use super::verdict::{Budget, Verdict};
use crate::board::Move;
use crate::engine::mate::nodes::key::Key;
use crate::engine::mate::nodes::proof_pieces::ProofPieces;

/// Allows for the map's spare room, and for its old copy while it grows.
const BYTES_PER_ENTRY: usize = 256;

#[derive(Clone, Copy)]
struct Entry {
    hand: ProofPieces,
    /// The least budget that is known to be enough.
    proven: Option<Budget>,
    /// The greatest that is known to be too small.
    disproven: Option<Budget>,
    /// The budget and the effort of the last search that decided nothing.
    undecided: Option<(Budget, u64)>,
    best_defence: Option<Move>,
}

/// The entries by board, so that hand dominance applies. It starts afresh when it is full.
pub struct VerdictCache {
    boards: HashMap<u64, SmallVec<[Entry; 1]>>,
    len: usize,
    capacity: usize,
}

impl VerdictCache {
    pub fn new(bytes: usize) -> Self {
        Self { boards: HashMap::new(), len: 0, capacity: (bytes / BYTES_PER_ENTRY).max(1 << 10) }
    }

    fn entries(&self, key: Key) -> &[Entry] {
        self.boards.get(&key.board).map_or(&[], |entries| entries)
    }

    pub fn verdict(&self, key: Key, budget: Budget, effort: u64) -> Option<Verdict> {
        let mut verdict = None;
        for entry in self.entries(key) {
            if key.hand.covers(entry.hand) && entry.proven.is_some_and(|enough| enough <= budget) {
                return Some(Verdict::Proven);
            }
            if entry.hand.covers(key.hand) && entry.disproven >= Some(budget) {
                return Some(Verdict::Disproven { for_good: entry.disproven == Some(Budget::MAX) });
            }
            if entry.hand == key.hand && entry.undecided == Some((budget, effort)) {
                verdict = Some(Verdict::Unknown);
            }
        }
        verdict
    }

    /// The defence that last held on this board.
    pub fn best_defence(&self, key: Key) -> Option<Move> {
        self.entries(key).iter().rev().find_map(|entry| entry.best_defence)
    }

    pub fn store(
        &mut self,
        key: Key,
        (budget, effort): (Budget, u64),
        verdict: Verdict,
        best_defence: Option<Move>,
    ) {
        let entry = self.entry(key);
        entry.best_defence = best_defence.or(entry.best_defence);
        match verdict {
            Verdict::Proven => entry.proven = Some(budget),
            Verdict::Disproven { for_good: true } => entry.disproven = Some(Budget::MAX),
            Verdict::Disproven { for_good: false } => entry.disproven = Some(budget),
            Verdict::Unknown => entry.undecided = Some((budget, effort)),
        }
    }

    pub fn retract_proof(&mut self, key: Key) {
        self.entry(key).proven = None;
    }

    fn entry(&mut self, key: Key) -> &mut Entry {
        if self.len == self.capacity {
            self.boards.clear();
            self.len = 0;
        }
        let (entries, hand) = (self.boards.entry(key.board).or_default(), key.hand);
        let index = entries.iter().position(|entry| entry.hand == hand).unwrap_or_else(|| {
            self.len += 1;
            entries.push(Entry {
                hand,
                proven: None,
                disproven: None,
                undecided: None,
                best_defence: None,
            });
            entries.len() - 1
        });
        &mut entries[index]
    }
}
