//! Singular extension: searching deeper where one move is far better than all the others.

use std::ops::ControlFlow;

use super::facts::Facts;
use super::params::singular::*;
use super::score::{Bound, Value, is_decisive};
use super::searcher::{Node, Searcher};
use super::table::Entry;
use crate::board::Move;
use crate::board::cpu::Cpu;

impl Searcher<'_> {
    /// By how many plies to extend the table's move, or the node's value if other moves cut too.
    #[inline(always)]
    pub fn test_singularity<const PV: bool>(
        &mut self,
        cpu: impl Cpu,
        facts: &Facts,
        node: Node,
        mv: Move,
    ) -> ControlFlow<Value, i32> {
        let Some(Entry { result: Some((known, Bound::Lower | Bound::Exact)), depth, .. }) =
            facts.entry
        else {
            return ControlFlow::Continue(0);
        };
        // Checks with pieces in hand can be forced for very long, so the length of a line is capped.
        if node.depth < MIN_DEPTH + i32::from(facts.was_pv)
            || depth < node.depth - MAX_SHORTFALL
            || node.ply > 2 * self.iteration as usize
            || is_decisive(known)
        {
            return ControlFlow::Continue(0);
        }
        let beta = known - node.depth * MARGIN_PER_DEPTH / 16;
        let others =
            Node { depth: (node.depth - 1) / 2, alpha: beta - 1, beta, excluded: Some(mv), ..node };
        let value = self.search::<false>(cpu, facts.position, others);
        if value < beta {
            let lead = beta - value - PV_MARGIN * i32::from(PV);
            ControlFlow::Continue(1 + i32::from(lead > DOUBLE_MARGIN))
        } else if value >= node.beta && !is_decisive(value) {
            ControlFlow::Break(value)
        } else {
            // Another move is about as good, so this one deserves less.
            ControlFlow::Continue(if known >= node.beta || node.cut { -NEGATIVE } else { 0 })
        }
    }
}
