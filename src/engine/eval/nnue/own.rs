//! Hisshi's own networks, which are small enough to learn from little data.
//!
//! Each accumulator gets the rows of its pair and threat features, and goes through SCReLU. One layer
//! then makes the score. `docs/training.md` has the format.

use std::io::Read;

use anyhow::{Context, Result, ensure};
use bytemuck::{Zeroable, cast_slice, cast_slice_mut};

use super::features::{FeatureSet, PIECE_INDICES, is_mirrored};
use super::kernel::{BLOCK, Block, Kernel};
use super::pairs::{MAX_PAIRS, PAIR_FEATURES, PairRows};
use super::threats::{self, EARLY_THREAT_FEATURES, THREAT_FEATURES};
use super::transformer::Transformer;
use crate::board::Position;
use crate::util::container;

pub const MAGIC: &[u8; 8] = b"HISSHINN";
pub(super) const VERSION: u32 = 3;
pub const WIDTH_STEP: usize = BLOCK;
pub const MAX_WIDTH: usize = 1024;
/// What 1.0 is in a row or a sum, and in a weight of the output.
pub const ROW_ONE: i32 = 255;
pub const OUTPUT_ONE: i32 = 64;
/// The evaluation at which the odds of winning are e to 1. It is 600 centipawns.
pub const EVAL_PER_LOGIT: i32 = 540;
/// Within these, 40 rows and the bias fit in 16 bits, and so does a sum times an output's weight.
/// The threat features' rows, and the sum of the pair features', are added with saturation.
pub const MAX_ROW_WEIGHT: i16 = 790;
pub const MAX_PAIR_WEIGHT: i16 = i16::MAX / MAX_PAIRS as i16;
pub const MAX_OUTPUT_WEIGHT: i16 = 127;

/// A network as its file has it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Weights {
    /// A row for each piece index, and then the bias.
    pub rows: Vec<i16>,
    /// For the accumulator of the side to move, and then for the other.
    pub output: Vec<i16>,
    /// 1.0 is `ROW_ONE * OUTPUT_ONE`.
    pub output_bias: i16,
    /// A row for each feature. Those that an earlier version lacks are all zeros.
    pub threats: Vec<i16>,
    pub pairs: Vec<i16>,
}

/// How many threat and pair features a file of `version` has.
pub const fn feature_counts(version: u32) -> [usize; 2] {
    match version {
        1 => [0, 0],
        2 => [EARLY_THREAT_FEATURES, 0],
        _ => [THREAT_FEATURES, PAIR_FEATURES],
    }
}

/// How many weights a file has.
pub const fn weight_count(version: u32, width: usize) -> usize {
    let [threats, pairs] = feature_counts(version);
    (PIECE_INDICES + 3 + threats + pairs) * width + 1
}

/// The header after the version, which states the architecture.
pub fn header(width: usize) -> Vec<u8> {
    [width, PIECE_INDICES, THREAT_FEATURES, PAIR_FEATURES]
        .map(|count| (count as u32).to_le_bytes())
        .concat()
}

impl Weights {
    pub fn width(&self) -> usize {
        self.output.len() / 2
    }

    pub(super) fn name(&self) -> String {
        let mut checksum = crc32fast::Hasher::new();
        for part in [&self.rows, &self.output, &self.threats, &self.pairs] {
            checksum.update(cast_slice(part));
        }
        format!("Hisshi {}x2 {:08x}", self.width(), checksum.finalize())
    }

    pub(super) fn transformer(&self) -> Result<Transformer> {
        let mut transformer = Transformer::zeroed(FeatureSet::MirroredKp, self.width())?;
        let (weights, bias) = self.rows.split_at(PIECE_INDICES * self.width());
        cast_slice_mut(&mut transformer.weights).copy_from_slice(weights);
        cast_slice_mut(&mut transformer.bias).copy_from_slice(bias);
        Ok(transformer)
    }

    /// `None` if they would add nothing.
    pub(super) fn pair_rows(&self) -> Option<PairRows> {
        self.pairs.iter().any(|&weight| weight != 0).then(|| PairRows::new(blocks(&self.pairs)))
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let numbers = self.rows.iter().chain(&self.output).chain([&self.output_bias]);
        let mut body = header(self.width());
        body.extend(
            numbers.chain(&self.threats).chain(&self.pairs).flat_map(|number| number.to_le_bytes()),
        );
        container::wrap(MAGIC, VERSION, &body)
    }

    pub fn read(input: impl Read) -> Result<Self> {
        let max_bytes = header(MAX_WIDTH).len() + 2 * weight_count(VERSION, MAX_WIDTH);
        let (version, body) = container::open(input, MAGIC, VERSION, max_bytes)?;
        let (width, mut numbers) = body.split_first_chunk().context("it has no width")?;
        let width = check_width(u32::from_le_bytes(*width) as usize)?;
        if version >= 3 {
            numbers = body.strip_prefix(&header(width)[..]).with_context(|| {
                format!(
                    "its header does not state {PIECE_INDICES} piece, {THREAT_FEATURES} threat and {PAIR_FEATURES} pair features"
                )
            })?;
        }
        ensure!(
            numbers.len() == 2 * weight_count(version, width),
            "its size does not fit its width"
        );
        let mut rows: Vec<_> =
            numbers.as_chunks().0.iter().map(|&bytes| i16::from_le_bytes(bytes)).collect();
        rows.resize(weight_count(VERSION, width), 0);
        let pairs = rows.split_off(rows.len() - PAIR_FEATURES * width);
        let threats = rows.split_off(rows.len() - THREAT_FEATURES * width);
        let output_bias = rows.pop().unwrap_or(0);
        let output = rows.split_off((PIECE_INDICES + 1) * width);
        let within =
            |weights: &[i16], max: i16| weights.iter().all(|weight| (-max..=max).contains(weight));
        ensure!(
            within(&rows, MAX_ROW_WEIGHT)
                && within(&threats, MAX_ROW_WEIGHT)
                && within(&pairs, MAX_PAIR_WEIGHT)
                && within(&output, MAX_OUTPUT_WEIGHT),
            "it has weights so large that sums could overflow"
        );
        Ok(Self { rows, output, output_bias, threats, pairs })
    }
}

pub fn check_width(width: usize) -> Result<usize> {
    ensure!(
        (1..=MAX_WIDTH).contains(&width) && width.is_multiple_of(WIDTH_STEP),
        "the width must be a multiple of {WIDTH_STEP} up to {MAX_WIDTH}, not {width}"
    );
    Ok(width)
}

fn blocks(numbers: &[i16]) -> Vec<Block> {
    numbers.as_chunks().0.iter().copied().map(Block).collect()
}

pub(super) struct Output {
    threats: Vec<Block>,
    weights: Vec<Block>,
    bias: i64,
}

impl From<&Weights> for Output {
    fn from(weights: &Weights) -> Self {
        Self {
            threats: blocks(&weights.threats),
            weights: blocks(&weights.output),
            bias: weights.output_bias.into(),
        }
    }
}

impl Output {
    /// `pair_sums` has Black's and then White's, or is empty for a network without pair features.
    #[inline(always)]
    pub fn get(
        &self,
        kernel: impl Kernel,
        position: &Position,
        accumulators: [&[Block]; 2],
        pair_sums: &[Block],
    ) -> i32 {
        let us = position.turn();
        let threats =
            threats::of(position, [is_mirrored(us, position), is_mirrored(!us, position)]);
        let (mut total, blocks) = (0, accumulators[0].len());
        for side in 0..2 {
            let weights = &self.weights[side * blocks..][..blocks];
            let pair_sum = pair_sums.get((us.index() ^ side) * blocks..).unwrap_or_default();
            let sums = [accumulators[side], pair_sum];
            // A row is walked as many blocks at a time as fit in registers.
            total += match blocks % 4 {
                0 => self.of_side::<4>(kernel, sums, &threats[side], weights),
                _ => self.of_side::<1>(kernel, sums, &threats[side], weights),
            };
        }
        let logit = total / i64::from(ROW_ONE) + self.bias;
        (logit * i64::from(EVAL_PER_LOGIT) / i64::from(ROW_ONE * OUTPUT_ONE)) as i32
    }

    #[inline(always)]
    fn of_side<const N: usize>(
        &self,
        kernel: impl Kernel,
        [accumulator, pair_sum]: [&[Block]; 2],
        threats: &[u16],
        weights: &[Block],
    ) -> i64 {
        let (accumulator, weights) = (accumulator.as_chunks::<N>().0, weights.as_chunks::<N>().0);
        let (rows, mut total) = (self.threats.as_chunks::<N>().0, 0);
        for (stretch, &(mut blocks)) in accumulator.iter().enumerate() {
            if let Some(pair_sum) = pair_sum.as_chunks::<N>().0.get(stretch) {
                for index in 0..N {
                    blocks[index] = kernel.add(blocks[index], &pair_sum[index]);
                }
            }
            for &threat in threats {
                let row = &rows[usize::from(threat) * accumulator.len() + stretch];
                for index in 0..N {
                    blocks[index] = kernel.add(blocks[index], &row[index]);
                }
            }
            let mut totals = Zeroable::zeroed();
            for index in 0..N {
                totals = kernel.screlu(totals, blocks[index], &weights[stretch][index]);
            }
            total += i64::from(kernel.sum(totals));
        }
        total
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn another_architecture_is_refused() {
        let read = |header: &[u8], weight: i16| {
            let mut weights = vec![0; weight_count(VERSION, WIDTH_STEP)];
            *weights.last_mut().unwrap() = weight.to_le();
            let file = container::wrap(MAGIC, VERSION, &[header, cast_slice(&weights)].concat());
            Weights::read(&file[..]).map_err(|error| error.to_string())
        };
        let mut header = header(WIDTH_STEP);
        assert!(read(&header, MAX_PAIR_WEIGHT).is_ok());
        assert!(read(&header, MAX_PAIR_WEIGHT + 1).unwrap_err().contains("could overflow"));
        header[8] += 1;
        assert!(read(&header, 0).unwrap_err().contains("1136 threat and 3000 pair features"));
    }
}
