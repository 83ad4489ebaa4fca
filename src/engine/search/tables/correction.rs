//! Correction history: by how much searches have lately differed from the static evaluation, in
//! positions that share a feature with this one.

use bytemuck::Zeroable;

use crate::board::{Color, Group, Position};
use crate::engine::search::ordering::history::{Continuations, apply_gravity};
use crate::engine::search::params::*;
use crate::engine::search::score::Value;
use crate::util::memory::prefetch;

const LIMIT: i32 = 1024;
const SLOT_BITS: u32 = 14;
const FEATURES: usize = 7;

#[derive(Zeroable)]
pub struct CorrectionHistory([[[i16; 1 << SLOT_BITS]; FEATURES]; 2]);

/// A position's slot for each feature.
#[derive(Clone, Copy)]
pub struct CorrectionKeys {
    us: Color,
    slots: [u16; FEATURES],
}

impl CorrectionKeys {
    /// The features are the squares of the pawns, of the major pieces and of each side's generals
    /// and king; the hands; the last move; and the last two.
    #[inline(always)]
    pub fn new(position: &Position, [last, before_last, _]: Continuations) -> Self {
        let placement = &position.placement;
        let generals =
            placement.group(Group::GoldSteppers) | placement.group(Group::SilverSteppers);
        let slot =
            |word: u64| (word.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - SLOT_BITS)) as u16;
        let slots = [
            slot(placement.group(Group::Pawns).digest()),
            slot(placement.majors().digest()),
            slot((generals & placement.side(Color::Black)).digest()),
            slot((generals & placement.side(Color::White)).digest()),
            slot(position.key() ^ position.board_key()),
            last.index() as u16,
            slot((last.index() << 16 | before_last.index()) as u64),
        ];
        Self { us: position.turn(), slots }
    }
}

impl CorrectionHistory {
    /// Starts to load what [`Self::get`] reads.
    #[inline(always)]
    pub fn prefetch(&self, CorrectionKeys { us, slots }: CorrectionKeys) {
        for (feature, table) in self.0[us.index()].iter().enumerate() {
            prefetch(&table[usize::from(slots[feature]) % table.len()]);
        }
    }

    /// What to add to the static evaluation.
    #[inline(always)]
    pub fn get(&self, CorrectionKeys { us, slots }: CorrectionKeys) -> Value {
        let mut total = 0;
        for (feature, table) in self.0[us.index()].iter().enumerate() {
            let weight = if feature == FEATURES - 1 { correction_line_weight() } else { 1 };
            total += weight * Value::from(table[usize::from(slots[feature]) % table.len()]);
        }
        total * correction_weight() / 1024
    }

    /// A search of `depth` has found the position better than its corrected evaluation by `error`.
    #[inline(always)]
    pub fn update(
        &mut self,
        CorrectionKeys { us, slots }: CorrectionKeys,
        error: Value,
        depth: i32,
    ) {
        let most = LIMIT / CORRECTION_STEP_DIVISOR;
        let bonus = (error * depth * correction_rate() / 1024).clamp(-most, most);
        for (feature, table) in self.0[us.index()].iter_mut().enumerate() {
            apply_gravity(&mut table[usize::from(slots[feature]) % (1 << SLOT_BITS)], bonus, LIMIT);
        }
    }
}
