//! What is known of one position.

use std::cmp::Reverse;

use super::value::Value;
use crate::board::{Color, Move};

/// The end of a longer line is mostly guesswork.
const SHOWN_PLIES: usize = 8;

/// A move that could be played, with the line that it starts.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Candidate {
    /// Of the position, if the move is played.
    pub value: Value,
    /// The move, and those expected after it. Never empty.
    pub line: Vec<Move>,
}

impl Candidate {
    /// A mate is kept whole, and any other line is cut short.
    pub(super) fn new(value: Value, mut line: Vec<Move>) -> Self {
        if value.mate().is_none() {
            line.truncate(SHOWN_PLIES);
        }
        Self { value, line }
    }

    pub(super) fn mate(winner: Color, line: Vec<Move>) -> Self {
        Self { value: Value::Win { winner, plies: line.len() }, line }
    }

    /// `mv`, as judged by the position `after` it.
    pub(super) fn leading_to(mv: Move, after: &Assessment) -> Self {
        Self::new(after.value.one_ply_earlier(), [&[mv], after.best_line()].concat())
    }
}

/// What is known of one position.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Assessment {
    /// The side to move.
    pub turn: Color,
    /// With the best play.
    pub value: Value,
    /// The best first. There are none if the game is over, or can be won by declaring.
    pub candidates: Vec<Candidate>,
    /// What this position's own search would play.
    pub(super) first_choice: Option<Move>,
    /// Candidates as judged by a search of the position after them.
    pub(super) verified: Vec<Candidate>,
    /// The side to move mates by this run of checks.
    pub mate: Option<Vec<Move>>,
    /// The side to move has no such mate, but has this brinkmate.
    pub brinkmate: Option<Move>,
    /// The other side would mate like this after a pass (詰めろ).
    pub threat: Option<Vec<Move>>,
    /// Nothing stops that threat (必至).
    pub is_brinkmated: bool,
    /// It is certain that the last move was not part of a mate by checks.
    pub(super) escapes_mate: bool,
    /// It is certain that it was not a brinkmate either.
    pub(super) escapes_brinkmate: bool,
    /// Of the search, or 0 if none was needed.
    pub depth: u32,
    /// The longest line that it looked at.
    pub selective_depth: usize,
    /// The positions that it looked at.
    pub nodes: u64,
}

impl Assessment {
    /// With only what a search knows. `candidates` is not empty.
    pub(super) fn new(turn: Color, candidates: Vec<Candidate>) -> Self {
        Self {
            value: candidates[0].value,
            first_choice: Some(candidates[0].line[0]),
            candidates,
            escapes_mate: false,
            escapes_brinkmate: false,
            ..Self::decided(None, turn)
        }
    }

    /// Of a position that the rules decide.
    pub(super) fn decided(winner: Option<Color>, turn: Color) -> Self {
        Self {
            turn,
            value: winner.map_or(Value::Centipawns(0), |winner| Value::Win { winner, plies: 0 }),
            candidates: Vec::new(),
            first_choice: None,
            verified: Vec::new(),
            mate: None,
            brinkmate: None,
            threat: None,
            is_brinkmated: false,
            escapes_mate: winner != Some(!turn),
            escapes_brinkmate: winner != Some(!turn),
            depth: 0,
            selective_depth: 0,
            nodes: 0,
        }
    }

    pub(super) fn best_line(&self) -> &[Move] {
        self.candidates.first().map_or(&[], |best| &best.line)
    }

    pub(super) fn index_of(&self, mv: Move) -> Option<usize> {
        self.candidates.iter().position(|candidate| candidate.line[0] == mv)
    }

    /// Which candidate is the solver's mate or brinkmate.
    pub(super) fn solution(&self) -> Option<usize> {
        self.index_of(self.mate.as_ref().map(|line| line[0]).or(self.brinkmate)?)
    }

    /// Takes `candidate` in place of what was thought of its move, unless that said more: the
    /// length of the same side's win.
    pub(super) fn update(&mut self, candidate: Candidate) {
        match self.index_of(candidate.line[0]).map(|index| &mut self.candidates[index]) {
            Some(old) if old.value.winner().map(Value::Winning) == Some(candidate.value) => {}
            Some(old) => *old = candidate,
            None => self.candidates.push(candidate),
        }
        let turn = self.turn;
        self.candidates.sort_by_key(|candidate| Reverse(candidate.value.sort_key(turn)));
        self.value = self.candidates[0].value;
    }

    /// It is proved that the side to move loses, whatever the search thought.
    pub(super) fn mark_as_lost(&mut self) {
        let winner = !self.turn;
        for candidate in &mut self.candidates {
            if candidate.value.winner() != Some(winner) {
                candidate.value = Value::Winning(winner);
            }
        }
        self.value = self.candidates.first().map_or(self.value, |best| best.value);
    }
}
