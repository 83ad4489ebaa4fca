//! The files that shogi programs exchange: game records, opening books and training data.
//!
//! Each is read from bytes as well as from a path.

pub mod book;
mod packed_sfen;
pub mod record;
pub mod training;
