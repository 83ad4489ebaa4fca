//! What the network should learn to say about a position.

use anyhow::Result;

use super::dataset::{Sampler, Stride};
use super::quiescence::leaf_after;
use crate::board::Position;
use crate::engine::eval::material::PAWN;
use crate::engine::eval::own::EVAL_PER_LOGIT;
use crate::formats::training::{Labelled, Run};

/// Scores beyond this are mates and the like, which say nothing about the evaluation.
const MAX_CENTIPAWNS: u16 = 25_000;
/// The result's share where nothing else carries it back.
const LONE_RESULT_SHARE: f32 = 0.25;
const FINISHING_LAMBDA: f32 = 0.98;
/// The error in the chance of winning at which the pseudo-Huber loss turns from square to linear.
const HUBER_DELTA: f32 = 0.05;

pub fn win_chance(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

pub fn chance_of(centipawns: i32) -> f32 {
    win_chance(centipawns as f32 * PAWN as f32 / 100.0 / EVAL_PER_LOGIT as f32)
}

/// A quiet position, and the mover's chance of winning that is to be learned.
#[derive(Clone, Copy)]
pub struct Sample {
    pub position: Position,
    pub target: f32,
    /// The same by the game's result alone.
    pub result: f32,
    /// Whether the loss is pseudo-Huber, rather than the squared error.
    pub is_robust: bool,
}

impl Sample {
    /// After a capture or a check, it is the quiet position that the exchange leads to. Material
    /// alone finds that, so a file always gives the same samples.
    pub fn of(labelled: &Labelled, target: f32, is_robust: bool) -> Option<Self> {
        let &Labelled { position, mv, result, .. } = labelled;
        let is_quiet = position.piece_on(mv.to()).is_none() && !position.is_in_check();
        let leaf = if is_quiet { position } else { leaf_after(&position, mv)? };
        let [target, result] = [target, chance_by(result)]
            .map(|chance| if leaf.turn() == position.turn() { chance } else { 1.0 - chance });
        Some(Self { position: leaf, target, result, is_robust })
    }

    pub fn by_result(self) -> Self {
        Self { target: self.result, is_robust: false, ..self }
    }

    /// The loss for predicting `chance`, and its slope by that.
    #[inline(always)]
    pub fn loss(&self, chance: f32) -> (f32, f32) {
        let error = chance - self.target;
        let root = if self.is_robust { (1.0 + (error / HUBER_DELTA).powi(2)).sqrt() } else { 1.0 };
        (2.0 * error * error / (1.0 + root), 2.0 * error / root)
    }
}

fn chance_by(result: i8) -> f32 {
    f32::from(result + 1) / 2.0
}

#[derive(Clone, Copy)]
pub struct Blend {
    /// How much of a position's target is that of the next one in its game.
    pub lambda: f32,
    /// A TD error `e` counts as `e / (1 + damping * |e|)`. A slow drift of the score is what the
    /// network missed, while a jump is most often a blunder that was still to come.
    pub damping: f32,
    pub result_share: Option<f32>,
}

impl Blend {
    /// The chances of winning to learn, where there is something to learn.
    ///
    /// Along a game they are the returns of TD(λ): a short search misses what the next few plies show, and the
    /// result is too far off to say much about one position.
    pub fn targets(self, positions: &[Labelled], is_game: bool) -> Vec<Option<f32>> {
        let lambda = if is_game { self.lambda } else { 0.0 };
        let result_share =
            self.result_share.unwrap_or(if lambda > 0.0 { 0.0 } else { LONE_RESULT_SHARE });
        let mut later = None;
        let target = |&Labelled { score, result, .. }: &Labelled| {
            let by_score = chance_of(score.into());
            let by_result = chance_by(result);
            let next = later.map_or(by_result, |theirs: f32| 1.0 - theirs);
            let error = next - by_score;
            let blended =
                *later.insert(by_score + lambda * error / (1.0 + self.damping * error.abs()));
            (score.unsigned_abs() <= MAX_CENTIPAWNS)
                .then_some(blended + result_share * (by_result - blended))
        };
        let mut targets: Vec<_> = positions.iter().rev().map(target).collect();
        targets.reverse();
        targets
    }

    /// Far from a damped target, the cause is most often a tactic that no evaluation can see. Other
    /// targets hold the result, which is seldom near their mean, and a robust loss would miss that.
    fn is_robust(self, is_game: bool) -> bool {
        is_game && self.lambda * self.damping > 0.0 && self.result_share.unwrap_or(0.0) == 0.0
    }
}

impl Sampler for Blend {
    type Sample = Sample;

    fn add_samples(&self, run: &Run, stride: Stride, samples: &mut Vec<Sample>) -> Result<()> {
        let positions = run.positions()?;
        let labelled = stride.of(positions.iter().zip(self.targets(&positions, run.is_game())));
        let is_robust = self.is_robust(run.is_game());
        samples.extend(
            labelled.filter_map(|(labelled, target)| Sample::of(labelled, target?, is_robust)),
        );
        Ok(())
    }

    /// Targets that look a few plies ahead have little noise, so every row can learn from them. But
    /// only the rest of the game shows what an attack or a castle is worth.
    fn finishing(self) -> Self {
        Self { lambda: FINISHING_LAMBDA, damping: 0.0, ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn game(scores_and_results: [(i16, i8); 3]) -> [Labelled; 3] {
        let (position, mv) = (Position::start(), "7g7f".parse().unwrap());
        scores_and_results.map(|(score, result)| Labelled { position, mv, score, result })
    }

    #[test]
    fn a_target_leans_toward_what_follows_in_its_game() {
        let game = game([(0, 1), (0, -1), (32_000, 1)]);
        let targets = |result_share, is_game| {
            Blend { lambda: 0.5, damping: 0.0, result_share }.targets(&game, is_game)
        };
        assert_eq!(targets(None, true), [Some(0.625), Some(0.25), None]);
        assert_eq!(targets(Some(0.5), true), [Some(0.8125), Some(0.125), None]);
        assert_eq!(targets(None, false), [Some(0.625), Some(0.375), None]);
    }

    #[test]
    fn only_damped_targets_of_games_have_a_loss_that_turns_linear() {
        let usual = Blend { lambda: 0.9, damping: 3.0, result_share: None };
        let others = [
            usual.finishing(),
            Blend { lambda: 0.0, ..usual },
            Blend { result_share: Some(0.1), ..usual },
        ];
        assert!(usual.is_robust(true) && !usual.is_robust(false));
        assert!(others.iter().all(|blend| !blend.is_robust(true)));

        let [start, ..] = game([(0, -1); 3]);
        let robust = Sample::of(&start, 0.0, true).unwrap();
        assert_eq!(robust.by_result().loss(0.5), (0.25, 1.0));
        let [(_, near), (_, far), (_, farther)] = [0.001, 0.5, 1.0].map(|error| robust.loss(error));
        assert!((near - 0.002).abs() < 1e-6 && farther / far < 1.01, "{near} {far} {farther}");
    }

    #[test]
    fn damping_shrinks_a_large_error_more_than_a_small_one() {
        let blend = Blend { lambda: 1.0, damping: 6.0, result_share: None };
        let targets = blend.targets(&game([(0, 1), (0, -1), (0, 1)]), true);
        // The errors are 1/2, -1/8 and 1/14, and count as 1/8, -1/14 and 1/20.
        for (target, change) in targets.into_iter().zip([1.0 / 20.0, -1.0 / 14.0, 1.0 / 8.0]) {
            assert!((target.unwrap() - 0.5 - change).abs() < 1e-6, "{target:?}");
        }
    }
}
