//! Making books: by search, or from games.

mod graph;
mod grow;
mod import;

pub use grow::BookBuilder;
pub use import::import;

/// By default YaneuraOu ignores a position whose best move has a lesser depth than this.
const LEAST_DEPTH: u32 = 16;
