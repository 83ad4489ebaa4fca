//! What a position is worth, and the chance of winning that follows.

use std::fmt;

use crate::board::Color;
use crate::engine::PvLine;

/// The lead at which the odds of winning are e to 1.
const CENTIPAWN_SCALE: f64 = 600.0;
/// What GUIs take for a won game.
pub const WON: i32 = 30_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value {
    /// From Black's side.
    Centipawns(i32),
    /// Forced in `plies`. With 0 the game is over, or the winner has only to declare.
    Win { winner: Color, plies: usize },
}

impl Value {
    /// The value of `line`, which was searched for `turn`.
    pub fn of(line: &PvLine, turn: Color) -> Self {
        let centipawns = line.score.centipawns().clamp(-WON, WON);
        match line.score.mate_plies() {
            Some(plies) => Self::Win {
                winner: if centipawns > 0 { turn } else { !turn },
                plies: plies.unsigned_abs() as usize,
            },
            None => Self::Centipawns(if turn == Color::Black { centipawns } else { -centipawns }),
        }
    }

    /// From 0 to 1.
    pub fn chance(self, color: Color) -> f64 {
        match self {
            Self::Win { winner, .. } => f64::from(winner == color),
            Self::Centipawns(black) => {
                let lead = if color == Color::Black { black } else { -black };
                1.0 / (1.0 + (-f64::from(lead) / CENTIPAWN_SCALE).exp())
            }
        }
    }
}

/// As in "Black 62% (+300)", for whoever leads.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Win { winner, plies: 0 } => write!(f, "{winner} wins"),
            Self::Win { winner, plies } => write!(f, "{winner} mates in {plies}"),
            Self::Centipawns(0) => f.write_str("Even"),
            Self::Centipawns(black) => {
                let leader = if black > 0 { Color::Black } else { Color::White };
                write!(f, "{leader} {} (+{})", percent(self.chance(leader)), black.abs())
            }
        }
    }
}

pub fn percent(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
}
