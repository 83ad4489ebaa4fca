//! Making books: by search, from games, or from other books.

mod graph;
mod grow;
mod import;
mod merge;

pub use grow::BookBuilder;
pub use import::MoveCounts;
pub use merge::merge;

/// By default YaneuraOu ignores a position whose best move has a lesser depth than this.
const LEAST_DEPTH: u32 = 16;
