//! Where the generator's moves go.

use crate::board::attacks::Reach;
use crate::board::hand::HeldKinds;
use crate::board::{Bitboard, Color, PieceKind, Square};

/// Receives legal moves a set at a time.
pub(super) trait Sink {
    /// Each destination is reached by the pawn behind it.
    fn pawn_moves(&mut self, us: Color, reach: Reach, allowed: Bitboard);

    /// The piece on `from` goes to the squares of `reach` that are `allowed`.
    fn piece_moves(&mut self, from: Square, reach: Reach, allowed: Bitboard);

    fn drops(&mut self, kind: PieceKind, targets: Bitboard);

    #[inline(always)]
    fn drops_of_each(&mut self, kinds: HeldKinds, targets: Bitboard) {
        for kind in kinds {
            self.drops(kind, targets);
        }
    }
}
