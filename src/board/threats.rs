//! Checks, pins, and the squares that a king may not step to.

use super::bitboard::for_squares;
use super::cpu::{Cpu, Portable};
use super::{Bitboard, Color, Group, Position, Square, attacks};

/// What restricts the moves of the side to move.
#[derive(Clone, Copy)]
pub(crate) struct Threats {
    pub checkers: Bitboard,
    /// The pieces, of either side, that stand alone between the king and an enemy slider.
    pub blockers: Bitboard,
}

impl Threats {
    #[inline(always)]
    pub fn in_check(&self) -> bool {
        !self.checkers.is_empty()
    }
}

impl Position {
    /// Whether the side to move is in check.
    pub fn is_in_check(&self) -> bool {
        self.threats().in_check()
    }

    /// The pieces that check the king of the side to move.
    ///
    /// ```
    /// use hisshi::board::{Bitboard, Color, Position, Square};
    ///
    /// let position: Position = "4k4/9/9/9/4R4/9/9/9/4K4 w - 1".parse()?;
    /// let rook: Square = "5e".parse()?;
    /// assert_eq!(position.checkers(), Bitboard::from(rook));
    /// assert_eq!(position.attackers("5a".parse()?, Color::Black), position.checkers());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn checkers(&self) -> Bitboard {
        self.threats().checkers
    }

    /// The pieces of `color` that attack or defend `square`, pinned or not.
    #[inline]
    pub fn attackers(&self, square: Square, color: Color) -> Bitboard {
        self.placement.attackers(Portable, square, color, self.occupied())
    }

    #[inline(always)]
    pub(crate) fn threats(&self) -> Threats {
        self.threats_to(self.turn())
    }

    /// The checks and pins against `color`'s king. No slider is looked up, so it needs no [`Cpu`].
    #[inline(always)]
    pub(crate) fn threats_to(&self, color: Color) -> Threats {
        let mut threats = Threats { checkers: Bitboard::EMPTY, blockers: Bitboard::EMPTY };
        let Some(king) = self.king(color) else { return threats };
        threats.checkers = self.placement.stepping_attackers(king, !color);
        for sniper in self.placement.snipers(king, !color) {
            let between = attacks::between(king, sniper) & self.placement.occupied();
            if between.is_empty() {
                threats.checkers |= sniper.into();
            } else if !between.has_several() {
                threats.blockers |= between;
            }
        }
        threats
    }

    /// The squares among `wanted`, all next to `king`, that `attacker` does not attack.
    ///
    /// `occupied` must leave the king out, or it would hide the squares behind it.
    #[inline(always)]
    pub(super) fn safe_squares(
        &self,
        cpu: impl Cpu,
        (king, attacker): (Square, Color),
        wanted: Bitboard,
        occupied: Bitboard,
    ) -> Bitboard {
        let placement = &self.placement;
        let ring_attackers = placement.ring_attackers(king, attacker);
        let unblocked = |from| attacks::unblocked_content(self.piece_on(from), from);
        let mut safe = wanted;
        for_squares!(from in ring_attackers - placement.sliders() => safe -= unblocked(from));
        for from in ring_attackers & placement.sliders() {
            let threatened = unblocked(from) & safe;
            if threatened.is_empty() {
                continue;
            }
            // A lance slides as a rook does, and the ring is for horses and dragons.
            let reached = if placement.group(Group::DiagonalSliders).contains(from) {
                attacks::bishop(cpu, from, occupied)
            } else {
                attacks::rook(cpu, from, occupied)
            };
            safe -= threatened & (reached | attacks::ring(from));
        }
        safe
    }

    /// Whether dropping a pawn on `front`, right before the enemy `king`, would be mate.
    #[inline(always)]
    pub(super) fn is_pawn_drop_mate(&self, cpu: impl Cpu, king: Square, front: Square) -> bool {
        let (us, them) = (self.turn(), !self.turn());
        let placement = &self.placement;
        let occupied = (placement.occupied() | front.into()) - king.into();
        // The pawn's own square counts: the king takes it unless it is protected.
        let escapes = attacks::ring(king) - placement.side(them);
        if !self.safe_squares(cpu, (king, us), escapes, occupied).is_empty() {
            return false;
        }
        let capturers = placement.attackers(cpu, front, them, placement.occupied()) - king.into();
        // A piece pinned from straight ahead stays on its line when it takes the pawn.
        let pinned = self.threats_to(them).blockers - attacks::ray(king, front);
        (capturers - pinned).is_empty()
    }
}
