//! The search of one thread: from `deepening` through `root`, `node` and `moves` down to `quiescence`.

#[cfg(feature = "tune")]
mod audit;
mod deepening;
mod history_updates;
mod moves;
mod node;
mod node_info;
mod quiescence;
mod reductions;
mod root;
pub mod root_move;
mod root_solver;
pub mod searcher;
mod stack;
