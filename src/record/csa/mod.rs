//! The Computer Shogi Association's notation, which its records and its server protocol share.

mod moves;
mod position;
mod writer;

pub use moves::{evaluation_text, move_text, parse_move, parse_sign};
pub use position::parse_position;
pub use writer::{GAME_SEPARATOR, record_text};
