//! What a review has found.

use std::path::PathBuf;

use super::assessment::{Assessment, Candidate};
use super::formation::{castle, opening};
use super::judgement::{Judgement, Summary};
use super::value::Value;
use crate::board::{Color, Game};
use crate::formats::record::Record;

/// What was found about the main line of a record. A `ply` is how many moves have been played.
#[derive(Clone, Debug)]
pub struct Review {
    /// The file that the game came from, and its number there, from 1.
    pub(super) source: Option<(PathBuf, usize)>,
    pub(super) record: Record,
    pub(super) game: Game,
    pub(super) assessments: Vec<Assessment>,
    pub(super) judgements: Vec<Judgement>,
}

impl Review {
    pub(super) fn new(record: Record, game: Game, assessments: Vec<Assessment>) -> Self {
        let played = game.moves().iter().zip(assessments.windows(2));
        let judgements = played.map(|(&mv, pair)| Judgement::of(mv, &pair[0], &pair[1])).collect();
        let mut review = Self { source: None, record, game, assessments, judgements };
        review.judgements.extend(review.judge_ending());
        review
    }

    /// The record, without the comments of any earlier review.
    pub fn record(&self) -> &Record {
        &self.record
    }

    /// Its main line.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// One for each position.
    pub fn assessments(&self) -> &[Assessment] {
        &self.assessments
    }

    /// One for each move, and perhaps a last for what the loser did instead of a legal move.
    pub fn judgements(&self) -> &[Judgement] {
        &self.judgements
    }

    /// The name that JSON has for a side's opening, if it is a known one.
    pub fn opening(&self, color: Color) -> Option<&'static str> {
        opening(&self.game, color)
    }

    /// The same for its castle, such as `high_mino`.
    pub fn castle(&self, color: Color) -> Option<&'static str> {
        castle(&self.game, color)
    }

    /// What should have been played, if what was played at `ply` has a mark. `None` too if the
    /// player could have won by declaring.
    pub fn better_move(&self, ply: usize) -> Option<&Candidate> {
        self.judgements.get(ply)?.mark()?;
        Some(&self.assessments[ply].candidates[self.better(ply)?])
    }

    /// Resigning or running out of time is a fault only with a mate at hand.
    fn judge_ending(&self) -> Option<Judgement> {
        let (end, last) = (self.record.main.end.as_ref()?, self.assessments.last()?);
        let is_fault = end.illegal_move.is_some() || last.mate.is_some();
        let is_lost = end.ending.winner(last.turn) == Some(!last.turn);
        (is_lost && is_fault).then(|| Judgement::forfeit(last))
    }

    /// Whether the game was thrown away after its last legal move.
    pub(super) fn is_forfeited(&self) -> bool {
        self.judgements.len() > self.game.moves().len()
    }

    /// The value after what was done at `ply`, which may be the ending.
    pub(super) fn value_after(&self, ply: usize) -> Value {
        let here = &self.assessments[ply];
        match self.assessments.get(ply + 1) {
            Some(after) => after.value,
            None if self.is_forfeited() => Value::Win { winner: !here.turn, plies: 0 },
            None => here.value,
        }
    }

    /// How well one side played.
    pub fn summary(&self, color: Color) -> Summary {
        Summary::of(self.judgements.iter().filter(|judgement| judgement.mover == color))
    }

    /// The plies of the moves that lost at least as much as an inaccuracy, the worst first.
    pub fn turning_points(&self) -> Vec<usize> {
        let all = &self.judgements;
        let mut plies: Vec<_> = (0..all.len()).filter(|&ply| all[ply].is_turning_point()).collect();
        plies.sort_by(|&one, &other| all[other].loss().total_cmp(&all[one].loss()));
        plies.sort_by_key(|&ply| -all[ply].points_lost());
        plies
    }

    /// Which candidate should have been played after `ply` moves. With none, the game could be won
    /// by declaring.
    pub(super) fn better(&self, ply: usize) -> Option<usize> {
        let assessment = &self.assessments[ply];
        let is_missed = self.judgements.get(ply)?.mark().is_some_and(|mark| mark.is_missed_win());
        let best = (!assessment.candidates.is_empty()).then_some(0);
        assessment.solution().filter(|_| is_missed).or(best)
    }

    pub(super) fn move_number(&self, ply: usize) -> u32 {
        self.game.positions()[ply].move_number()
    }
}
