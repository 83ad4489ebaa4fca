//! The files that shogi programs exchange: game records, opening books and training data.
//!
//! Each is read from bytes as well as from a path.

pub mod book;
mod huffman;
mod packed_sfen;
pub mod record;
pub mod training;

/// In lower case, and empty if there is none.
pub(crate) fn extension(path: &std::path::Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
