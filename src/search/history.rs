//! What the search has learned about which moves are good.

use bytemuck::Zeroable;

use super::params::history::*;
use crate::board::{Color, Move};

/// A score for each destination.
type Row = [i16; 96];

#[derive(Zeroable)]
pub struct History {
    /// Each kind in hand is an origin of its own.
    by_origin: [[Row; Move::ORIGINS]; 2],
}

/// What a move earns for causing a cutoff at `depth`.
#[inline(always)]
pub fn bonus(depth: i32) -> i32 {
    (BONUS_PER_DEPTH * depth - BONUS_OFFSET).min(MAX_BONUS)
}

/// Adds `bonus`, the less the nearer `entry` already is to the limit on that side.
#[inline(always)]
fn nudge(entry: &mut i16, bonus: i32) {
    *entry += (bonus - i32::from(*entry) * bonus.abs() / LIMIT) as i16;
}

impl History {
    #[inline(always)]
    pub fn quiet(&self, us: Color, mv: Move) -> i32 {
        self.by_origin[us.index()][mv.origin_index()][mv.to().index()].into()
    }

    #[inline(always)]
    pub fn reward_quiet(&mut self, us: Color, mv: Move, bonus: i32) {
        nudge(&mut self.by_origin[us.index()][mv.origin_index()][mv.to().index()], bonus);
    }
}
