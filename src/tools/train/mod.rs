//! Making a network: games against ourselves, and learning from them. See `docs/training.md`.

pub mod averaging;
mod checkpoint;
mod dataset;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod growth;
pub mod judge;
mod model;
mod network;
mod policy;
mod quiescence;
mod rounds;
mod run;
mod selfplay;
mod smoothing;
mod starts;
mod target;
mod trainer;

pub use dataset::{Dataset, Sampler, first_samples};
pub use policy::{POLICY, PolicyWeights, QuietMoves};
pub use rounds::{Folder, Stage};
pub use run::{Shape, Start, TrainingFiles};
pub use selfplay::{Selfplay, SelfplayRun};
pub use starts::Openings;
pub use target::{Blend, Sample};
pub use trainer::{Epoch, Loss, Model, Schedule, State, Trainer, measure};
