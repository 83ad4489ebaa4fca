//! A whole `nn.bin` of the smallest shape, made from a fuzzer's few bytes.

use super::features::FeatureSet;
use super::nn_bin;
use super::progress::Progress;
use super::shape::{Kind, Shape};

pub fn repeated(bytes: &[u8], len: usize) -> Vec<u8> {
    let mut all = bytes.repeat(len.div_ceil(bytes.len().max(1)));
    all.truncate(len);
    all
}

/// A `progress.bin` of the right size.
pub fn progress_bin_of(bytes: &[u8]) -> Vec<u8> {
    repeated(bytes, size_of::<f64>() * Progress::WEIGHTS)
}

/// `numbers` start with the length of a description, that, and the hash of the transformer. With
/// more than one of `stacks` it is an SFNN.
pub fn nn_bin_of(numbers: &[u8], stacks: usize) -> Vec<u8> {
    let (kind, features) = (if stacks > 1 { Kind::Sfnn } else { Kind::Classic }, FeatureSet::Kp);
    let shape = Shape { kind, features, width: 128, first: 8, second: 32, has_shortcut: false };
    let description = numbers.first().map_or(0, |&length| usize::from(length));
    let (header, weights) = numbers.split_at(numbers.len().min(8 + description));
    let compressed = |count: usize| {
        // As many bytes as hold `count` numbers, if any number ends at all.
        let bytes = repeated(weights, 4 * count);
        let block =
            bytes.split_inclusive(|&byte| byte < 0x80).take(count).collect::<Vec<_>>().concat();
        [&nn_bin::LEB128_MAGIC[..], &(block.len() as u32).to_le_bytes(), &block].concat()
    };
    let transformer = match kind.is_sfnn() {
        true => [shape.width, shape.width * features.count()].map(compressed).concat(),
        false => repeated(weights, shape.transformer_bytes() as usize),
    };
    let layers = repeated(weights, shape.stack_bytes() as usize - 4);
    let stack = [&shape.layers_hash().to_le_bytes()[..], &layers].concat();
    let start = [nn_bin::VERSION, 0].map(u32::to_le_bytes).concat();
    [&start[..], header, &transformer, &stack.repeat(stacks)].concat()
}
