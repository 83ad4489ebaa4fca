//! A line as writers see it: one entry for each move and ending, with what led there.

use std::time::Duration;

use super::model::{Ending, Evaluation, Notes, RecordedMove, Variation};
use crate::board::{Color, Move, Position, Square};

#[derive(Clone, Copy)]
pub struct GameState {
    pub position: Position,
    /// Not the position's after an illegal move, which passes the turn but cannot be played.
    pub turn: Color,
    /// Where the last move went.
    pub previous: Option<Square>,
    pub plies: usize,
    time_used: [Duration; 2],
}

impl GameState {
    pub fn start(position: Position) -> Self {
        let time_used = [Duration::ZERO; 2];
        Self { position, turn: position.turn(), previous: None, plies: 0, time_used }
    }
}

#[derive(Clone, Copy)]
pub enum Action {
    /// Legal, unless a foul is all that follows.
    Move(Move),
    End(Ending),
}

pub struct Step<'a> {
    pub before: GameState,
    pub action: Action,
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

pub fn steps(line: &Variation, mut state: GameState) -> Vec<Step<'_>> {
    let variations = |index| line.variations.get(&index).map_or(&[][..], Vec::as_slice);
    let illegal_move = line.end.as_ref().and_then(|end| end.illegal_move.as_ref());
    let mut steps = Vec::with_capacity(line.moves.len() + 2);
    for RecordedMove { mv, notes, evaluation } in line.moves.iter().chain(illegal_move) {
        let (action, evaluation) = (Action::Move(*mv), evaluation.as_ref());
        let variations = variations(steps.len());
        let step = Step { before: state, action, notes, evaluation, variations };
        if let Some((_, total)) = step.times() {
            state.time_used[state.turn.index()] = total;
        }
        if steps.len() < line.moves.len() {
            state.position = state.position.play(*mv).expect("the moves of a line are legal");
        }
        (state.turn, state.previous, state.plies) = (!state.turn, Some(mv.to()), state.plies + 1);
        steps.push(step);
    }
    if let Some(end) = &line.end {
        let ending = if illegal_move.is_some() { Ending::Foul(!state.turn) } else { end.ending };
        let (action, variations) = (Action::End(ending), variations(steps.len()));
        steps.push(Step { before: state, action, notes: &end.notes, evaluation: None, variations });
    }
    steps
}
