//! The progress model: a logistic regression on HalfKP features, which says how far a game has gone.

use std::io::Read;

use anyhow::{Result, ensure};

use super::known::sha256;
use crate::board::{Bitboard, Color, Piece, PieceKind, Position, Square};
use crate::engine::eval::piece_index::{
    FIRST_ON_BOARD, MISSING, NON_KING_INDICES, PIECES_IN_SET, Placed, king_square,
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
    /// For each square of the king, what so many of a kind in hand add over missing pieces. That of
    /// none is at the spare index before the first, so a hand needs no loop of unforeseeable length.
    hands: Vec<[i64; FIRST_ON_BOARD]>,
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
        Ok(Self { sha256: Some(sha256(&bytes)), ..Self::new(weights) })
    }

    pub(super) fn inside(bias: i32, weights: Vec<i32>) -> Self {
        Self { bias: Some(bias), ..Self::new(weights) }
    }

    fn new(weights: Vec<i32>) -> Self {
        let hand_sums = |weights: &[i32]| {
            let mut sums = [0; FIRST_ON_BOARD];
            for (color, kind) in Color::ALL
                .into_iter()
                .flat_map(|color| PieceKind::IN_HAND.map(|kind| (color, kind)))
            {
                let first = Placed::in_hand(Piece::new(color, kind), 0).index(Color::Black, false);
                for index in first..first + usize::from(kind.count_in_set()) {
                    sums[index] =
                        sums[index - 1] + i64::from(weights[index]) - i64::from(weights[MISSING]);
                }
            }
            sums
        };
        let hands = weights.chunks(NON_KING_INDICES).map(hand_sums).collect();
        Self { bias: None, sha256: None, weights, hands, thresholds: Vec::new() }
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
        let king = king_square(perspective, position);
        let weights = &self.weights[king * NON_KING_INDICES..][..NON_KING_INDICES];
        let (missing, hands) = (i64::from(weights[MISSING]), &self.hands[king]);
        let mut sum = PIECES_IN_SET as i64 * missing;
        let king_of = |color| position.king(color).map_or(Bitboard::EMPTY, Bitboard::from);
        for square in position.occupied() & !(king_of(Color::Black) | king_of(Color::White)) {
            let Some(piece) = position.piece_on(square) else { continue };
            sum += i64::from(weights[Placed::on_board(piece, square).index(perspective, false)])
                - missing;
        }
        for color in Color::ALL {
            for kind in &PieceKind::IN_HAND {
                let count = position.hand(color).count(*kind);
                sum += hands[Placed::in_hand(Piece::new(color, *kind), count)
                    .index(perspective, false)
                    - 1];
            }
        }
        sum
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
