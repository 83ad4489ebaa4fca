//! The moves of the root, with what the search has found out about each.

use std::time::Duration;

use smallvec::{SmallVec, smallvec};

use crate::board::Move;
use crate::engine::search::control::report::PvLine;
use crate::engine::search::score::{Bound, INFINITE, Score, Value};

/// A first move, with the latest that is known about it.
#[derive(Clone)]
pub struct RootMove {
    pub mv: Move,
    /// The iteration in which `value` was found, or 0 if there is none yet.
    pub depth: u32,
    pub value: Value,
    pub bound: Bound,
    /// Starts with `mv`. Most root moves never get a longer one, and so allocate nothing.
    pub pv: SmallVec<[Move; 8]>,
    pub selective_depth: usize,
    pub nodes: u64,
    /// Its value if it led at some time in the last pass, and otherwise the lowest.
    pub sort_value: Value,
    /// Its last search found that it loses.
    pub loses: bool,
    is_last_resort: bool,
}

impl RootMove {
    pub fn new(mv: Move) -> Self {
        Self {
            mv,
            depth: 0,
            value: 0,
            bound: Bound::Exact,
            pv: smallvec![mv],
            selective_depth: 0,
            nodes: 0,
            sort_value: -INFINITE,
            loses: false,
            is_last_resort: false,
        }
    }

    /// A move to try only if all before it lose.
    pub fn last_resort(mv: Move) -> Self {
        Self { is_last_resort: true, ..Self::new(mv) }
    }

    /// Whether it is a last resort that has not been needed. Those stay behind all other moves.
    pub fn is_in_reserve(&self) -> bool {
        self.is_last_resort && self.depth == 0
    }

    /// The first `count` of `moves` as lines, without the totals of the search.
    pub fn lines(moves: &[Self], count: usize) -> Vec<PvLine> {
        let line = |(rank, root_move): (usize, &Self)| PvLine {
            rank,
            depth: root_move.depth,
            selective_depth: root_move.selective_depth,
            score: Score(root_move.value),
            bound: root_move.bound,
            pv: root_move.pv.to_vec(),
            nodes: 0,
            time: Duration::ZERO,
            hashfull: 0,
        };
        (1..).zip(moves.iter().take(count).filter(|first| first.depth > 0)).map(line).collect()
    }
}
