//! The generalized sequential probability ratio test over game pairs.
//!
//! Each hypothesis fixes one statistic of the distribution of pair scores, and is represented by
//! the likeliest distribution that obeys it. This is Michel Van den Bergh's method for Fishtest.
//! Unlike the usual normal approximation, it cannot be fooled by a few pairs that ended alike.

use std::array;

use anyhow::{Result, ensure};

use super::elo::{
    NORMALIZED_ELO_PER_DEVIATION, PAIR_SCORES, Pentanomial, mean_and_deviation, score_of_elo,
};

/// The count given to a result not seen yet, so that a hypothesis may still put weight on it.
const UNSEEN_COUNT: f64 = 1e-3;
const MAX_ELO: f64 = 200.0;
const MAX_REFINEMENTS: usize = 20;
const BISECTIONS: usize = 50;

/// The unit of the hypotheses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EloModel {
    Logistic,
    Normalized,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hypothesis {
    H0,
    H1,
}

#[derive(Clone, Copy, Debug)]
pub struct Sprt {
    pub model: EloModel,
    pub elo: [f64; 2],
    /// The log-likelihood ratios at which H0 and H1 are accepted.
    pub bounds: [f64; 2],
}

impl Sprt {
    /// A test that wrongly accepts H1 with chance `alpha`, and H0 with chance `beta`.
    pub fn new(model: EloModel, elo: [f64; 2], alpha: f64, beta: f64) -> Result<Self> {
        ensure!(elo[0] < elo[1], "elo0 must be below elo1");
        ensure!(
            elo.iter().all(|elo| elo.abs() <= MAX_ELO),
            "elo0 and elo1 must be within ±{MAX_ELO}"
        );
        let is_rate = |rate| 0.0 < rate && rate < 0.5;
        ensure!(is_rate(alpha) && is_rate(beta), "alpha and beta must be between 0 and 0.5");
        Ok(Self { model, elo, bounds: [(beta / (1.0 - alpha)).ln(), ((1.0 - beta) / alpha).ln()] })
    }

    /// The log of how much likelier `pairs` are under H1 than under H0.
    pub fn llr(&self, pairs: Pentanomial) -> f64 {
        let counts = pairs.0.map(|count| (count as f64).max(UNSEEN_COUNT));
        let total: f64 = counts.iter().sum();
        let seen = counts.map(|count| count / total);
        let [h0, h1] = self.elo.map(|elo| match self.model {
            EloModel::Logistic => {
                likeliest(seen, PAIR_SCORES.map(|score| score - score_of_elo(elo)))
            }
            EloModel::Normalized => likeliest_with_lead(seen, elo / NORMALIZED_ELO_PER_DEVIATION),
        });
        (0..5).map(|i| pairs.0[i] as f64 * (h1[i] / h0[i]).ln()).sum()
    }

    pub fn verdict(&self, pairs: Pentanomial) -> Option<Hypothesis> {
        match self.llr(pairs) {
            llr if llr <= self.bounds[0] => Some(Hypothesis::H0),
            llr if llr >= self.bounds[1] => Some(Hypothesis::H1),
            _ => None,
        }
    }
}

/// The distribution likeliest to give `seen` among those where `values` average zero.
fn likeliest(seen: [f64; 5], values: [f64; 5]) -> [f64; 5] {
    let tilted = |multiplier: f64| array::from_fn(|i| seen[i] / (1.0 + multiplier * values[i]));
    // The Lagrange multiplier lies where every share is positive, and the average falls with it.
    let mut low = -1.0 / values.into_iter().fold(f64::MIN, f64::max);
    let mut high = -1.0 / values.into_iter().fold(f64::MAX, f64::min);
    for _ in 0..BISECTIONS {
        let middle = low.midpoint(high);
        let shares: [f64; 5] = tilted(middle);
        let average: f64 = shares.iter().zip(values).map(|(share, value)| share * value).sum();
        *(if average > 0.0 { &mut low } else { &mut high }) = middle;
    }
    tilted(low.midpoint(high))
}

/// The likeliest distribution whose mean is `lead` standard deviations above a half.
fn likeliest_with_lead(seen: [f64; 5], lead: f64) -> [f64; 5] {
    // The constraint is not linear in the shares, so it is linearized at each guess in turn.
    let mut guess = [0.2; 5];
    for _ in 0..MAX_REFINEMENTS {
        let (mean, deviation) = mean_and_deviation(guess);
        let values = PAIR_SCORES.map(|score| {
            score - 0.5 - lead * (deviation + (score - mean).powi(2) / deviation) / 2.0
        });
        let previous = std::mem::replace(&mut guess, likeliest(seen, values));
        if guess.iter().zip(previous).all(|(new, old)| (new - old).abs() < 1e-9) {
            break;
        }
    }
    guess
}

#[cfg(test)]
mod tests {
    use super::EloModel::{Logistic, Normalized};
    use super::*;
    use crate::tools::arena::elo::tests::simulate_pair;

    fn sprt(model: EloModel, elo: [f64; 2]) -> Sprt {
        Sprt::new(model, elo, 0.05, 0.05).unwrap()
    }

    /// The values are those that fastchess publishes with its tests.
    #[test]
    fn the_ratio_agrees_with_published_values() {
        for (model, elo, counts, expected) in [
            (Normalized, [0.0, 2.0], [365, 16618, 36229, 16974, 390], "2.25"),
            (Normalized, [-1.75, 0.25], [127, 4883, 10712, 5150, 104], "3.01"),
            (Logistic, [0.5, 2.5], [223, 9863, 21279, 10037, 246], "-3.07"),
            (Logistic, [0.0, 2.0], [871, 26175, 55983, 26678, 821], "-4.98"),
        ] {
            assert_eq!(format!("{:.2}", sprt(model, elo).llr(Pentanomial(counts))), expected);
        }
        assert_eq!(format!("{:.2?}", sprt(Logistic, [0.0, 5.0]).bounds), "[-2.94, 2.94]");
    }

    /// How many of `runs` simulated tests accept H1 when the true lead is `elo`.
    fn passes(test: Sprt, elo: f64, runs: usize) -> usize {
        let mut rng = fastrand::Rng::with_seed(2);
        let run = |_: &usize| {
            let mut pairs = Pentanomial::default();
            loop {
                simulate_pair(&mut pairs, elo, &mut rng);
                if let Some(verdict) = test.verdict(pairs) {
                    break verdict == Hypothesis::H1;
                }
            }
        };
        (0..runs).filter(run).count()
    }

    #[test]
    fn about_5_in_100_simulated_tests_err() {
        let test = sprt(Logistic, [0.0, 50.0]);
        let errors = [passes(test, 0.0, 1000), 1000 - passes(test, 50.0, 1000)];
        assert!(errors.iter().all(|count| (25..=65).contains(count)), "{errors:?} of 1000");
        let errors = passes(sprt(Normalized, [0.0, 60.0]), 0.0, 400);
        assert!((8..=30).contains(&errors), "{errors} of 400");
    }

    #[test]
    fn lopsided_results_give_a_finite_ratio_that_mirrors() {
        let mut rng = fastrand::Rng::with_seed(3);
        for _ in 0..2000 {
            let counts: [u64; 5] = array::from_fn(|_| [0, 0, 1, 7, 100_000][rng.usize(..5)]);
            let mirrored = array::from_fn(|i| counts[4 - i]);
            let elo = [0.5, 5.0, MAX_ELO][rng.usize(..3)];
            for model in [Logistic, Normalized] {
                let llr = sprt(model, [0.0, elo]).llr(Pentanomial(counts));
                let opposite = sprt(model, [-elo, 0.0]).llr(Pentanomial(mirrored));
                let agree = (llr + opposite).abs() <= 1e-3 * (1.0 + llr.abs());
                assert!(agree, "{model:?} {elo} {counts:?}: {llr} against {opposite}");
            }
        }
    }

    #[test]
    fn a_few_wins_decide_nothing() {
        for model in [Logistic, Normalized] {
            let test = sprt(model, [0.0, 5.0]);
            assert_eq!(test.verdict(Pentanomial([0, 0, 0, 0, 10])), None);
            assert_eq!(test.verdict(Pentanomial([0, 0, 0, 0, 1000])), Some(Hypothesis::H1));
        }
    }
}
