//! The mate solver at the root: for our own long mates, and for those that a move would allow.
//!
//! Its effort is a share of the nodes searched so far, never of the time, so a search of fixed
//! nodes stays repeatable. The score decides the share: a level position seldom holds a mate,
//! and there the nodes are worth more to the search.

use std::time::Duration;

use super::root_move::RootMove;
use super::searcher::Searcher;
use crate::board::{EnteringKingRule, Move};
use crate::engine::mate::{Answer, Limits};
use crate::engine::search::control::task::Task;
use crate::engine::search::params::*;
use crate::engine::search::score::{Bound, Value, is_decisive, is_loss, mate_at, mate_distance};
use crate::engine::search::tables::mate_findings::{Finding, MateFindings, Question};

/// Enough to read a long proof out of the solver's table.
const RESUMING_EFFORT: u64 = 2000;
/// A node of the solver counts as this many of ours, as it takes about as long.
const NODE_COST: u64 = 3;

/// Whether a run of checks that mates must win the game. The solver knows neither the try rule nor
/// the game's past, but its lines never repeat, so they can only add one occurrence of a position.
fn proofs_hold(task: &Task) -> bool {
    let mut keys: Vec<_> = task.game.positions().iter().map(|position| position.key()).collect();
    keys.sort_unstable();
    task.game.rules.entering_king != EnteringKingRule::Try
        && keys.windows(3).all(|run| run[0] != run[2])
}

impl<'a> Searcher<'a> {
    /// Looks for our own mate, and brings its move to the front of `moves` if it is among them.
    pub fn seek_mate(&mut self, moves: &mut [RootMove]) {
        if self.mates.mate(None).is_some() || is_decisive(moves[0].value) {
            return;
        }
        if self.nodes == 0 {
            self.resume_mate();
        } else {
            self.ask(None, moves[0].value);
        }
        let Some(line) = self.mates.mate(None) else { return };
        let Some(index) = moves.iter().position(|root_move| root_move.mv == line[0]) else {
            return;
        };
        moves[..=index].rotate_right(1);
        let best = &mut moves[0];
        (best.value, best.bound, best.depth) = (mate_at(line.len()), Bound::Exact, self.iteration);
        best.pv = line.into();
    }

    /// Whether the first move `mv` is proved to be no better than `alpha`, and needs no search.
    pub fn is_refuted(&mut self, mv: Move, alpha: Value) -> bool {
        // When the moves so far all lose, most others do, and the solver shows it sooner.
        if is_loss(alpha) {
            self.ask(Some(mv), alpha);
        }
        self.mates.mate(Some(mv)).is_some_and(|line| -mate_at(1 + line.len()) <= alpha)
    }

    /// The `value` that the search gave the first move `mv`, or a proof's if that knows better.
    /// Only a move that `leads` is worth a question.
    pub fn proven_value(&mut self, mv: Move, value: Value, leads: bool) -> Value {
        if leads && mate_distance(value).is_none() {
            self.ask(Some(mv), value);
        }
        let ours = self.mates.mate(None).filter(|line| line[0] == mv);
        let (proved, rest) = match (ours, self.mates.mate(Some(mv))) {
            (Some(line), _) => (value.max(mate_at(line.len())), &line[1..]),
            (None, Some(line)) => (value.min(-mate_at(1 + line.len())), line),
            (None, None) => return value,
        };
        if proved != value {
            rest.clone_into(&mut self.lines[1]);
        }
        proved
    }

    /// Ends a pass. If it was cut short with a refuted move in front, before the search could find
    /// another, any move that is proved to allow no mate takes its place.
    pub fn avoid_mate(&mut self, moves: &mut [RootMove]) {
        let MateFindings { findings, is_lost, .. } = &mut self.mates;
        let finding = |root_move: &RootMove| findings.get(&Some(root_move.mv));
        if !matches!(finding(&moves[0]), Some(Finding::Mate(_))) {
            return;
        }
        let is_safe = |root_move| matches!(finding(root_move), Some(Finding::NoMate));
        if !self.aborted {
            *is_lost |= moves[0].bound == Bound::Exact;
        } else if !*is_lost && let Some(index) = moves.iter().position(is_safe) {
            moves[..=index].rotate_right(1);
        }
    }

    fn resume_mate(&mut self) {
        let (stop, nodes) = (self.must_stop(), Some(self.affordable(RESUMING_EFFORT)));
        let limits = Limits { nodes, stop: Some(&stop), ..Limits::default() };
        let Some(solver) = &mut self.solver else { return };
        let mate = solver.resume(&self.task.game, limits);
        self.nodes += solver.nodes() * NODE_COST;
        if let Some(mate) = mate.filter(|mate| self.is_playable(None, &mate.line))
            && proofs_hold(self.task)
        {
            self.mates.findings.insert(None, Finding::Mate(mate.line));
        }
    }

    /// Puts `question` to the solver, if it is open and can be given much more than last time.
    /// `value` is what the search thinks of the root.
    fn ask(&mut self, question: Question, value: Value) {
        let is_hunting = question.is_none() && value >= solver_winning_value();
        let is_level = value.abs() < solver_level_value() || question.is_none() && value < 0;
        let is_wasteful = self.mates.wasted * solver_waste_divisor() as u64 > self.nodes;
        if self.nodes < solver_first_nodes() as u64 || is_level {
            return;
        }
        let divisor = if is_hunting { solver_winning_divisor() } else { solver_effort_divisor() };
        let is_paused = is_wasteful && !is_hunting;
        let most = if is_paused { solver_paused_effort() } else { solver_max_effort() };
        let effort = self.affordable((self.nodes / divisor as u64).min(most as u64));
        let is_due = match self.mates.findings.get(&question) {
            None => effort > 0,
            Some(Finding::Unknown(last)) => {
                !is_paused && effort > solver_effort_growth() as u64 * last
            }
            Some(Finding::Mate(_) | Finding::NoMate) => false,
        };
        // A new question would clear the proof of our own mate.
        if !is_due || self.mates.mate(None).is_some() || !proofs_hold(self.task) {
            return;
        }
        let (stop, root) = (self.must_stop(), self.task.game.position());
        let limits = Limits { nodes: Some(effort), stop: Some(&stop), ..Limits::default() };
        let position = question.map_or(*root, |mv| root.after(mv));
        let Some(solver) = &mut self.solver else { return };
        let (answer, cost) = (solver.find(&position, limits), solver.nodes() * NODE_COST);
        let finding = match answer {
            Answer::Mate(mate) if self.is_playable(question, &mate.line) => {
                Finding::Mate(mate.line)
            }
            Answer::Mate(_) | Answer::NoMate => Finding::NoMate,
            Answer::Unknown => Finding::Unknown(effort),
        };
        self.nodes += cost;
        if !matches!(finding, Finding::Mate(_)) {
            self.mates.wasted += cost;
        }
        self.mates.findings.insert(question, finding);
    }

    /// What the solver asks in place of [`Self::poll`].
    fn must_stop(&self) -> impl Fn() -> bool + use<'a> {
        let (control, owner) = (self.control, self.owner);
        move || {
            owner.inspect(|&owner| control.hear(owner, Duration::ZERO));
            control.poll(0) == 0
        }
    }

    /// As much of `effort` as stays short of any limit on the nodes.
    fn affordable(&self, effort: u64) -> u64 {
        let spent = self.nodes.max(self.control.nodes()) + 1;
        let left = self.task.limits.nodes.map_or(u64::MAX, |limit| limit.saturating_sub(spent));
        effort.min(left / NODE_COST)
    }

    /// Whether the mating `line` that answers `question` starts with a move that is searched, ends
    /// before the move limit, and can be given as a score.
    fn is_playable(&self, question: Question, line: &[Move]) -> bool {
        let (first, end) = question.map_or((line[0], line.len()), |mv| (mv, 1 + line.len()));
        self.task.allows(first)
            && self.task.drawing_ply().is_none_or(|limit| end < limit)
            && mate_distance(mate_at(end)).is_some()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::engine::eval::Model;
    use crate::engine::host::{Host, Native, Stopwatch};
    use crate::engine::mate::ResumableSolver;
    use crate::engine::search::control::signals::{Control, Owner, Signal};
    use crate::engine::search::policy::Weights;
    use crate::engine::search::tables::transposition::TranspositionTable;
    use crate::engine::search::tree::searcher::ThreadData;
    use crate::engine::search::{ClockSettings, Level, Score, Settings};

    /// The solver's nodes on a problem that is too hard for it, late in a search.
    fn solver_nodes(is_stopped: bool) -> u64 {
        let settings = Settings {
            lines: 1,
            clock: ClockSettings::default(),
            draw: [Score(0); 2],
            resign: Score(0),
            report_interval: Duration::ZERO,
            all_moves: false,
            level: Level::FULL,
            level_resigns: false,
            seed: 0,
            plan: Default::default(),
        };
        let game = "9/9/9/9/4k4/9/9/9/9 b RB2G2S2N2L9Prb2g2s2n2l9p 1".parse().unwrap();
        let task = Task { game, limits: Default::default(), settings };
        let host: Arc<dyn Host> = Arc::new(Native);
        let (control, table) =
            (Control::new(&task, Stopwatch::start(&host)), TranspositionTable::new(1).unwrap());
        let mut memory = ThreadData::new(&Model::Material, &Weights::built_in()).unwrap();
        let mut solver = ResumableSolver::new(1, host).unwrap();
        let owner = Owner { listener: &drop, signals: &|_| is_stopped.then_some(Signal::Stop) };
        let main = Some((owner, &mut solver));
        let mut searcher = Searcher::new(&task, &control, &table, &mut memory, main);
        searcher.nodes = 5000 * solver_winning_divisor() as u64;
        searcher.ask(None, solver_winning_value());
        solver.nodes()
    }

    #[test]
    fn a_stop_ends_a_question() {
        assert_eq!(solver_nodes(false), 5000);
        assert_eq!(solver_nodes(true), 1, "only the root is counted");
    }
}
