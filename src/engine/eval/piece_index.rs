//! Piece indices, which every kind of network numbers its rows by.
//!
//! From one side's perspective its own pieces are friends, and White's board is turned by 180
//! degrees. A piece index, which YaneuraOu calls a BonaPiece, numbers a piece on its square or in a
//! hand.

use std::hint::select_unpredictable;

use arrayvec::ArrayVec;

use crate::board::{Color, Move, Piece, PieceKind, Position, Square};

/// The indices of all pieces but the kings, whose own come next: the friend's, then the enemy's.
pub const NON_KING_INDICES: usize = 1548;
pub const PIECE_INDICES: usize = NON_KING_INDICES + 2 * Square::COUNT;
pub const FIRST_ON_BOARD: usize = 90;
/// For each kind, the first index in a friend's hand and in an enemy's, which follows at once.
const HANDS: [(u16, u16); 7] =
    [(1, 20), (39, 44), (49, 54), (59, 64), (79, 82), (85, 88), (69, 74)];
/// The index of a piece that is out of the game, as with a handicap.
pub const MISSING: usize = 0;
/// The pieces of a set, without the kings.
pub const PIECES_IN_SET: usize = 38;
/// The squares of files 1 to 5.
pub const RIGHT_SQUARES: usize = 45;

/// Where `perspective` sees its king. A side with none is judged as if it were at home.
#[inline(always)]
pub fn king_square(perspective: Color, position: &Position) -> usize {
    const HOME: usize = 44;
    position.king(perspective).map_or(HOME, |king| seen_from(perspective, king))
}

#[inline(always)]
pub fn mirrored_square(square: usize) -> usize {
    (square + 72).wrapping_sub(18 * usize::from(square as u8 / 9))
}

/// The indices of all the pieces of a set, but for a king that is absent.
pub fn all(perspective: Color, position: &Position) -> ArrayVec<usize, { PIECES_IN_SET + 2 }> {
    let on_board = |(square, piece)| Placed::on_board(piece, square).index(perspective, false);
    let mut indices: ArrayVec<_, _> = position.pieces().map(on_board).collect();
    let mut count = PIECES_IN_SET;
    for color in Color::ALL {
        count += usize::from(position.king(color).is_some());
        for kind in PieceKind::IN_HAND {
            let index =
                |others| Placed::in_hand(Piece::new(color, kind), others).index(perspective, false);
            indices.extend((0..position.hand(color).count(kind)).map(index));
        }
    }
    indices.extend(std::iter::repeat_n(MISSING, count - indices.len()));
    indices
}

/// `index` with left and right swapped.
pub fn mirrored(index: usize) -> usize {
    let Some(square) = index.checked_sub(FIRST_ON_BOARD).map(|index| index % Square::COUNT) else {
        return index;
    };
    index - square + mirrored_square(square)
}

#[inline(always)]
pub fn seen_from(perspective: Color, square: Square) -> usize {
    square.seen_by(perspective).index()
}

/// Kinds that move alike share their rows.
#[inline(always)]
pub const fn kind_order(kind: PieceKind) -> usize {
    const ORDER: [u8; PieceKind::SLOTS] = [0, 0, 1, 2, 3, 5, 7, 4, 9, 4, 4, 4, 4, 6, 8, 0];
    ORDER[kind.index()] as usize
}

/// For each piece as Black sees it, its first index on the board, and in a hand once unpromoted.
static FIRST: [[u16; 2]; Piece::SLOTS] = {
    let (mut first, mut kinds) = ([[0; 2]; Piece::SLOTS], PieceKind::ALL.as_slice());
    while let &[kind, ref rest @ ..] = kinds {
        let on_board = (FIRST_ON_BOARD + 2 * kind_order(kind) * Square::COUNT) as u16;
        let (friends, enemies) = HANDS[(kind.unpromoted().index() - 1) % HANDS.len()];
        first[Piece::new(Color::Black, kind).index()] = [on_board, friends];
        first[Piece::new(Color::White, kind).index()] = [on_board + Square::COUNT as u16, enemies];
        kinds = rest;
    }
    first
};

/// A piece on its square or in its owner's hand, before any perspective is chosen.
#[derive(Clone, Copy)]
pub struct Placed {
    piece: usize,
    /// A square's index. From 81 on, how many others of its kind are in the hand.
    place: usize,
}

impl Placed {
    /// A piece that is out of the game. Its index is [`MISSING`].
    pub const MISSING: Self = Self { piece: 0, place: Square::COUNT };

    #[inline(always)]
    pub fn on_board(piece: Piece, square: Square) -> Self {
        Self { piece: piece.index(), place: square.index() }
    }

    /// `others` of its kind are held besides.
    #[inline(always)]
    pub fn in_hand(piece: Piece, others: u8) -> Self {
        Self { piece: piece.index(), place: Square::COUNT + usize::from(others) }
    }

    /// Where the piece that makes the legal move `mv` leaves, and where it arrives.
    #[inline(always)]
    pub fn moved(before: &Position, mv: Move) -> [Self; 2] {
        let (mover, origin) = (before.mover(mv), mv.origin_index());
        let held = Square::COUNT - 1 + usize::from(before.hand(before.turn()).count_like(mover));
        let place = select_unpredictable(origin < Square::COUNT, origin, held);
        let arrived = Self::on_board(mover.promoted_if(mv.is_promotion()), mv.to());
        [Self { piece: mover.index(), place }, arrived]
    }

    /// The same for the piece that `mv` captures, if any.
    #[inline(always)]
    pub fn captured(before: &Position, mv: Move) -> Option<[Self; 2]> {
        let victim = before.piece_on(mv.to())?;
        let place = Square::COUNT + usize::from(before.hand(before.turn()).count_like(victim));
        let held = Self { piece: victim.index() ^ PieceKind::SLOTS, place };
        Some([Self::on_board(victim, mv.to()), held])
    }

    /// Its piece index from `perspective`, which may see left and right swapped.
    #[inline(always)]
    pub fn index(self, perspective: Color, is_mirrored: bool) -> usize {
        let first = FIRST[(self.piece ^ (PieceKind::SLOTS * perspective.index())) % Piece::SLOTS];
        // Computed, as a table would seldom be in the first cache.
        let place = select_unpredictable(is_mirrored, mirrored_square(self.place), self.place);
        let turned = (Square::COUNT - 1).wrapping_sub(place);
        let square = select_unpredictable(perspective == Color::Black, place, turned);
        let is_held = self.place >= Square::COUNT;
        let others = self.place.wrapping_sub(Square::COUNT);
        usize::from(first[usize::from(is_held)]) + select_unpredictable(is_held, others, square)
    }
}
