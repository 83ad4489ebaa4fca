//! How pieces move, square by square. The tables are built from this at compile time.
//!
//! The compiler interprets this code, and a call costs it as much as many steps of arithmetic. So
//! the walk uses plain numbers, and every other table starts from [`ON_EMPTY_BOARD`].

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

/// The attacks of each piece from each square, by their indices.
pub static ON_EMPTY_BOARD: [[Dense; Square::COUNT]; Piece::SLOTS] = table!([0; Square::COUNT]; Piece::SLOTS, |slot| match Piece::in_slot(slot) {
    Some(piece) => attacks(piece, 0),
    None => [0; Square::COUNT],
});

/// The squares from the one numbered `from` along `step`, up to and including the first one in
/// `occupied`.
pub const fn ray(from: usize, step: Step, occupied: Dense) -> Dense {
    let (mut file, mut rank, mut squares) = (from as i8 / 9, from as i8 % 9, 0);
    loop {
        file += step.0;
        rank += step.1;
        if file as u8 > 8 || rank as u8 > 8 || squares & occupied != 0 {
            return squares;
        }
        squares |= 1 << (9 * file + rank);
    }
}

/// The rays along `step` and against it.
pub const fn line(from: usize, step: Step, occupied: Dense) -> Dense {
    ray(from, step, occupied) | ray(from, (-step.0, -step.1), occupied)
}

/// The squares that `piece` attacks from each square.
pub const fn attacks(piece: Piece, occupied: Dense) -> [Dense; Square::COUNT] {
    const fn add(sets: &mut [Dense; Square::COUNT], color: Color, steps: &[Step], occupied: Dense) {
        let [(files, ranks), rest @ ..] = steps else { return };
        let step = (*files, if matches!(color, Color::Black) { *ranks } else { -*ranks });
        let mut from = 0;
        while from < Square::COUNT {
            sets[from] |= ray(from, step, occupied);
            from += 1;
        }
        add(sets, color, rest, occupied);
    }
    let ((steps, slides), mut sets) = (steps_and_slides(piece.kind()), [0; Square::COUNT]);
    // A step is a slide on a full board.
    add(&mut sets, piece.color(), steps, Dense::MAX);
    add(&mut sets, piece.color(), slides, occupied);
    sets
}
