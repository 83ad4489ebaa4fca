//! The perft validator: counts with their reports, suites of counts, and finding the position where
//! another engine's move generator goes wrong.

pub mod against;
pub mod count;
mod peer;
mod progress;
mod reasons;
pub mod suite;

pub use peer::Peer;
