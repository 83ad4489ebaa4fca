//! A client for the Computer Shogi Association's server protocol, version 1.2.1.

mod client;
mod clock;
mod connection;
mod display;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod game;
mod log;
mod login;
mod player;
mod recorder;
mod stop;
mod summary;
mod verdict;

pub use client::{Client, Retry};
pub use connection::Server;
pub use log::Log;
pub use login::Login;
pub use player::Player;
