//! Squares.

use std::fmt;
use std::str::FromStr;

use super::Color;

/// A square, numbered file by file from 1a to 9i.
///
/// ```
/// use hisshi::board::Square;
///
/// let square: Square = "7g".parse()?;
/// assert_eq!(Square::new(7, 7), Some(square));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square(u8);

impl Square {
    pub(crate) const COUNT: usize = 81;

    /// The square at `file` and `rank`, both counted from 1 as in records.
    #[inline]
    pub const fn new(file: u8, rank: u8) -> Option<Self> {
        match (file, rank) {
            (1..=9, 1..=9) => Some(Self((file - 1) * 9 + rank - 1)),
            _ => None,
        }
    }

    /// Every square, in the order of [`Square::index`].
    pub fn all() -> impl DoubleEndedIterator<Item = Self> {
        (0..Self::COUNT as u8).map(Self)
    }

    /// The square with this [index](Self::index), if there is one.
    #[inline(always)]
    pub(crate) fn at(index: usize) -> Option<Self> {
        (index < Self::COUNT).then_some(Self(index as u8))
    }

    /// The square numbered `index`. Panics unless that is below 81.
    #[inline(always)]
    pub(super) const fn from_index(index: u8) -> Self {
        assert!(index < Self::COUNT as u8);
        Self(index)
    }

    /// # Safety
    ///
    /// `index` must be below 81: [`Square::index`] relies on it.
    #[inline(always)]
    pub(super) const unsafe fn from_index_unchecked(index: u8) -> Self {
        debug_assert!(index < Self::COUNT as u8);
        Self(index)
    }

    /// The squares of a rank from Black's left, as records write them.
    pub(crate) fn along_rank(rank: u8) -> impl Iterator<Item = Self> {
        (1..=9).rev().filter_map(move |file| Self::new(file, rank))
    }

    /// The steps that a king needs to reach `other`.
    #[inline(always)]
    pub(crate) fn distance(self, other: Self) -> u8 {
        self.file().abs_diff(other.file()).max(self.rank().abs_diff(other.rank()))
    }

    /// From 0 for 1a and 1 for 1b, to 80 for 9i.
    #[inline(always)]
    pub const fn index(self) -> usize {
        // SAFETY: every safe constructor checks this. The hint removes the bounds check from every
        // table that is indexed by square.
        unsafe { std::hint::assert_unchecked(self.0 < Self::COUNT as u8) };
        self.0 as usize
    }

    /// From 1, on Black's right, to 9.
    #[inline(always)]
    pub const fn file(self) -> u8 {
        self.0 / 9 + 1
    }

    /// From 1 (`a`), on White's side, to 9 (`i`).
    #[inline(always)]
    pub const fn rank(self) -> u8 {
        self.0 % 9 + 1
    }

    /// As in `7g`.
    #[inline]
    pub(super) fn symbols(self) -> [char; 2] {
        [b'0' + self.file(), b'a' + self.rank() - 1].map(char::from)
    }

    /// The rank as `color` sees it: 1 is the farthest.
    #[inline(always)]
    pub(crate) const fn relative_rank(self, color: Color) -> u8 {
        match color {
            Color::Black => self.rank(),
            Color::White => 10 - self.rank(),
        }
    }
}

/// Text that is not a square.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a square is a file from 1 to 9 and a rank from a to i, as in 7g")]
#[non_exhaustive]
pub struct ParseSquareError;

impl FromStr for Square {
    type Err = ParseSquareError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match *text.as_bytes() {
            [file @ b'1'..=b'9', rank @ b'a'..=b'i'] => Self::new(file - b'0', rank - b'a' + 1),
            _ => None,
        }
        .ok_or(ParseSquareError)
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [file, rank] = self.symbols();
        write!(f, "{file}{rank}")
    }
}

impl fmt::Debug for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
