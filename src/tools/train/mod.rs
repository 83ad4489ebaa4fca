//! Making a network: games against ourselves, and learning from them. See `docs/training.md`.

mod checkpoint;
mod dataset;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod game_file;
mod model;
mod packed;
mod policy;
mod sample;
mod selfplay;
mod smoothing;
mod starts;
mod target;
mod trainer;

pub use checkpoint::Checkpoint;
pub use dataset::Dataset;
pub use game_file::{GameReader, GameWriter};
pub use packed::export;
pub use policy::PolicyTrainer;
pub use selfplay::Selfplay;
pub use target::Blend;
pub use trainer::{Schedule, Trainer};
