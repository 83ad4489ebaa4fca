//! Networks in YaneuraOu's `nn.bin` format.
//!
//! A network sums a row of weights for each piece, once from each side's view, and passes the two
//! sums through three small layers. A move changes few rows, so the sums are kept up to date.

mod accumulator;
mod features;
mod file;
mod kernel;
mod layers;
mod shape;
mod snapshot;
#[cfg(test)]
mod tests;

use bytemuck::{Pod, Zeroable};

pub use accumulator::Accumulators;
use kernel::{AnyKernel, Sums};
use layers::Layers;
use shape::Shape;

use crate::memory::LargeArray;

/// Every width is a multiple of this.
const BLOCK: usize = 256;

/// A part of a row of weights, or of their sum.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Block([Sums; Block::PARTS]);

impl Block {
    const PARTS: usize = BLOCK * size_of::<i16>() / size_of::<Sums>();
}

pub struct Network {
    shape: Shape,
    kernel: AnyKernel,
    bias: Vec<Block>,
    rows: LargeArray<Block>,
    layers: Layers,
}

impl Network {
    /// The shape and the instructions that run it, for the user to read.
    pub fn description(&self) -> String {
        format!("{}, {}", self.shape, self.kernel)
    }

    /// The rows of two places of one piece, if it has any.
    #[inline(always)]
    fn rows_of(&self, bucket: usize, (a, b): (usize, usize)) -> Option<(&[Block], &[Block])> {
        let features = self.shape.features;
        Some((self.row(features.row(bucket, a)?), self.row(features.row(bucket, b)?)))
    }

    #[inline(always)]
    fn row(&self, feature: usize) -> &[Block] {
        &self.rows[feature * self.bias.len()..][..self.bias.len()]
    }
}
