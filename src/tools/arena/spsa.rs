//! Tuning an engine's options by SPSA, with the schedule of Fishtest and OpenBench.
//!
//! Each pair of games plays the values plus a perturbation against the values minus it. A pair's
//! number decides its perturbation, so the results alone are enough to resume or merge.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt;
use std::path::Path;

use anyhow::{Context, Error, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::result::GameResult;
use crate::board::excerpt;
use crate::tools::usi_client::Client;
use crate::util::text::{content_lines, read_file};

/// How fast the gain and the perturbation shrink.
const ALPHA: f64 = 0.602;
const GAMMA: f64 = 0.101;
/// Spall's stability constant A, as a share of the rounds.
const STABILITY_SHARE: f64 = 0.1;
const MAX_FILE_BYTES: u64 = 1 << 20;
/// Keeps every product of a parameter's numbers finite.
const MAX_MAGNITUDE: f64 = 1e15;

/// A tuning run. This is part of the state file's format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Spsa {
    parameters: Vec<Parameter>,
    rounds: u32,
    shards: std::num::NonZeroU64,
}

/// One of OpenBench's lines. It is saved as that line, from which its numbers read back exactly.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
struct Parameter {
    name: String,
    is_integer: bool,
    value: f64,
    min: f64,
    max: f64,
    /// The perturbation in the last round.
    c_end: f64,
    /// The learning rate in the last round.
    r_end: f64,
}

impl TryFrom<String> for Parameter {
    type Error = Error;

    fn try_from(line: String) -> Result<Self> {
        let fields: Vec<_> = line.split(',').map(str::trim).collect();
        let [name, kind @ ("int" | "float"), value, min, max, c_end, r_end] = fields[..] else {
            bail!("expected `NAME, int or float, VALUE, MIN, MAX, C_END, R_END`");
        };
        let number = |text: &str| {
            let number = text.parse().ok().filter(|number: &f64| number.abs() <= MAX_MAGNITUDE);
            number.with_context(|| format!("{:?} is not a number in range", excerpt(text)))
        };
        let (value, min, max) = (number(value)?, number(min)?, number(max)?);
        let (is_integer, c_end, r_end) = (kind == "int", number(c_end)?, number(r_end)?);
        ensure!(!name.is_empty(), "the name is empty");
        ensure!((min..=max).contains(&value), "{value} is not between {min} and {max}");
        ensure!(
            !is_integer || (min.fract(), max.fract()) == (0.0, 0.0),
            "an int needs whole bounds"
        );
        ensure!(c_end > 0.0 && r_end > 0.0, "C_END and R_END must be above 0");
        Ok(Self { name: name.to_owned(), is_integer, value, min, max, c_end, r_end })
    }
}

impl From<Parameter> for String {
    fn from(parameter: Parameter) -> Self {
        let Parameter { name, is_integer, value, min, max, c_end, r_end } = parameter;
        let kind = if is_integer { "int" } else { "float" };
        format!("{name}, {kind}, {value}, {min}, {max}, {c_end}, {r_end}")
    }
}

/// What one pair does to one parameter.
struct Perturbation {
    /// Added for the first engine, and subtracted for the second.
    shift: f64,
    /// How far the value moves for each game that the first engine wins.
    step: f64,
    /// From 0 to 1, for stochastic rounding.
    dither: f64,
}

impl Spsa {
    pub fn read(path: &Path, rounds: u32, shards: u64) -> Result<Self> {
        let (mut parameters, mut names) = (Vec::new(), HashSet::new());
        for (number, line) in content_lines(&read_file(path, MAX_FILE_BYTES)?) {
            let mut read = || {
                let parameter = Parameter::try_from(line.to_owned())?;
                ensure!(
                    names.insert(parameter.name.to_ascii_lowercase()),
                    "{} is there twice",
                    parameter.name
                );
                Ok(parameter)
            };
            parameters.push(read().with_context(|| format!("{}, line {number}", path.display()))?);
        }
        ensure!(!parameters.is_empty(), "{} has no parameter", path.display());
        Ok(Self { parameters, rounds, shards: shards.try_into()? })
    }

    /// Whether the engine takes every value that the parameters can reach.
    pub fn check_against(&self, client: &Client) -> Result<()> {
        for Parameter { name, is_integer, min, max, .. } in &self.parameters {
            let option = client.option(name)?;
            ensure!(
                *is_integer || !option.is_spin(),
                "{name} takes whole numbers, so it must be an int"
            );
            option.spell(&min.to_string())?;
            option.spell(&max.to_string())?;
        }
        Ok(())
    }

    /// `pair` is counted from 0.
    fn perturbations(&self, pair: u64) -> impl Iterator<Item = (&Parameter, Perturbation)> {
        let (round, rounds) = (pair as f64 + 1.0, f64::from(self.rounds));
        let stability = STABILITY_SHARE * rounds;
        let c_factor = (rounds / round).powf(GAMMA);
        let a_factor = ((stability + rounds) / (stability + round)).powf(ALPHA);
        let mut random = fastrand::Rng::with_seed(pair);
        self.parameters.iter().map(move |parameter| {
            // Less than a half would often round to the same whole number for both engines.
            let c = (parameter.c_end * c_factor).max(if parameter.is_integer { 0.5 } else { 0.0 });
            let a = parameter.r_end * parameter.c_end.powi(2) * a_factor;
            let bits = random.u64(..);
            let sign = if bits & 1 == 0 { 1.0 } else { -1.0 };
            let dither = (bits >> 32) as f64 / 2_f64.powi(32);
            (parameter, Perturbation { shift: sign * c, step: sign * a / c, dither })
        })
    }
}

/// The names and values of the options for the first engine and for the second.
pub type PairOptions = [Vec<(String, String)>; 2];

/// The values so far.
///
/// Shards cannot see each other's games. So each follows its own values, with steps that are as many
/// times larger as there are shards, and the result is their mean.
pub struct Tuner<'a> {
    spsa: &'a Spsa,
    by_shard: BTreeMap<u64, Vec<f64>>,
    /// Kept until a pair is over, so that both of its games have the same.
    in_play: HashMap<u64, PairOptions>,
    /// The first engine's wins minus its losses, in pairs that lack their other game.
    half_pairs: HashMap<u64, f64>,
    pairs: u64,
}

impl<'a> Tuner<'a> {
    pub fn new(spsa: &'a Spsa) -> Self {
        let (by_shard, in_play, half_pairs) = Default::default();
        Self { spsa, by_shard, in_play, half_pairs, pairs: 0 }
    }

    fn values(&mut self, pair: u64) -> &mut Vec<f64> {
        let start = || self.spsa.parameters.iter().map(|parameter| parameter.value).collect();
        self.by_shard.entry(pair % self.spsa.shards).or_insert_with(start)
    }

    pub fn options(&mut self, pair: u64) -> PairOptions {
        let (spsa, values) = (self.spsa, self.values(pair).clone());
        let side = |direction: f64| {
            let option = |((parameter, change), value): ((&Parameter, Perturbation), &f64)| {
                let value = (value + direction * change.shift).clamp(parameter.min, parameter.max);
                let text = match parameter.is_integer {
                    true => ((value + change.dither).floor().min(parameter.max) as i64).to_string(),
                    false => value.to_string(),
                };
                (parameter.name.clone(), text)
            };
            spsa.perturbations(pair).zip(&values).map(option).collect()
        };
        self.in_play.entry(pair).or_insert_with(|| [side(1.0), side(-1.0)]).clone()
    }

    pub fn add(&mut self, result: &GameResult) {
        // The first engine is Black in a pair's first game.
        let (pair, side) = ((result.game.get() - 1) / 2, (result.game.get() - 1) % 2);
        let lead = result.winner.half_points()[side as usize] as f64 - 1.0;
        match self.half_pairs.remove(&pair) {
            Some(earlier) => self.update(pair, lead + earlier),
            None => _ = self.half_pairs.insert(pair, lead),
        }
    }

    fn update(&mut self, pair: u64, lead: f64) {
        let spsa = self.spsa;
        for ((parameter, change), value) in spsa.perturbations(pair).zip(self.values(pair)) {
            let moved = *value + change.step * lead * spsa.shards.get() as f64;
            *value = moved.clamp(parameter.min, parameter.max);
        }
        self.in_play.remove(&pair);
        self.pairs += 1;
    }

    fn mean(&self, index: usize) -> f64 {
        let sum: f64 = self.by_shard.values().map(|values| values[index]).sum();
        match self.by_shard.len() {
            0 => self.spsa.parameters[index].value,
            shards => sum / shards as f64,
        }
    }
}

/// A comment, and then lines that another run can start from.
impl fmt::Display for Tuner<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "# SPSA after {} of {} pairs", self.pairs, self.spsa.rounds)?;
        self.spsa.parameters.iter().enumerate().try_for_each(|(index, parameter)| {
            // Six significant digits.
            let value: f64 = format!("{:.5e}", self.mean(index)).parse().map_err(|_| fmt::Error)?;
            let value = value.clamp(parameter.min, parameter.max);
            write!(f, "\n{}", String::from(Parameter { value, ..parameter.clone() }))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spsa(lines: &[&str], rounds: u32, shards: u64) -> Spsa {
        let parameters = lines.iter().map(|line| line.to_string().try_into().unwrap()).collect();
        Spsa { parameters, rounds, shards: shards.try_into().unwrap() }
    }

    #[test]
    fn the_schedule_ends_at_c_end_and_r_end() {
        let spsa = spsa(&["a, float, 0, -99, 99, 4, 0.002"], 1000, 1);
        let sizes = |pair| {
            let (_, change) = spsa.perturbations(pair).next().unwrap();
            format!("{:.3} {:.4}", change.shift.abs(), change.step.abs())
        };
        // 4 × 1000^0.101, and 0.002 × 4² × (1100 / 101)^0.602 over that.
        assert_eq!([sizes(0), sizes(999)], ["8.036 0.0168", "4.000 0.0080"]);
    }

    #[test]
    fn noisy_games_lead_to_the_best_values_whatever_the_shards() {
        let best = [30.0, -0.5];
        for shards in [1, 4] {
            let lines = ["a, int, 80, 0, 100, 8, 0.01", "b, float, 0.5, -1, 1, 0.16, 0.01"];
            let spsa = spsa(&lines, 10_000, shards);
            let (mut tuner, mut random) = (Tuner::new(&spsa), fastrand::Rng::with_seed(1));
            for pair in 0..10_000 {
                let [plus, minus] = tuner.options(pair).map(|options| {
                    let (a, b): (i32, f64) =
                        (options[0].1.parse().unwrap(), options[1].1.parse().unwrap());
                    ((f64::from(a) - best[0]) / 100.0).powi(2) + ((b - best[1]) / 2.0).powi(2)
                });
                let mut game = || if random.f64() < 0.5 + minus - plus { 1.0 } else { -1.0 };
                tuner.update(pair, game() + game());
            }
            let is_near =
                (tuner.mean(0) - best[0]).abs() < 10.0 && (tuner.mean(1) - best[1]).abs() < 0.2;
            assert!(is_near, "{shards} shards: {tuner}");
        }
    }

    #[test]
    fn a_bad_line_is_named() {
        for (line, cause) in [
            ("a, int, 1, 0, 9, 1", "expected `NAME"),
            ("a, bool, 1, 0, 9, 1, 1", "expected `NAME"),
            ("a, int, NaN, 0, 9, 1, 1", "\"NaN\" is not a number"),
            ("a, int, 5, 9, 0, 1, 1", "5 is not between 9 and 0"),
            ("a, int, 1, 0.5, 9, 1, 1", "whole bounds"),
            ("a, int, 1, 0, 9, 0, 1", "above 0"),
        ] {
            let error = Parameter::try_from(line.to_owned()).unwrap_err().to_string();
            assert!(error.contains(cause), "{line}: {error}");
        }
    }

    #[test]
    fn whatever_line_is_accepted_reads_back_and_stays_in_range() {
        let words = ["0", "-0", "1", "7", "-3", "0.1", "1e15", "-1e15", "1e-300", "inf", "", "x"];
        let (mut random, mut accepted) = (fastrand::Rng::with_seed(1), 0);
        for pair in 0..20_000 {
            let numbers = [(); 5].map(|()| random.choice(words).unwrap()).join(",");
            let line = format!("a,{},{numbers}", random.choice(["int", "float"]).unwrap());
            let Ok(parameter) = Parameter::try_from(line.clone()) else { continue };
            assert_eq!(Parameter::try_from(String::from(parameter.clone())).unwrap(), parameter);
            let spsa = spsa(&[&line], u32::MAX, 1);
            let mut tuner = Tuner::new(&spsa);
            tuner.update(pair, 2.0);
            for options in tuner.options(pair + 1) {
                let value = options[0].1.parse().unwrap();
                assert!((parameter.min..=parameter.max).contains(&value), "{line}: {value}");
            }
            accepted += 1;
        }
        assert!(accepted > 100, "{accepted}");
    }
}
