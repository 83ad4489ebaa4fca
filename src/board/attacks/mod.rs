//! Which squares a piece attacks, and how squares line up. Every table is built at compile time.

mod geometry;
mod reverse;
mod sliders;

pub(super) use reverse::ReverseAttacks;
pub(crate) use sliders::{bishop, rook};

use geometry::ON_EMPTY_BOARD;

use super::bitboard::{Dense, dense_far_ranks};
use super::cpu::{Cpu, LanePair, Portable};
use super::{Bitboard, Color, Piece, PieceKind, Square};

static UNBLOCKED: [[Bitboard; Square::COUNT]; Piece::SLOTS] = table!([Bitboard::EMPTY; Square::COUNT]; Piece::SLOTS, |slot| {
    table!(Bitboard::EMPTY; Square::COUNT, |from| Bitboard::from_dense(ON_EMPTY_BOARD[slot][from]))
});

impl Piece {
    /// The squares that this piece attacks from `from`. A slide ends on the first of `occupied`.
    ///
    /// ```
    /// use hisshi::board::{Bitboard, Color, Piece, PieceKind, Position};
    ///
    /// let (rook, from) = (Piece::new(Color::Black, PieceKind::Rook), "2h".parse()?);
    /// assert_eq!(rook.attacks(from, Bitboard::EMPTY).len(), 16);
    /// assert_eq!(rook.attacks(from, Position::start().occupied()).len(), 9);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn attacks(self, from: Square, occupied: Bitboard) -> Bitboard {
        of(Portable, self, from, occupied)
    }
}

/// The attacks of `color`'s `kind` on an empty board.
#[inline(always)]
pub(crate) fn unblocked(color: Color, kind: PieceKind, from: Square) -> Bitboard {
    UNBLOCKED[Piece::new(color, kind).index()][from.index()]
}

/// The attacks of the content of `from` on an empty board; none if there is no piece.
#[inline(always)]
pub(super) fn unblocked_content(content: Option<Piece>, from: Square) -> Bitboard {
    UNBLOCKED[Piece::slot(content)][from.index()]
}

/// The squares next to `square`.
#[inline(always)]
pub(crate) fn ring(square: Square) -> Bitboard {
    unblocked(Color::Black, PieceKind::King, square)
}

/// The squares within two steps of `square`.
#[inline(always)]
pub(crate) fn zone(square: Square) -> Bitboard {
    static ZONES: [Bitboard; Square::COUNT] = table!(Bitboard::EMPTY; Square::COUNT, |square| {
        let (file, rank) = (square / 9, square % 9);
        let ranks = (0x1f_u128 << rank >> 2) & 0x1ff;
        let five_files = ranks * (((1 << 45) - 1) / 0x1ff);
        Bitboard::from_dense((five_files << (9 * file) >> 18) & ((1 << Square::COUNT) - 1))
    });
    ZONES[square.index()]
}

#[inline(always)]
pub(crate) fn lance(color: Color, from: Square, occupied: Bitboard) -> Bitboard {
    unblocked(color, PieceKind::Lance, from) & sliders::ranks_reached(from, occupied)
}

/// The attacks of any piece.
#[inline(always)]
pub(crate) fn of(cpu: impl Cpu, piece: Piece, from: Square, occupied: Bitboard) -> Bitboard {
    let unblocked = UNBLOCKED[piece.index()][from.index()];
    match piece.kind() {
        PieceKind::Lance => unblocked & sliders::ranks_reached(from, occupied),
        PieceKind::Bishop | PieceKind::Horse => {
            unblocked & (bishop(cpu, from, occupied) | ring(from))
        }
        PieceKind::Rook | PieceKind::Dragon => unblocked & (rook(cpu, from, occupied) | ring(from)),
        _ => unblocked,
    }
}

/// Destinations, split into those where a piece may stay as it is and those where it may promote.
#[derive(Clone, Copy)]
pub(super) struct Reach(pub LanePair);

impl Reach {
    #[inline(always)]
    pub const fn new(plain: Bitboard, promoting: Bitboard) -> Self {
        Self(LanePair([plain.0, promoting.0]))
    }

    /// Where the content of `from` could go on an empty board.
    #[inline(always)]
    pub fn of(content: Option<Piece>, from: Square) -> Self {
        REACH[Piece::slot(content)][from.index()]
    }

    #[inline(always)]
    pub fn plain(self) -> Bitboard {
        Bitboard(self.0.0[0])
    }

    #[inline(always)]
    pub fn promoting(self) -> Bitboard {
        Bitboard(self.0.0[1])
    }
}

const NOWHERE: [Reach; Square::COUNT] =
    [Reach::new(Bitboard::EMPTY, Bitboard::EMPTY); Square::COUNT];

static REACH: [[Reach; Square::COUNT]; Piece::SLOTS] = table!(NOWHERE; Piece::SLOTS, |slot| {
    match Piece::in_slot(slot) {
        Some(piece) => reach_from_each_square(piece.color(), piece.kind(), &ON_EMPTY_BOARD[slot]),
        None => NOWHERE,
    }
});

const fn reach_from_each_square(
    color: Color,
    kind: PieceKind,
    attacks: &[Dense; Square::COUNT],
) -> [Reach; Square::COUNT] {
    let zone = if kind.promoted().is_some() { dense_far_ranks(color, 3) } else { 0 };
    let alive = !dense_far_ranks(color, kind.dead_ranks());
    table!(NOWHERE[0]; Square::COUNT, |from| {
        let promoting = if zone >> from & 1 == 1 { attacks[from] } else { attacks[from] & zone };
        Reach::new(Bitboard::from_dense(attacks[from] & alive), Bitboard::from_dense(promoting))
    })
}

pub(super) use sliders::ranks_reached;

/// The index in [`RAYS`] for two squares that share no line.
const UNALIGNED: u8 = geometry::DIRECTIONS.len() as u8;

static DIRECTION: [[u8; Square::COUNT]; Square::COUNT] = table!([0; Square::COUNT]; Square::COUNT, |from| {
    let mut directions = [UNALIGNED; Square::COUNT];
    let mut direction = 0;
    while direction < UNALIGNED {
        let mut ray = geometry::ray(from, geometry::DIRECTIONS[direction as usize], 0);
        while ray != 0 {
            directions[ray.trailing_zeros() as usize] = direction;
            ray &= ray - 1;
        }
        direction += 1;
    }
    directions
});

/// Rays by direction and square. Empty rows pad it to a power of two, which saves a bounds check.
static RAYS: [[Bitboard; Square::COUNT]; 16] = table!([Bitboard::EMPTY; Square::COUNT]; 16, |direction| {
    table!(Bitboard::EMPTY; Square::COUNT, |from| match direction as u8 {
        UNALIGNED.. => Bitboard::EMPTY,
        _ => Bitboard::from_dense(geometry::ray(from, geometry::DIRECTIONS[direction], 0)),
    })
});

#[inline(always)]
fn direction(from: Square, through: Square) -> usize {
    usize::from(DIRECTION[from.index()][through.index()]) % RAYS.len()
}

/// The squares after `from`, through `through`, to the edge; none if the two share no line.
#[inline(always)]
pub(crate) fn ray(from: Square, through: Square) -> Bitboard {
    RAYS[direction(from, through)][from.index()]
}

/// The squares strictly between `a` and `b`; none if they share no line.
#[inline(always)]
pub(crate) fn between(a: Square, b: Square) -> Bitboard {
    let direction = direction(a, b);
    RAYS[direction][a.index()] & RAYS[direction ^ 3][b.index()]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::CodePath;
    use crate::board::cpu::on_path;

    #[test]
    fn a_zone_is_two_king_steps_wide() {
        for square in Square::all() {
            let walked = ring(square).into_iter().fold(ring(square), |set, step| set | ring(step));
            assert_eq!(zone(square), walked, "{square}");
        }
    }

    #[test]
    fn the_tables_agree_with_walking_the_rays() {
        let mut random = fastrand::Rng::with_seed(1);
        for round in 0..300 {
            let occupied = (0..=round % 4).fold(Dense::MAX >> 47, |set, _| set & random.u128(..));
            let blockers = Bitboard::from_dense(occupied);
            for piece in (0..Piece::SLOTS).filter_map(Piece::in_slot) {
                for (from, walked) in Square::all().zip(geometry::attacks(piece, occupied)) {
                    let walked = Bitboard::from_dense(walked);
                    for path in CodePath::available() {
                        let looked_up = on_path!(path, |cpu| of(cpu, piece, from, blockers));
                        assert_eq!(looked_up, walked, "{path}: {piece} on {from}, {blockers:?}");
                    }
                }
            }
        }
    }
}
