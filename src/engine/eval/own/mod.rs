//! Hisshi's own networks, which are small enough to learn from little data.
//!
//! Each side has an accumulator: a bias, plus a row for each of its [`Inputs`]. Both pass through
//! SCReLU, and one layer makes a logit. Hidden layers, if there are any, add to that.
//!
//! Each module uses only those before it: `threats`, `pairs`, `inputs`, `architecture`, `weights`,
//! `file`, `head`, `network`, `accumulator`.

mod accumulator;
mod architecture;
mod file;
mod head;
mod inputs;
mod network;
mod pairs;
mod threats;
mod weights;

pub use accumulator::Accumulators;
pub use architecture::{Architecture, Role};
#[cfg(any(test, fuzzing))]
pub use file::VERSION;
pub use file::{MAGIC, early_architecture, early_row_count};
pub use head::{EVAL_PER_LOGIT, LEAK};
pub use inputs::{Inputs, MAX_ROWS, Threats};
pub use network::Network;
pub use threats::ThreatList;
pub use weights::{Part, Tensor, Weights};
