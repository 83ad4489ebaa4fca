//! Permuting the accumulator's neurons, so that those that are seldom active lie together.
//!
//! The first layer skips groups of four inputs that are all zero. Sorted neurons leave more such
//! groups, and put those that are hardly ever skipped in front. No evaluation changes.

use bytemuck::{Zeroable, cast_slice, cast_slice_mut};

use super::layers::FileLayers;
use super::refresh::RefreshCache;
use super::transformer::Transformer;
use crate::board::{Color, Position};
use crate::engine::eval::kernel::{AnyKernel, Block};
use crate::util::sort::sort_by_key;

/// A bit for each sample in which a neuron is active.
type Activity = u128;

const SAMPLE_GAMES: usize = 8;
const SAMPLES_PER_GAME: usize = Activity::BITS as usize / SAMPLE_GAMES;
const PLIES_PER_SAMPLE: usize = 5;

/// Sorts the neurons, the most active first. Gives for each group of four how often it is active.
pub fn sort_neurons(transformer: &mut Transformer, layers: &mut FileLayers) -> Vec<f32> {
    let activities = activities(transformer);
    let mut order = Vec::from_iter(0..activities.len());
    sort_by_key(&mut order, |&neuron| activities[neuron].count_zeros());

    permute_rows::<i16>(cast_slice_mut(&mut transformer.bias), &order);
    permute_rows::<i16>(cast_slice_mut(&mut transformer.weights), &order);
    for weights in layers.first_weights() {
        permute_rows(weights, &order);
    }
    let share = |group: &[usize]| {
        let active = group.iter().fold(0, |active, &neuron| active | activities[neuron]);
        active.count_ones() as f32 / Activity::BITS as f32
    };
    order.chunks(4).map(share).collect()
}

/// The samples are from seeded random games, as a network's file comes with no others.
fn activities(transformer: &Transformer) -> Vec<Activity> {
    let (mut random, mut cache) = (fastrand::Rng::with_seed(1), RefreshCache::new(transformer));
    let mut accumulator = vec![Block::zeroed(); transformer.bias.len()];
    let mut activities = vec![0; cast_slice::<_, i16>(&accumulator).len()];
    for _ in 0..SAMPLE_GAMES {
        let mut position = Position::start();
        for _ in 0..SAMPLES_PER_GAME {
            for _ in 0..PLIES_PER_SAMPLE {
                let mv = random.choice(position.legal_moves().iter()).copied();
                position = mv.map_or(position, |mv| position.after(mv));
            }
            let side = Color::ALL[random.usize(..2)];
            cache.refresh(AnyKernel::active(), transformer, (&position, side), &mut accumulator);
            for (activity, &sum) in activities.iter_mut().zip(cast_slice::<_, i16>(&accumulator)) {
                *activity = *activity << 1 | Activity::from(sum > 0);
            }
        }
    }
    activities
}

/// Puts each stretch of `numbers` that is as long as `order` in that order.
fn permute_rows<T: Copy>(numbers: &mut [T], order: &[usize]) {
    let mut old = Vec::new();
    for row in numbers.chunks_exact_mut(order.len()) {
        row.clone_into(&mut old);
        for (number, &from) in row.iter_mut().zip(order) {
            *number = old[from];
        }
    }
}
