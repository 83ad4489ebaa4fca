//! Gradient descent with Adam, on the current rayon pool.

use anyhow::{Result, ensure};
use rayon::prelude::*;

use super::checkpoint::Checkpoint;
use super::dataset::Dataset;
use super::growth;
use super::loss::{Loss, Sample};
use super::smoothing::smooth;
use crate::board::CodePath;
use crate::board::cpu::on_path;
use crate::engine::eval::kernel::LANES;
use crate::engine::eval::own::{Part, Role, Weights};

/// How much of Adam's two running means each step keeps.
const KEPT: [f32; 2] = [0.9, 0.999];
const EPSILON: f32 = 1e-8;
const WEIGHT_DECAY: f32 = 0.05;
/// The rate rises over this share of the run, as Adam's first steps move every weight alike.
const WARM_UP: f32 = 0.02;
/// It then falls along a cosine to this share of what it was.
const FINAL_RATE: f32 = 0.02;
/// The parts that one thread updates at a time.
const CHUNK: usize = 4096;

#[derive(Clone, Copy)]
pub struct Schedule {
    pub epochs: u32,
    pub batch: usize,
    pub rate: f32,
    /// How far rows move toward their neighbours, as a multiple of the rate.
    pub smoothing: f32,
    pub seed: u64,
}

pub struct EpochReport {
    pub training: Loss,
    pub held_out: Loss,
    /// Against the games' results, and so the same whatever the targets are.
    pub validation: Loss,
    pub dead_units: usize,
}

pub struct Trainer {
    pub state: Checkpoint,
    schedule: Schedule,
    /// One for each thread.
    gradients: Vec<Weights>,
}

impl Trainer {
    pub fn new(state: Checkpoint, schedule: Schedule) -> Self {
        let gradients =
            vec![Weights::zeros(state.weights.architecture); rayon::current_num_threads()];
        Self { state, schedule, gradients }
    }

    /// Goes through `data` once, and tells `progress` the share that is done.
    pub fn epoch(&mut self, data: &mut Dataset, progress: impl Fn(f32)) -> Result<EpochReport> {
        let Schedule { epochs, batch, rate, seed, .. } = self.schedule;
        let epoch = self.state.epochs_done;
        let mut random = fastrand::Rng::with_seed(seed ^ u64::from(epoch + 1) << 32).fork();
        let (mut training, mut start, mut dead_units) = (Loss::default(), 0.0, 0);
        let held_out = data.pass(&mut random.fork(), |samples, end| {
            if self.state.steps_done == 0 {
                growth::revive(&mut self.state.weights, samples, &mut random);
            }
            for (index, samples_of_step) in samples.chunks(batch).enumerate() {
                let taken = index * batch + samples_of_step.len() / 2;
                let done = start + (end - start) * taken as f32 / samples.len() as f32;
                let time = (epoch as f32 + done) / epochs as f32;
                let fall = FINAL_RATE
                    + (1.0 - FINAL_RATE) * (1.0 + (std::f32::consts::PI * time).cos()) / 2.0;
                training += self.step(samples_of_step, rate * fall.min(time / WARM_UP));
                progress(done);
            }
            (start, dead_units) = (end, growth::count_dead(&self.state.weights, samples));
        })?;
        ensure!(
            training.samples > 0,
            "the files hold no position, with its best move, to learn from"
        );
        self.state.epochs_done += 1;
        let validation = self.measure(data.validation.as_deref().unwrap_or(&held_out.results));
        let held_out = self.measure(&held_out.targets);
        Ok(EpochReport { training, held_out, validation, dead_units })
    }

    fn measure(&self, samples: &[Sample]) -> Loss {
        let of_part = |part: &[Sample]| Loss::of(&self.state.weights, &Vec::from_iter(part), None);
        sum(samples.par_chunks(self.schedule.batch).map(of_part).collect())
    }

    /// Learns from one batch.
    fn step(&mut self, samples: &[&Sample], rate: f32) -> Loss {
        let Checkpoint { weights, moments: [means, squares], steps_done, .. } = &mut self.state;
        let each = samples.len().div_ceil(self.gradients.len());
        let learn = |(thread, gradient): (usize, &mut Weights)| {
            gradient.tensors.iter_mut().for_each(|tensor| tensor.numbers_mut().fill(0.0));
            let samples = samples.chunks(each).nth(thread).unwrap_or_default();
            Loss::of(weights, samples, Some(gradient))
        };
        let loss = sum(self.gradients.par_iter_mut().enumerate().map(learn).collect());

        *steps_done = steps_done.saturating_add(1);
        let scales = KEPT.map(|kept| 1.0 / (1.0 - kept.powf(*steps_done as f32)));
        for (index, tensor) in weights.tensors.iter_mut().enumerate() {
            let step = Step { rate, scales, share: 1.0 / samples.len() as f32, role: tensor.role };
            let gradients = Vec::from_iter(
                self.gradients.iter().map(|gradient| &gradient.tensors[index].parts[..]),
            );
            let [weights, means, squares] =
                [tensor, &mut means.tensors[index], &mut squares.tensors[index]]
                    .map(|tensor| tensor.parts.par_chunks_mut(CHUNK));
            (weights, means, squares).into_par_iter().enumerate().for_each(
                |(chunk, (weights, means, squares))| {
                    let gradients = &gradients[..];
                    on_path!(CodePath::active(), |_cpu| step
                        .apply((gradients, chunk * CHUNK), [weights, means, squares]));
                },
            );
        }
        // More than half of the way would overshoot.
        smooth(weights, (rate * self.schedule.smoothing).min(0.5));
        loss
    }
}

/// In order, so that a run can be repeated.
fn sum(losses: Vec<Loss>) -> Loss {
    let mut total = Loss::default();
    losses.into_iter().for_each(|loss| total += loss);
    total
}

/// One step of Adam, for one tensor.
#[derive(Clone, Copy)]
struct Step {
    rate: f32,
    /// These undo the running means' start from zero.
    scales: [f32; 2],
    /// One position's share of the batch.
    share: f32,
    role: Role,
}

impl Step {
    #[inline(always)]
    fn apply(
        self,
        (gradients, first): (&[&[Part]], usize),
        [weights, means, squares]: [&mut [Part]; 3],
    ) {
        let (limit, [mean_scale, square_scale]) = (self.role.limit(), self.scales);
        // Only rows decay, so that rare places do not keep their noise. A unit whose bias and
        // output decay too sinks below zero, where SCReLU has no slope to bring it back.
        let decay = if self.role == Role::Rows { WEIGHT_DECAY } else { 0.0 };
        for part in 0..weights.len() {
            let mut slopes = [0.0; LANES];
            for gradient in gradients {
                let more = &gradient[first + part].0;
                slopes.iter_mut().zip(more).for_each(|(slope, more)| *slope += more * self.share);
            }
            let (mut weight, mut mean, mut square) =
                (weights[part].0, means[part].0, squares[part].0);
            for (lane, slope) in slopes.into_iter().enumerate() {
                // The floors keep unused rows out of the denormal numbers, which are slow.
                mean[lane] = KEPT[0] * mean[lane] + (1.0 - KEPT[0]) * slope + 1e-25;
                square[lane] = KEPT[1] * square[lane] + (1.0 - KEPT[1]) * slope * slope + 1e-30;
                let change =
                    mean[lane] * mean_scale / ((square[lane] * square_scale).sqrt() + EPSILON);
                let moved = weight[lane] - self.rate * (change + decay * weight[lane]);
                weight[lane] = moved.max(-limit).min(limit);
            }
            (weights[part].0, means[part].0, squares[part].0) = (weight, mean, square);
        }
    }
}
