//! Threat features: the inputs that tell our networks what the pieces attack.
//!
//! A network could learn all this from the pieces' squares, but only from far more games. Nearly
//! every move changes some of them, so they are found afresh for each evaluation.
//!
//! Attacks ignore pins, and a square is safe if the other side does not attack it. Each constant
//! below starts a group of rows, and the function that adds it gives a row's number within it.

use std::hint::select_unpredictable;
use std::ops::Deref;

use crate::board::PieceKind::*;
use crate::board::cpu::up_to_avx2;
use crate::board::{AttackMap, Bitboard, Color, PieceKind, Position, Square, attacks, table};
use crate::engine::eval::piece_index::kind_order;
use crate::engine::vectors::Vectors;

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
const EARLY_CAP: usize = 18;
const CAP: usize = 31;

/// The rows of one side.
#[derive(Clone, Copy)]
pub struct ThreatList {
    rows: [u16; MAX_THREATS],
    len: usize,
}

impl ThreatList {
    pub const EMPTY: Self = Self { rows: [0; _], len: 0 };

    /// Drops the rows that came last in the order of version 3.
    fn cap(&mut self) {
        const GROUPS: [usize; 10] = [
            KING_RING,
            EXITS,
            DROP_CHECKS,
            MOBILITY,
            PROMOTIONS,
            TARGETS,
            KING_ZONE,
            MAJOR_CHECKS,
            PAWN_DROPS,
            REACH,
        ];
        let rows = &mut self.rows[..self.len];
        let early = rows.iter().filter(|&&row| usize::from(row) < EARLY_THREAT_FEATURES).count();
        if early <= EARLY_CAP && self.len <= CAP {
            return;
        }
        rows.sort_by_cached_key(|&row| {
            (0..GROUPS.len()).min_by_key(|&group| usize::from(row).wrapping_sub(GROUPS[group]))
        });
        rows.copy_within(early.., early.min(EARLY_CAP));
        self.len = (self.len - early.saturating_sub(EARLY_CAP)).min(CAP);
    }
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
    up_to_avx2!(position.code_path(), |cpu| {
        let maps =
            [&position.attack_map(cpu, Color::Black), &position.attack_map(cpu, Color::White)];
        for us in Color::ALL {
            let (ours, theirs) = (maps[us.index()], maps[(!us).index()]);
            let (friends, enemies) = (position.placement.side(us), position.placement.side(!us));
            let king = position.king(us);
            let (ring, places) = (around(king), &PLACES[king.map_or(Square::COUNT, Square::index)]);
            let list = &mut threats[us.index()];
            let (rows, len) = (&mut list.rows, 0);
            let perspective = Perspective {
                position,
                us,
                friends,
                enemies,
                ours,
                theirs,
                ring,
                places,
                rows,
                len,
            };
            list.len = perspective.add_all(cpu, mirrors[us.index()]);
            if is_capped && list.len > EARLY_CAP {
                list.cap();
            }
        }
    })
}

#[inline(always)]
fn around(king: Option<Square>) -> Bitboard {
    king.map_or(Bitboard::EMPTY, attacks::ring)
}

/// For each square of a king, and for none: the other squares' places among the 5 by 5 around it,
/// file by file.
static PLACES: [[u8; Square::COUNT]; Square::COUNT + 1] = table!([FAR; Square::COUNT]; Square::COUNT + 1, |king| {
    table!(FAR; Square::COUNT, |square| {
        let file = (square / 9 + 2).wrapping_sub(king / 9);
        let rank = (square % 9 + 2).wrapping_sub(king % 9);
        if king < Square::COUNT && file < 5 && rank < 5 { (5 * file + rank) as u8 } else { FAR }
    })
});
const FAR: u8 = 25;

/// For each colour, plain and mirrored: the first row of each of the [`PLACES`].
static PLACE_ROWS: [[u16; 32]; 4] = table!([0; 32]; 4, |view| table!(0; 32, |place| {
    let (is_turned, is_mirrored, file, rank) = (view / 2 == 1, view % 2 == 1, place / 5 % 5, place % 5);
    let file = if is_turned != is_mirrored { 4 - file } else { file };
    let rank = if is_turned { 4 - rank } else { rank };
    (match (file, rank) {
        (1..=3, 1..=3) => KING_RING + KING_RING_STATES * (3 * (file - 1) + rank - 1),
        _ => KING_ZONE + KING_ZONE_STATES * (5 * file + rank),
    }) as u16
}));

/// For what [`Perspective::controls`] says of an attacked square: its state near the king, and its
/// state as a target.
static STATES: [[u8; 2]; 256] = table!([0; 2]; 256, |control| {
    let [is_ring, is_attacked_twice, once, twice, is_friend, is_small_or_enemy, by_pawn] =
        table!(0; 7, |bit| (control >> bit & 1) as u8);
    let near_king = if is_ring == 1 {
        let content = if is_friend == 1 { 1 } else { 2 * is_small_or_enemy };
        9 * is_attacked_twice + 3 * (once + twice) + content
    } else {
        6 * is_attacked_twice + 3 * is_friend + once + twice
    };
    let (once, twice) = (once | is_ring, twice | (once & is_ring));
    let holds = twice | (once & !is_attacked_twice);
    [near_king, 3 * (is_small_or_enemy + by_pawn) + once + holds]
});

/// The far, middle or near three ranks.
#[inline(always)]
fn third(us: Color, square: Square) -> usize {
    static THIRDS: [[u8; Square::COUNT]; 2] = table!([0; Square::COUNT]; 2, |color| {
        table!(0; Square::COUNT, |square| [square % 9, 8 - square % 9][color] as u8 / 3)
    });
    THIRDS[us.index()][square.index()].into()
}

/// Bishop, horse, rook or dragon.
#[inline(always)]
fn major(kind: PieceKind) -> usize {
    kind_order(kind) - kind_order(Bishop)
}

struct Perspective<'a> {
    position: &'a Position,
    us: Color,
    friends: Bitboard,
    enemies: Bitboard,
    ours: &'a AttackMap,
    theirs: &'a AttackMap,
    /// The squares beside our king, and its [`PLACES`].
    ring: Bitboard,
    places: &'a [u8; Square::COUNT],
    rows: &'a mut [u16; MAX_THREATS],
    len: usize,
}

impl Perspective<'_> {
    /// Gives the number of rows.
    #[inline(always)]
    fn add_all(mut self, cpu: impl Vectors, is_mirrored: bool) -> usize {
        let controls = self.controls(cpu);
        // Whence a bishop and a rook would check, and the squares beside the king.
        let mut checks = [Bitboard::EMPTY; 2];
        if let Some(king) = self.position.king(self.us) {
            let occupied = self.friends | self.enemies;
            let lines = [attacks::bishop(cpu, king, occupied), attacks::rook(cpu, king, occupied)];
            checks = [lines[0] | self.ring, lines[1] | self.ring];
            self.drop_checks(king, lines);
            self.king_zone(king, &controls, is_mirrored);
        }
        self.our_majors();
        self.promotions_and_checks(checks);
        self.targets(&controls);
        self.pawn_drops();
        self.len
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

    /// A byte for each square, which is quicker to ask than seven sets.
    #[inline(always)]
    fn controls(&self, cpu: impl Vectors) -> [u8; 96] {
        let (attack, guard) = (self.theirs, self.ours.without_king);
        // Only where a friend stands does it matter what attacks it.
        let small_or_enemy = (attack.by_small_pieces & self.friends) | self.enemies;
        cpu.transpose([
            self.ring,
            attack.all.twice,
            guard.once,
            guard.twice,
            self.friends,
            small_or_enemy,
            attack.by_pawns,
        ])
    }

    /// A [`third`], or (3) within two steps of the king.
    #[inline(always)]
    fn region(&self, square: Square) -> usize {
        select_unpredictable(self.places[square.index()] < FAR, 3, third(self.us, square))
    }

    #[inline(always)]
    fn kind_on(&self, square: Square) -> usize {
        self.position.piece_on(square).map_or(0, |piece| kind_order(piece.kind()))
    }

    #[inline(always)]
    fn king_zone(&mut self, king: Square, controls: &[u8; 96], is_mirrored: bool) {
        let attacked = self.theirs.all.once;
        self.add(EXITS + (self.ring - self.friends - attacked).len().min(5));
        let firsts = &PLACE_ROWS[2 * self.us.index() + usize::from(is_mirrored)];
        for square in (attacks::zone(king) & attacked) - king.into() {
            let first = firsts[usize::from(self.places[square.index()]) % firsts.len()];
            let [state, _] = STATES[usize::from(controls[square.index()])];
            self.add(usize::from(first) + usize::from(state));
        }
    }

    #[inline(always)]
    fn drop_checks(&mut self, king: Square, [diagonal, straight]: [Bitboard; 2]) {
        let safe = !(self.friends | self.enemies)
            - self.ours.without_king.once
            - (self.ring - self.theirs.all.once);
        let (us, hand) = (self.us, self.position.hand(!self.us));
        // A piece checks from wherever one of ours would attack from the king's square.
        let steps = |kind| attacks::unblocked(us, kind, king);
        macro_rules! try_kinds {
            ($($kind:ident: $squares:expr),*) => {$(
                let checks = $squares & safe;
                let row = DROP_CHECKS + 2 * ($kind.index() - 2) + usize::from(checks.meets(self.ring));
                self.add_if(hand.has($kind) & !checks.is_empty(), row);
            )*};
        }
        try_kinds!(Lance: steps(Lance) & straight, Knight: steps(Knight), Silver: steps(Silver));
        try_kinds!(Bishop: diagonal, Rook: straight, Gold: steps(Gold));
    }

    #[inline(always)]
    fn our_majors(&mut self) {
        let (us, king) = (self.us, self.position.king(!self.us));
        let (zone, ring) = (self.position.king_zone(!us), around(king));
        let camp = Bitboard::promotion_zone(us);
        let far_ranks = camp | camp.advanced(!us);
        for &(kind, square, attacks) in self.ours.majors() {
            let squares = (attacks - self.friends - self.theirs.all.once).len();
            self.add(MOBILITY + 13 * major(kind) + squares.min(12));
            let meets = |set: Bitboard| usize::from(attacks.meets(set));
            let (nearness, reach) = (meets(zone) + meets(ring), meets(camp) + meets(far_ranks));
            self.add(REACH + 27 * major(kind) + 9 * nearness + 3 * reach + third(us, square));
        }
    }

    #[inline(always)]
    fn promotions_and_checks(&mut self, lines: [Bitboard; 2]) {
        let camp = Bitboard::promotion_zone(!self.us) - self.enemies;
        let free = camp - self.ours.all.once;
        let outnumbered = (camp & self.theirs.all.twice) - self.ours.without_king.twice;
        for (index, squares) in [free, outnumbered].into_iter().enumerate() {
            self.add_if(self.theirs.by_pawns.meets(squares), PROMOTIONS + index);
        }
        let safe = !self.ours.without_king.once - (self.ring - self.theirs.all.twice);
        for &(kind, _, attacks) in self.theirs.majors() {
            let (major, is_straight) = (major(kind), major(kind) / 2 % 2);
            self.add_if(!kind.is_promoted() & attacks.meets(free), PROMOTIONS + 2 + is_straight);
            let checks = (attacks & lines[is_straight]) - self.enemies;
            let row = MAJOR_CHECKS + 2 * major + usize::from(checks.meets(safe));
            self.add_if(!checks.is_empty(), row);
        }
    }

    #[inline(always)]
    fn targets(&mut self, controls: &[u8; 96]) {
        let king = self.position.king(self.us).map_or(Bitboard::EMPTY, Into::into);
        for square in (self.friends & self.theirs.all.once) - king {
            let [_, state] = STATES[usize::from(controls[square.index()])];
            let (region, kind) = (self.region(square), self.kind_on(square));
            self.add(TARGETS + 81 * region + 9 * kind + usize::from(state));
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
    fn a_cap_drops_the_last_targets_and_then_the_last_of_the_reach() {
        let mut list = ThreatList::EMPTY;
        let groups = [(REACH, 3), (TARGETS, 18), (KING_ZONE, 9), (MAJOR_CHECKS, 2), (MOBILITY, 2)];
        let rows = |groups: [(usize, usize); 5]| {
            Vec::from_iter(
                groups.iter().flat_map(|&(first, len)| first..first + len).map(|row| row as u16),
            )
        };
        list.len = rows(groups).len();
        list.rows[..list.len].copy_from_slice(&rows(groups));
        list.cap();
        let kept = [(MOBILITY, 2), (TARGETS, 16), (KING_ZONE, 9), (MAJOR_CHECKS, 2), (REACH, 2)];
        assert_eq!(*list, rows(kept));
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
