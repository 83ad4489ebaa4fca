//! Pair features: a row for two pieces that stand close together, wherever on the board that is.
//!
//! A shape that is learned in one place then serves in all. Left and right are alike, so these
//! accumulators need no refresh when a king changes wings. `docs/training.md` lists the rows.

use bytemuck::Zeroable;
use once_cell::sync::Lazy;

use super::features::kind_order;
use super::kernel::{Block, Kernel};
use crate::board::{Bitboard, Color, Move, Piece, PieceKind, Position, Square, attacks};

const KINDS: usize = 10;
/// Where the other piece stands: files apart, ranks ahead, and whether it is a friend.
const PLACES: [(u8, i8, bool); 10] = [
    (0, 1, true),
    (1, 1, true),
    (1, 0, true),
    (0, 2, false),
    (0, 1, false),
    (0, -1, false),
    (1, 2, false),
    (1, 1, false),
    (1, 0, false),
    (1, -1, false),
];
pub const PAIR_FEATURES: usize = PLACES.len() * KINDS * KINDS * 3;
/// A row of zeros, for the side that has no part in a pair.
const NO_ROW: u16 = PAIR_FEATURES as u16;
/// No piece is in more than 11 pairs.
pub const MAX_PAIRS: usize = 40 * 11 / 2;

/// The row of a pair for the owner of its first piece. Of two friends, the first is the one behind,
/// or else the lesser kind; in the other order they have no row.
fn row((first, at): (Piece, Square), (second, other): (Piece, Square)) -> Option<usize> {
    let us = first.color();
    let [rank, other_rank] = [at, other].map(|square| square.relative_rank(us) as i8);
    let place = (at.file().abs_diff(other.file()), rank - other_rank, second.color() == us);
    let kinds = [first, second].map(|piece| kind_order(piece.kind()));
    if place == (1, 0, true) && kinds[0] > kinds[1] {
        return None;
    }
    let place = PLACES.iter().position(|&listed| listed == place)?;
    Some(((place * KINDS + kinds[0]) * KINDS + kinds[1]) * 3 + (rank as usize - 1) / 3)
}

/// [`row`] and the squares that have one, as tables.
struct Tables {
    /// For each piece, the number that it shares with those that move alike.
    classes: [u8; Piece::SLOTS],
    /// For each colour and square, where an enemy makes a pair.
    contacts: [[Bitboard; Square::COUNT]; 2],
    /// By a piece's class and rank, and the other's offset and class: Black's row and White's.
    rows: Vec<[[[u16; 2]; 2 * KINDS]; OFFSETS]>,
}

/// Two files and five ranks.
const OFFSETS: usize = 10;

/// By how much the second index exceeds the first, plus 11: the offset between two close squares.
static OFFSET: [u8; 32] = [
    5, 6, 7, 8, 9, 0, 0, 0, 0, 0, 1, 2, 3, 4, 0, 0, 0, 0, 5, 6, 7, 8, 9, 0, 0, 0, 0, 0, 0, 0, 0, 0,
];

#[inline(always)]
fn offset(at: Square, other: Square) -> usize {
    OFFSET[(other.index() + 11).wrapping_sub(at.index()) % OFFSET.len()].into()
}

static TABLES: Lazy<Tables> = Lazy::new(|| {
    let pieces = Color::ALL.map(|color| PieceKind::ALL.map(|kind| Piece::new(color, kind)));
    let (pieces, mut classes) = (pieces.as_flattened(), [0; _]);
    for piece in pieces {
        classes[piece.index()] = (2 * kind_order(piece.kind()) + piece.color().index()) as u8;
    }
    let mut contacts = [[Bitboard::EMPTY; _]; 2];
    let mut rows = vec![[[[NO_ROW; 2]; _]; _]; 2 * KINDS * 9];
    for &piece in pieces {
        for at in Square::all() {
            let (us, ring) = (piece.color(), attacks::ring(at));
            let near = (ring | ring.advanced(us)) - at.into();
            contacts[us.index()][at.index()] = near;
            if at.file() != 5 {
                continue;
            }
            let rows = &mut rows[9 * usize::from(classes[piece.index()]) + at.index() % 9];
            for other in near {
                for &second in pieces {
                    let rows = &mut rows[offset(at, other)][usize::from(classes[second.index()])];
                    let pair = [(piece, at), (second, other)];
                    for (first, second) in [(pair[0], pair[1]), (pair[1], pair[0])] {
                        if let Some(row) = row(first, second) {
                            rows[first.0.color().index()] = row as u16;
                        }
                    }
                }
            }
        }
    }
    Tables { classes, contacts, rows }
});

impl Tables {
    /// Gives `visit` both sides' rows for each pair of `piece` on `at` with one of `others`.
    #[inline(always)]
    fn each_pair(
        &self,
        position: &Position,
        (piece, at): (Piece, Square),
        others: Bitboard,
        mut visit: impl FnMut([u16; 2]),
    ) {
        let (us, placement) = (piece.color(), &position.placement);
        let near = (attacks::ring(at) & placement.side(us))
            | (self.contacts[us.index()][at.index()] & placement.side(!us));
        let rows = &self.rows[9 * usize::from(self.classes[piece.index()]) + at.index() % 9];
        for other in near & others {
            let class = self.classes[position.piece_on(other).map_or(0, Piece::index)];
            visit(rows[offset(at, other)][usize::from(class)]);
        }
    }
}

/// Gives `visit` each row of `position`, with the side that has it.
#[inline(always)]
pub fn each_row(position: &Position, mut visit: impl FnMut(Color, u16)) {
    let (tables, mut others) = (&*TABLES, position.placement.occupied());
    for (at, piece) in position.pieces() {
        others -= at.into();
        tables.each_pair(
            position,
            (piece, at),
            others,
            #[inline(always)]
            |rows| {
                for (side, row) in Color::ALL.into_iter().zip(rows) {
                    if row != NO_ROW {
                        visit(side, row);
                    }
                }
            },
        );
    }
}

/// The weights of the pair features.
pub(super) struct PairRows {
    tables: &'static Tables,
    /// The last row is [`NO_ROW`].
    weights: Vec<Block>,
}

impl PairRows {
    pub fn new(mut weights: Vec<Block>) -> Self {
        weights.resize(weights.len() / PAIR_FEATURES * (PAIR_FEATURES + 1), Block::zeroed());
        Self { tables: &TABLES, weights }
    }

    /// Sets `sums`, Black's accumulator and then White's, to those of `position`.
    pub fn refresh(&self, position: &Position, sums: &mut [Block]) {
        let blocks = sums.len() / 2;
        sums.fill(Block::zeroed());
        each_row(position, |side, row| {
            let weights = &self.weights[usize::from(row) * blocks..][..blocks];
            for (sum, weights) in sums[side.index() * blocks..].iter_mut().zip(weights) {
                sum.0 = std::array::from_fn(|lane| sum.0[lane].wrapping_add(weights.0[lane]));
            }
        });
    }

    /// Sets `new` to the accumulators after `mv`, from `old`, which are those of `before`.
    #[inline(always)]
    pub fn update(
        &self,
        kernel: impl Kernel,
        (before, mv): (&Position, Move),
        old: &[Block],
        new: &mut [Block],
    ) {
        // A row is walked as many blocks at a time as fit in registers.
        match old.len() % 8 {
            0 => self.update_by::<4>(kernel, (before, mv), old, new),
            _ => self.update_by::<1>(kernel, (before, mv), old, new),
        }
    }

    #[inline(always)]
    fn update_by<const N: usize>(
        &self,
        kernel: impl Kernel,
        (before, mv): (&Position, Move),
        old: &[Block],
        new: &mut [Block],
    ) {
        let (old, new) = (old.as_chunks::<N>().0, new.as_chunks_mut::<N>().0);
        let (weights, stretches) = (self.weights.as_chunks::<N>().0, old.len() / 2);
        let (mover, to, zero) = (before.mover(mv), mv.to(), Block::zeroed());
        let others = !mv.from().map_or(Bitboard::EMPTY, Bitboard::from);
        for stretch in 0..stretches {
            let mut sums = [old[stretch], old[stretches + stretch]];
            macro_rules! apply {
                ($piece:expr, $at:expr, |$row:ident| $removed:expr, $added:expr) => {
                    self.tables.each_pair(
                        before,
                        ($piece, $at),
                        others,
                        #[inline(always)]
                        |rows| {
                            for side in 0..2 {
                                let row = &weights[usize::from(rows[side]) * stretches + stretch];
                                for (index, $row) in row.iter().enumerate() {
                                    let sum = &mut sums[side][index];
                                    *sum = kernel.exchange(*sum, $removed, $added);
                                }
                            }
                        },
                    )
                };
            }
            if let Some(from) = mv.from() {
                apply!(mover, from, |row| row, &zero);
            }
            if let Some(victim) = before.piece_on(to) {
                apply!(victim, to, |row| row, &zero);
            }
            apply!(mover.promoted_if(mv.is_promotion()), to, |row| &zero, row);
            [new[stretch], new[stretches + stretch]] = sums;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sorted(position: &Position) -> Vec<(Color, usize)> {
        let mut rows = Vec::new();
        each_row(position, |side, row| rows.push((side, usize::from(row))));
        rows.sort_unstable_by_key(|&(side, row)| (side.index(), row));
        rows
    }

    #[test]
    fn the_rows_are_those_of_the_manual() {
        let position = "k8/9/9/4p4/9/4PS3/5G3/9/K8 b - 1".parse().unwrap();
        // The gold is behind the silver and aslant of the pawn, and those two stand side by side.
        // Both face White's pawn, two ranks ahead.
        let black = [131, 422, 610, 901, 1891].map(|row| (Color::Black, row));
        let white = [901, 1810].map(|row| (Color::White, row));
        assert_eq!(sorted(&position), [&black[..], &white].concat());
    }

    #[test]
    fn the_tables_find_each_pair_once() {
        let (mut random, mut position) = (fastrand::Rng::with_seed(1), Position::start());
        for _ in 0..500 {
            let mut expected = Vec::new();
            for (at, first) in position.pieces() {
                for (other, second) in position.pieces() {
                    let is_twin = at > other
                        && at.rank() == other.rank()
                        && first.color() == second.color()
                        && kind_order(first.kind()) == kind_order(second.kind());
                    let row = row((first, at), (second, other)).filter(|_| !is_twin);
                    expected.extend(row.map(|row| (first.color(), row)));
                }
            }
            expected.sort_unstable_by_key(|&(side, row)| (side.index(), row));
            assert_eq!(sorted(&position), expected, "{position}");
            let next = random.choice(position.legal_moves().to_vec());
            position = next.map_or(Position::start(), |mv| position.after(mv));
        }
    }
}
