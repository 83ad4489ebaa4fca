//! Perft: counting the move sequences of a given length, to test and time a move generator.

mod error;
mod hash_table;
#[cfg(feature = "engine")]
mod stats;
mod walk;

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::{Move, Position};
pub use error::PerftError;
use hash_table::PerftTable;
pub use walk::Leaves;
use walk::Walk;

/// Counts the sequences of `depth` legal moves from `position`, on this thread.
///
/// ```
/// use hisshi::board::{Position, perft};
///
/// assert_eq!(perft(&Position::start(), 3), Ok(25_470));
/// ```
///
/// # Errors
///
/// As for [`Perft::run`].
pub fn perft(position: &Position, depth: u32) -> Result<u64, PerftError> {
    Ok(Perft::default().run(position, depth)?.total)
}

/// The settings of a perft. The default uses this thread and no hash table.
///
/// ```
/// use hisshi::board::{Perft, Position};
///
/// let mut perft = Perft::default();
/// perft.threads = 2;
/// perft.hash_megabytes = 16;
/// let counts = perft.run(&Position::start(), 4)?;
/// assert_eq!((counts.by_move.len(), counts.total), (30, 719_731));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Default)]
#[non_exhaustive]
pub struct Perft<'a> {
    /// How much work the last ply does.
    pub leaves: Leaves,
    /// How many threads count. With 0 or 1 the calling thread does.
    pub threads: usize,
    /// The size of a table that saves counting a transposition twice, or 0 for none.
    pub hash_megabytes: usize,
    /// Ends the count early when it is set.
    pub stop: Option<&'a AtomicBool>,
    /// The same, for a caller that has to be asked, which the counting threads often do.
    pub(crate) interrupt: Option<&'a (dyn Fn() -> bool + Sync)>,
    /// Called from the counting threads with how many subtrees are done, and how many there are.
    pub progress: Option<&'a (dyn Fn(usize, usize) + Sync)>,
}

/// The result of a perft.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PerftCounts {
    /// The count under each first move. It is empty at depth 0.
    pub by_move: Vec<(Move, u64)>,
    /// The whole count.
    pub total: u64,
}

/// A share of the work: a first move, by its index, and perhaps one reply to it.
type Subtree = (usize, Option<Move>);

/// From this depth on the work is shared out by reply, which balances threads better.
const SPLIT_BY_REPLY_DEPTH: u32 = 4;

impl Perft<'_> {
    /// The deepest perft.
    pub const MAX_DEPTH: u32 = error::MAX_DEPTH;

    /// Counts the sequences of `depth` legal moves from `position`. Repetition ends none of them.
    ///
    /// # Errors
    ///
    /// A depth past [`Perft::MAX_DEPTH`], a count past 64 bits, a lack of memory or threads, or
    /// [`Perft::stop`] being set.
    pub fn run(&self, position: &Position, depth: u32) -> Result<PerftCounts, PerftError> {
        match depth {
            0 => return Ok(PerftCounts { by_move: Vec::new(), total: 1 }),
            1..=Self::MAX_DEPTH => {}
            _ => return Err(PerftError::TooDeep(depth)),
        }
        let moves = position.legal_moves();
        let mut subtrees: Vec<Subtree> = Vec::new();
        for (index, &mv) in moves.iter().enumerate() {
            if depth >= SPLIT_BY_REPLY_DEPTH {
                subtrees.extend(
                    position.after(mv).legal_moves().iter().map(|&reply| (index, Some(reply))),
                );
            } else {
                subtrees.push((index, None));
            }
        }

        let table =
            (self.hash_megabytes > 0).then(|| PerftTable::new(self.hash_megabytes)).transpose()?;
        let walk = Walk {
            leaves: self.leaves,
            table: table.as_ref(),
            stop: self.stop,
            interrupt: self.interrupt,
        };
        let counts = self.count_each(&subtrees, |&(index, reply)| {
            let child = position.after(moves[index]);
            match reply {
                Some(reply) => walk.count(&child.after(reply), depth - 2),
                None => walk.count(&child, depth - 1),
            }
        })?;

        let mut result =
            PerftCounts { by_move: moves.iter().map(|&mv| (mv, 0)).collect(), total: 0 };
        for (&(index, _), count) in subtrees.iter().zip(counts) {
            result.total = result.total.checked_add(count).ok_or(PerftError::Overflow)?;
            result.by_move[index].1 += count;
        }
        Ok(result)
    }

    /// Runs `count` on every subtree, on the chosen threads, and reports the progress.
    fn count_each<S: Sync, T: Send>(
        &self,
        subtrees: &[S],
        count: impl Fn(&S) -> Result<T, PerftError> + Sync,
    ) -> Result<Vec<T>, PerftError> {
        let done = AtomicUsize::new(0);
        let count_one = |subtree| {
            let result = count(subtree)?;
            if let Some(progress) = self.progress {
                progress(done.fetch_add(1, Relaxed) + 1, subtrees.len());
            }
            Ok(result)
        };
        if self.threads <= 1 {
            return subtrees.iter().map(count_one).collect();
        }
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads).build();
        let pool = pool.map_err(|error| PerftError::Threads(error.to_string()))?;
        // Subtrees differ greatly in size, so any one of them may be stolen.
        pool.install(|| subtrees.par_iter().with_max_len(1).map(count_one).collect())
    }
}
