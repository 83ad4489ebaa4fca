//! Lists of moves, and writing sets of destinations into them.

use std::ops::{Deref, DerefMut};

use arrayvec::ArrayVec;

use super::Sink;
use crate::board::attacks::Reach;
use crate::board::bitboard::{SECOND_LANE, for_squares};
use crate::board::{Bitboard, Color, Move, PieceKind, Square};

/// The most legal moves known is 593, but the writer's safety rests on a bound that is plain to
/// see: 7 kinds dropped on 81 squares, 380 moves for a whole set of pieces each at its most
/// mobile, and the 16 that a block of drops may write past the end.
const CAPACITY: usize = 7 * Square::COUNT + 380 + 16;

/// Moves of one position, kept on the stack. It dereferences to a slice.
#[derive(Clone, Debug)]
pub struct MoveList(ArrayVec<Move, CAPACITY>);

impl MoveList {
    #[inline(always)]
    pub(crate) fn new() -> Self {
        Self(ArrayVec::new())
    }
}

impl Deref for MoveList {
    type Target = [Move];

    #[inline(always)]
    fn deref(&self) -> &[Move] {
        &self.0
    }
}

impl DerefMut for MoveList {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [Move] {
        &mut self.0
    }
}

impl IntoIterator for MoveList {
    type Item = Move;
    type IntoIter = IntoMoves;

    fn into_iter(self) -> IntoMoves {
        IntoMoves(self.0.into_iter())
    }
}

impl<'a> IntoIterator for &'a MoveList {
    type Item = &'a Move;
    type IntoIter = std::slice::Iter<'a, Move>;

    #[inline(always)]
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

/// The moves of a [`MoveList`], by value.
#[derive(Clone, Debug)]
pub struct IntoMoves(arrayvec::IntoIter<Move, CAPACITY>);

impl Iterator for IntoMoves {
    type Item = Move;

    #[inline]
    fn next(&mut self) -> Option<Move> {
        self.0.next()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

/// For each byte, the places of its set bits, lowest first.
static SET_BITS: [[u16; 8]; 256] = table!([0; 8]; 256, |byte| {
    let (mut places, mut rest, mut found) = ([0; 8], byte, 0);
    while rest != 0 {
        places[found] = rest.trailing_zeros() as u16;
        rest &= rest - 1;
        found += 1;
    }
    places
});

/// Fills a list from one run of the generator.
pub(super) struct Writer<'a> {
    list: &'a mut MoveList,
    len: usize,
}

impl<'a> Writer<'a> {
    #[inline(always)]
    pub fn new(list: &'a mut MoveList) -> Self {
        Self { list, len: 0 }
    }

    /// Writes a block of moves' bits at the end, of which the first `count` are kept.
    #[inline(always)]
    fn write<const N: usize>(&mut self, block: [u16; N], count: usize) {
        debug_assert!(count <= N && self.len + N <= CAPACITY);
        // SAFETY: one run of the generator stays within `CAPACITY`, and a move is a `u16`.
        unsafe { self.list.0.as_mut_ptr().add(self.len).cast::<[u16; N]>().write(block) };
        self.len += count;
    }

    /// Adds a move to each of `targets`; `bits` says from where.
    #[inline(always)]
    fn write_each(&mut self, bits: u16, targets: Bitboard) {
        for_squares!(to in targets => self.write([bits + to.index() as u16], 1));
    }

    /// As [`Writer::write_each`], eight squares at a time and with no branch: for large sets.
    #[inline(always)]
    fn write_many(&mut self, bits: u16, targets: Bitboard) {
        let [low, high] = targets.0.get();
        for byte in 0..8 {
            self.write_byte(bits + 8 * byte, (low >> (8 * byte)) as u8);
        }
        for byte in 0..3 {
            self.write_byte(bits + u16::from(SECOND_LANE) + 8 * byte, (high >> (8 * byte)) as u8);
        }
    }

    #[inline(always)]
    fn write_byte(&mut self, first: u16, squares: u8) {
        let mut block = SET_BITS[usize::from(squares)];
        for bits in &mut block {
            *bits += first;
        }
        self.write(block, squares.count_ones() as usize);
    }

    #[inline(always)]
    pub fn finish(self) {
        // SAFETY: the first `len` entries were written, each with the bits of a move.
        unsafe { self.list.0.set_len(self.len) };
    }
}

impl Sink for Writer<'_> {
    #[inline(always)]
    fn pawn_moves(&mut self, us: Color, reach: Reach, allowed: Bitboard) {
        let back = if us == Color::Black { 1 } else { -1 };
        let push = |to: Square, promotes| {
            let from = Square::from_index((to.index() as u8).wrapping_add_signed(back));
            Move::board_bits(from, promotes) + to.index() as u16
        };
        for_squares!(to in reach.promoting() & allowed => self.write([push(to, true)], 1));
        for_squares!(to in reach.plain() & allowed => self.write([push(to, false)], 1));
    }

    #[inline(always)]
    fn piece_moves(&mut self, from: Square, reach: Reach, allowed: Bitboard) {
        if reach.promoting().meets(allowed) {
            self.write_each(Move::board_bits(from, true), reach.promoting() & allowed);
        }
        self.write_each(Move::board_bits(from, false), reach.plain() & allowed);
    }

    #[inline(always)]
    fn drops(&mut self, kind: PieceKind, targets: Bitboard) {
        const WORTH_BLOCKS: usize = 12;
        if targets.len() < WORTH_BLOCKS {
            self.write_each(Move::drop_bits(kind), targets);
        } else {
            self.write_many(Move::drop_bits(kind), targets);
        }
    }
}
