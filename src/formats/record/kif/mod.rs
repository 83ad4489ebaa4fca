//! Kakinoki's formats: KIF, KI2, and the board diagram that either may start from.

mod diagram;
mod endings;
mod head;
mod prose;
mod reader;
mod token;
mod writer;

pub use diagram::{diagram_text, hand_text};
pub use endings::is_unknown_word;
pub use reader::read_game;
pub use token::{has_moves_after_words, is_kif, is_move, safe_key};
pub use writer::{ki2_text, kif_text};
