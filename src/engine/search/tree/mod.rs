//! The search of one thread: from `deepening` through `root` and `node` down to `quiescence`.

#[cfg(feature = "tune")]
mod audit;
mod deepening;
mod history_updates;
mod node;
mod quiescence;
mod root;
pub mod root_move;
mod root_solver;
pub mod searcher;
mod stack;
