//! What a node knows when it decides how to search.

use super::history::Contexts;
use super::score::{Bound, Value};
use super::table::Entry;
use crate::board::{Move, Position, Threats};

/// What is known about a node before any of its moves is tried.
#[derive(Clone, Copy)]
pub struct Facts<'a> {
    pub position: &'a Position,
    pub threats: &'a Threats,
    pub key: u64,
    pub entry: Option<Entry>,
    pub contexts: Contexts,
    /// The static evaluation before and after its correction; `None` in check.
    pub raw_eval: Option<Value>,
    pub eval: Option<Value>,
    /// The evaluation is higher than at our last move.
    pub improving: bool,
    /// The position is on a principal variation, or once was.
    pub was_pv: bool,
}

impl Facts<'_> {
    #[inline(always)]
    pub fn table_move(&self) -> Option<Move> {
        self.entry?.mv
    }

    #[inline(always)]
    pub fn table_capture(&self) -> Option<Move> {
        self.table_move().filter(|mv| self.position.piece_on(mv.to()).is_some())
    }

    /// The result of an earlier search, of any depth.
    #[inline(always)]
    pub fn known(&self) -> Option<(Value, Bound)> {
        self.entry?.result
    }

    /// `eval`, unless an earlier search knows better.
    #[inline(always)]
    pub fn estimate(&self, eval: Value) -> Value {
        self.known()
            .filter(|&(value, bound)| bound.settles(value, eval))
            .map_or(eval, |known| known.0)
    }
}

/// What is known about a move before it is made.
#[derive(Clone, Copy)]
pub struct Candidate {
    pub mv: Move,
    pub is_capture: bool,
    pub gives_check: bool,
    pub history: i32,
    /// Its reduction for coming late in the order, in 1024ths of a ply.
    pub lateness: i32,
}
