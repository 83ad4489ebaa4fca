//! Checking a composed problem: its other mates, and its other defences.

pub mod cooks;
pub mod variations;
