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
    const NOWHERE: Self = Self { once: Bitboard::EMPTY, twice: Bitboard::EMPTY };

    #[inline(always)]
    fn with(self, attacks: Bitboard) -> Self {
        Self { once: self.once | attacks, twice: self.twice | (self.once & attacks) }
    }

    /// The attacks of all the pieces that step or jump, but for the king, a direction at a time.
    #[inline(always)]
    fn by_steps(color: Color, [pawns, knights, silvers, golds]: [Bitboard; 4]) -> Self {
        let (ahead, jumped) = ((golds | silvers).advanced(color), knights.advanced(color));
        // What the files on either side get.
        let beside = Self::NOWHERE.with(ahead).with(jumped.advanced(color));
        let beside = beside.with(golds).with(silvers.advanced(!color));
        let ([left, right], [twice_left, twice_right]) =
            (beside.once.sideways(), beside.twice.sideways());
        let aslant = Self { once: left, twice: twice_left | twice_right }.with(right);
        aslant.with(ahead | pawns.advanced(color)).with(golds.advanced(!color))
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
        let steppers = !self.placement.sliders() - king.map_or(Bitboard::EMPTY, Bitboard::from);
        let (pawns, knights) = (group(Group::Pawns), group(Group::Knights));
        let (silvers, golds) =
            (group(Group::SilverSteppers) & steppers, group(Group::GoldSteppers) & steppers);

        let by_pawns = pawns.advanced(color);
        let mut attacked = Attacked::by_steps(color, [pawns, knights, silvers, golds]);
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
        for from in self.placement.majors() & own {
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
