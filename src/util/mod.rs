//! Plumbing that knows nothing of shogi: text and files, binary containers, memory, sorting and threads.

pub mod container;
pub mod memory;
pub mod output;
pub mod sort;
pub mod text;
pub mod workers;
