//! The parallel iterative-deepening search. Start reading at `tree/node.rs`.
//!
//! Each module uses only those before it:
//!
//! - `score`, `params`: values, and the numbers that are tuned.
//! - `ordering`: SEE, the histories and the move picker.
//! - `tables`: the transposition table, correction history and the key history.
//! - `control`: limits, time management, skill levels, stop signals and reports.
//! - `tree`: iterative deepening, the root, PVS and quiescence, on one thread.
//! - `threads`: Lazy SMP. [`search`] does one [`Task`] on the calling thread, with the memory and the
//!   helpers of a [`Pool`].

mod control;
mod ordering;
mod params;
mod score;
mod tables;
mod threads;
mod tree;

pub use control::clock::{Clock, ClockSettings};
pub use control::report::{Candidate, Decision, Event, Listener, PvLine};
pub use control::signals::{Control, Owner, Signal};
pub use control::skill::Level;
pub use control::style::{OpeningStyle, Plan};
pub use control::task::{Limits, Settings, Task};
pub use ordering::non_promotions::NonPromotions;
pub use ordering::{policy, see};
#[cfg(feature = "tune")]
pub use params::TUNABLES;
pub use score::{Bound, Score};
pub use threads::{Pool, search};
