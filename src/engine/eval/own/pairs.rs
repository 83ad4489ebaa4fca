//! Pair features: a row for two pieces that stand close together, wherever on the board that is.
//!
//! A shape that is learned in one place then serves in all. Left and right are alike, so these
//! rows stay as they are when a king changes wings.

use once_cell::sync::Lazy;

use crate::board::{Bitboard, Color, Move, Piece, PieceKind, Position, Square, attacks};
use crate::engine::eval::piece_index::kind_order;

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
/// For the side that has no part in a pair.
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
pub struct Tables {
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

pub static TABLES: Lazy<Tables> = Lazy::new(|| {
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
    /// Gives `visit` Black's row and White's for each pair of `position`.
    #[inline(always)]
    pub fn each_row(&self, position: &Position, mut visit: impl FnMut([u16; 2])) {
        let mut others = position.placement.occupied();
        for (at, piece) in position.pieces() {
            others -= at.into();
            self.each_pair(position, (piece, at), others, &mut visit);
        }
    }

    /// The same for each pair that `mv` breaks up, and with `true` for each that it makes.
    #[inline(always)]
    pub fn each_change(&self, before: &Position, mv: Move, mut visit: impl FnMut(bool, [u16; 2])) {
        let (mover, to) = (before.mover(mv), mv.to());
        let others = !mv.from().map_or(Bitboard::EMPTY, Bitboard::from);
        if let Some(from) = mv.from() {
            self.each_pair(
                before,
                (mover, from),
                others,
                #[inline(always)]
                |rows| visit(false, rows),
            );
        }
        if let Some(victim) = before.piece_on(to) {
            self.each_pair(
                before,
                (victim, to),
                others,
                #[inline(always)]
                |rows| visit(false, rows),
            );
        }
        let arrived = mover.promoted_if(mv.is_promotion());
        self.each_pair(
            before,
            (arrived, to),
            others,
            #[inline(always)]
            |rows| visit(true, rows),
        );
    }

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

#[cfg(test)]
mod tests {
    use super::*;

    fn sorted(position: &Position) -> Vec<(Color, usize)> {
        let mut rows = Vec::new();
        TABLES.each_row(position, |both| {
            rows.extend(Color::ALL.into_iter().zip(both.map(usize::from)))
        });
        rows.retain(|&(_, row)| row != usize::from(NO_ROW));
        rows.sort_unstable_by_key(|&(side, row)| (side.index(), row));
        rows
    }

    #[test]
    fn the_rows_keep_their_numbers() {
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
