//! Why a written move cannot be played.

use crate::board::{Color, IllegalMove, Move, PieceKind, Square};

/// Why a text is not a legal move.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NotationError {
    /// It is in no known notation.
    #[error("it is not a move, such as 7g7f, P-7f or ７六歩")]
    Syntax,
    /// It fits both of these moves.
    #[error("it could be {0} or {1}")]
    Ambiguous(Move, Move),
    /// The move that it names breaks this rule.
    #[error(transparent)]
    Illegal(#[from] IllegalMove),
    /// It names no move of this position, for this reason.
    #[error("{0}")]
    NoSuchMove(String),
}

/// Why a description is of no single move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unresolved {
    #[error("it could be {0} or {1}")]
    Ambiguous(Move, Move),
    #[error(transparent)]
    Illegal(#[from] IllegalMove),
    #[error("it is {0}'s turn")]
    Turn(Color),
    #[error("no move comes before it, to give its square")]
    NoPrevious,
    #[error("a piece cannot promote as it is dropped")]
    PromotingDrop,
    #[error("a {0} cannot be dropped")]
    CannotDrop(PieceKind),
    #[error("the piece on {square} is a {found}, not a {named}")]
    OtherPiece { square: Square, found: PieceKind, named: PieceKind },
    #[error("no {0} can move to {1}, and there is none in hand")]
    NoMover(PieceKind, Square),
    #[error("no {0} can move to {1} that way")]
    NoSuchMotion(PieceKind, Square),
}

impl From<Unresolved> for NotationError {
    fn from(error: Unresolved) -> Self {
        match error {
            Unresolved::Ambiguous(first, second) => Self::Ambiguous(first, second),
            Unresolved::Illegal(rule) => Self::Illegal(rule),
            other => Self::NoSuchMove(other.to_string()),
        }
    }
}

/// The same faults, with the text that has them, for whoever typed it.
#[derive(Debug, thiserror::Error)]
pub enum MoveError {
    #[error("{0:?} is not a move, such as 7g7f, P-7f or ７六歩")]
    Syntax(String),
    /// With what to type instead.
    #[error("{text}: it could be {one} or {other}")]
    Ambiguous { text: String, one: String, other: String },
    #[error("{0}")]
    Unresolved(String, #[source] Unresolved),
    #[error("{0} is illegal")]
    Illegal(String, #[source] IllegalMove),
}
