//! All the squares that one side attacks.

use arrayvec::ArrayVec;

use super::bitboard::for_squares;
use super::cpu::Cpu;
use super::{Bitboard, Color, Group, PieceKind, Position, Square, attacks};

/// The squares that are attacked at least once, and at least twice. Pins are ignored.
#[derive(Clone, Copy)]
pub(crate) struct Cover {
    pub once: Bitboard,
    pub twice: Bitboard,
}

impl Cover {
    #[inline(always)]
    fn with(self, attacks: Bitboard) -> Self {
        Self { once: self.once | attacks, twice: self.twice | (self.once & attacks) }
    }
}

pub(crate) struct Influence {
    pub by_pawns: Bitboard,
    /// By any piece but the king and the major ones.
    pub by_small_pieces: Bitboard,
    /// Each bishop, rook, horse and dragon, with its attacks.
    pub majors: ArrayVec<(PieceKind, Bitboard), 4>,
    pub without_king: Cover,
    pub all: Cover,
}

impl Position {
    #[inline(always)]
    pub(crate) fn influence(&self, cpu: impl Cpu, color: Color) -> Influence {
        let (own, occupied) = (self.placement.side(color), self.placement.occupied());
        let group = |group| self.placement.group(group) & own;
        let king = self.king(color);
        let steppers = own - group(Group::Pawns) - self.placement.sliders();
        let steppers = steppers - king.map_or(Bitboard::EMPTY, Bitboard::from);

        let by_pawns = group(Group::Pawns).advanced(color);
        let mut cover = Cover { once: by_pawns, twice: Bitboard::EMPTY };
        for_squares!(from in steppers => {
            cover = cover.with(attacks::unblocked_content(self.piece_on(from), from));
        });
        for_squares!(from in group(Group::Lances) => {
            cover = cover.with(attacks::lance(color, from, occupied));
        });
        let (by_small_pieces, mut majors) = (cover.once, ArrayVec::new());
        for from in group(Group::DiagonalSliders) | group(Group::StraightSliders) {
            let Some(piece) = self.piece_on(from) else { continue };
            let attacks = attacks::of(cpu, piece, from, occupied);
            majors.push((piece.kind(), attacks));
            cover = cover.with(attacks);
        }
        let all = cover.with(king.map_or(Bitboard::EMPTY, attacks::ring));
        Influence { by_pawns, by_small_pieces, majors, without_king: cover, all }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::cpu::Portable;

    #[test]
    fn the_cover_counts_the_attackers_of_each_square() {
        let (mut random, mut position) = (fastrand::Rng::with_seed(1), Position::start());
        for color in Color::ALL.repeat(300) {
            let (placement, Influence { all, .. }) =
                (position.placement, position.influence(Portable, color));
            for square in Square::all() {
                let count =
                    placement.attackers(Portable, square, color, placement.occupied()).len();
                let found = [all.once, all.twice].map(|cover| cover.contains(square));
                assert_eq!(found, [count > 0, count > 1], "{square} in {position}");
            }
            let next = random.choice(position.legal_moves().to_vec());
            position = next.map_or(Position::start(), |mv| position.after(mv));
        }
    }
}
