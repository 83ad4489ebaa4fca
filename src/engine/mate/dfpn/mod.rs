//! Proving or disproving a mate. Start reading at `search.rs`.

pub mod backup;
mod initial_numbers;
mod mate_odds;
pub mod monitor;
mod parallel;
mod proof_numbers;
mod search;
mod team;

pub use search::{Dfpn, Scope};
