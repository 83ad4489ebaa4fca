//! Finding a mate in one without generating moves.

use super::attacks::{self, Reach};
use super::cpu::{Cpu, up_to_avx2};
use super::{Bitboard, Group, Move, Piece, PieceKind, Position, Square};

/// The enemy king and the squares around it.
#[derive(Clone, Copy)]
struct KingRing {
    king: Square,
    /// The squares next to the king that we attack.
    covered: Bitboard,
    /// The squares that the king could step to.
    escapes: Bitboard,
}

impl Position {
    /// A move that mates, for a side that is not in check.
    ///
    /// It tries checks from next to the king and by knights, and so misses the rarer mates by
    /// distant or discovered checks. Cheap tests find a candidate, and the generator confirms it.
    pub(crate) fn mate_in_one(&self) -> Option<Move> {
        up_to_avx2!(self.code_path(), |cpu| self.mate_in_one_on(cpu))
    }

    #[inline(always)]
    fn mate_in_one_on(&self, cpu: impl Cpu) -> Option<Move> {
        let us = self.turn();
        let king = self.king(!us)?;
        let ring = attacks::ring(king);
        let occupied = self.placement.occupied() - king.into();
        let (mut covered, mut movers) = (Bitboard::EMPTY, Bitboard::EMPTY);
        for from in self.placement.ring_attackers(king, us) {
            let attacked = attacks::of(cpu, self.piece_on(from)?, from, occupied) & ring;
            covered |= attacked;
            if !attacked.is_empty() {
                movers |= from.into();
            }
        }
        let king_ring =
            KingRing { king, covered, escapes: ring - covered - self.placement.side(!us) };
        if king_ring.escapes.is_empty()
            && let Some(mate) = self.mate_by_knight(cpu, king)
        {
            return Some(mate);
        }
        if covered.is_empty() {
            return None;
        }
        match self.mate_by_drop(cpu, king_ring) {
            None => self.mate_by_move(cpu, king_ring, movers),
            mate => mate,
        }
    }

    #[inline(always)]
    fn mate_by_knight(&self, cpu: impl Cpu, king: Square) -> Option<Move> {
        let (us, ours) = (self.turn(), self.placement.side(self.turn()));
        for to in attacks::unblocked(!us, PieceKind::Knight, king) - ours {
            let knights = self.placement.group(Group::Knights) & ours;
            let jumper = (attacks::unblocked(!us, PieceKind::Knight, to) & knights).first();
            let candidate = if self.hand(us).has(PieceKind::Knight) && self.piece_on(to).is_none() {
                Move::drop(PieceKind::Knight, to)
            } else {
                jumper.map(|from| Move::new(from, to, false))
            };
            if let Some(mv) = candidate
                && self.is_mate_by(cpu, mv, king)
            {
                return candidate;
            }
        }
        None
    }

    #[inline(always)]
    fn mate_by_drop(&self, cpu: impl Cpu, king_ring: KingRing) -> Option<Move> {
        use PieceKind::*;
        let us = self.turn();
        let supported = king_ring.covered - self.placement.occupied();
        if supported.is_empty() {
            return None;
        }
        for kind in [Gold, Silver, Rook, Bishop, Lance] {
            if !self.hand(us).has(kind) {
                continue;
            }
            for to in supported & attacks::unblocked(!us, kind, king_ring.king) {
                if (king_ring.escapes - attacks::unblocked(us, kind, to)).is_empty()
                    && self.is_mate_by(cpu, Move::drop(kind, to)?, king_ring.king)
                {
                    return Move::drop(kind, to);
                }
            }
        }
        None
    }

    #[inline(always)]
    fn mate_by_move(&self, cpu: impl Cpu, king_ring: KingRing, movers: Bitboard) -> Option<Move> {
        let (us, occupied) = (self.turn(), self.placement.occupied());
        let targets = king_ring.covered - self.placement.side(us);
        for from in movers {
            let piece = self.piece_on(from)?;
            let reach = Reach::of(Some(piece), from);
            for to in attacks::of(cpu, piece, from, occupied) & targets {
                let promotes = reach.promoting().contains(to);
                let confines = |arriving: Piece| {
                    let needed = (king_ring.escapes - to.into()) | king_ring.king.into();
                    (needed - attacks::unblocked(us, arriving.kind(), to)).is_empty()
                };
                let promoted = promotes && confines(piece.promoted_if(true));
                if !promoted && !confines(piece) {
                    continue;
                }
                let mv = Move::new(from, to, promoted);
                let support = self.placement.attackers(cpu, to, us, occupied - from.into());
                if !(support - from.into()).is_empty() && self.is_mate_by(cpu, mv, king_ring.king) {
                    return Some(mv);
                }
            }
        }
        None
    }

    /// Whether `check` is legal and mates the enemy `king`.
    #[inline(always)]
    fn is_mate_by(&self, cpu: impl Cpu, check: Move, king: Square) -> bool {
        let (them, occupied) = (!self.turn(), self.placement.occupied());
        let capturers = self.placement.attackers(cpu, check.to(), them, occupied) - king.into();
        (capturers.is_empty() || (capturers - self.threats_to(them).blockers).is_empty())
            && self.leaves_no_move(check)
    }

    #[inline(never)]
    fn leaves_no_move(&self, mv: Move) -> bool {
        self.play(mv).is_ok_and(|next| !next.has_legal_move())
    }
}

#[cfg(test)]
mod tests {
    use crate::board::{CodePath, Position};

    #[test]
    fn what_is_found_mates_and_most_mates_are_found() {
        let (mut found, mut present) = (0, 0);
        let mut random = fastrand::Rng::with_seed(1);
        for path in CodePath::available().repeat(100) {
            let mut position = Position::start().with_code_path(path);
            for _ in 0..300 {
                let children: Vec<_> = position.children().collect();
                if !position.is_in_check() {
                    let mates = |child: &Position| child.is_in_check() && !child.has_legal_move();
                    present += u32::from(children.iter().any(|(_, child)| mates(child)));
                    if let Some(mv) = position.mate_in_one() {
                        assert!(mates(&position.play(mv).unwrap()), "{mv} in {position}");
                        found += 1;
                    }
                }
                let Some((_, next)) = random.choice(children) else { break };
                position = next;
            }
        }
        assert!(present > 500 && found * 100 > present * 90, "{found} of {present}");
    }
}
