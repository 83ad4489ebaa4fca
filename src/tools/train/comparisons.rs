//! Comparison training, as in Bonanza: a strong player's move leads to a better position than its
//! siblings do.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use fastrand::Rng;
use rayon::prelude::*;

use super::quiescence::{MATE, after_move};
use super::sample::Sample;
use crate::board::{Move, Position};
use crate::engine::eval::Evaluator;
use crate::engine::eval::own::{Accumulators, Network, Weights};
use crate::engine::search::see;
use crate::formats::record::read_games;

/// The siblings that a move is compared with. The others are too plainly worse to teach anything.
const SIBLINGS: usize = 11;
/// Siblings are drawn by their value, at this temperature, among those within the margin.
const TEMPERATURE: f32 = 60.0;
const MARGIN: i32 = 400;
/// One game in this many is held out.
const HELD_OUT_EVERY: usize = 50;

/// A game's start, and its moves, each with whether no earlier game made it in that position.
struct RealGame(Position, Vec<(Move, bool)>);

fn read_records(files: &[PathBuf]) -> Result<Vec<RealGame>> {
    let (mut games, mut seen) = (Vec::new(), HashSet::new());
    for path in files {
        read_games(path, None, |record| {
            let game = record.game();
            let played = game.positions().iter().zip(game.moves());
            let moves =
                played.map(|(position, &mv)| (mv, seen.insert((position.key(), mv)))).collect();
            games.push(RealGame(game.positions()[0], moves));
            Ok(())
        })?;
    }
    Ok(games)
}

#[derive(Default)]
pub struct Comparisons {
    pub training: Vec<Sample>,
    pub held_out: Vec<Sample>,
}

impl Comparisons {
    /// Chooses the siblings, and the quiet ends of all the lines, by `weights`.
    pub fn read(files: &[PathBuf], weights: &Weights, seed: u64) -> Result<Self> {
        let (games, network) = (read_records(files)?, Arc::new(Network::new(weights)?));
        let of_game = |evaluator: &mut Evaluator,
                       (number, RealGame(start, moves)): (usize, &RealGame)| {
            let (mut position, mut random) = (*start, Rng::with_seed(seed ^ number as u64).fork());
            let mut samples = Vec::new();
            for &(mv, is_new) in moves {
                samples.extend(
                    is_new.then(|| compare(evaluator, &position, mv, &mut random)).flatten(),
                );
                position = position.after(mv);
            }
            samples
        };
        let all: Vec<_> = games
            .par_iter()
            .enumerate()
            .map_init(|| Evaluator::Own(Accumulators::new(network.clone())), of_game)
            .collect();
        let mut comparisons = Self::default();
        for (number, samples) in (1_usize..).zip(all) {
            let Self { training, held_out } = &mut comparisons;
            if number.is_multiple_of(HELD_OUT_EVERY) { held_out } else { training }.extend(samples);
        }
        Ok(comparisons)
    }
}

/// `None` if a mate decides the matter, or if no sibling comes close.
fn compare(
    evaluator: &mut Evaluator,
    root: &Position,
    played: Move,
    random: &mut Rng,
) -> Option<Sample> {
    evaluator.reset(root);
    let (value, line) = after_move(evaluator, root, played, -MATE);
    if value.abs() == MATE {
        return None;
    }
    let (mut siblings, floor) = (Vec::new(), value - MARGIN);
    for &mv in root.legal_moves().iter() {
        if mv == played || mv.declines_needlessly(root.mover(mv)) || !see::see_ge(root, mv, -MARGIN)
        {
            continue;
        }
        let (value, line) = after_move(evaluator, root, mv, floor);
        if value > floor && value < MATE {
            // The largest sums with Gumbel noise are a draw from the softmax.
            let noise = -TEMPERATURE * (-random.f32().max(f32::MIN_POSITIVE).ln()).ln();
            siblings.push((value + noise as i32, line));
        }
    }
    siblings.sort_by_key(|&(drawn, ..)| -drawn);
    siblings.truncate(SIBLINGS);
    let lines = [line].into_iter().chain(siblings.into_iter().map(|(_, line)| line)).collect();
    Some(Sample { root: *root, lines, target: None }).filter(|sample| sample.lines.len() > 1)
}
