//! One pass over the moves of the root.

use std::cmp::Reverse;

use arrayvec::ArrayVec;
use smallvec::SmallVec;

use super::reductions::{base_reduction, move_reduction};
use super::root_move::RootMove;
use super::searcher::{Node, Searcher};
use crate::board::cpu::{Portable, up_to_avx2};
use crate::board::{CheckSquares, Position};
use crate::engine::search::ordering::history::MoveIndex;
use crate::engine::search::ordering::non_promotions::NonPromotions;
use crate::engine::search::ordering::picker::{OrderingHints, Picker};
use crate::engine::search::params::*;
use crate::engine::search::score::{Bound, INFINITE, Value, is_loss};

impl Searcher<'_> {
    /// Searches `moves`, and brings the best to the front, even if the pass is cut short.
    pub fn search_root(&mut self, moves: &mut [RootMove], mut node: Node) -> Value {
        self.seek_mate(moves);
        let position = self.task.game.position();
        let in_check = position.is_in_check();
        moves.iter_mut().for_each(|root_move| root_move.sort_value = -INFINITE);
        self.stack.at(0).eval = (!in_check).then(|| self.evaluate(position));
        let root = self.stack.at(0);
        (root.tt_pv, root.follows_pv) = (true, true);
        let searched = usize::from(moves[0].depth > 0);
        let usual = moves.iter().take_while(|root_move| !root_move.is_in_reserve()).count();
        self.order_root_moves(position, &mut moves[searched..usual]);
        moves[0].pv[..].clone_into(&mut self.last_pv);
        let is_narrow = self.task.limits.soft_nodes.is_some() && !in_check;
        let late = if is_narrow { root_lmp_base() + node.depth } else { i32::MAX };
        self.stack.at(2).cutoffs = 0;
        let (mut best, mut best_move, mut failed) =
            (-INFINITE, None, ArrayVec::<_, MAX_FAILED_MOVES>::new());
        for (number, root_move) in (1..).zip(moves.iter_mut()) {
            if root_move.is_in_reserve() && !is_loss(best) {
                break;
            }
            if number > 1 && self.is_refuted(root_move.mv, node.alpha) {
                root_move.loses = true;
                continue;
            }
            let nodes_before = self.nodes;
            let (mv, continuations) = (root_move.mv, self.stack.continuations(0));
            let (index, victim) = (MoveIndex::new(position, mv), position.piece_on(mv.to()));
            let history = self.history.of(index, victim, continuations);
            // LMP, for the shortest searches: they would spend most of their nodes on absurd moves.
            if number > late && victim.is_none() && !is_loss(best) {
                continue;
            }
            let root = self.stack.at(0);
            (root.moves, root.history) = (number, history);
            let mut child = *position;
            self.make(Portable, (position, in_check), 0, mv, &mut child);
            let (mut value, mut depth) = (INFINITE, node.depth - 1);
            if number > 1 && depth > 0 {
                let reduction = base_reduction(node.depth, number, true)
                    + move_reduction(number, history, victim.is_some(), child.is_in_check())
                    - lmr_root();
                value = self.search_late_move(&child, node, (&mut depth, reduction), best);
            } else if number > 1 {
                value = -self.search::<false>(&child, node.null_window(0, node.alpha, true));
            }
            if value > node.alpha {
                value = -self.search::<true>(&child, node.child(depth));
            }
            self.unmake();
            root_move.nodes += self.nodes - nodes_before;
            if self.aborted {
                break;
            }
            value = self.proven_value(root_move.mv, value, number == 1 || value > node.alpha);
            root_move.loses = is_loss(value);
            // Even below the window, a move that is not known to lose beats one that is.
            if number == 1 || value > node.alpha || (is_loss(best) && !root_move.loses) {
                self.record(root_move, value, node);
            }
            best = best.max(value);
            if value > node.alpha {
                (node.alpha, best_move) = (value, Some((root_move.mv, number == 1)));
            } else {
                let _ = failed.try_push(root_move.mv);
            }
            if value >= node.beta {
                break;
            }
        }
        if let Some(best_move) = best_move {
            self.update_histories(position, node, best_move, &failed);
        }
        moves.sort_by_key(|root_move| Reverse(root_move.sort_value));
        self.avoid_mate(moves);
        // A loss is proved only once every move has been tried.
        let is_lost = !self.has_shortlist && moves.iter().all(|root_move| root_move.loses);
        if is_loss(moves[0].value) && !is_lost {
            moves[0].bound = Bound::Lower;
        }
        best
    }

    /// Keeps the moves that led lately in front, and puts the rest in the order of any other node.
    fn order_root_moves(&mut self, position: &Position, moves: &mut [RootMove]) {
        let is_recent = |root_move: &RootMove| {
            root_move.depth > 0
                && root_move.depth + root_recent_iterations() as u32 >= self.iteration
        };
        let mut placed = moves.iter().take_while(|root_move| is_recent(root_move)).count();
        let (threats, checks) = (position.threats(), CheckSquares::new(position));
        let tt_move = self.table.get(position.key(), 0).and_then(|entry| entry.mv);
        let hints =
            OrderingHints { tt_move, killer: None, continuations: self.stack.continuations(0) };
        let mut picker =
            Picker::new((position, &threats), Some(&checks), NonPromotions::All, hints);
        // The short searches of self-play would else spend much of their time here.
        up_to_avx2!(position.code_path(), |cpu| {
            while let Some(mv) = picker.next(cpu, self.history, self.policy) {
                if let Some(offset) = moves[placed..].iter().position(|root| root.mv == mv) {
                    moves.swap(placed, placed + offset);
                    placed += 1;
                }
            }
        })
    }

    fn record(&mut self, root_move: &mut RootMove, value: Value, node: Node) {
        root_move.bound = match value {
            _ if value >= node.beta => Bound::Lower,
            _ if value <= node.alpha => Bound::Upper,
            _ => Bound::Exact,
        };
        (root_move.value, root_move.sort_value) = (value, value);
        (root_move.depth, root_move.selective_depth) = (self.iteration, self.selective_depth);
        // A bound leaves hardly any line, so the last whole one stands, or else the table's.
        if root_move.bound == Bound::Exact {
            self.update_pv(0, root_move.mv);
            root_move.pv = SmallVec::from_slice(&self.lines[0]);
        } else if root_move.pv.len() == 1 {
            let after = self.task.game.position().after(root_move.mv);
            root_move.pv.extend(self.table.line_from(after).take(self.iteration as usize - 1));
        }
    }
}
