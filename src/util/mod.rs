//! Plumbing that knows nothing of shogi: text and files, binary containers, memory and threads.

pub mod container;
pub mod memory;
pub mod output;
pub mod text;
pub mod workers;
