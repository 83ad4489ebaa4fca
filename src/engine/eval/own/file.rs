//! Our networks' files. `docs/training.md` has the format.

use std::io::Read;

use anyhow::{Context, Result, ensure};

use super::architecture::Architecture;
use super::inputs::{Inputs, Threats};
use super::pairs::PAIR_FEATURES;
use super::threats::{EARLY_THREAT_FEATURES, THREAT_FEATURES};
use super::weights::Weights;
use crate::engine::eval::piece_index::PIECE_INDICES;
use crate::util::container;

pub const MAGIC: &[u8; 8] = b"HISSHINN";
pub const VERSION: u32 = 4;
/// What 1.0 is in a file. That is far finer than the search needs, so that training can go on.
const ONE: i32 = 8192;

impl Weights {
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut body = self.architecture.header();
        body.extend(
            self.tensors.iter().flat_map(|tensor| tensor.rounded(ONE)).flat_map(i16::to_le_bytes),
        );
        container::wrap(MAGIC, VERSION, &body)
    }

    pub fn read(input: impl Read) -> Result<Self> {
        let largest = Architecture::LARGEST;
        let max_bytes = largest.header().len() + 2 * largest.weight_count();
        let (version, body) = container::open(input, MAGIC, VERSION, max_bytes)?;
        let weights = if version < 4 { read_early(version, &body)? } else { read_body(&body)? };
        for tensor in &weights.tensors {
            let limit = tensor.role.limit() + 1.0 / ONE as f32;
            ensure!(
                tensor.numbers().iter().all(|number| number.abs() <= limit),
                "it has weights so large that sums could overflow"
            );
        }
        Ok(weights)
    }
}

fn integers(bytes: &[u8]) -> impl Iterator<Item = f32> {
    bytes.as_chunks().0.iter().map(|&bytes| i16::from_le_bytes(bytes).into())
}

fn read_body(body: &[u8]) -> Result<Weights> {
    let (architecture, bytes) = Architecture::read(body)?;
    ensure!(bytes.len() == 2 * architecture.weight_count(), "its size does not fit its header");
    let mut weights = Weights::zeros(architecture);
    weights
        .numbers_mut()
        .zip(integers(bytes))
        .for_each(|(number, integer)| *number = integer / ONE as f32);
    Ok(weights)
}

/// Versions 1 to 3 have the search's own integers, and their output's bias is not padded.
fn read_early(version: u32, body: &[u8]) -> Result<Weights> {
    let (width, mut bytes) = body.split_first_chunk().context("it has no width")?;
    let width = u32::from_le_bytes(*width) as usize;
    if version == 3 {
        let counts = [PIECE_INDICES, THREAT_FEATURES, PAIR_FEATURES]
            .map(|count| (count as u32).to_le_bytes());
        bytes = bytes
            .strip_prefix(counts.as_flattened())
            .context("its header does not state the features of version 3")?;
    }
    let architecture = early_architecture(width)?;
    ensure!(
        bytes.len() == 2 * ((early_row_count(version) - 1) * width + 1),
        "its size does not fit its width"
    );
    let (output, output_bias) = ((PIECE_INDICES + 1) * width, (PIECE_INDICES + 3) * width);
    let one = |index| match index {
        _ if index == output_bias => 255.0 * 64.0,
        _ if (output..output_bias).contains(&index) => 64.0,
        _ => 255.0,
    };
    let mut numbers =
        Vec::from_iter(integers(bytes).enumerate().map(|(index, integer)| integer / one(index)));
    numbers.splice(output_bias + 1..output_bias + 1, vec![0.0; width - 1]);
    let mut weights = Weights::zeros(architecture);
    weights.set_early_rows(&numbers);
    Ok(weights)
}

/// That of every file of version 1, 2 or 3.
pub fn early_architecture(width: usize) -> Result<Architecture> {
    let inputs = Inputs { threats: Threats::Capped, has_pairs: true };
    Architecture { width, inputs, hidden: [0; 2], buckets: 1 }.checked()
}

/// How many rows [`Weights::set_early_rows`] gets from such a file.
pub fn early_row_count(version: u32) -> usize {
    PIECE_INDICES
        + 4
        + [0, EARLY_THREAT_FEATURES, THREAT_FEATURES + PAIR_FEATURES][version as usize - 1]
}

impl Weights {
    /// `numbers` has rows for the pieces, the bias, the two outputs and their bias, and then for as
    /// many of the threats and pairs as its version knew.
    pub fn set_early_rows(&mut self, numbers: &[f32]) {
        let width = self.architecture.width;
        let (pieces, rest) = numbers.split_at(PIECE_INDICES * width);
        let rows = [pieces, &rest[4 * width..]].concat();
        self.tensors[Self::ROWS].numbers_mut()[..rows.len()].copy_from_slice(&rows);
        self.tensors[Self::BIAS].numbers_mut().copy_from_slice(&rest[..width]);
        let head = self.head_mut(0);
        head[Self::OUTPUT].numbers_mut().copy_from_slice(&rest[width..3 * width]);
        head[Self::OUTPUT_BIAS].numbers_mut()[0] = rest[3 * width];
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_keeps_weights_far_finer_than_the_search_has_them() {
        let (mut weights, mut random) =
            (Weights::zeros(Architecture::SMALL), fastrand::Rng::with_seed(1));
        weights.numbers_mut().for_each(|number| *number = random.f32() - 0.5);
        let read = Weights::read(&weights.to_bytes()[..]).unwrap();
        assert_eq!(read.architecture, Architecture::SMALL);
        assert!(read.numbers().zip(weights.numbers()).all(|(a, b)| (a - b).abs() < 1e-4));
    }

    #[test]
    fn another_architecture_is_refused() {
        let read = |change: &dyn Fn(&mut Vec<u8>)| {
            let mut body = Architecture::SMALL.header();
            body.resize(body.len() + 2 * Architecture::SMALL.weight_count(), 0);
            change(&mut body);
            Weights::read(&container::wrap(MAGIC, VERSION, &body)[..])
                .map_err(|error| error.to_string())
        };
        assert!(read(&|_| ()).is_ok());
        for (at, byte, cause) in [
            (0, 33, "a multiple of 32 up to 1024, not 33"),
            (8, 0x71, "1710 piece, 1137 threat and 3000 pair features"),
            (16, 0, "16 or 32 units, not 0 and 16"),
            (24, 17, "1 to 16 buckets, not 17"),
            (24, 3, "its size does not fit its header"),
            (29, 0x7f, "could overflow"),
        ] {
            let error = read(&|body| body[at] = byte).unwrap_err();
            assert!(error.contains(cause), "{error}");
        }
    }
}
