//! Butterfly, continuation and capture history: which moves have been good so far.

use bytemuck::Zeroable;

use crate::board::{Color, Move, Piece, PieceKind, Position, Square};
use crate::engine::search::params::*;
use crate::util::memory::prefetch;

/// No entry passes this, so four of them add up within 16 bits.
const LIMIT: i32 = 8000;
/// An entry that is shared by so many positions should forget sooner.
const BUTTERFLY_LIMIT: i32 = LIMIT / 2;

/// A score for each destination, padded to whole vectors.
pub type Row = [i16; 96];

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

/// A move as the tables see it.
#[derive(Clone, Copy)]
pub struct MoveIndex {
    us: Color,
    origin: u8,
    class: u8,
    to: Square,
}

impl MoveIndex {
    #[inline(always)]
    pub fn new(position: &Position, mv: Move) -> Self {
        Self::of(position.arriving(mv), mv)
    }

    /// `arriving` is what `mv` puts on its destination.
    #[inline(always)]
    pub fn of(arriving: Piece, mv: Move) -> Self {
        let class = PIECE_CLASS[arriving.index()] + WAYS as u8 * u8::from(mv.from().is_none());
        Self { us: arriving.color(), origin: mv.origin_index() as u8, class, to: mv.to() }
    }
}

#[derive(Zeroable)]
#[repr(C, align(64))]
pub struct History {
    /// Each kind in hand is an origin of its own.
    butterfly: [[Row; Move::ORIGINS]; 2],
    continuation: [[Row; PIECE_CLASSES]; PieceTo::COUNT],
    captures: [[Row; PieceKind::SLOTS]; PIECE_CLASSES],
}

/// The parts of the history that bear on the quiet moves of one node.
pub struct QuietScores<'a> {
    butterfly: &'a [Row; Move::ORIGINS],
    continuation: [&'a [Row; PIECE_CLASSES]; CONTINUATION_PLIES.len()],
}

impl QuietScores<'_> {
    #[inline(always)]
    fn rows(&self, index: MoveIndex) -> [&Row; 4] {
        let ([a, b, c], class) = (self.continuation, usize::from(index.class));
        [&self.butterfly[usize::from(index.origin)], &a[class], &b[class], &c[class]]
    }

    /// It fits in 16 bits.
    #[inline(always)]
    pub fn get(&self, index: MoveIndex) -> i32 {
        let ([a, b, c, d], to) = (self.rows(index), index.to.index());
        (a[to] + b[to] + c[to] + d[to]).into()
    }

    /// Starts to load what [`Self::get`] reads. The butterfly history is small enough to be at hand.
    #[inline(always)]
    pub fn prefetch(&self, index: MoveIndex) {
        for table in self.continuation {
            prefetch(&table[usize::from(index.class)][index.to.index()]);
        }
    }

    /// The same for [`Self::drops`].
    #[inline(always)]
    pub fn prefetch_drops(&self, piece: Piece) {
        for table in self.continuation {
            let row = &table[usize::from(PIECE_CLASS[piece.index()]) + WAYS];
            for line in row.as_chunks::<32>().0 {
                prefetch(line);
            }
        }
    }

    /// The scores of the drops of `piece`, for every destination at once.
    #[inline(always)]
    pub fn drops(&self, piece: Piece) -> Row {
        let any = Square::new(1, 1).and_then(|to| Move::drop(piece.kind(), to));
        let Some(any) = any else { return [0; _] };
        let ([a, b, c, d], mut sum) = (self.rows(MoveIndex::of(piece, any)), [0; 96]);
        for to in 0..sum.len() {
            sum[to] = a[to] + b[to] + c[to] + d[to];
        }
        sum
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
        for entry in self.butterfly.as_flattened_mut().as_flattened_mut() {
            *entry -= *entry / 4;
        }
    }

    #[inline(always)]
    pub fn quiets(&self, us: Color, [a, b, c]: Continuations) -> QuietScores<'_> {
        let continuation = [
            &self.continuation[a.index()],
            &self.continuation[b.index()],
            &self.continuation[c.index()],
        ];
        QuietScores { butterfly: &self.butterfly[us.index()], continuation }
    }

    /// The history of any move.
    #[inline(always)]
    pub fn of(&self, index: MoveIndex, victim: Option<Piece>, continuations: Continuations) -> i32 {
        match victim {
            Some(victim) => self.capture(index, victim),
            None => self.quiets(index.us, continuations).get(index),
        }
    }

    #[inline(always)]
    pub fn capture(&self, index: MoveIndex, victim: Piece) -> i32 {
        self.captures[usize::from(index.class)][victim.kind_index()][index.to.index()].into()
    }

    #[inline(always)]
    pub fn update_butterfly(&mut self, index: MoveIndex, bonus: i32) {
        let row = &mut self.butterfly[index.us.index()][usize::from(index.origin)];
        apply_gravity(&mut row[index.to.index()], bonus * butterfly_weight() / 64, BUTTERFLY_LIMIT);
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
                let row = &mut self.continuation[piece_to.index()][usize::from(index.class)];
                apply_gravity(&mut row[index.to.index()], bonus * weights[back] / 64, LIMIT);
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
        let row = &mut self.captures[usize::from(index.class)][victim.kind_index()];
        apply_gravity(&mut row[index.to.index()], bonus, LIMIT);
    }
}
