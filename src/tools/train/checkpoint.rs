//! All that training needs in order to go on where it stopped.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::model::{Model, row_count};
use crate::engine::eval::nnue::own::{self, MAX_WIDTH, Weights, check_width};
use crate::util::container;

pub(super) const MAGIC: &[u8; 8] = b"HISSHICK";
pub(super) const VERSION: u32 = 3;

#[derive(Debug, PartialEq)]
pub struct Checkpoint {
    pub epochs_done: u32,
    pub(super) steps_done: u32,
    pub(super) model: Model,
    /// Adam's running means of the gradient, and of its square.
    pub(super) moments: [Model; 2],
}

impl Checkpoint {
    pub fn random(width: usize, seed: u64) -> Result<Self> {
        Ok(Self::of(Model::random(check_width(width)?, &mut fastrand::Rng::with_seed(seed))))
    }

    /// A new start from the same network, with more units.
    pub fn widened(&self, width: usize, seed: u64) -> Result<Self> {
        Ok(Self::of(self.model.widened(check_width(width)?, &mut fastrand::Rng::with_seed(seed))))
    }

    fn of(model: Model) -> Self {
        let zeros = Model::zeros(model.width());
        Self { epochs_done: 0, steps_done: 0, model, moments: [zeros.clone(), zeros] }
    }

    /// Reads a checkpoint, or starts anew from one of our networks.
    pub fn load(path: &Path) -> Result<Self> {
        let load = || {
            let mut input = BufReader::new(File::open(path)?);
            if input.fill_buf()?.starts_with(own::MAGIC) {
                return Ok(Self::of(Model::from(&Weights::read(input)?)));
            }
            let (version, body) =
                container::open(input, MAGIC, VERSION, Self::body_bytes(MAX_WIDTH))?;
            Self::decode(version, &body)
        };
        load().with_context(|| format!("cannot resume from {}", path.display()))
    }

    pub(super) fn body_bytes(width: usize) -> usize {
        12 + 3 * row_count(VERSION) * width * size_of::<f32>()
    }

    pub(super) fn decode(version: u32, body: &[u8]) -> Result<Self> {
        let (counts, words) = body.as_chunks().0.split_first_chunk().context("it has no width")?;
        let [width, epochs_done, steps_done] = counts.map(u32::from_le_bytes);
        let zeros = Model::zeros(check_width(width as usize)?);
        // Each version has added rows at the end.
        let len = row_count(version) * zeros.width();
        ensure!(words.len() == 3 * len, "its size does not fit its width");
        let [model, first, second] = [0, 1, 2].map(|part| {
            let mut model = zeros.clone();
            for (number, &word) in model.numbers_mut().iter_mut().zip(&words[part * len..][..len]) {
                *number = f32::from_le_bytes(word);
            }
            model
        });
        Ok(Self { epochs_done, steps_done, model, moments: [first, second] })
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut body = [self.model.width() as u32, self.epochs_done, self.steps_done]
            .map(u32::to_le_bytes)
            .concat();
        let numbers = [&self.model].into_iter().chain(&self.moments).flat_map(Model::numbers);
        body.extend(numbers.flat_map(|number| number.to_le_bytes()));
        container::wrap(MAGIC, VERSION, &body)
    }

    /// The file that the engine loads.
    pub fn network(&self) -> Vec<u8> {
        self.model.quantised().to_bytes()
    }
}
