//! Kinds of piece, and pieces with an owner.

use std::fmt;
use std::num::NonZeroU8;

use super::Color;

/// What a piece is, whoever owns it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs, reason = "the names are the game's own")]
#[repr(u8)]
pub enum PieceKind {
    // Promotion adds 8, and 0 is left for an empty square.
    Pawn = 1,
    Lance,
    Knight,
    Silver,
    Bishop,
    Rook,
    Gold,
    King,
    Tokin,
    PromotedLance,
    PromotedKnight,
    PromotedSilver,
    Horse,
    Dragon,
}

use PieceKind::*;

const PROMOTION: u8 = 8;
const KIND_BITS: u8 = 15;
const COLOR_SHIFT: u8 = 4;

impl PieceKind {
    /// Every kind.
    #[rustfmt::skip]
    pub const ALL: [Self; 14] = [
        Pawn, Lance, Knight, Silver, Bishop, Rook, Gold, King,
        Tokin, PromotedLance, PromotedKnight, PromotedSilver, Horse, Dragon,
    ];

    /// The kinds that can be held, in the order that SFEN lists them.
    pub const IN_HAND: [Self; 7] = [Rook, Bishop, Gold, Silver, Knight, Lance, Pawn];

    /// The length of a table indexed by [`PieceKind::index`].
    pub(crate) const SLOTS: usize = 16;

    #[inline(always)]
    pub(crate) const fn index(self) -> usize {
        self as usize
    }

    /// An index that no kind has gives a dragon. A `match` here would compile to jump tables.
    #[inline(always)]
    pub(super) const fn from_index(index: u8) -> Self {
        let index = if index.wrapping_sub(1) < Dragon as u8 { index } else { Dragon as u8 };
        // SAFETY: the kinds are a `u8` each, numbered from 1 to the dragon with no gap.
        unsafe { std::mem::transmute::<u8, Self>(index) }
    }

    /// What this kind promotes to, if it can.
    #[inline(always)]
    pub const fn promoted(self) -> Option<Self> {
        if (self as u8) < Gold as u8 {
            Some(Self::from_index(self as u8 + PROMOTION))
        } else {
            None
        }
    }

    /// This kind with any promotion undone, as it goes to a hand.
    #[inline(always)]
    pub const fn unpromoted(self) -> Self {
        if self.is_promoted() { Self::from_index(self as u8 - PROMOTION) } else { self }
    }

    /// Whether this is the promoted side of a piece.
    #[inline(always)]
    pub const fn is_promoted(self) -> bool {
        self as u8 > King as u8
    }

    /// On how many of the farthest ranks this kind would have no move.
    #[inline(always)]
    pub(super) const fn dead_ranks(self) -> u8 {
        match self {
            Pawn | Lance => 1,
            Knight => 2,
            _ => 0,
        }
    }

    /// How many pieces of this kind, promoted or not, a shogi set has.
    pub(crate) const fn count_in_set(self) -> u8 {
        match self.unpromoted() {
            Pawn => 18,
            Bishop | Rook | King => 2,
            _ => 4,
        }
    }

    /// The capital letter of the unpromoted kind in SFEN and USI.
    pub(crate) const fn letter(self) -> char {
        b" PLNSBRGK"[self.unpromoted().index()] as char
    }

    #[inline]
    pub(crate) fn from_letter(letter: char) -> Option<Self> {
        static KINDS: [Option<PieceKind>; 128] = {
            let (mut kinds, mut index) = ([None; 128], 0);
            while index < King as usize {
                kinds[PieceKind::ALL[index].letter() as usize] = Some(PieceKind::ALL[index]);
                index += 1;
            }
            kinds
        };
        *KINDS.get(letter as usize)?
    }
}

/// The English name, such as `promoted silver`.
impl fmt::Display for PieceKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Pawn => "pawn",
            Lance => "lance",
            Knight => "knight",
            Silver => "silver",
            Bishop => "bishop",
            Rook => "rook",
            Gold => "gold",
            King => "king",
            Tokin => "tokin",
            PromotedLance => "promoted lance",
            PromotedKnight => "promoted knight",
            PromotedSilver => "promoted silver",
            Horse => "horse",
            Dragon => "dragon",
        })
    }
}

/// A piece on the board: a kind and its owner.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Piece(NonZeroU8);

impl Piece {
    /// The length of a table indexed by [`Piece::index`].
    pub(crate) const SLOTS: usize = 32;

    /// The piece of `kind` that `color` owns.
    #[inline(always)]
    pub const fn new(color: Color, kind: PieceKind) -> Self {
        Self(NonZeroU8::new(kind as u8 | (color as u8) << COLOR_SHIFT).expect("kinds start at 1"))
    }

    /// The owner.
    #[inline(always)]
    pub const fn color(self) -> Color {
        if self.0.get() >> COLOR_SHIFT == 0 { Color::Black } else { Color::White }
    }

    /// The kind.
    #[inline(always)]
    pub const fn kind(self) -> PieceKind {
        PieceKind::from_index(self.0.get() & KIND_BITS)
    }

    #[inline(always)]
    pub(crate) const fn index(self) -> usize {
        self.0.get() as usize % Self::SLOTS
    }

    /// The index of its kind, which is quicker to find than the kind.
    #[inline(always)]
    pub(crate) const fn kind_index(self) -> usize {
        self.index() % PieceKind::SLOTS
    }

    /// The index of what a square holds. Tables keep slot 0 neutral, for an empty square.
    #[inline(always)]
    pub(crate) fn slot(content: Option<Self>) -> usize {
        usize::from(content.map_or(0, |piece| piece.0.get())) % Self::SLOTS
    }

    /// The inverse of [`Piece::slot`].
    pub(crate) const fn in_slot(slot: usize) -> Option<Self> {
        match slot as u8 & KIND_BITS {
            kind @ 1..=14 => {
                Some(Self::new(Color::ALL[slot >> COLOR_SHIFT], PieceKind::from_index(kind)))
            }
            _ => None,
        }
    }

    /// As in SFEN: a capital for Black.
    pub(super) const fn letter(self) -> char {
        match self.color() {
            Color::Black => self.kind().letter(),
            Color::White => self.kind().letter().to_ascii_lowercase(),
        }
    }

    /// This piece, which is Black's or already `color`'s, as `color`'s.
    #[inline(always)]
    pub(super) fn claimed_by(self, color: Color) -> Self {
        Self(self.0 | (color as u8) << COLOR_SHIFT)
    }

    /// This piece after a move. Only a piece that can promote may be told to.
    #[inline(always)]
    pub(crate) fn promoted_if(self, promotes: bool) -> Self {
        debug_assert!(!promotes || self.kind().promoted().is_some());
        Self(self.0 | (u8::from(promotes) * PROMOTION))
    }
}

/// As in SFEN: `P` for Black's pawn, `+r` for White's dragon.
impl fmt::Display for Piece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let promotion = if self.kind().is_promoted() { "+" } else { "" };
        f.pad(&format!("{promotion}{}", self.letter()))
    }
}

impl fmt::Debug for Piece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
