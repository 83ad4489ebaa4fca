//! How pieces move, square by square. The tables are built from this at compile time.

use crate::board::bitboard::Dense;
use crate::board::{Color, Piece, PieceKind, Square};

/// A step in files and ranks. Black's forward is rank -1.
pub type Step = (i8, i8);

/// The eight directions: diagonals, then orthogonals. Directions `n` and `n ^ 3` are opposite.
pub const DIRECTIONS: [Step; 8] =
    [(-1, -1), (1, -1), (-1, 1), (1, 1), (0, -1), (-1, 0), (1, 0), (0, 1)];
const DIAGONALS: &[Step] = DIRECTIONS.split_at(4).0;
const ORTHOGONALS: &[Step] = DIRECTIONS.split_at(4).1;

/// The single steps of Black's piece of `kind`, and the directions in which it slides.
const fn steps_and_slides(kind: PieceKind) -> (&'static [Step], &'static [Step]) {
    use PieceKind::*;
    match kind {
        Pawn => (&[(0, -1)], &[]),
        Lance => (&[], &[(0, -1)]),
        Knight => (&[(-1, -2), (1, -2)], &[]),
        Silver => (&[(-1, -1), (0, -1), (1, -1), (-1, 1), (1, 1)], &[]),
        Bishop => (&[], DIAGONALS),
        Rook => (&[], ORTHOGONALS),
        King => (&DIRECTIONS, &[]),
        Horse => (ORTHOGONALS, DIAGONALS),
        Dragon => (DIAGONALS, ORTHOGONALS),
        Gold | Tokin | PromotedLance | PromotedKnight | PromotedSilver => {
            (&[(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (0, 1)], &[])
        }
    }
}

/// The squares from `from` along `step`, up to and including the first one in `occupied`.
pub const fn ray(from: Square, step: Step, occupied: Dense) -> Dense {
    let (mut squares, mut square) = (0, from);
    while let Some(next) = square.offset(step.0, step.1) {
        squares |= 1 << next.index();
        if squares & occupied != 0 {
            break;
        }
        square = next;
    }
    squares
}

/// The rays along `step` and against it.
pub const fn line(from: Square, step: Step, occupied: Dense) -> Dense {
    ray(from, step, occupied) | ray(from, (-step.0, -step.1), occupied)
}

/// The squares that `piece` attacks from `from`.
pub const fn attacks(piece: Piece, from: Square, occupied: Dense) -> Dense {
    const fn rays(piece: Piece, from: Square, mut steps: &[Step], occupied: Dense) -> Dense {
        let forward = if matches!(piece.color(), Color::Black) { 1 } else { -1 };
        let mut squares = 0;
        while let [(files, ranks), rest @ ..] = steps {
            squares |= ray(from, (*files, *ranks * forward), occupied);
            steps = rest;
        }
        squares
    }
    let (steps, slides) = steps_and_slides(piece.kind());
    // A step is a slide on a full board.
    rays(piece, from, steps, Dense::MAX) | rays(piece, from, slides, occupied)
}
