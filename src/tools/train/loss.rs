//! How wrong the network is about a sample.

use std::ops::AddAssign;

use super::model::Pass;
use super::sample::Sample;
use super::target::win_chance;
use crate::board::CodePath;
use crate::board::cpu::on_path;
use crate::engine::eval::own::Weights;
use crate::util::memory::prefetch_all;

/// A move whose logit is this much more than another's should be played e times as often.
const TEMPERATURE: f32 = 0.15;
/// Added to the chance of the move played, so that one which only a deep search explains does not
/// pull without bound.
const DOUBT: f32 = 0.01;

/// Sums over samples.
#[derive(Clone, Copy, Default)]
pub struct Loss {
    /// The samples that have a target, and the squared errors of their chances of winning.
    pub values: u64,
    pub squared_error: f64,
    /// Those that compare moves, their cross-entropy, and how many rank the move played first.
    pub comparisons: u64,
    pub cross_entropy: f64,
    pub hits: u64,
}

impl AddAssign for Loss {
    fn add_assign(&mut self, other: Self) {
        self.values += other.values;
        self.squared_error += other.squared_error;
        self.comparisons += other.comparisons;
        self.cross_entropy += other.cross_entropy;
        self.hits += other.hits;
    }
}

/// Where a gradient is added, and how much a comparison counts in it beside a value.
pub type Learning<'a> = (&'a mut Weights, f32);

impl Loss {
    pub fn of(weights: &Weights, samples: &[&Sample], mut learning: Option<Learning>) -> Self {
        let (mut loss, mut pass, mut slopes) =
            (Self::default(), Pass::new(weights.architecture.width), Vec::new());
        on_path!(CodePath::active(), |_cpu| {
            for (index, sample) in samples.iter().enumerate() {
                // The samples lie all over memory.
                if let Some(&[next, later]) = samples.get(index + 1..index + 3) {
                    next.lines.iter().step_by(3).for_each(prefetch_all);
                    prefetch_all(later);
                }
                pass.forward(weights, sample);
                let weight = learning.as_ref().map_or(0.0, |&(_, weight)| weight);
                loss.add(sample, &pass.logits, weight, &mut slopes);
                if let Some((gradient, _)) = &mut learning {
                    pass.backward(weights, &slopes, gradient);
                }
            }
            loss
        })
    }

    /// Also sets `slopes` to the loss's slope by each of `logits`.
    fn add(&mut self, sample: &Sample, logits: &[f32], weight: f32, slopes: &mut Vec<f32>) {
        slopes.clear();
        if let Some(target) = sample.target {
            let chance = win_chance(logits[0]);
            self.values += 1;
            self.squared_error += f64::from((chance - target).powi(2));
            return slopes.push(2.0 * (chance - target) * chance * (1.0 - chance));
        }
        let best = logits.iter().copied().fold(f32::MIN, f32::max);
        slopes.extend(logits.iter().map(|logit| ((logit - best) / TEMPERATURE).exp()));
        let total: f32 = slopes.iter().sum();
        let played = slopes[0] / total;
        let factor = weight / TEMPERATURE * played / (played + DOUBT) / total;
        slopes[0] -= total;
        slopes.iter_mut().for_each(|slope| *slope *= factor);
        self.comparisons += 1;
        self.cross_entropy -= f64::from(((played + DOUBT) / (1.0 + DOUBT)).ln());
        self.hits += u64::from(logits[0] == best);
    }
}
