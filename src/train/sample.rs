//! A position as the trainer sees it.

use super::game_file::Labelled;
use crate::board::Color;
use crate::eval::material::PAWN;
use crate::eval::nnue::features::{self, Features, PIECES_IN_SET};
use crate::eval::nnue::own::EVAL_PER_LOGIT;

/// Scores beyond this are mates and the like, which say nothing about the evaluation.
const MAX_CENTIPAWNS: u16 = 25_000;

#[derive(Clone, Copy)]
pub struct Sample {
    /// The rows that the side to move sums, and those of the other side.
    pub rows: [[u16; PIECES_IN_SET + 2]; 2],
    /// The chance of winning to learn.
    pub target: f32,
}

pub fn win_chance(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

impl Sample {
    /// `None` unless the position is quiet: the search never trusts an evaluation of any other.
    ///
    /// The network mirrors by the king's wing, which leaves a king on the middle file free to be
    /// seen either way. `mirror` chooses.
    pub fn new(labelled: &Labelled, result_share: f32, mirror: bool) -> Option<Self> {
        let Labelled { ref position, mv, score, result } = *labelled;
        if position.piece_on(mv.to()).is_some()
            || score.unsigned_abs() > MAX_CENTIPAWNS
            || position.is_in_check()
        {
            return None;
        }
        let rows =
            |view: Color| {
                let is_mirrored = Features::Mirrored.bucket(view, position) == 1
                    || (mirror && position.king(view)?.file() == 5);
                let places = features::all(view, position).into_inner().ok()?;
                Some(places.map(
                    |place| if is_mirrored { features::mirrored(place) } else { place } as u16,
                ))
            };
        let by_score = win_chance(f32::from(score) * PAWN as f32 / 100.0 / EVAL_PER_LOGIT as f32);
        let by_result = f32::from(result + 1) / 2.0;
        let target = by_score + result_share * (by_result - by_score);
        Some(Self { rows: [rows(position.turn())?, rows(!position.turn())?], target })
    }
}
