//! What the move policy looks at: the rows of a position, of a destination and of an origin.
//!
//! Everything is seen from the side to move, and left and right mostly share their rows.

use std::hint::select_unpredictable;

use crate::board::{
    AttackMap, Bitboard, Color, Group, Piece, PieceKind, Position, Square, attacks, table,
};
use crate::engine::search::ordering::history::{WAY, WAYS};
use crate::engine::vectors::Vectors;

/// The edge, an empty square or one of 20 pieces, each attacked up to twice by either side.
const CONTENTS: usize = 22 * 9;
/// The seven bits that a square has in each of the arrays of [`Features`].
const BITS: usize = 128;
/// Files apart and ranks ahead or behind, and one more for an anchor that is missing.
const OFFSETS: usize = 9 * 17 + 1;

// The rows of a position. It has them twice: for its destinations, and then for its origins.
const DANGER: usize = 0;
const DANGERS: usize = 4 * 6;
const HANDS: usize = DANGER + 2 * DANGERS;
const LAST_MOVER: usize = HANDS + 2 * BITS;
const HANGING: usize = LAST_MOVER + WAYS + 1;
pub const POSITION_ROWS: usize = HANGING + 5 * 5;
// The rows of a destination.
pub const TO_NEIGHBOURS: usize = 2 * POSITION_ROWS;
const TO_CONTROL: usize = TO_NEIGHBOURS + 8 * CONTENTS;
const TO_TARGETS: usize = TO_CONTROL + BITS;
const TO_LINES: usize = TO_TARGETS + BITS;
const TO_ANCHORS: usize = TO_LINES + BITS;
const TO_SQUARE: usize = TO_ANCHORS + 5 * OFFSETS;
// The rows of an origin.
pub const DROPPED: usize = TO_SQUARE + Square::COUNT;
const MOVER: usize = DROPPED + 4 * PieceKind::IN_HAND.len();
pub const PROMOTION: usize = MOVER + WAYS;
const FROM_NEIGHBOURS: usize = (PROMOTION + 1).next_multiple_of(4);
const FROM_LINES: usize = FROM_NEIGHBOURS + 4 * CONTENTS;
const FROM_ANCHORS: usize = FROM_LINES + BITS;
const FROM_CONTROL: usize = FROM_ANCHORS + 3 * OFFSETS;
const FROM_SQUARE: usize = FROM_CONTROL + WAYS * BITS;
pub const ROWS: usize = FROM_SQUARE + WAYS * Square::COUNT;

/// The length of a file on the board that has a margin around it.
const STRIDE: usize = 12;

type BySquare = [u8; Square::COUNT];

/// Each square's place on the board with a margin.
static PLACES: BySquare =
    table!(0; Square::COUNT, |square| ((square / 9 + 1) * STRIDE + square % 9 + 2) as u8);

/// The squares' own numbers, and their mirror images'.
static MIRRORS: [BySquare; 2] = [
    table!(0; Square::COUNT, |square| square as u8),
    table!(0; Square::COUNT, |square| (9 * (8 - square / 9) + square % 9) as u8),
];

/// For each square, the offset from it to each other.
static OFFSET: [BySquare; Square::COUNT] = table!([0; Square::COUNT]; Square::COUNT, |from| {
    table!(0; Square::COUNT, |to| (17 * (to / 9).abs_diff(from / 9) + 8 + to % 9 - from % 9) as u8)
});
static NO_OFFSET: BySquare = [OFFSETS as u8 - 1; Square::COUNT];

/// Visits the rows of some neighbours, each a table and then its file and rank in [`Features::around`].
/// The rows of one content lie together, as a position has few contents, and needs all their rows.
macro_rules! neighbours {
    ($visit:ident, $first:ident by $tables:literal, $around:ident: $([$table:literal $file:literal $rank:literal])*) => {
        $($visit($first + $table + $tables * usize::from($around[$file * STRIDE + $rank]));)*
    };
}

/// The destinations of the opponent's last move and of ours.
pub type LastMoves = [Option<Square>; 2];

pub struct Features<'a> {
    position: &'a Position,
    /// The files in which we could drop a pawn.
    pawn_files: Bitboard,
    holds_more_than_pawns: bool,
    /// The squares that the opponent attacks.
    pub opposed: Bitboard,
    /// Those that we attack.
    pub defended: Bitboard,
    /// The rows of the position.
    pub rows: [usize; 6],
    /// For each square, a bit for each of: we attack it, they do, we do twice, they do twice, they
    /// do with a pawn, with a small piece, and with more than their king.
    control: [u8; 96],
    /// Whether a bishop there would attack a target, and a rook; the same for two targets, and for
    /// their king; and whether a lance would attack more than a pawn.
    targets: [u8; 96],
    /// Whether our bishop attacks it, our rook, their bishop and their rook; whether its file lacks
    /// our pawn, and theirs; and whether our pawn attacks it.
    lines: [u8; 96],
    /// The board with a margin.
    contents: [u8; 11 * STRIDE],
    /// Our king, their king, the last two moves and our best hanging piece, each as its offsets.
    anchors: [&'static BySquare; 5],
    /// The squares' numbers, mirrored to bring our king to the right half.
    squares: &'static BySquare,
}

impl<'a> Features<'a> {
    #[inline(always)]
    pub fn new(cpu: impl Vectors, position: &'a Position, last_moves: LastMoves) -> Self {
        let (us, them) = (position.turn(), !position.turn());
        let (ours, theirs) = (&position.attack_map(cpu, us), &position.attack_map(cpu, them));
        let control = cpu.transpose([
            ours.all.once,
            theirs.all.once,
            ours.all.twice,
            theirs.all.twice,
            theirs.by_pawns,
            theirs.by_small_pieces,
            theirs.without_king.once,
        ]);
        let ([our_bishops, our_rooks], [their_bishops, their_rooks]) =
            (major_attacks(ours), major_attacks(theirs));
        let pawnless = position.files_without_pawn(us);
        let lines = cpu.transpose([
            our_bishops,
            our_rooks,
            their_bishops,
            their_rooks,
            pawnless,
            position.files_without_pawn(them),
            ours.by_pawns,
        ]);

        let held = [held_kinds(position, us), held_kinds(position, them)];
        let (our_loss, hanging) = best_hanging(position, us, ours, theirs);
        let last_mover = last_moves[0].and_then(|square| position.piece_on(square));
        let rows = [
            DANGER + danger(position.king(us), theirs),
            DANGER + DANGERS + danger(position.king(them), ours),
            HANDS + held[0],
            HANDS + BITS + held[1],
            LAST_MOVER + last_mover.map_or(WAYS, way),
            HANGING + 5 * our_loss + best_hanging(position, them, theirs, ours).0,
        ];

        let anchor = |square: Option<Square>| {
            square.map_or(&NO_OFFSET, |square| &OFFSET[square.seen_by(us).index()])
        };
        let is_mirrored = position.king(us).is_some_and(|king| king.seen_by(us).file() > 5);
        Self {
            position,
            pawn_files: select_unpredictable(held[0] & 1 != 0, pawnless, Bitboard::EMPTY),
            holds_more_than_pawns: held[0] > 1,
            opposed: theirs.all.once,
            defended: ours.all.once,
            rows,
            control,
            targets: targets(cpu, position, theirs),
            lines,
            contents: contents(position, &control),
            anchors: [
                anchor(position.king(us)),
                anchor(position.king(them)),
                anchor(last_moves[0]),
                anchor(last_moves[1]),
                // Of equals, the same one for either colour.
                anchor(if us == Color::Black { hanging.first() } else { hanging.last() }),
            ],
            squares: &MIRRORS[usize::from(is_mirrored)],
        }
    }

    /// The squares that quiet moves may reach, if only pawns are dropped outside `drop_targets`.
    #[inline(always)]
    pub fn destinations(&self, drop_targets: Bitboard) -> Bitboard {
        let drops = select_unpredictable(self.holds_more_than_pawns, drop_targets, Bitboard::EMPTY);
        (self.defended | self.pawn_files | drops) - self.position.occupied()
    }

    /// The contents of the three files around `seen`, each from two ranks ahead.
    #[inline(always)]
    fn around(&self, seen: usize) -> &[u8] {
        &self.contents[usize::from(PLACES[seen]) - STRIDE - 2..][..2 * STRIDE + 4]
    }

    #[inline(always)]
    fn offset(&self, anchor: usize, seen: usize) -> usize {
        anchor * OFFSETS + usize::from(self.anchors[anchor][seen])
    }

    /// Gives `visit` each row of a move to `to`.
    #[inline(always)]
    pub fn of_destination(&self, to: Square, mut visit: impl FnMut(usize)) {
        let seen = to.seen_by(self.position.turn()).index();
        let around = self.around(seen);
        neighbours!(visit, TO_NEIGHBOURS by 8, around: [0 1 1] [1 0 1] [1 2 1] [2 0 2] [2 2 2] [3 1 3]);
        neighbours!(visit, TO_NEIGHBOURS by 8, around: [4 0 3] [4 2 3] [5 0 0] [5 2 0] [6 1 0]);
        visit(TO_CONTROL + usize::from(self.control[to.index()]));
        visit(TO_TARGETS + usize::from(self.targets[to.index()]));
        visit(TO_LINES + usize::from(self.lines[to.index()]));
        visit(TO_ANCHORS + self.offset(0, seen));
        visit(TO_ANCHORS + self.offset(1, seen));
        visit(TO_ANCHORS + self.offset(2, seen));
        visit(TO_ANCHORS + self.offset(3, seen));
        visit(TO_ANCHORS + self.offset(4, seen));
        visit(TO_SQUARE + usize::from(self.squares[seen]));
    }

    /// Gives `visit` each row of a move from `from`.
    #[inline(always)]
    pub fn of_origin(&self, from: Square, mut visit: impl FnMut(usize)) {
        let seen = from.seen_by(self.position.turn()).index();
        let (around, way) = (self.around(seen), self.position.piece_on(from).map_or(0, way));
        visit(MOVER + way);
        neighbours!(visit, FROM_NEIGHBOURS by 4, around: [0 1 1] [1 0 1] [1 2 1] [2 0 2] [2 2 2] [3 1 3]);
        visit(FROM_LINES + usize::from(self.lines[from.index()]));
        visit(FROM_ANCHORS + self.offset(0, seen));
        visit(FROM_ANCHORS + self.offset(1, seen));
        visit(FROM_ANCHORS + self.offset(2, seen));
        visit(FROM_CONTROL + way * BITS + usize::from(self.control[from.index()]));
        visit(FROM_SQUARE + way * Square::COUNT + usize::from(self.squares[seen]));
    }

    /// The row of a drop of `kind`, which must be in hand.
    #[inline(always)]
    pub fn of_drop(&self, kind: PieceKind) -> usize {
        let count = self.position.hand(self.position.turn()).count(kind).clamp(1, 4);
        DROPPED + 4 * (kind.index() - 1) + usize::from(count - 1)
    }
}

#[inline(always)]
fn way(piece: Piece) -> usize {
    usize::from(WAY[piece.index() % PieceKind::SLOTS]).min(WAYS - 1)
}

/// A bit for each kind in hand, the pawn's lowest.
#[inline(always)]
fn held_kinds(position: &Position, side: Color) -> usize {
    let mut bits = 0;
    for &kind in &PieceKind::IN_HAND {
        bits |= usize::from(position.hand(side).has(kind)) << (kind.index() - 1);
    }
    bits
}

/// How many squares `enemy` attacks beside `king` and within two steps of it, as one number.
#[inline(always)]
fn danger(king: Option<Square>, enemy: &AttackMap) -> usize {
    let Some(king) = king else { return 0 };
    let attacked = |squares: Bitboard| (squares & enemy.all.once).len();
    6 * attacked(attacks::ring(king)).min(3) + attacked(attacks::zone(king)).min(10) / 2
}

/// What the bishops and horses attack, and the rooks and dragons.
#[inline(always)]
fn major_attacks(map: &AttackMap) -> [Bitboard; 2] {
    let mut lines = [Bitboard::EMPTY; 2];
    for &(kind, _, attacks) in map.majors() {
        lines[usize::from(matches!(kind, PieceKind::Rook | PieceKind::Dragon))] |= attacks;
    }
    lines
}

/// The best piece of `side` that is loose, outnumbered or attacked by a lesser one: its worth from
/// 1 for a pawn to 4 for a major piece, and the squares of all such.
#[inline(always)]
fn best_hanging(
    position: &Position,
    side: Color,
    guards: &AttackMap,
    enemy: &AttackMap,
) -> (usize, Bitboard) {
    let group = |group| position.placement.group(group);
    let majors = position.placement.majors();
    let outnumbered = (enemy.all.once - guards.all.once) | (enemy.all.twice - guards.all.twice);
    let by_lesser = (enemy.by_pawns - group(Group::Pawns)) | (enemy.by_small_pieces & majors);
    let king = position.king(side).map_or(Bitboard::EMPTY, Into::into);
    let hanging = ((outnumbered | by_lesser) & position.placement.side(side)) - king;
    let generals = group(Group::SilverSteppers) | group(Group::GoldSteppers);
    let (mut worth, mut best) = (0, Bitboard::EMPTY);
    for &at_least in &[Bitboard::FULL, !group(Group::Pawns), generals | majors, majors] {
        let is_met = hanging.meets(at_least);
        worth += usize::from(is_met);
        best = select_unpredictable(is_met, hanging & at_least, best);
    }
    (worth, best)
}

/// A slider's targets are the major pieces, and others that are loose, but for pawns.
#[inline(always)]
fn targets(cpu: impl Vectors, position: &Position, theirs: &AttackMap) -> [u8; 96] {
    let (them, placement) = (!position.turn(), &position.placement);
    let (occupied, king) = (placement.occupied(), position.king(them));
    let pieces = placement.side(them) - placement.group(Group::Pawns);
    let majors = placement.majors();
    let mut lines = [Bitboard::EMPTY; 7];
    for square in pieces & (majors | !theirs.all.once | king.map_or(Bitboard::EMPTY, Into::into)) {
        let seen = [attacks::bishop(cpu, square, occupied), attacks::rook(cpu, square, occupied)];
        for (direction, &seen) in seen.iter().enumerate() {
            lines[2 + direction] |= lines[direction] & seen;
            lines[direction] |= seen;
            if Some(square) == king {
                lines[4 + direction] = seen;
            }
        }
    }
    let mut front = pieces;
    for _ in 0..4 {
        front = front.advanced(them) - occupied;
        lines[6] |= front;
    }
    cpu.transpose(lines)
}

/// 1 for an empty square, then the ways of our pieces, and then of theirs. It is computed, as a
/// table would keep the caller's loop from vectorising.
#[inline(always)]
fn content(piece: Option<Piece>, us: Color) -> u8 {
    use PieceKind::*;
    let slot = Piece::slot(piece) as u8;
    let (kind, color) = (slot % PieceKind::SLOTS as u8, slot / PieceKind::SLOTS as u8);
    let major = kind.wrapping_sub(Horse as u8 - Tokin as u8);
    let promoted = if kind >= Horse as u8 { major } else { Gold as u8 };
    let theirs = if (kind != 0) & (color != us as u8) { WAYS as u8 } else { 0 };
    1 + theirs + if kind > King as u8 { promoted } else { kind }
}

/// Each square's number among the [`CONTENTS`], on the board with a margin.
#[inline(always)]
fn contents(position: &Position, control: &[u8; 96]) -> [u8; 11 * STRIDE] {
    let (us, mut by_square, mut contents) = (position.turn(), [0; Square::COUNT], [0; _]);
    for square in 0..Square::COUNT {
        let bit = |index: u8| control[square] >> index & 1;
        let attackers = 3 * (bit(0) + bit(2)) + bit(1) + bit(3);
        by_square[square] = 9 * content(position.board()[square], us) + attackers;
    }
    if us == Color::White {
        by_square.reverse();
    }
    for (file, ranks) in by_square.as_chunks::<9>().0.iter().enumerate() {
        contents[(file + 1) * STRIDE + 2..].as_chunks_mut().0[0] = *ranks;
    }
    contents
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn contents_follow_the_ways_of_moving() {
        for us in Color::ALL {
            assert_eq!(content(None, us), 1);
            for kind in PieceKind::ALL {
                let found = [us, !us].map(|side| content(Some(Piece::new(side, kind)), us));
                assert_eq!(found, [2, 2 + WAYS as u8].map(|first| first + WAY[kind.index()]));
            }
        }
    }
}
