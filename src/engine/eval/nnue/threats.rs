//! Threat features: the inputs that tell our networks what the pieces attack. `docs/training.md` lists their rows.
//!
//! A network could learn all this from the pieces' squares, but only from far more games. Nearly
//! every move changes some of them, so they are found afresh for each evaluation.

use std::ops::{Deref, DerefMut};

use super::features::kind_order;
use crate::board::PieceKind::*;
use crate::board::cpu::Portable;
use crate::board::{AttackMap, Bitboard, Color, Piece, Position, Square, attacks};

/// A square beside the king that the enemy attacks: its direction, and 18 states.
const KING_RING: usize = 0;
const KING_RING_STATES: usize = 18;
/// The king's safe steps, from 0 to 5.
const EXITS: usize = KING_RING + 9 * KING_RING_STATES;
/// A kind that the enemy can drop with a safe check, from afar or beside the king.
const DROP_CHECKS: usize = EXITS + 6;
/// A bishop, horse, rook or dragon, and its safe squares, from 0 to 12.
const MOBILITY: usize = DROP_CHECKS + 6 * 2;
/// The enemy can promote: a pawn freely, a pawn with support, a bishop, a rook.
const PROMOTIONS: usize = MOBILITY + 4 * 13;
/// An attacked piece: 4 regions, 9 kinds, 3 attackers and 3 defences.
const TARGETS: usize = PROMOTIONS + 4;
pub const THREAT_FEATURES: usize = TARGETS + 4 * 9 * 3 * 3;

const MAX_ROWS: usize = 18;

/// The rows of one side. Any more than fit are left out, which real games hardly ever need.
#[derive(Clone, Copy)]
pub struct ThreatList {
    /// The last is where those that do not fit are written, which saves a branch.
    rows: [u16; MAX_ROWS + 1],
    len: u16,
}

impl Deref for ThreatList {
    type Target = [u16];

    #[inline(always)]
    fn deref(&self) -> &[u16] {
        &self.rows[..usize::from(self.len).min(MAX_ROWS)]
    }
}

impl DerefMut for ThreatList {
    fn deref_mut(&mut self) -> &mut [u16] {
        &mut self.rows[..usize::from(self.len).min(MAX_ROWS)]
    }
}

/// The threat features of the side to move and of the other, each of which may see the board mirrored.
#[inline(always)]
pub fn of(position: &Position, is_mirrored: [bool; 2]) -> [ThreatList; 2] {
    let mover = position.turn();
    let attack_maps = [position.attack_map(Portable, mover), position.attack_map(Portable, !mover)];
    let mut threats = [ThreatList { rows: [0; _], len: 0 }; 2];
    for (side, us) in [mover, !mover].into_iter().enumerate() {
        let (ours, theirs) = (&attack_maps[side], &attack_maps[1 - side]);
        let (friends, enemies) = (position.placement.side(us), position.placement.side(!us));
        let found = &mut threats[side];
        let mut perspective = Perspective { position, us, friends, enemies, ours, theirs, found };
        if let Some(king) = position.king(us) {
            perspective.king_ring(king, is_mirrored[side]);
            perspective.drop_checks(king);
        }
        perspective.mobility();
        perspective.promotions();
        perspective.targets();
    }
    threats
}

/// `row` with left and right swapped.
#[inline(always)]
pub fn mirrored(row: usize) -> usize {
    const FILE: usize = 3 * KING_RING_STATES;
    if row < EXITS { (2 - row / FILE) * FILE + row % FILE } else { row }
}

struct Perspective<'a> {
    position: &'a Position,
    us: Color,
    friends: Bitboard,
    enemies: Bitboard,
    ours: &'a AttackMap,
    theirs: &'a AttackMap,
    found: &'a mut ThreatList,
}

impl Perspective<'_> {
    #[inline(always)]
    fn add(&mut self, row: usize) {
        self.add_if(true, row);
    }

    #[inline(always)]
    fn add_if(&mut self, holds: bool, row: usize) {
        self.found.rows[usize::from(self.found.len).min(MAX_ROWS)] = row as u16;
        self.found.len += u16::from(holds);
    }

    #[inline(always)]
    fn king_ring(&mut self, king: Square, is_mirrored: bool) {
        let (ring, attack, guard) = (attacks::ring(king), self.theirs.all, self.ours.without_king);
        for square in ring & attack.once {
            let has = |set: Bitboard| usize::from(set.contains(square));
            let direction = 3 * (square.file() + 1 - king.file()) + square.rank() + 1 - king.rank();
            let direction = if self.us == Color::Black { direction } else { 8 - direction };
            let content = has(self.friends) + 2 * has(self.enemies);
            let state = 9 * has(attack.twice) + 3 * (has(guard.once) + has(guard.twice)) + content;
            let row = KING_RING + KING_RING_STATES * usize::from(direction) + state;
            self.add(if is_mirrored { mirrored(row) } else { row });
        }
        self.add(EXITS + (ring - self.friends - attack.once).len().min(5));
    }

    #[inline(always)]
    fn drop_checks(&mut self, king: Square) {
        let (ring, occupied) = (attacks::ring(king), self.friends | self.enemies);
        let safe = !occupied - self.ours.without_king.once - (ring - self.theirs.all.once);
        let hand = self.position.hand(!self.us);
        macro_rules! try_kinds {
            ($($kind:ident),*) => {$(
                // A piece checks from wherever one of ours would attack from the king's square.
                let checks = attacks::of(Portable, Piece::new(self.us, $kind), king, occupied) & safe;
                let row = DROP_CHECKS + 2 * ($kind.index() - 2) + usize::from(checks.meets(ring));
                self.add_if(hand.has($kind) & !checks.is_empty(), row);
            )*};
        }
        try_kinds!(Lance, Knight, Silver, Bishop, Rook, Gold);
    }

    #[inline(always)]
    fn mobility(&mut self) {
        for &(kind, attacks) in self.ours.majors() {
            let squares = (attacks - self.friends - self.theirs.all.once).len();
            self.add(MOBILITY + 13 * (kind_order(kind) - kind_order(Bishop)) + squares.min(12));
        }
    }

    #[inline(always)]
    fn promotions(&mut self) {
        let camp = Bitboard::promotion_zone(!self.us) - self.enemies;
        let free = camp - self.ours.all.once;
        let outnumbered = (camp & self.theirs.all.twice) - self.ours.without_king.twice;
        for (index, squares) in [free, outnumbered].into_iter().enumerate() {
            self.add_if(self.theirs.by_pawns.meets(squares), PROMOTIONS + index);
        }
        for &(kind, attacks) in self.theirs.majors() {
            self.add_if(
                !kind.is_promoted() & attacks.meets(free),
                PROMOTIONS + 2 + usize::from(kind == Rook),
            );
        }
    }

    #[inline(always)]
    fn targets(&mut self) {
        let (attack, guard, king) = (self.theirs, self.ours.all, self.position.king(self.us));
        let holds = guard.twice | (guard.once - attack.all.twice);
        for square in (self.friends & attack.all.once) - king.map_or(Bitboard::EMPTY, Into::into) {
            let has = |set: Bitboard| usize::from(set.contains(square));
            let is_near = king.is_some_and(|king| king.distance(square) <= 2);
            let region = if is_near { 3 } else { (square.relative_rank(self.us) - 1) / 3 };
            let kind = self.position.piece_on(square).map_or(0, |piece| kind_order(piece.kind()));
            let attacker = has(attack.by_small_pieces) + has(attack.by_pawns);
            let defence = has(guard.once) + has(holds);
            self.add(TARGETS + 81 * usize::from(region) + 9 * kind + 3 * attacker + defence);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sorted(position: &Position, is_mirrored: bool) -> [Vec<usize>; 2] {
        of(position, [is_mirrored; 2]).map(|threats| {
            let mut rows = Vec::from_iter(threats.iter().copied().map(usize::from));
            rows.sort_unstable();
            rows
        })
    }

    #[test]
    fn the_rows_are_those_of_the_manual() {
        let position = "4k4/9/9/9/9/r5p2/4p1B2/9/4K4 b g 1".parse().unwrap();
        let [black, white] = sorted(&position, false);
        // 5h is attacked once, four steps are left, and a gold can check beside the king. The bishop
        // has 9 safe squares, and is attacked by a pawn near the king. A pawn and the rook can promote.
        assert_eq!(black, [54, 166, 179, 189, 232, 235, 530]);
        // Five steps, 11 safe squares for the rook, and the bishop can promote.
        assert_eq!(white, [167, 217, 234]);
        assert_eq!(THREAT_FEATURES, 560);
    }

    #[test]
    fn the_colours_are_alike_and_a_mirror_moves_only_the_king_ring() {
        let (mut random, mut position) = (fastrand::Rng::with_seed(1), Position::start());
        for _ in 0..2000 {
            let plain = sorted(&position, false);
            if plain.iter().all(|rows| rows.len() < MAX_ROWS) {
                assert_eq!(plain, sorted(&position.flipped(), false), "{position}");
            }
            for (mut rows, expected) in plain.into_iter().zip(sorted(&position, true)) {
                rows.iter_mut().for_each(|row| *row = mirrored(*row));
                rows.sort_unstable();
                assert!(
                    rows == expected && rows.iter().all(|&row| row < THREAT_FEATURES),
                    "{position}"
                );
            }
            let next = random.choice(position.legal_moves().to_vec());
            position = next.map_or(Position::start(), |mv| position.after(mv));
        }
    }
}
