//! Plumbing that knows nothing of shogi: text and files, binary containers, memory and threads.

pub mod container;
#[cfg(feature = "cli")]
pub mod external_sort;
#[cfg(feature = "engine")]
pub mod memory;
#[cfg(feature = "cli")]
pub mod output;
pub mod text;
#[cfg(feature = "engine")]
pub mod workers;
