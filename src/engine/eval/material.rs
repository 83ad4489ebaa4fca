//! What pieces are worth.

use crate::board::PieceKind::{self, *};
use crate::board::{Color, Position};

/// A pawn in the units of every evaluation. It is what `nn.bin` networks are trained to.
pub const PAWN: i32 = 90;

const fn worth(kind: PieceKind) -> i32 {
    match kind {
        Pawn => PAWN,
        Lance => 290,
        Knight => 350,
        Silver => 500,
        Gold | Tokin | PromotedLance | PromotedKnight | PromotedSilver => 560,
        Bishop => 800,
        Rook => 960,
        Horse => 1020,
        Dragon => 1280,
        King => 0,
    }
}

/// For each kind, its worth on the board and what changes hands when it is captured.
static VALUES: [(i32, i32); PieceKind::SLOTS] = {
    let (mut values, mut kinds) = ([(0, 0); PieceKind::SLOTS], PieceKind::ALL.as_slice());
    while let &[kind, ref rest @ ..] = kinds {
        values[kind.index()] = (worth(kind), worth(kind) + worth(kind.unpromoted()));
        kinds = rest;
    }
    values
};

#[inline(always)]
pub const fn on_board(kind: PieceKind) -> i32 {
    VALUES[kind.index()].0
}

/// What the side to move owns beyond the other.
pub fn balance(position: &Position) -> i32 {
    let owned = |color: Color| -> i32 {
        let placed = position.pieces().filter(|(_, piece)| piece.color() == color);
        let held = |kind| i32::from(position.hand(color).count(kind)) * on_board(kind);
        placed.map(|(_, piece)| on_board(piece.kind())).chain(PieceKind::IN_HAND.map(held)).sum()
    };
    owned(position.turn()) - owned(!position.turn())
}

/// A capture counts twice: one side loses the piece, and the other holds it, unpromoted.
#[inline(always)]
pub const fn captured(kind: PieceKind) -> i32 {
    VALUES[kind.index()].1
}
