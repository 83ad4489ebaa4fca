//! What the trainer learns from: quiet positions, each with a value or ranked above others.

use arrayvec::ArrayVec;
use smallvec::SmallVec;

use crate::board::{Move, Position};

/// The moves from a sample's root to a quiet position.
pub type Line = ArrayVec<Move, 8>;

#[derive(Clone)]
pub struct Sample {
    pub root: Position,
    /// The lines of a comparison have most of their rows in common, which are then summed once.
    pub lines: SmallVec<[Line; 1]>,
    /// The root's mover's chance of winning, at the end of the only line. With none, the end of the
    /// first line should be better for that side than those of the others.
    pub target: Option<f32>,
}
