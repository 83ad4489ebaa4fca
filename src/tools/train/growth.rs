//! A network's first weights, and how it gains units, layers and buckets without losing what it knows.

use fastrand::Rng;

use super::model::Pass;
use super::target::Sample;
use crate::engine::eval::own::{Architecture, EVAL_PER_LOGIT, Role, Tensor, Weights};

/// A unit is dead if it moves the evaluation by less than this.
const DEAD: f32 = 1.0 / EVAL_PER_LOGIT as f32;
/// How far the two halves of a split unit start apart, in each row.
const SPLIT_SPREAD: f32 = 0.006;
/// Enough samples to tell how much a unit does.
const SAMPLES: usize = 4096;

fn within(spread: f32, random: &mut Rng) -> f32 {
    spread * (2.0 * random.f32() - 1.0)
}

/// Sums start around the middle of their range, where every unit learns. Hidden layers start with
/// no effect.
pub fn random(architecture: Architecture, random: &mut Rng) -> Weights {
    let (mut weights, root) = (Weights::zeros(architecture), (architecture.width as f32).sqrt());
    for tensor in &mut weights.tensors {
        let (middle, spread) = match tensor.role {
            Role::Rows => (0.0, 0.02),
            Role::Bias => (0.3, 0.0),
            Role::Output => (0.0, 1.5 / root),
            Role::HiddenWeights => (0.0, 0.3),
            Role::OutputBias | Role::HiddenOutput | Role::HiddenBiases => (0.0, 0.0),
        };
        tensor.numbers_mut().fill_with(|| middle + within(spread, random));
    }
    weights
}

/// `old` in a shape that is at least as wide. New units are dead until [`revive`] is called. Hidden
/// layers of another size start anew, and inputs that the shape lacks are lost.
pub fn reshaped(old: &Weights, architecture: Architecture, random: &mut Rng) -> Weights {
    let (mut new, from) = (self::random(architecture, random), old.architecture);
    let widen = |new: &mut [f32], old: &[f32]| {
        for (new, old) in new.chunks_mut(architecture.width).zip(old.chunks(from.width)) {
            new.fill(0.0);
            new[..old.len()].copy_from_slice(old);
        }
    };
    let (rows, old_rows) =
        (new.tensors[Weights::ROWS].numbers_mut(), old.tensors[Weights::ROWS].numbers());
    rows.fill(0.0);
    for (group, old_group) in architecture.inputs.groups().into_iter().zip(from.inputs.groups()) {
        let old_rows = &old_rows[old_group.start * from.width..old_group.end * from.width];
        widen(
            &mut rows[group.start * architecture.width..group.end * architecture.width],
            old_rows,
        );
    }
    widen(new.tensors[Weights::BIAS].numbers_mut(), old.tensors[Weights::BIAS].numbers());
    let kept = if architecture.hidden == from.hidden { usize::MAX } else { Weights::HIDDEN_OUTPUT };
    let first = new.head(0).to_vec();
    for bucket in 0..architecture.buckets {
        let (head, old_head) =
            (new.head_mut(bucket), old.head(bucket * from.buckets / architecture.buckets));
        head.clone_from_slice(&first);
        for (index, (tensor, old)) in head.iter_mut().zip(old_head).enumerate().take(kept) {
            match index {
                Weights::OUTPUT | Weights::LAYERS => widen(tensor.numbers_mut(), old.numbers()),
                _ => tensor.clone_from(old),
            }
        }
    }
    new
}

/// For each unit, about how far it moves the logit.
fn effects(weights: &Weights, samples: &[&Sample]) -> Vec<f32> {
    let (width, samples) = (weights.architecture.width, &samples[..samples.len().min(SAMPLES)]);
    let (mut pass, mut effects) = (Pass::new(width), vec![0.0; width]);
    let strongest = |tensor: &Tensor, unit| {
        tensor.numbers()[unit..]
            .iter()
            .step_by(width)
            .fold(0.0, |most, weight| weight.abs().max(most))
    };
    for sample in samples {
        pass.forward(weights, &sample.position);
        for (index, sum) in pass.sums().iter().enumerate() {
            effects[index % width] += sum.powi(4) / samples.len() as f32;
        }
    }
    for (unit, effect) in effects.iter_mut().enumerate() {
        let heads = (0..weights.architecture.buckets).map(|bucket| weights.head(bucket));
        *effect = effect.sqrt()
            * heads.map(|head| strongest(&head[Weights::OUTPUT], unit)).fold(0.0, f32::max);
    }
    effects
}

pub fn count_dead(weights: &Weights, samples: &[&Sample]) -> usize {
    effects(weights, samples).iter().filter(|&&effect| effect < DEAD).count()
}

/// Gives each dead unit half the work of a busy one. A random unit would take far longer to be of
/// use, at the low rate that a trained network needs.
pub fn revive(weights: &mut Weights, samples: &[&Sample], random: &mut Rng) {
    let (width, mut effects) = (weights.architecture.width, effects(weights, samples));
    for dead in Vec::from_iter((0..width).filter(|&unit| effects[unit] < DEAD)) {
        let busy = (0..width).max_by(|&a, &b| effects[a].total_cmp(&effects[b])).unwrap_or(dead);
        effects[busy] /= 2.0;
        effects[dead] = effects[busy];
        let mut split = |tensor: &mut Tensor, share: f32, spread: f32| {
            for row in tensor.numbers_mut().chunks_mut(width) {
                let (weight, apart) = (share * row[busy], within(spread, random));
                (row[busy], row[dead]) = (weight + apart, weight - apart);
            }
        };
        split(&mut weights.tensors[Weights::ROWS], 1.0, SPLIT_SPREAD);
        split(&mut weights.tensors[Weights::BIAS], 1.0, 0.0);
        for bucket in 0..weights.architecture.buckets {
            for index in [Weights::OUTPUT, Weights::LAYERS] {
                if let Some(tensor) = weights.head_mut(bucket).get_mut(index) {
                    split(tensor, 0.5, 0.0);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Handicap;
    use crate::engine::eval::own::{Inputs, Threats};

    #[test]
    fn a_network_grows_with_no_dead_unit_and_keeps_its_values() {
        let random = &mut Rng::with_seed(1);
        let samples = [Handicap::Rook, Handicap::SixPieces, Handicap::TenPieces].map(|handicap| {
            Sample { position: handicap.position(), target: 0.5, result: 0.5, is_robust: false }
        });
        let samples = samples.each_ref();
        let logits = |weights: &Weights| {
            let mut pass = Pass::new(weights.architecture.width);
            samples.map(|sample| pass.forward(weights, &sample.position))
        };
        let inputs = Inputs { threats: Threats::None, has_pairs: true };
        let mut weights =
            super::random(Architecture { width: 32, inputs, hidden: [0; 2], buckets: 1 }, random);
        for width in [64, 96] {
            let old = logits(&weights);
            let added = width - weights.architecture.width;
            weights = reshaped(&weights, Architecture { width, ..Architecture::SMALL }, random);
            assert!(logits(&weights).iter().zip(old).all(|(new, old)| (new - old).abs() < 1e-5));
            assert!(count_dead(&weights, &samples) >= added);
            revive(&mut weights, &samples, random);
            assert_eq!(count_dead(&weights, &samples), 0);
            assert!(logits(&weights).iter().zip(old).all(|(new, old)| (new - old).abs() < 0.05));
            // The next growth has hidden layers to keep.
            for bucket in 0..2 {
                weights.head_mut(bucket)[Weights::HIDDEN_OUTPUT].numbers_mut().fill(0.1);
            }
        }
    }
}
