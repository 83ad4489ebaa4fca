//! A line as writers see it: one entry for each move and ending, with what led there.

use std::time::Duration;

use super::model::{Ending, Evaluation, Notes, RecordedMove, Variation};
use crate::board::{Color, Move, Position, Square};

#[derive(Clone, Copy)]
pub struct Point {
    pub position: Position,
    /// Not the position's after an illegal move, which passes the turn but cannot be played.
    pub turn: Color,
    /// Where the last move went.
    pub previous: Option<Square>,
    pub plies: usize,
    time_used: [Duration; 2],
}

impl Point {
    pub fn start(position: Position) -> Self {
        let time_used = [Duration::ZERO; 2];
        Self { position, turn: position.turn(), previous: None, plies: 0, time_used }
    }
}

#[derive(Clone, Copy)]
pub enum Act {
    /// Legal, unless a foul is all that follows.
    Move(Move),
    End(Ending),
}

pub struct Step<'a> {
    pub before: Point,
    pub act: Act,
    pub notes: &'a Notes,
    pub evaluation: Option<&'a Evaluation>,
    /// The lines that replace this step.
    pub variations: &'a [Variation],
}

impl Step<'_> {
    /// The time of this step, and its player's total with it.
    pub fn times(&self) -> Option<(Duration, Duration)> {
        let used = self.before.time_used[self.before.turn.index()];
        self.notes.time.map(|time| (time, used.saturating_add(time)))
    }
}

pub fn steps(line: &Variation, mut point: Point) -> Vec<Step<'_>> {
    let variations = |index| line.variations.get(&index).map_or(&[][..], Vec::as_slice);
    let illegal_move = line.end.as_ref().and_then(|end| end.illegal_move.as_ref());
    let mut steps = Vec::with_capacity(line.moves.len() + 2);
    for RecordedMove { mv, notes, evaluation } in line.moves.iter().chain(illegal_move) {
        let (act, evaluation) = (Act::Move(*mv), evaluation.as_ref());
        let variations = variations(steps.len());
        let step = Step { before: point, act, notes, evaluation, variations };
        if let Some((_, total)) = step.times() {
            point.time_used[point.turn.index()] = total;
        }
        if steps.len() < line.moves.len() {
            point.position = point.position.play(*mv).expect("the moves of a line are legal");
        }
        (point.turn, point.previous, point.plies) = (!point.turn, Some(mv.to()), point.plies + 1);
        steps.push(step);
    }
    if let Some(end) = &line.end {
        let ending = if illegal_move.is_some() { Ending::Foul(!point.turn) } else { end.ending };
        let (act, variations) = (Act::End(ending), variations(steps.len()));
        steps.push(Step { before: point, act, notes: &end.notes, evaluation: None, variations });
    }
    steps
}
