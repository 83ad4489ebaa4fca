//! The state of a network's training, as a file.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::trainer::State;
use crate::engine::eval::own::{self, Architecture, Threats, Weights};
use crate::util::container;

pub(super) const MAGIC: &[u8; 8] = b"HISSHICK";
pub(super) const VERSION: u32 = 4;

pub type Checkpoint = State<Weights>;

/// What is learned from now on has all its threats.
fn uncapped(mut weights: Weights) -> Weights {
    let threats = &mut weights.architecture.inputs.threats;
    if *threats == Threats::Capped {
        *threats = Threats::All;
    }
    weights
}

impl Checkpoint {
    /// A new start from `weights`.
    pub fn of(weights: Weights) -> Self {
        Self::starting_from(uncapped(weights))
    }

    /// Reads a checkpoint, or starts anew from one of our networks.
    pub fn load(path: &Path) -> Result<Self> {
        let load = || {
            let mut input = BufReader::new(File::open(path)?);
            if input.fill_buf()?.starts_with(own::MAGIC) {
                return Ok(Self::of(Weights::read(input)?));
            }
            let (version, body) =
                container::open(input, MAGIC, VERSION, Self::body_bytes(Architecture::LARGEST))?;
            Self::decode(version, &body)
        };
        load().with_context(|| format!("cannot resume from {}", path.display()))
    }

    pub(super) fn body_bytes(architecture: Architecture) -> usize {
        architecture.header().len() + 8 + 3 * architecture.weight_count() * size_of::<f32>()
    }

    pub(super) fn decode(version: u32, body: &[u8]) -> Result<Self> {
        let (blank, body, len) = if version < 4 {
            let (width, body) = body.split_first_chunk().context("it has no width")?;
            let architecture = own::early_architecture(u32::from_le_bytes(*width) as usize)?;
            (Weights::zeros(architecture), body, own::early_row_count(version) * architecture.width)
        } else {
            let (architecture, body) = Architecture::read(body)?;
            (Weights::zeros(architecture), body, architecture.weight_count())
        };
        let (counts, words) =
            body.as_chunks().0.split_first_chunk().context("it ends within its header")?;
        ensure!(words.len() == 3 * len, "its size does not fit its header");
        let numbers = Vec::from_iter(words.iter().copied().map(f32::from_le_bytes));
        ensure!(
            numbers.iter().all(|number| number.is_finite()),
            "some of its numbers are not finite"
        );
        let parts = [0, 1, 2].map(|part| {
            let (mut weights, numbers) = (blank.clone(), &numbers[part * len..][..len]);
            match version {
                ..4 => weights.set_early_rows(numbers),
                _ => weights
                    .numbers_mut()
                    .zip(numbers)
                    .for_each(|(weight, &number)| *weight = number),
            }
            weights
        });
        let ([epochs_done, steps_done], [weights, first, second]) =
            (counts.map(u32::from_le_bytes), parts.map(uncapped));
        Ok(Self { epochs_done, steps_done, weights, moments: [first, second] })
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut body = self.weights.architecture.header();
        body.extend([self.epochs_done, self.steps_done].map(u32::to_le_bytes).as_flattened());
        let numbers = [&self.weights].into_iter().chain(&self.moments).flat_map(Weights::numbers);
        body.extend(numbers.flat_map(|number| number.to_le_bytes()));
        container::wrap(MAGIC, VERSION, &body)
    }
}
