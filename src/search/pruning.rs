//! Giving up on a node, or on a move, that is most unlikely to matter.

use super::node::Facts;
use super::params::null_move;
use super::score::{Value, is_decisive, is_win};
use super::searcher::{Node, Searcher};
use crate::board::cpu::Cpu;

impl Searcher<'_> {
    /// The value of a node off the principal variation, if it is clear without a full search.
    ///
    /// In check nothing is pruned: a run of drops can mate, whatever the material.
    #[inline(always)]
    pub fn prune_node(&mut self, cpu: impl Cpu, facts: &Facts, node: Node) -> Option<Value> {
        let eval = facts.eval.filter(|_| !is_decisive(node.beta))?;
        let (depth, estimate) = (node.depth, facts.estimate(eval));

        // Null move: zugzwang hardly exists in shogi, so a pass is a safe lower bound.
        if node.cut
            && estimate >= node.beta
            && eval >= node.beta + null_move::MARGIN - null_move::MARGIN_PER_DEPTH * depth
            && self.frames.before(node.ply, 1).played.is_some()
        {
            let lead =
                ((estimate - node.beta) / null_move::LEAD_PER_PLY).min(null_move::MAX_LEAD_PLIES);
            let reduced = depth - null_move::REDUCTION - depth / null_move::DEPTH_DIVISOR - lead;
            let child = self.pass(facts.position, node.ply);
            let value = -self.search::<false>(cpu, &child, node.scout(reduced, node.alpha, false));
            self.unpass();
            if value >= node.beta {
                return Some(if is_win(value) { node.beta } else { value });
            }
        }
        None
    }
}
