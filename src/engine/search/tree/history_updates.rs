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
    (malus_per_depth() * depth - malus_offset()).min(max_malus())
}

impl Searcher<'_> {
    /// `best` raised alpha, and the moves in `failed` did not.
    #[inline(always)]
    pub fn update_histories(
        &mut self,
        position: &Position,
        node: Node,
        (best, is_tt_move): (Move, bool),
        failed: &[Move],
    ) {
        let continuations = self.stack.continuations(node.ply);
        let bonus = bonus(node.depth) + tt_move_bonus() * i32::from(is_tt_move);
        let malus = malus(node.depth);
        let (index, best_victim) = (MoveIndex::new(position, best), position.piece_on(best.to()));
        if let Some(victim) = best_victim {
            self.history.update_capture(index, victim, bonus);
        } else {
            self.stack.at(node.ply).killer = Some(best);
            self.history.update_quiet(index, continuations, bonus);
        }
        // The later a quiet move came, the less was expected of it.
        let mut quiet_malus = malus;
        for &mv in failed {
            let index = MoveIndex::new(position, mv);
            match position.piece_on(mv.to()) {
                Some(victim) => self.history.update_capture(index, victim, -malus),
                // That a capture was better says nothing about a quiet move.
                None if best_victim.is_none() => {
                    self.history.update_quiet(index, continuations, -quiet_malus);
                    quiet_malus -= quiet_malus * malus_decay() / 256;
                }
                None => {}
            }
        }
    }

    /// The move being searched at `ply` has beaten alpha although it came late.
    #[inline(always)]
    pub fn update_after_lmr(&mut self, ply: usize) {
        if let Some(played) = self.stack.at(ply).played.filter(|played| played.victim.is_none()) {
            let continuations = self.stack.continuations(ply);
            self.history.update_continuation(played.index, continuations, post_lmr_bonus());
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
            let (index, bonus) =
                (MoveIndex::new(position, mv), bonus(node.depth.min(tt_bonus_max_depth())));
            self.history.update_quiet(index, self.stack.continuations(node.ply), bonus);
        }
        // That counts against the opponent's last move, if much was expected of it.
        let parent = *self.stack.before(node.ply, 1);
        if let Some(played) = parent.played
            && played.victim.is_none()
            && parent.moves <= tt_refuted_moves()
        {
            let continuations = self.stack.continuations(node.ply - 1);
            self.history.update_continuation(played.index, continuations, -tt_refuted_malus());
        }
    }

    /// No move raised alpha, which speaks for the opponent's last: the more, the less expected.
    #[inline(always)]
    pub fn update_after_fail_low(&mut self, node: Node, best: Value) {
        let parent = *self.stack.before(node.ply, 1);
        let Some(played) = parent.played else { return };
        if let Some(victim) = played.victim {
            return self.history.update_capture(played.index, victim, fail_low_capture_bonus());
        }
        let is_far_below = |eval: Value| best < eval - surprising_fall();
        let surprises = i32::from(parent.moves > surprising_moves())
            + i32::from(self.stack.at(node.ply).eval.is_some_and(is_far_below))
            + i32::from(parent.eval.is_some_and(|eval| is_far_below(-eval)));
        let weight = surprise_weight() * surprises
            + surprise_per_depth() * node.depth.min(surprise_max_depth())
            - surprise_offset()
            - parent.history * surprise_history() / 1024;
        if weight > 0 {
            let bonus = bonus(node.depth) * weight / 64;
            let continuations = self.stack.continuations(node.ply - 1);
            self.history.update_butterfly(played.index, bonus / surprise_butterfly_divisor());
            self.history.update_continuation(played.index, continuations, bonus);
        }
    }

    /// A quiet move that improved its side's evaluation is probably a good one.
    #[inline(always)]
    pub fn update_from_eval(&mut self, ply: usize, eval: Value) {
        let parent = *self.stack.before(ply, 1);
        if let (Some(played), Some(before)) = (parent.played, parent.eval)
            && played.victim.is_none()
        {
            let gain = tempo() - (eval + before).clamp(-max_eval_gain(), max_eval_gain());
            self.history.update_butterfly(played.index, gain * eval_gain_weight() / 16);
        }
    }
}
