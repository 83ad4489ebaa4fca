//! What the steps of one node share.

use crate::board::{Move, Position, Threats};
use crate::engine::search::ordering::history::Continuations;
use crate::engine::search::params::{least_shortfall, most_shortfall};
use crate::engine::search::score::{Bound, Value};
use crate::engine::search::tables::transposition::Entry;

/// What is known about a node before any of its moves is tried.
#[derive(Clone, Copy)]
pub struct NodeInfo<'a> {
    pub position: &'a Position,
    pub threats: &'a Threats,
    pub entry: Option<Entry>,
    pub continuations: Continuations,
    /// The static evaluation before and after its correction; `None` in check.
    pub raw_eval: Option<Value>,
    pub eval: Option<Value>,
    pub correction: Value,
    /// The evaluation is higher than at our last move, or there is none.
    pub improving: bool,
    /// The position is on a principal variation, or once was.
    pub tt_pv: bool,
}

impl NodeInfo<'_> {
    #[inline(always)]
    pub fn tt_move(&self) -> Option<Move> {
        self.entry?.mv
    }

    #[inline(always)]
    pub fn tt_capture(&self) -> Option<Move> {
        self.tt_move().filter(|mv| self.position.piece_on(mv.to()).is_some())
    }

    /// The result of an earlier search, of any depth.
    #[inline(always)]
    pub fn tt_result(&self) -> Option<(Value, Bound)> {
        self.entry?.result
    }

    /// How far the evaluation is below `alpha`, as far as that tells anything about a move.
    #[inline(always)]
    pub fn shortfall(&self, alpha: Value) -> Value {
        self.eval.map_or(0, |eval| (alpha - eval).clamp(least_shortfall(), most_shortfall()))
    }
}

/// What is known about a move before it is made.
#[derive(Clone, Copy)]
pub struct MoveInfo {
    pub mv: Move,
    /// Its place in the order, from 1.
    pub number: i32,
    pub is_capture: bool,
    pub gives_check: bool,
    /// What the policy thinks of it.
    pub prior: i32,
    /// Its history, with a share of the prior.
    pub history: i32,
    /// The part of its LMR that follows from its place and the depth.
    pub base_reduction: i32,
}

#[inline(always)]
pub fn when(holds: bool, amount: i32) -> i32 {
    i32::from(holds) * amount
}
