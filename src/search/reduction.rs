//! The usual reduction of a late move, before anything is known about the move itself.

use once_cell::sync::Lazy;

use super::params::reduction::{BASE, SCALE};

const SIZE: usize = 64;

static TABLE: Lazy<[[i16; SIZE]; SIZE]> = Lazy::new(|| {
    let log = |number: usize| (number.max(1) as f64).ln();
    std::array::from_fn(|depth| {
        std::array::from_fn(|moves| (BASE + SCALE * log(depth) * log(moves)) as i16)
    })
});

/// In 1024ths of a ply, for the `moves`th move at `depth`.
#[inline(always)]
pub fn by_lateness(depth: i32, moves: i32) -> i32 {
    TABLE[(depth as usize).min(SIZE - 1)][(moves as usize).min(SIZE - 1)].into()
}
