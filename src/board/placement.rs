//! Where the pieces stand, as sets of squares.

use super::attacks::{self, ReverseAttacks};
use super::cpu::{Cpu, LanePair};
use super::{Bitboard, Color, Piece, PieceKind, Square};

/// Pieces grouped by a way of moving. A horse is in three groups: it slides diagonally and, like
/// a king, steps both as a silver and as a gold.
#[derive(Clone, Copy)]
pub(crate) enum Group {
    // The first two sets are the colours.
    All = 2,
    Pawns,
    Lances,
    Knights,
    SilverSteppers,
    GoldSteppers,
    DiagonalSliders,
    StraightSliders,
}

const PAIRS: usize = 5;

/// A bitboard for each colour and each [`Group`].
#[derive(Clone, Copy)]
pub(crate) struct Placement([LanePair; PAIRS]);

/// For each piece, a placement in which the sets that it belongs to are full.
static MEMBERSHIP: [Placement; Piece::SLOTS] = table!(Placement::EMPTY; Piece::SLOTS, |slot| {
    let mut sets = Placement::EMPTY;
    if let Some(piece) = Piece::in_slot(slot) {
        sets.fill(piece.color().index());
        sets.fill(Group::All as usize);
        let mut groups = groups_of(piece.kind());
        while let [group, rest @ ..] = groups {
            sets.fill(*group as usize);
            groups = rest;
        }
    }
    sets
});

const fn groups_of(kind: PieceKind) -> &'static [Group] {
    use {Group::*, PieceKind::*};
    match kind {
        Pawn => &[Pawns],
        Lance => &[Lances],
        Knight => &[Knights],
        Silver => &[SilverSteppers],
        Bishop => &[DiagonalSliders],
        Rook => &[StraightSliders],
        Gold | Tokin | PromotedLance | PromotedKnight | PromotedSilver => &[GoldSteppers],
        King => &[SilverSteppers, GoldSteppers],
        Horse => &[SilverSteppers, GoldSteppers, DiagonalSliders],
        Dragon => &[SilverSteppers, GoldSteppers, StraightSliders],
    }
}

impl Placement {
    pub const EMPTY: Self = Self([LanePair([Bitboard::EMPTY.0; 2]); PAIRS]);

    const fn fill(&mut self, set: usize) {
        self.0[set / 2].0[set % 2] = Bitboard::FULL.0;
    }

    /// From the squares of each piece, by its index.
    #[inline(always)]
    pub(super) fn of(squares: &[Bitboard; Piece::SLOTS]) -> Self {
        let mut sets = [Bitboard::EMPTY; 2 * PAIRS];
        for kind in PieceKind::ALL {
            let [black, white] = Color::ALL.map(|color| squares[Piece::new(color, kind).index()]);
            sets[Color::Black.index()] |= black;
            sets[Color::White.index()] |= white;
            for &group in groups_of(kind) {
                sets[group as usize] |= black | white;
            }
        }
        sets[Group::All as usize] = sets[0] | sets[1];
        Self(std::array::from_fn(|pair| LanePair([sets[2 * pair].0, sets[2 * pair + 1].0])))
    }

    /// This placement with the squares of `cleared` emptied, and then `piece` put on `to`.
    ///
    /// Every set gets the same treatment, so moves, captures and promotions take no branch.
    #[inline(always)]
    pub(super) fn with(&self, cpu: impl Cpu, cleared: Bitboard, piece: Piece, to: Square) -> Self {
        let (member, placed) = (&MEMBERSHIP[piece.index()], Bitboard::from(to));
        let mut next = *self;
        for pair in 0..PAIRS {
            next.0[pair] = cpu.replace(self.0[pair], cleared.0, placed.0, member.0[pair]);
        }
        next
    }

    #[inline(always)]
    pub fn side(&self, color: Color) -> Bitboard {
        Bitboard(self.0[0].0[color.index()])
    }

    /// The pieces of both sides in `group`.
    #[inline(always)]
    pub fn group(&self, group: Group) -> Bitboard {
        Bitboard(self.0[group as usize / 2].0[group as usize % 2])
    }

    /// The pieces of the same colour as `piece` that have all its ways of moving.
    #[inline]
    pub(super) fn moving_like(&self, piece: Piece) -> Bitboard {
        let groups = groups_of(piece.kind()).iter();
        groups.fold(self.side(piece.color()), |squares, &group| squares & self.group(group))
    }

    /// The squares whose content differs, if pieces that move alike count as the same.
    #[inline(always)]
    pub fn differences(&self, other: &Self) -> Bitboard {
        let mut squares = Bitboard::EMPTY;
        for (ours, theirs) in self.0.iter().zip(&other.0) {
            squares |= Bitboard(ours.0[0].xor(theirs.0[0]).or(ours.0[1].xor(theirs.0[1])));
        }
        squares
    }

    #[inline(always)]
    pub fn occupied(&self) -> Bitboard {
        self.group(Group::All)
    }

    /// The bishops, rooks, horses and dragons of both sides.
    #[inline(always)]
    pub fn majors(&self) -> Bitboard {
        self.group(Group::DiagonalSliders) | self.group(Group::StraightSliders)
    }

    /// Those, and the lances.
    #[inline(always)]
    pub fn sliders(&self) -> Bitboard {
        self.group(Group::Lances) | self.majors()
    }

    /// The pieces of `color` that attack `square` with a step or a jump.
    #[inline(always)]
    pub fn stepping_attackers(&self, square: Square, color: Color) -> Bitboard {
        self.steppers_on(ReverseAttacks::of(square, color)) & self.side(color)
    }

    /// The sliders of both sides that attack `square`, if the pieces stood on `occupied`.
    #[inline(always)]
    fn sliding_attackers(&self, cpu: impl Cpu, square: Square, occupied: Bitboard) -> Bitboard {
        let facing =
            |color: Color| attacks::unblocked(!color, PieceKind::Lance, square) & self.side(color);
        let lances = self.group(Group::Lances) & (facing(Color::Black) | facing(Color::White));
        (attacks::rook(cpu, square, occupied) & (self.group(Group::StraightSliders) | lances))
            | (attacks::bishop(cpu, square, occupied) & self.group(Group::DiagonalSliders))
    }

    /// The pieces of `color` that attack `square`, if the pieces stood on `occupied`.
    #[inline(always)]
    pub fn attackers(
        &self,
        cpu: impl Cpu,
        square: Square,
        color: Color,
        occupied: Bitboard,
    ) -> Bitboard {
        self.stepping_attackers(square, color)
            | (self.sliding_attackers(cpu, square, occupied) & self.side(color))
    }

    /// As [`Placement::attackers`], of only the pieces on `occupied`. It tests each slider that is
    /// in line, which in SEE is quicker than the sliders' tables: they are seldom in the first cache.
    #[cfg(feature = "engine")]
    #[inline(always)]
    pub fn attackers_among(&self, square: Square, color: Color, occupied: Bitboard) -> Bitboard {
        let mut attackers = self.stepping_attackers(square, color);
        for sniper in self.snipers(square, color) & occupied {
            let is_blocked = attacks::between(square, sniper).meets(occupied);
            attackers |=
                std::hint::select_unpredictable(is_blocked, Bitboard::EMPTY, sniper.into());
        }
        attackers & occupied
    }

    /// The sliders of `color` that would attack `square` on an empty board.
    #[inline(always)]
    pub(super) fn snipers(&self, square: Square, color: Color) -> Bitboard {
        self.sliders_on(ReverseAttacks::of(square, color)) & self.side(color)
    }

    /// The pieces of `color` that could attack a square next to `king`.
    #[inline(always)]
    pub(super) fn ring_attackers(&self, king: Square, color: Color) -> Bitboard {
        let origins = ReverseAttacks::of_ring(king, color);
        (self.steppers_on(origins) | self.sliders_on(origins)) & self.side(color)
    }

    /// The pieces of both sides that stand on one of the `origins` for their way of stepping.
    #[inline(always)]
    fn steppers_on(&self, origins: &ReverseAttacks) -> Bitboard {
        (origins.pawns & self.group(Group::Pawns))
            | (origins.knights & self.group(Group::Knights))
            | (origins.silvers & self.group(Group::SilverSteppers))
            | (origins.golds & self.group(Group::GoldSteppers))
    }

    /// As [`Placement::steppers_on`], for the ways of sliding.
    #[inline(always)]
    fn sliders_on(&self, origins: &ReverseAttacks) -> Bitboard {
        (origins.lances & self.group(Group::Lances))
            | (origins.bishops & self.group(Group::DiagonalSliders))
            | (origins.rooks & self.group(Group::StraightSliders))
    }
}

#[cfg(all(test, feature = "engine"))]
mod tests {
    use super::*;
    use crate::board::Position;
    use crate::board::cpu::Portable;

    #[test]
    fn both_ways_of_finding_attackers_agree_as_pieces_leave() {
        let (mut random, mut position) = (fastrand::Rng::with_seed(1), Position::start());
        for color in Color::ALL.repeat(300) {
            let (placement, mut occupied) = (position.placement, position.occupied());
            for square in Square::all() {
                let expected = placement.attackers(Portable, square, color, occupied) & occupied;
                let found = placement.attackers_among(square, color, occupied);
                assert_eq!(found, expected, "{square} in {position}");
                occupied -= Square::from_index(random.u8(..81)).into();
            }
            let next = random.choice(position.legal_moves().to_vec());
            position = next.map_or(Position::start(), |mv| position.after(mv));
        }
    }
}
