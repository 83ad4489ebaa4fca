//! Static evaluation, behind one incremental interface.

#[cfg(any(test, fuzzing))]
pub mod fuzz;
pub mod kernel;
pub mod material;
mod network;
pub mod own;
pub mod piece_index;
mod yaneuraou;

pub use network::Network;

use crate::board::{Move, Position};

/// The largest evaluation that YaneuraOu gives.
const NETWORK_LIMIT: i32 = 31_753;

/// What positions are judged by. Clones share their data.
#[derive(Clone)]
pub enum Model {
    /// The pieces alone, to teach a first network.
    Material,
    /// `scale` divides the output of an `nn.bin` network, whose file does not have it.
    Network { network: Network, scale: i32 },
}

/// Follows one search as it makes and takes back moves, at most 255 deep. A pass needs no call.
pub enum Evaluator {
    Material,
    Own(own::Accumulators),
    NnBin { accumulators: yaneuraou::Accumulators, scale: i32 },
}

impl Evaluator {
    pub fn new(model: &Model) -> Self {
        match model.clone() {
            Model::Material => Self::Material,
            Model::Network { network: Network::Own(network), .. } => {
                Self::Own(own::Accumulators::new(network))
            }
            Model::Network { network: Network::NnBin(network), scale } => {
                Self::NnBin { accumulators: yaneuraou::Accumulators::new(network), scale }
            }
        }
    }

    /// Starts again from `root`. It must come before any other call.
    pub fn reset(&mut self, root: &Position) {
        match self {
            Self::Material => {}
            Self::Own(accumulators) => accumulators.reset(root),
            Self::NnBin { accumulators, .. } => accumulators.reset(root),
        }
    }

    /// Follows `mv`, which leads from `before` to `after`.
    #[inline(always)]
    pub fn push(&mut self, before: &Position, mv: Move, after: &Position) {
        match self {
            Self::Material => {}
            Self::Own(accumulators) => accumulators.push(before, mv, after),
            Self::NnBin { accumulators, .. } => accumulators.push(before, mv, after),
        }
    }

    #[inline(always)]
    pub fn pop(&mut self) {
        match self {
            Self::Material => {}
            Self::Own(accumulators) => accumulators.pop(),
            Self::NnBin { accumulators, .. } => accumulators.pop(),
        }
    }

    /// The worth of `position`, which the pushed moves led to, for the side to move.
    #[inline(always)]
    pub fn evaluate(&mut self, position: &Position) -> i32 {
        let output = match self {
            Self::Material => return material::balance(position),
            Self::Own(accumulators) => accumulators.output(position),
            Self::NnBin { accumulators, scale } => accumulators.output(position) / *scale,
        };
        output.clamp(-NETWORK_LIMIT, NETWORK_LIMIT)
    }
}
