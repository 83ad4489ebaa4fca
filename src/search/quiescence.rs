//! The search past the horizon: captures and evasions, until the position is quiet.
//!
//! Pieces in hand make checks almost endless, so none are tried here but a mate in one.

use super::exchange;
use super::params::quiescence::*;
use super::picker::Picker;
use super::score::{Bound, Value, is_loss, mate_at};
use super::searcher::{Node, Searcher};
use super::table::Entry;
use crate::board::Position;
use crate::board::cpu::Cpu;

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

        let key = position.key();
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
            if eval.is_none()
                && let Some(mate) = self.find_mate::<PV>(cpu, position, ply)
            {
                return mate;
            }
            best = *eval.get_or_insert_with(|| self.evaluate(cpu, position));
            node.alpha = node.alpha.max(best);
        }

        let mut best_move = None;
        if best < node.beta {
            let is_capture = |to| position.piece_on(to).is_some();
            let table_move = entry.and_then(|entry| entry.mv).filter(|mv| is_capture(mv.to()));
            let mut picker = Picker::new((position, &threats), self.declines, table_move, None);
            picker.only_captures();
            let last_to = self.frames.before(ply, 1).mv.map(|mv| mv.to());
            let mut child = *position;
            while let Some(mv) = picker.next(cpu, self.history) {
                // Until one move avoids a loss, all are tried, so that a mate is a proof.
                if !is_loss(best)
                    && (!is_capture(mv.to())
                        || (node.depth <= -FULL_PLIES && Some(mv.to()) != last_to)
                        || !exchange::gains_at_least(cpu, position, mv, 0))
                {
                    continue;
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
