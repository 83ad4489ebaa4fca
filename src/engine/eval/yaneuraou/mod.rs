//! Networks in YaneuraOu's `nn.bin` format, and in the variants of it that other trainers write.
//!
//! The feature transformer adds up a row of weights for each piece, once from each side's
//! perspective. A move changes few rows, so these two accumulators are updated incrementally. A
//! stack of three small layers, which the position's bucket picks, turns them into a score.
//!
//! Each module uses only those before it. What a network is: `features`, `shape`, `scheme`,
//! `architecture`, `known`, `progress`, `weights`. Reading one: `nn_bin`. Running it: `permutation`,
//! `outliers`, `transformer`, `refresh`, `layers`, `plain_layers`, `stack`, `network`, `accumulator`.

// Loops over indices unroll and vectorise where iterator adapters may stay calls.
#![allow(clippy::needless_range_loop)]

mod accumulator;
mod architecture;
mod features;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod known;
mod layers;
mod network;
mod nn_bin;
mod outliers;
mod permutation;
mod plain_layers;
mod progress;
mod refresh;
mod scheme;
mod shape;
mod stack;
#[cfg(test)]
mod tests;
mod transformer;
mod weights;

pub use accumulator::Accumulators;
pub use architecture::Architecture;
pub use network::Network;
pub use progress::Progress;
