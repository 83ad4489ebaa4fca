//! The Computer Shogi Association's notation, which its records and its server protocol share.

mod position;
mod reader;
mod words;
mod writer;

pub use position::parse_position;
#[cfg(test)]
pub(super) use position::position_text;
#[cfg(feature = "python")]
pub use position::rows_text;
pub(super) use reader::{is_csa, read_game};
pub use words::ending_word;
#[cfg(feature = "python")]
pub use words::{csa_key, kif_key, parse_ending};
pub(super) use words::{lost_word, read_ending};
pub(super) use writer::text_in;
pub use writer::{GAME_SEPARATOR, record_text};

#[cfg(feature = "python")]
pub use super::csa_move::unsigned_move_text;
pub(super) use super::csa_move::{code, parse_code};
pub use super::csa_move::{evaluation_text, line_texts, move_text, parse_move, parse_sign};
