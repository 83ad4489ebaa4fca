//! Attacks seen from their target: where a piece must stand to reach a square.

use super::geometry::ON_EMPTY_BOARD;
use crate::board::bitboard::Dense;
use crate::board::{Bitboard, Color, Piece, PieceKind, Square};

/// For each way of moving, the places from which it attacks a target on an empty board.
///
/// A test for checks or pins reads all of them, so they share two cache lines.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct ReverseAttacks {
    pub pawns: Bitboard,
    pub knights: Bitboard,
    pub silvers: Bitboard,
    pub golds: Bitboard,
    pub lances: Bitboard,
    pub bishops: Bitboard,
    pub rooks: Bitboard,
}

type ByAttackerAndSquare = [[ReverseAttacks; Square::COUNT]; 2];

static OF_SQUARE: ByAttackerAndSquare =
    ReverseAttacks::table(&table!(0; Square::COUNT, |square| 1 << square));
static OF_RING: ByAttackerAndSquare =
    ReverseAttacks::table(&ON_EMPTY_BOARD[Piece::new(Color::Black, PieceKind::King).index()]);

impl ReverseAttacks {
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

    /// An entry for each attacker and each set of `targets`.
    const fn table(targets: &[Dense; Square::COUNT]) -> ByAttackerAndSquare {
        // A piece attacks a square from wherever the other side's piece would attack back.
        [Self::row(targets, Color::White), Self::row(targets, Color::Black)]
    }

    const fn row(targets: &[Dense; Square::COUNT], defender: Color) -> [Self; Square::COUNT] {
        use PieceKind::*;
        const KINDS: [PieceKind; 7] = [Pawn, Knight, Silver, Gold, Lance, Bishop, Rook];
        let slots = table!(0; 7, |kind| Piece::new(defender, KINDS[kind]).index());
        table!(Self::new([0; 7]); Square::COUNT, |square| {
            let (mut rest, mut sets) = (targets[square], [0; 7]);
            while rest != 0 {
                let target = rest.trailing_zeros() as usize;
                sets = table!(0; 7, |kind| sets[kind] | ON_EMPTY_BOARD[slots[kind]][target]);
                rest &= rest - 1;
            }
            Self::new(sets)
        })
    }

    const fn new(sets: [Dense; 7]) -> Self {
        let [pawns, knights, silvers, golds, lances, bishops, rooks] =
            table!(Bitboard::EMPTY; 7, |kind| Bitboard::from_dense(sets[kind]));
        Self { pawns, knights, silvers, golds, lances, bishops, rooks }
    }
}
