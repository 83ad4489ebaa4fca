//! The programs around the engine: matches, server play, the perft validator, training, books,
//! review and terminal play.

pub mod arena;
pub mod book_builder;
pub mod csa;
pub mod language;
pub mod perft;
pub mod play;
pub mod review;
pub mod train;
pub mod usi_client;
