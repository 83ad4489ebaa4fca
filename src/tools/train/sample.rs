//! A position as the trainer sees it.

use once_cell::sync::Lazy;

use crate::board::{Move, Position, Square};
use crate::engine::eval::nnue::features::{self, PIECE_INDICES, PIECES_IN_SET};
use crate::engine::eval::nnue::threats::{self, ThreatList};

const PIECES: usize = PIECES_IN_SET + 2;

/// What each piece index of the mover's perspective becomes for each side, plain and mirrored.
static PERSPECTIVES: Lazy<[[[u16; PIECE_INDICES.next_power_of_two()]; 2]; 2]> = Lazy::new(|| {
    [false, true].map(|is_turned| {
        [false, true].map(|is_mirrored| {
            std::array::from_fn(|index| {
                let index = index % PIECE_INDICES;
                let index = if is_turned { features::turned(index) } else { index };
                (if is_mirrored { features::mirrored(index) } else { index }) as u16
            })
        })
    })
});

#[derive(Clone)]
#[repr(C)]
pub struct Sample {
    /// From the perspective of the side to move.
    indices: [u16; PIECES],
    /// For the side to move and the other, whether its perspective is mirrored, and whether it could as
    /// well be either way, as its king is on the middle file.
    mirrors: [(bool, bool); 2],
    /// Those of the side to move and of the other, as each sees them.
    pub threats: [ThreatList; 2],
    /// The chance of winning to learn.
    pub target: f32,
}

impl Sample {
    /// `None` unless the position is quiet: the search never trusts an evaluation of any other.
    pub fn new(position: &Position, best: Move, target: f32) -> Option<Self> {
        if position.piece_on(best.to()).is_some() || position.is_in_check() {
            return None;
        }
        let us = position.turn();
        let indices = features::all(us, position).into_inner().ok()?.map(|index| index as u16);
        let mirrors = [us, !us].map(|perspective| {
            let is_central = position.king(perspective).map(Square::file) == Some(5);
            (features::is_mirrored(perspective, position), is_central)
        });
        let threats = threats::of(position, mirrors.map(|(is_mirrored, _)| is_mirrored));
        Some(Self { indices, mirrors, threats, target })
    }

    /// Mirrors the perspectives that are free to be mirrored.
    pub fn mirror(&mut self) {
        for ((is_mirrored, is_free), threats) in self.mirrors.iter_mut().zip(&mut self.threats) {
            if *is_free {
                *is_mirrored ^= true;
                threats.iter_mut().for_each(|row| *row = threats::mirrored((*row).into()) as u16);
            }
        }
    }

    /// The indices as the side to move sees them, and as the other side does.
    #[inline(always)]
    pub fn indices(&self) -> [[u16; PIECES]; 2] {
        let mut rows = [self.indices; 2];
        for side in 0..2 {
            let perspective = &PERSPECTIVES[side][usize::from(self.mirrors[side].0)];
            for row in &mut rows[side] {
                *row = perspective[usize::from(*row) % perspective.len()];
            }
        }
        rows
    }
}
