//! Threat features: the inputs that tell our networks what the pieces attack.
//!
//! A network could learn all this from the pieces' squares, but only from far more games. Nearly
//! every move changes some of them, so they are found afresh for each evaluation.
//!
//! Attacks ignore pins, and a square is safe if the other side does not attack it. Each constant
//! below starts a group of rows, and the function that adds it gives a row's number within it.

use std::ops::Deref;

use crate::board::PieceKind::*;
use crate::board::cpu::{Portable, up_to_avx2};
use crate::board::{AttackMap, Bitboard, Color, Piece, Position, Square, attacks};
use crate::engine::eval::piece_index::kind_order;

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
/// Networks of version 2 have the rows up to here.
pub const EARLY_THREAT_FEATURES: usize = TARGETS + 4 * 9 * 3 * 3;
/// A square two steps from the king that the enemy attacks: its place in 5 by 5, and 12 states.
const KING_ZONE: usize = EARLY_THREAT_FEATURES;
const KING_ZONE_STATES: usize = 12;
/// A piece that the enemy can drop a pawn in front of: 10 kinds, 4 regions and 4 states.
const PAWN_DROPS: usize = KING_ZONE + 25 * KING_ZONE_STATES;
/// A major piece: 4 kinds, 3 nearnesses to their king, 3 reaches and 3 regions.
const REACH: usize = PAWN_DROPS + 10 * 4 * 4;
/// A major piece of the enemy can move with check, safely or not.
const MAJOR_CHECKS: usize = REACH + 4 * 3 * 3 * 3;
pub const THREAT_FEATURES: usize = MAJOR_CHECKS + 4 * 2;

/// More than a side can have: 39 attacked pieces, as many pawn drops, and 49 others.
pub const MAX_THREATS: usize = 128;
/// Before version 4, a side had only so many of the early rows, and so many in all.
const CAPS: [usize; 2] = [18, 31];

/// The rows of one side.
#[derive(Clone, Copy)]
pub struct ThreatList {
    rows: [u16; MAX_THREATS],
    len: usize,
}

impl ThreatList {
    pub const EMPTY: Self = Self { rows: [0; _], len: 0 };
}

impl Deref for ThreatList {
    type Target = [u16];

    #[inline(always)]
    fn deref(&self) -> &[u16] {
        &self.rows[..self.len % MAX_THREATS]
    }
}

/// Sets `threats` to those of Black and of White, each of which may see the board mirrored.
pub fn find(
    position: &Position,
    mirrors: [bool; 2],
    is_capped: bool,
    threats: &mut [ThreatList; 2],
) {
    let caps = if is_capped { CAPS } else { [MAX_THREATS; 2] };
    up_to_avx2!(position.code_path(), |_cpu| {
        let maps = [
            position.attack_map(Portable, Color::Black),
            position.attack_map(Portable, Color::White),
        ];
        for us in Color::ALL {
            let (ours, theirs) = (&maps[us.index()], &maps[(!us).index()]);
            let (friends, enemies) = (position.placement.side(us), position.placement.side(!us));
            let ThreatList { rows, len } = &mut threats[us.index()];
            let perspective =
                Perspective { position, us, friends, enemies, ours, theirs, rows, len: 0 };
            *len = perspective.add_all(mirrors[us.index()], caps);
        }
    })
}

struct Perspective<'a> {
    position: &'a Position,
    us: Color,
    friends: Bitboard,
    enemies: Bitboard,
    ours: &'a AttackMap,
    theirs: &'a AttackMap,
    rows: &'a mut [u16; MAX_THREATS],
    len: usize,
}

impl Perspective<'_> {
    /// Gives the number of rows.
    #[inline(always)]
    fn add_all(mut self, is_mirrored: bool, [early_cap, cap]: [usize; 2]) -> usize {
        if let Some(king) = self.position.king(self.us) {
            self.king_ring(king, is_mirrored);
            self.drop_checks(king);
        }
        self.mobility();
        self.promotions();
        self.targets();
        self.len = self.len.min(early_cap);
        if let Some(king) = self.position.king(self.us) {
            self.king_zone(king, is_mirrored);
            self.major_checks(king);
        }
        self.pawn_drops();
        self.reach();
        self.len.min(cap)
    }

    #[inline(always)]
    fn add(&mut self, row: usize) {
        self.add_if(true, row);
    }

    #[inline(always)]
    fn add_if(&mut self, holds: bool, row: usize) {
        self.rows[self.len % MAX_THREATS] = row as u16;
        self.len += usize::from(holds);
    }

    /// The number of `square` among the `N` by `N` around `king`, file by file.
    #[inline(always)]
    fn place<const N: u8>(&self, king: Square, square: Square, is_mirrored: bool) -> usize {
        let is_turned = self.us == Color::White;
        let along = |ours: u8, its: u8, is_reversed: bool| {
            if is_reversed { N / 2 + ours - its } else { N / 2 + its - ours }
        };
        let file = along(king.file(), square.file(), is_turned != is_mirrored);
        usize::from(N * file + along(king.rank(), square.rank(), is_turned))
    }

    /// The far, middle or near three ranks, or (3) within two steps of the king.
    #[inline(always)]
    fn region(&self, square: Square) -> usize {
        let zone = self.position.king(self.us).map_or(Bitboard::EMPTY, attacks::zone);
        if zone.contains(square) { 3 } else { usize::from(square.relative_rank(self.us) - 1) / 3 }
    }

    #[inline(always)]
    fn kind_on(&self, square: Square) -> usize {
        self.position.piece_on(square).map_or(0, |piece| kind_order(piece.kind()))
    }

    #[inline(always)]
    fn king_ring(&mut self, king: Square, is_mirrored: bool) {
        let (ring, attack, guard) = (attacks::ring(king), self.theirs.all, self.ours.without_king);
        for square in ring & attack.once {
            let has = |set: Bitboard| usize::from(set.contains(square));
            let place = self.place::<3>(king, square, is_mirrored);
            let content = has(self.friends) + 2 * has(self.enemies);
            let state = 9 * has(attack.twice) + 3 * (has(guard.once) + has(guard.twice)) + content;
            self.add(KING_RING + KING_RING_STATES * place + state);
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
        for &(kind, _, attacks) in self.ours.majors() {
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
        for &(kind, _, attacks) in self.theirs.majors() {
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
            let (region, kind) = (self.region(square), self.kind_on(square));
            let attacker = has(attack.by_small_pieces) + has(attack.by_pawns);
            let defence = has(guard.once) + has(holds);
            self.add(TARGETS + 81 * region + 9 * kind + 3 * attacker + defence);
        }
    }

    #[inline(always)]
    fn king_zone(&mut self, king: Square, is_mirrored: bool) {
        let (attack, guard) = (self.theirs.all, self.ours.all);
        for square in (attacks::zone(king) & attack.once) - attacks::ring(king) - king.into() {
            let has = |set: Bitboard| usize::from(set.contains(square));
            let state =
                6 * has(attack.twice) + 3 * has(self.friends) + has(guard.once) + has(guard.twice);
            let place = self.place::<5>(king, square, is_mirrored);
            self.add(KING_ZONE + KING_ZONE_STATES * place + state);
        }
    }

    #[inline(always)]
    fn major_checks(&mut self, king: Square) {
        let (ring, occupied) = (attacks::ring(king), self.friends | self.enemies);
        let lines =
            [attacks::bishop(Portable, king, occupied), attacks::rook(Portable, king, occupied)];
        let safe = !self.ours.without_king.once - (ring - self.theirs.all.twice);
        for &(kind, _, attacks) in self.theirs.majors() {
            let major = kind_order(kind) - kind_order(Bishop);
            let checks = (attacks & (lines[major / 2 % 2] | ring)) - self.enemies;
            self.add_if(
                !checks.is_empty(),
                MAJOR_CHECKS + 2 * major + usize::from(checks.meets(safe)),
            );
        }
    }

    #[inline(always)]
    fn pawn_drops(&mut self) {
        let them = !self.us;
        if !self.position.hand(them).has(Pawn) {
            return;
        }
        let drops = self.position.files_without_pawn(them) - self.friends - self.enemies;
        let [supported, guarded] =
            [self.theirs.all.once.advanced(them), self.ours.all.twice.advanced(them)];
        for square in drops.advanced(them) & self.friends {
            let has = |set: Bitboard| usize::from(set.contains(square));
            let state = has(supported) + 2 * has(guarded);
            self.add(PAWN_DROPS + 16 * self.kind_on(square) + 4 * self.region(square) + state);
        }
    }

    #[inline(always)]
    fn reach(&mut self) {
        let (us, king) = (self.us, self.position.king(!self.us));
        let zone = king.map_or(Bitboard::EMPTY, attacks::zone);
        let ring = king.map_or(Bitboard::EMPTY, attacks::ring);
        let camp = Bitboard::promotion_zone(us);
        let far_ranks = camp | camp.advanced(!us);
        for &(kind, square, attacks) in self.ours.majors() {
            let meets = |set: Bitboard| usize::from(attacks.meets(set));
            let (nearness, reach) = (meets(zone) + meets(ring), meets(camp) + meets(far_ranks));
            let region = usize::from(square.relative_rank(us) - 1) / 3;
            let major = kind_order(kind) - kind_order(Bishop);
            self.add(REACH + 27 * major + 9 * nearness + 3 * reach + region);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Setup;

    fn sorted(position: &Position, is_mirrored: bool) -> [Vec<usize>; 2] {
        let mut threats = [ThreatList::EMPTY; 2];
        find(position, [is_mirrored; 2], false, &mut threats);
        threats.rotate_left(position.turn().index());
        threats.map(|threats| {
            let mut rows = Vec::from_iter(threats.iter().copied().map(usize::from));
            rows.sort_unstable();
            rows
        })
    }

    #[test]
    fn the_rows_keep_their_numbers() {
        let position = "4k4/9/9/9/9/r5p2/4p1B2/9/4K4 b g 1".parse().unwrap();
        let [black, white] = sorted(&position, false);
        // 5h is attacked once, four steps are left, and a gold can check beside the king. The bishop
        // has 9 safe squares, and is attacked by a pawn near the king. A pawn and the rook can promote.
        // The pawn on 3f attacks the bishop two steps from the king, and the rook has a safe check.
        assert_eq!(black, [54, 166, 179, 189, 232, 235, 530, 563, 1037, 1133]);
        // Five steps, 11 safe squares for the rook, and the bishop can promote and check.
        assert_eq!(white, [167, 217, 234, 560, 1081, 1129]);
        // A pawn can be dropped in front of the gold, and of the king, which the gold guards.
        let [black, _] = sorted(&"4k4/9/9/9/2r6/9/4G4/9/4K4 b p 1".parse().unwrap(), false);
        assert_eq!(black, [167, 235, 800, 812, 824, 936, 1018, 1133]);
        assert_eq!([EARLY_THREAT_FEATURES, THREAT_FEATURES], [560, 1136]);
    }

    #[test]
    fn the_colours_are_alike_and_so_are_left_and_right() {
        let (mut random, mut position) = (fastrand::Rng::with_seed(1), Position::start());
        for _ in 0..2000 {
            let plain = sorted(&position, false);
            assert!(plain.concat().iter().all(|&row| row < THREAT_FEATURES), "{position}");
            let mut mirrored = Setup::from(&position);
            for square in Square::all() {
                let opposite = Square::new(10 - square.file(), square.rank()).unwrap();
                mirrored.place(opposite, position.piece_on(square));
            }
            assert_eq!(plain, sorted(&position.flipped(), false), "{position}");
            assert_eq!(plain, sorted(&(&mirrored).try_into().unwrap(), true), "{position}");
            let next = random.choice(position.legal_moves().to_vec());
            position = next.map_or(Position::start(), |mv| position.after(mv));
        }
    }
}
