//! Elo from game pairs. The two games of an opening are not independent, so a pair is the sample.

use std::f64::consts::{LN_10, SQRT_2};

/// The score per game of a pair that won 0, ½, 1, 1½ or 2 points.
pub const PAIR_SCORES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];
/// Normalized Elo for a mean pair score one standard deviation above a half.
pub const NORMALIZED_ELO_PER_DEVIATION: f64 = 800.0 / LN_10 / SQRT_2;
/// The half-width of a 95% interval, in standard errors.
const Z_95: f64 = 1.959_963_984_540_054;

/// How many pairs ended with each of [`PAIR_SCORES`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pentanomial(pub [u64; 5]);

/// A value, and half the width of its 95% interval.
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    pub value: f64,
    pub margin: f64,
}

impl Pentanomial {
    pub fn pairs(self) -> u64 {
        self.0.iter().sum()
    }

    /// The mean and standard deviation of the score, unless all pairs ended alike and so say
    /// nothing about the spread.
    fn spread(self) -> Option<(f64, f64)> {
        let shares = self.0.map(|count| count as f64 / self.pairs() as f64);
        (self.0.iter().filter(|&&count| count > 0).count() > 1).then(|| mean_and_deviation(shares))
    }

    pub fn elo(self) -> Option<Estimate> {
        let (mean, deviation) = self.spread()?;
        let reach = Z_95 * deviation / (self.pairs() as f64).sqrt();
        let margin = (elo_of_score(mean + reach) - elo_of_score(mean - reach)) / 2.0;
        Some(Estimate { value: elo_of_score(mean), margin })
    }

    /// The lead in units of its own noise, which compares across openings and time controls.
    pub fn normalized_elo(self) -> Option<Estimate> {
        let (mean, deviation) = self.spread()?;
        Some(Estimate {
            value: NORMALIZED_ELO_PER_DEVIATION * (mean - 0.5) / deviation,
            margin: NORMALIZED_ELO_PER_DEVIATION * Z_95 / (self.pairs() as f64).sqrt(),
        })
    }
}

/// The moments of a distribution over [`PAIR_SCORES`].
pub fn mean_and_deviation(shares: [f64; 5]) -> (f64, f64) {
    let weighted = || shares.into_iter().zip(PAIR_SCORES);
    let mean: f64 = weighted().map(|(share, score)| share * score).sum();
    let variance: f64 = weighted().map(|(share, score)| share * (score - mean).powi(2)).sum();
    (mean, variance.sqrt())
}

pub fn score_of_elo(elo: f64) -> f64 {
    1.0 / (1.0 + 10f64.powf(-elo / 400.0))
}

fn elo_of_score(score: f64) -> f64 {
    let score = score.clamp(0.0, 1.0);
    400.0 * (score / (1.0 - score)).log10()
}

#[cfg(test)]
pub mod tests {
    use super::*;

    /// Plays a pair for an engine `elo` ahead, from an opening that favours one colour.
    pub fn simulate_pair(pairs: &mut Pentanomial, elo: f64, rng: &mut fastrand::Rng) {
        const OPENING_BIAS: f64 = 0.25;
        const DRAW_RATE: f64 = 0.1;
        let half_points = [OPENING_BIAS, -OPENING_BIAS].map(|bias| {
            let roll = rng.f64() - (score_of_elo(elo) + bias);
            usize::from(roll < DRAW_RATE / 2.0) + usize::from(roll < -DRAW_RATE / 2.0)
        });
        pairs.0[half_points[0] + half_points[1]] += 1;
    }

    /// The values are those that fastchess publishes with its tests.
    #[test]
    fn estimates_agree_with_published_values() {
        for (counts, expected) in [
            ([34, 54, 63, 64, 75], [55.58, 27.65, 57.94, 28.28]),
            ([332, 433, 498, 333, 334], [-8.64, 10.33, -9.17, 10.96]),
            ([7895, 8757, 5685, 568, 9999], [-21.04, 2.95, -19.01, 2.65]),
        ] {
            let elo = Pentanomial(counts).elo().unwrap();
            let normalized = Pentanomial(counts).normalized_elo().unwrap();
            let found = [elo.value, elo.margin, normalized.value, normalized.margin];
            assert_eq!(format!("{found:.2?}"), format!("{expected:.2?}"));
        }
    }

    #[test]
    fn the_interval_covers_the_truth_in_95_of_100_matches() {
        let mut rng = fastrand::Rng::with_seed(1);
        let covered = (0..4000).filter(|_| {
            let mut pairs = Pentanomial::default();
            (0..200).for_each(|_| simulate_pair(&mut pairs, 40.0, &mut rng));
            let elo = pairs.elo().unwrap();
            (elo.value - 40.0).abs() <= elo.margin
        });
        let covered = covered.count();
        assert!((3760..=3840).contains(&covered), "{covered} of 4000");
    }

    #[test]
    fn too_little_evidence_gives_no_false_precision() {
        for counts in [[0; 5], [0, 0, 9, 0, 0], [0, 0, 0, 0, 9]] {
            assert!(Pentanomial(counts).elo().is_none());
        }
        assert_eq!(Pentanomial([0, 0, 1, 0, 3]).elo().unwrap().margin, f64::INFINITY);
    }
}
