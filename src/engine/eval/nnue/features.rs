//! Feature indices: which row of the feature transformer stands for which piece.
//!
//! From one side's perspective its own pieces are friends, and White's board is turned by 180
//! degrees. A piece index, which YaneuraOu calls a BonaPiece, numbers a piece on its square or in a
//! hand. A feature set combines it with the square of the perspective's king.

use std::fmt;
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
const RIGHT_SQUARES: usize = 45;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FeatureSet {
    /// A row for each piece index.
    Kp,
    /// Ours: as `Kp`, and mirrored when the perspective's king is on files 6 to 9.
    MirroredKp,
    /// Those rows for each square of the perspective's king, and none for a king itself.
    HalfKp,
    /// As `HalfKp`, mirrored.
    HalfKpVm,
    /// As `HalfKp`, for each count of the friends and enemies that attack the piece, up to two.
    HalfKpe9,
    /// As `HalfKp`, with rows for the kings; then that mirrored.
    HalfKa1,
    HalfKaHm1,
    /// The same two, with one plane for both kings.
    HalfKa2,
    HalfKaHm2,
}

/// What a perspective's king decides.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct KingBucket {
    /// Which set of rows is used.
    pub number: u8,
    pub is_mirrored: bool,
}

impl FeatureSet {
    pub const OF_NN_BIN: [Self; 8] = [
        Self::Kp,
        Self::HalfKp,
        Self::HalfKpVm,
        Self::HalfKpe9,
        Self::HalfKa1,
        Self::HalfKaHm1,
        Self::HalfKa2,
        Self::HalfKaHm2,
    ];

    /// How many rows there are in all.
    pub fn count(self) -> usize {
        let planes = if self == Self::HalfKpe9 { 9 } else { 1 };
        planes * self.buckets() * self.rows_per_bucket()
    }

    fn is_mirrored(self) -> bool {
        matches!(self, Self::MirroredKp | Self::HalfKpVm | Self::HalfKaHm1 | Self::HalfKaHm2)
    }

    pub fn buckets(self) -> usize {
        match self {
            Self::Kp | Self::MirroredKp => 1,
            _ if self.is_mirrored() => RIGHT_SQUARES,
            _ => Square::COUNT,
        }
    }

    #[inline(always)]
    pub fn rows_per_bucket(self) -> usize {
        match self {
            Self::HalfKp | Self::HalfKpVm | Self::HalfKpe9 => NON_KING_INDICES,
            Self::HalfKa2 | Self::HalfKaHm2 => NON_KING_INDICES + Square::COUNT,
            _ => PIECE_INDICES,
        }
    }

    /// The bucket of a king on `king`, a result of [`king_square`].
    pub fn bucket(self, king: usize) -> KingBucket {
        let is_mirrored = self.is_mirrored() && king >= RIGHT_SQUARES;
        let king = if is_mirrored { mirrored_square(king) } else { king };
        KingBucket { number: (king % self.buckets()) as u8, is_mirrored }
    }

    /// The row of `piece_index` within a bucket, if it has one.
    #[inline(always)]
    pub fn row(self, piece_index: usize) -> Option<usize> {
        match self.rows_per_bucket() {
            rows if piece_index < rows => Some(piece_index),
            NON_KING_INDICES => None,
            _ => Some(piece_index - Square::COUNT),
        }
    }
}

impl fmt::Display for FeatureSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Kp => "K-P",
            Self::MirroredKp => "mirrored K-P",
            Self::HalfKp => "HalfKP",
            Self::HalfKpVm => "HalfKP_vm",
            Self::HalfKpe9 => "HalfKPE9",
            Self::HalfKa1 => "HalfKA1",
            Self::HalfKaHm1 => "HalfKA_hm1",
            Self::HalfKa2 => "HalfKA2",
            Self::HalfKaHm2 => "HalfKA_hm2",
        })
    }
}

/// Where `perspective` sees its king. A side with none is judged as if it were at home.
#[inline(always)]
pub fn king_square(perspective: Color, position: &Position) -> usize {
    const HOME: usize = 44;
    position.king(perspective).map_or(HOME, |king| seen_from(perspective, king))
}

/// Whether our own networks mirror the board for `perspective`.
#[inline(always)]
pub fn is_mirrored(perspective: Color, position: &Position) -> bool {
    king_square(perspective, position) >= RIGHT_SQUARES
}

#[inline(always)]
fn mirrored_square(square: usize) -> usize {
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
