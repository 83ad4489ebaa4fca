//! Gradient descent with Adam, on the current rayon pool.

use std::f32::consts::PI;
use std::ops::AddAssign;

use anyhow::{Result, ensure};
use fastrand::Rng;
use rayon::prelude::*;

use super::dataset::{Dataset, Sampler};
use crate::board::CodePath;
use crate::board::cpu::on_path;
use crate::engine::eval::kernel::LANES;
use crate::engine::eval::own::{Part, Tensor};

/// How much of Adam's two running means each step keeps.
const KEPT: [f32; 2] = [0.9, 0.999];
/// The rate rises over this share of the run, as Adam's first steps move every weight alike.
const WARM_UP: f32 = 0.02;
/// It then falls along a cosine to this share of what it was.
const FINAL_RATE: f32 = 0.02;
/// The parts that one thread updates at a time, or the samples that it measures.
const CHUNK: usize = 4096;

#[derive(Clone, Copy)]
pub struct Schedule {
    pub epochs: u32,
    pub batch: usize,
    pub rate: f32,
    /// The rate of the last epoch, if that is to learn from other targets, starting anew.
    pub finishing_rate: Option<f32>,
    /// How far rows move toward their neighbours, as a multiple of the rate.
    pub smoothing: f32,
    /// A factor on the model's weight decays.
    pub decay: f32,
    pub seed: u64,
}

impl Schedule {
    /// The epochs before the finishing one, which needs one to come before it.
    fn usual_epochs(self) -> u32 {
        self.epochs - u32::from(self.finishing_rate.is_some() && self.epochs > 1)
    }

    /// The rate when a share of `epoch` is `done`.
    fn rate_at(self, epoch: u32, done: f32) -> f32 {
        let (rate, time) = match self.finishing_rate {
            Some(rate) if epoch >= self.usual_epochs() => (rate, done),
            _ => (self.rate, (epoch as f32 + done) / self.usual_epochs() as f32),
        };
        let fall = FINAL_RATE + (1.0 - FINAL_RATE) * (1.0 + (PI * time).cos()) / 2.0;
        rate * fall.min(time / WARM_UP)
    }
}

/// The network, or the move policy. A value has a number for each weight, so it is a gradient too.
pub trait Model: Clone + Send + Sync {
    type Sample: Send + Sync;

    fn tensors(&self) -> &[Tensor];

    fn tensors_mut(&mut self) -> &mut [Tensor];

    /// For each stretch of a tensor, its length in parts.
    fn restraints(&self, tensor: usize) -> Vec<(usize, Restraint)>;

    /// Also adds the loss's slopes to `gradient`.
    fn loss(&self, samples: &[&Self::Sample], gradient: Option<&mut Self>) -> Loss;

    /// Comes before the first step.
    fn revive_dead_units(&mut self, _: &[&Self::Sample], _: &mut Rng) {}

    fn count_dead_units(&self, _: &[&Self::Sample]) -> usize {
        0
    }

    /// Comes after each step, and moves rows toward their neighbours by a share of the way.
    fn smooth(&mut self, _share: f32) {}
}

/// What holds a tensor's weights back.
#[derive(Clone, Copy)]
pub struct Restraint {
    /// Their share of the finishing epoch's rate.
    pub finishing_share: f32,
    /// The largest weight that the search can run.
    pub limit: f32,
    pub decay: f32,
    /// Adam's ε: slopes below it make shorter steps.
    pub epsilon: f32,
}

/// How wrong a model is about some samples.
#[derive(Clone, Copy, Default)]
pub struct Loss {
    pub samples: u64,
    pub total: f64,
    /// Those whose move was the policy's likeliest.
    pub hits: u64,
}

impl AddAssign for Loss {
    fn add_assign(&mut self, other: Self) {
        self.samples += other.samples;
        self.total += other.total;
        self.hits += other.hits;
    }
}

/// All that training needs in order to go on where it stopped.
#[derive(Debug, PartialEq)]
pub struct State<M> {
    pub epochs_done: u32,
    pub(super) steps_done: u32,
    pub weights: M,
    /// Adam's running means of the gradient, and of its square.
    pub(super) moments: [M; 2],
}

impl<M: Model> State<M> {
    pub fn starting_from(weights: M) -> Self {
        let mut zeros = weights.clone();
        clear(&mut zeros);
        Self { epochs_done: 0, steps_done: 0, weights, moments: [zeros.clone(), zeros] }
    }
}

fn clear(model: &mut impl Model) {
    model.tensors_mut().iter_mut().for_each(|tensor| tensor.numbers_mut().fill(0.0));
}

pub struct Epoch<M: Model> {
    pub loss: Loss,
    pub held_out: Vec<M::Sample>,
    pub dead_units: usize,
}

pub struct Trainer<M> {
    pub state: State<M>,
    schedule: Schedule,
    /// One for each thread.
    gradients: Vec<M>,
}

impl<M: Model> Trainer<M> {
    pub fn new(state: State<M>, schedule: Schedule) -> Self {
        let gradients = vec![state.weights.clone(); rayon::current_num_threads()];
        Self { state, schedule, gradients }
    }

    fn is_finishing(&self) -> bool {
        self.state.epochs_done >= self.schedule.usual_epochs()
    }

    /// Goes through `data` once, and tells `progress` the share that is done.
    pub fn epoch(
        &mut self,
        data: &mut Dataset<impl Sampler<Sample = M::Sample>>,
        progress: impl Fn(f32),
    ) -> Result<Epoch<M>> {
        let (schedule, epoch) = (self.schedule, self.state.epochs_done);
        let (Schedule { batch, seed, .. }, is_finishing) = (schedule, self.is_finishing());
        if is_finishing {
            // Adam's means are of far smaller slopes.
            self.state.moments.iter_mut().for_each(clear);
            self.state.steps_done = 0;
        }
        let mut random = Rng::with_seed(seed ^ u64::from(epoch + 1) << 32).fork();
        let (mut loss, mut start, mut dead_units) = (Loss::default(), 0.0, 0);
        let held_out = data.pass(is_finishing, &mut random.fork(), |samples, end| {
            if self.state.steps_done == 0 && !is_finishing {
                self.state.weights.revive_dead_units(samples, &mut random);
            }
            for (index, samples_of_step) in samples.chunks(batch).enumerate() {
                let taken = index * batch + samples_of_step.len() / 2;
                let done = start + (end - start) * taken as f32 / samples.len() as f32;
                loss += self.step(samples_of_step, schedule.rate_at(epoch, done));
                progress(done);
            }
            (start, dead_units) = (end, self.state.weights.count_dead_units(samples));
        })?;
        ensure!(loss.samples > 0, "the files hold no position, with its best move, to learn from");
        self.state.epochs_done += 1;
        Ok(Epoch { loss, held_out, dead_units })
    }

    /// Learns from one batch.
    fn step(&mut self, samples: &[&M::Sample], rate: f32) -> Loss {
        let is_finishing = self.is_finishing();
        let State { weights, moments: [means, squares], steps_done, .. } = &mut self.state;
        let each = samples.len().div_ceil(self.gradients.len());
        let learn = |(thread, gradient): (usize, &mut M)| {
            clear(gradient);
            weights.loss(samples.chunks(each).nth(thread).unwrap_or_default(), Some(gradient))
        };
        let loss = sum(self.gradients.par_iter_mut().enumerate().map(learn).collect());

        *steps_done = steps_done.saturating_add(1);
        let scales = KEPT.map(|kept| 1.0 / (1.0 - kept.powf(*steps_done as f32)));
        let share = 1.0 / samples.len() as f32;
        for index in 0..weights.tensors().len() {
            let gradients = Vec::from_iter(
                self.gradients.iter().map(|gradient| &gradient.tensors()[index].parts[..]),
            );
            let mut first = 0;
            for (len, mut restraint) in weights.restraints(index) {
                restraint.decay *= self.schedule.decay;
                let rate = if is_finishing { rate * restraint.finishing_share } else { rate };
                let step = Step { rate, scales, share, restraint };
                let [weights, means, squares] = [&mut *weights, means, squares].map(|model| {
                    model.tensors_mut()[index].parts[first..][..len].par_chunks_mut(CHUNK)
                });
                (weights, means, squares).into_par_iter().enumerate().for_each(
                    |(chunk, (weights, means, squares))| {
                        let gradients = (&gradients[..], first + chunk * CHUNK);
                        on_path!(CodePath::active(), |_cpu| step
                            .apply(gradients, [weights, means, squares]));
                    },
                );
                first += len;
            }
        }
        // More than half of the way would overshoot.
        weights.smooth((rate * self.schedule.smoothing).min(0.5));
        loss
    }
}

pub fn measure<M: Model>(model: &M, samples: &[M::Sample]) -> Loss {
    sum(samples.par_chunks(CHUNK).map(|part| model.loss(&Vec::from_iter(part), None)).collect())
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
    restraint: Restraint,
}

impl Step {
    #[inline(always)]
    fn apply(
        self,
        (gradients, first): (&[&[Part]], usize),
        [weights, means, squares]: [&mut [Part]; 3],
    ) {
        let Self { restraint: Restraint { limit, decay, epsilon, .. }, .. } = self;
        let [mean_scale, square_scale] = self.scales;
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
                    mean[lane] * mean_scale / ((square[lane] * square_scale).sqrt() + epsilon);
                let moved = weight[lane] - self.rate * (change + decay * weight[lane]);
                weight[lane] = moved.max(-limit).min(limit);
            }
            (weights[part].0, means[part].0, squares[part].0) = (weight, mean, square);
        }
    }
}
