//! Which row of a network stands for which piece.
//!
//! A view is one side's: its pieces are friends, and White's board is turned by 180 degrees.

use std::fmt;

use crate::board::{Color, Piece, PieceKind, Position, Square};

/// The rows of all pieces but the kings, whose own come next.
const PIECE_ROWS: usize = 1548;
/// The row of a piece that is in no place at all, as in a handicap game.
pub const MISSING: usize = 0;
/// The pieces of a set, without the kings.
pub const PIECES_IN_SET: usize = 38;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Features {
    /// A row for each piece in each place.
    Kp,
    /// All those rows for each square of the view's own king, and none for a king itself.
    HalfKp,
}

impl Features {
    pub fn count(self) -> usize {
        match self {
            Self::Kp => PIECE_ROWS + 2 * Square::COUNT,
            Self::HalfKp => PIECE_ROWS * Square::COUNT,
        }
    }

    pub fn buckets(self) -> usize {
        if self == Self::Kp { 1 } else { Square::COUNT }
    }

    /// Which set of rows `view` uses. A side with no king is judged as if it were at home.
    #[inline(always)]
    pub fn bucket(self, view: Color, position: &Position) -> usize {
        const HOME: usize = 44;
        match self {
            Self::Kp => 0,
            Self::HalfKp => position.king(view).map_or(HOME, |king| seen_from(view, king)),
        }
    }

    /// The row of `place`, a number from this module, if it has one.
    #[inline(always)]
    pub fn row(self, bucket: usize, place: usize) -> Option<usize> {
        (self == Self::Kp || place < PIECE_ROWS).then_some(bucket * PIECE_ROWS + place)
    }
}

impl fmt::Display for Features {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(if *self == Self::Kp { "K-P" } else { "HalfKP" })
    }
}

#[inline(always)]
fn seen_from(view: Color, square: Square) -> usize {
    if view == Color::Black { square.index() } else { Square::COUNT - 1 - square.index() }
}

/// The place of `piece` on `square`.
#[inline(always)]
pub fn on_board(view: Color, piece: Piece, square: Square) -> usize {
    use PieceKind::*;
    const FIRST: usize = 90;
    let order = match piece.kind() {
        Pawn => 0,
        Lance => 1,
        Knight => 2,
        Silver => 3,
        Gold | Tokin | PromotedLance | PromotedKnight | PromotedSilver => 4,
        Bishop => 5,
        Horse => 6,
        Rook => 7,
        Dragon => 8,
        King => 9,
    };
    FIRST
        + (2 * order + usize::from(piece.color() != view)) * Square::COUNT
        + seen_from(view, square)
}

/// The place of `piece` in its owner's hand, where `others` of its kind are held besides.
#[inline(always)]
pub fn in_hand(view: Color, piece: Piece, others: u8) -> usize {
    let (friends, enemies) = match piece.kind() {
        PieceKind::Pawn => (1, 20),
        PieceKind::Lance => (39, 44),
        PieceKind::Knight => (49, 54),
        PieceKind::Silver => (59, 64),
        PieceKind::Gold => (69, 74),
        PieceKind::Bishop => (79, 82),
        _ => (85, 88),
    };
    usize::from(others) + if piece.color() == view { friends } else { enemies }
}
