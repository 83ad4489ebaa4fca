//! What a search tells its owner.

use std::sync::Arc;
use std::time::Duration;

use crate::board::Move;
use crate::engine::search::score::{Bound, Score};

/// Receives events, on any thread.
pub type Listener = Arc<dyn Fn(Event) + Send + Sync>;

/// What the engine reports.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Event {
    /// A principal variation, which replaces the last one of its rank.
    Line(PvLine),
    /// In place of lines, when the answer needs no search.
    Candidate(Candidate),
    /// Something that the user should read.
    Message(String),
    /// The last event of every search.
    Decision(Decision),
}

/// A first move, and how the search expects play to go on.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PvLine {
    /// 1 for the best move.
    pub rank: usize,
    /// The iteration that found it.
    pub depth: u32,
    /// The longest line that was looked at.
    pub selective_depth: usize,
    /// For the side to move.
    pub score: Score,
    /// Whether the score is exact.
    pub bound: Bound,
    /// Legal moves, at least one.
    pub pv: Vec<Move>,
    /// The nodes of the whole search so far.
    pub nodes: u64,
    /// The time of the whole search so far.
    pub time: Duration,
    /// How much of the table this search has filled, in thousandths.
    pub hashfull: usize,
}

/// A move that was judged beforehand, as in a book.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Candidate {
    /// 1 for the move that is played.
    pub rank: usize,
    /// How deeply it was searched, or 0 if that is not known.
    pub depth: u32,
    /// Its score for the side to move.
    pub centipawns: i32,
    /// The move, and perhaps the reply.
    pub pv: Vec<Move>,
}

/// What the engine does with its turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decision {
    /// Play a move.
    Move {
        /// The move.
        best: Move,
        /// The reply that we expect.
        ponder: Option<Move>,
    },
    /// Give up.
    Resign,
    /// Win by an entering-king declaration.
    Declare,
}
