//! Hisshi is a shogi engine. As a library it offers [`board`]: the rules of the game, and a fast
//! legal move generator.
//!
//! With `default-features = false` only that module and its few dependencies are built.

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
