//! Hisshi's own networks, which are small enough to learn from little data.
//!
//! Each side's sum gets the rows of its motifs, and is clipped and squared. One layer then makes the
//! score. `docs/training.md` has the format.

use std::io::Read;

use anyhow::{Context, Result, ensure};
use bytemuck::{Zeroable, cast_slice, cast_slice_mut};

use super::features::{self, Features, PLACES};
use super::kernel::{AnyKernel, Kernel};
use super::motifs::{self, MOTIFS, Motifs};
use super::{BLOCK, Block, Head, Network};
use crate::board::Position;
use crate::util::container;
use crate::util::memory::LargeArray;

pub const MAGIC: &[u8; 8] = b"HISSHINN";
pub(super) const VERSION: u32 = 2;
pub const WIDTH_STEP: usize = BLOCK;
pub const MAX_WIDTH: usize = 1024;
/// What 1.0 is in a row or a sum, and in a weight of the output.
pub const ROW_ONE: i32 = 255;
pub const OUTPUT_ONE: i32 = 64;
/// The evaluation at which the odds of winning are e to 1. It is 600 centipawns.
pub const EVAL_PER_LOGIT: i32 = 540;
/// Within these, 40 rows and the bias fit in 16 bits, and so does a sum times an output's weight.
/// The motifs' rows are added with saturation.
pub const MAX_ROW_WEIGHT: i16 = 790;
pub const MAX_OUTPUT_WEIGHT: i16 = 127;

/// A network as its file has it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Weights {
    /// A row for each place, and then the bias.
    pub rows: Vec<i16>,
    /// For the sum of the side to move, and then for the other.
    pub output: Vec<i16>,
    /// 1.0 is `ROW_ONE * OUTPUT_ONE`.
    pub output_bias: i16,
    /// A row for each motif. Version 1 had none, which is the same as all zeros.
    pub motifs: Vec<i16>,
}

/// How many weights a file has.
pub const fn weight_count(version: u32, width: usize) -> usize {
    (PLACES + 3 + if version > 1 { MOTIFS } else { 0 }) * width + 1
}

impl Weights {
    pub fn width(&self) -> usize {
        self.output.len() / 2
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let numbers = self.rows.iter().chain(&self.output).chain([&self.output_bias]);
        let mut body = (self.width() as u32).to_le_bytes().to_vec();
        body.extend(numbers.chain(&self.motifs).flat_map(|number| number.to_le_bytes()));
        container::wrap(MAGIC, VERSION, &body)
    }

    pub fn read(input: impl Read) -> Result<Self> {
        let max_bytes = 4 + 2 * weight_count(VERSION, MAX_WIDTH);
        let (version, body) = container::open(input, MAGIC, VERSION, max_bytes)?;
        let (width, numbers) = body.split_first_chunk().context("it has no width")?;
        let width = check_width(u32::from_le_bytes(*width) as usize)?;
        ensure!(
            numbers.len() == 2 * weight_count(version, width),
            "its size does not fit its width"
        );
        let mut rows: Vec<_> =
            numbers.as_chunks().0.iter().map(|&bytes| i16::from_le_bytes(bytes)).collect();
        rows.resize(weight_count(VERSION, width), 0);
        let motifs = rows.split_off(rows.len() - MOTIFS * width);
        let output_bias = rows.pop().unwrap_or(0);
        let output = rows.split_off((PLACES + 1) * width);
        let within =
            |weights: &[i16], max: i16| weights.iter().all(|weight| (-max..=max).contains(weight));
        ensure!(
            within(&rows, MAX_ROW_WEIGHT)
                && within(&motifs, MAX_ROW_WEIGHT)
                && within(&output, MAX_OUTPUT_WEIGHT),
            "it has weights so large that sums could overflow"
        );
        Ok(Self { rows, output, output_bias, motifs })
    }
}

pub fn check_width(width: usize) -> Result<usize> {
    ensure!(
        (1..=MAX_WIDTH).contains(&width) && width.is_multiple_of(WIDTH_STEP),
        "the width must be a multiple of {WIDTH_STEP} up to {MAX_WIDTH}, not {width}"
    );
    Ok(width)
}

impl TryFrom<&Weights> for Network {
    type Error = anyhow::Error;

    /// The mirrored rows are written out, so that the search never mirrors a square.
    fn try_from(weights: &Weights) -> Result<Self> {
        let width = weights.width();
        let row = |place: usize| &weights.rows[place * width..][..width];
        let mut rows = LargeArray::zeroed(2 * PLACES * width / BLOCK)?;
        let places = (0..PLACES).chain((0..PLACES).map(features::mirrored));
        for (copy, place) in cast_slice_mut::<_, i16>(&mut rows).chunks_mut(width).zip(places) {
            copy.copy_from_slice(row(place));
        }
        let blocks = |numbers: &[i16]| {
            let mut blocks = vec![Block::zeroed(); numbers.len() / BLOCK];
            cast_slice_mut(&mut blocks).copy_from_slice(numbers);
            blocks
        };
        let mut checksum = crc32fast::Hasher::new();
        for part in [&weights.rows, &weights.output, &weights.motifs] {
            checksum.update(cast_slice(part));
        }
        Ok(Self {
            name: format!("Hisshi {width}x2 {:08x}", checksum.finalize()),
            features: Features::Mirrored,
            kernel: AnyKernel::active(),
            bias: blocks(row(PLACES)),
            rows,
            head: Head::Own(Output {
                motifs: blocks(&weights.motifs),
                weights: blocks(&weights.output),
                bias: weights.output_bias.into(),
            }),
        })
    }
}

pub(super) struct Output {
    motifs: Vec<Block>,
    weights: Vec<Block>,
    bias: i64,
}

impl Output {
    #[inline(always)]
    pub fn get(&self, kernel: impl Kernel, position: &Position, sums: [&[Block]; 2]) -> i32 {
        let is_mirrored = |view| Features::Mirrored.bucket(view, position) == 1;
        let motifs =
            motifs::of(position, [is_mirrored(position.turn()), is_mirrored(!position.turn())]);
        let mut total = 0;
        for (side, weights) in self.weights.chunks(sums[0].len()).enumerate() {
            // A row is walked as many blocks at a time as fit in registers.
            total += match weights.len() % 4 {
                0 => self.of_side::<4>(kernel, sums[side], &motifs[side], weights),
                _ => self.of_side::<1>(kernel, sums[side], &motifs[side], weights),
            };
        }
        let logit = total / i64::from(ROW_ONE) + self.bias;
        (logit * i64::from(EVAL_PER_LOGIT) / i64::from(ROW_ONE * OUTPUT_ONE)) as i32
    }

    #[inline(always)]
    fn of_side<const N: usize>(
        &self,
        kernel: impl Kernel,
        sums: &[Block],
        motifs: &Motifs,
        weights: &[Block],
    ) -> i64 {
        let [sums, weights, rows] =
            [sums, weights, &self.motifs].map(|blocks| blocks.as_chunks::<N>().0);
        let mut total = 0;
        for (stretch, (&(mut sum), weights)) in sums.iter().zip(weights).enumerate() {
            for &motif in motifs {
                let row = &rows[usize::from(motif) * sums.len() + stretch];
                for block in 0..N {
                    sum[block].0 = kernel.add(sum[block].0, &row[block].0);
                }
            }
            let mut part = 0;
            for (&sum, &weight) in cast_slice::<_, i16>(&sum).iter().zip(cast_slice(weights)) {
                let (clipped, weight): (_, i16) = (sum.clamp(0, ROW_ONE as i16), weight);
                part += i32::from(clipped * weight) * i32::from(clipped);
            }
            total += i64::from(part);
        }
        total
    }
}
