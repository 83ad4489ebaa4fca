//! Making a network: games against ourselves, and learning from them. See `docs/training.md`.

mod checkpoint;
mod dataset;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod game_file;
mod model;
mod packed;
mod policy;
mod run;
mod sample;
mod selfplay;
mod smoothing;
mod starts;
mod target;
mod trainer;

pub use dataset::Dataset;
pub use packed::export_file;
pub use policy::{POLICY, PolicyTrainer};
pub use run::{Start, TrainingFiles};
pub use selfplay::{Selfplay, SelfplayRun};
pub use target::Blend;
pub use trainer::{Schedule, Trainer};
