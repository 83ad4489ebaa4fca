//! Testing one move, and naming the rule that it breaks.

use super::attacks::{self, Reach};
use super::cpu::{Cpu, up_to_avx2};
use super::{Bitboard, Move, Origin, PieceKind, Position, Square, Threats};

/// The rule that a move breaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message says what it means")]
pub enum IllegalMove {
    #[error("there is no piece on {0}")]
    NoPiece(Square),
    #[error("the piece on {0} is the opponent's")]
    OpponentsPiece(Square),
    #[error("a {0} does not move that way")]
    WrongPattern(PieceKind),
    #[error("another piece is in the way")]
    Blocked,
    #[error("{0} holds the mover's own piece")]
    OwnPiece(Square),
    #[error("a {0} cannot promote")]
    CannotPromote(PieceKind),
    #[error("a promotion must start or end in the last three ranks")]
    OutsidePromotionZone,
    #[error("a {0} must promote where it could never move again")]
    MustPromote(PieceKind),
    #[error("there is no {0} in hand")]
    NotInHand(PieceKind),
    #[error("a drop needs an empty square, and {0} is occupied")]
    DropOnPiece(Square),
    #[error("a {0} may not be dropped where it could never move")]
    DeadDrop(PieceKind),
    #[error("two pawns on file {0}")]
    TwoPawns(u8),
    #[error("a pawn drop may not give mate")]
    PawnDropMate,
    #[error("the king is left in check")]
    KingInCheck,
}

#[inline(always)]
fn require(holds: bool, otherwise: IllegalMove) -> Result<(), IllegalMove> {
    if holds { Ok(()) } else { Err(otherwise) }
}

impl Position {
    /// The position after `mv`.
    ///
    /// ```
    /// use hisshi::board::Position;
    ///
    /// let position: Position = "4k4/9/9/9/9/9/4P4/9/4K4 b P 1".parse()?;
    /// let error = position.play("P*5e".parse()?).unwrap_err();
    /// assert_eq!(error.to_string(), "two pawns on file 5");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The rule that an illegal move breaks. Perpetual check needs a history, so it is an
    /// [`Outcome`](super::Outcome) of a [`Game`](super::Game) instead.
    pub fn play(&self, mv: Move) -> Result<Self, IllegalMove> {
        self.test_move(mv, &self.threats())?;
        Ok(self.after(mv))
    }

    /// As [`Position::play`], into `next`, which saves a loop its copies. An illegal move leaves it alone.
    #[cfg(feature = "formats")]
    #[inline]
    pub(crate) fn play_into(&self, mv: Move, next: &mut Self) -> Result<(), IllegalMove> {
        up_to_avx2!(self.code_path(), |cpu| {
            self.test_move_on(cpu, mv, &self.threats())?;
            self.write_after(cpu, mv, next);
            Ok(())
        })
    }

    /// Tests any move at all, such as one that a hash collision brought from another position.
    #[inline(always)]
    pub(crate) fn test_move(&self, mv: Move, threats: &Threats) -> Result<(), IllegalMove> {
        up_to_avx2!(self.code_path(), |cpu| self.test_move_on(cpu, mv, threats))
    }

    #[inline(always)]
    fn test_move_on(&self, cpu: impl Cpu, mv: Move, threats: &Threats) -> Result<(), IllegalMove> {
        match mv.origin() {
            Origin::Board(from) => self.test_board_move(cpu, from, mv, threats),
            Origin::Hand(kind) => self.test_drop(cpu, kind, mv.to(), threats),
        }
    }

    #[inline(always)]
    fn test_board_move(
        &self,
        cpu: impl Cpu,
        from: Square,
        mv: Move,
        threats: &Threats,
    ) -> Result<(), IllegalMove> {
        let (us, to, occupied) = (self.turn(), mv.to(), self.placement.occupied());
        let piece = self.piece_on(from).ok_or(IllegalMove::NoPiece(from))?;
        let (kind, reach) = (piece.kind(), Reach::of(Some(piece), from));
        require(piece.color() == us, IllegalMove::OpponentsPiece(from))?;
        require((reach.plain() | reach.promoting()).contains(to), IllegalMove::WrongPattern(kind))?;
        require(!attacks::between(from, to).meets(occupied), IllegalMove::Blocked)?;
        require(!self.placement.side(us).contains(to), IllegalMove::OwnPiece(to))?;
        if mv.is_promotion() {
            require(kind.promoted().is_some(), IllegalMove::CannotPromote(kind))?;
            require(reach.promoting().contains(to), IllegalMove::OutsidePromotionZone)?;
        } else {
            require(reach.plain().contains(to), IllegalMove::MustPromote(kind))?;
        }
        let king_is_safe = match self.king(us) {
            None => true,
            Some(king) if king == from => {
                self.placement.attackers(cpu, to, !us, occupied - from.into()).is_empty()
            }
            Some(king) => {
                let unpinned =
                    !threats.blockers.contains(from) || attacks::ray(king, from).contains(to);
                unpinned && self.answers_checks(to, threats)
            }
        };
        require(king_is_safe, IllegalMove::KingInCheck)
    }

    #[inline(always)]
    fn test_drop(
        &self,
        cpu: impl Cpu,
        kind: PieceKind,
        to: Square,
        threats: &Threats,
    ) -> Result<(), IllegalMove> {
        let us = self.turn();
        require(self.hand(us).has(kind), IllegalMove::NotInHand(kind))?;
        require(self.piece_on(to).is_none(), IllegalMove::DropOnPiece(to))?;
        require(
            !Bitboard::far_ranks(us, kind.dead_ranks()).contains(to),
            IllegalMove::DeadDrop(kind),
        )?;
        require(self.answers_checks(to, threats), IllegalMove::KingInCheck)?;
        if kind == PieceKind::Pawn {
            require(self.files_without_pawn(us).contains(to), IllegalMove::TwoPawns(to.file()))?;
            if let Some(king) = self.king(!us)
                && attacks::unblocked(us, kind, to).contains(king)
            {
                require(!self.is_pawn_drop_mate(cpu, king, to), IllegalMove::PawnDropMate)?;
            }
        }
        Ok(())
    }

    /// Whether a piece that arrives on `to` takes or blocks every checker.
    #[inline(always)]
    fn answers_checks(&self, to: Square, threats: &Threats) -> bool {
        let Some(king) = self.king(self.turn()) else { return true };
        let mut checkers = threats.checkers.into_iter();
        checkers.all(|checker| checker == to || attacks::between(king, checker).contains(to))
    }
}
