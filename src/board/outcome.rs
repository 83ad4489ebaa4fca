//! The ways in which a game ends.

use std::fmt;

use super::Color;

/// How the rules end a game. A declaration is a player's act: see
/// [`Position::declaration`](super::Position::declaration).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the only field is the winner")]
pub enum Outcome {
    /// The loser is in check and cannot move.
    Checkmate { winner: Color },
    /// The loser is not in check but cannot move.
    NoLegalMove { winner: Color },
    /// A position occurred four times, and the loser checked with every move since the first.
    PerpetualCheck { winner: Color },
    /// The winner's king reached the square where the other king starts.
    Try { winner: Color },
    /// A draw: a position occurred four times.
    Repetition,
    /// A draw: the move limit was reached.
    MoveLimit,
}

impl Outcome {
    /// Who won, or `None` for a draw.
    pub fn winner(self) -> Option<Color> {
        match self {
            Self::Checkmate { winner }
            | Self::NoLegalMove { winner }
            | Self::PerpetualCheck { winner }
            | Self::Try { winner } => Some(winner),
            Self::Repetition | Self::MoveLimit => None,
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Checkmate { winner } => write!(f, "{winner} wins by checkmate"),
            Self::NoLegalMove { winner } => write!(f, "{winner} wins: {} cannot move", !winner),
            Self::PerpetualCheck { winner } => {
                write!(f, "{winner} wins: {} gave perpetual check", !winner)
            }
            Self::Try { winner } => write!(f, "{winner} wins by the try rule"),
            Self::Repetition => f.write_str("draw by fourfold repetition"),
            Self::MoveLimit => f.write_str("draw by the move limit"),
        }
    }
}
