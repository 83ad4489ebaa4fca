//! Formations, written as Black builds them: `K2h S3h G4i`. For White they are turned round.

use super::{Color, Piece, PieceKind, Position, Square};

impl Square {
    /// This square as `color` sees it.
    #[inline(always)]
    pub(crate) fn seen_by(self, color: Color) -> Self {
        if color == Color::Black { self } else { self.flipped() }
    }
}

impl Position {
    /// Whether `color` has every piece of `formation` in its place.
    pub(crate) fn has_formation(&self, color: Color, formation: &str) -> bool {
        formation.split(' ').all(|word| {
            let kind =
                word.chars().next().and_then(PieceKind::from_letter).expect("a piece's letter");
            let square: Square = word[1..].parse().expect("a square");
            self.piece_on(square.seen_by(color)) == Some(Piece::new(color, kind))
        })
    }
}
