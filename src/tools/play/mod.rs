//! A game against a person, in the terminal.
//!
//! `setup` makes the `game` in progress. A [`Session`] then reads each `command`, changes the game,
//! asks the `opponent` for its move, and has `autosave` write the record. `terminal` does all the
//! reading and printing.

mod autosave;
mod clock;
mod command;
mod furigoma;
mod game;
mod level;
mod opponent;
mod session;
mod setup;
mod terminal;

pub use autosave::Autosave;
use furigoma::Furigoma;
pub use game::Pairing;
pub use level::parse_level;
pub use opponent::Opponent;
pub use session::Session;
pub use setup::{Choices, Side};
pub use terminal::Terminal;
