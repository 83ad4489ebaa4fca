//! Attacks seen from their target: where a piece must stand to reach a square.

use super::geometry;
use crate::board::bitboard::Dense;
use crate::board::{Bitboard, Color, Piece, PieceKind, Square};

/// For each way of moving, the places from which it attacks a target on an empty board.
///
/// A test for checks or pins reads all of them, so they share two cache lines.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct Origins {
    pub pawns: Bitboard,
    pub knights: Bitboard,
    pub silvers: Bitboard,
    pub golds: Bitboard,
    pub lances: Bitboard,
    pub bishops: Bitboard,
    pub rooks: Bitboard,
}

type Table = [[Origins; Square::COUNT]; 2];

const BLANK: Origins = Origins::new(0, Color::Black);

static OF_SQUARE: Table = table!([BLANK; Square::COUNT]; 2, |attacker| {
    by_square!(BLANK, |square| Origins::new(1 << square.index(), Color::ALL[attacker]))
});

static OF_RING: Table = table!([BLANK; Square::COUNT]; 2, |attacker| {
    by_square!(BLANK, |square| {
        let ring = geometry::attacks(Piece::new(Color::Black, PieceKind::King), square, 0);
        Origins::new(ring, Color::ALL[attacker])
    })
});

impl Origins {
    /// Where `attacker`'s pieces attack `square` from.
    #[inline(always)]
    pub fn of(square: Square, attacker: Color) -> &'static Self {
        &OF_SQUARE[attacker.index()][square.index()]
    }

    /// Where `attacker`'s pieces attack some square next to `king` from.
    #[inline(always)]
    pub fn of_ring(king: Square, attacker: Color) -> &'static Self {
        &OF_RING[attacker.index()][king.index()]
    }

    const fn new(targets: Dense, attacker: Color) -> Self {
        // A piece attacks a square from wherever the other side's piece would attack back.
        const fn origins(mut targets: Dense, attacker: Color, kind: PieceKind) -> Bitboard {
            let mirrored = Piece::new(Color::ALL[1 - attacker.index()], kind);
            let mut origins = 0;
            while targets != 0 {
                let target = Square::from_index(targets.trailing_zeros() as u8);
                origins |= geometry::attacks(mirrored, target, 0);
                targets &= targets - 1;
            }
            Bitboard::from_dense(origins)
        }
        Self {
            pawns: origins(targets, attacker, PieceKind::Pawn),
            knights: origins(targets, attacker, PieceKind::Knight),
            silvers: origins(targets, attacker, PieceKind::Silver),
            golds: origins(targets, attacker, PieceKind::Gold),
            lances: origins(targets, attacker, PieceKind::Lance),
            bishops: origins(targets, attacker, PieceKind::Bishop),
            rooks: origins(targets, attacker, PieceKind::Rook),
        }
    }
}
