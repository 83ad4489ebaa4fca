//! Which moves give check.

use super::sink::Sink;
use crate::board::attacks::{self, Reach};
use crate::board::cpu::{Cpu, up_to_avx2};
use crate::board::{Bitboard, Color, Move, Piece, PieceKind, Position, Square};

/// How the side to move can check the enemy king.
#[derive(Clone, Copy)]
pub(crate) struct CheckSquares {
    /// For each kind, the squares from which it attacks the king.
    direct: [Bitboard; PieceKind::SLOTS],
    /// Our pieces that uncover a slider's check when they leave their line to the king.
    discoverers: Bitboard,
    king: Option<Square>,
}

impl CheckSquares {
    #[inline(always)]
    pub fn new(position: &Position) -> Self {
        up_to_avx2!(position.code_path(), |cpu| Self::new_on(cpu, position))
    }

    #[inline(always)]
    pub fn new_on(cpu: impl Cpu, position: &Position) -> Self {
        let them = !position.turn();
        let Some(king) = position.king(them) else {
            let direct = [Bitboard::EMPTY; PieceKind::SLOTS];
            return Self { direct, discoverers: Bitboard::EMPTY, king: None };
        };
        let (occupied, none) = (position.placement.occupied(), Bitboard::EMPTY);
        let steps = |kind| attacks::unblocked(them, kind, king);
        let (gold, ring) = (steps(PieceKind::Gold), attacks::ring(king));
        let lance = attacks::lance(them, king, occupied);
        let bishop = attacks::bishop(cpu, king, occupied);
        let rook = attacks::rook(cpu, king, occupied);
        #[rustfmt::skip]
        let direct = [
            none, steps(PieceKind::Pawn), lance, steps(PieceKind::Knight), steps(PieceKind::Silver),
            bishop, rook, gold,
            none, gold, gold, gold, gold, bishop | ring, rook | ring, none,
        ];
        let discoverers = position.threats_to(them).blockers & position.placement.side(!them);
        Self { direct, discoverers, king: Some(king) }
    }

    /// The destinations at which the piece on `from` uncovers a check.
    #[inline(always)]
    fn uncovering(&self, from: Square) -> Bitboard {
        match self.king {
            Some(king) if self.discoverers.contains(from) => !attacks::ray(king, from),
            _ => Bitboard::EMPTY,
        }
    }

    /// The squares from which `piece` attacks the king.
    #[inline(always)]
    pub fn direct(&self, piece: Piece) -> Bitboard {
        self.direct[piece.kind_index()]
    }

    /// Whether the legal move `mv` gives check.
    #[inline(always)]
    pub fn is_check(&self, position: &Position, mv: Move) -> bool {
        let mut checking = self.direct(position.arriving(mv));
        if !self.discoverers.is_empty() {
            checking |= mv.from().map_or(Bitboard::EMPTY, |from| self.uncovering(from));
        }
        checking.contains(mv.to())
    }

    /// The part of `reach` in which a piece of `kind` gives check, directly or by `uncovering`.
    #[inline(always)]
    fn narrow(&self, reach: Reach, kind: PieceKind, uncovering: Bitboard) -> Reach {
        let checking = |kind: PieceKind| self.direct[kind.index()] | uncovering;
        let promoted = kind.promoted().unwrap_or(kind);
        Reach::new(reach.plain() & checking(kind), reach.promoting() & checking(promoted))
    }
}

/// Passes on only the moves that give check.
pub(super) struct Filter<'a, S> {
    position: &'a Position,
    squares: CheckSquares,
    sink: &'a mut S,
}

impl<'a, S> Filter<'a, S> {
    #[inline(always)]
    pub fn new(cpu: impl Cpu, position: &'a Position, sink: &'a mut S) -> Self {
        Self { position, squares: CheckSquares::new_on(cpu, position), sink }
    }
}

impl<S: Sink> Sink for Filter<'_, S> {
    #[inline(always)]
    fn pawn_moves(&mut self, us: Color, reach: Reach, allowed: Bitboard) {
        let mut uncovering = Bitboard::EMPTY;
        for from in self.squares.discoverers {
            uncovering |= Bitboard::from(from).advanced(us) & self.squares.uncovering(from);
        }
        self.sink.pawn_moves(us, self.squares.narrow(reach, PieceKind::Pawn, uncovering), allowed);
    }

    #[inline(always)]
    fn piece_moves(&mut self, from: Square, reach: Reach, allowed: Bitboard) {
        if let Some(piece) = self.position.piece_on(from) {
            let checks = self.squares.narrow(reach, piece.kind(), self.squares.uncovering(from));
            self.sink.piece_moves(from, checks, allowed);
        }
    }

    #[inline(always)]
    fn drops(&mut self, kind: PieceKind, targets: Bitboard) {
        self.sink.drops(kind, targets & self.squares.direct[kind.index()]);
    }
}
