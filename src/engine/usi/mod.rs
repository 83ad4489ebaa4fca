//! The engine's side of USI, the protocol of the GUIs.
//!
//! A session needs one thread. It searches on that, and looks for the next line between nodes.

mod command;
mod diagram;
#[cfg(any(test, fuzzing))]
pub(crate) mod fuzz;
mod go;
mod input;
mod log;
mod output;
mod position;
mod session;
mod stdio;

pub use input::{Input, MAX_LINE_BYTES};
pub use session::serve;
pub use stdio::run;
