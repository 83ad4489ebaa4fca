//! Iterative deepening, with aspiration windows.

use std::cmp::Reverse;
use std::time::Duration;

use super::root_move::RootMove;
use super::searcher::{Node, Searcher};
use crate::engine::search::control::clock::{PastValue, Progress};
use crate::engine::search::params::*;
use crate::engine::search::score::{INFINITE, MAX_DEPTH, Value, is_decisive, mate_distance};

/// Bounds are shown only once iterations are slow enough for someone to be waiting.
const SHOW_BOUNDS_AFTER: Duration = Duration::from_secs(2);

impl Searcher<'_> {
    /// Searches `moves` ever deeper until a limit is reached, and leaves the best in front.
    pub fn deepen(&mut self, moves: &mut [RootMove]) {
        let lines = self.task.settings.lines.min(moves.len());
        let (mut stable_iterations, mut usual_value) = (0, None);
        let move_number = self.task.game.position().move_number();
        let last_move_value = self.last_value.and_then(|past| past.just_before(move_number));
        for depth in 1..=self.task.limits.depth.unwrap_or(MAX_DEPTH).clamp(1, MAX_DEPTH) {
            let last_best = moves[0].mv;
            // Lines are compared with each other, so they must all come from one iteration.
            let complete = (lines > 1 && depth > 1).then(|| moves.to_vec());
            for line in 0..lines {
                self.aspiration_search(&mut moves[line..], depth, line > 0);
                if self.aborted {
                    if let Some(complete) = complete {
                        moves.clone_from_slice(&complete);
                    }
                    return;
                }
                moves[..=line].sort_by_key(|root_move| Reverse(root_move.value));
            }
            if let Some(step) = self.task.settings.plan.step
                && let Some(index @ 1..) =
                    moves.iter().position(|root_move| root_move.mv == step.mv)
            {
                self.aspiration_search(&mut moves[index..=index], depth, false);
            }
            self.poll();
            let Some(throttle) = &mut self.throttle else { continue };
            throttle.offer(RootMove::lines(moves, lines));

            let best = &moves[0];
            stable_iterations = if best.mv == last_best { stable_iterations + 1 } else { 0 };
            let usual = usual_value.unwrap_or(best.value);
            usual_value =
                Some((time::VALUE_MEMORY * usual + best.value) / (time::VALUE_MEMORY + 1));
            *self.last_value = Some(PastValue { move_number, value: best.value });
            self.plan(Progress {
                stable_iterations,
                score_drop: usual - best.value,
                drop_since_last_move: last_move_value.map_or(0, |last| last - best.value),
                best_share: best.nodes as f64 / self.nodes as f64,
            });
            let is_spent = self.task.limits.soft_nodes.is_some_and(|nodes| self.nodes >= nodes);
            if self.aborted || is_spent || self.is_settled(moves, depth) {
                return;
            }
        }
    }

    /// Finds the best of `moves`, first in a narrow window around the value that it last had.
    fn aspiration_search(&mut self, moves: &mut [RootMove], depth: u32, is_lower_line: bool) {
        let guess = moves[0].value;
        let is_known = depth >= aspiration_depth() as u32 && moves[0].depth > 0;
        let mut width = if is_known {
            aspiration_window() + guess.abs() / aspiration_score_divisor()
        } else {
            2 * INFINITE
        };
        let within = |value: Value| value.clamp(-INFINITE, INFINITE);
        let (alpha, beta) = (within(guess - width), within(guess + width));
        let mut node =
            Node { ply: 0, depth: depth as i32, alpha, beta, cut: false, excluded: None };
        (self.iteration, self.selective_depth) = (depth, 0);
        loop {
            let reduction = if is_lower_line { lost_line_reduction(node) } else { 0 };
            let value = self.search_root(moves, Node { depth: node.depth - reduction, ..node });
            if self.aborted || (node.alpha < value && value < node.beta) {
                return;
            }
            if value <= node.alpha {
                node.beta = (node.alpha + node.beta) / 2 + 1;
                (node.alpha, node.depth) = (within(value - width), depth as i32);
            } else {
                node.beta = within(value + width);
                // A move that keeps failing high is good enough to settle with less depth.
                if !is_decisive(value) {
                    node.depth =
                        (node.depth - 1).max(depth as i32 - aspiration_max_shortfall()).max(1);
                }
            }
            width = (width + width * aspiration_growth_percent() / 100).min(2 * INFINITE);
            if let Some(throttle) = &mut self.throttle
                && self.task.settings.lines == 1
                && self.control.elapsed() >= SHOW_BOUNDS_AFTER
            {
                throttle.offer(RootMove::lines(moves, 1));
            }
        }
    }

    /// Sets the deadline by how settled the search is.
    fn plan(&mut self, progress: Progress) {
        let Some(budget) = self.control.budget() else { return };
        let charged = self.control.charged().unwrap_or_default();
        let deadline = budget.deadline(progress, self.control.elapsed(), charged);
        self.control.set_deadline(deadline.unwrap_or(budget.maximum));
        self.poll();
    }

    /// Whether, in a game, more depth could not change the move.
    fn is_settled(&self, moves: &[RootMove], depth: u32) -> bool {
        let is_forced =
            moves.get(1).is_none_or(RootMove::is_in_reserve) && depth >= time::FORCED_MOVE_DEPTH;
        let is_over = mate_distance(moves[0].value)
            .is_some_and(|end| depth as usize > 2 * end + time::MATE_CHECK_DEPTH);
        let has_clock =
            self.task.limits.clock.or(self.control.ponder_hit_clock.get().copied()).is_some();
        has_clock && !self.task.is_analysis() && (is_forced || is_over)
    }
}

/// How many plies a MultiPV line after the first loses for being lost.
///
/// A lost line's value slides toward mate, and at each step all the moves that are left must be
/// shown to lose by that much more. At full depth each step costs twice the last, and the lines that
/// matter would never get another iteration.
fn lost_line_reduction(node: Node) -> i32 {
    ((-node.beta - lost_line_value()) / lost_line_per_ply()).clamp(0, node.depth / 2)
}
