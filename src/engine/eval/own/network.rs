//! One of our networks in the integers that the search runs.

use anyhow::Result;
use bytemuck::cast_slice;

use super::architecture::Architecture;
use super::head::{Head, ROW_ONE, blocks};
use super::weights::Weights;
use crate::engine::eval::kernel::{AnyKernel, Block};
use crate::util::memory::LargeArray;

pub struct Network {
    pub(super) architecture: Architecture,
    /// Tells two networks of one shape apart.
    checksum: u32,
    pub kernel: AnyKernel,
    /// The last row is zeros, for a side that has none.
    pub(super) rows: LargeArray<Block>,
    pub(super) bias: Vec<Block>,
    pub(super) heads: Vec<Head>,
}

impl Network {
    pub fn new(weights: &Weights) -> Result<Self> {
        let architecture = weights.architecture;
        let [used, bias] =
            [Weights::ROWS, Weights::BIAS].map(|tensor| blocks(&weights.tensors[tensor], ROW_ONE));
        let mut rows = LargeArray::zeroed(used.len() + bias.len())?;
        rows[..used.len()].copy_from_slice(&used);
        let heads =
            (0..architecture.buckets).map(|bucket| Head::new(weights.head(bucket))).collect();
        let mut checksum = crc32fast::Hasher::new();
        weights.tensors.iter().for_each(|tensor| checksum.update(cast_slice(&tensor.parts)));
        Ok(Self {
            architecture,
            checksum: checksum.finalize(),
            kernel: AnyKernel::active(),
            rows,
            bias,
            heads,
        })
    }

    /// The shape and the instructions that run it, for the user to read.
    pub fn description(&self) -> String {
        format!("Hisshi {} {:08x}, {}", self.architecture, self.checksum, self.kernel)
    }
}
