//! The feature transformer: a row of weights for each feature, and a bias.

use anyhow::Result;
use bytemuck::Zeroable;

use super::features::{FeatureSet, KingBucket};
use super::narrow::{self, NarrowBlock};
use crate::board::{Color, Position, Square};
use crate::engine::eval::kernel::{BLOCK, Block};
use crate::engine::eval::piece_index::{Placed, king_square};
use crate::util::memory::LargeArray;

pub struct Transformer {
    pub features: FeatureSet,
    pub bias: Vec<Block>,
    pub weights: LargeArray<Block>,
    pub narrow: Option<LargeArray<NarrowBlock>>,
    /// The feature set as tables, so that an update has no cases.
    buckets: [KingBucket; Square::COUNT],
    rows_per_bucket: usize,
}

impl Transformer {
    pub fn zeroed(features: FeatureSet, width: usize) -> Result<Self> {
        Ok(Self {
            features,
            bias: vec![Block::zeroed(); width / BLOCK],
            weights: LargeArray::zeroed(features.count() * width / BLOCK)?,
            narrow: None,
            buckets: std::array::from_fn(|king| features.bucket(king)),
            rows_per_bucket: features.rows_per_bucket(),
        })
    }

    /// Adds the copy in bytes, once the weights are final. With king buckets it would be too large
    /// for the cache all the same, and would cost much memory.
    pub fn with_narrow_rows(mut self) -> Result<Self> {
        if self.features.buckets() == 1 {
            self.narrow = Some(narrow::narrowed(&self.weights, self.bias.len() * BLOCK)?);
        }
        Ok(self)
    }

    /// The bucket of a king on `king`, as its own side sees the board.
    #[inline(always)]
    pub fn bucket(&self, king: usize) -> KingBucket {
        self.buckets[king]
    }

    /// Black's bucket and White's.
    #[inline(always)]
    pub fn buckets(&self, position: &Position) -> [KingBucket; 2] {
        [
            self.buckets[king_square(Color::Black, position)],
            self.buckets[king_square(Color::White, position)],
        ]
    }

    /// The number of a piece's row, if it has one. `plane` is 0 but for HalfKPE9.
    #[inline(always)]
    pub fn row_of(
        &self,
        (perspective, bucket): (Color, KingBucket),
        placed: Placed,
        plane: usize,
    ) -> Option<usize> {
        let index = placed.index(perspective, bucket.is_mirrored);
        let row = if index < self.rows_per_bucket { index } else { self.features.row(index)? };
        Some((plane * Square::COUNT + usize::from(bucket.number)) * self.rows_per_bucket + row)
    }
}

/// Row `number` of `weights`, whose rows have `len` parts.
#[inline(always)]
pub fn row<T>(weights: &[T], number: usize, len: usize) -> &[T] {
    // In 32 bits, so that the end cannot overflow, which saves a check.
    let start = (number * len) as u32 as usize;
    &weights[start..start + len]
}
