//! Moves, and their USI notation.

use std::fmt;
use std::hint::select_unpredictable;
use std::num::NonZeroU16;
use std::str::FromStr;

use arrayvec::ArrayString;

use super::{Color, Piece, PieceKind, Square, excerpt};

/// A move on the board or a drop. It may be illegal: only a position can tell.
///
/// ```
/// use hisshi::board::{Move, PieceKind};
///
/// let promotion: Move = "8h2b+".parse()?;
/// assert!(promotion.is_promotion());
/// let drop: Move = "P*5e".parse()?;
/// assert_eq!((drop.from(), drop.dropped()), (None, Some(PieceKind::Pawn)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
// Bits 0-6: destination. Bits 7-13: origin, which is 80 + the kind for a drop. Bit 14: promotion.
// Bit 15 is always set, so that `Option<Move>` takes no more room.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct Move(NonZeroU16);

const FIELD: u16 = 127;
const ORIGIN_SHIFT: u16 = 7;
const PROMOTES: u16 = 1 << 14;
const PRESENT: NonZeroU16 = NonZeroU16::new(1 << 15).unwrap();
const LAST_SQUARE: u8 = Square::COUNT as u8 - 1;

impl Move {
    /// Whether it declines a promotion that would only add to the moves of `mover`.
    #[inline(always)]
    pub(crate) fn declines_needlessly(self, mover: Piece) -> bool {
        /// For each piece, a bit for each rank that makes it needless.
        static NEEDLESS: [u16; Piece::SLOTS] = table!(0; Piece::SLOTS, |slot| {
            use {Color::*, PieceKind::*};
            match Piece::in_slot(slot) {
                Some(piece) => match (piece.color(), piece.kind()) {
                    (Black, Pawn | Bishop | Rook) => 0b000_000_111,
                    (White, Pawn | Bishop | Rook) => 0b111_000_000,
                    (Black, Lance) => 0b000_000_011,
                    (White, Lance) => 0b110_000_000,
                    _ => 0,
                },
                None => 0,
            }
        });
        static RANKS: [u16; Move::ORIGINS] = table!(0; Move::ORIGINS, |origin| 1 << (origin % 9));
        let ranks = RANKS[self.origin_index()] | RANKS[self.to().index()];
        // Drops and promotions have higher bits than all other moves.
        let is_plain_move = self.0.get() < Self::drop_bits(PieceKind::Pawn);
        select_unpredictable(is_plain_move, ranks, 0) & NEEDLESS[mover.index()] != 0
    }

    /// How many values [`Move::origin_index`] takes: the squares, then the kinds in hand.
    pub(crate) const ORIGINS: usize = Square::COUNT + PieceKind::IN_HAND.len();

    #[cfg(feature = "engine")]
    pub(crate) const PROMOTING_ORIGINS: usize = (PROMOTES >> ORIGIN_SHIFT) as usize;

    /// The move of the piece on `from` to `to`.
    #[inline(always)]
    pub fn new(from: Square, to: Square, promotes: bool) -> Self {
        Self(PRESENT | Self::board_bits(from, promotes) | to.index() as u16)
    }

    /// The drop of `kind` on `to`, unless `kind` is a king or promoted.
    #[inline(always)]
    pub fn drop(kind: PieceKind, to: Square) -> Option<Self> {
        (kind < PieceKind::King).then(|| Self(PRESENT | Self::drop_bits(kind) | to.index() as u16))
    }

    /// The square that the piece leaves, or `None` for a drop.
    #[inline(always)]
    pub fn from(self) -> Option<Square> {
        let origin = self.origin_index() as u8;
        (origin <= LAST_SQUARE).then(|| Square::from_index(origin))
    }

    /// The destination.
    #[inline(always)]
    pub fn to(self) -> Square {
        // SAFETY: every move is made with a square's index in this field, and `from_bits` checks it.
        unsafe { Square::from_index_unchecked((self.0.get() & FIELD) as u8) }
    }

    /// The kind that is dropped, or `None` for a move on the board.
    #[inline(always)]
    pub fn dropped(self) -> Option<PieceKind> {
        match self.origin() {
            Origin::Board(_) => None,
            Origin::Hand(kind) => Some(kind),
        }
    }

    /// Whether the piece promotes.
    #[inline(always)]
    pub fn is_promotion(self) -> bool {
        self.0.get() & PROMOTES != 0
    }

    #[inline(always)]
    pub(crate) fn origin(self) -> Origin {
        match self.from() {
            Some(square) => Origin::Board(square),
            None => Origin::Hand(PieceKind::from_index(self.origin_index() as u8 - LAST_SQUARE)),
        }
    }

    /// [`Move::origin_index`], plus [`Move::PROMOTING_ORIGINS`] for a promotion.
    #[cfg(feature = "engine")]
    #[inline(always)]
    pub(crate) fn origin_with_promotion(self) -> u8 {
        (self.0.get() >> ORIGIN_SHIFT) as u8
    }

    #[inline(always)]
    pub(crate) fn origin_index(self) -> usize {
        let origin = usize::from(self.0.get() >> ORIGIN_SHIFT & FIELD);
        // SAFETY: every move is made with a square or a kind in hand in this field, and `from_bits`
        // checks it. The hint removes the bounds check from every table that is indexed by origin.
        unsafe { std::hint::assert_unchecked(origin < Self::ORIGINS) };
        origin
    }

    /// The [`Move::origin_index`] of a drop of `kind`.
    #[inline(always)]
    pub(crate) fn drop_origin(kind: PieceKind) -> usize {
        usize::from(LAST_SQUARE) + kind.index()
    }

    /// The bits of a move from `from`, to which a destination's index is added.
    #[inline(always)]
    pub(super) fn board_bits(from: Square, promotes: bool) -> u16 {
        PRESENT.get() | (from.index() as u16) << ORIGIN_SHIFT | (u16::from(promotes) * PROMOTES)
    }

    /// The bits of the move of `color`'s pawn to `to`, from the square behind it.
    #[inline(always)]
    pub(super) fn pawn_bits(color: Color, to: Square, promotes: bool) -> u16 {
        let back = if color == Color::Black { 1 } else { -1 };
        (Self::board_bits(to, promotes) | to.index() as u16)
            .wrapping_add_signed(back << ORIGIN_SHIFT)
    }

    /// The bits of a drop of `kind`, to which a destination's index is added.
    #[inline(always)]
    pub(super) fn drop_bits(kind: PieceKind) -> u16 {
        PRESENT.get() | (Self::drop_origin(kind) as u16) << ORIGIN_SHIFT
    }

    #[inline(always)]
    pub(crate) fn to_bits(self) -> u16 {
        self.0.get()
    }

    /// The inverse of [`Move::to_bits`], which accepts any number.
    #[inline(always)]
    pub(crate) fn from_bits(bits: u16) -> Option<Self> {
        let candidate = Self(PRESENT | bits);
        let origins = if candidate.is_promotion() { Square::COUNT } else { Self::ORIGINS };
        let origin = usize::from(bits >> ORIGIN_SHIFT & FIELD);
        let in_range = bits & FIELD <= u16::from(LAST_SQUARE) && origin < origins;
        (in_range && bits & PRESENT.get() != 0).then_some(candidate)
    }
}

/// Where a move takes its piece from.
#[derive(Clone, Copy)]
pub(crate) enum Origin {
    Board(Square),
    Hand(PieceKind),
}

/// Text that is not a move in USI notation.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a move in USI notation, such as 7g7f, 8h2b+ or P*5e")]
pub struct ParseMoveError(pub(crate) String);

impl FromStr for Move {
    type Err = ParseMoveError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse = || {
            let (origin, to) = (text.get(..2)?, text.get(2..4)?.parse().ok()?);
            match (origin.strip_suffix('*'), text.get(4..)?) {
                (Some(letter), "") => Self::drop(PieceKind::from_letter(letter.parse().ok()?)?, to),
                (None, sign @ ("" | "+")) => Some(Self::new(origin.parse().ok()?, to, sign == "+")),
                _ => None,
            }
        };
        parse().ok_or_else(|| ParseMoveError(excerpt(text)))
    }
}

impl Move {
    /// Its text, off the heap.
    pub(crate) fn usi(self) -> ArrayString<5> {
        let origin = match self.origin() {
            Origin::Board(from) => from.symbols(),
            Origin::Hand(kind) => [kind.letter(), '*'],
        };
        let mut text = ArrayString::new();
        origin.into_iter().chain(self.to().symbols()).for_each(|symbol| text.push(symbol));
        if self.is_promotion() {
            text.push('+');
        }
        text
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.usi())
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_move_survives_its_bits_and_its_text() {
        let moves: Vec<_> = (0..=u16::MAX).filter_map(Move::from_bits).collect();
        assert_eq!(moves.len(), 81 * 81 * 2 + 81 * 7);
        for mv in moves {
            assert_eq!(Move::from_bits(mv.to_bits()), Some(mv));
            assert_eq!(mv.to_string().parse(), Ok(mv));
        }
    }

    #[test]
    fn only_some_pieces_decline_a_promotion_needlessly() {
        use PieceKind::*;
        for mv in (0..=u16::MAX).filter_map(Move::from_bits) {
            for (color, kind) in
                Color::ALL.into_iter().flat_map(|color| PieceKind::ALL.map(|kind| (color, kind)))
            {
                let ranks = match kind {
                    Pawn | Bishop | Rook => 3,
                    Lance => 2,
                    _ => 0,
                };
                let is_far = |square: Square| square.seen_by(color).rank() <= ranks;
                let could_promote = mv.from().is_some_and(|from| is_far(from) || is_far(mv.to()));
                let found = mv.declines_needlessly(Piece::new(color, kind));
                assert_eq!(
                    found,
                    could_promote && !mv.is_promotion(),
                    "{mv} by {color:?} {kind:?}"
                );
            }
        }
    }

    #[test]
    fn near_misses_are_not_moves() {
        for text in
            ["", "7g7", "7g7j", "0a1a", "7g7f=", "K*5e", "p*5e", "P*5e+", "７六歩", "7g7f++"]
        {
            assert!(text.parse::<Move>().is_err(), "{text}");
        }
    }
}
