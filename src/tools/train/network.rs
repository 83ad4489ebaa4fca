//! Our network as the trainer's model. Its loss is the squared error of the chance of winning.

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

const WEIGHT_DECAY: f32 = 0.05;
/// For the pieces, the threats and the pairs. Pieces and pairs stay for much of a game, so they tell
/// games apart, and would learn each one's luck.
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
        let groups = self.architecture.inputs.groups().into_iter().zip(FINISHING_SHARES);
        Vec::from_iter(groups.map(|(rows, finishing_share)| {
            (rows.len() * parts_of_row, Restraint { finishing_share, decay: WEIGHT_DECAY, ..free })
        }))
    }

    fn loss(&self, samples: &[&Sample], mut gradient: Option<&mut Self>) -> Loss {
        let (mut pass, mut total) = (Pass::new(self.architecture.width), 0.0);
        on_path!(CodePath::active(), |_cpu| {
            for (index, &&Sample { ref position, target, .. }) in samples.iter().enumerate() {
                // The samples lie all over memory.
                if let Some(&later) = samples.get(index + 2) {
                    prefetch_all(later);
                }
                let chance = win_chance(pass.forward(self, position));
                total += f64::from((chance - target).powi(2));
                if let Some(gradient) = &mut gradient {
                    let slope = 2.0 * (chance - target) * chance * (1.0 - chance);
                    pass.backward(self, slope, gradient);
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
