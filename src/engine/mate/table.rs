//! The solver's transposition table.
//!
//! It is probed linearly by the board alone, so that one scan meets every hand stored for a board.
//! It starts small, which keeps easy problems in the cache, and grows to its limit. From then on
//! the entries that were cheapest to compute are collected as garbage.

use anyhow::Result;
use bytemuck::Zeroable;

use super::key::Key;
use super::path::Path;
use super::proof_pieces::ProofPieces;
use super::value::{Checks, Cycle, Depth, ProofNumbers, Value};
use crate::util::memory::{LargeArray, prefetch};

const FIRST_SLOTS: usize = 1 << 12;
const GROWTH: usize = 2;
/// How full the table gets, in eighths, while it can grow and once it cannot.
const GROWING_LOAD: usize = 2;
const FULL_LOAD: usize = 5;
/// A result is kept as if it had cost this many doublings more than an open node.
const RESULT_BONUS: usize = 2;
const WORTHS: usize = u16::BITS as usize + 1 + RESULT_BONUS;
/// The bits of a path's signature that a repetition leaves for its shallowest depth.
const DEPTH_BITS: u64 = Depth::MAX as u64;

#[derive(Clone, Copy, PartialEq, Eq, Zeroable)]
#[repr(u8)]
enum Kind {
    Empty = 0,
    Open,
    Proven,
    Disproven,
    Repetition,
}

#[derive(Clone, Copy, Zeroable)]
struct Entry {
    board: u64,
    hand: ProofPieces,
    /// Open: both numbers. Repetition: the path's signature and the cycle's shallowest depth.
    payload: u64,
    checks: Checks,
    /// Open: the least depth at which it was searched. Repetition: the cycle's deepest.
    depth: Depth,
    /// The nodes spent on it.
    work: u16,
    kind: Kind,
    /// Set only while the table is rebuilt.
    misplaced: bool,
}

impl Entry {
    fn numbers(&self) -> ProofNumbers {
        ProofNumbers { proof: self.payload as u32, disproof: (self.payload >> 32) as u32 }
    }

    fn worth(&self) -> usize {
        let bonus = if self.kind == Kind::Open { 0 } else { RESULT_BONUS };
        (u16::BITS - self.work.leading_zeros()) as usize + bonus
    }

    /// Whether this entry makes `old`, which has the same board, useless. `hand` was searched.
    fn supersedes(&self, old: &Self, hand: ProofPieces) -> bool {
        match old.kind {
            Kind::Empty | Kind::Open | Kind::Repetition => old.hand == hand,
            _ if old.kind != self.kind => false,
            Kind::Proven => old.hand.covers(self.hand) && old.checks >= self.checks,
            Kind::Disproven => self.hand.covers(old.hand) && old.checks <= self.checks,
        }
    }
}

/// What the table says of a node.
pub enum Probe {
    /// Proven or disproven.
    Settled(Value),
    /// It has been searched, at `depth` at the least.
    Searched { numbers: ProofNumbers, depth: Depth },
    /// Other hands on its board suggest that its numbers are at least these.
    New(ProofNumbers),
}

pub struct ProofTable {
    entries: LargeArray<Entry>,
    /// How many entries, from the first, are in use as slots.
    slots: usize,
    filled: usize,
}

impl ProofTable {
    pub fn new(bytes: usize) -> Result<Self> {
        let capacity = (bytes / size_of::<Entry>()).max(FIRST_SLOTS);
        Ok(Self { entries: LargeArray::zeroed(capacity)?, slots: FIRST_SLOTS, filled: 0 })
    }

    pub fn clear(&mut self) {
        bytemuck::fill_zeroes(&mut self.entries[..self.slots]);
        (self.slots, self.filled) = (FIRST_SLOTS, 0);
    }

    /// How near the next garbage collection is, in thousandths.
    pub fn permille_full(&self) -> u32 {
        (self.filled as u64 * 8000 / (self.entries.len() * FULL_LOAD) as u64) as u32
    }

    fn home(&self, board: u64) -> usize {
        ((u128::from(board) * self.slots as u128) >> 64) as usize
    }

    fn next(&self, slot: usize) -> usize {
        if slot + 1 == self.slots { 0 } else { slot + 1 }
    }

    pub fn prefetch(&self, key: Key) {
        prefetch(&self.entries[self.home(key.board)]);
    }

    /// Looks up a node that follows `path`, for a mate within `budget`.
    pub fn probe(&self, key: Key, budget: Checks, path: &Path) -> Probe {
        let mut least = ProofNumbers { proof: 1, disproof: 1 };
        let (mut mate, mut repetition, mut searched) = (None::<&Entry>, None, None);
        let mut slot = self.home(key.board);
        while let entry = &self.entries[slot]
            && entry.kind != Kind::Empty
        {
            slot = self.next(slot);
            if entry.board != key.board {
                continue;
            }
            let (hand, checks) = (entry.hand, entry.checks);
            match entry.kind {
                Kind::Proven if checks <= budget && key.hand.covers(hand) => {
                    mate = mate.filter(|best| best.checks <= checks).or(Some(entry));
                }
                Kind::Disproven if checks > budget && hand.covers(key.hand) => {
                    return Probe::Settled(Value::Disproven { checks, hand, cycle: None });
                }
                Kind::Repetition if checks > budget && hand.covers(key.hand) => {
                    let cycle = Cycle { shallowest: entry.payload as Depth, deepest: entry.depth };
                    let same = |signature: u64| (signature ^ entry.payload) & !DEPTH_BITS == 0;
                    if path.counts(cycle) && path.signature(cycle.deepest).is_some_and(same) {
                        repetition = Some(Value::Disproven { checks, hand, cycle: Some(cycle) });
                    }
                }
                Kind::Open if hand == key.hand => searched = Some(entry),
                // A deeper entry may descend from this node, and would feed its numbers back.
                Kind::Open if entry.depth <= path.depth() + 1 => {
                    if hand.covers(key.hand) {
                        least.proof = least.proof.max(entry.numbers().proof);
                    } else if key.hand.covers(hand) {
                        least.disproof = least.disproof.max(entry.numbers().disproof);
                    }
                }
                _ => {}
            }
        }
        let mate = mate.map(|entry| Value::Proven { checks: entry.checks, hand: entry.hand });
        match (mate.or(repetition), searched) {
            (Some(value), _) => Probe::Settled(value),
            (None, Some(entry)) => Probe::Searched { numbers: entry.numbers(), depth: entry.depth },
            (None, None) => Probe::New(least),
        }
    }

    /// Records the value that `work` nodes gave for the last node of `path`.
    pub fn store(&mut self, key: Key, value: Value, work: u64, path: &Path) {
        let (kind, hand, checks, depth, payload) = match value {
            Value::Open(ProofNumbers { proof, disproof }) => {
                let both = u64::from(disproof) << 32 | u64::from(proof);
                (Kind::Open, key.hand, 0, path.depth(), both)
            }
            Value::Proven { checks, hand } => (Kind::Proven, hand, checks, 0, 0),
            Value::Disproven { checks, hand, cycle: None } => (Kind::Disproven, hand, checks, 0, 0),
            Value::Disproven { checks, cycle: Some(cycle), .. } => {
                let signature = path.signature(cycle.deepest).expect("a cycle is on the path");
                let payload = signature & !DEPTH_BITS | u64::from(cycle.shallowest);
                (Kind::Repetition, key.hand, checks, cycle.deepest, payload)
            }
        };
        let work = work.try_into().unwrap_or(u16::MAX);
        let mut new =
            Entry { board: key.board, hand, payload, checks, depth, work, kind, misplaced: false };
        let mut slot = self.home(key.board);
        while let old = &self.entries[slot]
            && old.kind != Kind::Empty
        {
            if old.board == key.board && new.supersedes(old, key.hand) {
                new.work = new.work.saturating_add(old.work);
                if (old.kind, new.kind) == (Kind::Open, Kind::Open) {
                    new.depth = new.depth.min(old.depth);
                }
                self.entries[slot] = new;
                return;
            }
            slot = self.next(slot);
        }
        self.entries[slot] = new;
        self.filled += 1;
        self.make_room();
    }

    fn make_room(&mut self) {
        if self.slots < self.entries.len() {
            if self.filled * 8 >= self.slots * GROWING_LOAD {
                self.rebuild((self.slots * GROWTH).min(self.entries.len()));
            }
        } else if self.filled * 8 >= self.slots * FULL_LOAD {
            self.collect_garbage();
            self.rebuild(self.slots);
        }
    }

    /// Empties the cheaper half of the entries, and ages the rest.
    fn collect_garbage(&mut self) {
        let mut counts = [0; WORTHS];
        for entry in self.entries.iter().filter(|entry| entry.kind != Kind::Empty) {
            counts[entry.worth()] += 1;
        }
        let (mut cutoff, mut quota) = (0, self.filled / 2);
        while quota > counts[cutoff] {
            quota -= counts[cutoff];
            cutoff += 1;
        }
        // Entries worth just the cutoff go at an even rate, so that no stretch stays crowded.
        let mut owed = 0;
        for entry in self.entries.iter_mut().filter(|entry| entry.kind != Kind::Empty) {
            owed += if entry.worth() == cutoff { quota } else { 0 };
            let is_due = owed >= counts[cutoff];
            owed -= if is_due { counts[cutoff] } else { 0 };
            if is_due || entry.worth() < cutoff {
                entry.kind = Kind::Empty;
                self.filled -= 1;
            }
            entry.work -= entry.work / 4;
        }
    }

    /// Moves every entry to where a probe among `slots` slots will find it, in place.
    fn rebuild(&mut self, slots: usize) {
        let old_slots = std::mem::replace(&mut self.slots, slots);
        for entry in &mut self.entries[..old_slots] {
            entry.misplaced = entry.kind != Kind::Empty;
        }
        // Growth moves entries up, so starting from the top finds their new slots free.
        for start in (0..old_slots).rev() {
            if !self.entries[start].misplaced {
                continue;
            }
            let mut moving = std::mem::replace(&mut self.entries[start], Entry::zeroed());
            while moving.misplaced {
                let mut slot = self.home(moving.board);
                while self.entries[slot].kind != Kind::Empty && !self.entries[slot].misplaced {
                    slot = self.next(slot);
                }
                moving.misplaced = false;
                std::mem::swap(&mut moving, &mut self.entries[slot]);
            }
        }
    }
}
