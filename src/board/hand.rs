//! Pieces in hand.

use super::{Piece, PieceKind};

/// The pieces that one side holds.
// Byte `n` counts the kind whose index is `n`, so that whole hands add and compare in one step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Hand(u64);

const HIGH_BITS: u64 = 0x8080_8080_8080_8080;
const LOW_BITS: u64 = !HIGH_BITS;

/// What capturing the content of a square adds to a hand.
static HAND_GAINS: [u64; Piece::SLOTS] = table!(0; Piece::SLOTS, |slot| match Piece::in_slot(slot) {
    Some(piece) if !matches!(piece.kind(), PieceKind::King) => one(piece.kind().unpromoted()),
    _ => 0,
});

#[inline(always)]
const fn one(kind: PieceKind) -> u64 {
    1 << (8 * (kind.index() % 8))
}

impl Hand {
    /// How many pieces of `kind` are held: none of a king or a promoted kind.
    #[inline(always)]
    pub fn count(self, kind: PieceKind) -> u8 {
        self.0.checked_shr(8 * kind as u32).unwrap_or(0) as u8
    }

    /// How many are held of what `piece` becomes when it is captured.
    #[cfg(feature = "engine")]
    #[inline(always)]
    pub(crate) fn count_like(self, piece: Piece) -> u8 {
        (self.0 >> (8 * (piece.index() % 8))) as u8
    }

    /// How many pieces are held, but for the pawns.
    #[cfg(feature = "engine")]
    #[inline(always)]
    pub(crate) fn beyond_pawns(self) -> i32 {
        // The product's top byte is the sum of all the bytes.
        ((self.0 & !(one(PieceKind::Lance) - 1)).wrapping_mul(HIGH_BITS >> 7) >> 56) as i32
    }

    /// Whether nothing is held.
    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline(always)]
    pub(crate) fn has(self, kind: PieceKind) -> bool {
        self.count(kind) != 0
    }

    /// Whether this hand has at least as many of every kind as `other`.
    #[inline(always)]
    pub(crate) fn covers(self, other: Self) -> bool {
        ((self.0 | HIGH_BITS) - other.0) & HIGH_BITS == HIGH_BITS
    }

    /// The kinds held that may be dropped on any rank: silver, bishop, rook and gold.
    #[inline(always)]
    pub(super) fn unrestricted_kinds(self) -> HeldKinds {
        HeldKinds((self.0 + LOW_BITS) & HIGH_BITS & !(one(PieceKind::Silver) - 1))
    }

    #[cfg(feature = "engine")]
    #[inline(always)]
    pub(crate) fn kinds(self) -> impl Iterator<Item = PieceKind> {
        self.differences(Self(0))
    }

    /// The kinds of which `other` holds another number.
    #[cfg(feature = "engine")]
    #[inline(always)]
    pub(crate) fn differences(self, other: Self) -> impl Iterator<Item = PieceKind> {
        HeldKinds(((self.0 ^ other.0) + LOW_BITS) & HIGH_BITS)
    }

    /// Adds what stood on a square, if anything did.
    #[inline(always)]
    pub(super) fn capture(&mut self, content: Option<Piece>) {
        self.0 += HAND_GAINS[Piece::slot(content)];
    }

    pub(super) fn add(&mut self, kind: PieceKind, count: u8) {
        self.0 += one(kind) * u64::from(count);
    }

    #[inline(always)]
    pub(super) fn remove(&mut self, kind: PieceKind) {
        debug_assert!(self.has(kind));
        self.0 -= one(kind);
    }

    #[inline(always)]
    pub(crate) fn bits(self) -> u64 {
        self.0
    }
}

/// A set of kinds in a hand.
#[derive(Clone, Copy)]
pub(super) struct HeldKinds(u64);

impl HeldKinds {
    #[inline(always)]
    pub fn len(self) -> u32 {
        self.0.count_ones()
    }
}

impl Iterator for HeldKinds {
    type Item = PieceKind;

    #[inline(always)]
    fn next(&mut self) -> Option<PieceKind> {
        (self.0 != 0).then(|| {
            let index = self.0.trailing_zeros() / 8;
            self.0 &= self.0 - 1;
            PieceKind::from_index(index as u8)
        })
    }
}

#[cfg(all(test, feature = "engine"))]
mod tests {
    use crate::board::{Color, Position};

    #[test]
    fn every_piece_in_hand_counts_but_the_pawns() {
        for (hands, expected) in [("18Pg", [0, 1]), ("2R2B4G4S4N4L18p", [20, 0]), ("L3Prn", [1, 2])]
        {
            let position: Position = format!("4k4/9/9/9/9/9/9/9/4K4 b {hands} 1").parse().unwrap();
            assert_eq!(Color::ALL.map(|color| position.hand(color).beyond_pawns()), expected);
        }
    }
}
