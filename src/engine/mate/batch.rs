//! Solving many problems at once.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use anyhow::Result;

use super::{Answer, BrinkmateAnswer, DefenceKind, Limits, OtherDefence, OtherMate, OtherMateKind};
use super::{Progress, Refutation, Solver};
use crate::board::{Color, Move, PieceKind, Position};
use crate::engine::host::Stopwatch;
use crate::util::memory::within_reach;
use crate::util::workers::run_queue;

/// The nodes for shortening the mate that a brinkmate threatens.
const THREAT_SHORTENING_NODES: u64 = 20_000;

pub struct Problem {
    pub position: Position,
    /// The solution that its record gives, if it gives one.
    pub composers_line: Option<Vec<Move>>,
    /// Which position of a record with moves it is.
    pub taken_from: Option<TakenFrom>,
    /// Its line in the file, if it is from one.
    pub line: Option<usize>,
    /// What follows the position's `;`, or the record's title.
    pub note: Option<String>,
}

/// Why a position is no problem for this attacker.
#[derive(Debug, thiserror::Error)]
#[error("{0} is to move and so attacks, but {defender} has no king to mate", defender = !*.0)]
pub struct NoKing(pub Color);

#[derive(Clone, Copy)]
pub enum TakenFrom {
    Start,
    /// The start, although the move with this number is not a check.
    StartDespite(usize),
    /// The position after all of this many moves.
    End(usize),
}

#[derive(Clone, Copy)]
pub enum Question {
    Mate { check: bool, variations: bool },
    Brinkmate { plies: usize, defences: bool },
}

/// All that was found out about a problem.
pub struct Solution {
    /// A search for a mate never gives a brinkmate.
    pub answer: BrinkmateAnswer,
    pub check: Option<Check>,
    /// The other defences to the mate in `answer`, or to the line in `check`.
    pub variations: Vec<OtherDefence>,
    pub defences: Option<Defences>,
    pub nodes: u64,
    pub time: Duration,
}

/// What a composer wants to know of a line: his own, or else the solver's.
pub struct Check {
    pub line: Vec<Move>,
    pub other_mates: Vec<OtherMate>,
    /// The defences that are not mated by the end of the composer's line.
    pub better_defences: Vec<OtherDefence>,
}

impl Check {
    /// The other first moves of a `wanted` kind.
    pub fn first_moves(&self, wanted: fn(OtherMateKind) -> bool) -> Vec<Move> {
        let first = self.other_mates.iter().filter(|other| other.ply == 0 && wanted(other.kind));
        first.map(|other| other.line[0]).collect()
    }

    /// What the attacker holds at the end of the line, which begins at `start`.
    pub fn left_in_hand(&self, start: &Position) -> impl Iterator<Item = (PieceKind, u8)> + use<> {
        let end = after(start, &self.line);
        let hand = end.hand(!end.turn());
        PieceKind::IN_HAND
            .into_iter()
            .map(move |kind| (kind, hand.count(kind)))
            .filter(|&(_, count)| count > 0)
    }
}

fn after(start: &Position, moves: &[Move]) -> Position {
    moves.iter().fold(*start, |position, &mv| position.after(mv))
}

/// What follows a brinkmate.
pub struct Defences {
    /// The mate after a pass; empty if a limit came first.
    pub threat: Vec<Move>,
    pub refutations: Vec<(Move, Refutation)>,
}

impl Solution {
    /// The moves of the answer.
    pub fn line(&self) -> &[Move] {
        match &self.answer {
            BrinkmateAnswer::Brinkmate(brinkmate) => &brinkmate.line,
            BrinkmateAnswer::Mate(mate) => &mate.line,
            BrinkmateAnswer::NoBrinkmate | BrinkmateAnswer::Unknown => &[],
        }
    }

    /// Whether no limit left any part of it open.
    pub fn is_decided(&self) -> bool {
        let is_checked = |check: &Check| {
            use OtherMateKind::{Unclassified, Undecided};
            check.other_mates.iter().all(|other| !matches!(other.kind, Undecided | Unclassified))
                && check.better_defences.iter().all(|other| other.kind != DefenceKind::Undecided)
        };
        let are_refuted = |defences: &Defences| {
            defences.refutations.iter().all(|(_, why)| !matches!(why, Refutation::Unknown))
        };
        self.answer != BrinkmateAnswer::Unknown
            && self.check.as_ref().is_none_or(is_checked)
            && self.defences.as_ref().is_none_or(are_refuted)
    }
}

/// What a batch may use. The limits are for each problem.
pub struct Batch<'a> {
    pub threads: usize,
    /// Whether the threads beyond one for each problem help on them.
    pub shares_problems: bool,
    /// For all the tables together.
    pub megabytes: usize,
    pub time: Duration,
    pub nodes: Option<u64>,
    /// Whether the first proof is the answer, however long.
    pub takes_any: bool,
    pub progress: &'a (dyn Fn(&Progress) + Sync),
}

impl Batch<'_> {
    /// Asks `question` of each of `problems`. `receive` gets the solutions in order, as they come.
    pub fn run(
        &self,
        problems: &[Problem],
        question: Question,
        mut receive: impl FnMut(&Problem, Solution) -> Result<()>,
    ) -> Result<()> {
        let megabytes = within_reach(self.megabytes);
        let count = self.threads.min(problems.len()).min(megabytes);
        let threads = |index| if self.shares_problems { (self.threads + index) / count } else { 1 };
        let solver = |index| Ok(Solver::new(megabytes / count)?.with_threads(threads(index)));
        let solvers: Result<Vec<_>> = (0..count).map(solver).collect();
        let abandoned = AtomicBool::new(false);
        let work = |solver: &mut Solver, (index, problem)| {
            let limits = Limits {
                time: Some(self.time),
                nodes: self.nodes,
                shortening_nodes: self.takes_any.then_some(0),
                stop: Some(&|| abandoned.load(Relaxed)),
                progress: Some(self.progress),
            };
            Ok((index, solve(solver, problem, question, limits)))
        };
        let (mut waiting, mut next) = (HashMap::new(), 0);
        run_queue(&mut solvers?, problems.iter().enumerate(), work, |(index, solution)| {
            waiting.insert(index, solution);
            while let Some(solution) = waiting.remove(&next) {
                receive(&problems[next], solution)
                    .inspect_err(|_| abandoned.store(true, Relaxed))?;
                next += 1;
            }
            Ok(())
        })
    }
}

/// Asks `question` of one problem, on this thread.
pub fn solve(
    solver: &mut Solver,
    problem: &Problem,
    question: Question,
    limits: Limits,
) -> Solution {
    let (stopwatch, position) = (Stopwatch::start(&solver.host), &problem.position);
    let answer = match question {
        Question::Brinkmate { plies, .. } => solver.brinkmate(position, plies, limits),
        Question::Mate { .. } => match solver.solve_problem(position, limits) {
            Answer::Mate(mate) => BrinkmateAnswer::Mate(mate),
            Answer::NoMate => BrinkmateAnswer::NoBrinkmate,
            Answer::Unknown => BrinkmateAnswer::Unknown,
        },
    };
    let mut nodes = solver.nodes();
    let (mut check, mut variations, mut defences) = (None, Vec::new(), None);
    match (question, &answer) {
        (Question::Mate { check: checks, variations: varies }, _) => {
            let given = problem.composers_line.as_ref().filter(|_| checks);
            let found =
                if let BrinkmateAnswer::Mate(mate) = &answer { Some(&mate.line) } else { None };
            if let Some(line) = given.or(found) {
                if varies || given.is_some() {
                    variations = solver.other_defences(position, line, limits);
                    nodes += solver.nodes();
                }
                if checks {
                    let other_mates = solver.other_mates(position, line, limits);
                    nodes += solver.nodes();
                    let is_better =
                        |other: &&OtherDefence| given.is_some() && other.kind != DefenceKind::Mated;
                    let better_defences = variations.iter().filter(is_better).cloned().collect();
                    check = Some(Check { line: line.clone(), other_mates, better_defences });
                }
            }
        }
        (Question::Brinkmate { defences: true, .. }, BrinkmateAnswer::Brinkmate(brinkmate)) => {
            let end = after(position, &brinkmate.line);
            let shortening_nodes = Some(THREAT_SHORTENING_NODES);
            let threat = match solver.threat(&end, Limits { shortening_nodes, ..limits }) {
                Answer::Mate(mate) => mate.line,
                _ => Vec::new(),
            };
            nodes += solver.nodes();
            defences = Some(Defences { threat, refutations: solver.refute_defences(&end, limits) });
            nodes += solver.nodes();
        }
        (Question::Brinkmate { .. }, _) => {}
    }
    Solution { answer, check, variations, defences, nodes, time: stopwatch.elapsed() }
}
