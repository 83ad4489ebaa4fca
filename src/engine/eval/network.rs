//! A network of either kind, and where it is read from.

use std::fs::File;
use std::io::{BufRead, BufReader, Cursor, ErrorKind, Read, Seek};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::yaneuraou::{Architecture, Progress};
use super::{own, yaneuraou};

const DEFAULT_SCALE: i32 = 16;
const BAD_PROGRESS: &str = "cannot read the progress.bin beside it";

/// Clones share their weights.
#[derive(Clone)]
pub enum Network {
    Own(Arc<own::Network>),
    NnBin(Arc<yaneuraou::Network>),
}

impl Network {
    /// The network that comes with the engine.
    pub fn built_in(architecture: &str) -> Result<Self> {
        let progress = &include_bytes!(env!("BUILT_IN_PROGRESS"))[..];
        let bytes = include_bytes!(env!("BUILT_IN_NETWORK"));
        Self::from_bytes(bytes, (!progress.is_empty()).then_some(progress), architecture)
            .context("cannot load the built-in network")
    }

    /// Reads the file, and any `progress.bin` beside it. `architecture` is what the user says that
    /// an `nn.bin` is, and may be empty.
    pub fn load(path: &Path, architecture: &str) -> Result<Self> {
        let load = || {
            ensure!(!path.is_dir(), "it is a folder");
            let progress = match File::open(path.with_file_name(Progress::FILE_NAME)) {
                Err(error) if error.kind() == ErrorKind::NotFound => None,
                file => Some(file.context(BAD_PROGRESS)?),
            };
            Self::read(BufReader::with_capacity(1 << 16, File::open(path)?), progress, architecture)
        };
        load().with_context(|| format!("cannot load the network {}", path.display()))
    }

    /// As [`Self::load`], from the contents of the network's file and of its `progress.bin`.
    pub fn from_bytes(bytes: &[u8], progress: Option<&[u8]>, architecture: &str) -> Result<Self> {
        Self::read(Cursor::new(bytes), progress, architecture)
    }

    fn read(
        mut input: impl BufRead + Seek,
        progress: Option<impl Read>,
        architecture: &str,
    ) -> Result<Self> {
        let architecture: Architecture = architecture.parse()?;
        if input.fill_buf()?.starts_with(own::MAGIC) {
            return Ok(Self::Own(Arc::new(own::Network::new(&own::Weights::read(input)?)?)));
        }
        let progress = progress.map(Progress::read).transpose().context(BAD_PROGRESS)?;
        Ok(Self::NnBin(Arc::new(yaneuraou::Network::read(input, progress, &architecture)?)))
    }

    /// What divides the output of an `nn.bin`: the user's `FV_SCALE`, or else the author's, or else
    /// YaneuraOu's default. Our own networks need none.
    pub fn scale(&self, asked: Option<i32>) -> Option<i32> {
        match self {
            Self::Own(_) => None,
            Self::NnBin(network) => Some(asked.or(network.scale).unwrap_or(DEFAULT_SCALE)),
        }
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
