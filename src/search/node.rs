//! The principal-variation search of one node below the root.

use std::ops::ControlFlow;

use arrayvec::ArrayVec;

use super::correction::Slots;
use super::history::{Action, Contexts};
use super::learning;
use super::params::depth;
use super::picker::{Hints, Picker};
use super::pruning::{futile_quiets, is_futile, late_move_count};
use super::reduction::by_lateness;
use super::score::is_loss;
use super::score::{Bound, INFINITE, Value, mate_at};
use super::searcher::{Node, Searcher};
use super::table::Entry;
use crate::board::cpu::Cpu;
use crate::board::{CheckSquares, Move, Position, Threats};

/// What is known about a node before any of its moves is tried.
#[derive(Clone, Copy)]
pub struct Facts<'a> {
    pub position: &'a Position,
    pub threats: &'a Threats,
    pub key: u64,
    pub entry: Option<Entry>,
    pub contexts: Contexts,
    /// The static evaluation before and after its correction; `None` in check.
    pub raw_eval: Option<Value>,
    pub eval: Option<Value>,
    /// The evaluation is higher than at our last move.
    pub improving: bool,
    /// The position is on a principal variation, or once was.
    pub was_pv: bool,
}

impl Facts<'_> {
    #[inline(always)]
    pub fn table_move(&self) -> Option<Move> {
        self.entry?.mv
    }

    #[inline(always)]
    pub fn table_capture(&self) -> Option<Move> {
        self.table_move().filter(|mv| self.position.piece_on(mv.to()).is_some())
    }

    /// The result of an earlier search, of any depth.
    #[inline(always)]
    pub fn known(&self) -> Option<(Value, Bound)> {
        self.entry?.result
    }

    /// `eval`, unless an earlier search knows better.
    #[inline(always)]
    pub fn estimate(&self, eval: Value) -> Value {
        self.known()
            .filter(|&(value, bound)| bound.settles(value, eval))
            .map_or(eval, |known| known.0)
    }
}

/// What is known about a move before it is made.
#[derive(Clone, Copy)]
pub struct Candidate {
    pub mv: Move,
    pub is_capture: bool,
    pub gives_check: bool,
    pub history: i32,
    /// Its reduction for coming late in the order, in 1024ths of a ply.
    pub lateness: i32,
}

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
            raw_eval = Some(self.evaluate(cpu, position));
            self.table.put(
                key,
                ply,
                Entry { mv: None, result: None, eval: raw_eval, depth: 0, was_pv },
            );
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
        if self.aborted {
            return best;
        }
        if node.excluded.is_some() {
            return best;
        }
        let bound = match best_move {
            _ if best >= node.beta => Bound::Lower,
            None => Bound::Upper,
            Some(_) => Bound::Exact,
        };
        let result = Some((best, bound));
        self.table.put(
            key,
            ply,
            Entry { mv: best_move, result, eval: raw_eval, depth: node.depth, was_pv },
        );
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

    /// The best value among the moves, and the move if it raised alpha.
    #[inline(always)]
    fn search_moves<const PV: bool>(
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
            let mut value = INFINITE;
            if !PV || moves > 1 {
                // Only a late move that looks good when reduced gets its full depth.
                let (mut reduced, mut cut) = (depth, !node.cut);
                if moves > 1 && node.depth > 1 {
                    (reduced, cut) = (
                        (depth - self.reduction::<PV>(facts, node, &candidate)).clamp(1, depth + 1),
                        true,
                    );
                }
                self.frames.at(ply).reduction = depth - reduced;
                value = -self.search::<false>(cpu, &child, node.scout(reduced, node.alpha, cut));
                self.frames.at(ply).reduction = 0;
                if value > node.alpha && reduced < depth {
                    depth += i32::from(value > best + depth::DEEPER_LEAD)
                        - i32::from(value < best + depth::SHALLOWER_LEAD);
                    if reduced < depth {
                        value = -self.search::<false>(
                            cpu,
                            &child,
                            node.scout(depth, node.alpha, !node.cut),
                        );
                    }
                    if victim.is_none() && value > node.alpha {
                        self.history.reward_sequel(action, contexts, learning::bonus(depth));
                    }
                }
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
}
