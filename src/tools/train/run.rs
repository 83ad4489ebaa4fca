//! A run of training: where it starts from, and the files that it keeps.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::checkpoint::{self, Checkpoint};
use crate::engine::eval::nnue::own;
use crate::util::output::{Kind, OutputFile, is_same_file};

const DEFAULT_WIDTH: usize = 64;
const NETWORK: Kind =
    Kind { name: "one of Hisshi's networks", recognises: |_, head| head.starts_with(own::MAGIC) };
const CHECKPOINT: Kind =
    Kind { name: "a checkpoint", recognises: |_, head| head.starts_with(checkpoint::MAGIC) };

/// What the user has said about the start.
pub struct Start<'a> {
    pub resume: Option<&'a Path>,
    /// Whatever the output holds may be thrown away.
    pub restart: bool,
    pub width: Option<usize>,
    pub seed: u64,
    pub epochs: u32,
}

/// The network that is being trained and its checkpoint, claimed for the whole run.
pub struct TrainingFiles {
    network: OutputFile,
    checkpoint: OutputFile,
}

impl TrainingFiles {
    pub fn claim(output: &Path, data: &[PathBuf]) -> Result<Self> {
        ensure!(
            !data.iter().any(|file| is_same_file(file, output)),
            "--output would replace the data in {}",
            output.display()
        );
        let network = OutputFile::claim(output, &NETWORK)?;
        Ok(Self {
            network,
            checkpoint: OutputFile::claim(&output.with_added_extension("checkpoint"), &CHECKPOINT)?,
        })
    }

    /// The state to train from. The output's own checkpoint comes first, so that repeating a killed
    /// command goes on.
    pub fn first_state(&self, start: &Start) -> Result<Checkpoint> {
        let (network, checkpoint) = (self.network.path(), self.checkpoint.path());
        let has_content = |path: &Path| path.metadata().is_ok_and(|file| file.len() > 0);
        let is_in_place = start.resume.is_some_and(|path| is_same_file(path, network));
        let source = if start.restart || is_in_place {
            start.resume
        } else if has_content(checkpoint) {
            Some(checkpoint)
        } else {
            ensure!(
                !has_content(network),
                "{} is a network with no checkpoint: --resume it, or replace it with --restart",
                network.display()
            );
            start.resume
        };
        let Some(path) = source else {
            return Checkpoint::random(start.width.unwrap_or(DEFAULT_WIDTH), start.seed)
                .context("--width");
        };
        let mut state = Checkpoint::load(path)?;
        if let Some(width) = start.width.filter(|&width| width > state.model.width())
            && state.epochs_done == 0
        {
            state = state.widened(width, start.seed).context("--width")?;
        }
        let (name, width, done) = (path.display(), state.model.width(), state.epochs_done);
        let otherwise = if source == start.resume { "" } else { "; --restart starts again" };
        ensure!(
            start.width.is_none_or(|asked| asked == width),
            "{name} has width {width}, which --width cannot change{otherwise}"
        );
        ensure!(
            done < start.epochs,
            "{name} has made {done} epochs, so --epochs must be more{otherwise}"
        );
        Ok(state)
    }

    pub fn save(&mut self, state: &Checkpoint) -> Result<()> {
        self.network.write(&state.network())?;
        self.checkpoint.write(&state.to_bytes())
    }
}
