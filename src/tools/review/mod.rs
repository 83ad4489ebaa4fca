//! Reviewing a game. `docs/review.md` gives the definitions.
//!
//! - An `analyser` makes the `assessment` of one position, and `study` has them all made.
//! - `propagation` makes them agree, and a `judgement` compares those on each side of a move.
//! - `report`, `comments` and `page` present the [`Review`] in the sentences of `wording`; `json`
//!   and `problems` are for programs.
//! - A [`Batch`] is the games of the user's files.

mod analyser;
mod assessment;
mod batch;
pub mod comments;
mod formation;
pub mod json;
mod judgement;
pub mod page;
pub mod problems;
mod propagation;
pub mod report;
mod study;
mod value;
mod wording;

use std::path::PathBuf;

pub use analyser::Analyser;
pub use batch::Batch;
pub use study::Progress;
pub use value::Value;
pub use wording::Style;

use crate::board::{Color, Game};
use crate::formats::record::Record;
use assessment::Assessment;
use judgement::{Judgement, Summary};

pub struct Review {
    /// The file that the game came from, and its number there, from 1.
    source: (PathBuf, usize),
    record: Record,
    game: Game,
    /// One for each position.
    assessments: Vec<Assessment>,
    /// One for each move, and perhaps a last for what the loser did instead of a legal move.
    judgements: Vec<Judgement>,
}

impl Review {
    fn new(record: Record, game: Game, assessments: Vec<Assessment>) -> Self {
        let played = game.moves().iter().zip(assessments.windows(2));
        let judgements = played.map(|(&mv, pair)| Judgement::of(mv, &pair[0], &pair[1])).collect();
        let mut review = Self { source: Default::default(), record, game, assessments, judgements };
        review.judgements.extend(review.judge_ending());
        review
    }

    /// Resigning or running out of time is a fault only with a mate at hand.
    fn judge_ending(&self) -> Option<Judgement> {
        let (end, last) = (self.record.main.end.as_ref()?, self.assessments.last()?);
        let is_fault = end.illegal_move.is_some() || last.mate.is_some();
        let is_lost = end.ending.winner(last.turn) == Some(!last.turn);
        (is_lost && is_fault).then(|| Judgement::forfeit(last))
    }

    /// Whether the game was thrown away after its last legal move.
    fn is_forfeited(&self) -> bool {
        self.judgements.len() > self.game.moves().len()
    }

    /// The value after what was done at `ply`, which may be the ending.
    fn value_after(&self, ply: usize) -> Value {
        let here = &self.assessments[ply];
        match self.assessments.get(ply + 1) {
            Some(after) => after.value,
            None if self.is_forfeited() => Value::Win { winner: !here.turn, plies: 0 },
            None => here.value,
        }
    }

    fn summary(&self, color: Color) -> Summary {
        Summary::of(self.judgements.iter().filter(|judgement| judgement.mover == color))
    }

    /// Their plies, the worst first.
    fn turning_points(&self) -> Vec<usize> {
        let all = &self.judgements;
        let mut plies: Vec<_> = (0..all.len()).filter(|&ply| all[ply].is_turning_point()).collect();
        plies.sort_by(|&one, &other| all[other].loss().total_cmp(&all[one].loss()));
        plies
    }

    /// Which candidate should have been played after `ply` moves. With none, the game could be won
    /// by declaring.
    fn better(&self, ply: usize) -> Option<usize> {
        let assessment = &self.assessments[ply];
        let is_missed = self.judgements.get(ply)?.mark().is_some_and(|mark| mark.is_missed_win());
        let best = (!assessment.candidates.is_empty()).then_some(0);
        assessment.solution().filter(|_| is_missed).or(best)
    }

    fn move_number(&self, ply: usize) -> u32 {
        self.game.positions()[ply].move_number()
    }
}
