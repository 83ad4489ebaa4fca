//! Making varied, balanced positions to start games from.

use std::collections::HashSet;

use anyhow::{Result, bail};

use super::{Engine, Limits};
use crate::board::{Game, Position};

/// One more is added half of the time, so that both sides get to move first.
const RANDOM_PLIES: u32 = 8;
/// Nodes, and the centipawns allowed: a quick search rejects most, and a longer one confirms.
const BALANCE_TESTS: [(u64, i32); 2] = [(1000, 250), (15_000, 120)];
const MAX_ATTEMPTS: usize = 2000;

/// An endless supply of different positions, the same for the same seed and evaluation.
pub struct Openings {
    random: fastrand::Rng,
    starts: Vec<Position>,
    seen: HashSet<Position>,
}

impl Openings {
    /// Each opening is a few random moves on from one of `starts`.
    pub fn new(seed: u64, starts: Vec<Position>) -> Self {
        Self { random: fastrand::Rng::with_seed(seed), starts, seen: HashSet::new() }
    }

    pub fn next(&mut self, engine: &mut Engine) -> Result<Position> {
        for _ in 0..MAX_ATTEMPTS {
            if let Some(position) = self.candidate()
                && is_balanced(engine, position)?
                && self.seen.insert(position)
            {
                return Ok(position);
            }
        }
        bail!("{MAX_ATTEMPTS} random lines gave no new balanced position: are the starts even?")
    }

    fn candidate(&mut self) -> Option<Position> {
        let start = *self.starts.get(below(&mut self.random, self.starts.len()))?;
        let plies = RANDOM_PLIES + self.random.u32(..2);
        wander(&mut self.random, start, plies)
    }
}

/// Drawn as `u32`, so that a seed gives the same number on every machine.
pub fn below(random: &mut fastrand::Rng, count: usize) -> usize {
    random.u32(..count.max(1) as u32) as usize
}

/// The position after `plies` random moves, unless the game ends first.
pub fn wander(random: &mut fastrand::Rng, mut position: Position, plies: u32) -> Option<Position> {
    for _ in 0..plies {
        let mut moves = position.legal_moves();
        moves.sort_unstable();
        position = position.after(*moves.get(below(random, moves.len()))?);
    }
    Some(position)
}

fn is_balanced(engine: &mut Engine, position: Position) -> Result<bool> {
    for (nodes, centipawns) in BALANCE_TESTS {
        let lines = engine.analyse(&Game::new(position), Limits::of_nodes(nodes))?;
        if lines.first().is_none_or(|line| line.score.centipawns().abs() > centipawns) {
            return Ok(false);
        }
    }
    Ok(true)
}
