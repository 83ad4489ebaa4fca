//! Which row of a network stands for which piece.
//!
//! A view is one side's: its pieces are friends, and White's board is turned by 180 degrees.

use std::fmt;

use arrayvec::ArrayVec;

use crate::board::{Color, Move, Piece, PieceKind, Position, Square};

/// The rows of all pieces but the kings, whose own come next.
const PIECE_ROWS: usize = 1548;
pub const PLACES: usize = PIECE_ROWS + 2 * Square::COUNT;
pub const FIRST_ON_BOARD: usize = 90;
/// For each kind, the first place in a friend's hand and in an enemy's, which follows at once.
const HANDS: [(usize, usize); 7] =
    [(1, 20), (39, 44), (49, 54), (59, 64), (79, 82), (85, 88), (69, 74)];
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
    /// As `Kp`, with left and right swapped when the view's own king is on its left wing.
    Mirrored,
}

impl Features {
    /// How many rows there are in all.
    pub fn count(self) -> usize {
        self.buckets() * self.rows_per_bucket()
    }

    pub fn buckets(self) -> usize {
        match self {
            Self::Kp => 1,
            Self::HalfKp => Square::COUNT,
            Self::Mirrored => 2,
        }
    }

    #[inline(always)]
    fn rows_per_bucket(self) -> usize {
        if self == Self::HalfKp { PIECE_ROWS } else { PLACES }
    }

    /// Which set of rows `view` uses. A side with no king is judged as if it were at home.
    #[inline(always)]
    pub fn bucket(self, view: Color, position: &Position) -> usize {
        const HOME: usize = 44;
        self.bucket_at(position.king(view).map_or(HOME, |king| seen_from(view, king)))
    }

    #[inline(always)]
    fn bucket_at(self, king: usize) -> usize {
        match self {
            Self::Kp => 0,
            Self::HalfKp => king,
            Self::Mirrored => usize::from(king / 9 > 4),
        }
    }

    /// Whether `mv`, a move of the king of `view`, takes it to another bucket.
    #[inline(always)]
    pub fn changes_bucket(self, view: Color, mv: Move) -> bool {
        let bucket = |square| self.bucket_at(seen_from(view, square));
        mv.from().map(bucket) != Some(bucket(mv.to()))
    }

    /// The row of `place`, a number from this module, if it has one.
    #[inline(always)]
    pub fn row(self, bucket: usize, place: usize) -> Option<usize> {
        (place < self.rows_per_bucket()).then_some(bucket * self.rows_per_bucket() + place)
    }
}

impl fmt::Display for Features {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Kp => "K-P",
            Self::HalfKp => "HalfKP",
            Self::Mirrored => "mirrored K-P",
        })
    }
}

/// The places of all the pieces of a set, but for a king that is absent.
pub fn all(view: Color, position: &Position) -> ArrayVec<usize, { PIECES_IN_SET + 2 }> {
    let mut places: ArrayVec<_, _> =
        position.pieces().map(|(square, piece)| on_board(view, piece, square)).collect();
    let mut count = PIECES_IN_SET;
    for color in Color::ALL {
        count += usize::from(position.king(color).is_some());
        for kind in PieceKind::IN_HAND {
            let place = |others| in_hand(view, Piece::new(color, kind), others);
            places.extend((0..position.hand(color).count(kind)).map(place));
        }
    }
    places.extend(std::iter::repeat_n(MISSING, count - places.len()));
    places
}

/// `place` with left and right swapped.
pub fn mirrored(place: usize) -> usize {
    let Some(square) = place.checked_sub(FIRST_ON_BOARD).map(|index| index % Square::COUNT) else {
        return place;
    };
    place - square + (8 - square / 9) * 9 + square % 9
}

/// `place` as the other side sees it.
pub fn turned(place: usize) -> usize {
    if let Some(index) = place.checked_sub(FIRST_ON_BOARD) {
        let (piece, square) = (index / Square::COUNT, index % Square::COUNT);
        return FIRST_ON_BOARD + (piece ^ 1) * Square::COUNT + Square::COUNT - 1 - square;
    }
    match HANDS.into_iter().filter(|&(friends, _)| friends <= place).max() {
        Some((friends, enemies)) if place < enemies => place + enemies - friends,
        Some((friends, enemies)) => place + friends - enemies,
        None => place,
    }
}

#[inline(always)]
fn seen_from(view: Color, square: Square) -> usize {
    if view == Color::Black { square } else { square.flipped() }.index()
}

/// Kinds that move alike share their rows.
#[inline(always)]
pub fn kind_order(kind: PieceKind) -> usize {
    use PieceKind::*;
    match kind {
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
    }
}

/// The place of `piece` on `square`.
#[inline(always)]
pub fn on_board(view: Color, piece: Piece, square: Square) -> usize {
    FIRST_ON_BOARD
        + (2 * kind_order(piece.kind()) + usize::from(piece.color() != view)) * Square::COUNT
        + seen_from(view, square)
}

/// The place of `piece` in its owner's hand, where `others` of its kind are held besides.
#[inline(always)]
pub fn in_hand(view: Color, piece: Piece, others: u8) -> usize {
    let (friends, enemies) = HANDS[(piece.kind().index() - 1).min(HANDS.len() - 1)];
    usize::from(others) + if piece.color() == view { friends } else { enemies }
}
