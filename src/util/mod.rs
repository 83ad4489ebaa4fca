//! Plumbing that knows nothing of shogi: text and files, binary containers, memory and threads.

pub mod container;
pub mod memory;
#[allow(dead_code, reason = "not every command uses it yet")]
pub mod output;
pub mod text;
pub mod workers;
