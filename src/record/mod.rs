//! Game records, and the notations that they are written in.

pub mod csa;

use std::time::Duration;

use crate::board::{Color, Game, Move, Position};

/// The score that records give to a forced mate, in place of centipawns.
pub const MATE_SCORE: i32 = 100_000;

/// A game, with what is known about how it was played.
#[derive(Clone, Debug)]
pub struct Record {
    /// Black's, then White's.
    pub names: [String; 2],
    pub event: Option<String>,
    /// Remarks on the game as a whole.
    pub comments: Vec<String>,
    pub start: Position,
    pub moves: Vec<RecordedMove>,
    pub ending: Ending,
}

/// A legal move, and the position that it was played in.
#[derive(Clone, Debug)]
pub struct RecordedMove {
    pub before: Position,
    pub mv: Move,
    pub time: Option<Duration>,
    pub evaluation: Option<Evaluation>,
}

impl RecordedMove {
    /// The moves of `game`, with nothing known about them.
    pub fn all_of(game: &Game) -> Vec<Self> {
        let bare = |(&before, &mv)| Self { before, mv, time: None, evaluation: None };
        game.positions().iter().zip(game.moves()).map(bare).collect()
    }
}

/// What the engine that chose a move thought of it.
#[derive(Clone, Debug)]
pub struct Evaluation {
    /// Centipawns, from the side of the player who moved.
    pub score: i32,
    /// The moves expected after this one.
    pub line: Vec<Move>,
    pub nodes: Option<u64>,
}

/// How a record ends. Unless a colour is named, it concerns the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Resignation,
    Declaration,
    TimeUp,
    IllegalMove,
    /// This player lost by a foul that is not an illegal move, such as perpetual check.
    Foul(Color),
    Repetition,
    MoveLimit,
    Draw,
    Interrupted,
}
