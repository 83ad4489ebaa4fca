//! Trying the moves of a node, one after another.

use std::ops::ControlFlow;

use arrayvec::ArrayVec;

use super::facts::{Candidate, Facts};
use super::history::Action;
use super::params::depth::{DEEPER_LEAD, SHALLOWER_LEAD};
use super::picker::{Hints, Picker};
use super::pruning::{futile_quiets, is_futile, late_move_count};
use super::reduction::by_lateness;
use super::score::{INFINITE, Value, is_loss, mate_at};
use super::searcher::{Node, Searcher};
use crate::board::cpu::Cpu;
use crate::board::{CheckSquares, Move, Position};

impl Searcher<'_> {
    /// The best value among the moves, and the move if it raised alpha.
    #[inline(always)]
    pub fn search_moves<const PV: bool>(
        &mut self,
        cpu: impl Cpu,
        facts: &Facts,
        mut node: Node,
    ) -> (Value, Option<Move>) {
        let (position, ply, contexts) = (facts.position, node.ply, facts.contexts);
        let checks = CheckSquares::new(position);
        let hints =
            Hints { table_move: facts.table_move(), killer: self.frames.at(ply).killer, contexts };
        let mut picker =
            Picker::new((position, facts.threats), Some(&checks), self.declines, hints);
        let mut failed = ArrayVec::<Move, 32>::new();
        let (mut best, mut best_move, mut moves, mut child) = (-INFINITE, None, 0, *position);
        if let Some(hope) = futile_quiets(facts, node).filter(|_| !PV) {
            picker.skip_quiets_but_checks();
            best = hope;
        }
        while let Some(mv) = picker.next(cpu, self.history) {
            if Some(mv) == node.excluded {
                continue;
            }
            moves += 1;
            let (action, victim) = (Action::new(position, mv), position.piece_on(mv.to()));
            let candidate = Candidate {
                mv,
                is_capture: victim.is_some(),
                gives_check: checks.is_check(position, mv),
                history: match victim {
                    Some(victim) => self.history.capture(action, victim),
                    None => self.history.quiets(position.turn(), contexts).get(action),
                },
                lateness: by_lateness(node.depth, moves, facts.improving),
            };

            // Until one move avoids a loss, all are tried, so that a mate is a proof.
            if !is_loss(best) {
                if moves >= late_move_count(node.depth, facts.improving) {
                    picker.skip_quiets();
                }
                if is_futile(cpu, facts, node, &candidate) {
                    continue;
                }
            }

            let mut depth = node.depth - 1;
            if Some(mv) == hints.table_move && node.excluded.is_none() {
                match self.test_singularity::<PV>(cpu, facts, node, mv) {
                    ControlFlow::Continue(extension) => depth += extension,
                    ControlFlow::Break(value) => return (value, None),
                }
            }

            self.frames.at(ply).moves = moves;
            self.make(cpu, (position, facts.threats.in_check()), ply, mv, &mut child);
            let is_late = moves > 1 && node.depth > 1;
            let reduction = is_late.then(|| self.reduction::<PV>(facts, node, &candidate));
            let mut value = INFINITE;
            if !PV || moves > 1 {
                (value, depth) = self.scout(cpu, &child, node, (depth, reduction), best);
            }
            if PV && value > node.alpha {
                value = -self.search::<true>(cpu, &child, node.child(depth));
            }
            self.unmake();
            if self.aborted {
                return (0, None);
            }

            best = best.max(value);
            if value <= node.alpha {
                let _ = failed.try_push(mv);
                continue;
            }
            (node.alpha, best_move) = (value, Some(mv));
            if PV {
                self.adopt_line(ply, mv);
            }
            if value >= node.beta {
                self.frames.at(ply).cutoffs += 1;
                break;
            }
        }

        match best_move {
            None if best == -INFINITE && node.excluded.is_some() => best = node.alpha,
            None if best == -INFINITE => best = -mate_at(ply),
            None => self.learn_from_failure(facts, node, best),
            Some(mv) => self.learn_from_success(facts, node, mv, &failed),
        }
        (best, best_move)
    }

    /// Asks whether the move just made beats alpha, and gives the depth that it turns out to deserve.
    ///
    /// A late move is tried with its reduction first, and in full only if it looks good.
    #[inline(always)]
    fn scout(
        &mut self,
        cpu: impl Cpu,
        child: &Position,
        node: Node,
        (mut depth, reduction): (i32, Option<i32>),
        best: Value,
    ) -> (Value, i32) {
        let reduced = reduction.map_or(depth, |plies| (depth - plies).clamp(1, depth + 1));
        let first = node.scout(reduced, node.alpha, reduction.is_some() || !node.cut);
        self.frames.at(node.ply).reduction = depth - reduced;
        let mut value = -self.search::<false>(cpu, child, first);
        self.frames.at(node.ply).reduction = 0;
        if value > node.alpha && reduced < depth {
            depth +=
                i32::from(value > best + DEEPER_LEAD) - i32::from(value < best + SHALLOWER_LEAD);
            if reduced < depth {
                value = -self.search::<false>(cpu, child, node.scout(depth, node.alpha, !node.cut));
            }
            if value > node.alpha {
                self.learn_from_late_success(node.ply, depth);
            }
        }
        (value, depth)
    }
}
