//! How wrong the network is about some positions.

use std::ops::AddAssign;

use super::model::Pass;
use super::target::win_chance;
use crate::board::cpu::on_path;
use crate::board::{CodePath, Position};
use crate::engine::eval::own::Weights;
use crate::util::memory::prefetch_all;

/// A quiet position, and the mover's chance of winning that is to be learned.
pub struct Sample {
    pub position: Position,
    pub target: f32,
}

/// The squared errors of some samples' chances of winning.
#[derive(Clone, Copy, Default)]
pub struct Loss {
    pub samples: u64,
    pub squared_error: f64,
}

impl AddAssign for Loss {
    fn add_assign(&mut self, other: Self) {
        self.samples += other.samples;
        self.squared_error += other.squared_error;
    }
}

impl Loss {
    /// Also adds the loss's slopes to `gradient`.
    pub fn of(weights: &Weights, samples: &[&Sample], mut gradient: Option<&mut Weights>) -> Self {
        let (mut pass, mut squared_error) = (Pass::new(weights.architecture.width), 0.0);
        on_path!(CodePath::active(), |_cpu| {
            for (index, &&Sample { ref position, target }) in samples.iter().enumerate() {
                // The samples lie all over memory.
                if let Some(&later) = samples.get(index + 2) {
                    prefetch_all(later);
                }
                let chance = win_chance(pass.forward(weights, position));
                squared_error += f64::from((chance - target).powi(2));
                if let Some(gradient) = &mut gradient {
                    let slope = 2.0 * (chance - target) * chance * (1.0 - chance);
                    pass.backward(weights, slope, gradient);
                }
            }
            Self { samples: samples.len() as u64, squared_error }
        })
    }
}
