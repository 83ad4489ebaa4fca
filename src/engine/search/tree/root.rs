//! One pass over the moves of the root.

use std::cmp::Reverse;

use smallvec::SmallVec;

use super::node::{PLY, base_reduction};
use super::root_move::RootMove;
use super::searcher::{Node, Searcher};
use crate::board::cpu::Cpu;
use crate::engine::search::ordering::see;
use crate::engine::search::params::*;
use crate::engine::search::score::{Bound, INFINITE, Value, is_loss};

impl Searcher<'_> {
    /// Searches `moves`, and brings the best to the front, even if the pass is cut short.
    pub fn search_root(&mut self, cpu: impl Cpu, moves: &mut [RootMove], node: Node) -> Value {
        cpu.enter(
            #[inline(always)]
            move || self.search_root_moves(cpu, moves, node),
        )
    }

    #[inline(always)]
    fn search_root_moves(
        &mut self,
        cpu: impl Cpu,
        moves: &mut [RootMove],
        mut node: Node,
    ) -> Value {
        self.seek_mate(moves);
        let position = self.task.game.position();
        let (in_check, mut child) = (position.is_in_check(), *position);
        moves.iter_mut().for_each(|root_move| root_move.sort_value = -INFINITE);
        self.stack.at(0).eval = (!in_check).then(|| self.evaluate(position));
        let mut best = -INFINITE;
        for (number, root_move) in (1..).zip(moves.iter_mut()) {
            if number > 1 && self.is_refuted(root_move.mv, node.alpha) {
                continue;
            }
            let nodes_before = self.nodes;
            self.stack.at(0).moves = number;
            self.make(cpu, (position, in_check), 0, root_move.mv, &mut child);
            let mut value = INFINITE;
            if number > 1 {
                let is_forcing = child.is_in_check() || see::gain(position, root_move.mv) > 0;
                let reduction = base_reduction(node.depth, number, true)
                    - lmr_root()
                    - i32::from(is_forcing) * lmr_capture();
                let reduced = (node.depth - 1 - reduction / PLY).max(1);
                if reduced < node.depth - 1 {
                    value = -self.search::<false>(
                        cpu,
                        &child,
                        node.null_window(reduced, node.alpha, true),
                    );
                }
                if value > node.alpha {
                    let null_window = node.null_window(node.depth - 1, node.alpha, true);
                    value = -self.search::<false>(cpu, &child, null_window);
                }
            }
            if value > node.alpha {
                value = -self.search::<true>(cpu, &child, node.child(node.depth - 1));
            }
            self.unmake();
            root_move.nodes += self.nodes - nodes_before;
            if self.aborted {
                break;
            }
            value = self.proven_value(root_move.mv, value, number == 1 || value > node.alpha);
            if number == 1 || value > node.alpha {
                self.record(root_move, value, node);
            }
            best = best.max(value);
            node.alpha = node.alpha.max(value);
            if value >= node.beta {
                break;
            }
        }
        moves.sort_by_key(|root_move| Reverse(root_move.sort_value));
        // A loss is proved only once every move has been tried.
        let is_partial_loss = self.aborted && best > -INFINITE && is_loss(best);
        if is_partial_loss && moves[0].bound == Bound::Exact {
            moves[0].bound = Bound::Lower;
        }
        self.avoid_mate(moves);
        best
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
