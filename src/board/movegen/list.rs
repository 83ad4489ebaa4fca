//! Lists of moves, and writing sets of destinations into them.

use std::mem::ManuallyDrop;
use std::ops::{Deref, DerefMut};

use arrayvec::ArrayVec;

use super::sink::Sink;
use crate::board::attacks::Reach;
use crate::board::bitboard::{SECOND_LANE, for_squares};
use crate::board::cpu::{Cpu, SET_BITS};
use crate::board::{Bitboard, Color, Move, PieceKind, Square};

/// The most legal moves known is 593. This bound is easier to see: 531 drops, and 278 moves for the
/// rest of the set with each piece at its most mobile.
const MAX_MOVES: usize = 531 + 278;
/// What one call of a [`Sink`] method can write: each square with and without promotion.
const MAX_BATCH: usize = 2 * Square::COUNT;
const CAPACITY: usize = MAX_MOVES + MAX_BATCH;

/// Moves of one position, kept on the stack. It dereferences to a slice.
#[derive(Clone, Debug)]
pub struct MoveList(
    // Moves need no drop, and `ArrayVec`'s would be a call at every node.
    ManuallyDrop<ArrayVec<Move, CAPACITY>>,
);

impl MoveList {
    #[inline(always)]
    pub(crate) fn new() -> Self {
        Self(ManuallyDrop::new(ArrayVec::new()))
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
        IntoMoves(ManuallyDrop::into_inner(self.0).into_iter())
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

/// Fills a list from one run of the generator.
pub(super) struct Writer<'a, C> {
    /// Present if the number of each piece's moves is too hard to predict for a loop to pay.
    branchless: Option<C>,
    list: &'a mut MoveList,
    len: usize,
}

impl<'a, C: Cpu> Writer<'a, C> {
    #[inline(always)]
    pub fn new(list: &'a mut MoveList, branchless: Option<C>) -> Self {
        Self { branchless, list, len: 0 }
    }

    /// Keeps the moves that `list` has.
    #[cfg(feature = "engine")]
    #[inline(always)]
    pub fn after(list: &'a mut MoveList, branchless: Option<C>) -> Self {
        Self { branchless, len: list.len(), list }
    }

    /// Makes sure of room for [`MAX_BATCH`] more entries.
    #[inline(always)]
    fn reserve(&self) {
        assert!(self.len <= MAX_MOVES);
    }

    /// Writes a block at the end, of which the first `count` entries are kept.
    ///
    /// # Safety
    ///
    /// There must be room for the block, and each entry that is kept must be the bits of a move.
    #[inline(always)]
    unsafe fn write<const N: usize>(&mut self, block: [u16; N], count: usize) {
        debug_assert!(count <= N && self.len + N <= CAPACITY);
        // SAFETY: the caller promises the room, and a move is a `u16`.
        unsafe { self.list.0.as_mut_ptr().add(self.len).cast::<[u16; N]>().write(block) };
        self.len += count;
    }

    /// Adds a move to each of `targets`.
    ///
    /// # Safety
    ///
    /// There must be room for them, and `bits` must be those of a move without its destination.
    #[inline(always)]
    unsafe fn write_each(&mut self, bits: u16, targets: Bitboard) {
        // SAFETY: as the caller promises.
        unsafe { for_squares!(to in targets => self.write([bits + to.index() as u16], 1)) };
    }

    /// As [`Writer::write_each`], eight squares at a time and with no branch: for large sets.
    ///
    /// # Safety
    ///
    /// The same, with room for eight more.
    #[inline(always)]
    unsafe fn write_many(&mut self, bits: u16, targets: Bitboard) {
        let [low, high] = targets.0.get();
        for byte in 0..8 {
            let (block, count) = block_of(bits + 8 * byte, (low >> (8 * byte)) as u8);
            // SAFETY: as the caller promises.
            unsafe { self.write(block, count) };
        }
        for byte in 0..3 {
            let first = bits + u16::from(SECOND_LANE) + 8 * byte;
            let (block, count) = block_of(first, (high >> (8 * byte)) as u8);
            // SAFETY: as the caller promises.
            unsafe { self.write(block, count) };
        }
    }

    /// As [`Writer::write_each`], with no branch if the code path can.
    ///
    /// # Safety
    ///
    /// The same, with room for 32 more. There must be at most 32 `targets`.
    #[inline(always)]
    unsafe fn write_few(&mut self, bits: u16, targets: Bitboard) {
        let [low, high] = targets.0.get();
        // SAFETY: as the caller promises.
        unsafe {
            if let Some(cpu) = self.branchless
                && let Some(first) = cpu.set_bits(low, bits)
                && let Some(second) = cpu.set_bits(high, bits + u16::from(SECOND_LANE))
            {
                self.write(first, low.count_ones() as usize);
                self.write(second, high.count_ones() as usize);
            } else {
                self.write_each(bits, targets);
            }
        }
    }

    #[inline(always)]
    pub fn finish(self) {
        // SAFETY: the first `len` entries were written, each with the bits of a move.
        unsafe { self.list.0.set_len(self.len) };
    }
}

/// `first` plus the place of each set bit of `squares`, and how many those are.
#[inline(always)]
fn block_of(first: u16, squares: u8) -> ([u16; 8], usize) {
    let mut block = SET_BITS[usize::from(squares)];
    for bits in &mut block {
        *bits += first;
    }
    (block, squares.count_ones() as usize)
}

impl<C: Cpu> Sink for Writer<'_, C> {
    #[inline(always)]
    fn pawn_moves(&mut self, us: Color, reach: Reach, allowed: Bitboard) {
        let (promoting, plain) = (reach.promoting() & allowed, reach.plain() & allowed);
        self.reserve();
        // SAFETY: two sets of squares are one batch.
        unsafe {
            for_squares!(to in promoting => self.write([Move::pawn_bits(us, to, true)], 1));
            for_squares!(to in plain => self.write([Move::pawn_bits(us, to, false)], 1));
        }
    }

    #[inline(always)]
    fn piece_moves(&mut self, from: Square, reach: Reach, allowed: Bitboard) {
        self.reserve();
        // SAFETY: two sets of squares are one batch, and no piece reaches more than 20.
        unsafe {
            if reach.promoting().meets(allowed) {
                self.write_each(Move::board_bits(from, true), reach.promoting() & allowed);
            }
            self.write_few(Move::board_bits(from, false), reach.plain() & allowed);
        }
    }

    #[inline(always)]
    fn drops(&mut self, kind: PieceKind, targets: Bitboard) {
        const WORTH_BLOCKS: usize = 12;
        self.reserve();
        // SAFETY: one set of squares and a block are less than a batch.
        unsafe {
            if targets.len() < WORTH_BLOCKS {
                self.write_each(Move::drop_bits(kind), targets);
            } else {
                self.write_many(Move::drop_bits(kind), targets);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[should_panic = "MAX_MOVES"]
    fn a_writer_that_is_given_too_much_panics() {
        let mut list = MoveList::new();
        let mut writer = Writer::new(&mut list, Some(crate::board::cpu::Portable));
        let everywhere = Reach::new(Bitboard::FULL, Bitboard::FULL);
        Square::all().for_each(|from| writer.piece_moves(from, everywhere, Bitboard::FULL));
    }
}
