//! A game against a person, in the terminal.
//!
//! A [`Session`] reads each `command`, changes the `table`, asks the `opponent` for its move, and
//! has the `keeper` write the record. `screen` does all the reading and printing.

mod command;
mod furigoma;
mod keeper;
mod opponent;
mod rank;
mod screen;
mod session;
mod table;

pub use furigoma::Furigoma;
pub use keeper::Keeper;
pub use opponent::Opponent;
pub use rank::parse_level;
pub use screen::Screen;
pub use session::Session;
pub use table::{Seating, Table};
