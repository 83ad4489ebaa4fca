//! The answers of the solver.

use crate::board::Move;

/// What a search for a mate found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    /// A mate is proved.
    Mate(Mate),
    /// It is proved that no run of checks mates.
    NoMate,
    /// The search was stopped, or reached a limit.
    Unknown,
}

/// A proved mate.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mate {
    /// Both sides' moves. After the last, the defender has none but futile interpositions.
    pub line: Vec<Move>,
    /// Whether it is proved to be the shortest attack against the longest defence.
    pub is_shortest: bool,
}
