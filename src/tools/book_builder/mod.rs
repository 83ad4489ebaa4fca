//! Making books: by search, from games, or from other books.

mod graph;
mod grow;
mod import;
mod merge;

pub use grow::BookBuilder;
pub use import::MoveCounts;
pub use merge::merge;
