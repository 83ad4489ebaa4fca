//! Kakinoki's formats: KIF, KI2, and the board diagram that either may start from.

mod diagram;
mod endings;
mod reader;
mod token;
mod writer;

pub use diagram::{diagram_text, hand_text};
pub use reader::read_game;
pub use token::{is_kif, is_move, safe_key};
pub use writer::{ki2_text, kif_text};
