//! Counting moves without listing them.

use super::sink::Sink;
use crate::board::attacks::Reach;
use crate::board::cpu::Cpu;
use crate::board::hand::HeldKinds;
use crate::board::{Bitboard, Color, PieceKind, Square};

pub(super) struct Counter<C: Cpu> {
    cpu: C,
    /// At most ten pieces reach one square, which is within what a popcount can take.
    board_moves: C::Popcount,
    drops: u32,
}

impl<C: Cpu> Counter<C> {
    #[inline(always)]
    pub fn new(cpu: C) -> Self {
        Self { cpu, board_moves: cpu.zero_popcount(), drops: 0 }
    }

    #[inline(always)]
    pub fn total(self) -> u32 {
        self.cpu.total(self.board_moves) + self.drops
    }
}

impl<C: Cpu> Sink for Counter<C> {
    #[inline(always)]
    fn pawn_moves(&mut self, _: Color, reach: Reach, allowed: Bitboard) {
        self.board_moves = self.cpu.add_popcount(self.board_moves, reach.0, allowed.0);
    }

    #[inline(always)]
    fn piece_moves(&mut self, _: Square, reach: Reach, allowed: Bitboard) {
        self.board_moves = self.cpu.add_popcount(self.board_moves, reach.0, allowed.0);
    }

    #[inline(always)]
    fn drops(&mut self, _: PieceKind, targets: Bitboard) {
        self.drops += targets.len() as u32;
    }

    #[inline(always)]
    fn drops_of_each(&mut self, kinds: HeldKinds, targets: Bitboard) {
        self.drops += kinds.len() * targets.len() as u32;
    }
}
