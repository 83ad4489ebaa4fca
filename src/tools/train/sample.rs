//! A position as the trainer sees it.

use crate::board::{Color, Move, Position, Square};
use crate::engine::eval::nnue::features;

#[derive(Clone)]
pub struct Sample {
    pub position: Position,
    /// A king on the middle file could as well see the board mirrored, and this says whether it does.
    pub is_flipped: bool,
    /// The chance of winning to learn.
    pub target: f32,
}

impl Sample {
    /// `None` unless the position is quiet: the search never trusts an evaluation of any other.
    pub fn new(position: &Position, best: Move, target: f32) -> Option<Self> {
        let is_quiet = position.piece_on(best.to()).is_none() && !position.is_in_check();
        let has_kings = Color::ALL.into_iter().all(|side| position.king(side).is_some());
        (is_quiet && has_kings).then_some(Self { position: *position, is_flipped: false, target })
    }

    /// Whether the side to move sees the board mirrored, and whether the other does.
    #[inline(always)]
    pub fn mirrors(&self) -> [bool; 2] {
        let position = &self.position;
        [position.turn(), !position.turn()].map(|side| {
            features::is_mirrored(side, position)
                || self.is_flipped && position.king(side).map(Square::file) == Some(5)
        })
    }
}
