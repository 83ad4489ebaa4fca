//! The fuzz target for networks. No fuzzer would write a whole one, so its bytes are also repeated
//! up to the size of the smallest.

use std::io::Cursor;
use std::sync::Arc;

use super::features::FeatureSet;
use super::layers::Sizes;
use super::own::{self, WIDTH_STEP};
use super::shape::{self, Shape};
use super::{Accumulators, Network, nn_bin};
use crate::board::Position;
use crate::util::container;

/// Two captures, a drop, and a king that changes wings.
const MOVES: [&str; 6] = ["7g7f", "3c3d", "8h2b+", "3a2b", "5i6h", "B*5e"];

/// Whatever loads gives the same output move by move as afresh.
pub fn network(bytes: &[u8]) -> bool {
    let read = |file: &[u8]| Network::read(Cursor::new(file), "");
    let own = |body: &[u8]| read(&container::wrap(own::MAGIC, own::VERSION, body));
    let whole = match bytes {
        [b'o', numbers @ ..] => {
            let numbers = repeated(numbers, 2 * own::weight_count(own::VERSION, WIDTH_STEP));
            own(&[own::header(WIDTH_STEP), numbers].concat())
        }
        [kind @ (b'n' | b's'), numbers @ ..] => read(&nn_bin_of(numbers, *kind == b's')),
        _ => own(bytes).or_else(|_| read(bytes)),
    };
    let Ok(network) = whole.map(Arc::new) else { return false };
    let [mut followed, mut fresh] = [network.clone(), network].map(Accumulators::new);
    let mut position = Position::start();
    followed.reset(&position);
    for mv in MOVES.map(|mv| mv.parse().unwrap()) {
        followed.push(&position, mv, &position.after(mv));
        position = position.play(mv).unwrap();
        fresh.reset(&position);
        assert_eq!(followed.output(&position), fresh.output(&position));
    }
    true
}

fn repeated(bytes: &[u8], len: usize) -> Vec<u8> {
    let mut all = bytes.repeat(len.div_ceil(bytes.len().max(1)));
    all.truncate(len);
    all
}

/// `numbers` start with the length of a description, that, and the hash of the transformer.
fn nn_bin_of(numbers: &[u8], is_sfnn: bool) -> Vec<u8> {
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
