//! The principal-variation search of one node below the root.

use arrayvec::ArrayVec;

use super::history;
use super::params::{null_move, reduction};
use super::picker::Picker;
use super::reduction::by_lateness;
use super::score::{Bound, INFINITE, Value, is_decisive, is_win, mate_at};
use super::searcher::{Node, Searcher};
use super::table::Entry;
use crate::board::cpu::Cpu;
use crate::board::{CheckSquares, Move, Position};

impl Searcher<'_> {
    /// The value of `position`, or a bound on it outside the window. `PV` nodes also find a line.
    #[inline(always)]
    pub fn search<const PV: bool>(
        &mut self,
        cpu: impl Cpu,
        position: &Position,
        node: Node,
    ) -> Value {
        if node.depth <= 0 {
            return self.quiesce::<PV>(cpu, position, Node { depth: 0, ..node });
        }
        cpu.enter(
            #[inline(always)]
            move || self.search_node::<PV>(cpu, position, node),
        )
    }

    #[inline(always)]
    fn search_node<const PV: bool>(
        &mut self,
        cpu: impl Cpu,
        position: &Position,
        mut node: Node,
    ) -> Value {
        let (ply, depth) = (node.ply, node.depth);
        let threats = position.threats();
        let in_check = threats.in_check();
        if let Some(value) = self.enter::<PV>(position, in_check, ply) {
            return value;
        }

        // Mate distance: nothing here can beat a mate that is already nearer.
        if node.alpha >= mate_at(ply + 1) {
            return node.alpha;
        } else if node.beta <= -mate_at(ply) {
            return node.beta;
        }

        // The table. A PV node searches on, so that its line is whole.
        let key = position.key();
        let entry = self.probe(key, ply);
        if !PV
            && let Some(Entry { result: Some((value, bound)), depth: known, .. }) = entry
            && known >= depth
            && bound.settles(value, node.beta)
        {
            return value;
        }

        // A position that the table has evaluated has already been tested for a mate in one.
        let mut eval = entry.and_then(|entry| entry.eval);
        if !in_check && eval.is_none() {
            if let Some(mate) = self.find_mate::<PV>(cpu, position, ply) {
                return mate;
            }
            eval = Some(self.evaluate(cpu, position));
        }
        self.frames.at(ply + 2).killer = None;

        // Null move: zugzwang hardly exists in shogi, so a pass is a safe lower bound.
        if !PV
            && let Some(eval) = eval
            && eval >= node.beta
            && depth >= null_move::MIN_DEPTH
            && self.frames.before(ply, 1).mv.is_some()
            && !is_decisive(node.beta)
        {
            let lead =
                ((eval - node.beta) / null_move::LEAD_PER_PLY).min(null_move::MAX_LEAD_PLIES);
            let reduced = depth - null_move::REDUCTION - depth / null_move::DEPTH_DIVISOR - lead;
            let child = self.pass(position, ply);
            let value = -self.search::<false>(cpu, &child, node.scout(reduced, node.alpha, false));
            self.unpass();
            if value >= node.beta {
                return if is_win(value) { node.beta } else { value };
            }
        }

        let (table_move, killer) = (entry.and_then(|entry| entry.mv), self.frames.at(ply).killer);
        let mut picker = Picker::new((position, &threats), self.declines, table_move, killer);
        let checks = CheckSquares::new(position);
        let mut failed_quiets = ArrayVec::<Move, 32>::new();
        let (mut best, mut best_move, mut moves, mut child) = (-INFINITE, None, 0, *position);
        while let Some(mv) = picker.next(cpu, self.history) {
            moves += 1;
            let is_capture = position.piece_on(mv.to()).is_some();
            let gives_check = checks.is_check(position, mv);
            self.make(cpu, (position, in_check), ply, mv, &mut child);

            let mut value = INFINITE;
            if !PV || moves > 1 {
                // Late-move reduction: only a move that looks good when reduced gets full depth.
                let reduction = by_lateness(depth, moves) - i32::from(PV) * reduction::ON_PV
                    + i32::from(node.cut) * reduction::CUT_NODE
                    - i32::from(gives_check) * reduction::CHECK
                    - i32::from(is_capture) * reduction::CAPTURE;
                let reduced = (depth - 1 - reduction / reduction::PLY).max(1);
                if moves > 1 && reduced < depth - 1 {
                    value =
                        -self.search::<false>(cpu, &child, node.scout(reduced, node.alpha, true));
                }
                if value > node.alpha {
                    let scout = node.scout(depth - 1, node.alpha, !node.cut);
                    value = -self.search::<false>(cpu, &child, scout);
                }
            }
            if PV && value > node.alpha {
                value = -self.search::<true>(cpu, &child, node.child(depth - 1));
            }
            self.unmake();
            if self.aborted {
                return 0;
            }

            best = best.max(value);
            if value > node.alpha {
                (node.alpha, best_move) = (value, Some(mv));
                if PV {
                    self.adopt_line(ply, mv);
                }
                if value >= node.beta {
                    break;
                }
            } else if !is_capture {
                let _ = failed_quiets.try_push(mv);
            }
        }
        if moves == 0 {
            return -mate_at(ply);
        }

        if let Some(mv) = best_move.filter(|mv| position.piece_on(mv.to()).is_none()) {
            self.frames.at(ply).killer = Some(mv);
            self.history.reward_quiet(position.turn(), mv, history::bonus(depth));
            for failed in failed_quiets {
                self.history.reward_quiet(position.turn(), failed, -history::bonus(depth));
            }
        }
        let bound = match best_move {
            None => Bound::Upper,
            Some(_) if best >= node.beta => Bound::Lower,
            Some(_) => Bound::Exact,
        };
        let result = Some((best, bound));
        self.table.put(key, ply, Entry { mv: best_move, result, eval, depth, was_pv: PV });
        best
    }
}
