//! Hisshi is a shogi engine, and a library of its parts:
//!
//! - [`board`]: the rules of the game, and a fast legal move generator to build a search on.
//! - `formats`: game records, move notation, opening books and training data.
//! - `engine`: the engine itself, and its mate solver.
//! - `review`: a game's mistakes and better moves, as data, as comments and as a web page.
//!
//! With `default-features = false` only `board` and its few dependencies are built. Each other
//! module has a Cargo feature of its name, which brings those above it. The programs in `examples/`
//! show each part at work.

#![cfg_attr(
    not(feature = "cli"),
    allow(
        dead_code,
        unused_imports,
        reason = "some crate-private items serve only a higher layer"
    )
)]

pub mod board;

mod bindings;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "engine")]
pub mod engine;
#[cfg(feature = "formats")]
pub mod formats;
#[cfg(all(feature = "cli", any(test, fuzzing)))]
pub mod fuzz;
#[cfg(feature = "review")]
mod tools;
#[cfg(feature = "formats")]
mod util;

#[cfg(feature = "review")]
pub use tools::review;

/// Runs the manual's example.
#[cfg(all(doctest, feature = "engine"))]
#[doc = include_str!("../docs/library.md")]
struct Manual;
