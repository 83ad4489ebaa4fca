//! Principal variation search (PVS) of one node below the root, from top to bottom.

use arrayvec::ArrayVec;

use super::searcher::{Node, Searcher};
use crate::board::cpu::up_to_avx2;
use crate::board::{CheckSquares, Move, Position, Threats};
use crate::engine::search::ordering::history::{Continuations, MoveIndex};
use crate::engine::search::ordering::picker::{OrderingHints, Picker, Unlikely};
use crate::engine::search::ordering::policy;
use crate::engine::search::ordering::see::{self, see_ge};
use crate::engine::search::ordering::vectors::Vectors;
use crate::engine::search::params::*;
use crate::engine::search::score::{Bound, INFINITE, Value, is_decisive, is_loss, is_win, mate_at};
use crate::engine::search::tables::correction::CorrectionKeys;
use crate::engine::search::tables::transposition::Entry;
use crate::engine::tunable::{audit, count};

/// Reductions are counted in these parts of a ply.
const PLY: i32 = 1024;

/// What is known about a node before any of its moves is tried.
#[derive(Clone, Copy)]
pub(super) struct NodeInfo<'a> {
    pub position: &'a Position,
    pub threats: &'a Threats,
    entry: Option<Entry>,
    continuations: Continuations,
    /// The static evaluation before and after its correction; `None` in check.
    raw_eval: Option<Value>,
    eval: Option<Value>,
    correction: Value,
    /// The evaluation is higher than at our last move.
    improving: bool,
    /// The position is on a principal variation, or once was.
    tt_pv: bool,
}

impl NodeInfo<'_> {
    #[inline(always)]
    fn tt_move(&self) -> Option<Move> {
        self.entry?.mv
    }

    #[inline(always)]
    fn tt_capture(&self) -> Option<Move> {
        self.tt_move().filter(|mv| self.position.piece_on(mv.to()).is_some())
    }

    /// The result of an earlier search, of any depth.
    #[inline(always)]
    fn tt_result(&self) -> Option<(Value, Bound)> {
        self.entry?.result
    }
}

impl Searcher<'_> {
    /// The value of `position`, or a bound on it outside the window. `PV` nodes also find a line.
    pub fn search<const PV: bool>(&mut self, position: &Position, node: Node) -> Value {
        if node.depth <= 0 {
            return self.quiesce::<PV>(position, Node { depth: 0, ..node });
        }
        up_to_avx2!(position.code_path(), |cpu| self.search_node::<PV>(cpu, position, node))
    }

    #[inline(always)]
    fn search_node<const PV: bool>(
        &mut self,
        cpu: impl Vectors,
        position: &Position,
        mut node: Node,
    ) -> Value {
        // Repetition, declaration, the move limit and the stop signal.
        let (ply, threats) = (node.ply, &position.threats());
        if let Some(value) = self.enter::<PV>(position, threats.in_check(), node) {
            return value;
        }

        // Mate distance pruning: nothing here can beat a mate that is already nearer.
        if node.alpha >= mate_at(ply + 1) {
            return node.alpha;
        } else if node.beta <= -mate_at(ply) {
            return node.beta;
        }

        // Transposition table cutoff. A PV node searches on, so that its line is whole.
        let (key, continuations) = (position.key(), self.stack.continuations(ply));
        let correction_keys = CorrectionKeys::new(position, continuations);
        self.correction.prefetch(correction_keys);
        let entry = self.probe(key, ply);
        if !PV
            && node.excluded.is_none()
            && let Some(Entry { result: Some((value, bound)), depth, .. }) = entry
            && depth >= node.depth + i32::from(value > node.beta)
            && (node.cut == (value >= node.beta) || node.depth > 5)
            && bound.settles(value, node.beta)
        {
            if let Some(mv) = entry.and_then(|entry| entry.mv).filter(|_| value >= node.beta) {
                self.update_after_tt_cutoff((position, threats), node, mv);
            }
            return value;
        }

        // Static evaluation.
        let mut tt_pv = PV || entry.is_some_and(|entry| entry.tt_pv);
        let mut raw_eval = entry.and_then(|entry| entry.eval).filter(|_| !threats.in_check());
        if !threats.in_check() && raw_eval.is_none() {
            raw_eval = Some(self.evaluate(position));
            let entry = Entry { mv: None, result: None, eval: raw_eval, depth: 0, tt_pv };
            self.table.put(key, ply, entry);
        }
        let correction = if threats.in_check() { 0 } else { self.correction.get(correction_keys) };
        let eval = raw_eval.map(|eval| eval + correction);
        let earlier = self.stack.before(ply, 2).eval.or(self.stack.before(ply, 4).eval);
        let improving = eval > earlier;
        let mut info = NodeInfo {
            position,
            threats,
            entry,
            continuations,
            raw_eval,
            eval,
            correction,
            improving,
            tt_pv,
        };
        let parent = *self.stack.before(ply, 1);
        let follows_pv = parent.follows_pv
            && parent.played.is_some_and(|played| self.last_pv.get(ply - 1) == Some(&played.mv));
        let here = self.stack.at(ply);
        (here.eval, here.tt_pv, here.follows_pv) = (eval, tt_pv, follows_pv);
        self.stack.at(ply + 1).killer = None;
        self.stack.at(ply + 2).cutoffs = 0;

        if node.excluded.is_none() {
            // Hindsight: the evaluation now shows what the opponent's reduced move achieved.
            if let Some(eval) = eval {
                self.update_from_eval(ply, eval);
                if let Some(their_loss) = parent.eval.map(|before| before + eval) {
                    let is_deeper = parent.reduction >= hindsight_reduction() && their_loss < 0;
                    let is_shallower =
                        parent.reduction > 1 && node.depth > 1 && their_loss > hindsight_loss();
                    node.depth += i32::from(is_deeper) - i32::from(is_shallower);
                }
            }

            // The pruning of whole nodes. A mate in one is looked for only if the evaluation alone
            // does not settle the node.
            let estimate = if PV { None } else { self.estimate(&info, node) };
            if let Some(estimate) = estimate
                && let Some(value) = self.prune_by_eval(cpu, &info, node, estimate)
            {
                return value;
            }
            if !threats.in_check()
                && let Some(mate) = self.find_mate::<PV>(position, ply, entry)
            {
                return mate;
            }
            if let Some(estimate) = estimate
                && let Some(value) = self.prune_by_search(cpu, &info, node, estimate)
            {
                return value;
            }

            // Internal iterative reduction (IIR): with no move from the table the order is poor,
            // so a shallower search finds one first.
            if (PV || node.cut)
                && !follows_pv
                && node.depth >= iir_depth()
                && info.tt_move().is_none()
            {
                node.depth -= 1;
            }

            // ProbCut from the table, which works in check too.
            let bar = node.beta + tt_probcut_margin();
            if !PV
                && let Some(Entry { result: Some((value, bound)), depth, .. }) = entry
                && bound != Bound::Upper
                && value >= bar
                && depth >= node.depth - probcut_reduction()
                && !is_decisive(value)
                && !is_decisive(node.beta)
            {
                return bar;
            }
        }
        info.improving |= eval >= Some(node.beta);

        let (best, best_move) = self.search_moves::<PV>(cpu, &info, &mut node);
        if self.aborted || node.excluded.is_some() {
            return best;
        }

        // Transposition table store. A move that is good enough for a former PV may join the next.
        tt_pv |= best_move.is_none() && parent.tt_pv;
        let bound = match best_move {
            _ if best >= node.beta => Bound::Lower,
            None => Bound::Upper,
            Some(_) => Bound::Exact,
        };
        let result = Some((best, bound));
        let entry = Entry { mv: best_move, result, eval: raw_eval, depth: node.depth, tt_pv };
        self.table.put(key, ply, entry);

        // Correction history update. What a capture wins is no fault of the evaluation.
        if let Some(eval) = eval
            && bound.settles(best, eval)
            && best_move.is_none_or(|mv| position.piece_on(mv.to()).is_none())
        {
            self.correction.update(correction_keys, best - eval, node.depth);
        }
        best
    }

    /// The static evaluation, or the table's value if that is better, if the node may be pruned by it.
    ///
    /// In check nothing is pruned: a run of drops can mate, whatever the material. A declaration
    /// ignores the evaluation just as much.
    #[inline(always)]
    fn estimate(&self, info: &NodeInfo, node: Node) -> Option<Value> {
        let eval = info.eval.filter(|_| !is_decisive(node.beta))?;
        if self.faces_declaration(info.position) {
            return None;
        }
        let better = info.tt_result().filter(|&(value, bound)| bound.settles(value, eval));
        Some(better.map_or(eval, |(value, _)| value))
    }

    /// The value of a node off the principal variation, if it is far from the window.
    #[inline(always)]
    #[cfg_attr(not(feature = "tune"), expect(unused_variables, reason = "only audits use `cpu`"))]
    fn prune_by_eval(
        &mut self,
        cpu: impl Vectors,
        info: &NodeInfo,
        node: Node,
        estimate: Value,
    ) -> Option<Value> {
        let (position, depth) = (info.position, node.depth);

        // Razoring: so far behind that only a capture could help.
        if estimate < node.alpha - razor_margin() - razor_per_depth() * depth * depth {
            let value = self.quiesce::<false>(position, Node { depth: 0, ..node });
            audit!("razoring", self.misjudges_node(cpu, info, node, value >= node.beta));
            return Some(value);
        }

        // Reverse futility pruning (RFP): so far ahead that a shallow search will stay above beta.
        // Where a quiet move was needed before, the lead is less to be trusted.
        let margin = rfp_per_depth() * depth - rfp_improving() * i32::from(info.improving);
        if !info.tt_pv
            && depth <= rfp_max_depth()
            && info.tt_move() == info.tt_capture()
            && estimate - margin.max(rfp_min_margin()) >= node.beta
            && !is_win(estimate)
        {
            audit!("RFP", self.misjudges_node(cpu, info, node, true));
            return Some((2 * node.beta + estimate) / 3);
        }
        None
    }

    /// The value of a node off the principal variation, if a shallow search shows that it cuts.
    #[inline(always)]
    fn prune_by_search(
        &mut self,
        cpu: impl Vectors,
        info: &NodeInfo,
        node: Node,
        estimate: Value,
    ) -> Option<Value> {
        let (position, depth, eval) = (info.position, node.depth, info.eval?);

        // Null move pruning (NMP): zugzwang hardly exists in shogi, so a pass is a lower bound.
        let margin = nmp_margin()
            - nmp_margin_per_depth() * depth
            - nmp_improving() * i32::from(info.improving);
        if node.cut
            && estimate >= node.beta
            && eval >= node.beta + margin
            && self.stack.before(node.ply, 1).played.is_some()
        {
            let lead = ((estimate - node.beta) / nmp_lead_per_ply()).min(4);
            let reduced = depth - nmp_reduction() - depth / 3 - lead;
            let child = self.pass(position, node.ply);
            let value = -self.search::<false>(&child, node.null_window(reduced, node.alpha, false));
            self.unpass();
            if value >= node.beta {
                audit!("NMP", self.misjudges_node(cpu, info, node, true));
                return Some(if is_win(value) { node.beta } else { value });
            }
        }

        // ProbCut: a capture that beats beta by a margin in a shallow search will in a full one.
        let margin = probcut_margin() - probcut_improving() * i32::from(info.improving);
        let (bar, depth) = (node.beta + margin, (node.depth - probcut_reduction()).max(0));
        if node.depth < 3 || info.tt_result().is_some_and(|(value, _)| value <= bar) {
            return None;
        }
        let hints = OrderingHints { tt_move: info.tt_capture(), ..OrderingHints::default() };
        let mut picker = Picker::new((position, info.threats), None, self.non_promotions, hints);
        self.stack.at(node.ply).moves = 0;
        while let Some(mv) = picker.next(cpu, self.history, self.policy) {
            if !see_ge(position, mv, bar - eval) {
                continue;
            }
            let mut child = *position;
            self.make(cpu, (position, false), node.ply, mv, &mut child);
            let mut value = -self.quiesce::<false>(&child, node.null_window(0, bar, false));
            if value > bar && depth > 0 {
                value = -self.search::<false>(&child, node.null_window(depth, bar, !node.cut));
            }
            self.unmake();
            if value > bar && !self.aborted {
                let result = Some((value, Bound::Lower));
                let NodeInfo { raw_eval: eval, tt_pv, .. } = *info;
                let entry = Entry { mv: Some(mv), result, eval, depth: depth + 1, tt_pv };
                self.table.put(position.key(), node.ply, entry);
                audit!("ProbCut", self.misjudges_node(cpu, info, node, true));
                return Some(if is_decisive(value) { value } else { value - margin });
            }
        }
        None
    }

    /// The best value among the moves, and the move if it raised alpha. `node` is left with the
    /// depth that the value is good for.
    #[inline(always)]
    pub(super) fn search_moves<const PV: bool>(
        &mut self,
        cpu: impl Vectors,
        info: &NodeInfo,
        node: &mut Node,
    ) -> (Value, Option<Move>) {
        let NodeInfo { position, continuations, improving, .. } = *info;
        let (ply, checks) = (node.ply, CheckSquares::new_on(cpu, position));
        let killer = self.stack.at(ply).killer;
        let hints = OrderingHints { tt_move: info.tt_move(), killer, continuations };
        let mut picker =
            Picker::new((position, info.threats), Some(&checks), self.non_promotions, hints);
        let follows_pv = PV && self.stack.at(ply).follows_pv;
        let mut failed = ArrayVec::<Move, 32>::new();
        let (mut best, mut best_move, mut moves) = (-INFINITE, None, 0);
        let falls_short = |gain: Value, alpha| info.eval.is_some_and(|eval| eval + gain <= alpha);

        // Futility pruning of all quiet moves but checks at once, which saves generating them.
        let most = futility_all_margin()
            + futility_all_per_depth() * node.depth
            + when(node.cut, futility_all_cut_node());
        if !PV
            && falls_short(most, node.alpha)
            && node.depth <= futility_max_depth()
            && !is_decisive(node.alpha)
        {
            audit!("futility of all quiet moves", self.misjudges_quiets(cpu, info, *node, &[]));
            picker.skip_quiets_but_checks();
            best = info.eval.unwrap_or(0) + most;
        }

        // Policy pruning, and SEE pruning of drops, before any time goes into ranking those moves.
        if !PV {
            let below = -policy_pruning_base() - policy_pruning_per_depth() * node.depth;
            picker.defer(Unlikely { below, bad_drops: node.depth <= bad_drop_max_depth() });
        }

        while let Some(mv) =
            self.next_move(cpu, &mut picker, is_loss(best) && node.excluded.is_none())
        {
            if Some(mv) == node.excluded {
                continue;
            }
            moves += 1;
            let (index, victim) = (MoveIndex::new(position, mv), position.piece_on(mv.to()));
            let (is_capture, gives_check) = (victim.is_some(), checks.is_check(position, mv));
            let history = self.history.of(index, victim, continuations)
                + picker.prior() * policy_history() / policy::ONE;
            let mut reduction = base_reduction(node.depth, moves, improving);

            // Until one move avoids a loss, none is pruned, so that a mate is a proof.
            if !is_loss(best) {
                // Late move pruning (LMP).
                let growth = if improving { lmp_improving_growth() } else { lmp_growth() };
                let base = lmp_base() + when(picker.has_used_policy(), lmp_ranked());
                if moves >= (base + growth * node.depth * node.depth) / 16 {
                    picker.skip_quiets();
                }

                let mut lmr_depth = node.depth - 1 - reduction / PLY;
                let gain = see::gain(position, mv);
                let affordable_loss = if is_capture || gives_check {
                    // Futility pruning of captures.
                    let most = gain
                        + futility_capture_margin()
                        + futility_capture_per_depth() * lmr_depth.max(0);
                    if !gives_check
                        && lmr_depth <= futility_max_depth()
                        && falls_short(most, node.alpha)
                    {
                        audit!("futility of a capture", self.misjudges_move(cpu, info, *node, mv));
                        continue;
                    }
                    see_capture_per_depth() * node.depth
                } else if follows_pv {
                    INFINITE
                } else {
                    // History pruning. Ranked moves only get worse.
                    if history < -history_pruning_per_depth() * node.depth {
                        audit!("history pruning", self.misjudges_move(cpu, info, *node, mv));
                        if picker.has_used_policy() {
                            picker.skip_quiets();
                        }
                        continue;
                    }
                    // Futility pruning of quiet moves.
                    lmr_depth = (lmr_depth + history / history_per_ply()).max(0);
                    let most = gain + futility_margin() + futility_per_depth() * lmr_depth;
                    if lmr_depth <= futility_max_depth() && falls_short(most, node.alpha) {
                        audit!(
                            "futility of a quiet move",
                            self.misjudges_move(cpu, info, *node, mv)
                        );
                        best = best.max(info.eval.unwrap_or(0) + most);
                        continue;
                    }
                    see_quiet_per_depth() * lmr_depth * lmr_depth
                };
                // SEE pruning.
                if !picker.loses_at_most(mv, affordable_loss) {
                    audit!("SEE pruning", self.misjudges_move(cpu, info, *node, mv));
                    continue;
                }
            }

            // Singular extension: the table's move goes deeper if it is far better than all others.
            // Checks with pieces in hand can be forced for very long, so a line's length is capped.
            let mut depth = node.depth - 1;
            if Some(mv) == hints.tt_move
                && node.excluded.is_none()
                && let Some(entry) = info.entry
                && let Some((tt_value, Bound::Lower | Bound::Exact)) = entry.result
                && node.depth >= singular_depth() + i32::from(info.tt_pv)
                && entry.depth >= node.depth - 3
                && ply <= 2 * self.iteration as usize
                && !is_decisive(tt_value)
            {
                let margin = singular_margin() << i32::from(info.tt_pv && !PV);
                let beta = tt_value - node.depth * margin / 16;
                let others =
                    Node { depth: depth / 2, alpha: beta - 1, beta, excluded: Some(mv), ..*node };
                let value = self.search::<false>(position, others);
                if value < beta {
                    let lead = beta - value - singular_pv_margin() * i32::from(PV)
                        + singular_quiet_margin() * i32::from(!is_capture);
                    depth += 1
                        + i32::from(lead > singular_double_margin())
                        + i32::from(lead > singular_triple_margin() * (1 + i32::from(info.tt_pv)));
                    node.depth += 1;
                } else if value >= node.beta && !is_decisive(value) {
                    // Multi-cut: another move cuts too.
                    return (value, None);
                } else if tt_value >= node.beta || node.cut {
                    // Negative extension: another move is about as good.
                    depth -= 2 + i32::from(tt_value >= node.beta);
                }
            }

            let here = self.stack.at(ply);
            (here.moves, here.history) = (moves, history);
            let mut child = *position;
            self.make(cpu, (position, info.threats.in_check()), ply, mv, &mut child);

            // Late move reductions (LMR). The most promising moves are extended instead.
            let mut value = INFINITE;
            if !PV || moves > 1 {
                let is_all_node = !PV && !node.cut;
                let tt_beats_alpha = info.tt_result().is_some_and(|(value, _)| value > node.alpha);
                let tt_is_deep = info.entry.is_some_and(|entry| entry.depth >= node.depth);
                let is_often_refuted = self.stack.at(ply + 1).cutoffs > 2;
                reduction += move_reduction(moves, history, is_capture, gives_check)
                    + when(node.cut, lmr_cut_node())
                    + when(node.cut && hints.tt_move.is_none(), lmr_no_tt_move())
                    + when(info.tt_capture().is_some(), lmr_tt_capture())
                    + when(info.threats.in_check(), lmr_evasion())
                    + when(is_often_refuted, lmr_many_cutoffs())
                    + when(is_often_refuted && is_all_node, lmr_all_node())
                    - picker.prior() * lmr_policy() / policy::ONE
                    - when(PV, lmr_pv())
                    - when(info.tt_pv, lmr_tt_pv())
                    - when(info.tt_pv && tt_beats_alpha, lmr_tt_value())
                    - when(info.tt_pv && tt_is_deep, lmr_tt_depth())
                    - info.correction.abs() * lmr_correction();
                if moves > 1 && node.depth > 1 {
                    value = self.search_late_move(&child, *node, (&mut depth, reduction), best);
                } else {
                    let is_doubtful = hints.tt_move.is_none() && reduction > lmr_first_move();
                    let depth = depth - i32::from(is_doubtful);
                    value = -self
                        .search::<false>(&child, node.null_window(depth, node.alpha, !node.cut));
                }
            }
            // The full-window search.
            if PV && value > node.alpha {
                value = -self.search::<true>(&child, node.child(depth));
            }
            self.unmake();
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
            if (3..14).contains(&node.depth) && !is_decisive(value) {
                node.depth -= 2;
            }
        }

        self.nodes += when(picker.has_used_policy(), policy_cost()) as u64;
        #[cfg(feature = "tune")]
        if best_move.is_none() && picker.has_skipped_late_quiets() {
            audit!("LMP or policy pruning", self.misjudges_quiets(cpu, info, *node, &failed));
        }

        // Having no legal move loses. Otherwise, history updates.
        match best_move {
            None if best == -INFINITE && node.excluded.is_some() => best = node.alpha,
            None if best == -INFINITE => best = -mate_at(ply),
            None => self.update_after_fail_low(*node, best),
            Some(mv) => {
                self.update_histories(position, *node, (mv, best_move == hints.tt_move), &failed)
            }
        }
        // A shallow search overstates its lead over beta.
        if best > node.beta && !is_decisive(best) && !is_decisive(node.beta) {
            best -= (best - node.beta) / (node.depth + 1);
        }
        (best, best_move)
    }

    /// Asks by null-window searches whether the move just made beats alpha: first with its LMR, and
    /// if it does, again at the `depth` that its lead over `best` deserves.
    #[inline(always)]
    pub fn search_late_move(
        &mut self,
        child: &Position,
        node: Node,
        (depth, reduction): (&mut i32, i32),
        best: Value,
    ) -> Value {
        let reduced = (*depth - reduction / PLY).min(*depth + 1).max(1);
        self.stack.at(node.ply).reduction = *depth - reduced;
        let mut value = -self.search::<false>(child, node.null_window(reduced, node.alpha, true));
        self.stack.at(node.ply).reduction = 0;
        count!("late moves searched again", value > node.alpha && reduced < *depth);
        if value > node.alpha {
            *depth += i32::from(reduced < *depth && value > best + deeper_lead())
                - i32::from(value < best + shallower_lead());
            if reduced < *depth {
                value =
                    -self.search::<false>(child, node.null_window(*depth, node.alpha, !node.cut));
            }
            self.update_after_lmr(node.ply);
        }
        value
    }
}

#[inline(always)]
fn when(holds: bool, amount: i32) -> i32 {
    i32::from(holds) * amount
}

/// What a move's own merits add to its LMR.
#[inline(always)]
pub fn move_reduction(moves: i32, history: i32, is_capture: bool, gives_check: bool) -> i32 {
    let history = if is_capture { history / 4 } else { history };
    lmr_offset()
        - moves.min(64) * lmr_per_move()
        - when(gives_check, lmr_check())
        - when(is_capture, lmr_capture())
        - history * lmr_history() / 1024
}

/// The LMR of the `moves`th move at `depth`, before anything else is known about it.
#[inline(always)]
pub fn base_reduction(depth: i32, moves: i32, improving: bool) -> i32 {
    /// 64 ln(n), by the series of ln(n) - ln(n - 1).
    static LOGS: [i16; 64] = {
        let (mut logs, mut log, mut number) = ([0; 64], 0.0, 2);
        while number < 64 {
            let step = 1.0 / (2 * number - 1) as f64;
            log += 2.0 * (step + step * step * step / 3.0);
            logs[number] = (64.0 * log + 0.5) as i16;
            number += 1;
        }
        logs
    };
    let logs =
        i32::from(LOGS[(depth as usize).min(63)]) * i32::from(LOGS[(moves as usize).min(63)]) / 16;
    lmr_base() + logs * if improving { lmr_improving_scale() } else { lmr_scale() } / 256
}
