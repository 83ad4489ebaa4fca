//! The totals of a match so far.

use std::collections::{BTreeMap, HashMap};

use super::Settings;
use super::elo::Pentanomial;
use super::result::{Cause, Effort, GameResult};
use super::schedule::Schedule;
use super::spsa::Tuner;

/// Results from one side's point of view.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    /// Losses, draws and wins.
    pub games: [u64; 3],
    pub pairs: Pentanomial,
}

impl Tally {
    pub fn played(&self) -> u64 {
        self.games.iter().sum()
    }

    pub fn percentage(&self) -> Option<f64> {
        let half_points = self.games[1] + 2 * self.games[2];
        (self.played() > 0).then(|| 50.0 * half_points as f64 / self.played() as f64)
    }
}

/// One engine's totals against all its opponents.
#[derive(Clone, Default)]
pub struct EngineTotals {
    pub tally: Tally,
    pub effort: Effort,
    pub losses: BTreeMap<Cause, u64>,
}

pub struct Standings<'a> {
    pub schedule: &'a Schedule,
    pub engines: Vec<EngineTotals>,
    /// For each pairing, from its first engine's side.
    pub pairings: Vec<Tally>,
    pub endings: BTreeMap<Cause, u64>,
    pub tuner: Option<Tuner<'a>>,
    /// The first engine's half points in pairs that lack their other game.
    half_pairs: HashMap<u64, usize>,
}

impl<'a> Standings<'a> {
    pub fn new(schedule: &'a Schedule, settings: &'a Settings) -> Self {
        Self {
            schedule,
            engines: vec![EngineTotals::default(); settings.engines.len()],
            pairings: vec![Tally::default(); schedule.pairings.len()],
            endings: BTreeMap::new(),
            tuner: settings.spsa.as_ref().map(Tuner::new),
            half_pairs: HashMap::new(),
        }
    }

    pub fn games(&self) -> u64 {
        self.endings.values().sum()
    }

    pub fn add(&mut self, result: &GameResult) {
        if let Some(tuner) = &mut self.tuner {
            tuner.add(result);
        }
        let slot = self.schedule.slot(result.game.get());
        let half_points = result.winner.half_points();
        *self.endings.entry(result.cause).or_default() += 1;
        for (side, engine) in slot.engines.into_iter().enumerate() {
            let totals = &mut self.engines[engine];
            totals.tally.games[half_points[side]] += 1;
            totals.effort.add(result.effort[side]);
            if half_points[side] == 0 {
                *totals.losses.entry(result.cause).or_default() += 1;
            }
        }

        let [first, second] = self.schedule.pairings[slot.pairing];
        let earned = half_points[usize::from(slot.engines[0] != first)];
        self.pairings[slot.pairing].games[earned] += 1;
        if let Some(earlier) = self.half_pairs.remove(&slot.pair) {
            self.pairings[slot.pairing].pairs.0[earned + earlier] += 1;
            self.engines[first].tally.pairs.0[earned + earlier] += 1;
            self.engines[second].tally.pairs.0[4 - earned - earlier] += 1;
        } else {
            self.half_pairs.insert(slot.pair, earned);
        }
    }
}
