//! The progress model: a logistic regression on HalfKP features, which says how far a game has gone.

use std::io::Read;

use anyhow::{Result, ensure};

use super::known::sha256;
use crate::board::{Color, Hand, Piece, Position, Square};
use crate::engine::eval::piece_index::{
    MISSING, NON_KING_INDICES, PIECES_IN_SET, Placed, king_square,
};

/// What stands for 1.0 in the sums.
const ONE: f64 = 65_536.0;

/// YaneuraOu 9.70 keeps the model inside `nn.bin`, and later versions in a `progress.bin` beside it.
pub struct Progress {
    /// Only a model inside `nn.bin` has one.
    bias: Option<i32>,
    /// Only a `progress.bin` has one.
    pub(super) sha256: Option<String>,
    weights: Vec<i32>,
    /// The sum at which each bucket but the first begins.
    thresholds: Vec<i64>,
}

impl Progress {
    pub const FILE_NAME: &str = "progress.bin";
    pub(super) const WEIGHTS: usize = Square::COUNT * NON_KING_INDICES;
    const FILE_BYTES: usize = size_of::<f64>() * Self::WEIGHTS;

    /// Reads a `progress.bin`.
    pub fn read(input: impl Read) -> Result<Self> {
        let (mut bytes, expected) = (Vec::new(), Self::FILE_BYTES);
        let size = input.take(expected as u64 + 1).read_to_end(&mut bytes)?;
        ensure!(size >= expected, "it is cut short: it has {size} bytes, not {expected}");
        ensure!(size == expected, "it is longer than {expected} bytes");
        let weight = |(index, &bytes): (usize, &[u8; 8])| {
            let weight = f64::from_le_bytes(bytes);
            ensure!(weight.is_finite(), "the weight at byte {} is {weight}", 8 * index);
            Ok((weight * ONE).round() as i32)
        };
        let weights = bytes.as_chunks().0.iter().enumerate().map(weight).collect::<Result<_>>()?;
        Ok(Self { bias: None, sha256: Some(sha256(&bytes)), weights, thresholds: Vec::new() })
    }

    pub(super) fn inside(bias: i32, weights: Vec<i32>) -> Self {
        Self { bias: Some(bias), sha256: None, weights, thresholds: Vec::new() }
    }

    /// Cuts the probability into so many equal parts.
    pub(super) fn with_buckets(mut self, buckets: usize) -> Self {
        let threshold = |bucket: usize| {
            let chance = match self.bias {
                // Version 9.70 first cuts it into 256 steps.
                Some(_) => (256 * bucket).div_ceil(buckets) as f64 / 256.0,
                None => bucket as f64 / buckets as f64,
            };
            let logit = ((chance / (1.0 - chance)).ln() * ONE).round() as i64;
            logit - i64::from(self.bias.unwrap_or(0))
        };
        self.thresholds = (1..buckets).map(threshold).collect();
        self
    }

    /// The weight of a piece index, for a perspective that sees its own king on `king`.
    #[inline(always)]
    pub(super) fn weight(&self, king: usize, index: usize) -> i64 {
        let weights = &self.weights[king * NON_KING_INDICES..][..NON_KING_INDICES];
        weights.get(index).map_or(0, |&weight| weight.into())
    }

    /// What `perspective` adds to the sum. Each king move needs it, so it makes no list of indices.
    pub(super) fn sum(&self, perspective: Color, position: &Position) -> i64 {
        let (king, mut missing, mut sum) = (king_square(perspective, position), PIECES_IN_SET, 0);
        let weights = &self.weights[king * NON_KING_INDICES..][..NON_KING_INDICES];
        for square in position.placement.occupied() {
            let Some(piece) = position.piece_on(square) else { continue };
            if let Some(&weight) =
                weights.get(Placed::on_board(piece, square).index(perspective, false))
            {
                (sum, missing) = (sum + i64::from(weight), missing - 1);
            }
        }
        for color in Color::ALL {
            let hand = position.hand(color);
            for kind in hand.differences(Hand::default()) {
                let first = Placed::in_hand(Piece::new(color, kind), 0).index(perspective, false);
                for &weight in &weights[first..][..hand.count(kind).into()] {
                    (sum, missing) = (sum + i64::from(weight), missing - 1);
                }
            }
        }
        sum + missing as i64 * i64::from(weights[MISSING])
    }

    /// The bucket of both perspectives' `sum`.
    #[inline(always)]
    pub(super) fn bucket(&self, sum: i64) -> usize {
        let mut bucket = 0;
        for &threshold in &self.thresholds {
            bucket += usize::from(threshold <= sum);
        }
        bucket
    }
}
