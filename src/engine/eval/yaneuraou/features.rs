//! Feature sets: how a piece index and the square of the perspective's king make a row's number.

use std::fmt;

use crate::board::Square;
use crate::engine::eval::piece_index::{
    NON_KING_INDICES, PIECE_INDICES, RIGHT_SQUARES, mirrored_square,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FeatureSet {
    /// A row for each piece index.
    Kp,
    /// As `Kp`, with a second row for each king. The two are merged as it loads.
    Ka2,
    /// A row for each piece index and square of the perspective's king, and none for a king itself.
    HalfKp,
    /// As `HalfKp`, mirrored.
    HalfKpVm,
    /// As `HalfKp`, for each count of the friends and enemies that attack the piece, up to two.
    HalfKpe9,
    /// As `HalfKp`, with rows for the kings; then that mirrored.
    HalfKa1,
    HalfKaHm1,
    /// The same two, with one plane for both kings.
    HalfKa2,
    HalfKaHm2,
}

/// What a perspective's king decides.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct KingBucket {
    /// Which set of rows is used.
    pub number: u8,
    pub is_mirrored: bool,
}

impl FeatureSet {
    pub const ALL: [Self; 9] = [
        Self::Kp,
        Self::Ka2,
        Self::HalfKp,
        Self::HalfKpVm,
        Self::HalfKpe9,
        Self::HalfKa1,
        Self::HalfKaHm1,
        Self::HalfKa2,
        Self::HalfKaHm2,
    ];

    /// Its name among those of YaneuraOu's editions.
    pub fn word(self) -> String {
        self.to_string().to_lowercase().replace(['-', '_'], "")
    }

    /// How many rows a file has.
    pub fn count(self) -> usize {
        self.merged_count() + if self == Self::Ka2 { Square::COUNT } else { 0 }
    }

    /// How many rows there are once it has loaded.
    pub fn merged_count(self) -> usize {
        let planes = if self == Self::HalfKpe9 { 9 } else { 1 };
        planes * self.buckets() * self.rows_per_bucket()
    }

    fn is_mirrored(self) -> bool {
        matches!(self, Self::HalfKpVm | Self::HalfKaHm1 | Self::HalfKaHm2)
    }

    pub fn buckets(self) -> usize {
        match self {
            Self::Kp | Self::Ka2 => 1,
            _ if self.is_mirrored() => RIGHT_SQUARES,
            _ => Square::COUNT,
        }
    }

    #[inline(always)]
    pub fn rows_per_bucket(self) -> usize {
        match self {
            Self::HalfKp | Self::HalfKpVm | Self::HalfKpe9 => NON_KING_INDICES,
            Self::HalfKa2 | Self::HalfKaHm2 => NON_KING_INDICES + Square::COUNT,
            _ => PIECE_INDICES,
        }
    }

    /// The bucket of a king on `king`, a result of `king_square`.
    pub fn bucket(self, king: usize) -> KingBucket {
        let is_mirrored = self.is_mirrored() && king >= RIGHT_SQUARES;
        let king = if is_mirrored { mirrored_square(king) } else { king };
        KingBucket { number: (king % self.buckets()) as u8, is_mirrored }
    }

    /// The row of `piece_index` within a bucket, if it has one.
    #[inline(always)]
    pub fn row(self, piece_index: usize) -> Option<usize> {
        match self.rows_per_bucket() {
            rows if piece_index < rows => Some(piece_index),
            NON_KING_INDICES => None,
            _ => Some(piece_index - Square::COUNT),
        }
    }
}

impl fmt::Display for FeatureSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Kp => "K-P",
            Self::Ka2 => "K-A2",
            Self::HalfKp => "HalfKP",
            Self::HalfKpVm => "HalfKP_vm",
            Self::HalfKpe9 => "HalfKPE9",
            Self::HalfKa1 => "HalfKA1",
            Self::HalfKaHm1 => "HalfKA_hm1",
            Self::HalfKa2 => "HalfKA2",
            Self::HalfKaHm2 => "HalfKA_hm2",
        })
    }
}
