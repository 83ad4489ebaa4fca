//! The fuzz target for networks. No fuzzer would write a whole one, so its bytes are also repeated
//! up to the size of the smallest.

use super::yaneuraou::fuzz::{nn_bin_of, progress_bin_of, repeated};
use super::{Evaluator, Model, Network, own};
use crate::board::Position;
use crate::util::container;

/// Two captures, a drop, and a king that changes wings.
const MOVES: [&str; 6] = ["7g7f", "3c3d", "8h2b+", "3a2b", "5i6h", "B*5e"];

/// Whatever loads gives the same output move by move as afresh.
pub fn network(bytes: &[u8]) -> bool {
    let read = |file: &[u8]| Network::from_bytes(file, None, "");
    let own = |version, body: &[u8]| read(&container::wrap(own::MAGIC, version, body));
    let whole = match bytes {
        [b'o', numbers @ ..] => {
            let architecture = own::Architecture::SMALL;
            let numbers = repeated(numbers, 2 * architecture.weight_count());
            own(own::VERSION, &[architecture.header(), numbers].concat())
        }
        [version @ 1..=3, body @ ..] => own((*version).into(), body),
        [b'n', numbers @ ..] => read(&nn_bin_of(numbers, 1)),
        [b's', numbers @ ..] => read(&nn_bin_of(numbers, 9)),
        [b'p', rest @ ..] => {
            // A line of `EvalArchitecture`, one of progress weights, and the network's numbers.
            let mut parts = rest.splitn(3, |&byte| byte == b'\n');
            let [name, weights, numbers] = [(); 3].map(|()| parts.next().unwrap_or_default());
            let (file, progress) = (nn_bin_of(numbers, 8), progress_bin_of(weights));
            Network::from_bytes(&file, Some(&progress), &String::from_utf8_lossy(name))
        }
        _ => own(own::VERSION, bytes).or_else(|_| read(bytes)),
    };
    let Ok(network) = whole else { return false };
    let model = Model::Network { network, scale: 1 };
    let [mut followed, mut fresh] = [&model; 2].map(Evaluator::new);
    let mut position = Position::start();
    followed.reset(&position);
    for mv in MOVES.map(|mv| mv.parse().unwrap()) {
        followed.push(&position, mv, &position.after(mv));
        position = position.play(mv).unwrap();
        fresh.reset(&position);
        assert_eq!(followed.evaluate(&position), fresh.evaluate(&position));
    }
    true
}
