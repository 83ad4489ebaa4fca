//! An `nn.bin` network, ready to run.

use std::io::{BufRead, Seek};

use anyhow::Result;

use super::nn_bin;
use super::stacks::Stacks;
use super::transformer::Transformer;
use crate::engine::eval::kernel::AnyKernel;

pub struct Network {
    name: String,
    /// Something odd about the file, which did not stop it from loading.
    pub warning: Option<String>,
    pub(super) kernel: AnyKernel,
    pub(super) transformer: Transformer,
    pub(super) stacks: Stacks,
}

impl Network {
    pub fn read(input: impl BufRead + Seek, architecture: &str) -> Result<Self> {
        let nn_bin::Contents { name, transformer, stacks, warning } =
            nn_bin::read(input, architecture)?;
        let transformer = transformer.with_narrow_rows()?;
        Ok(Self { name, warning, kernel: AnyKernel::active(), transformer, stacks })
    }

    /// The shape and the instructions that run it, for the user to read.
    pub fn description(&self) -> String {
        format!("{}, {}", self.name, self.kernel)
    }
}
