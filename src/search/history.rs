//! What the search has learned about which moves are good.

use bytemuck::Zeroable;

use super::params::history::LIMIT;
use crate::board::{Color, Move, Piece, PieceKind, Position, Square};

/// A score for each destination, padded to whole vectors.
pub type Row = [i16; 96];

/// The ways that a piece on the board can move: promoted small pieces are golds.
const WAYS: usize = 10;
/// A piece that arrives by a move, or by a drop, which is another thing altogether.
const ACTORS: usize = 2 * (WAYS + PieceKind::IN_HAND.len());
/// The plies back to the moves that a quiet move is judged as a sequel of.
pub const LOOK_BACK: [usize; 3] = [1, 2, 4];

#[inline(always)]
fn way(piece: Piece) -> usize {
    const WAY: [u8; PieceKind::SLOTS] = [0, 0, 1, 2, 3, 4, 5, 6, 7, 6, 6, 6, 6, 8, 9, 0];
    WAY[piece.kind().index()].into()
}

#[inline(always)]
fn actor(piece: Piece, is_dropped: bool) -> usize {
    way(piece) + WAYS * usize::from(is_dropped) + ACTORS / 2 * piece.color().index()
}

/// What a move put where. The default stands for no move.
#[derive(Clone, Copy, Default)]
pub struct Context(u16);

impl Context {
    const COUNT: usize = 1 + 2 * WAYS * Square::COUNT;

    #[inline(always)]
    pub fn new(piece: Piece, to: Square) -> Self {
        Self((1 + (way(piece) + WAYS * piece.color().index()) * Square::COUNT + to.index()) as u16)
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
        let arriving = position.mover(mv).promoted_if(mv.is_promotion());
        let actor = actor(arriving, mv.from().is_none()) as u8;
        Self { us: position.turn(), origin: mv.origin_index() as u8, actor, to: mv.to() }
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

/// Adds `bonus`, the less the nearer `entry` already is to `limit` on that side.
#[inline(always)]
pub fn nudge(entry: &mut i16, bonus: i32, limit: i32) {
    let bonus = bonus.clamp(-limit, limit);
    *entry += (bonus - i32::from(*entry) * bonus.abs() / limit) as i16;
}

impl History {
    #[inline(always)]
    fn rows(&self, action: Action, contexts: Contexts) -> [&Row; 4] {
        let [a, b, c] = contexts;
        let sequel = |context: Context| &self.sequels[context.index()][usize::from(action.actor)];
        [
            &self.by_origin[action.us.index()][usize::from(action.origin)],
            sequel(a),
            sequel(b),
            sequel(c),
        ]
    }

    /// It fits in 16 bits.
    #[inline(always)]
    pub fn quiet(&self, action: Action, contexts: Contexts) -> i32 {
        let ([a, b, c, d], to) = (self.rows(action, contexts), action.to.index());
        (a[to] + b[to] + c[to] + d[to]).into()
    }

    /// [`History::quiet`] for every destination at once, which suits the many drops of one kind.
    #[inline(always)]
    pub fn quiet_row(&self, action: Action, contexts: Contexts) -> Row {
        let ([a, b, c, d], mut sum) = (self.rows(action, contexts), [0; 96]);
        for to in 0..sum.len() {
            sum[to] = a[to] + b[to] + c[to] + d[to];
        }
        sum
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
        use super::params::history::SEQUEL_WEIGHTS;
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
