//! Hisshi is a shogi engine. As a library it offers [`board`]: the rules of the game, and a fast
//! legal move generator.
//!
//! With `default-features = false` only that module and its few dependencies are built.

pub mod board;

#[cfg(feature = "engine")]
mod arena;
#[cfg(feature = "engine")]
mod book;
#[cfg(feature = "engine")]
mod book_tools;
#[cfg(feature = "engine")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "engine")]
mod csa;
#[cfg(feature = "engine")]
mod engine;
#[cfg(feature = "engine")]
mod eval;
#[cfg(all(feature = "engine", any(test, fuzzing)))]
pub mod fuzz;
#[cfg(feature = "engine")]
mod mate;
#[cfg(feature = "engine")]
mod memory;
#[cfg(feature = "engine")]
mod play;
#[cfg(feature = "engine")]
mod record;
#[cfg(feature = "engine")]
mod review;
#[cfg(feature = "engine")]
mod sealed;
#[cfg(feature = "engine")]
mod search;
#[cfg(feature = "engine")]
mod text;
#[cfg(feature = "engine")]
mod train;
#[cfg(feature = "engine")]
mod usi;
#[cfg(feature = "engine")]
mod usi_client;
