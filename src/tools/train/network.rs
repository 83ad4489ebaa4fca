//! Our network as the trainer's model.

use std::ops::Range;

use fastrand::Rng;

use super::model::Pass;
use super::target::{Sample, win_chance};
use super::trainer::{Loss, Model, Restraint};
use super::{growth, smoothing};
use crate::board::CodePath;
use crate::board::cpu::on_path;
use crate::engine::eval::kernel::LANES;
use crate::engine::eval::own::{Role, Tensor, Weights};
use crate::util::memory::prefetch_all;

/// For the pieces, the threats and the pairs. The pairs are many and each is worth little, so noise
/// builds up in them over the rounds.
const WEIGHT_DECAYS: [f32; 3] = [0.1, 0.3, 1.2];
/// Likewise. Pieces and pairs stay for much of a game, so they tell games apart, and would learn each
/// one's luck.
const FINISHING_SHARES: [f32; 3] = [0.35, 1.0, 0.12];

impl Model for Weights {
    type Sample = Sample;

    fn tensors(&self) -> &[Tensor] {
        &self.tensors
    }

    fn tensors_mut(&mut self) -> &mut [Tensor] {
        &mut self.tensors
    }

    /// Only rows decay, so that rare places do not keep their noise. A unit whose bias and output
    /// decay too sinks below zero, where SCReLU has no slope to bring it back.
    fn restraints(&self, tensor: usize) -> Vec<(usize, Restraint)> {
        let (Tensor { role, parts }, parts_of_row) =
            (&self.tensors[tensor], self.architecture.width / LANES);
        let free =
            Restraint { finishing_share: 1.0, limit: role.limit(), decay: 0.0, epsilon: 1e-8 };
        if *role != Role::Rows {
            return vec![(parts.len(), free)];
        }
        let restraint = |(group, rows): (usize, Range<usize>)| {
            let (finishing_share, decay) = (FINISHING_SHARES[group], WEIGHT_DECAYS[group]);
            (rows.len() * parts_of_row, Restraint { finishing_share, decay, ..free })
        };
        self.architecture.inputs.groups().into_iter().enumerate().map(restraint).collect()
    }

    fn loss(&self, samples: &[&Sample], mut gradient: Option<&mut Self>) -> Loss {
        let (mut pass, mut total) = (Pass::new(self.architecture.width), 0.0);
        on_path!(CodePath::active(), |_cpu| {
            for (index, sample) in samples.iter().enumerate() {
                // The samples lie all over memory.
                if let Some(&later) = samples.get(index + 2) {
                    prefetch_all(later);
                }
                let chance = win_chance(pass.forward(self, &sample.position));
                let (loss, slope) = sample.loss(chance);
                total += f64::from(loss);
                if let Some(gradient) = &mut gradient {
                    pass.backward(self, slope * chance * (1.0 - chance), gradient);
                }
            }
            Loss { samples: samples.len() as u64, total, hits: 0 }
        })
    }

    fn revive_dead_units(&mut self, samples: &[&Sample], random: &mut Rng) {
        growth::revive(self, samples, random);
    }

    fn count_dead_units(&self, samples: &[&Sample]) -> usize {
        growth::count_dead(self, samples)
    }

    fn smooth(&mut self, share: f32) {
        smoothing::smooth(self, share);
    }
}
