//! Hisshi's own networks, which are small enough to learn from little data.
//!
//! Each side's sum is clipped and squared, and one layer makes the score. `docs/training.md` has
//! the format.

use std::io::Read;

use anyhow::{Context, Result, ensure};
use bytemuck::{Zeroable, cast_slice, cast_slice_mut};

use super::features::{self, Features, PLACES};
use super::kernel::AnyKernel;
use super::{BLOCK, Block, Head, Network};
use crate::memory::LargeArray;
use crate::sealed;

pub const MAGIC: &[u8; 8] = b"HISSHINN";
pub(super) const VERSION: u32 = 1;
pub const WIDTH_STEP: usize = BLOCK;
pub const MAX_WIDTH: usize = 1024;
/// What 1.0 is in a row or a sum, and in a weight of the output.
pub const ROW_ONE: i32 = 255;
pub const OUTPUT_ONE: i32 = 64;
/// The evaluation at which the odds of winning are e to 1. It is 600 centipawns.
pub const EVAL_PER_LOGIT: i32 = 540;
/// Within these, 40 rows and the bias fit in 16 bits, and so does a sum times an output's weight.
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
}

impl Weights {
    pub fn width(&self) -> usize {
        self.output.len() / 2
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let numbers = self.rows.iter().chain(&self.output).chain([&self.output_bias]);
        let mut body = (self.width() as u32).to_le_bytes().to_vec();
        body.extend(numbers.flat_map(|number| number.to_le_bytes()));
        sealed::seal(MAGIC, VERSION, &body)
    }

    pub fn read(input: impl Read) -> Result<Self> {
        let body = sealed::open(input, MAGIC, VERSION, 8 + 2 * (PLACES + 3) * MAX_WIDTH)?;
        let (width, numbers) = body.split_first_chunk().context("it has no width")?;
        let width = check_width(u32::from_le_bytes(*width) as usize)?;
        ensure!(numbers.len() == 2 * ((PLACES + 3) * width + 1), "its size does not fit its width");
        let mut rows: Vec<_> =
            numbers.as_chunks().0.iter().map(|&bytes| i16::from_le_bytes(bytes)).collect();
        let output_bias = rows.pop().unwrap_or(0);
        let output = rows.split_off((PLACES + 1) * width);
        let within =
            |weights: &[i16], max: i16| weights.iter().all(|weight| (-max..=max).contains(weight));
        ensure!(
            within(&rows, MAX_ROW_WEIGHT) && within(&output, MAX_OUTPUT_WEIGHT),
            "it has weights so large that sums could overflow"
        );
        Ok(Self { rows, output, output_bias })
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
        Ok(Self {
            name: format!("Hisshi {width}x2 {:08x}", crc32fast::hash(cast_slice(&weights.rows))),
            features: Features::Mirrored,
            kernel: AnyKernel::active(),
            bias: blocks(row(PLACES)),
            rows,
            head: Head::Own(Output {
                weights: blocks(&weights.output),
                bias: weights.output_bias.into(),
            }),
        })
    }
}

pub(super) struct Output {
    weights: Vec<Block>,
    bias: i64,
}

impl Output {
    #[inline(always)]
    pub fn get(&self, sums: [&[Block]; 2]) -> i32 {
        let mut total = 0;
        for (sums, weights) in sums.into_iter().zip(self.weights.chunks(sums[0].len())) {
            for (sums, weights) in sums.iter().zip(weights) {
                let mut part = 0;
                for lane in 0..BLOCK {
                    let clipped = sums.0[lane].clamp(0, ROW_ONE as i16);
                    part += i32::from(clipped * weights.0[lane]) * i32::from(clipped);
                }
                total += i64::from(part);
            }
        }
        let logit = total / i64::from(ROW_ONE) + self.bias;
        (logit * i64::from(EVAL_PER_LOGIT) / i64::from(ROW_ONE * OUTPUT_ONE)) as i32
    }
}
