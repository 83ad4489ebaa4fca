//! Butterfly, continuation and capture history: which moves have been good so far.

use bytemuck::Zeroable;

use crate::board::{Move, Piece, PieceKind, Position, Square};
use crate::engine::search::params::*;
use crate::util::memory::prefetch;

/// No entry passes this, so four of them add up within 16 bits.
const LIMIT: i32 = 8000;
/// An entry that is shared by so many positions should forget sooner.
const BUTTERFLY_LIMIT: i32 = LIMIT / 2;

/// The length of a row, which has a score for each destination.
const ROW: usize = Square::COUNT;

/// The scores in a cache line.
const LINE: usize = 32;

/// The ways that a piece on the board can move: promoted small pieces are golds.
pub(super) const WAYS: usize = 10;
/// For each kind, its way of moving. The policy's weights are in this order too.
pub(super) const WAY: [u8; PieceKind::SLOTS] = [0, 0, 1, 2, 3, 4, 5, 6, 7, 6, 6, 6, 6, 8, 9, 0];
/// A piece that arrives by a move, or by a drop, which is another thing altogether.
const PIECE_CLASSES: usize = 2 * (WAYS + PieceKind::IN_HAND.len());
/// The plies back to the moves whose continuation history is used.
pub const CONTINUATION_PLIES: [usize; 3] = [1, 2, 4];

/// For each piece, its way of moving, with White's after all of Black's classes.
static PIECE_CLASS: [u8; Piece::SLOTS] = {
    let (mut classes, mut slot) = ([0; Piece::SLOTS], 0);
    while slot < Piece::SLOTS {
        classes[slot] =
            WAY[slot % PieceKind::SLOTS] + (slot / PieceKind::SLOTS * PIECE_CLASSES / 2) as u8;
        slot += 1;
    }
    classes
};

/// What a move put where. The default stands for no move.
#[derive(Clone, Copy, Default)]
pub struct PieceTo(u16);

impl PieceTo {
    const COUNT: usize = 1 + 2 * WAYS * Square::COUNT;

    #[inline(always)]
    pub fn new(piece: Piece, to: Square) -> Self {
        let way = usize::from(PIECE_CLASS[piece.index()])
            - (PIECE_CLASSES / 2 - WAYS) * piece.color().index();
        Self((1 + way * Square::COUNT + to.index()) as u16)
    }

    #[inline(always)]
    pub fn square(self) -> Option<Square> {
        let index = (self.index().checked_sub(1)? % Square::COUNT) as u8;
        Square::new(index / 9 + 1, index % 9 + 1)
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// The moves at [`CONTINUATION_PLIES`].
pub type Continuations = [PieceTo; CONTINUATION_PLIES.len()];

/// A move as the tables see it: its places in the butterfly history, and in a table of [`Classes`].
#[derive(Clone, Copy)]
pub struct MoveIndex {
    butterfly: u16,
    class_to: u16,
}

impl MoveIndex {
    #[inline(always)]
    pub fn new(position: &Position, mv: Move) -> Self {
        let class = usize::from(PIECE_CLASS[position.arriving(mv).index()]);
        let class = class + WAYS * usize::from(mv.from().is_none());
        let origin = position.turn().index() * Move::ORIGINS + mv.origin_index();
        let place = |row: usize| (row * ROW + mv.to().index()) as u16;
        Self { butterfly: place(origin), class_to: place(class) }
    }
}

/// A row for each class of piece.
type Classes = [i16; PIECE_CLASSES * ROW];
/// A row for each colour and origin. Each kind in hand is an origin of its own.
type Butterfly = [i16; 2 * Move::ORIGINS * ROW];

#[derive(Zeroable)]
#[repr(C, align(64))]
pub struct History {
    butterfly: Butterfly,
    continuation: [Classes; PieceTo::COUNT],
    /// By the victim's kind.
    captures: [Classes; PieceKind::SLOTS],
}

/// The parts of the history that bear on the quiet moves of one node.
pub struct QuietScores<'a> {
    butterfly: &'a Butterfly,
    continuation: [&'a Classes; CONTINUATION_PLIES.len()],
}

impl QuietScores<'_> {
    /// Starts to load the scores of the side to move that follow the last two moves. The other
    /// tables were used at nearby nodes.
    #[inline(always)]
    pub fn prefetch(&self, position: &Position) {
        let us = position.turn();
        let class = |kind| usize::from(PIECE_CLASS[Piece::new(us, kind).index()]);
        for table in &self.continuation[..2] {
            let rows = table.as_chunks::<ROW>().0;
            let unpromoted = &rows[class(PieceKind::Pawn)..][..PieceKind::IN_HAND.len()];
            unpromoted.as_flattened().iter().step_by(LINE).for_each(prefetch);
            for kind in position.hand(us).kinds() {
                rows[class(kind) + WAYS].iter().step_by(LINE).for_each(prefetch);
            }
        }
    }

    /// It fits in 16 bits.
    #[inline(always)]
    pub fn get(&self, index: MoveIndex) -> i32 {
        let ([a, b, c], at) = (self.continuation, usize::from(index.class_to));
        (self.butterfly[usize::from(index.butterfly)] + a[at] + b[at] + c[at]).into()
    }
}

/// History gravity: adds `bonus`, the less the nearer `entry` already is to `limit` on that side.
#[inline(always)]
pub fn apply_gravity(entry: &mut i16, bonus: i32, limit: i32) {
    let bonus = bonus.clamp(-limit, limit);
    *entry += (bonus - i32::from(*entry) * bonus.abs() / limit) as i16;
}

impl History {
    /// Lets the butterfly history fade, as the next search is of another position.
    pub fn age(&mut self) {
        for entry in &mut self.butterfly {
            *entry -= *entry / BUTTERFLY_FADE_DIVISOR;
        }
    }

    #[inline(always)]
    pub fn quiets(&self, [a, b, c]: Continuations) -> QuietScores<'_> {
        let continuation = [
            &self.continuation[a.index()],
            &self.continuation[b.index()],
            &self.continuation[c.index()],
        ];
        QuietScores { butterfly: &self.butterfly, continuation }
    }

    /// The history of any move.
    #[inline(always)]
    pub fn of(&self, index: MoveIndex, victim: Option<Piece>, continuations: Continuations) -> i32 {
        match victim {
            Some(victim) => self.capture(index, victim),
            None => self.quiets(continuations).get(index),
        }
    }

    #[inline(always)]
    pub fn capture(&self, index: MoveIndex, victim: Piece) -> i32 {
        self.captures[victim.kind_index()][usize::from(index.class_to)].into()
    }

    #[inline(always)]
    pub fn update_butterfly(&mut self, index: MoveIndex, bonus: i32) {
        let entry = &mut self.butterfly[usize::from(index.butterfly)];
        apply_gravity(entry, bonus * butterfly_weight() / 64, BUTTERFLY_LIMIT);
    }

    #[inline(always)]
    pub fn update_continuation(
        &mut self,
        index: MoveIndex,
        continuations: Continuations,
        bonus: i32,
    ) {
        let weights = [continuation_weight_1(), continuation_weight_2(), continuation_weight_4()];
        for (back, piece_to) in continuations.iter().enumerate() {
            if piece_to.0 != 0 {
                let entry = &mut self.continuation[piece_to.index()][usize::from(index.class_to)];
                apply_gravity(entry, bonus * weights[back] / 64, LIMIT);
            }
        }
    }

    #[inline(always)]
    pub fn update_quiet(&mut self, index: MoveIndex, continuations: Continuations, bonus: i32) {
        self.update_butterfly(index, bonus);
        self.update_continuation(index, continuations, bonus);
    }

    #[inline(always)]
    pub fn update_capture(&mut self, index: MoveIndex, victim: Piece, bonus: i32) {
        let entry = &mut self.captures[victim.kind_index()][usize::from(index.class_to)];
        apply_gravity(entry, bonus, LIMIT);
    }
}
