//! The Computer Shogi Association's notation, which its records and its server protocol share.

mod moves;
mod position;
mod reader;
mod words;
mod writer;

pub(super) use moves::{code, parse_code};
pub use moves::{evaluation_text, move_text, parse_move, parse_sign};
pub use position::parse_position;
pub(super) use reader::{is_csa, read_game};
pub(super) use words::{ending_word, lost_word, read_ending};
pub use writer::{GAME_SEPARATOR, record_text};
pub(super) use writer::{comment_lines, text_in};
