//! A game against a person, in the terminal.
//!
//! A [`Session`] reads each `command`, changes the `game` in progress, asks the `opponent` for its
//! move, and has `autosave` write the record. `terminal` does all the reading and printing.

mod autosave;
mod command;
mod furigoma;
mod game;
mod level;
mod opponent;
mod session;
mod terminal;

pub use autosave::Autosave;
pub use furigoma::Furigoma;
pub use game::{GameInProgress, Pairing};
pub use level::parse_level;
pub use opponent::Opponent;
pub use session::Session;
pub use terminal::Terminal;
