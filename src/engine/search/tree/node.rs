//! Principal variation search (PVS) of one node below the root, from top to bottom. The loop over
//! its moves is in `moves.rs`.

use super::node_info::NodeInfo;
use super::searcher::{Node, Searcher};
use crate::board::Position;
use crate::board::cpu::up_to_avx2;
use crate::engine::search::ordering::picker::{OrderingHints, Picker};
use crate::engine::search::ordering::see::see_ge;
use crate::engine::search::params::*;
use crate::engine::search::score::{Bound, Value, is_decisive, is_win, mate_at};
use crate::engine::search::tables::correction::CorrectionKeys;
use crate::engine::search::tables::transposition::Entry;
use crate::engine::tunable::audit;
use crate::engine::vectors::Vectors;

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
            && (node.cut == (value >= node.beta) || node.depth > tt_surprise_depth())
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
        let improving = eval > earlier || threats.in_check();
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
                    let is_shallower = parent.reduction >= hindsight_loss_reduction()
                        && node.depth > 1
                        && their_loss > hindsight_loss();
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

            // ProbCut from the table, which works in check too. Before a declaration the entry may be
            // a mere stand pat.
            let bar = node.beta + tt_probcut_margin();
            if !PV
                && let Some(Entry { result: Some((value, bound)), depth, .. }) = entry
                && bound != Bound::Upper
                && value >= bar
                && depth >= node.depth - probcut_reduction()
                && !is_decisive(value)
                && !is_decisive(node.beta)
                && !self.faces_declaration(position)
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
        if !info.tt_pv
            && depth <= rfp_max_depth()
            && info.tt_move() == info.tt_capture()
            && estimate - rfp_per_depth() * depth >= node.beta
            && !is_win(estimate)
        {
            audit!("RFP", self.misjudges_node(cpu, info, node, true));
            return Some((rfp_beta_weight() * node.beta + estimate) / (rfp_beta_weight() + 1));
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
            let lead = ((estimate - node.beta) / nmp_lead_per_ply()).min(nmp_max_lead_plies());
            let reduced = depth - nmp_reduction() - depth / nmp_depth_per_ply() - lead;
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
        if node.depth < probcut_depth() || info.tt_result().is_some_and(|(value, _)| value <= bar) {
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
}
