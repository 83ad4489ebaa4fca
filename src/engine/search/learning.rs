//! Teaching the histories what a node has found.

use super::facts::Facts;
use super::history::Action;
use super::params::history::*;
use super::score::Value;
use super::searcher::{Node, Searcher};
use crate::board::{Move, Position, Threats};

#[inline(always)]
fn bonus(depth: i32) -> i32 {
    (BONUS_PER_DEPTH * depth - BONUS_OFFSET).min(MAX_BONUS)
}

#[inline(always)]
fn malus(depth: i32) -> i32 {
    (MALUS_PER_DEPTH * depth - BONUS_OFFSET).min(MAX_MALUS)
}

impl Searcher<'_> {
    /// `best` raised alpha, and the moves in `failed` did not.
    #[inline(always)]
    pub fn learn_from_success(&mut self, facts: &Facts, node: Node, best: Move, failed: &[Move]) {
        let (position, contexts) = (facts.position, facts.contexts);
        let (bonus, malus) = (bonus(node.depth), malus(node.depth));
        let best_victim = position.piece_on(best.to());
        match best_victim {
            Some(victim) => self.history.reward_capture(Action::new(position, best), victim, bonus),
            None => {
                self.frames.at(node.ply).killer = Some(best);
                self.history.reward_quiet(Action::new(position, best), contexts, bonus);
            }
        }
        for &mv in failed {
            let action = Action::new(position, mv);
            match position.piece_on(mv.to()) {
                Some(victim) => self.history.reward_capture(action, victim, -malus),
                // That a capture was better says nothing about a quiet move.
                None if best_victim.is_none() => {
                    self.history.reward_quiet(action, contexts, -malus)
                }
                None => {}
            }
        }
        // The opponent's first choice has been refuted.
        let parent = *self.frames.before(node.ply, 1);
        if let Some(played) =
            parent.played.filter(|played| played.victim.is_none() && parent.moves == 1)
        {
            self.history.reward_sequel(
                played.action,
                self.frames.contexts(node.ply - 1),
                -malus / 2,
            );
        }
    }

    /// The move being searched at `ply` has beaten alpha although it was reduced.
    #[inline(always)]
    pub fn learn_from_late_success(&mut self, ply: usize, depth: i32) {
        if let Some(played) = self.frames.at(ply).played.filter(|played| played.victim.is_none()) {
            self.history.reward_sequel(played.action, self.frames.contexts(ply), bonus(depth));
        }
    }

    /// The table says that `mv`, which may be illegal, causes a cutoff.
    #[inline(always)]
    pub fn learn_from_table(
        &mut self,
        (position, threats): (&Position, &Threats),
        node: Node,
        mv: Move,
    ) {
        if position.piece_on(mv.to()).is_none() && position.test_move(mv, threats).is_ok() {
            let contexts = self.frames.contexts(node.ply);
            self.history.reward_quiet(Action::new(position, mv), contexts, bonus(node.depth) / 2);
        }
    }

    /// No move raised alpha, which speaks for the opponent's last: the more, the less expected.
    #[inline(always)]
    pub fn learn_from_failure(&mut self, facts: &Facts, node: Node, best: Value) {
        let parent = *self.frames.before(node.ply, 1);
        let Some(played) = parent.played else { return };
        if let Some(victim) = played.victim {
            return self.history.reward_capture(played.action, victim, bonus(node.depth) / 2);
        }
        let surprises = i32::from(node.cut)
            + i32::from(node.depth > SURPRISING_DEPTH)
            + i32::from(parent.moves > SURPRISING_MOVES)
            + i32::from(facts.eval.is_some_and(|eval| best < eval - SURPRISING_FALL))
            + i32::from(parent.eval.is_some_and(|eval| best < -eval - SURPRISING_FALL));
        let bonus = bonus(node.depth) * surprises * SURPRISE_WEIGHT / 64;
        self.history.reward_quiet(played.action, self.frames.contexts(node.ply - 1), bonus);
    }

    /// A quiet move that improved its side's evaluation is probably a good one.
    #[inline(always)]
    pub fn learn_from_evaluation(&mut self, ply: usize, eval: Value) {
        let parent = *self.frames.before(ply, 1);
        if let (Some(played), Some(before)) = (parent.played, parent.eval)
            && played.victim.is_none()
        {
            let gain = (TEMPO - eval - before).clamp(-MAX_EVAL_GAIN, MAX_EVAL_GAIN);
            self.history.reward_origin(played.action, gain * EVAL_GAIN_WEIGHT / 16);
        }
    }
}
