//! What the formats of training data have in common.

use std::path::Path;
use std::{fmt, io};

use arrayvec::ArrayVec;

use super::game_file::{GamesError, Labelled};
use super::hcpe::Hcpe;
use super::packed_sfen_value::{PackedSfenValue, rescale};
use crate::board::{Color, Move, Position};
use crate::formats::extension;
use crate::formats::huffman::UnpackError;

/// The score that a file has for a win that is proved.
pub const WON: i16 = 32_000;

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
    /// Apery's and dlshogi's [`Hcpe`].
    Hcpe,
    /// dlshogi's games, with the visits of each search. It is only read.
    Hcpe3,
    /// YaneuraOu's [`PackedSfenValue`].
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

    /// The size of a position, in a format that has each by itself.
    pub fn entry_bytes(self) -> Option<usize> {
        match self {
            Self::Hcpe => Some(Hcpe::BYTES),
            Self::Psv => Some(PackedSfenValue::BYTES),
            Self::Games | Self::Hcpe3 => None,
        }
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

/// Why training data could not be read. Offsets are in bytes, from 0.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message says what it means")]
pub enum DataError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Games(#[from] GamesError),
    #[error("what it has at byte 0 starts no .games file, PackedSfenValue, HCPE or HCPE3")]
    UnknownFormat,
    #[error("it is cut short in the {format} at byte {offset}")]
    Cut { format: DataFormat, offset: u64 },
    #[error("the {format} at byte {offset} is bad: {cause}")]
    Bad { format: DataFormat, offset: u64, cause: String },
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
    /// Reads the [bytes](DataFormat::entry_bytes) of one HCPE or PackedSfenValue.
    pub fn unpack(format: DataFormat, bytes: &[u8]) -> Result<Self, UnpackError> {
        match (format, bytes.as_array(), bytes.as_array()) {
            (DataFormat::Hcpe, Some(bytes), _) => Hcpe::from_bytes(bytes).entry(),
            (DataFormat::Psv, _, Some(bytes)) => PackedSfenValue::from_bytes(bytes).entry(),
            _ => Err(UnpackError::Bits),
        }
    }

    /// The bytes of one HCPE or PackedSfenValue. `None` for another format, or if a king is missing.
    pub fn pack(&self, format: DataFormat) -> Option<ArrayVec<u8, { PackedSfenValue::BYTES }>> {
        match format {
            DataFormat::Hcpe => Hcpe::of(self)?.to_bytes()[..].try_into().ok(),
            DataFormat::Psv => Some(PackedSfenValue::of(self)?.to_bytes().into()),
            DataFormat::Games | DataFormat::Hcpe3 => None,
        }
    }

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
