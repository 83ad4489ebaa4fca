//! What a position is worth, and the chance of winning that follows.

use crate::board::{Color, Position};
use crate::engine::PvLine;
use crate::tools::language::{Language, say};

/// The lead at which the odds of winning are e to 1.
pub const CENTIPAWN_SCALE: f64 = 600.0;
/// What GUIs take for a won game.
const WON: i32 = 30_000;

/// What a position is worth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value {
    /// An estimate, from Black's side.
    Centipawns(i32),
    /// A win of unknown length, as after a brinkmate.
    Winning(Color),
    /// A forced win.
    Win {
        /// Whose it is.
        winner: Color,
        /// Its length. With 0 the game is over, or the winner has only to declare.
        plies: usize,
    },
}

impl Value {
    /// The value of `line`, which was searched for `turn`.
    pub(crate) fn of(line: &PvLine, turn: Color) -> Self {
        let centipawns = line.score.centipawns().clamp(-WON, WON);
        match line.score.mate_plies() {
            Some(plies) => Self::Win {
                winner: if centipawns > 0 { turn } else { !turn },
                plies: plies.unsigned_abs() as usize,
            },
            None => Self::Centipawns(if turn == Color::Black { centipawns } else { -centipawns }),
        }
    }

    /// Who is proved to win.
    pub fn winner(self) -> Option<Color> {
        match self {
            Self::Centipawns(_) => None,
            Self::Winning(winner) | Self::Win { winner, .. } => Some(winner),
        }
    }

    /// The value of the move that leads to a position of this value.
    pub(super) fn one_ply_earlier(self) -> Self {
        match self {
            Self::Win { winner, plies } => Self::Win { winner, plies: plies + 1 },
            other => other,
        }
    }

    /// From Black's side, with 30,000 for a win.
    pub fn centipawns(self) -> i32 {
        match self {
            Self::Centipawns(black) => black,
            Self::Winning(winner) | Self::Win { winner, .. } => [WON, -WON][winner.index()],
        }
    }

    /// The plies to mate, positive if Black mates.
    pub fn mate(self) -> Option<i64> {
        let Self::Win { winner, plies: plies @ 1.. } = self else { return None };
        Some([1, -1][winner.index()] * plies as i64)
    }

    /// Higher is better for `color`, who likes a quick win and a slow loss.
    pub(super) fn sort_key(self, color: Color) -> i64 {
        let weight = match self {
            Self::Centipawns(_) => 1,
            Self::Winning(_) => 2,
            Self::Win { plies, .. } => i64::from(i32::MAX) - plies as i64,
        };
        [1, -1][color.index()] * weight * i64::from(self.centipawns())
    }

    /// The chance that `color` wins, from 0 to 1.
    pub fn chance(self, color: Color) -> f64 {
        let lead = [1.0, -1.0][color.index()] * f64::from(self.centipawns());
        let estimate = 1.0 / (1.0 + (-lead / CENTIPAWN_SCALE).exp());
        self.winner().map_or(estimate, |winner| f64::from(winner == color))
    }

    /// As in "Black 62% (+300)", for whoever leads in a game from `start`.
    pub fn describe(self, language: Language, start: &Position) -> String {
        let leader = if self.centipawns() > 0 { Color::Black } else { Color::White };
        let side = language.side(leader, start);
        match self {
            Self::Win { plies: 0, .. } => say!(language, "value-won", side = side),
            Self::Win { plies, .. } => say!(language, "value-mate", side = side, plies = plies),
            Self::Centipawns(0) => say!(language, "value-even"),
            Self::Centipawns(black) if black.abs() < WON => {
                let (chance, lead) = (percent(self.chance(leader)), black.abs());
                say!(language, "value-lead", side = side, chance = chance, lead = lead)
            }
            Self::Centipawns(_) | Self::Winning(_) => say!(language, "value-winning", side = side),
        }
    }
}

/// `share` in whole hundredths.
pub fn points(share: f64) -> i32 {
    (100.0 * share).round() as i32
}

pub fn percent(share: f64) -> String {
    format!("{}%", points(share))
}
