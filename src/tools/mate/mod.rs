//! Mating problems as players give them, and their solutions as players read them.

pub mod problems;
pub mod text;
