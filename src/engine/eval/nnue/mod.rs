//! Networks in YaneuraOu's `nn.bin` format.
//!
//! The feature transformer adds up a row of weights for each piece, once from each side's
//! perspective. A move changes few rows, so these two accumulators are updated incrementally. The
//! rest of the network turns them into a score.
//!
//! Each module uses only those before it: `narrow`, `features`, `transformer`, `refresh`, `layers`,
//! `permutation`, `stacks`, `shape`, `nn_bin`, `network`, `accumulator`.

mod accumulator;
mod features;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod layers;
mod narrow;
mod network;
mod nn_bin;
mod permutation;
mod refresh;
mod shape;
mod stacks;
#[cfg(test)]
mod tests;
mod transformer;

pub use accumulator::Accumulators;
pub use network::Network;
