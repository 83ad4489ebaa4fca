//! What the formats of training data have in common.

use std::fmt;
use std::path::Path;

use crate::board::{Color, Move, Position};
use crate::formats::extension;

/// The score that a file has for a win that is proved.
pub const WON: i16 = 32_000;
/// From here on a score is a mate, which is not rescaled.
const MATE: i32 = 31_000;

pub fn stored_score(centipawns: i32) -> i16 {
    centipawns.clamp((-WON).into(), WON.into()) as i16
}

/// 1 if `color` won, -1 if it lost, and 0 for a draw.
pub fn result_for(color: Color, winner: Option<Color>) -> i8 {
    winner.map_or(0, |winner| if winner == color { 1 } else { -1 })
}

/// A format of training data.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DataFormat {
    /// The games of `hisshi selfplay`.
    Games,
    /// Apery's and dlshogi's [`Hcpe`](super::Hcpe).
    Hcpe,
    /// dlshogi's games, with the visits of each search. It is only read.
    Hcpe3,
    /// YaneuraOu's [`PackedSfenValue`](super::PackedSfenValue).
    Psv,
}

impl DataFormat {
    /// The format that the name of a file suggests.
    pub fn of_path(path: &Path) -> Option<Self> {
        Some(match extension(path).as_str() {
            "games" => Self::Games,
            "hcpe" => Self::Hcpe,
            "hcpe3" => Self::Hcpe3,
            "psv" | "bin" => Self::Psv,
            _ => return None,
        })
    }

    /// The score of a pawn.
    pub const fn pawn(self) -> i32 {
        if matches!(self, Self::Psv) { 90 } else { 100 }
    }
}

impl fmt::Display for DataFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Games => "a .games file",
            Self::Hcpe => "HCPE",
            Self::Hcpe3 => "HCPE3",
            Self::Psv => "PackedSfenValue",
        })
    }
}

/// A mate stays as it is, and no other score becomes one.
pub fn rescale(score: i16, old_pawn: i32, new_pawn: i32) -> i16 {
    if i32::from(score).abs() >= MATE {
        return score;
    }
    (i32::from(score) * new_pawn / old_pawn).clamp(1 - MATE, MATE - 1) as i16
}

/// A position, with what the search and the game found out about it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Labelled {
    /// Before the move.
    pub position: Position,
    /// What was played there.
    pub mv: Move,
    /// Centipawns, for the side to move.
    pub score: i16,
    /// 1 if the side to move won, -1 if it lost, and 0 for a draw.
    pub result: i8,
}

/// A position with its labels, as a file has them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    /// Before the move. In HCPE its move number is always 1.
    pub position: Position,
    /// `None` for the codes that are no move. It need not be legal.
    pub mv: Option<Move>,
    /// For the side to move, on the [scale](DataFormat::pawn) of its format.
    pub score: i16,
    /// 1 if the side to move won, -1 if it lost, and 0 for a draw.
    pub result: i8,
}

impl Entry {
    /// Who won the game, or `None` for a draw.
    pub fn winner(&self) -> Option<Color> {
        let turn = self.position.turn();
        (self.result != 0).then_some(if self.result > 0 { turn } else { !turn })
    }

    /// With its score in centipawns, if it has a move. It was read from `format`.
    pub fn labelled(&self, format: DataFormat) -> Option<Labelled> {
        let Self { position, mv, score, result } = *self;
        Some(Labelled { position, mv: mv?, score: rescale(score, format.pawn(), 100), result })
    }
}

impl From<Labelled> for Entry {
    fn from(Labelled { position, mv, score, result }: Labelled) -> Self {
        Self { position, mv: Some(mv), score, result }
    }
}
