//! What the nodes of the current line tell those above and below them.

use super::history::{Action, Context, Contexts, LOOK_BACK};
use super::score::Value;
use crate::board::{Move, Piece};

#[derive(Clone, Copy, Default)]
pub struct Frame {
    /// The move being searched; `None` for a pass.
    pub played: Option<Played>,
    pub context: Context,
    /// How many moves have been tried, that one included.
    pub moves: i32,
    /// The corrected static evaluation; `None` in check.
    pub eval: Option<Value>,
    /// The last quiet move that caused a cutoff at this ply.
    pub killer: Option<Move>,
    /// By how many plies that move is being reduced.
    pub reduction: i32,
    /// The cutoffs at this ply, since the node two plies up began.
    pub cutoffs: i32,
}

#[derive(Clone, Copy)]
pub struct Played {
    pub mv: Move,
    pub action: Action,
    pub victim: Option<Piece>,
}

/// A frame for each ply. Looking back past the root wraps to frames that stay blank.
pub struct Frames(Box<[Frame; 256]>);

impl Frames {
    pub fn new() -> Self {
        Self(Box::new([Frame::default(); 256]))
    }

    #[inline(always)]
    pub fn at(&mut self, ply: usize) -> &mut Frame {
        &mut self.0[ply % 256]
    }

    #[inline(always)]
    pub fn before(&self, ply: usize, plies: usize) -> &Frame {
        &self.0[ply.wrapping_sub(plies) % 256]
    }

    /// What a move at `ply` would be a sequel of.
    #[inline(always)]
    pub fn contexts(&self, ply: usize) -> Contexts {
        let [a, b, c] = LOOK_BACK;
        [self.before(ply, a).context, self.before(ply, b).context, self.before(ply, c).context]
    }
}
