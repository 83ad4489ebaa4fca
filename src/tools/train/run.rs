//! A run of training: where it starts from, and the files that it keeps.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::checkpoint::{self, Checkpoint};
use super::growth;
use crate::engine::eval::own::{self, Architecture, Inputs, Weights};
use crate::util::output::{Kind, OutputFile, is_same_file};

const FIRST_ARCHITECTURE: Architecture =
    Architecture { width: 64, inputs: Inputs::ALL, hidden: [0; 2], buckets: 1 };
pub(super) const NETWORK: Kind =
    Kind { name: "one of Hisshi's networks", recognises: |_, head| head.starts_with(own::MAGIC) };
const CHECKPOINT: Kind =
    Kind { name: "a checkpoint", recognises: |_, head| head.starts_with(checkpoint::MAGIC) };

/// What the user has said about the architecture.
#[derive(Clone, Copy, Default)]
pub struct Shape {
    pub width: Option<usize>,
    pub inputs: Option<Inputs>,
    pub hidden: Option<[usize; 2]>,
    pub buckets: Option<usize>,
}

impl Shape {
    fn or(self, other: Architecture) -> Result<Architecture> {
        let architecture = Architecture {
            width: self.width.unwrap_or(other.width),
            inputs: self.inputs.unwrap_or(other.inputs),
            hidden: self.hidden.unwrap_or(other.hidden),
            buckets: self.buckets.unwrap_or(other.buckets),
        };
        architecture.checked()
    }
}

/// What the user has said about the start.
pub struct Start<'a> {
    pub resume: Option<&'a Path>,
    /// Whatever the output holds may be thrown away.
    pub restart: bool,
    pub shape: Shape,
    pub seed: u64,
    pub epochs: u32,
}

impl Start<'_> {
    /// The resumed network, unless it is a checkpoint or has changed its shape for `architecture`.
    pub fn network(&self, architecture: Architecture) -> Result<Option<Weights>> {
        let state = self.resume.map(Checkpoint::load).transpose()?;
        let weights = state.filter(|state| state.epochs_done == 0).map(|state| state.weights);
        Ok(weights.filter(|weights| weights.architecture == architecture))
    }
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
        let mut random = fastrand::Rng::with_seed(start.seed);
        let Some(path) = source else {
            return Ok(Checkpoint::of(growth::random(
                start.shape.or(FIRST_ARCHITECTURE)?,
                &mut random,
            )));
        };
        let mut state = Checkpoint::load(path)?;
        let (name, old, done) = (path.display(), state.weights.architecture, state.epochs_done);
        let (new, otherwise) = (
            start.shape.or(old)?,
            if source == start.resume { "" } else { "; --restart starts again" },
        );
        if new != old {
            ensure!(
                done == 0,
                "{name} is a checkpoint of {old}, which cannot become {new}{otherwise}"
            );
            ensure!(
                new.width >= old.width,
                "{name} has width {}, which --width cannot narrow",
                old.width
            );
            state = Checkpoint::of(growth::reshaped(&state.weights, new, &mut random));
        }
        ensure!(
            done < start.epochs,
            "{name} has made {done} epochs, so --epochs must be more{otherwise}"
        );
        Ok(state)
    }

    pub fn save(&mut self, network: &Weights, state: &Checkpoint) -> Result<()> {
        self.network.write(&network.to_bytes())?;
        self.checkpoint.write(&state.to_bytes())
    }
}
