//! The order in which the first layer's inputs are kept. No evaluation depends on it.
//!
//! The first layer skips groups of four inputs that are all zero. Sorted inputs leave more such
//! groups, and put those that are hardly ever skipped in front.

use std::cmp::Reverse;

use super::shape::Shape;
use super::weights::FileRows;
use crate::board::{Color, Position};
use crate::engine::eval::kernel::CHUNK;
use crate::engine::eval::piece_index::{self, king_square, mirrored};

/// A bit for each sample in which an input is active.
type Activity = u128;

const SAMPLE_GAMES: usize = 8;
const SAMPLES_PER_GAME: usize = Activity::BITS as usize / SAMPLE_GAMES;
const PLIES_PER_SAMPLE: usize = 5;

pub struct InputOrder {
    /// For each input from one accumulator, its place in the file. `None` pads to whole tiles.
    pub places: Vec<Option<usize>>,
    /// For each group of four, how often it is not all zeros.
    pub activities: Vec<f32>,
}

impl InputOrder {
    /// The most active inputs first.
    pub fn new(shape: Shape, rows: &FileRows) -> Self {
        let activities = activities(shape, rows);
        let activity = |place: Option<usize>| place.map_or(0, |place| activities[place]);
        let mut places = Vec::from_iter((0..shape.side_inputs()).map(Some));
        places.sort_by_key(|&place| Reverse(activity(place).count_ones()));
        let per_tile = if shape.kind.is_pairwise() { CHUNK } else { 2 * CHUNK };
        places.resize(places.len().next_multiple_of(per_tile), None);
        let share = |group: &[Option<usize>]| {
            let active = group.iter().fold(0, |active, &place| active | activity(place));
            active.count_ones() as f32 / Activity::BITS as f32
        };
        Self { activities: places.chunks(4).map(share).collect(), places }
    }
}

/// The samples are from seeded random games, as a network's file comes with no others.
fn activities(shape: Shape, rows: &FileRows) -> Vec<Activity> {
    let (mut random, mut activities) = (fastrand::Rng::with_seed(1), vec![0; shape.side_inputs()]);
    for _ in 0..SAMPLE_GAMES {
        let mut position = Position::start();
        for _ in 0..SAMPLES_PER_GAME {
            for _ in 0..PLIES_PER_SAMPLE {
                let mv = random.choice(position.legal_moves().iter()).copied();
                position = mv.map_or(position, |mv| position.after(mv));
            }
            let sums = rough_sums(shape, rows, &position, Color::ALL[random.usize(..2)]);
            for (input, activity) in activities.iter_mut().enumerate() {
                let mut factors = sums[input..].iter().step_by(shape.side_inputs());
                *activity = *activity << 1 | Activity::from(factors.all(|&sum| sum > 0));
            }
        }
    }
    activities
}

/// The accumulator, but for HalfKPE9's attacks.
fn rough_sums(shape: Shape, rows: &FileRows, position: &Position, side: Color) -> Vec<i16> {
    let (features, mut sums) = (shape.features, rows.bias().to_vec());
    let bucket = features.bucket(king_square(side, position));
    for index in piece_index::all(side, position) {
        let index = if bucket.is_mirrored { mirrored(index) } else { index };
        let Some(row) = features.row(index) else { continue };
        let row = rows.row(usize::from(bucket.number) * features.rows_per_bucket() + row);
        sums.iter_mut().zip(row).for_each(|(sum, &weight)| *sum = sum.wrapping_add(weight));
    }
    sums
}
