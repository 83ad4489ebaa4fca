//! Quiescence search: captures and evasions, until the position is quiet.
//!
//! Pieces in hand make checks almost endless, so none are tried here but a mate in one.

use super::searcher::{Node, Searcher};
use crate::board::cpu::up_to_avx2;
use crate::board::{Move, Position};
use crate::engine::search::ordering::picker::{OrderingHints, Picker};
use crate::engine::search::ordering::see;
use crate::engine::search::params::*;
use crate::engine::search::score::{Bound, INFINITE, Value, is_decisive, is_loss, mate_at};
use crate::engine::search::tables::correction::CorrectionKeys;
use crate::engine::search::tables::transposition::Entry;
use crate::engine::vectors::Vectors;

impl Searcher<'_> {
    /// As [`Searcher::search`]. The depth counts down from 0.
    pub fn quiesce<const PV: bool>(&mut self, position: &Position, node: Node) -> Value {
        up_to_avx2!(position.code_path(), |cpu| self.quiesce_node::<PV>(cpu, position, node))
    }

    #[inline(always)]
    fn quiesce_node<const PV: bool>(
        &mut self,
        cpu: impl Vectors,
        position: &Position,
        mut node: Node,
    ) -> Value {
        let ply = node.ply;
        let threats = position.threats();
        let in_check = threats.in_check();
        if let Some(value) = self.enter::<PV>(position, in_check, node) {
            return value;
        }

        let (key, continuations) = (position.key(), self.stack.continuations(ply));
        let correction_keys = CorrectionKeys::new(position, continuations);
        self.correction.prefetch(correction_keys);
        let entry = self.probe(key, ply);
        if !PV
            && let Some(Entry { result: Some((value, bound)), .. }) = entry
            && bound.settles(value, node.beta)
        {
            return value;
        }

        // Standing pat, which a side in check may not do.
        let (mut best, mut eval) = (-mate_at(ply), entry.and_then(|entry| entry.eval));
        if !in_check {
            if eval.is_none() {
                eval = Some(self.evaluate(position));
            }
            best = eval.unwrap_or(0) + self.correction.get(correction_keys);
            if let Some(Entry { result: Some((value, bound)), .. }) = entry
                && bound.settles(value, best)
                && !is_decisive(value)
            {
                best = value;
            }
            if best >= node.beta {
                best = toward(node.beta, best);
                if entry.is_none() {
                    let result = Some((best, Bound::Lower));
                    self.table.put(
                        key,
                        ply,
                        Entry { mv: None, result, eval, depth: 0, tt_pv: false },
                    );
                }
                return best;
            }
            if let Some(mate) = self.find_mate::<PV>(position, ply, entry) {
                return mate;
            }
            node.alpha = node.alpha.max(best);
        }
        let hope = best + qsearch_futility_margin();

        let mut best_move = None;
        let is_capture = |mv: Move| position.piece_on(mv.to()).is_some();
        let tt_move = entry.and_then(|entry| entry.mv).filter(|&mv| in_check || is_capture(mv));
        let hints = OrderingHints { tt_move, killer: None, continuations };
        let mut picker = Picker::new((position, &threats), None, self.non_promotions, hints);
        let last_to = continuations[0].square();
        let mut moves = 0;
        while let Some(mv) = self.next_move(cpu, &mut picker, is_loss(best)) {
            moves += 1;
            // Until one move avoids a loss, all are tried, so that a mate is a proof.
            if !is_loss(best) {
                let is_recapture = Some(mv.to()) == last_to;
                let is_late = moves > qsearch_max_moves() || node.depth <= -qsearch_full_plies();
                let is_early =
                    moves <= qsearch_max_evasions() && node.depth > -qsearch_evasion_plies();
                if !is_capture(mv) && !is_early {
                    break;
                } else if is_late && !is_recapture {
                    continue;
                }
                let most = hope + see::gain(position, mv);
                if !in_check && !is_recapture && most <= node.alpha {
                    best = best.max(most);
                    continue;
                }
                let needed = if in_check || is_recapture { -INFINITE } else { node.alpha - hope };
                if !see::see_ge(position, mv, needed.max(-qsearch_max_loss())) {
                    continue;
                }
            }
            let mut child = *position;
            self.make(cpu, (position, in_check), ply, mv, &mut child);
            let value = -self.quiesce::<PV>(&child, node.child(node.depth - 1));
            self.unmake();
            if self.aborted {
                return 0;
            }
            best = best.max(value);
            if value > node.alpha {
                (node.alpha, best_move) = (value, Some(mv));
                if PV {
                    self.update_pv(ply, mv);
                }
                if value >= node.beta {
                    break;
                }
            }
        }

        if best > node.beta {
            best = toward(node.beta, best);
        }
        let result = Some((best, if best >= node.beta { Bound::Lower } else { Bound::Upper }));
        let tt_pv = entry.is_some_and(|entry| entry.tt_pv);
        self.table.put(key, ply, Entry { mv: best_move, result, eval, depth: 0, tt_pv });
        best
    }
}

/// A fail-high `value`, pulled toward `beta`, as so shallow a search overstates its lead.
#[inline(always)]
fn toward(beta: Value, value: Value) -> Value {
    if is_decisive(value) || is_decisive(beta) {
        value
    } else {
        beta + (value - beta) * qsearch_kept_lead() / 16
    }
}
