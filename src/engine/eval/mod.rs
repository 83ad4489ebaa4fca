//! Static evaluation, behind one incremental interface.

pub mod material;
pub mod nnue;

use std::sync::Arc;

use nnue::Accumulators;
pub use nnue::Network;

use crate::board::{Move, Position};

/// The largest evaluation that YaneuraOu gives.
const NETWORK_LIMIT: i32 = 31_753;

/// What positions are judged by. Clones share their data.
#[derive(Clone)]
pub enum Model {
    /// The pieces alone, to teach a first network.
    Material,
    /// `scale` divides the output of an `nn.bin` network, whose file does not have it.
    Network { network: Arc<Network>, scale: i32 },
}

/// Follows one search as it makes and takes back moves, at most 255 deep. A pass needs no call.
pub struct Evaluator {
    network: Option<(Accumulators, i32)>,
}

impl Evaluator {
    pub fn new(model: &Model) -> Self {
        let network = match model {
            Model::Material => None,
            Model::Network { network, scale } => Some((
                Accumulators::new(network.clone()),
                if network.needs_scale() { *scale } else { 1 },
            )),
        };
        Self { network }
    }

    /// Starts again from `root`. It must come before any other call.
    pub fn reset(&mut self, root: &Position) {
        if let Some((accumulators, _)) = &mut self.network {
            accumulators.reset(root);
        }
    }

    /// Follows `mv`, which leads from `before` to `after`.
    #[inline(always)]
    pub fn push(&mut self, before: &Position, mv: Move, after: &Position) {
        if let Some((accumulators, _)) = &mut self.network {
            accumulators.push(before, mv, after);
        }
    }

    #[inline(always)]
    pub fn pop(&mut self) {
        if let Some((accumulators, _)) = &mut self.network {
            accumulators.pop();
        }
    }

    /// The worth of `position`, which the pushed moves led to, for the side to move.
    #[inline(always)]
    pub fn evaluate(&mut self, position: &Position) -> i32 {
        match &mut self.network {
            Some((accumulators, scale)) => {
                (accumulators.output(position) / *scale).clamp(-NETWORK_LIMIT, NETWORK_LIMIT)
            }
            None => material::balance(position),
        }
    }
}
