//! The search past the horizon: captures and evasions, until the position is quiet.
//!
//! Pieces in hand make checks almost endless, so none are tried here but a mate in one.

use super::correction::Slots;
use super::exchange;
use super::params::quiescence::*;
use super::picker::{Hints, Picker};
use super::score::{Bound, Value, is_decisive, is_loss, mate_at};
use super::searcher::{Node, Searcher};
use super::table::Entry;
use crate::board::cpu::Cpu;
use crate::board::{Move, Position};

impl Searcher<'_> {
    /// As [`Searcher::search`]. The depth counts down from 0.
    #[inline(always)]
    pub fn quiesce<const PV: bool>(
        &mut self,
        cpu: impl Cpu,
        position: &Position,
        node: Node,
    ) -> Value {
        cpu.enter(
            #[inline(always)]
            move || self.quiesce_node::<PV>(cpu, position, node),
        )
    }

    #[inline(always)]
    fn quiesce_node<const PV: bool>(
        &mut self,
        cpu: impl Cpu,
        position: &Position,
        mut node: Node,
    ) -> Value {
        let ply = node.ply;
        let threats = position.threats();
        let in_check = threats.in_check();
        if let Some(value) = self.enter::<PV>(position, in_check, ply) {
            return value;
        }

        let (key, contexts) = (position.key(), self.frames.contexts(ply));
        let correction = self.warm_up(position, Slots::new(position, contexts), in_check);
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
                if let Some(mate) = self.find_mate::<PV>(cpu, position, ply) {
                    return mate;
                }
                eval = Some(self.evaluate(position));
            }
            best = eval.unwrap_or(0) + correction;
            if let Some(Entry { result: Some((value, bound)), .. }) = entry
                && bound.settles(value, best)
                && !is_decisive(value)
            {
                best = value;
            }
            node.alpha = node.alpha.max(best);
        }
        let hope = best + FUTILITY_MARGIN;

        let mut best_move = None;
        if best < node.beta {
            let is_capture = |mv: Move| position.piece_on(mv.to()).is_some();
            let table_move =
                entry.and_then(|entry| entry.mv).filter(|&mv| in_check || is_capture(mv));
            let hints = Hints { table_move, killer: None, contexts };
            let mut picker = Picker::new((position, &threats), None, self.declines, hints);
            let last_to = self.frames.before(ply, 1).played.map(|played| played.mv.to());
            let (mut child, mut moves) = (*position, 0);
            while let Some(mv) = picker.next(cpu, self.history) {
                moves += 1;
                // Until one move avoids a loss, all are tried, so that a mate is a proof.
                if !is_loss(best) {
                    let is_recapture = Some(mv.to()) == last_to;
                    let is_late = moves > MAX_MOVES || node.depth <= -FULL_PLIES;
                    if !is_capture(mv) {
                        break;
                    } else if is_late && !is_recapture {
                        continue;
                    }
                    let most = hope + exchange::gain(position, mv);
                    if !in_check && !is_recapture && most <= node.alpha {
                        best = best.max(most);
                        continue;
                    }
                    if !exchange::gains_at_least(cpu, position, mv, -MAX_LOSS) {
                        continue;
                    }
                }
                self.make(cpu, (position, in_check), ply, mv, &mut child);
                let value = -self.quiesce::<PV>(cpu, &child, node.child(node.depth - 1));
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
                }
            }
        }

        let result = Some((best, if best >= node.beta { Bound::Lower } else { Bound::Upper }));
        let was_pv = entry.is_some_and(|entry| entry.was_pv);
        self.table.put(key, ply, Entry { mv: best_move, result, eval, depth: 0, was_pv });
        best
    }
}
