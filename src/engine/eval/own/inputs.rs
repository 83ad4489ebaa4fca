//! Which rows a position has, and which a move changes. The search and the trainer share this.
//!
//! The rows of the pieces come first, then those of the threats, then those of the pairs. Rows are
//! given in twos: Black's and White's.

use std::ops::Range;

use super::pairs::{MAX_PAIRS, PAIR_FEATURES, TABLES};
use super::threats::{self, THREAT_FEATURES, ThreatList};
use crate::board::{Color, Move, Piece, PieceKind, Position};
use crate::engine::eval::piece_index::{self, PIECE_INDICES, PIECES_IN_SET, Placed, RIGHT_SQUARES};

/// The most rows that [`Inputs::each_row`] gives.
pub const MAX_ROWS: usize = PIECES_IN_SET + 2 + MAX_PAIRS;
/// More than [`Inputs::each_change`] takes away, or adds: two pieces with their 11 pairs each, and
/// all 40 if a king changes wings.
pub const MAX_CHANGES: usize = 80;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Threats {
    None,
    /// Only so many for a side, as files before version 4 have them.
    Capped,
    All,
}

/// The features that a network has besides the pieces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Inputs {
    pub threats: Threats,
    pub has_pairs: bool,
}

/// A side whose king is on its files 6 to 9 sees the board mirrored.
#[inline(always)]
fn mirrors(position: &Position) -> [bool; 2] {
    [
        piece_index::king_square(Color::Black, position) >= RIGHT_SQUARES,
        piece_index::king_square(Color::White, position) >= RIGHT_SQUARES,
    ]
}

#[inline(always)]
fn rows_of(placed: Placed, [black, white]: [bool; 2]) -> [usize; 2] {
    [placed.index(Color::Black, black), placed.index(Color::White, white)]
}

impl Inputs {
    pub const ALL: Self = Self { threats: Threats::All, has_pairs: true };
    /// A [`ThreatList`] counts from this row.
    pub const FIRST_THREAT: usize = PIECE_INDICES;

    /// The rows of the pieces, of the threats and of the pairs.
    #[inline(always)]
    pub fn groups(self) -> [Range<usize>; 3] {
        let pairs = PIECE_INDICES + THREAT_FEATURES * usize::from(self.threats != Threats::None);
        let end = pairs + PAIR_FEATURES * usize::from(self.has_pairs);
        [0..PIECE_INDICES, PIECE_INDICES..pairs, pairs..end]
    }

    /// How many rows there are. As a row's number, it means that a side has none.
    #[inline(always)]
    pub fn rows(self) -> usize {
        self.groups()[2].end
    }

    /// Gives `visit` the rows of the pieces and the pairs.
    #[inline(always)]
    pub fn each_row(self, position: &Position, mut visit: impl FnMut([usize; 2])) {
        let (mirrors, mut missing) = (mirrors(position), PIECES_IN_SET);
        for square in position.placement.occupied() {
            let Some(piece) = position.piece_on(square) else { continue };
            missing -= usize::from(piece.kind() != PieceKind::King);
            visit(rows_of(Placed::on_board(piece, square), mirrors));
        }
        for color in Color::ALL {
            for kind in position.hand(color).kinds() {
                for others in 0..position.hand(color).count(kind) {
                    missing -= 1;
                    visit(rows_of(Placed::in_hand(Piece::new(color, kind), others), mirrors));
                }
            }
        }
        for _ in 0..missing {
            visit(rows_of(Placed::MISSING, mirrors));
        }
        if self.has_pairs {
            let first = self.groups()[2].start;
            TABLES.each_row(
                position,
                #[inline(always)]
                |[black, white]| visit([first + usize::from(black), first + usize::from(white)]),
            );
        }
    }

    /// Gives `visit` those that `mv` takes away, and with `true` those that it adds.
    #[inline(always)]
    pub fn each_change(
        self,
        (before, mv): (&Position, Move),
        after: &Position,
        mut visit: impl FnMut(bool, [usize; 2]),
    ) {
        let (old, new) = (mirrors(before), mirrors(after));
        let [left, reached] = Placed::moved(before, mv);
        visit(false, rows_of(left, old));
        visit(true, rows_of(reached, old));
        if let Some([victim, held]) = Placed::captured(before, mv) {
            visit(false, rows_of(victim, old));
            visit(true, rows_of(held, old));
        }
        if self.has_pairs {
            let first = self.groups()[2].start;
            TABLES.each_change(
                before,
                mv,
                #[inline(always)]
                |is_added, [black, white]| {
                    visit(is_added, [first + usize::from(black), first + usize::from(white)]);
                },
            );
        }
        if old != new {
            let (mover, none) = (before.turn().index(), self.rows());
            for square in after.placement.occupied() {
                let Some(piece) = after.piece_on(square) else { continue };
                for (is_added, mirrors) in [(false, old), (true, new)] {
                    let mut rows = [none; 2];
                    rows[mover] = rows_of(Placed::on_board(piece, square), mirrors)[mover];
                    visit(is_added, rows);
                }
            }
        }
    }

    /// Sets `threats`, if this network has any.
    #[inline(always)]
    pub fn find_threats(self, position: &Position, threats: &mut [ThreatList; 2]) {
        if self.threats != Threats::None {
            threats::find(position, mirrors(position), self.threats == Threats::Capped, threats);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_changes_of_a_move_lead_to_the_rows_after_it() {
        let (mut random, inputs) = (fastrand::Rng::with_seed(1), Inputs::ALL);
        let counts = |position: &Position| {
            let mut counts = vec![[0; 2]; inputs.rows() + 1];
            inputs.each_row(position, |rows| (0..2).for_each(|side| counts[rows[side]][side] += 1));
            counts
        };
        let (mut before, mut crossings) = (Position::start(), 0);
        for _ in 0..1000 {
            let Some((mv, after)) = random.choice(Vec::from_iter(before.children())) else {
                before = Position::start();
                continue;
            };
            let mut changed = counts(&before);
            inputs.each_change((&before, mv), &after, |is_added, rows| {
                (0..2).for_each(|side| changed[rows[side]][side] += if is_added { 1 } else { -1 });
            });
            assert!(
                changed[..inputs.rows()] == counts(&after)[..inputs.rows()],
                "{mv} in {before}"
            );
            crossings += usize::from(mirrors(&before) != mirrors(&after));
            before = after;
        }
        assert!(crossings > 5, "{crossings}");
    }
}
