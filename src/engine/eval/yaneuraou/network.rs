//! An `nn.bin` network, ready to run.

use std::io::{BufRead, Seek};

use anyhow::Result;

use super::architecture::Architecture;
use super::known;
use super::nn_bin::{self, Contents};
use super::permutation::InputOrder;
use super::progress::Progress;
use super::scheme::Buckets;
use super::stack::Stack;
use super::transformer::Transformer;
use crate::engine::eval::kernel::AnyKernel;

pub struct Network {
    name: String,
    /// The `FV_SCALE` that its author gives, if that is known.
    pub scale: Option<i32>,
    /// Something odd about the file, which did not stop it from loading.
    pub warning: Option<String>,
    pub(super) kernel: AnyKernel,
    pub(super) transformer: Transformer,
    pub(super) progress: Option<Progress>,
    pub(super) buckets: Buckets,
    pub(super) stacks: Vec<Stack>,
}

impl Network {
    /// `progress` is the file beside it, if any. `asked` is what the user says that the network is.
    pub fn read(
        mut input: impl BufRead + Seek,
        progress: Option<Progress>,
        asked: &Architecture,
    ) -> Result<Self> {
        let progress_hash = progress.as_ref().and_then(|model| model.sha256.as_deref());
        let known = known::find(&known::PUBLISHED, &mut input, progress_hash)?;
        let title = known.map_or(String::new(), |network| format!("{}, ", network.name));
        let Contents { shape, scheme, mut rows, progress, stacks, scale, warning } =
            nn_bin::read(input, progress, asked)?;
        rows.merge_king_rows();
        let order = InputOrder::new(shape, &rows);
        Ok(Self {
            name: format!("{title}{shape} {scheme}").trim_end().into(),
            scale: known.map(|network| network.scale).or(scale),
            warning,
            kernel: AnyKernel::active(),
            transformer: Transformer::new(shape, &rows, &order)?,
            progress: progress.map(|model| model.with_buckets(scheme.progress)),
            buckets: Buckets::new(scheme),
            stacks: stacks.into_iter().map(|layers| Stack::new(shape, layers, &order)).collect(),
        })
    }

    /// The shape and the instructions that run it, for the user to read.
    pub fn description(&self) -> String {
        format!("{}, {}", self.name, self.kernel)
    }
}
