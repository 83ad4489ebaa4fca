//! Values of positions, from the side to move.

use crate::engine::eval::material::PAWN;

/// A value inside the search, where a pawn is [`PAWN`].
pub type Value = i32;

/// The longest line. It leaves a ply's number room to look a few frames back within one byte.
pub const MAX_PLY: usize = 240;
/// The deepest iteration.
pub const MAX_DEPTH: u32 = 200;

pub const INFINITE: Value = MATE + 1;
const MATE: Value = 32_000;
const SLOWEST_MATE: Value = MATE - 1000;
// These two depend on the path to a position, so they stay below the mates, which are proofs.
/// The opponent has checked perpetually.
pub const PERPETUAL_CHECK: Value = 30_000;
/// The board has repeated, and we hold more than before.
pub const SUPERIOR: Value = 29_000;
/// Every static evaluation lies within this.
const MAX_EVAL: Value = 27_000;
/// It leaves room for the correction.
pub const MAX_RAW_EVAL: Value = MAX_EVAL - 2000;

/// The side to move wins, by mate, try or declaration, `ply` plies from the root.
#[inline(always)]
pub fn mate_at(ply: usize) -> Value {
    MATE - ply as Value
}

#[inline(always)]
pub fn is_win(value: Value) -> bool {
    value > MAX_EVAL
}

#[inline(always)]
pub fn is_loss(value: Value) -> bool {
    value < -MAX_EVAL
}

#[inline(always)]
pub fn is_decisive(value: Value) -> bool {
    value.abs() > MAX_EVAL
}

/// How many plies from the root the game ends, if `value` is a mate for either side.
#[inline(always)]
pub fn mate_distance(value: Value) -> Option<usize> {
    (value.abs() >= SLOWEST_MATE).then(|| MATE.saturating_sub(value.abs()).max(0) as usize)
}

/// `value`, with a mate counted from `plies` further down the line.
#[inline(always)]
pub fn rebased(value: Value, plies: i32) -> Value {
    if value.abs() >= SLOWEST_MATE { value + plies * value.signum() } else { value }
}

/// How a value relates to the true one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    /// The true value is at least this: the search failed high.
    Lower = 1,
    /// The true value is at most this: the search failed low.
    Upper = 2,
    /// The value lay within the window.
    Exact = 3,
}

impl Bound {
    /// Whether `value`, bounded so, proves on which side of `threshold` the true value lies.
    #[inline(always)]
    pub(super) fn settles(self, value: Value, threshold: Value) -> bool {
        self != if value >= threshold { Self::Upper } else { Self::Lower }
    }
}

/// A value as front ends see it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Score(pub(super) Value);

impl Score {
    pub(crate) fn from_centipawns(centipawns: i32) -> Self {
        Self(centipawns.saturating_mul(PAWN) / 100)
    }

    /// On the scale of the GUIs, where a pawn is 100. A mate is beyond 34,000.
    pub fn centipawns(self) -> i32 {
        self.0 * 100 / PAWN
    }

    /// The plies to mate: positive if the side to move wins, negative if it loses.
    pub fn mate_plies(self) -> Option<i32> {
        mate_distance(self.0).map(|plies| plies as i32 * self.0.signum())
    }
}
