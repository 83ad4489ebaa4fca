//! Counts of subtrees, shared between threads.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::error::PerftError;
use crate::board::keys::{mix, place};
use crate::board::{Color, Piece, Position};

/// Two independent 64-bit hashes of a position and a depth. Among a trillion look-ups in a table
/// of a billion entries, the chance of any false match is below one in 10^17.
#[derive(Clone, Copy)]
pub struct Key([u64; 2]);

impl Key {
    #[inline(always)]
    pub fn new(position: &Position, depth: u32) -> Self {
        let mut second = mix(u64::from(depth) << 1 | position.turn() as u64);
        // The first hash is Zobrist's, which is linear. This one chains the board's own bytes.
        for squares in position.board().chunks(8) {
            let word =
                squares.iter().fold(0, |word, &content| word << 8 | Piece::slot(content) as u64);
            second = mix(second ^ word);
        }
        for color in Color::ALL {
            second = mix(second ^ position.hand(color).bits());
        }
        Self([position.key() ^ mix(depth.into()), second])
    }
}

/// Each half of the key is stored XORed with the count, so an entry that two threads wrote at
/// once matches neither of their keys.
#[derive(Default)]
struct Entry {
    check: [AtomicU64; 2],
    count: AtomicU64,
}

/// The first entry keeps the largest subtree, and the second the latest.
type Bucket = [Entry; 2];

pub struct PerftTable(Vec<Bucket>);

impl PerftTable {
    pub fn new(megabytes: usize) -> Result<Self, PerftError> {
        let len = megabytes.saturating_mul(1 << 20) / size_of::<Bucket>();
        let mut buckets = Vec::new();
        buckets.try_reserve_exact(len).map_err(|_| PerftError::OutOfMemory(megabytes))?;
        buckets.resize_with(len, Bucket::default);
        Ok(Self(buckets))
    }

    fn bucket(&self, key: Key) -> &Bucket {
        &self.0[place(key.0[0], self.0.len())]
    }

    pub fn get(&self, key: Key) -> Option<u64> {
        self.bucket(key).iter().find_map(|entry| {
            let count = entry.count.load(Relaxed);
            (entry.check.each_ref().map(|half| half.load(Relaxed) ^ count) == key.0)
                .then_some(count)
        })
    }

    pub fn insert(&self, key: Key, count: u64) {
        let [largest, latest] = self.bucket(key);
        let entry = if count >= largest.count.load(Relaxed) { largest } else { latest };
        entry.check[0].store(key.0[0] ^ count, Relaxed);
        entry.check[1].store(key.0[1] ^ count, Relaxed);
        entry.count.store(count, Relaxed);
    }
}
