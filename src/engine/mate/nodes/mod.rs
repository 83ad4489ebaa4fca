//! The nodes of the search: positions, their moves, and what is known of them.

pub mod children;
pub mod key;
pub mod node;
pub mod path;
pub mod proof_pieces;
pub mod value;
