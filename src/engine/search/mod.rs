//! The parallel iterative-deepening search.
//!
//! A [`Pool`] runs one [`Task`] on all its threads, which share the table and the `Control`. On each, a
//! `Searcher` goes from `deepening` through `node` down to `quiescence`.

mod clock;
mod control;
mod correction;
mod decision;
mod deepening;
mod exchange;
mod extension;
mod facts;
mod foresight;
mod frames;
mod history;
mod learning;
mod move_loop;
mod node;
mod params;
mod picker;
mod pool;
mod promotion;
mod pruning;
mod quiescence;
mod ranking;
mod reduction;
mod repetition;
mod report;
mod root;
mod score;
mod searcher;
mod skill;
mod table;
mod task;
mod throttle;

pub use clock::{Clock, ClockSettings};
pub use pool::{Pool, Search};
pub use promotion::Declines;
pub use report::{Candidate, Decision, Event, Listener, PvLine};
pub use score::{Bound, MAX_DEPTH, Score};
pub use skill::Level;
pub use task::{Limits, Settings, Task};
