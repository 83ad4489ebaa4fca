//! What the search has learned about which moves are good.

use bytemuck::Zeroable;

use super::params::history::{LIMIT, SEQUEL_WEIGHTS};
use crate::board::{Color, Move, Piece, PieceKind, Position, Square};

/// A score for each destination, padded to whole vectors.
pub type Row = [i16; 96];

/// The ways that a piece on the board can move: promoted small pieces are golds.
const WAYS: usize = 10;
/// A piece that arrives by a move, or by a drop, which is another thing altogether.
const ACTORS: usize = 2 * (WAYS + PieceKind::IN_HAND.len());
/// The plies back to the moves that a quiet move is judged as a sequel of.
pub const LOOK_BACK: [usize; 3] = [1, 2, 4];

/// For each piece, its way of moving, with White's after all of Black's actors.
static ACTOR: [u8; Piece::SLOTS] = {
    const WAY: [u8; PieceKind::SLOTS] = [0, 0, 1, 2, 3, 4, 5, 6, 7, 6, 6, 6, 6, 8, 9, 0];
    let (mut actors, mut slot) = ([0; Piece::SLOTS], 0);
    while slot < Piece::SLOTS {
        actors[slot] = WAY[slot % PieceKind::SLOTS] + (slot / PieceKind::SLOTS * ACTORS / 2) as u8;
        slot += 1;
    }
    actors
};

/// What a move put where. The default stands for no move.
#[derive(Clone, Copy, Default)]
pub struct Context(u16);

impl Context {
    const COUNT: usize = 1 + 2 * WAYS * Square::COUNT;

    #[inline(always)]
    pub fn new(piece: Piece, to: Square) -> Self {
        let way = usize::from(ACTOR[piece.index()]) - (ACTORS / 2 - WAYS) * piece.color().index();
        Self((1 + way * Square::COUNT + to.index()) as u16)
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// The contexts of the moves in [`LOOK_BACK`].
pub type Contexts = [Context; LOOK_BACK.len()];

/// A move as the tables see it.
#[derive(Clone, Copy)]
pub struct Action {
    us: Color,
    origin: u8,
    actor: u8,
    to: Square,
}

impl Action {
    #[inline(always)]
    pub fn new(position: &Position, mv: Move) -> Self {
        Self::of(position.mover(mv).promoted_if(mv.is_promotion()), mv)
    }

    /// `arriving` is what `mv` puts on its destination.
    #[inline(always)]
    pub fn of(arriving: Piece, mv: Move) -> Self {
        let actor = ACTOR[arriving.index()] + WAYS as u8 * u8::from(mv.from().is_none());
        Self { us: arriving.color(), origin: mv.origin_index() as u8, actor, to: mv.to() }
    }
}

#[derive(Zeroable)]
#[repr(C, align(64))]
pub struct History {
    /// Each kind in hand is an origin of its own.
    by_origin: [[Row; Move::ORIGINS]; 2],
    sequels: [[Row; ACTORS]; Context::COUNT],
    captures: [[Row; PieceKind::SLOTS]; ACTORS],
}

/// The parts of the history that bear on the quiet moves of one node.
pub struct QuietScores<'a> {
    by_origin: &'a [Row; Move::ORIGINS],
    sequels: [&'a [Row; ACTORS]; LOOK_BACK.len()],
}

impl QuietScores<'_> {
    #[inline(always)]
    fn rows(&self, action: Action) -> [&Row; 4] {
        let ([a, b, c], actor) = (self.sequels, usize::from(action.actor));
        [&self.by_origin[usize::from(action.origin)], &a[actor], &b[actor], &c[actor]]
    }

    /// It fits in 16 bits.
    #[inline(always)]
    pub fn get(&self, action: Action) -> i32 {
        let ([a, b, c, d], to) = (self.rows(action), action.to.index());
        (a[to] + b[to] + c[to] + d[to]).into()
    }

    /// The scores for every destination at once, which suits the many drops of one kind.
    #[inline(always)]
    pub fn row(&self, action: Action) -> Row {
        let ([a, b, c, d], mut sum) = (self.rows(action), [0; 96]);
        for to in 0..sum.len() {
            sum[to] = a[to] + b[to] + c[to] + d[to];
        }
        sum
    }
}

/// Adds `bonus`, the less the nearer `entry` already is to `limit` on that side.
#[inline(always)]
pub fn nudge(entry: &mut i16, bonus: i32, limit: i32) {
    let bonus = bonus.clamp(-limit, limit);
    *entry += (bonus - i32::from(*entry) * bonus.abs() / limit) as i16;
}

impl History {
    #[inline(always)]
    pub fn quiets(&self, us: Color, [a, b, c]: Contexts) -> QuietScores<'_> {
        let sequels =
            [&self.sequels[a.index()], &self.sequels[b.index()], &self.sequels[c.index()]];
        QuietScores { by_origin: &self.by_origin[us.index()], sequels }
    }

    #[inline(always)]
    pub fn capture(&self, action: Action, victim: Piece) -> i32 {
        self.captures[usize::from(action.actor)][victim.kind().index()][action.to.index()].into()
    }

    #[inline(always)]
    pub fn reward_origin(&mut self, action: Action, bonus: i32) {
        let row = &mut self.by_origin[action.us.index()][usize::from(action.origin)];
        nudge(&mut row[action.to.index()], bonus, LIMIT);
    }

    #[inline(always)]
    pub fn reward_sequel(&mut self, action: Action, contexts: Contexts, bonus: i32) {
        for (context, weight) in contexts.into_iter().zip(SEQUEL_WEIGHTS) {
            if context.0 != 0 {
                let row = &mut self.sequels[context.index()][usize::from(action.actor)];
                nudge(&mut row[action.to.index()], bonus * weight / 64, LIMIT);
            }
        }
    }

    #[inline(always)]
    pub fn reward_quiet(&mut self, action: Action, contexts: Contexts, bonus: i32) {
        self.reward_origin(action, bonus);
        self.reward_sequel(action, contexts, bonus);
    }

    #[inline(always)]
    pub fn reward_capture(&mut self, action: Action, victim: Piece, bonus: i32) {
        let row = &mut self.captures[usize::from(action.actor)][victim.kind().index()];
        nudge(&mut row[action.to.index()], bonus, LIMIT);
    }
}
