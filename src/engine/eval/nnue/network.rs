//! A network of either format, ready to run.

use std::fs::File;
use std::io::{BufRead, BufReader, Cursor, Seek};
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::kernel::{AnyKernel, Block, Kernel};
use super::layers::Scratch;
use super::pairs::PairRows;
use super::stacks::Stacks;
use super::transformer::Transformer;
use super::{nn_bin, own};
use crate::board::Position;

/// What turns the accumulators into a score.
pub(super) enum Head {
    Stacks(Stacks),
    Own(own::Output),
}

pub struct Network {
    name: String,
    /// Something odd about the file, which did not stop it from loading.
    pub warning: Option<String>,
    pub(super) kernel: AnyKernel,
    pub(super) transformer: Transformer,
    pub(super) pairs: Option<PairRows>,
    pub(super) head: Head,
}

impl Network {
    /// The network that comes with the engine.
    pub fn built_in(architecture: &str) -> Result<Self> {
        let bytes = &include_bytes!(env!("BUILT_IN_NETWORK"))[..];
        Self::read(Cursor::new(bytes), architecture).context("cannot load the built-in network")
    }

    /// `architecture` is what the user says that an SFNN network is, and may be empty.
    pub fn load(path: &Path, architecture: &str) -> Result<Self> {
        let load = || {
            ensure!(!path.is_dir(), "it is a folder");
            let mut network =
                Self::read(BufReader::with_capacity(1 << 16, File::open(path)?), architecture)?;
            if network.needs_scale() && path.with_file_name("progress.bin").exists() {
                network.warning = Some("the progress.bin beside it is not read, so a network that needs it plays badly".into());
            }
            Ok(network)
        };
        load().with_context(|| format!("cannot load the network {}", path.display()))
    }

    pub fn read(mut input: impl BufRead + Seek, architecture: &str) -> Result<Self> {
        if input.fill_buf()?.starts_with(own::MAGIC) {
            return Self::try_from(&own::Weights::read(input)?);
        }
        let nn_bin::Contents { name, transformer, stacks, warning } =
            nn_bin::read(input, architecture)?;
        Ok(Self {
            name,
            warning,
            kernel: AnyKernel::active(),
            transformer: transformer.with_narrow_rows()?,
            pairs: None,
            head: Head::Stacks(stacks),
        })
    }

    /// The shape and the instructions that run it, for the user to read.
    pub fn description(&self) -> String {
        format!("{}, {}", self.name, self.kernel)
    }

    /// Whether the output must be divided by a scale that is not in the file.
    pub fn needs_scale(&self) -> bool {
        matches!(self.head, Head::Stacks(_))
    }

    #[inline(always)]
    pub(super) fn output(
        &self,
        kernel: impl Kernel,
        position: &Position,
        accumulators: [&[Block]; 2],
        pair_sums: &[Block],
        scratch: &mut Scratch,
    ) -> i32 {
        match &self.head {
            Head::Stacks(stacks) => stacks.of(position).output(kernel, accumulators, scratch),
            Head::Own(output) => output.get(kernel, position, accumulators, pair_sums),
        }
    }
}

impl TryFrom<&own::Weights> for Network {
    type Error = anyhow::Error;

    fn try_from(weights: &own::Weights) -> Result<Self> {
        let (name, transformer, head) =
            (weights.name(), weights.transformer()?.with_narrow_rows()?, Head::Own(weights.into()));
        let pairs = weights.pair_rows();
        Ok(Self { name, warning: None, kernel: AnyKernel::active(), transformer, pairs, head })
    }
}
