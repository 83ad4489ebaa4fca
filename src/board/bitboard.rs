//! Sets of squares.

use std::fmt;
use std::ops::{
    BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not, Sub, SubAssign,
};

use super::cpu::Lanes;
use super::{Color, Square};

/// A set of squares. `a - b` is the squares of `a` that are not in `b`.
// Files 1 to 7 fill 63 bits of one lane, and files 8 and 9 start the other. No file is split, so
// steps and borrows along a file work on both lanes at once. Bits off the board are always clear.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Bitboard(pub(super) Lanes);

/// The index of the first square in the second lane.
pub(crate) const SECOND_LANE: u8 = 63;

/// Bit `n` of a dense set is the square with index `n`. Tables are built in this form.
pub(super) type Dense = u128;

pub(super) const DENSE_FILE: Dense = 0x1ff;
pub(super) const DENSE_RANK: Dense = ((1 << Square::COUNT) - 1) / DENSE_FILE;

static SINGLES: [Bitboard; Square::COUNT] =
    table!(Bitboard::EMPTY; Square::COUNT, |index| Bitboard::from_dense(1 << index));

static FAR_RANKS: [[Bitboard; 4]; 2] = table!([Bitboard::EMPTY; 4]; 2, |color| {
    table!(Bitboard::EMPTY; 4, |count| Bitboard::from_dense(dense_far_ranks(Color::ALL[color], count as u8)))
});

pub(super) const fn dense_far_ranks(color: Color, count: u8) -> Dense {
    let top = DENSE_RANK * ((1 << count) - 1);
    match color {
        Color::Black => top,
        Color::White => top << (9 - count),
    }
}

impl Bitboard {
    /// No square.
    pub const EMPTY: Self = Self::from_dense(0);
    pub(crate) const FULL: Self = Self::from_dense(DENSE_RANK * DENSE_FILE);

    pub(super) const fn from_dense(squares: Dense) -> Self {
        assert!(squares >> Square::COUNT == 0);
        Self(Lanes::new([squares as u64 & (u64::MAX >> 1), (squares >> SECOND_LANE) as u64]))
    }

    /// Bit `n` is the square with index `n`.
    #[inline(always)]
    fn to_dense(self) -> Dense {
        let [low, high] = self.0.get();
        Dense::from(low) | Dense::from(high) << SECOND_LANE
    }

    /// The squares below [`SECOND_LANE`], and the rest.
    #[inline(always)]
    pub(crate) fn lanes(self) -> Lanes {
        self.0
    }

    /// The `count` ranks, at most three, that are farthest from `color`.
    #[inline(always)]
    pub(crate) fn far_ranks(color: Color, count: u8) -> Self {
        FAR_RANKS[color.index()][usize::from(count)]
    }

    /// The enemy camp, where `color` promotes.
    #[inline(always)]
    pub(crate) fn promotion_zone(color: Color) -> Self {
        Self::far_ranks(color, 3)
    }

    /// Whether the set has no square.
    #[inline(always)]
    pub fn is_empty(self) -> bool {
        let [low, high] = self.0.get();
        low | high == 0
    }

    /// How many squares the set has.
    #[inline(always)]
    pub fn len(self) -> usize {
        let [low, high] = self.0.get();
        (low.count_ones() + high.count_ones()) as usize
    }

    /// Whether `square` is in the set.
    #[inline(always)]
    pub fn contains(self, square: Square) -> bool {
        self.meets(square.into())
    }

    #[inline(always)]
    pub(crate) fn meets(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    /// One word that differs for nearly all different sets, for hashing.
    #[inline(always)]
    pub(crate) fn digest(self) -> u64 {
        let [low, high] = self.0.get();
        low ^ low >> 29 ^ high.wrapping_mul(0x2545_f491_4f6c_dd1d)
    }

    #[inline(always)]
    pub(crate) fn has_several(self) -> bool {
        // Not a count of bits, which is slow wherever POPCNT is not enabled.
        let [low, high] = self.0.get();
        let either = low | high;
        (either & either.wrapping_sub(1)) | (low & high) != 0
    }

    #[inline(always)]
    pub(crate) fn first(self) -> Option<Square> {
        self.into_iter().next()
    }

    #[inline(always)]
    pub(crate) fn last(self) -> Option<Square> {
        Some(Square::from_index(self.to_dense().checked_ilog2()? as u8))
    }

    /// Each square moved one rank forward for `color`; those on the last rank drop out.
    #[inline(always)]
    pub(crate) fn advanced(self, color: Color) -> Self {
        match color {
            Color::Black => Self((self - Self::far_ranks(Color::Black, 1)).0.shift_down::<1>()),
            Color::White => Self((self - Self::far_ranks(Color::White, 1)).0.shift_up::<1>()),
        }
    }

    /// Each square moved a file to the left, and a file to the right.
    #[inline(always)]
    pub(super) fn sideways(self) -> [Self; 2] {
        let swapped = |lanes: Lanes| Lanes::new([lanes.get()[1], lanes.get()[0]]);
        let left = self.0.shift_up::<9>().or(swapped(self.0.shift_down::<54>()));
        let right = self.0.shift_down::<9>().or(swapped(self.0.shift_up::<54>()));
        [Self(left) & Self::FULL, Self(right) & Self::FULL]
    }

    /// The squares from which a step or a jump of `color` could reach this set, and a few more.
    #[inline(always)]
    pub(super) fn within_a_step(self, color: Color) -> Self {
        let squares = self.to_dense();
        let on_file = squares | squares << 1 | squares >> 1;
        let beside = on_file | if color == Color::Black { squares << 2 } else { squares >> 2 };
        Self::from_dense((on_file | beside << 9 | beside >> 9) & (DENSE_RANK * DENSE_FILE))
    }

    /// The squares that follow another of the set on their file.
    #[inline(always)]
    pub(super) fn without_first_of_each_file(self) -> Self {
        let [first_rank, last_rank] =
            const { [Self::from_dense(DENSE_RANK), Self::from_dense(DENSE_RANK << 8)] };
        // With its last square set, no file borrows from the next.
        self & Self((self | last_rank).0.wrapping_sub(first_rank.0))
    }

    /// The whole files that have no square of this set, which has at most one on each.
    #[inline(always)]
    pub(super) fn files_without(self) -> Self {
        let last_rank = const { Self::from_dense(DENSE_RANK << 8) }.0;
        // Subtracting a square borrows the top bit of its file.
        let unborrowed = last_rank.wrapping_sub(self.0).and(last_rank);
        Self(unborrowed.wrapping_sub(unborrowed.shift_down::<8>()).or(unborrowed))
    }
}

/// Runs `$body` for each square of a bitboard, one lane after the other.
///
/// It is faster than the iterator, which asks at every square which lane it is in, and unlike a
/// closure its body is always compiled with the instructions of the caller's code path.
macro_rules! for_squares {
    ($square:ident in $set:expr => $body:expr) => {{
        let mut squares = Bitboard::into_iter($set);
        while let Some($square) = squares.next_in_first_lane() {
            $body;
        }
        while let Some($square) = squares.next_in_second_lane() {
            $body;
        }
    }};
}
pub(super) use for_squares;

impl From<Square> for Bitboard {
    #[inline(always)]
    fn from(square: Square) -> Self {
        SINGLES[square.index()]
    }
}

macro_rules! set_operators {
    ($($operator:ident::$method:ident, $assign:ident::$assign_method:ident => $lanes:ident;)*) => {$(
        impl $operator for Bitboard {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$lanes(other.0))
            }
        }

        impl $assign for Bitboard {
            #[inline(always)]
            fn $assign_method(&mut self, other: Self) {
                self.0 = self.0.$lanes(other.0);
            }
        }
    )*};
}

set_operators! {
    BitAnd::bitand, BitAndAssign::bitand_assign => and;
    BitOr::bitor, BitOrAssign::bitor_assign => or;
    BitXor::bitxor, BitXorAssign::bitxor_assign => xor;
    Sub::sub, SubAssign::sub_assign => and_not;
}

impl Not for Bitboard {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self::FULL - self
    }
}

impl PartialEq for Bitboard {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        (*self ^ *other).is_empty()
    }
}

impl Eq for Bitboard {}

impl fmt::Debug for Bitboard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(*self).finish()
    }
}

impl IntoIterator for Bitboard {
    type Item = Square;
    type IntoIter = Squares;

    #[inline(always)]
    fn into_iter(self) -> Squares {
        let [low, high] = self.0.get();
        Squares { low, high }
    }
}

/// The squares of a [`Bitboard`], in the order of their indices.
#[derive(Clone, Debug)]
pub struct Squares {
    low: u64,
    high: u64,
}

impl Squares {
    #[inline(always)]
    pub(super) fn next_in_first_lane(&mut self) -> Option<Square> {
        if self.low == 0 {
            return None;
        }
        let index = self.low.trailing_zeros() as u8;
        self.low &= self.low - 1;
        Some(Square::from_index(index))
    }

    #[inline(always)]
    pub(super) fn next_in_second_lane(&mut self) -> Option<Square> {
        if self.high == 0 {
            return None;
        }
        let index = self.high.trailing_zeros() as u8 + SECOND_LANE;
        self.high &= self.high - 1;
        // SAFETY: a bitboard has no bits off the board.
        Some(unsafe { Square::from_index_unchecked(index) })
    }
}

impl Iterator for Squares {
    type Item = Square;

    #[inline(always)]
    fn next(&mut self) -> Option<Square> {
        match self.next_in_first_lane() {
            None => self.next_in_second_lane(),
            square => square,
        }
    }
}
