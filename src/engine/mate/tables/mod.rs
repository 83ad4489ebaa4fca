//! What a search remembers: values by position, by shape, and by the last moves.

pub mod continuation;
mod entry;
pub mod simulation;
pub mod table;
