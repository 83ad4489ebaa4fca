//! A book of the moves that games played.

use std::collections::HashSet;

use super::LEAST_DEPTH;
use crate::board::Game;
use crate::formats::book::{BookMove, MemoryBook};

/// Counts the first `plies` moves of `game`, each once however often the game repeats it.
pub fn import(book: &mut MemoryBook, game: &Game, plies: usize) {
    let mut seen = HashSet::new();
    for (ply, (position, &mv)) in game.positions().iter().zip(game.moves()).enumerate().take(plies)
    {
        if seen.insert((position, mv)) {
            let reply = game.moves().get(ply + 1).copied();
            let (depth, count) = (Some(LEAST_DEPTH), Some(1));
            book.entry(position).add(BookMove { reply, depth, count, ..BookMove::new(mv) });
        }
    }
}
