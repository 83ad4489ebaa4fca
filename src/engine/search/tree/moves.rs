//! The loop over a node's moves: each is pruned, or extended or reduced, and searched.

use std::ops::ControlFlow::{self, Break, Continue};

use arrayvec::ArrayVec;

use super::node_info::{MoveInfo, NodeInfo, when};
use super::reductions::{PLY, base_reduction};
use super::searcher::{Node, Searcher};
use crate::board::{CheckSquares, Move, Position};
use crate::engine::search::ordering::history::MoveIndex;
use crate::engine::search::ordering::picker::{OrderingHints, Picker, Unlikely};
use crate::engine::search::ordering::{policy, see};
use crate::engine::search::params::*;
use crate::engine::search::score::{Bound, INFINITE, Value, is_decisive, is_loss, mate_at};
use crate::engine::tunable::{audit, count};
use crate::engine::vectors::Vectors;

impl Searcher<'_> {
    /// The best value among the moves, and the move if it raised alpha. `node` is left with the
    /// depth that the value is good for.
    #[inline(always)]
    pub fn search_moves<const PV: bool>(
        &mut self,
        cpu: impl Vectors,
        info: &NodeInfo,
        node: &mut Node,
    ) -> (Value, Option<Move>) {
        let NodeInfo { position, threats, continuations, .. } = *info;
        let (ply, checks) = (node.ply, CheckSquares::new_on(cpu, position));
        let killer = self.stack.at(ply).killer;
        let hints = OrderingHints { tt_move: info.tt_move(), killer, continuations };
        let mut picker =
            Picker::new((position, threats), Some(&checks), self.non_promotions, hints);
        let mut best =
            if PV { -INFINITE } else { self.prune_quiets(cpu, info, *node, &mut picker) };
        let (mut best_move, mut moves) = (None, 0);
        let mut failed = ArrayVec::<Move, MAX_FAILED_MOVES>::new();

        while let Some(mv) =
            self.next_move(cpu, &mut picker, is_loss(best) && node.excluded.is_none())
        {
            if Some(mv) == node.excluded {
                continue;
            }
            moves += 1;
            let tried = self.describe(info, *node, &checks, (mv, moves, picker.prior()));

            // Until one move avoids a loss, none is pruned, so that a mate is a proof.
            if !is_loss(best)
                && let Some(most) = self.prune_move::<PV>(cpu, info, *node, tried, &mut picker)
            {
                best = best.max(most);
                continue;
            }
            let depth = match self.extend::<PV>(info, node, tried) {
                Continue(depth) => depth,
                Break(value) => return (value, None),
            };
            let value = self.search_move::<PV>(cpu, info, *node, tried, (depth, best));
            if self.aborted {
                return (0, None);
            }

            best = best.max(value);
            if !is_loss(best) {
                picker.skip_unlikely();
            }
            if value <= node.alpha {
                let _ = failed.try_push(mv);
                continue;
            }
            (node.alpha, best_move) = (value, Some(mv));
            if PV {
                self.update_pv(ply, mv);
            }
            // Beta cutoff.
            if value >= node.beta {
                count!("cutoffs by the first move", moves == 1);
                self.stack.at(ply).cutoffs += 1;
                break;
            }
            // With one good move in hand, the rest are searched less deeply.
            if (alpha_raised_min_depth()..=alpha_raised_max_depth()).contains(&node.depth)
                && !is_decisive(value)
            {
                node.depth -= alpha_raised_reduction();
            }
        }

        self.nodes += when(picker.has_used_policy(), policy_cost()) as u64;
        #[cfg(feature = "tune")]
        if best_move.is_none() && picker.has_skipped_late_quiets() {
            audit!("LMP or policy pruning", self.misjudges_quiets(cpu, info, *node, &failed));
        }
        (self.conclude(info, *node, (best, best_move), &failed), best_move)
    }

    /// Has `picker` leave out quiet moves before any time goes into listing or ranking them. Gives
    /// the most that the futile ones are worth.
    #[inline(always)]
    #[cfg_attr(not(feature = "tune"), expect(unused_variables, reason = "only audits use `cpu`"))]
    fn prune_quiets(
        &mut self,
        cpu: impl Vectors,
        info: &NodeInfo,
        node: Node,
        picker: &mut Picker,
    ) -> Value {
        // Policy pruning, and SEE pruning of drops.
        let below = info.shortfall(node.alpha) * policy_pruning_shortfall() / 1024
            - policy_pruning_base()
            - policy_pruning_per_depth() * node.depth
            - when(node.cut, policy_pruning_cut_node());
        picker.defer(Unlikely { below, bad_drops: node.depth <= bad_drop_max_depth() });

        // Futility pruning of all quiet moves at once. Checks need a larger margin.
        let gain = futility_all_margin()
            + futility_all_per_depth() * node.depth
            + when(node.cut, futility_all_cut_node())
            + attacking_chances(info.position);
        match futile_value(info, node, node.depth, gain) {
            Some(most) if !is_decisive(node.alpha) => {
                audit!("futility of all quiet moves", self.misjudges_quiets(cpu, info, node, &[]));
                if node.depth <= futility_check_max_depth()
                    && most + futility_check_margin() <= node.alpha
                {
                    picker.skip_quiets();
                }
                picker.skip_quiets_but_checks();
                most
            }
            _ => -INFINITE,
        }
    }

    #[inline(always)]
    fn describe(
        &self,
        info: &NodeInfo,
        node: Node,
        checks: &CheckSquares,
        (mv, number, prior): (Move, i32, i32),
    ) -> MoveInfo {
        let position = info.position;
        let (index, victim) = (MoveIndex::new(position, mv), position.piece_on(mv.to()));
        MoveInfo {
            mv,
            number,
            is_capture: victim.is_some(),
            gives_check: checks.is_check(position, mv),
            prior,
            history: self.history.of(index, victim, info.continuations)
                + prior * policy_history() / policy::ONE,
            base_reduction: base_reduction(node.depth, number, info.improving),
        }
    }

    /// If the move is not worth a search, what to count as its value. It may also tell `picker` that
    /// no later quiet move is.
    #[inline(always)]
    #[cfg_attr(not(feature = "tune"), expect(unused_variables, reason = "only audits use `cpu`"))]
    fn prune_move<const PV: bool>(
        &mut self,
        cpu: impl Vectors,
        info: &NodeInfo,
        node: Node,
        tried: MoveInfo,
        picker: &mut Picker,
    ) -> Option<Value> {
        let MoveInfo { mv, history, .. } = tried;

        // Late move pruning (LMP).
        let growth = if info.improving { lmp_improving_growth() } else { lmp_growth() };
        let base = lmp_base() + when(picker.has_used_policy(), lmp_ranked()) + when(PV, lmp_pv());
        if tried.number >= (base + growth * node.depth * node.depth) / 16 {
            picker.skip_quiets();
        }

        let lmr_depth = node.depth - 1 - tried.base_reduction / PLY;
        let gain = see::gain(info.position, mv);
        let affordable_loss = if tried.is_capture || tried.gives_check {
            // Futility pruning of captures.
            let margin =
                futility_capture_margin() + futility_capture_per_depth() * lmr_depth.max(0);
            if !tried.gives_check && futile_value(info, node, lmr_depth, gain + margin).is_some() {
                audit!("futility of a capture", self.misjudges_move(cpu, info, node, mv));
                return Some(-INFINITE);
            }
            (see_capture_per_depth() * node.depth + history * see_capture_history() / 1024).max(0)
        } else if PV && self.stack.at(node.ply).follows_pv {
            INFINITE
        } else {
            // History pruning. Ranked moves only get worse.
            if history < -history_pruning_per_depth() * node.depth {
                audit!("history pruning", self.misjudges_move(cpu, info, node, mv));
                if picker.has_used_policy() {
                    picker.skip_quiets();
                }
                return Some(-INFINITE);
            }
            // Futility pruning of quiet moves.
            let lmr_depth = (lmr_depth + history / history_per_ply()).max(0);
            let margin = futility_margin()
                + futility_per_depth() * lmr_depth
                + attacking_chances(info.position);
            if let Some(most) = futile_value(info, node, lmr_depth, gain + margin) {
                audit!("futility of a quiet move", self.misjudges_move(cpu, info, node, mv));
                return Some(most);
            }
            see_quiet_margin() + see_quiet_per_depth() * lmr_depth * lmr_depth
        };

        // SEE pruning.
        if !picker.loses_at_most(mv, affordable_loss) {
            audit!("SEE pruning", self.misjudges_move(cpu, info, node, mv));
            return Some(-INFINITE);
        }
        None
    }

    /// Singular extension: the table's move goes deeper if it is far better than all others, and so
    /// does `node`. Check extension: a first move goes deeper if it is a promising check. Gives the
    /// move's depth, or breaks with the node's value after a multi-cut.
    #[inline(always)]
    fn extend<const PV: bool>(
        &mut self,
        info: &NodeInfo,
        node: &mut Node,
        tried: MoveInfo,
    ) -> ControlFlow<Value, i32> {
        let depth = node.depth - 1;
        // Checks with pieces in hand can be forced for very long, so a line's length is capped.
        let last_ply = extension_plies_per_iteration() as usize * self.iteration as usize;
        if tried.number > 1 || node.ply > last_ply {
            return Continue(depth);
        }
        if Some(tried.mv) == info.tt_move()
            && node.excluded.is_none()
            && let Some(entry) = info.entry
            && let Some((tt_value, Bound::Lower | Bound::Exact)) = entry.result
            && node.depth >= singular_depth() + i32::from(info.tt_pv)
            && entry.depth >= node.depth - singular_tt_shortfall()
            && !is_decisive(tt_value)
        {
            let margin = singular_margin() << i32::from(info.tt_pv && !PV);
            let beta = tt_value - node.depth * margin / 16;
            let (reduced, excluded) = (depth / singular_depth_divisor(), Some(tried.mv));
            let others = Node { depth: reduced, alpha: beta - 1, beta, excluded, ..*node };
            let value = self.search::<false>(info.position, others);
            if value < beta {
                let lead = beta - value - when(PV, singular_pv_margin())
                    + when(!tried.is_capture, singular_quiet_margin());
                let is_double = lead > singular_double_margin();
                let is_triple = lead > singular_triple_margin() * (1 + i32::from(info.tt_pv));
                node.depth += 1;
                return Continue(depth + 1 + i32::from(is_double) + i32::from(is_triple));
            } else if value >= node.beta && !is_decisive(value) {
                // Multi-cut: another move cuts too.
                return Break(value);
            } else if tt_value >= node.beta || node.cut {
                // Negative extension: another move is about as good.
                return Continue(depth - negative_extension() - i32::from(tt_value >= node.beta));
            }
        }
        let is_promising_check = tried.gives_check
            && node.depth >= check_extension_depth()
            && tried.history > 0
            && see::see_ge(info.position, tried.mv, 0);
        Continue(depth + i32::from(is_promising_check))
    }

    /// The move's value at `depth`, by PVS: with a null window and its LMR, and in a PV node with the
    /// full window if it is the first or beats alpha.
    #[inline(always)]
    fn search_move<const PV: bool>(
        &mut self,
        cpu: impl Vectors,
        info: &NodeInfo,
        node: Node,
        tried: MoveInfo,
        (mut depth, best): (i32, Value),
    ) -> Value {
        let here = self.stack.at(node.ply);
        (here.moves, here.history) = (tried.number, tried.history);
        let mut child = *info.position;
        self.make(cpu, (info.position, info.threats.in_check()), node.ply, tried.mv, &mut child);
        let mut value = INFINITE;
        if !PV || tried.number > 1 {
            let reduction = self.reduction::<PV>(info, node, tried);
            if tried.number > 1 && node.depth > 1 {
                value = self.search_late_move(&child, node, (&mut depth, reduction), best);
            } else {
                let is_doubtful = info.tt_move().is_none() && reduction > lmr_first_move();
                let window =
                    node.null_window(depth - i32::from(is_doubtful), node.alpha, !node.cut);
                value = -self.search::<false>(&child, window);
            }
        }
        if PV && value > node.alpha {
            value = -self.search::<true>(&child, node.child(depth));
        }
        self.unmake();
        value
    }

    /// Teaches the histories what the moves have shown, and gives the node's value.
    #[inline(always)]
    fn conclude(
        &mut self,
        info: &NodeInfo,
        node: Node,
        (best, best_move): (Value, Option<Move>),
        failed: &[Move],
    ) -> Value {
        match best_move {
            None if best == -INFINITE && node.excluded.is_some() => return node.alpha,
            // Having no legal move loses.
            None if best == -INFINITE => return -mate_at(node.ply),
            None => self.update_after_fail_low(node, best),
            Some(mv) => self.update_histories(
                info.position,
                node,
                (mv, best_move == info.tt_move()),
                failed,
            ),
        }
        // A shallow search overstates its lead over beta.
        if best > node.beta && !is_decisive(best) && !is_decisive(node.beta) {
            best - (best - node.beta) / (node.depth + 1)
        } else {
            best
        }
    }
}

/// What a quiet move might gain beyond the usual, as the mover has the pieces for an attack.
#[inline(always)]
fn attacking_chances(position: &Position) -> Value {
    let us = position.turn();
    let attackers = (position.king_zone(!us) & position.placement.side(us)).len() as i32;
    futility_held() * position.hand(us).beyond_pawns().min(futility_most_held())
        + futility_attacker() * attackers
}

/// The evaluation with `gain`, if that falls short of alpha and `depth` is too small to change it.
#[inline(always)]
fn futile_value(info: &NodeInfo, node: Node, depth: i32, gain: Value) -> Option<Value> {
    let most = info.eval? + gain;
    (depth <= futility_max_depth() && most <= node.alpha).then_some(most)
}
