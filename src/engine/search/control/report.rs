//! What a search tells its owner.

use std::sync::Arc;
use std::time::Duration;

use crate::board::Move;
use crate::engine::search::score::{Bound, Score};

/// Receives events, on the search's threads.
pub type Listener = Arc<dyn Fn(Event) + Send + Sync>;

#[derive(Clone, Debug)]
pub enum Event {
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
pub struct PvLine {
    /// 1 for the best move.
    pub rank: usize,
    pub depth: u32,
    /// The longest line that was looked at.
    pub selective_depth: usize,
    pub score: Score,
    pub bound: Bound,
    /// Legal moves, at least one.
    pub pv: Vec<Move>,
    pub nodes: u64,
    pub time: Duration,
    /// How much of the table this search has filled, in thousandths.
    pub table_use: usize,
}

/// A move that was judged beforehand, as in a book.
#[derive(Clone, Debug)]
pub struct Candidate {
    /// 1 for the move that is played.
    pub rank: usize,
    pub depth: u32,
    pub centipawns: i32,
    pub pv: Vec<Move>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decision {
    /// `ponder` is the reply that we expect.
    Move {
        best: Move,
        ponder: Option<Move>,
    },
    Resign,
    /// Win by an entering-king declaration.
    Declare,
}
