//! A whole `nn.bin` of the smallest shape, made from a fuzzer's few bytes.

use super::features::FeatureSet;
use super::layers::Sizes;
use super::nn_bin;
use super::shape::{self, Shape};

pub fn repeated(bytes: &[u8], len: usize) -> Vec<u8> {
    let mut all = bytes.repeat(len.div_ceil(bytes.len().max(1)));
    all.truncate(len);
    all
}

/// `numbers` start with the length of a description, that, and the hash of the transformer.
pub fn nn_bin_of(numbers: &[u8], is_sfnn: bool) -> Vec<u8> {
    let sizes = Sizes { width: shape::WIDTH_STEP, first: 8, second: 32, is_sfnn };
    let shape = Shape { features: FeatureSet::Kp, sizes };
    let (header, weights) = numbers.split_at(numbers.len().min(12));
    let compressed = |count: usize| {
        // As many bytes as hold `count` numbers, if any number ends at all.
        let bytes = repeated(weights, 4 * count);
        let block =
            bytes.split_inclusive(|&byte| byte < 0x80).take(count).collect::<Vec<_>>().concat();
        [&nn_bin::LEB128_MAGIC[..], &(block.len() as u32).to_le_bytes(), &block].concat()
    };
    let transformer = match is_sfnn {
        true => [sizes.width, sizes.width * shape.features.count()].map(compressed).concat(),
        false => repeated(weights, shape.transformer_bytes() as usize),
    };
    let stack =
        [&shape.layers_hash().to_le_bytes()[..], &repeated(weights, sizes.file_bytes() as usize)]
            .concat();
    let start = [nn_bin::VERSION, 0].map(u32::to_le_bytes).concat();
    [&start[..], header, &transformer, &stack.repeat(if is_sfnn { 9 } else { 1 })].concat()
}
