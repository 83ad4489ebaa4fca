//! All the squares that one side attacks.

use super::bitboard::for_squares;
use super::cpu::Cpu;
use super::{Bitboard, Color, Group, PieceKind, Position, Square, attacks};

/// The squares that are attacked at least once, and at least twice. Pins are ignored.
#[derive(Clone, Copy)]
pub(crate) struct Attacked {
    pub once: Bitboard,
    pub twice: Bitboard,
}

impl Attacked {
    #[inline(always)]
    fn with(self, attacks: Bitboard) -> Self {
        Self { once: self.once | attacks, twice: self.twice | (self.once & attacks) }
    }
}

pub(crate) struct AttackMap {
    pub by_pawns: Bitboard,
    /// By any piece but the king and the major ones.
    pub by_small_pieces: Bitboard,
    majors: [(PieceKind, Square, Bitboard); 4],
    major_count: usize,
    pub without_king: Attacked,
    pub all: Attacked,
}

impl AttackMap {
    /// Each bishop, rook, horse and dragon, with its square and its attacks.
    #[inline(always)]
    pub fn majors(&self) -> &[(PieceKind, Square, Bitboard)] {
        &self.majors[..self.major_count]
    }
}

impl Position {
    #[inline(always)]
    pub(crate) fn attack_map(&self, cpu: impl Cpu, color: Color) -> AttackMap {
        let (own, occupied) = (self.placement.side(color), self.placement.occupied());
        let group = |group| self.placement.group(group) & own;
        let king = self.king(color);
        let steppers = own - group(Group::Pawns) - self.placement.sliders();
        let steppers = steppers - king.map_or(Bitboard::EMPTY, Bitboard::from);

        let by_pawns = group(Group::Pawns).advanced(color);
        let mut attacked = Attacked { once: by_pawns, twice: Bitboard::EMPTY };
        for_squares!(from in steppers => {
            attacked = attacked.with(attacks::unblocked_content(self.piece_on(from), from));
        });
        for_squares!(from in group(Group::Lances) => {
            attacked = attacked.with(attacks::lance(color, from, occupied));
        });
        let blank = (PieceKind::Rook, Square::from_index(0), Bitboard::EMPTY);
        // Filled in place, as a copy would have to wait for the writes.
        let mut map = AttackMap {
            by_pawns,
            by_small_pieces: attacked.once,
            majors: [blank; 4],
            major_count: 0,
            without_king: attacked,
            all: attacked,
        };
        for from in group(Group::DiagonalSliders) | group(Group::StraightSliders) {
            let Some(piece) = self.piece_on(from) else { continue };
            let attacks = attacks::of(cpu, piece, from, occupied);
            map.majors[map.major_count] = (piece.kind(), from, attacks);
            map.major_count += 1;
            attacked = attacked.with(attacks);
        }
        map.without_king = attacked;
        map.all = attacked.with(king.map_or(Bitboard::EMPTY, attacks::ring));
        map
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::cpu::Portable;

    #[test]
    fn the_attack_map_counts_the_attackers_of_each_square() {
        let (mut random, mut position) = (fastrand::Rng::with_seed(1), Position::start());
        for color in Color::ALL.repeat(300) {
            let (placement, AttackMap { all, .. }) =
                (position.placement, position.attack_map(Portable, color));
            for square in Square::all() {
                let count =
                    placement.attackers(Portable, square, color, placement.occupied()).len();
                let found = [all.once, all.twice].map(|attacked| attacked.contains(square));
                assert_eq!(found, [count > 0, count > 1], "{square} in {position}");
            }
            let next = random.choice(position.legal_moves().to_vec());
            position = next.map_or(Position::start(), |mv| position.after(mv));
        }
    }
}
