//! Game records, and the notations that they are written in.
//!
//! Every format is read into a [`Record`] through `builder`, which checks the moves and the limits,
//! and is written from the flat list of `steps`.

mod builder;
pub mod csa;
mod jkf;
mod kif;
mod model;
pub mod notation;
mod read;
mod source;
mod starts;
mod steps;
#[cfg(test)]
mod tests;
mod usi;
mod write;

pub use model::{EVENT, Ending, Evaluation, Line, MATE_SCORE, Record, RecordedMove};
pub use read::{RecordFile, read_games};
pub use usi::{is_usi, parse_usi};
pub use write::{Encoding, Format, Output};
