//! The search stack: what the nodes of the current line tell those above and below them.

use crate::board::{Game, Move, Piece};
use crate::engine::search::ordering::history::{
    CONTINUATION_PLIES, Continuations, MoveIndex, PieceTo,
};
use crate::engine::search::score::Value;

#[derive(Clone, Copy, Default)]
pub struct StackEntry {
    /// The move being searched; `None` for a pass.
    pub played: Option<Played>,
    pub piece_to: PieceTo,
    /// How many moves have been tried, that one included.
    pub moves: i32,
    /// That move's history.
    pub history: i32,
    /// The position is on a principal variation, or once was.
    pub tt_pv: bool,
    /// The line to here is the start of the last iteration's principal variation.
    pub follows_pv: bool,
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
    pub index: MoveIndex,
    pub victim: Option<Piece>,
}

/// An entry for each ply. Looking back past the root wraps to entries that have only the game's
/// last moves, for the continuation history.
pub struct Stack(Box<[StackEntry; 256]>);

impl Stack {
    /// The stack of a search of the last position of `game`.
    pub fn after(game: &Game) -> Self {
        let [.., farthest] = CONTINUATION_PLIES;
        let mut stack = Self(Box::new([StackEntry::default(); 256]));
        let played = game.moves().iter().zip(game.positions()).rev();
        for (entry, (&mv, before)) in stack.0.iter_mut().rev().zip(played).take(farthest) {
            entry.piece_to = PieceTo::new(before.arriving(mv), mv.to());
        }
        stack
    }

    #[inline(always)]
    pub fn at(&mut self, ply: usize) -> &mut StackEntry {
        &mut self.0[ply % 256]
    }

    #[inline(always)]
    pub fn before(&self, ply: usize, plies: usize) -> &StackEntry {
        &self.0[ply.wrapping_sub(plies) % 256]
    }

    /// The earlier moves that index the continuation history at `ply`.
    #[inline(always)]
    pub fn continuations(&self, ply: usize) -> Continuations {
        let [a, b, c] = CONTINUATION_PLIES;
        [self.before(ply, a).piece_to, self.before(ply, b).piece_to, self.before(ply, c).piece_to]
    }
}
