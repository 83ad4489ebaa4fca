//! Game records, and the notations that they are written in.
//!
//! Every format is read into a [`Record`] through `builder`, which checks the moves and the limits,
//! and is written from the flat list of `steps`.

mod builder;
pub mod csa;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod jkf;
mod kif;
mod model;
pub mod notation;
pub mod picture;
mod read;
mod result;
mod source;
mod starts;
mod steps;
#[cfg(test)]
mod tests;
mod usi;
mod write;

pub use model::{
    EVENT, End, Ending, Evaluation, MATE_SCORE, Notes, Record, RecordedMove, Variation,
};
pub use read::{RecordFile, read_games};
pub use starts::{named, parse_handicap};
pub use usi::{is_usi, parse_usi};
pub use write::{Encoding, Format, Output};
