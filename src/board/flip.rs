//! Turning the board round and swapping the colours, which leaves the same game.

use super::{Bitboard, Color, Move, Origin, Piece, Position, Square};

impl Square {
    #[inline(always)]
    pub(crate) fn flipped(self) -> Self {
        Self::from_index((Self::COUNT - 1 - self.index()) as u8)
    }
}

impl Move {
    pub(crate) fn flipped(self) -> Self {
        let to = self.to().flipped();
        match self.origin() {
            Origin::Board(from) => Self::new(from.flipped(), to, self.is_promotion()),
            Origin::Hand(kind) => Self::drop(kind, to).unwrap_or(self),
        }
    }
}

impl Position {
    pub(crate) fn flipped(&self) -> Self {
        let mut board =
            self.board().map(|content| Some(Piece::new(!content?.color(), content?.kind())));
        board.reverse();
        let hands = Color::ALL.map(|color| self.hand(!color));
        let occupied = self
            .occupied()
            .into_iter()
            .fold(Bitboard::EMPTY, |set, one| set | one.flipped().into());
        Self::assemble(&board, occupied, hands, !self.turn(), self.move_number())
    }
}
