//! Making books: by search, from games, or from other books.

mod coverage;
mod graph;
mod grow;
mod import;
mod lines;
mod merge;

pub use coverage::Coverage;
pub use grow::{BookBuilder, Plan};
pub use import::MoveCounts;
pub use lines::Lines;
pub use merge::{finish_shards, merge};
