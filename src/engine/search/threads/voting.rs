//! From what the threads found to what the engine does.

use crate::engine::search::control::report::Decision;
use crate::engine::search::control::style::{Plan, Step};
use crate::engine::search::control::task::{Settings, Task};
use crate::engine::search::score::{Bound, Score, is_decisive, is_loss, is_win};
use crate::engine::search::tables::transposition::TranspositionTable;
use crate::engine::search::tree::root_move::RootMove;

/// Keeps the vote of the thread with the lowest value from counting for nothing.
const BASE_VOTE: i64 = 20;

/// Which of `bests`, each a thread's best move, to follow.
///
/// A thread votes for its move with its depth and its value. A proved result needs no vote.
pub fn vote(bests: &[&RootMove]) -> usize {
    let searched = || bests.iter().enumerate().filter(|(_, best)| best.depth > 0).rev();
    let proved = |best: &RootMove| match best.bound {
        Bound::Exact => is_decisive(best.value),
        Bound::Lower => is_win(best.value),
        Bound::Upper => false,
    };
    if let Some((thread, _)) =
        searched().filter(|(_, best)| proved(best)).max_by_key(|(_, best)| best.value.abs())
    {
        return thread;
    }
    let lowest = searched().map(|(_, best)| best.value).min().unwrap_or(0);
    let vote =
        |best: &RootMove| (i64::from(best.value - lowest) + BASE_VOTE) * i64::from(best.depth);
    let votes_for = |best: &RootMove| -> i64 {
        searched().filter(|(_, other)| other.mv == best.mv).map(|(_, other)| vote(other)).sum()
    };
    searched().max_by_key(|(_, best)| (votes_for(best), best.depth)).map_or(0, |(thread, _)| thread)
}

/// Brings the next move of `plan` to the front, if it is nearly as good as the best.
pub fn follow_plan(plan: Plan, moves: &mut [RootMove]) {
    let (Some(Step { mv, allowance }), best) = (plan.step, moves[0].value) else { return };
    // An upper bound counts too: it is left by a search that was stopped just as the move failed
    // low, and is below the move's last exact value.
    let is_good_enough = |planned: &RootMove| {
        planned.mv == mv && planned.depth > 0 && planned.value >= best - allowance
    };
    if !is_decisive(best)
        && let Some(index) = moves.iter().position(is_good_enough)
    {
        moves[..=index].rotate_right(1);
    }
}

pub fn decide(task: &Task, table: &TranspositionTable, best: Option<&RootMove>) -> Decision {
    let position = task.game.position();
    if task.can_declare() {
        return Decision::Declare;
    }
    let Some(best) = best else { return Decision::Resign };
    let is_unproved_loss = is_loss(best.value) && best.bound == Bound::Lower;
    let Settings { resign, level, level_resigns, .. } = task.settings;
    let is_past_limit = !is_unproved_loss && Score(best.value) <= resign;
    let is_hopeless = level_resigns && level.resigns(&task.game, best.value, !is_unproved_loss);
    if best.depth > 0 && (is_past_limit || is_hopeless) {
        return Decision::Resign;
    }
    let from_table = || table.line_from(position.after(best.mv)).next();
    Decision::Move { best: best.mv, ponder: best.pv.get(1).copied().or_else(from_table) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::search::score::mate_at;

    fn winner(threads: &[(&str, i32, u32)]) -> usize {
        let best = |&(mv, value, depth): &(&str, i32, u32)| {
            let mut best = RootMove::new(mv.parse().unwrap());
            (best.value, best.depth) = (value, depth);
            best
        };
        vote(&threads.iter().map(best).collect::<Vec<_>>().iter().collect::<Vec<_>>())
    }

    #[test]
    fn threads_that_agree_outvote_one_and_a_mate_outvotes_all() {
        assert_eq!(winner(&[("2g2f", 55, 20), ("7g7f", 50, 19), ("7g7f", 50, 20)]), 2);
        assert_eq!(winner(&[("2g2f", 200, 20), ("7g7f", 50, 19), ("7g7f", 50, 20)]), 0);
        assert_eq!(winner(&[("2g2f", mate_at(9), 20), ("7g7f", mate_at(7), 9)]), 1);
        assert_eq!(winner(&[("2g2f", 0, 0), ("7g7f", -500, 1)]), 1);
    }

    #[test]
    fn a_planned_move_survives_a_small_fail_low() {
        let played = |value| {
            let mut moves = ["2g2f", "7g7f"].map(|mv| RootMove::new(mv.parse().unwrap()));
            (moves[0].value, moves[0].depth) = (50, 5);
            (moves[1].value, moves[1].depth, moves[1].bound) = (value, 5, Bound::Upper);
            let mut plan = Plan::default();
            plan.step = Some(Step { mv: moves[1].mv, allowance: 100 });
            follow_plan(plan, &mut moves);
            moves[0].mv.to_string()
        };
        assert_eq!([-50, -51].map(played), ["7g7f", "2g2f"]);
    }
}
