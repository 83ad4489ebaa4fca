//! Which games a match has. A game's number alone says who plays it, from which opening.

use std::str::FromStr;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

/// Who meets whom.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Tournament {
    RoundRobin,
    /// The first `seeds` engines meet each of the others.
    Gauntlet {
        seeds: usize,
    },
}

/// Games in order: by round, then by pairing, then the first engine as Black and as White.
pub struct Schedule {
    pub pairings: Vec<[usize; 2]>,
}

/// One game's place in a schedule. Everything is counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot {
    pub round: u64,
    /// Shared by the two games of one opening.
    pub pair: u64,
    pub pairing: usize,
    /// Black's engine, then White's.
    pub engines: [usize; 2],
}

impl Schedule {
    pub fn new(tournament: Tournament, engines: usize) -> Result<Self> {
        ensure!(engines >= 2, "a match needs at least two engines");
        let all = (0..engines).flat_map(|a| (a + 1..engines).map(move |b| [a, b]));
        let pairings = match tournament {
            Tournament::RoundRobin => all.collect(),
            Tournament::Gauntlet { seeds } => {
                ensure!(
                    (1..engines).contains(&seeds),
                    "the seeds must number 1 to {}",
                    engines - 1
                );
                all.filter(|&[a, b]| a < seeds && seeds <= b).collect()
            }
        };
        Ok(Self { pairings })
    }

    /// The numbers, from 1, of the games that `shard` plays in `rounds` rounds.
    pub fn games(&self, rounds: u32, shard: Shard) -> impl Iterator<Item = u64> + use<> {
        let pairs = u64::from(rounds) * self.pairings.len() as u64;
        shard.numbers(pairs).flat_map(|pair| [2 * pair + 1, 2 * pair + 2])
    }

    pub fn slot(&self, game: u64) -> Slot {
        let (pair, pairings) = ((game - 1) / 2, self.pairings.len() as u64);
        let pairing = (pair % pairings) as usize;
        let [first, second] = self.pairings[pairing];
        let engines = if game % 2 == 1 { [first, second] } else { [second, first] };
        Slot { round: pair / pairings, pair, pairing, engines }
    }
}

/// Every `count`th pair. Both games of a pair stay on one machine, so its speed cancels out.
#[derive(Clone, Copy, Debug)]
pub struct Shard {
    first_pair: u64,
    count: usize,
}

impl Shard {
    pub const WHOLE: Self = Self { first_pair: 0, count: 1 };

    /// From 1.
    pub fn number(self) -> u64 {
        self.first_pair + 1
    }

    pub fn count(self) -> u64 {
        self.count as u64
    }

    /// The shard's share of the numbers below `end`.
    pub fn numbers(self, end: u64) -> impl Iterator<Item = u64> {
        (self.first_pair..end).step_by(self.count)
    }
}

impl FromStr for Shard {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let numbers = text.split_once('/').and_then(|(k, n)| k.parse().ok().zip(n.parse().ok()));
        let (index, count): (usize, usize) = numbers
            .filter(|&(k, n)| 1 <= k && k <= n)
            .context("expected K/N, with K from 1 to N")?;
        Ok(Self { first_pair: index as u64 - 1, count })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gauntlet_pits_the_seeds_against_the_rest() {
        let pairings = |tournament| Schedule::new(tournament, 3).unwrap().pairings;
        assert_eq!(pairings(Tournament::RoundRobin), [[0, 1], [0, 2], [1, 2]]);
        assert_eq!(pairings(Tournament::Gauntlet { seeds: 1 }), [[0, 1], [0, 2]]);
        assert_eq!(pairings(Tournament::Gauntlet { seeds: 2 }), [[0, 2], [1, 2]]);
        assert!(Schedule::new(Tournament::Gauntlet { seeds: 3 }, 3).is_err());
    }

    #[test]
    fn a_pair_swaps_colours_within_a_round() {
        let schedule = Schedule::new(Tournament::RoundRobin, 3).unwrap();
        assert_eq!(schedule.slot(9), Slot { round: 1, pair: 4, pairing: 1, engines: [0, 2] });
        assert_eq!(schedule.slot(10), Slot { round: 1, pair: 4, pairing: 1, engines: [2, 0] });
    }

    #[test]
    fn shards_cover_every_game_once() {
        let schedule = Schedule::new(Tournament::RoundRobin, 3).unwrap();
        for count in 1..20 {
            let shards = (1..=count).map(|index| format!("{index}/{count}").parse().unwrap());
            let mut games: Vec<u64> = shards.flat_map(|shard| schedule.games(5, shard)).collect();
            games.sort_unstable();
            assert_eq!(games, Vec::from_iter(1..=30), "{count} shards");
        }
        for text in ["0/2", "3/2", "1", "1/0", "a/b"] {
            assert!(text.parse::<Shard>().is_err(), "{text}");
        }
    }
}
