//! What the search remembers about positions.

pub mod correction;
pub mod mate_findings;
pub mod repetition;
pub mod transposition;
