//! What the fuzzer of `.ci/fuzz` calls. It is compiled only for that and for tests.
//!
//! Each target hands its bytes to a parser, uses whatever that accepts, and panics on a fault. It
//! says whether anything was accepted.

pub use crate::board::fuzz::sfen;
pub use crate::engine::eval::fuzz::network;
pub use crate::engine::usi::fuzz::usi;
pub use crate::formats::book::fuzz::book;
pub use crate::formats::record::fuzz::record;
pub use crate::tools::csa::fuzz::csa;
pub use crate::tools::train::fuzz::training;

#[cfg(test)]
mod tests {
    use std::fs;
    use std::path::Path;

    use fastrand::Rng;

    use super::*;

    const MUTANTS: usize = 60;

    fn mutant(seed: &[u8], random: &mut Rng) -> Vec<u8> {
        let (mut bytes, at) = (seed.to_vec(), random.usize(..seed.len()));
        let piece = seed[random.usize(..seed.len())..].iter().take(random.usize(..8)).copied();
        bytes.splice(at..seed.len().min(at + random.usize(..8)), piece);
        bytes
    }

    /// The inputs named `seed-*` are sound. Each of the others is one that showed a fault.
    fn check(name: &str, target: fn(&[u8]) -> bool) {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/fuzz").join(name);
        let mut seeds = 0;
        for file in fs::read_dir(folder).unwrap().map(Result::unwrap) {
            let (bytes, mut random) = (fs::read(file.path()).unwrap(), Rng::with_seed(1));
            let is_seed = file.file_name().as_encoded_bytes().starts_with(b"seed-");
            assert!(target(&bytes) || !is_seed, "{:?} is refused", file.path());
            (0..MUTANTS).for_each(|_| _ = target(&mutant(&bytes, &mut random)));
            seeds += usize::from(is_seed);
        }
        assert!(seeds > 0 && !target(b"\xff\0"), "{name}");
    }

    #[test]
    fn text_parsers_survive_their_inputs_and_mutants_of_them() {
        check("sfen", sfen);
        check("usi", usi);
        check("record", record);
        check("book", book);
        check("csa", csa);
    }

    #[test]
    fn binary_parsers_survive_their_inputs_and_mutants_of_them() {
        check("network", network);
        check("training", training);
    }
}
