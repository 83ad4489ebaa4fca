//! Giving up on a node, or on a move, that is most unlikely to matter.

use super::exchange;
use super::facts::Candidate;
use super::facts::Facts;
use super::params::null_move;
use super::params::{futility, late_moves, probcut, razoring, reduction, reverse_futility};
use super::picker::{Hints, Picker};
use super::score::Bound;
use super::score::{Value, is_decisive, is_win};
use super::searcher::{Node, Searcher};
use super::table::Entry;
use crate::board::cpu::Cpu;

impl Searcher<'_> {
    /// The value of a node off the principal variation, if it is clear without a full search.
    ///
    /// In check nothing is pruned: a run of drops can mate, whatever the material. A declaration
    /// ignores the evaluation just as much.
    #[inline(always)]
    pub fn prune_node(&mut self, cpu: impl Cpu, facts: &Facts, node: Node) -> Option<Value> {
        let eval = facts.eval.filter(|_| !is_decisive(node.beta))?;
        if self.faces_declaration(facts.position) {
            return None;
        }
        let (depth, estimate) = (node.depth, facts.estimate(eval));

        // Razoring: so far behind that only a capture could help.
        if estimate < node.alpha - razoring::MARGIN - razoring::PER_DEPTH_SQUARED * depth * depth {
            return Some(self.quiesce::<false>(cpu, facts.position, Node { depth: 0, ..node }));
        }

        // Reverse futility: so far ahead that a shallow search will not fall below beta.
        let margin = reverse_futility::PER_DEPTH * depth
            - reverse_futility::IMPROVING * i32::from(facts.improving);
        if !facts.was_pv
            && depth <= reverse_futility::MAX_DEPTH
            && estimate - margin.max(reverse_futility::MIN_MARGIN) >= node.beta
            && !is_win(estimate)
        {
            return Some((2 * node.beta + estimate) / 3);
        }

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

        if depth >= probcut::MIN_DEPTH { self.probcut(cpu, facts, node, eval) } else { None }
    }

    /// ProbCut: a capture that beats beta by a margin in a shallow search will do so in a full one.
    #[inline(always)]
    fn probcut(&mut self, cpu: impl Cpu, facts: &Facts, node: Node, eval: Value) -> Option<Value> {
        let position = facts.position;
        let margin = probcut::MARGIN - probcut::IMPROVING * i32::from(facts.improving);
        let (bar, depth) = (node.beta + margin, (node.depth - probcut::REDUCTION).max(0));
        if facts.known().is_some_and(|(value, _)| value <= bar) {
            return None;
        }
        let hints = Hints { table_move: facts.table_capture(), ..Hints::default() };
        let mut picker = Picker::new((position, facts.threats), None, self.declines, hints);
        let mut child = *position;
        self.frames.at(node.ply).moves = 0;
        while let Some(mv) = picker.next(cpu, self.history) {
            if !exchange::gains_at_least(cpu, position, mv, bar - eval) {
                continue;
            }
            self.make(cpu, (position, false), node.ply, mv, &mut child);
            let mut value = -self.quiesce::<false>(cpu, &child, node.scout(0, bar, false));
            if value > bar && depth > 0 {
                value = -self.search::<false>(cpu, &child, node.scout(depth, bar, !node.cut));
            }
            self.unmake();
            if value > bar && !self.aborted {
                let result = Some((value, Bound::Lower));
                let Facts { raw_eval: eval, was_pv, .. } = *facts;
                let entry = Entry { mv: Some(mv), result, eval, depth: depth + 1, was_pv };
                self.table.put(facts.key, node.ply, entry);
                return Some(if is_decisive(value) { value } else { value - margin });
            }
        }
        None
    }
}

/// After how many moves a node's quiet ones are given up.
#[inline(always)]
pub fn late_move_count(depth: i32, improving: bool) -> i32 {
    let growth = if improving { late_moves::IMPROVING_GROWTH } else { late_moves::GROWTH };
    (late_moves::BASE + growth * depth * depth) / 16
}

/// The most that a quiet move which gives no check could reach, if that is clearly not enough.
#[inline(always)]
pub fn futile_quiets(facts: &Facts, node: Node) -> Option<Value> {
    let hope = facts.eval? + futility::ALL_MARGIN + futility::ALL_PER_DEPTH * node.depth;
    (hope <= node.alpha && node.depth <= futility::MAX_DEPTH && !is_decisive(node.alpha))
        .then_some(hope)
}

/// Whether `candidate` is too hopeless to search, once some other move has avoided a loss.
#[inline(always)]
pub fn is_futile(cpu: impl Cpu, facts: &Facts, node: Node, candidate: &Candidate) -> bool {
    use futility::*;
    let Candidate { mv, history, .. } = *candidate;
    let falls_short = |hope: Value| facts.eval.is_some_and(|eval| eval + hope <= node.alpha);
    let mut depth = node.depth - 1 - candidate.lateness / reduction::PLY;
    let gain = exchange::gain(facts.position, mv);
    let (is_hopeless, affordable) = if candidate.is_capture || candidate.gives_check {
        let hope = gain + CAPTURE_MARGIN + CAPTURE_PER_DEPTH * depth.max(0);
        (
            !candidate.gives_check && depth <= MAX_DEPTH && falls_short(hope),
            CAPTURE_LOSS_PER_DEPTH * node.depth,
        )
    } else {
        depth = (depth + history / HISTORY_PER_PLY).max(0);
        let is_hopeless = history < -HISTORY_PER_DEPTH * node.depth
            || (depth <= MAX_DEPTH && falls_short(gain + MARGIN + PER_DEPTH * depth));
        (is_hopeless, LOSS_PER_DEPTH_SQUARED * depth * depth)
    };
    is_hopeless || !exchange::gains_at_least(cpu, facts.position, mv, -affordable)
}
