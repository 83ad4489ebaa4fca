//! A network of either kind, and where it is read from.

use std::fs::File;
use std::io::{BufRead, BufReader, Cursor, Seek};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::{nnue, own};

/// Clones share their weights.
#[derive(Clone)]
pub enum Network {
    Own(Arc<own::Network>),
    NnBin(Arc<nnue::Network>),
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
            if let Self::NnBin(network) = &mut network
                && let Some(network) = Arc::get_mut(network)
                && path.with_file_name("progress.bin").exists()
            {
                network.warning = Some("the progress.bin beside it is not read, so a network that needs it plays badly".into());
            }
            Ok(network)
        };
        load().with_context(|| format!("cannot load the network {}", path.display()))
    }

    pub fn read(mut input: impl BufRead + Seek, architecture: &str) -> Result<Self> {
        Ok(if input.fill_buf()?.starts_with(own::MAGIC) {
            Self::Own(Arc::new(own::Network::new(&own::Weights::read(input)?)?))
        } else {
            Self::NnBin(Arc::new(nnue::Network::read(input, architecture)?))
        })
    }

    /// The shape and the instructions that run it, for the user to read.
    pub fn description(&self) -> String {
        match self {
            Self::Own(network) => network.description(),
            Self::NnBin(network) => network.description(),
        }
    }

    /// Something odd about the file, which did not stop it from loading.
    pub fn warning(&self) -> Option<&str> {
        match self {
            Self::Own(_) => None,
            Self::NnBin(network) => network.warning.as_deref(),
        }
    }
}
