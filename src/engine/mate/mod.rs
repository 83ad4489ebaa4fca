//! The mate solver, for problems (tsume) and for the endings of games.
//!
//! The side to move attacks, and must check with every move. It needs no king.
//!
//! ```
//! use hisshi::engine::mate::{Answer, Limits, Solver};
//!
//! let problem = "3sks3/9/4S4/9/9/B8/9/9/9 b S2rb4g4n4l18p 1".parse()?;
//! let mut limits = Limits::default();
//! limits.nodes = Some(100_000);
//! let Answer::Mate(mate) = Solver::new(16)?.solve(&problem, limits) else { panic!("no mate") };
//! assert_eq!((mate.line.len(), mate.is_shortest), (3, true));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// Each module uses only those before it:
//
// - `answer`, `limits`: what is asked and what is found.
// - `nodes`: positions, their moves, values and proof pieces.
// - `tables`: the transposition table, and what else is learned from other positions.
// - `dfpn`: proving or disproving a mate within a budget of checks.
// - `lines`: reading a proof's main line, and shortening it.
// - `solver`, and the questions built on it: `composing`, `brinkmate`, `resumable` and `batch`.
mod answer;
pub(crate) mod batch;
mod brinkmate;
mod composing;
mod dfpn;
mod limits;
mod lines;
mod nodes;
mod resumable;
mod solver;
mod tables;

pub use answer::{Answer, Mate};
pub(crate) use brinkmate::Refutation;
pub use brinkmate::{Brinkmate, BrinkmateAnswer, MAX_BRINKMATE_PLIES};
pub(crate) use composing::cooks::{OtherMate, OtherMateKind};
pub(crate) use composing::variations::{DefenceKind, OtherDefence};
pub use limits::{Limits, Progress};
pub(crate) use nodes::node::is_defenders_turn;
pub(crate) use resumable::ResumableSolver;
pub use solver::{OutOfMemory, Solver};

#[cfg(test)]
mod tests;
