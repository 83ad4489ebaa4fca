//! Assessing one position, with the search and the mate solver.

use std::cmp::Reverse;

use anyhow::{Result, ensure};

use super::assessment::{Assessment, Candidate};
use super::value::Value;
use crate::board::{Game, Position, Rules};
use crate::engine::mate::{self, Answer, BrinkmateAnswer, Solver};
use crate::engine::{Engine, Limits};

const SOLVER_MEGABYTES: usize = 16;
/// A mate or a threat gets one node for this many of the search's.
const MATE_SHARE: u64 = 10;
const MIN_MATE_NODES: u64 = 5000;
/// How many times a mate's nodes go to finding a brinkmate, and to proving that a threat is one.
const FINDING_FACTOR: u64 = 3;
const PROVING_FACTOR: u64 = 10;

pub struct Analyser {
    engine: Engine,
    solver: Solver,
    /// How many candidates a position gets.
    lines: usize,
}

fn mate_limits(nodes: u64, factor: u64) -> mate::Limits<'static> {
    let nodes = (nodes / MATE_SHARE).max(MIN_MATE_NODES).saturating_mul(factor);
    mate::Limits { nodes: Some(nodes), ..mate::Limits::default() }
}

impl Analyser {
    pub fn new(mut engine: Engine, lines: usize) -> Result<Self> {
        engine.load()?;
        let solver = Solver::new(SOLVER_MEGABYTES)?.with_host(engine.host());
        Ok(Self { engine, solver, lines })
    }

    pub(super) fn rules(&self) -> Rules {
        self.engine.rules()
    }

    /// Assesses the last position of `game`, which must have a legal move. Nothing is remembered,
    /// so the answer is the same whichever analyser gives it.
    pub(super) fn assess(&mut self, game: &Game, nodes: u64) -> Result<Assessment> {
        self.assess_with(game, self.lines, nodes, nodes)
    }

    /// The same, as deep, but for the best line only.
    pub(super) fn assess_best(&mut self, game: &Game, nodes: u64) -> Result<Assessment> {
        self.assess_with(game, 1, nodes / self.lines as u64, nodes)
    }

    fn assess_with(
        &mut self,
        game: &Game,
        lines: usize,
        search_nodes: u64,
        nodes: u64,
    ) -> Result<Assessment> {
        let (position, turn) = (game.position(), game.position().turn());
        if position.declaration(game.rules.entering_king).is_ok() {
            return Ok(Assessment::decided(Some(turn), turn));
        }
        let mut assessment = self.search(game, lines, search_nodes)?;
        if let Answer::Mate(mate) = self.solver.solve(position, mate_limits(nodes, 1)) {
            assessment.update(Candidate::mate(turn, mate.line.clone()));
            assessment.mate = Some(mate.line);
            (assessment.escapes_mate, assessment.escapes_brinkmate) = (true, true);
        }
        if !position.is_in_check() {
            self.find_threat(position, &mut assessment, nodes);
        } else if assessment.mate.is_none() {
            self.answer_check(position, &mut assessment, nodes);
        }
        if assessment.mate.is_none() && assessment.value.winner() != Some(!turn) {
            self.find_brinkmate(position, &mut assessment, nodes);
        }
        assessment
            .candidates
            .truncate(lines.max(assessment.solution().map_or(0, |index| index + 1)));
        assessment.first_choice = assessment.best_line().first().copied();
        Ok(assessment)
    }

    fn search(&mut self, game: &Game, lines: usize, nodes: u64) -> Result<Assessment> {
        let turn = game.position().turn();
        self.engine.new_game();
        self.engine.set_option("MultiPV", &lines.to_string())?;
        let found = self.engine.analyse(game, Limits::of_nodes(nodes))?;
        ensure!(!found.is_empty(), "the search could judge no move in {}", game.position());
        let candidates =
            found.iter().map(|line| Candidate::new(Value::of(line, turn), line.pv.clone()));
        Ok(Assessment {
            depth: found[0].depth,
            selective_depth: found[0].selective_depth,
            nodes: found[0].nodes,
            ..Assessment::new(turn, candidates.collect())
        })
    }

    fn find_threat(&mut self, position: &Position, assessment: &mut Assessment, nodes: u64) {
        assessment.escapes_mate = true;
        match self.solver.threat(position, mate_limits(nodes, 1)) {
            Answer::Mate(threat) => assessment.threat = Some(threat.line),
            answer => assessment.escapes_brinkmate |= answer == Answer::NoMate,
        }
        if assessment.threat.is_some() && assessment.value.winner() != Some(assessment.turn) {
            let answer = self.solver.is_brinkmate(position, mate_limits(nodes, PROVING_FACTOR));
            assessment.escapes_brinkmate = answer == Some(false);
            assessment.is_brinkmated = answer == Some(true);
            if assessment.is_brinkmated {
                assessment.mark_as_lost();
            }
        }
    }

    fn find_brinkmate(&mut self, position: &Position, assessment: &mut Assessment, nodes: u64) {
        let limits =
            mate::Limits { shortening_nodes: Some(0), ..mate_limits(nodes, FINDING_FACTOR) };
        if let BrinkmateAnswer::Brinkmate(found) = self.solver.brinkmate(position, 1, limits) {
            assessment.brinkmate = found.line.first().copied();
            assessment.update(Candidate::new(Value::Winning(assessment.turn), found.line));
        }
    }

    /// Solves the answers to a check, the search's first, until one is not shown to be mated.
    fn answer_check(&mut self, position: &Position, assessment: &mut Assessment, nodes: u64) {
        let mut answers: Vec<_> = position.legal_moves().into_iter().collect();
        answers.sort_by_key(|&answer| assessment.index_of(answer).unwrap_or(usize::MAX));
        let mut mated = Vec::new();
        for answer in answers {
            match self.solver.solve(&position.after(answer), mate_limits(nodes, 1)) {
                Answer::Mate(mate) => {
                    mated.push(Candidate::mate(
                        !position.turn(),
                        [vec![answer], mate.line].concat(),
                    ));
                }
                other => {
                    assessment.escapes_mate = other == Answer::NoMate;
                    assessment.escapes_brinkmate = assessment.escapes_mate;
                    return;
                }
            }
        }
        mated.sort_by_key(|candidate| Reverse(candidate.line.len()));
        (assessment.value, assessment.candidates) = (mated[0].value, mated);
    }
}
