//! Static evaluation, behind one incremental interface.

mod handwritten;
pub mod material;

use crate::board::cpu::Cpu;
use crate::board::{Move, Position};

/// What positions are judged by. Clones share their data.
#[derive(Clone, Default)]
pub enum Model {
    #[default]
    Handwritten,
}

/// Follows one search as it makes and takes back moves. A pass needs no call.
pub enum Evaluator {
    Handwritten,
}

impl Evaluator {
    pub fn new(model: &Model) -> Self {
        match model {
            Model::Handwritten => Self::Handwritten,
        }
    }

    /// Starts again, from a position that need not be related to the last.
    pub fn reset(&mut self) {}

    /// Notes that `mv` is played in `before`.
    #[inline(always)]
    pub fn push(&mut self, _before: &Position, _mv: Move) {}

    #[inline(always)]
    pub fn pop(&mut self) {}

    /// The worth of `position`, which the pushed moves led to, for the side to move.
    #[inline(always)]
    pub fn evaluate(&mut self, cpu: impl Cpu, position: &Position) -> i32 {
        match self {
            Self::Handwritten => handwritten::evaluate(cpu, position),
        }
    }
}
