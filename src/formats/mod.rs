//! The files that shogi programs exchange: game records and opening books.

pub mod book;
pub(crate) mod packed_sfen;
pub mod record;
