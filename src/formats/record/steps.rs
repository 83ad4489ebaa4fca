//! A line as writers see it: one entry for each move and ending, with what led there.

use std::time::Duration;

use super::csa_move::evaluation_text;
use super::model::{Ending, Evaluation, Notes, Variation};
use crate::board::{Color, Move, Position, Square};
use crate::util::text::plain_lines;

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

/// What happens at a player's turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// A move is played.
    Move(Move),
    /// The turn is passed, as in studies of joseki. Only KIF, KI2 and USI can hold that.
    Pass,
    /// The line ends.
    End(Ending),
}

pub struct Step<'a> {
    pub before: GameState,
    /// A move is legal, unless a foul is all that follows.
    pub action: Action,
    /// The record's own word for an ending that we do not know.
    pub word: Option<&'a str>,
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

/// The comments on `step`, after its evaluation in floodgate's form, which GUIs read in any format.
pub fn comment_lines<'a>(step: &Step<'a>) -> impl Iterator<Item = String> + use<'a> {
    let evaluation = match (step.action, step.evaluation) {
        (Action::Move(mv), Some(evaluation)) => {
            evaluation_text(&step.before.position, mv, evaluation)
        }
        _ => None,
    };
    evaluation.map(|text| format!("* {text}")).into_iter().chain(plain_lines(&step.notes.comments))
}

pub fn steps(line: &Variation, mut state: GameState) -> Vec<Step<'_>> {
    let illegal_move = line.end.as_ref().and_then(|end| end.illegal_move.as_ref());
    let mut steps = Vec::with_capacity(line.moves.len() + 2);
    let mut moves = line.moves.iter().chain(illegal_move);
    loop {
        let (mv, notes, evaluation) = match line.passes.get(&steps.len()) {
            Some(notes) => (None, notes, None),
            None => match moves.next() {
                Some(played) => (Some(played.mv), &played.notes, played.evaluation.as_ref()),
                None => break,
            },
        };
        let (action, variations) =
            (mv.map_or(Action::Pass, Action::Move), line.variations_at(steps.len()));
        let step = Step { before: state, action, word: None, notes, evaluation, variations };
        if let Some((_, total)) = step.times() {
            state.time_used[state.turn.index()] = total;
        }
        if steps.len() < line.plies() {
            state.position = after(&state.position, mv);
        }
        (state.turn, state.previous, state.plies) =
            (!state.turn, mv.map(Move::to), state.plies + 1);
        steps.push(step);
    }
    if let Some(end) = &line.end {
        let ending = if illegal_move.is_some() { Ending::Foul(!state.turn) } else { end.ending };
        let (action, variations) = (Action::End(ending), line.variations_at(steps.len()));
        steps.push(Step {
            before: state,
            action,
            word: end.word.as_deref(),
            notes: &end.notes,
            evaluation: None,
            variations,
        });
    }
    steps
}

/// The legal moves of `line`, with `None` for a pass.
pub fn plies(line: &Variation) -> impl Iterator<Item = Option<Move>> {
    let mut moves = line.moves.iter().map(|played| played.mv);
    (0..line.plies())
        .map(move |ply| if line.passes.contains_key(&ply) { None } else { moves.next() })
}

pub fn after(position: &Position, ply: Option<Move>) -> Position {
    ply.map_or_else(|| position.pass(), |mv| position.play(mv).ok()).expect("a line is legal")
}
