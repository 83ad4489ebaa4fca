//! Networks: our own, and those in YaneuraOu's `nn.bin` format.
//!
//! A network sums a row of weights for each piece, once from each side's view, and turns the two
//! sums into a score. A move changes few rows, so the sums are kept up to date.

mod accumulator;
pub mod features;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod kernel;
mod layers;
pub mod motifs;
mod nn_bin;
pub mod own;
mod shape;
mod snapshot;
#[cfg(test)]
mod tests;

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use bytemuck::{Pod, Zeroable};

pub use accumulator::Accumulators;
use features::Features;
use kernel::{AnyKernel, Kernel, Sums};
use layers::Layers;

use crate::board::Position;
use crate::util::memory::LargeArray;

/// Every width is a multiple of this.
const BLOCK: usize = 32;

/// A part of a row of weights, or of their sum.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Block(Sums);

/// What turns the sums into a score.
enum Head {
    Layers(Layers),
    Own(own::Output),
}

pub struct Network {
    name: String,
    features: Features,
    kernel: AnyKernel,
    bias: Vec<Block>,
    rows: LargeArray<Block>,
    head: Head,
}

impl Network {
    /// The network that comes with the engine.
    pub fn built_in() -> Result<Self> {
        Self::try_from(&own::Weights::read(&include_bytes!("default.net")[..])?)
    }

    /// Reads either format.
    pub fn load(path: &Path) -> Result<Self> {
        let load = || {
            ensure!(!path.is_dir(), "it is a folder");
            let mut input = BufReader::new(File::open(path)?);
            if input.fill_buf()?.starts_with(own::MAGIC) {
                Self::try_from(&own::Weights::read(input)?)
            } else {
                nn_bin::read(input)
            }
        };
        load().with_context(|| format!("cannot load the network {}", path.display()))
    }

    /// The shape and the instructions that run it, for the user to read.
    pub fn description(&self) -> String {
        format!("{}, {}", self.name, self.kernel)
    }

    /// Whether the output must be divided by a scale that is not in the file.
    pub fn needs_scale(&self) -> bool {
        matches!(self.head, Head::Layers(_))
    }

    #[inline(always)]
    fn output(&self, kernel: impl Kernel, position: &Position, sums: [&[Block]; 2]) -> i32 {
        match &self.head {
            Head::Layers(layers) => layers.output(kernel, sums),
            Head::Own(output) => output.get(kernel, position, sums),
        }
    }

    /// The rows of two places of one piece, if it has any.
    #[inline(always)]
    fn rows_of(&self, bucket: usize, (a, b): (usize, usize)) -> Option<(&[Block], &[Block])> {
        Some((self.row(self.features.row(bucket, a)?), self.row(self.features.row(bucket, b)?)))
    }

    #[inline(always)]
    fn row(&self, feature: usize) -> &[Block] {
        &self.rows[feature * self.bias.len()..][..self.bias.len()]
    }
}
