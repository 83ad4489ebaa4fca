//! Averaging a trained network's weights with those that it started from.
//!
//! Training fits the luck of the new games, and wears away what the start learned from games that
//! may be gone. The two networks' errors are partly independent, so their average can beat both.

use super::target::Sample;
use super::trainer::measure;
use crate::engine::eval::own::Weights;

/// The start's share is chosen in so many parts of the whole. It never has all.
const PARTS: u8 = 10;

/// The networks must have one architecture.
pub fn average(trained: &Weights, start: &Weights, share_of_start: f32) -> Weights {
    let mut average = trained.clone();
    for (weight, old) in average.numbers_mut().zip(start.numbers()) {
        *weight += share_of_start * (old - *weight);
    }
    average
}

/// The start's share with the least loss on `held_out`. With no samples it is 0.
pub fn best_share(trained: &Weights, start: &Weights, held_out: &[Sample]) -> f32 {
    let shares = (0..PARTS).map(|parts| f32::from(parts) / f32::from(PARTS));
    shares
        .map(|share| (share, measure(&average(trained, start, share), held_out).total))
        .min_by(|(_, first), (_, second)| first.total_cmp(second))
        .map_or(0.0, |(share, _)| share)
}

#[cfg(test)]
mod tests {
    use super::super::target::win_chance;
    use super::*;
    use crate::board::Position;
    use crate::engine::eval::own::Architecture;

    #[test]
    fn the_start_keeps_the_share_that_fits_the_held_out_games() {
        let [trained, start] = [1.0, -1.0].map(|logit| {
            let mut weights = Weights::zeros(Architecture::SMALL);
            weights.head_mut(0)[Weights::OUTPUT_BIAS].numbers_mut()[0] = logit;
            weights
        });
        let share_for = |logit| {
            let (position, target) = (Position::start(), win_chance(logit));
            let sample = Sample { position, target, result: target, is_robust: false };
            best_share(&trained, &start, &[sample])
        };
        assert_eq!([2.0, 0.4, -2.0].map(share_for), [0.0, 0.3, 0.9]);
        assert_eq!(best_share(&trained, &start, &[]), 0.0);
    }
}
