//! Assessing one position, with the search and the mate solver.

use anyhow::Result;

use super::value::Value;
use crate::board::{Color, Game, Move, Position, Rules};
use crate::engine::Engine;
use crate::engine::mate::{self, Answer, Solver};

const SOLVER_MEGABYTES: usize = 16;
/// The solver gets one node for this many of the search's.
const SOLVER_SHARE: u64 = 10;
const MIN_SOLVER_NODES: u64 = 5000;

#[derive(Clone, Debug)]
pub struct Assessment {
    pub value: Value,
    /// Empty if the game is over, or can be won by declaring.
    pub line: Vec<Move>,
    /// The side to move mates by a run of checks, which `line` gives.
    pub has_mate: bool,
    /// It is certain that the last move was not part of such a mate.
    pub escapes: bool,
    pub depth: u32,
    pub selective_depth: usize,
    pub nodes: u64,
}

impl Assessment {
    /// Of a position that the rules decide, with `turn` to move.
    pub fn decided(winner: Option<Color>, turn: Color) -> Self {
        Self {
            value: winner.map_or(Value::Centipawns(0), |winner| Value::Win { winner, plies: 0 }),
            line: Vec::new(),
            has_mate: false,
            escapes: winner != Some(!turn),
            depth: 0,
            selective_depth: 0,
            nodes: 0,
        }
    }

    fn adopt_mate(&mut self, winner: Color, line: Vec<Move>) {
        (self.value, self.line) = (Value::Win { winner, plies: line.len() }, line);
    }
}

pub struct Analyser {
    engine: Engine,
    solver: Solver,
}

impl Analyser {
    pub fn new(mut engine: Engine) -> Result<Self> {
        engine.prepare()?;
        Ok(Self { engine, solver: Solver::new(SOLVER_MEGABYTES)? })
    }

    pub(super) fn rules(&self) -> Rules {
        self.engine.rules()
    }

    /// Assesses the last position of `game`, which must have a legal move. Nothing is remembered,
    /// so the answer is the same whichever analyser gives it.
    pub(super) fn assess(&mut self, game: &Game, nodes: u64) -> Result<Assessment> {
        let (position, turn) = (game.position(), game.position().turn());
        if position.declaration(game.rules.entering_king).is_ok() {
            return Ok(Assessment::decided(Some(turn), turn));
        }
        let mut assessment = self.search(game, nodes)?;
        let nodes = Some((nodes / SOLVER_SHARE).max(MIN_SOLVER_NODES));
        let limits = mate::Limits { nodes, ..mate::Limits::default() };
        if let Answer::Mate(mate) = self.solver.solve(position, limits) {
            assessment.adopt_mate(turn, mate.line);
            (assessment.has_mate, assessment.escapes) = (true, true);
        } else if position.is_in_check() {
            self.defend(position, &mut assessment, limits);
        }
        Ok(assessment)
    }

    fn search(&mut self, game: &Game, nodes: u64) -> Result<Assessment> {
        self.engine.new_game();
        let line = self.engine.best_line(game, nodes)?;
        Ok(Assessment {
            value: Value::of(&line, game.position().turn()),
            has_mate: false,
            escapes: !game.position().is_in_check(),
            depth: line.depth,
            selective_depth: line.selective_depth,
            nodes: line.nodes,
            line: line.pv,
        })
    }

    /// Solves the answers to a check, the search's first, until one is not shown to be mated.
    fn defend(&mut self, position: &Position, assessment: &mut Assessment, limits: mate::Limits) {
        let mut answers: Vec<_> = position.legal_moves().into_iter().collect();
        answers.sort_by_key(|answer| Some(answer) != assessment.line.first());
        let mut longest = Vec::new();
        for answer in answers {
            match self.solver.solve(&position.after(answer), limits) {
                Answer::Mate(mate) if mate.line.len() >= longest.len() => {
                    longest = [vec![answer], mate.line].concat();
                }
                Answer::Mate(_) => {}
                other => {
                    assessment.escapes = other == Answer::NoMate;
                    return;
                }
            }
        }
        assessment.adopt_mate(!position.turn(), longest);
    }
}
