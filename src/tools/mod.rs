//! The programs around the engine: matches, server play, the perft validator, training, books,
//! review and terminal play.

#[cfg(feature = "cli")]
pub mod arena;
#[cfg(feature = "cli")]
pub mod book_builder;
#[cfg(feature = "cli")]
pub mod csa;
#[cfg(feature = "cli")]
pub mod data;
pub mod language;
pub mod mate;
#[cfg(feature = "cli")]
pub mod perft;
#[cfg(feature = "cli")]
pub mod play;
pub mod review;
#[cfg(feature = "cli")]
pub mod train;
#[cfg(feature = "cli")]
pub mod usi_client;
