//! The principal-variation search of one node below the root.

use super::correction::Slots;
use super::facts::Facts;
use super::params::depth;
use super::score::{Bound, Value, mate_at};
use super::searcher::{Node, Searcher};
use super::table::Entry;
use crate::board::Position;
use crate::board::cpu::Cpu;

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
        let (ply, threats) = (node.ply, &position.threats());
        if let Some(value) = self.enter::<PV>(position, threats.in_check(), ply) {
            return value;
        }

        // Mate distance: nothing here can beat a mate that is already nearer.
        if node.alpha >= mate_at(ply + 1) {
            return node.alpha;
        } else if node.beta <= -mate_at(ply) {
            return node.beta;
        }

        // The table. A PV node searches on, so that its line is whole.
        let (key, contexts) = (position.key(), self.frames.contexts(ply));
        let slots = Slots::new(position, contexts);
        let correction = self.warm_up(position, slots, threats.in_check());
        let entry = self.probe(key, ply);
        if !PV
            && node.excluded.is_none()
            && let Some(Entry { result: Some((value, bound)), depth, .. }) = entry
            && depth >= node.depth + i32::from(value >= node.beta && !node.cut)
            && bound.settles(value, node.beta)
        {
            if let Some(mv) = entry.and_then(|entry| entry.mv).filter(|_| value >= node.beta) {
                self.learn_from_table((position, threats), node, mv);
            }
            return value;
        }

        // The static evaluation. A position that the table has evaluated holds no mate in one.
        let was_pv = PV || entry.is_some_and(|entry| entry.was_pv);
        let mut raw_eval = entry.and_then(|entry| entry.eval).filter(|_| !threats.in_check());
        if !threats.in_check() && raw_eval.is_none() {
            if let Some(mate) = self.find_mate::<PV>(cpu, position, ply) {
                return mate;
            }
            raw_eval = Some(self.evaluate(position));
            let entry = Entry { mv: None, result: None, eval: raw_eval, depth: 0, was_pv };
            self.table.put(key, ply, entry);
        }
        let eval = raw_eval.map(|eval| eval + correction);
        let earlier = self.frames.before(ply, 2).eval.or(self.frames.before(ply, 4).eval);
        let improving = eval > earlier;
        let facts =
            Facts { position, threats, key, entry, contexts, raw_eval, eval, improving, was_pv };
        self.frames.at(ply).eval = eval;
        self.frames.at(ply + 1).killer = None;
        self.frames.at(ply + 2).cutoffs = 0;

        if node.excluded.is_none() {
            if let Some(eval) = eval {
                self.learn_from_evaluation(ply, eval);
                node.depth += self.hindsight(node, eval);
            }
            if !PV && let Some(value) = self.prune_node(cpu, &facts, node) {
                return value;
            }
            // With no move from the table the order is poor, so a shallower search finds one first.
            if (PV || node.cut) && node.depth >= depth::UNGUIDED && facts.table_move().is_none() {
                node.depth -= 1;
            }
        }

        let (best, best_move) = self.search_moves::<PV>(cpu, &facts, node);
        if self.aborted || node.excluded.is_some() {
            return best;
        }
        let bound = match best_move {
            _ if best >= node.beta => Bound::Lower,
            None => Bound::Upper,
            Some(_) => Bound::Exact,
        };
        let result = Some((best, bound));
        let entry = Entry { mv: best_move, result, eval: raw_eval, depth: node.depth, was_pv };
        self.table.put(key, ply, entry);
        // What a capture wins is no fault of the evaluation.
        if let Some(eval) = eval
            && bound.settles(best, eval)
            && best_move.is_none_or(|mv| position.piece_on(mv.to()).is_none())
        {
            self.correction.learn(slots, best - eval, node.depth);
        }
        best
    }

    /// The depth to add, now that the evaluation shows what the opponent's reduced move achieved.
    #[inline(always)]
    fn hindsight(&self, node: Node, eval: Value) -> i32 {
        let parent = self.frames.before(node.ply, 1);
        let Some(their_loss) = parent.eval.map(|before| before + eval) else { return 0 };
        i32::from(parent.reduction >= depth::UNDONE_REDUCTION && their_loss < 0)
            - i32::from(parent.reduction > 0 && node.depth > 1 && their_loss > depth::CLEAR_LOSS)
    }
}
