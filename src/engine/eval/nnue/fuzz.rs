//! The fuzz target for networks. No fuzzer would write a whole one, so its bytes are also repeated
//! up to the size of the smallest.

use std::io::Cursor;
use std::sync::Arc;

use super::features::Features;
use super::layers::Layers;
use super::own::{self, WIDTH_STEP, Weights};
use super::shape::{STRETCH, Shape};
use super::{Accumulators, Network, nn_bin};
use crate::board::Position;
use crate::util::container;

/// Two captures, a drop, and a king that changes wings.
const MOVES: [&str; 6] = ["7g7f", "3c3d", "8h2b+", "3a2b", "5i6h", "B*5e"];

/// Whatever loads gives the same output move by move as afresh.
pub fn network(bytes: &[u8]) -> bool {
    let own = |body: &[u8]| {
        Network::try_from(&Weights::read(&container::wrap(own::MAGIC, own::VERSION, body)[..])?)
    };
    let whole = match bytes {
        [b'o', numbers @ ..] => {
            let numbers = repeated(numbers, 2 * own::weight_count(own::VERSION, WIDTH_STEP));
            own(&[&(WIDTH_STEP as u32).to_le_bytes()[..], &numbers].concat())
        }
        [b'n', numbers @ ..] => nn_bin::read(Cursor::new(nn_bin_of(numbers))),
        _ => own(bytes).or_else(|_| nn_bin::read(Cursor::new(bytes))),
    };
    let Ok(network) = whole.map(Arc::new) else { return false };
    let [mut followed, mut fresh] = [network.clone(), network].map(Accumulators::new);
    let mut position = Position::start();
    followed.reset(&position);
    for mv in MOVES.map(|mv| mv.parse().unwrap()) {
        followed.push(&position, mv);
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

/// `numbers` start with the length of a description, that, and the hash of the rows.
fn nn_bin_of(numbers: &[u8]) -> Vec<u8> {
    let shape = Shape { features: Features::Kp, width: STRETCH, first: 8, second: 32 };
    let (header, weights) = numbers.split_at(numbers.len().min(12));
    [
        &[nn_bin::VERSION, 0].map(u32::to_le_bytes).concat()[..],
        header,
        &repeated(weights, shape.rows_bytes() as usize),
        &shape.layers_hash().to_le_bytes(),
        &repeated(weights, Layers::file_bytes(shape) as usize),
    ]
    .concat()
}
