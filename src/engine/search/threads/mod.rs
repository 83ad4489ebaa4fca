//! Running one search on many threads.

pub mod pool;
mod voting;
