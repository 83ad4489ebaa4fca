//! The GUI's side of USI: runs another engine, which may crash, hang or flood its output.

mod client;
mod info;
mod option;
mod process;
mod process_tree;

pub use client::{BestMove, Client};
pub use info::{Info, Score};
pub use process::{Fault, Launch};
