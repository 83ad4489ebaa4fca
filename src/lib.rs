//! Hisshi is a shogi engine, and a library of its parts:
//!
//! - [`board`]: the rules of the game, and a fast legal move generator to build a search on.
//! - `formats`: game records, move notation and opening books.
//! - `engine`: the engine itself, and its mate solver.
//!
//! With `default-features = false` only `board` and its few dependencies are built. The programs in
//! `examples/` show each part at work.

pub mod board;

#[cfg(feature = "engine")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "engine")]
pub mod engine;
#[cfg(feature = "engine")]
pub mod formats;
#[cfg(all(feature = "engine", any(test, fuzzing)))]
pub mod fuzz;
#[cfg(feature = "engine")]
mod tools;
#[cfg(feature = "engine")]
mod util;
