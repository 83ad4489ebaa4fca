//! The solver's transposition table.
//!
//! It is probed linearly by the board alone, so that one scan meets every hand stored for a board.
//! It starts small, which keeps easy problems in the cache, and grows to its limit. From then on
//! the entries that were cheapest to compute are collected as garbage.
//!
//! Threads read and write entries without locks. Each holds a read lock only to keep the table from
//! being rebuilt under it.

use std::ops::Deref;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError, RwLock, RwLockReadGuard};

use anyhow::Result;

use super::entry::{Entry, Kind, Slot, WORTHS};
use crate::board::keys;
use crate::engine::mate::nodes::key::Key;
use crate::engine::mate::nodes::path::Path;
use crate::engine::mate::nodes::value::{Checks, Cycle, Depth, ProofNumbers, Value};
use crate::util::memory::{LargeArray, prefetch};

const FIRST_SLOTS: usize = 1 << 12;
const GROWTH: usize = 2;
/// How full the table gets, in eighths, while it can grow and once it cannot.
const GROWING_LOAD: usize = 2;
const FULL_LOAD: usize = 5;
/// The bits of a path's signature that a repetition leaves for its shallowest depth.
const DEPTH_BITS: u64 = Depth::MAX as u64;
/// A thread adds this many new entries to the shared count at once.
const COUNT_BATCH: usize = 32;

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
    entries: LargeArray<Slot>,
    /// How many entries, from the first, are in use as slots.
    slots: usize,
    filled: OwnCacheLine<AtomicUsize>,
}

#[repr(align(128))]
struct OwnCacheLine<T>(T);

impl ProofTable {
    fn new(bytes: usize) -> Result<Self> {
        let entries = LargeArray::zeroed((bytes / size_of::<Slot>()).max(FIRST_SLOTS))?;
        Ok(Self { entries, slots: FIRST_SLOTS, filled: OwnCacheLine(AtomicUsize::new(0)) })
    }

    fn clear(&mut self) {
        bytemuck::fill_zeroes(&mut self.entries[..self.slots]);
        (self.slots, *self.filled.0.get_mut()) = (FIRST_SLOTS, 0);
    }

    /// How near the next garbage collection is, in thousandths.
    pub fn permille_full(&self) -> u32 {
        (self.filled.0.load(Relaxed) as u64 * 8000 / (self.entries.len() * FULL_LOAD) as u64) as u32
    }

    /// How many threads can store at once, with no risk that their uncounted entries fill it.
    pub fn most_threads(&self) -> usize {
        self.slots / (4 * COUNT_BATCH)
    }

    fn home(&self, board: u64) -> usize {
        keys::place(board, self.slots)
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
        let (mut mate, mut repetition, mut searched) = (None::<Entry>, None, None);
        let mut slot = self.home(key.board);
        while let Some(entry) = self.entries[slot].get() {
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
                // A store that passes a half-written entry makes a second one. Only the first is
                // updated, and the other's stale numbers would send the search round for ever.
                Kind::Open if hand == key.hand => searched = searched.or(Some(entry)),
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

    /// Records the value that `work` nodes gave for the last node of `path`. Tells whether that
    /// took a new slot.
    fn store(&self, key: Key, value: Value, work: u64, path: &Path) -> bool {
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
        while let Some(old) = self.entries[slot].get() {
            if old.board == key.board && new.supersedes(&old, key.hand) {
                new.work = new.work.saturating_add(old.work);
                if (old.kind, new.kind) == (Kind::Open, Kind::Open) {
                    new.depth = new.depth.min(old.depth);
                }
                self.entries[slot].set(new);
                return false;
            }
            slot = self.next(slot);
        }
        self.entries[slot].set(new);
        true
    }

    fn is_crowded(&self, uncounted: usize) -> bool {
        let load = if self.slots < self.entries.len() { GROWING_LOAD } else { FULL_LOAD };
        (self.filled.0.load(Relaxed) + uncounted) * 8 >= self.slots * load
    }

    fn make_room(&mut self) {
        if self.slots == self.entries.len() {
            self.collect_garbage();
        }
        self.rebuild((self.slots * GROWTH).min(self.entries.len()));
    }

    /// Empties the cheaper half of the entries, and ages the rest.
    fn collect_garbage(&mut self) {
        let mut counts = [0; WORTHS];
        for entry in self.entries.iter().filter_map(Slot::get) {
            counts[entry.worth()] += 1;
        }
        let (mut cutoff, mut quota) = (0, counts.iter().sum::<usize>() / 2);
        while quota > counts[cutoff] {
            quota -= counts[cutoff];
            cutoff += 1;
        }
        // Entries worth just the cutoff go at an even rate, so that no stretch stays crowded.
        let mut owed = 0;
        for slot in self.entries.iter() {
            let Some(entry) = slot.get() else { continue };
            owed += if entry.worth() == cutoff { quota } else { 0 };
            let is_due = owed >= counts[cutoff];
            owed -= if is_due { counts[cutoff] } else { 0 };
            if is_due || entry.worth() < cutoff {
                slot.empty();
            } else {
                slot.set(Entry { work: entry.work - entry.work / 4, ..entry });
            }
        }
    }

    /// Moves every entry to where a probe among `slots` slots will find it, in place.
    fn rebuild(&mut self, slots: usize) {
        let old_slots = &self.entries[..std::mem::replace(&mut self.slots, slots)];
        let mut filled = 0;
        for slot in old_slots {
            if let Some(entry) = slot.get() {
                slot.set(Entry { misplaced: true, ..entry });
                filled += 1;
            }
        }
        self.filled.0.store(filled, Relaxed);
        // Growth moves entries up, so starting from the top finds their new slots free.
        for start in old_slots.iter().rev() {
            let mut moving = start.get().filter(|entry| entry.misplaced);
            if moving.is_some() {
                start.empty();
            }
            while let Some(entry) = moving {
                let mut slot = self.home(entry.board);
                while self.entries[slot].get().is_some_and(|there| !there.misplaced) {
                    slot = self.next(slot);
                }
                moving = self.entries[slot].get();
                self.entries[slot].set(Entry { misplaced: false, ..entry });
            }
        }
    }
}

/// The table, as its threads share it.
pub struct SharedTable {
    table: RwLock<ProofTable>,
    rebuilding: Mutex<()>,
}

impl SharedTable {
    pub fn new(bytes: usize) -> Result<Self> {
        Ok(Self { table: RwLock::new(ProofTable::new(bytes)?), rebuilding: Mutex::new(()) })
    }

    pub fn clear(&mut self) {
        self.table.get_mut().unwrap_or_else(PoisonError::into_inner).clear();
    }

    fn read(&self) -> RwLockReadGuard<'_, ProofTable> {
        self.table.read().unwrap_or_else(PoisonError::into_inner)
    }
}

/// One thread's access to the table.
pub struct TableHandle<'a> {
    shared: &'a SharedTable,
    /// `None` only while the thread waits for others.
    guard: Option<RwLockReadGuard<'a, ProofTable>>,
    /// Its new entries that the table has not counted.
    uncounted: usize,
}

impl<'a> TableHandle<'a> {
    pub fn new(shared: &'a SharedTable) -> Self {
        let mut handle = Self { shared, guard: None, uncounted: 0 };
        handle.acquire();
        handle
    }

    pub fn shared(&self) -> &'a SharedTable {
        self.shared
    }

    pub fn acquire(&mut self) {
        self.guard = Some(self.shared.read());
    }

    /// Lets other threads rebuild the table. It may not be used until [`Self::acquire`].
    pub fn release(&mut self) {
        self.count();
        self.guard = None;
    }

    fn count(&mut self) {
        if let Some(table) = &self.guard {
            table.filled.0.fetch_add(std::mem::take(&mut self.uncounted), Relaxed);
        }
    }

    /// Records the value that `work` nodes gave for the last node of `path`.
    #[inline(always)]
    pub fn record(&mut self, key: Key, value: Value, work: u64, path: &Path) {
        self.uncounted += usize::from(self.store(key, value, work, path));
        if self.uncounted == COUNT_BATCH {
            self.count();
        }
        if self.is_crowded(self.uncounted) {
            self.wait_for_room();
        }
    }

    /// Every thread comes here at its next store, and the first does the work.
    #[cold]
    fn wait_for_room(&mut self) {
        self.release();
        let turn = self.shared.rebuilding.lock();
        // Asking for the write lock in vain would wait for the threads that have already resumed.
        let is_crowded = self.shared.read().is_crowded(0);
        if is_crowded {
            self.shared.table.write().unwrap_or_else(PoisonError::into_inner).make_room();
        }
        drop(turn);
        self.acquire();
    }
}

impl Deref for TableHandle<'_> {
    type Target = ProofTable;

    #[inline(always)]
    fn deref(&self) -> &ProofTable {
        self.guard.as_ref().expect("the table is acquired")
    }
}

impl Drop for TableHandle<'_> {
    fn drop(&mut self) {
        self.count();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::mate::nodes::proof_pieces::ProofPieces;

    #[test]
    fn a_probe_gives_what_was_stored_last_even_if_a_race_doubled_the_entry() {
        let (table, path) = (ProofTable::new(0).unwrap(), Path::new());
        let key = Key { board: 7, hand: ProofPieces::from_bits(0) };
        let [old, new] = [3, 9].map(|proof| ProofNumbers { proof, disproof: 1 });
        table.store(key, Value::Open(old), 1, &path);
        let home = table.home(key.board);
        table.entries[table.next(home)].set(table.entries[home].get().unwrap());
        table.store(key, Value::Open(new), 1, &path);
        assert!(
            matches!(table.probe(key, 1, &path), Probe::Searched { numbers, .. } if numbers == new)
        );
    }
}
