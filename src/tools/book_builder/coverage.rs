//! How far a book keeps up with games.

use std::fmt;

use anyhow::Result;

use crate::board::Game;
use crate::formats::book::{Book, Faults};

const MEASURES: [&str; 3] = [
    "the last position that the book has",
    "the last move that the book has",
    "the end of the unbroken run of positions",
];

/// For each of [`MEASURES`], each game's ply, counted from 1.
#[derive(Default)]
pub struct Coverage([Vec<usize>; MEASURES.len()]);

impl Coverage {
    pub fn add(&mut self, book: &mut Book, game: &Game, warn: fn(Faults)) -> Result<()> {
        let (mut last_position, mut last_move, mut run) = (0, 0, 0);
        for (ply, (position, mv)) in (1..).zip(game.positions().iter().zip(game.moves())) {
            let (moves, faults) = book.probe(position)?;
            warn(faults);
            if !moves.is_empty() {
                (last_position, run) = (ply, run + usize::from(run + 1 == ply));
            }
            if moves.iter().any(|one| one.mv == *mv) {
                last_move = ply;
            }
        }
        self.0.iter_mut().zip([last_position, last_move, run]).for_each(|(all, ply)| all.push(ply));
        Ok(())
    }
}

impl fmt::Display for Coverage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "In {} games, the median ply, and the quartiles:", self.0[0].len())?;
        for (measure, mut plies) in MEASURES.into_iter().zip(self.0.clone()) {
            plies.sort_unstable();
            let [low, median, high] = [1, 2, 3].map(|quarter| {
                plies.get(plies.len().saturating_sub(1) * quarter / 4).unwrap_or(&0)
            });
            writeln!(f, "{median:>3} ({low} to {high}) {measure}")?;
        }
        Ok(())
    }
}
