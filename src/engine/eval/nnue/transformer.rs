//! The feature transformer: a row of weights for each feature, and a bias.

use anyhow::Result;
use bytemuck::Zeroable;

use super::features::{FeatureSet, KingBucket, PIECE_INDICES};
use super::kernel::{BLOCK, Block};
use crate::board::Square;
use crate::util::memory::{LargeArray, prefetch};

/// In the table of rows: the piece has none.
const NO_ROW: u16 = u16::MAX;
/// A power of two, which saves a bounds check.
const TABLE_SIZE: usize = PIECE_INDICES.next_power_of_two();

pub struct Transformer {
    pub features: FeatureSet,
    pub bias: Vec<Block>,
    pub weights: LargeArray<Block>,
    /// The feature set as tables, so that an update has no cases.
    buckets: [KingBucket; Square::COUNT],
    rows: Box<[[u16; TABLE_SIZE]; 2]>,
    rows_per_bucket: usize,
}

impl Transformer {
    pub fn zeroed(features: FeatureSet, width: usize) -> Result<Self> {
        let rows = |is_mirrored| {
            std::array::from_fn(|index| {
                features.row(index % PIECE_INDICES, is_mirrored).map_or(NO_ROW, |row| row as u16)
            })
        };
        Ok(Self {
            features,
            bias: vec![Block::zeroed(); width / BLOCK],
            weights: LargeArray::zeroed(features.count() * width / BLOCK)?,
            buckets: std::array::from_fn(|king| features.bucket(king)),
            rows: Box::new([false, true].map(rows)),
            rows_per_bucket: features.rows_per_bucket(),
        })
    }

    /// The bucket of a king on `king`, as its own side sees the board.
    #[inline(always)]
    pub fn bucket(&self, king: usize) -> KingBucket {
        self.buckets[king]
    }

    /// The weights that a piece leaves and reaches, if it has any.
    #[inline(always)]
    pub fn rows(
        &self,
        bucket: KingBucket,
        (from, to): (usize, usize),
    ) -> Option<(&[Block], &[Block])> {
        Some((self.row(bucket, from, 0)?, self.row(bucket, to, 0)?))
    }

    /// The weights of a piece, if it has any, which start to load. `plane` is 0 but for HalfKPE9.
    #[inline(always)]
    pub fn row(&self, bucket: KingBucket, piece_index: usize, plane: usize) -> Option<&[Block]> {
        // The table is too large to stay in the first cache, and most rows do not need it.
        let row = if !bucket.is_mirrored && piece_index < self.rows_per_bucket {
            piece_index as u16
        } else {
            self.rows[usize::from(bucket.is_mirrored)][piece_index % TABLE_SIZE]
        };
        if row == NO_ROW {
            return None;
        }
        let first = (plane * Square::COUNT + usize::from(bucket.number)) * self.rows_per_bucket;
        let weights = &self.weights[(first + usize::from(row)) * self.bias.len()..];
        weights.first().inspect(|&block| prefetch(block));
        Some(&weights[..self.bias.len()])
    }
}
