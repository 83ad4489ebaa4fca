//! Lazy SMP: every thread searches the same root, and they help each other through the table.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use super::pool::Pool;
use super::voting;
use crate::board::Move;
use crate::engine::eval::Evaluator;
use crate::engine::search::control::report::{Decision, Event};
use crate::engine::search::control::signals::{Control, Owner};
use crate::engine::search::control::task::{Settings, Task};
use crate::engine::search::control::throttle::Throttle;
use crate::engine::search::tables::mate_findings::MateFindings;
use crate::engine::search::tree::root_move::RootMove;
use crate::engine::search::tree::searcher::Searcher;

/// The first moves that every thread starts from.
struct Root {
    moves: Vec<RootMove>,
    has_shortlist: bool,
}

/// Does `task` on this thread and on the helpers of `pool`, and returns when the decision is due.
pub fn search(pool: &mut Pool, task: &Task, control: &Control, owner: Owner) -> Decision {
    let moves = task.root_moves();
    let (choices, is_over) = (moves[0].len(), moves[0].is_empty() || task.can_declare());
    let best = if is_over {
        None
    } else {
        let root = Root::new(task, moves, &mut pool.data.evaluator);
        Some(find_best(pool, task, control, owner, &root))
    };
    let decision = voting::decide(task, &pool.table, best.as_ref());
    // The limits of a level or an option can end a search long before its time.
    let has_chosen = choices > 1 && matches!(decision, Decision::Move { .. });
    control.hold(owner, if has_chosen { task.settings.clock.minimum } else { Duration::ZERO });
    decision
}

fn find_best(
    pool: &mut Pool,
    task: &Task,
    control: &Control,
    owner: Owner,
    root: &Root,
) -> RootMove {
    let (table, settings) = (&*pool.table, &task.settings);
    table.new_search();
    let ((moves, mates), others) = pool.helpers.alongside(
        || {
            let main = Some((owner, &mut pool.solver));
            let found = root.search(|| Searcher::new(task, control, table, &mut pool.data, main));
            control.end_search();
            found
        },
        |_, data| root.search(|| Searcher::new(task, control, table, data, None)),
    );
    if mates.is_none() || others.iter().any(|(_, mates)| mates.is_none()) {
        (owner.listener)(Event::Message("a search thread failed; please report this bug".into()));
    }
    // The helpers may favour a move that the main thread's solver has refuted.
    let mates = mates.unwrap_or_default();
    let is_sound = |moves: &Vec<RootMove>| mates.mate(Some(moves[0].mv)).is_none();
    let mut results = vec![moves];
    results.extend(others.into_iter().map(|(moves, _)| moves).filter(is_sound));

    // Only the main thread is sure to have every line, at the depth that was asked for.
    let votes = settings.lines == 1 && task.limits.depth.is_none();
    let bests: Vec<_> = results.iter().map(|moves| &moves[0]).collect();
    let mut moves = results.swap_remove(if votes { voting::vote(&bests) } else { 0 });
    voting::follow_plan(settings.plan, &mut moves);
    Throttle::new(owner.listener, control, table, settings.report_interval)
        .send(RootMove::lines(&moves, settings.lines));
    moves.swap_remove(0)
}

impl Root {
    /// Those of [`Task::root_moves`] that the level and the plan leave.
    fn new(
        task: &Task,
        [mut moves, mut last_resorts]: [Vec<Move>; 2],
        evaluator: &mut Evaluator,
    ) -> Self {
        let (Settings { level, seed, plan, .. }, usual) = (&task.settings, moves.len());
        level.shortlist(&mut moves, task.game.position(), evaluator, *seed);
        let has_shortlist = moves.len() < usual;
        let forgotten = plan.step.map(|step| step.mv).filter(|mv| !moves.contains(mv));
        moves.extend(forgotten);
        last_resorts.retain(|mv| !has_shortlist && !moves.contains(mv));
        let last_resorts = last_resorts.into_iter().map(RootMove::last_resort);
        let moves = moves.into_iter().map(RootMove::new).chain(last_resorts).collect();
        Self { moves, has_shortlist }
    }

    /// The moves after one thread's search, with what its solver found, or `None` after a panic. A
    /// bug must not cost the game: the moves so far are still legal.
    fn search<'a>(
        &self,
        searcher: impl FnOnce() -> Searcher<'a>,
    ) -> (Vec<RootMove>, Option<MateFindings>) {
        let mut moves = self.moves.clone();
        let mates = catch_unwind(AssertUnwindSafe(|| {
            let mut searcher = searcher();
            searcher.has_shortlist = self.has_shortlist;
            searcher.deepen(&mut moves);
            searcher.throttle = None;
            searcher.poll();
            searcher.mates
        }));
        (moves, mates.ok())
    }
}
