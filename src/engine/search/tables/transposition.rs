//! The transposition table, which all threads share without locks.

use std::hint::select_unpredictable;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU32, AtomicU64};

use anyhow::Result;
use bytemuck::Zeroable;

use crate::board::{Move, Position, keys};
use crate::engine::search::params::*;
use crate::engine::search::score::{Bound, Value, rebased};
use crate::util::memory::{LargeArray, Unordered, prefetch};

const WAYS: usize = 5;
const AGES: u8 = 32;
/// Stands for a missing evaluation.
const NO_EVAL: i16 = i16::MIN;

/// One cache line. A check is 32 bits of the key, XORed with the entry's move and value, so the
/// halves of two racing writes do not pass for an entry.
#[derive(Zeroable)]
#[repr(C, align(64))]
struct Bucket {
    entries: [AtomicU64; WAYS],
    checks: [AtomicU32; WAYS],
}

/// What is known about a position. The move may come from a collision, so test it before use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    pub mv: Option<Move>,
    /// The result of a search, if there was one.
    pub result: Option<(Value, Bound)>,
    pub eval: Option<Value>,
    /// 0 for quiescence.
    pub depth: i32,
    /// The position has been on a principal variation.
    pub tt_pv: bool,
}

/// From the lowest bit: move 16, value 16, evaluation 16, depth + 1 in 8, bound 2, PV 1, age 5.
/// An empty slot is all zeros.
#[derive(Clone, Copy)]
struct Packed(u64);

impl Packed {
    #[inline(always)]
    fn new(entry: Entry, ply: usize, age: u8) -> Self {
        let (value, bound) = entry.result.map_or((0, 0), |(value, bound)| (value, bound as u64));
        Self(
            u64::from(entry.mv.map_or(0, Move::to_bits))
                | u64::from(rebased(value, ply as i32) as u16) << 16
                | u64::from(entry.eval.map_or(NO_EVAL, |eval| eval as i16) as u16) << 32
                | (entry.depth.clamp(0, 254) as u64 + 1) << 48
                | bound << 56
                | u64::from(entry.tt_pv) << 58
                | u64::from(age) << 59,
        )
    }

    #[inline(always)]
    fn unpack(self, ply: usize) -> Entry {
        let value = rebased(((self.0 >> 16) as i16).into(), -(ply as i32));
        let bound = match self.0 >> 56 & 3 {
            0 => None,
            1 => Some(Bound::Lower),
            2 => Some(Bound::Upper),
            _ => Some(Bound::Exact),
        };
        let eval = (self.0 >> 32) as i16;
        Entry {
            mv: Move::from_bits(self.0 as u16),
            result: bound.map(|bound| (value, bound)),
            eval: (eval != NO_EVAL).then_some(eval.into()),
            depth: self.depth(),
            tt_pv: self.0 >> 58 & 1 != 0,
        }
    }

    #[inline(always)]
    fn depth(self) -> i32 {
        i32::from((self.0 >> 48) as u8) - 1
    }

    /// How many searches ago it was written.
    #[inline(always)]
    fn staleness(self, age: u8) -> i32 {
        (age.wrapping_sub((self.0 >> 59) as u8) % AGES).into()
    }
}

pub struct TranspositionTable {
    buckets: LargeArray<Bucket>,
    age: AtomicU8,
}

impl TranspositionTable {
    pub fn new(megabytes: usize) -> Result<Self> {
        let buckets = LargeArray::zeroed(megabytes.saturating_mul(1 << 20) / size_of::<Bucket>())?;
        Ok(Self { buckets, age: AtomicU8::new(0) })
    }

    /// Empties one of so many equal `parts`. It also makes the system map their pages, which would
    /// otherwise happen on the clock.
    pub fn clear(&self, part: usize, parts: usize) {
        let size = self.buckets.len().div_ceil(parts);
        self.buckets.iter().skip(part * size).take(size).for_each(|bucket| {
            bucket.entries.iter().for_each(|entry| entry.write(0));
            bucket.checks.iter().for_each(|check| check.write(0));
        });
        self.age.store(0, Relaxed);
    }

    /// Makes the system map every page, without changing any entry.
    pub fn map_pages(&self) {
        const SMALL_PAGE: usize = 4096;
        for bucket in self.buckets.iter().step_by(SMALL_PAGE / size_of::<Bucket>()) {
            let _ = bucket.entries[0].compare_exchange(0, 0, Relaxed, Relaxed);
        }
    }

    /// Marks all that is stored as one search older.
    pub fn new_search(&self) {
        self.age.store((self.age.load(Relaxed) + 1) % AGES, Relaxed);
    }

    /// The high bits of a key choose the bucket, and the low bits are the check.
    #[inline(always)]
    fn bucket(&self, key: u64) -> &Bucket {
        &self.buckets[keys::place(key, self.buckets.len())]
    }

    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        prefetch(self.bucket(key));
        // WebAssembly has no prefetch, but work goes on for a while behind an unused load.
        if cfg!(target_family = "wasm") {
            self.bucket(key).checks[0].read();
        }
    }

    /// The entry for `key`, with mates counted from the root, which is `ply` plies away.
    #[inline(always)]
    pub fn get(&self, key: u64, ply: usize) -> Option<Entry> {
        self.bucket(key).find(key).map(|(_, packed)| packed.unpack(ply))
    }

    #[inline(always)]
    pub fn put(&self, key: u64, ply: usize, mut entry: Entry) {
        let (bucket, age) = (self.bucket(key), self.age.load(Relaxed));
        let way = match bucket.find(key) {
            Some((way, old)) => {
                let is_exact = matches!(entry.result, Some((_, Bound::Exact)));
                let worth = entry.depth + tt_fresh_depth() + tt_pv_depth() * i32::from(entry.tt_pv);
                if !is_exact && worth < old.depth() && old.staleness(age) == 0 {
                    return;
                }
                entry.mv = entry.mv.or(Move::from_bits(old.0 as u16));
                way
            }
            None => bucket.least_useful(age),
        };
        let packed = Packed::new(entry, ply, age);
        bucket.entries[way].write(packed.0);
        bucket.checks[way].write((key ^ packed.0) as u32);
    }

    /// The stored moves from `position`, while they are legal. A cycle makes it endless.
    pub fn line_from(&self, mut position: Position) -> impl Iterator<Item = Move> {
        std::iter::from_fn(move || {
            let mv = self.get(position.key(), 0)?.mv?;
            position = position.play(mv).ok()?;
            Some(mv)
        })
    }

    /// The thousandths of the table that the current search has written, from a sample.
    pub fn hashfull(&self) -> usize {
        let age = self.age.load(Relaxed);
        let sample = self.buckets.iter().flat_map(|bucket| &bucket.entries).take(1000);
        let is_fresh = |packed: &Packed| packed.0 != 0 && packed.staleness(age) == 0;
        sample.map(|entry| Packed(entry.read())).filter(is_fresh).count()
    }
}

impl Bucket {
    #[inline(always)]
    fn find(&self, key: u64) -> Option<(usize, Packed)> {
        // With no branch on the way, as that would be mispredicted just after the wait for memory.
        let mut found = (0, 0);
        for way in (0..WAYS).rev() {
            let bits = self.entries[way].read();
            let matches = self.checks[way].read() == (key ^ bits) as u32;
            found = select_unpredictable(matches, (way, bits), found);
        }
        let (way, bits) = found;
        (bits != 0).then_some((way, Packed(bits)))
    }

    #[inline(always)]
    fn least_useful(&self, age: u8) -> usize {
        // The way rides in the low bits, so that finding the least takes no branch.
        let mut least = i32::MAX;
        for way in 0..WAYS {
            let packed = Packed(self.entries[way].read());
            let staleness = if packed.0 == 0 { AGES.into() } else { packed.staleness(age) };
            least = least.min((packed.depth() - tt_depth_per_age() * staleness) << 3 | way as i32);
        }
        (least & 7) as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::search::score::{PERPETUAL_CHECK, mate_at};

    fn entry(value: Value, depth: i32) -> Entry {
        let (mv, result) = ("8h2b+".parse().ok(), Some((value, Bound::Lower)));
        Entry { mv, result, eval: Some(-17), depth, tt_pv: true }
    }

    #[test]
    fn only_mates_are_counted_from_where_they_are_read() {
        let table = TranspositionTable::new(1).unwrap();
        let cases = [(mate_at(9), mate_at(7)), (-mate_at(8), -mate_at(6)), (-300, -300)];
        for (stored, read) in cases.into_iter().chain([(PERPETUAL_CHECK, PERPETUAL_CHECK)]) {
            table.put(77, 4, entry(stored, 12));
            assert_eq!(table.get(77, 2), Some(entry(read, 12)));
        }
        assert_eq!((table.get(78, 2), table.get(0, 2)), (None, None));
    }

    #[test]
    fn a_full_bucket_gives_up_the_shallow_and_then_the_old() {
        let table = TranspositionTable::new(1).unwrap();
        let kept = || (1..=8).filter(|&key| table.get(key, 0).is_some()).collect::<Vec<_>>();
        for (key, depth) in [(1, 9), (2, 2), (3, 7), (4, 8), (5, 10), (6, 3)] {
            table.put(key, 0, entry(0, depth));
        }
        assert_eq!(kept(), [1, 3, 4, 5, 6]);
        table.new_search();
        table.put(7, 0, entry(0, 3));
        table.put(8, 0, entry(0, 3));
        assert_eq!(kept(), [1, 4, 5, 7, 8]);
        table.clear(0, 1);
        assert_eq!(kept(), [0; 0]);
    }
}
