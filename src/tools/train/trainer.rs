//! Gradient descent with Adam, on the current rayon pool.

use anyhow::{Result, ensure};
use rayon::prelude::*;

use super::checkpoint::Checkpoint;
use super::dataset::Dataset;
use super::model::{Model, weight_limit};
use super::sample::Sample;
use super::smoothing::smooth;
use crate::board::CodePath;
use crate::board::cpu::on_path;
use crate::engine::eval::nnue::own::WIDTH_STEP;

/// How much of Adam's two running means each step keeps.
const KEPT: [f32; 2] = [0.9, 0.999];
const EPSILON: f32 = 1e-8;
/// The rate falls along a cosine to this share of what it was.
const FINAL_RATE: f32 = 0.02;
/// Pulls rows toward zero, so that rare places do not keep their noise.
const WEIGHT_DECAY: f32 = 0.05;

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
    pub positions: u64,
    pub loss: f64,
    /// `None` if there is too little data for any to be held out.
    pub held_out_loss: Option<f64>,
}

pub struct Trainer {
    pub state: Checkpoint,
    schedule: Schedule,
    /// One for each thread.
    gradients: Vec<Model>,
}

fn loss(model: &Model, samples: &[&Sample], gradient: Option<&mut Model>) -> f64 {
    on_path!(CodePath::active(), |_cpu| model.loss(samples, gradient))
}

impl Trainer {
    pub fn new(state: Checkpoint, schedule: Schedule) -> Self {
        let gradients = vec![Model::zeros(state.model.width()); rayon::current_num_threads()];
        Self { state, schedule, gradients }
    }

    /// Goes through `data` once, and tells `progress` the share that is done.
    pub fn epoch(&mut self, data: &mut Dataset, progress: impl Fn(f32)) -> Result<EpochReport> {
        let Schedule { epochs, batch, rate, seed, .. } = self.schedule;
        let epoch = self.state.epochs_done;
        let mut random = fastrand::Rng::with_seed(seed ^ u64::from(epoch + 1) << 32).fork();
        let (mut positions, mut total, mut start) = (0, 0.0, 0.0);
        let held_out = data.pass(&mut random, |samples, end| {
            for (index, samples_of_step) in samples.chunks(batch).enumerate() {
                let done = start + (end - start) * (index * batch) as f32 / samples.len() as f32;
                let angle = std::f32::consts::PI * (epoch as f32 + done) / epochs as f32;
                let fall = FINAL_RATE + (1.0 - FINAL_RATE) * (1.0 + angle.cos()) / 2.0;
                total += self.step(samples_of_step, rate * fall);
                progress(done);
            }
            (positions, start) = (positions + samples.len() as u64, end);
        })?;
        ensure!(
            positions > 0,
            "the files hold no quiet position, with its best move, to learn from"
        );
        self.state.epochs_done += 1;
        let model = &self.state.model;
        let held_out = Vec::from_iter(&held_out);
        let mut losses = Vec::new();
        held_out
            .par_chunks(batch)
            .map(|part| loss(model, part, None))
            .collect_into_vec(&mut losses);
        let held_out_loss =
            (!held_out.is_empty()).then(|| losses.iter().sum::<f64>() / held_out.len() as f64);
        Ok(EpochReport { positions, loss: total / positions as f64, held_out_loss })
    }

    /// Learns from one batch, and gives its summed loss.
    fn step(&mut self, samples: &[&Sample], rate: f32) -> f64 {
        let Checkpoint { model, moments: [means, squares], steps_done, .. } = &mut self.state;
        let each = samples.len().div_ceil(self.gradients.len());
        let learn = |(thread, gradient): (usize, &mut Model)| {
            gradient.numbers_mut().fill(0.0);
            loss(model, samples.chunks(each).nth(thread).unwrap_or_default(), Some(gradient))
        };
        let mut losses = Vec::new();
        self.gradients.par_iter_mut().enumerate().map(learn).collect_into_vec(&mut losses);

        *steps_done = steps_done.saturating_add(1);
        let scales = KEPT.map(|kept| 1.0 / (1.0 - kept.powf(*steps_done as f32)));
        let step = Step { rate, scales, share: 1.0 / samples.len() as f32 };
        let (width, gradients) = (model.width(), &self.gradients);
        let [weights, means, squares] =
            [&mut *model, means, squares].map(|part| part.numbers_mut().par_chunks_mut(width));
        (weights, means, squares).into_par_iter().enumerate().with_min_len(512).for_each(
            |(row, (weights, means, squares))| {
                on_path!(CodePath::active(), |_cpu| step.apply(
                    row,
                    gradients,
                    [weights, means, squares]
                ));
            },
        );
        // More than half of the way would overshoot.
        smooth(model, (rate * self.schedule.smoothing).min(0.5));
        losses.iter().sum()
    }
}

/// One step of Adam.
#[derive(Clone, Copy)]
struct Step {
    rate: f32,
    /// These undo the running means' start from zero.
    scales: [f32; 2],
    /// One position's share of the batch.
    share: f32,
}

impl Step {
    #[inline(always)]
    fn apply(self, row: usize, gradients: &[Model], [weights, means, squares]: [&mut [f32]; 3]) {
        let (limit, [mean_scale, square_scale]) = (weight_limit(row), self.scales);
        let [weights, means, squares] =
            [weights, means, squares].map(|numbers| numbers.as_chunks_mut::<WIDTH_STEP>().0);
        for part in 0..weights.len() {
            let mut slopes = [0.0; WIDTH_STEP];
            for gradient in gradients {
                let more = &gradient.parts[row * weights.len() + part].0;
                slopes.iter_mut().zip(more).for_each(|(slope, more)| *slope += more * self.share);
            }
            let (mut weight, mut mean, mut square) = (weights[part], means[part], squares[part]);
            for (lane, slope) in slopes.into_iter().enumerate() {
                // The floors keep unused rows out of the denormal numbers, which are slow.
                mean[lane] = KEPT[0] * mean[lane] + (1.0 - KEPT[0]) * slope + 1e-25;
                square[lane] = KEPT[1] * square[lane] + (1.0 - KEPT[1]) * slope * slope + 1e-30;
                let change =
                    mean[lane] * mean_scale / ((square[lane] * square_scale).sqrt() + EPSILON);
                let moved = weight[lane] - self.rate * (change + WEIGHT_DECAY * weight[lane]);
                weight[lane] = moved.max(-limit).min(limit);
            }
            (weights[part], means[part], squares[part]) = (weight, mean, square);
        }
    }
}
