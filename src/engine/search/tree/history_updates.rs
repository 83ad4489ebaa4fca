//! History updates: teaching the histories what a node has found.

use super::searcher::{Node, Searcher};
use crate::board::{Move, Position, Threats};
use crate::engine::search::ordering::history::MoveIndex;
use crate::engine::search::params::*;
use crate::engine::search::score::Value;

#[inline(always)]
fn bonus(depth: i32) -> i32 {
    (bonus_per_depth() * depth - bonus_offset()).min(max_bonus())
}

#[inline(always)]
fn malus(depth: i32) -> i32 {
    (malus_per_depth() * depth - bonus_offset()).min(max_malus())
}

impl Searcher<'_> {
    /// `best` raised alpha, and the moves in `failed` did not.
    #[inline(always)]
    pub fn update_histories(
        &mut self,
        position: &Position,
        node: Node,
        best: Move,
        failed: &[Move],
    ) {
        let continuations = self.stack.continuations(node.ply);
        let (bonus, malus) = (bonus(node.depth), malus(node.depth));
        let best_victim = position.piece_on(best.to());
        match best_victim {
            Some(victim) => {
                self.history.update_capture(MoveIndex::new(position, best), victim, bonus)
            }
            None => {
                self.stack.at(node.ply).killer = Some(best);
                self.history.update_quiet(MoveIndex::new(position, best), continuations, bonus);
            }
        }
        for &mv in failed {
            let index = MoveIndex::new(position, mv);
            match position.piece_on(mv.to()) {
                Some(victim) => self.history.update_capture(index, victim, -malus),
                // That a capture was better says nothing about a quiet move.
                None if best_victim.is_none() => {
                    self.history.update_quiet(index, continuations, -malus)
                }
                None => {}
            }
        }
        // The opponent's first choice has been refuted.
        let parent = *self.stack.before(node.ply, 1);
        if let Some(played) =
            parent.played.filter(|played| played.victim.is_none() && parent.moves == 1)
        {
            self.history.update_continuation(
                played.index,
                self.stack.continuations(node.ply - 1),
                -malus / 2,
            );
        }
    }

    /// The move being searched at `ply` has beaten alpha although it was reduced.
    #[inline(always)]
    pub fn update_after_research(&mut self, ply: usize, depth: i32) {
        if let Some(played) = self.stack.at(ply).played.filter(|played| played.victim.is_none()) {
            self.history.update_continuation(
                played.index,
                self.stack.continuations(ply),
                bonus(depth),
            );
        }
    }

    /// The table says that `mv`, which may be illegal, causes a cutoff.
    #[inline(always)]
    pub fn update_after_tt_cutoff(
        &mut self,
        (position, threats): (&Position, &Threats),
        node: Node,
        mv: Move,
    ) {
        if position.piece_on(mv.to()).is_none() && position.test_move(mv, threats).is_ok() {
            let continuations = self.stack.continuations(node.ply);
            self.history.update_quiet(
                MoveIndex::new(position, mv),
                continuations,
                bonus(node.depth) / 2,
            );
        }
    }

    /// No move raised alpha, which speaks for the opponent's last: the more, the less expected.
    #[inline(always)]
    pub fn update_after_fail_low(&mut self, node: Node, best: Value) {
        let parent = *self.stack.before(node.ply, 1);
        let Some(played) = parent.played else { return };
        if let Some(victim) = played.victim {
            return self.history.update_capture(played.index, victim, bonus(node.depth) / 2);
        }
        let surprises = i32::from(node.cut)
            + i32::from(node.depth > 5)
            + i32::from(parent.moves > 8)
            + i32::from(
                self.stack.at(node.ply).eval.is_some_and(|eval| best < eval - surprising_fall()),
            )
            + i32::from(parent.eval.is_some_and(|eval| best < -eval - surprising_fall()));
        let bonus = bonus(node.depth) * surprises * surprise_weight() / 64;
        self.history.update_quiet(played.index, self.stack.continuations(node.ply - 1), bonus);
    }

    /// A quiet move that improved its side's evaluation is probably a good one.
    #[inline(always)]
    pub fn update_from_eval(&mut self, ply: usize, eval: Value) {
        let parent = *self.stack.before(ply, 1);
        if let (Some(played), Some(before)) = (parent.played, parent.eval)
            && played.victim.is_none()
        {
            let gain = (tempo() - eval - before).clamp(-max_eval_gain(), max_eval_gain());
            self.history.update_butterfly(played.index, gain * eval_gain_weight() / 16);
        }
    }
}
